#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// All that touches a file throws `Error` with the path and the system's reason.

namespace kbudget::detail {

bool file_exists(const std::string& path);
std::string read_file(const std::string& path, std::size_t max_bytes);

/// Whether both name one file, or would once it is made.
bool is_same_file(const std::string& first, const std::string& second);
/// Whether writing adds to something that cannot be replaced: a pipe, a terminal, or this process' own output.
bool is_stream(const std::string& path);

/// Leaves the old file or the whole new one, whatever happens. Follows a link, and keeps the owner and permissions.
/// Where a new file could not take the old one's place, as with a hard link, it reserves the room and writes in place.
void write_file(const std::string& path, std::string_view text);

/// Finds out early what `write_file` would: a folder that is missing or read-only. Ignores an empty path.
void require_writable(const std::string& path);

/// Makes a folder and those above it, if need be.
void make_folder(const std::string& path);

/// Keeps others who hold one from changing files in the folder of `path`, where the file system has locks.
class FolderLock {
 public:
  explicit FolderLock(const std::string& path);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

}  // namespace kbudget::detail
