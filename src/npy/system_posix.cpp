#if !defined(_WIN32)
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <optional>
#include <utility>

#include "attributes.hpp"
#include "system.hpp"

namespace weft::detail {
namespace {

namespace fs = std::filesystem;

// Here and below, the result is an errno, or 0. It writes the bytes from `begin` to `end` of all the parts.
int write_parts(int descriptor, FileParts parts, std::size_t begin = 0, std::size_t end = std::string_view::npos) {
  for (const std::string_view part : parts) {
    std::string_view rest = part.substr(0, end).substr(std::min(begin, part.size()));
    begin -= std::min(begin, part.size());
    end -= std::min(end, part.size());
    while (!rest.empty()) {
      const ssize_t written = write(descriptor, rest.data(), std::min(rest.size(), longest_transfer));
      if (written >= 0) {
        rest.remove_prefix(static_cast<std::size_t>(written));
      } else if (errno == EAGAIN) {
        pollfd writable = {descriptor, POLLOUT, 0};
        poll(&writable, 1, -1);
      } else if (errno != EINTR) {
        return errno;
      }
    }
  }
  return 0;
}

int closed(int descriptor, int earlier_error) {
  return close(descriptor) != 0 && earlier_error == 0 ? errno : earlier_error;
}

// The number in a path such as /dev/fd/1.
std::optional<int> descriptor_named_by(const fs::path& path) {
  const std::string name = path.filename();
  int number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  if (error != std::errc() || *end != '\0') return std::nullopt;
  for (const char* const folder : {"/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"}) {
    if (std::error_code absent; fs::equivalent(path.parent_path() / ".", folder, absent)) return number;
  }
  return std::nullopt;
}

// Opening it by name would start again at the top of its file, and would fail for a socket.
int write_to_descriptor(int descriptor, FileParts parts) {
  // What the program printed earlier comes first.
  if (descriptor == STDOUT_FILENO) static_cast<void>(std::fflush(stdout));
  return write_parts(descriptor, parts);
}

// Where symbolic links lead, whether or not a file is there yet. They are not followed beyond a descriptor.
fs::path target_of(fs::path path) {
  constexpr int most_links = 40;  // as in Linux
  for (int links = 0; links < most_links && !descriptor_named_by(path); ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

// A new file beside `place`, which is deleted unless it takes that name.
class Draft {
 public:
  Draft(const fs::path& place, mode_t mode) : place_(place) {
    static constinit std::atomic<unsigned> serial{0};
    do {
      path_ = place.parent_path() / (".weft-" + std::to_string(getpid()) + "-" + std::to_string(serial++) + ".tmp");
      descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
      error_ = descriptor_ < 0 ? errno : 0;
    } while (error_ == EEXIST);
    exists_ = error_ == 0;
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (descriptor_ >= 0) close(descriptor_);
    if (exists_) unlink(path_.c_str());
  }

  [[nodiscard]] int error() const { return error_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }

  int fill(FileParts parts, bool durably) {
    int error = write_parts(descriptor_, parts);
    if (error == 0 && durably && fsync(descriptor_) != 0) error = errno;
    return closed(std::exchange(descriptor_, -1), error);
  }

  int take_place() {
    exists_ = std::rename(path_.c_str(), place_.c_str()) != 0;
    return exists_ ? errno : 0;
  }

 private:
  const fs::path& place_;
  fs::path path_;
  int descriptor_ = -1;
  int error_ = 0;
  bool exists_ = false;
};

int create_file(const fs::path& place, FileParts parts) {
  Draft draft(place, 0666);
  if (draft.error() != 0) return draft.error();
  const int error = draft.fill(parts, /*durably=*/false);
  return error != 0 ? error : draft.take_place();
}

// None, with nothing changed, if no other file can stand in for the old one: the folder is not writable, the file is
// another user's, or it is a mount point.
std::optional<int> replace_file(const fs::path& place, int old, FileParts parts) {
  Draft draft(place, 0600);
  if (draft.error() != 0 || !copy_attributes(old, draft.descriptor())) return std::nullopt;
  // Durably, or a crash could leave the name on a file whose content never reached the disk.
  if (const int error = draft.fill(parts, /*durably=*/true); error != 0) return error;
  if (draft.take_place() != 0) return std::nullopt;
  return 0;
}

// The end is written first, so that a full disk or a limit on sizes is met while the old content is still whole.
int overwrite_file(int descriptor, off_t old_bytes, FileParts parts) {
  off_t bytes = 0;
  for (const std::string_view part : parts) bytes += std::ssize(part);
  const off_t split = std::min(old_bytes, bytes - 1);
  const auto write_range = [&](off_t begin, off_t end) {
    if (lseek(descriptor, begin, SEEK_SET) < 0) return errno;
    return write_parts(descriptor, parts, static_cast<std::size_t>(begin), static_cast<std::size_t>(end));
  };
  int error = write_range(split, bytes);
  if (error == 0) error = write_range(0, split);
  return ftruncate(descriptor, error == 0 ? bytes : old_bytes) != 0 && error == 0 ? errno : error;
}

int write_over(const fs::path& place, int old, FileParts parts) {
  struct stat status = {};
  if (fstat(old, &status) != 0) return errno;
  // A device or a pipe has no old content to keep, and must not be replaced.
  if (!S_ISREG(status.st_mode)) return write_parts(old, parts);
  // A link in /proc may lead to a file that has no name.
  const bool has_name = status.st_nlink != 0 || access(place.c_str(), F_OK) == 0;
  const std::optional<int> error = has_name ? replace_file(place, old, parts) : std::nullopt;
  return error ? *error : overwrite_file(old, status.st_size, parts);
}

int write_or_replace(const fs::path& path, FileParts parts) {
  const fs::path place = target_of(path);
  if (const std::optional<int> descriptor = descriptor_named_by(place)) return write_to_descriptor(*descriptor, parts);
  // Opening it also asks whether it may be written, as faccessat cannot on Android.
  const int old = open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
  if (old < 0) return errno == ENOENT ? create_file(place, parts) : errno;
  return closed(old, write_over(place, old, parts));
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
