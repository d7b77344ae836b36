#include "util/files.hpp"

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

#include "budget_file/budget_document.hpp"
#include "support/expectations.hpp"
#include "support/folder.hpp"

using namespace kbudget;

TEST(FilesDeathTest, KeepTheOldFileWhenTheDiskFillsOrTheWriterIsKilled) {
  const Folder folder;
  folder.write("b", "old");
  const auto write_too_much = [&](auto on_limit) {
    const rlimit limit{1000, 1000};
    std::signal(SIGXFSZ, on_limit);
    setrlimit(RLIMIT_FSIZE, &limit);
    std::fputs(error_of([&] { detail::write_file(folder / "b", std::string(5000, 'x')); }).c_str(), stderr);
    std::_Exit(0);
  };
  EXPECT_EXIT(write_too_much(SIG_IGN), ::testing::ExitedWithCode(0), "cannot write .*/b: File too large");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  EXPECT_EXIT(write_too_much([](int) { std::raise(SIGKILL); }), ::testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(folder.read("b"), "old");
  EXPECT_ERROR(detail::write_file("/dev/full", "x"), "No space left");
  EXPECT_ERROR(detail::write_file(folder / "b/c", "x"), "Not a directory");
}

TEST(Files, FollowLinksAndKeepPermissions) {
  namespace fs = std::filesystem;
  const Folder folder;
  folder.write("real", "old");
  fs::permissions(folder / "real", fs::perms::owner_all);
  fs::create_symlink("real", folder / "link");
  detail::write_file(folder / "link", "new");
  EXPECT_EQ(folder.read("real"), "new");
  EXPECT_EQ(fs::status(folder / "real").permissions(), fs::perms::owner_all);
  EXPECT_ERROR(detail::read_budget_text("/dev/zero"), "limit of 256 MiB");
}

TEST(Files, AreWrittenAsAnEditorWould) {
  namespace fs = std::filesystem;
  const Folder folder;
  fs::create_symlink("later", folder / "dangling");
  detail::write_file(folder / "dangling", "a longer text");
  EXPECT_EQ(folder.read("later"), "a longer text");
  fs::create_hard_link(folder / "later", folder / "twin");
  for (const char* text : {"short", "longer than it ever was"}) {
    detail::write_file(folder / "twin", text);
    EXPECT_EQ(folder.read("later"), text);
  }
  EXPECT_TRUE(detail::is_same_file(folder / "twin", folder / "dangling"));
  EXPECT_ERROR(detail::require_writable(folder / "no/b"), "there is no folder");
  folder.write("theirs", "old");
  if (chown((folder / "theirs").c_str(), 1, 1) != 0) return;  // Only root can give a file away.
  detail::write_file(folder / "theirs", "new");
  struct stat status{};
  stat((folder / "theirs").c_str(), &status);
  EXPECT_EQ(status.st_uid, 1U);
}
