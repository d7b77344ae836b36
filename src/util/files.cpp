#include "util/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>

#include "kbudget/error.hpp"
#include "util/at_exit.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

namespace fs = std::filesystem;

Error failure(const char* verb, const std::string& path, int number) {
  return Error{"cannot " + std::string(verb) + " " + printable(path) + ": " + std::strerror(number)};
}

fs::path resolved(const std::string& path) {
  constexpr int most_links = 40;
  std::error_code error;
  fs::path real = fs::absolute(path, error);
  // A link to a file that is yet to be made is not followed otherwise.
  for (int i = 0; i < most_links && fs::is_symlink(real, error); ++i)
    real = real.parent_path() / fs::read_symlink(real, error);
  real = fs::weakly_canonical(real, error);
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

// A descriptor through which this process already writes to the file, as after ">> log", or -1.
int own_descriptor_of(const struct stat& file) {
  constexpr int most_inherited = 64;
  for (int descriptor = STDOUT_FILENO; descriptor < most_inherited; ++descriptor) {
    struct stat other{};
    if (fstat(descriptor, &other) == 0 && other.st_dev == file.st_dev && other.st_ino == file.st_ino &&
        (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
      return descriptor;
    }
  }
  return -1;
}

// This and the next return 0 or the reason for failure.
int overwrite(const fs::path& target, std::string_view text) {
  const int descriptor = open(target.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const auto size = static_cast<off_t>(text.size());
  const off_t old_size = lseek(descriptor, 0, SEEK_END);
  int number = size > old_size ? posix_fallocate(descriptor, old_size, size - old_size) : 0;
  if (ftruncate(descriptor, number == 0 ? size : old_size) != 0 || lseek(descriptor, 0, SEEK_SET) != 0) number = errno;
  const int write_failure = write_and_close(descriptor, number == 0 ? text : "");
  return number == 0 ? write_failure : number;
}

int replace(const fs::path& target, const struct stat* old, std::string_view text) {
  const fs::path draft = target.parent_path() /
                         (".kbudget-draft-" + std::to_string(getpid()) + "-" + std::to_string(std::random_device()()));
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
  if (descriptor < 0) return errno;
  const bool has_owner = old == nullptr || (fchown(descriptor, old->st_uid, old->st_gid) == 0 &&
                                            fchmod(descriptor, old->st_mode & 07777U) == 0);
  int number = write_and_close(descriptor, has_owner ? text : "");
  if (!has_owner) number = EPERM;
  if (number == 0 && rename(draft.c_str(), target.c_str()) != 0) number = errno;
  if (number != 0) unlink(draft.c_str());
  return number;
}

}  // namespace

bool is_same_file(const std::string& first, const std::string& second) {
  std::error_code ignored;
  return fs::equivalent(first, second, ignored) || resolved(first) == resolved(second);
}

bool is_stream(const std::string& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 && !S_ISDIR(file.st_mode) &&
         (!S_ISREG(file.st_mode) || own_descriptor_of(file) >= 0);
}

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
  int number = 0;
  if (is_stream(path)) {
    const int own = own_descriptor_of(old);
    const int descriptor = own >= 0 ? dup(own) : open(path.c_str(), O_WRONLY | O_CLOEXEC);
    number = descriptor < 0 ? errno : write_and_close(descriptor, text);
  } else if (exists && access(path.c_str(), W_OK) != 0) {
    number = errno;
  } else {
    number = exists && old.st_nlink > 1 ? EPERM : replace(resolved(path), exists ? &old : nullptr, text);
    // The file's other names, its owner, its folder or a mount on it keep it from being replaced.
    if (exists && (number == EPERM || number == EACCES || number == EBUSY || number == EROFS))
      number = overwrite(path, text);
  }
  if (number != 0) throw failure("write", path, number);
}

void require_writable(const std::string& path) {
  if (path.empty() || is_stream(path)) return;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw failure("write", path, EISDIR);
  const std::string folder = resolved(path).parent_path();
  if (!file_exists(folder))
    throw Error("cannot write " + printable(path) + ": there is no folder " + printable(folder));
  if (access((file_exists(path) ? path : folder).c_str(), W_OK) != 0) throw failure("write", path, errno);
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
