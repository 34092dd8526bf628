#if !defined(_WIN32)
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>

#include "system.hpp"

namespace weft::detail {
namespace {

namespace fs = std::filesystem;

// Here and below, the result is an errno, or 0.
int write_parts(int descriptor, FileParts parts) {
  for (std::string_view rest : parts) {
    while (!rest.empty()) {
      const ssize_t written = write(descriptor, rest.data(), std::min(rest.size(), longest_transfer));
      if (written < 0 && errno != EINTR) return errno;
      if (written > 0) rest.remove_prefix(static_cast<std::size_t>(written));
    }
  }
  return 0;
}

// A device or a pipe has no old content to keep, and must not be replaced.
int write_in_place(const fs::path& path, FileParts parts) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int error = write_parts(descriptor, parts);
  return close(descriptor) != 0 && error == 0 ? errno : error;
}

// Where symbolic links lead, whether or not a file is there yet.
fs::path target_of(fs::path path) {
  constexpr int most_links = 40;  // as in Linux
  for (int links = 0; links < most_links; ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

// `old` describes the file that is there, if any.
int replace_file(const fs::path& path, const struct stat* old, FileParts parts) {
  static constinit std::atomic<unsigned> serial{0};
  const mode_t mode = old != nullptr ? old->st_mode & 0777 : 0666;
  fs::path draft;
  int descriptor = -1;
  while (descriptor < 0) {
    draft = path.parent_path() / (".weft-" + std::to_string(getpid()) + "-" + std::to_string(serial++) + ".tmp");
    descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0 && errno != EEXIST) return errno;
  }
  if (old != nullptr) {
    // Not every user may give a file away, and not every file system has owners and modes.
    [[maybe_unused]] const int refused = fchown(descriptor, old->st_uid, old->st_gid);
    fchmod(descriptor, mode);
  }
  int error = write_parts(descriptor, parts);
  // Else a crash could leave the name on a file whose content never reached the disk.
  if (error == 0 && old != nullptr && fsync(descriptor) != 0) error = errno;
  if (close(descriptor) != 0 && error == 0) error = errno;
  if (error == 0 && std::rename(draft.c_str(), path.c_str()) != 0) error = errno;
  if (error != 0) unlink(draft.c_str());
  return error;
}

int write_or_replace(const fs::path& path, FileParts parts) {
  struct stat old = {};
  if (stat(path.c_str(), &old) != 0) return errno == ENOENT ? replace_file(target_of(path), nullptr, parts) : errno;
  if (!S_ISREG(old.st_mode)) return write_in_place(path, parts);
  if (faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) return errno;
  return replace_file(target_of(path), &old, parts);
}

}  // namespace

std::string path_text(const fs::path& path) { return path.c_str(); }

std::string open_regular_file(const fs::path& path, int& descriptor, std::size_t& bytes) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status = {};
  if (descriptor < 0 || fstat(descriptor, &status) != 0) return std::generic_category().message(errno);
  if (!S_ISREG(status.st_mode)) return S_ISDIR(status.st_mode) ? "it is a directory" : "it is not a regular file";
  bytes = static_cast<std::size_t>(status.st_size);
  return {};
}

std::ptrdiff_t read_some(int descriptor, void* to, std::size_t bytes) {
  return read(descriptor, to, std::min(bytes, longest_transfer));
}

void close_file(int descriptor) { close(descriptor); }

std::error_code write_file(const fs::path& path, FileParts parts) {
  return {write_or_replace(path, parts), std::generic_category()};
}

}  // namespace weft::detail
#endif
