#include "report/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>

#include "core/at_exit.hpp"
#include "core/text.hpp"
#include "kbudget/error.hpp"

namespace kbudget::detail {
namespace {

namespace fs = std::filesystem;

Error failure(const char* verb, const std::string& path, int number) {
  return Error{"cannot " + std::string(verb) + " " + printable(path) + ": " + std::strerror(number)};
}

fs::path resolved(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? fs::path(path) : real;
}

// Returns 0 or the reason for failure.
int write_and_close(int descriptor, std::string_view text) {
  int number = 0;
  while (!text.empty() && number == 0) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) text.remove_prefix(static_cast<std::size_t>(written));
    if (written < 0 && errno != EINTR) number = errno;
  }
  if (number == 0 && fsync(descriptor) != 0 && errno != EINVAL) number = errno;
  return close(descriptor) != 0 && number == 0 ? errno : number;
}

}  // namespace

bool file_exists(const std::string& path) { return access(path.c_str(), F_OK) == 0 || errno != ENOENT; }

std::string read_file(const std::string& path, std::size_t max_bytes) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw failure("read", path, errno);
  const AtExit closer([&] { close(descriptor); });
  std::string text;
  std::array<char, 1U << 14U> buffer{};
  for (ssize_t size = -1; size != 0;) {
    size = read(descriptor, buffer.data(), buffer.size());
    if (size < 0 && errno != EINTR) throw failure("read", path, errno);
    if (size > 0) text.append(buffer.data(), static_cast<std::size_t>(size));
    if (text.size() > max_bytes) {
      throw Error(printable(path) + " is larger than the limit of " +
                  format_bytes(static_cast<std::int64_t>(max_bytes)));
    }
  }
  return text;
}

void write_file(const std::string& path, std::string_view text) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  const bool in_place = exists && !S_ISREG(old.st_mode);  // Such as /dev/stdout, which must not be replaced.
  if (exists && access(path.c_str(), W_OK) != 0) throw failure("write", path, errno);
  const fs::path target = resolved(path);
  const fs::path draft = in_place ? fs::path(path)
                                  : target.parent_path() / (".kbudget-draft-" + std::to_string(getpid()) + "-" +
                                                            std::to_string(std::random_device()()));
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CLOEXEC | (in_place ? 0 : O_CREAT | O_EXCL), 0666);
  if (descriptor < 0) throw failure("write", path, errno);
  if (exists && !in_place) fchmod(descriptor, old.st_mode & 07777U);
  int number = write_and_close(descriptor, text);
  if (number == 0 && !in_place && rename(draft.c_str(), target.c_str()) != 0) number = errno;
  if (number == 0) return;
  if (!in_place) unlink(draft.c_str());
  throw failure("write", path, number);
}

void require_writable(const std::string& path) {
  if (path.empty()) return;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw failure("write", path, EISDIR);
  if (file_exists(path) && access(path.c_str(), W_OK) != 0) throw failure("write", path, errno);
  if (!fs::is_other(path, ignored) && access(resolved(path).parent_path().c_str(), W_OK) != 0) {
    throw failure("write", path, errno);
  }
}

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw failure("make the folder", path, error.value());
}

FolderLock::FolderLock(const std::string& path)
    : descriptor_(open(resolved(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC)) {
  while (descriptor_ >= 0 && flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) continue;
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace kbudget::detail
