#if defined(_WIN32)
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

#include "system.hpp"

namespace weft::detail {
namespace {

namespace fs = std::filesystem;

constexpr int open_flags = _O_BINARY | _O_NOINHERIT;

std::error_code last_errno() { return {errno, std::generic_category()}; }
HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }
bool is_on_disk(int descriptor) { return GetFileType(handle_of(descriptor)) == FILE_TYPE_DISK; }
unsigned one_transfer(std::size_t bytes) { return static_cast<unsigned>(std::min(bytes, longest_transfer)); }

// Opening one says only that permission is denied.
bool is_folder(const fs::path& path) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

std::error_code write_parts(int descriptor, FileParts parts) {
  for (std::string_view rest : parts) {
    while (!rest.empty()) {
      const int written = _write(descriptor, rest.data(), one_transfer(rest.size()));
      if (written < 0) return last_errno();
      if (written == 0) return make_error_code(std::errc::no_space_on_device);
      rest.remove_prefix(static_cast<std::size_t>(written));
    }
  }
  return {};
}

// Where symbolic links led when `path` was opened. Not every file system can tell.
fs::path target_of(int descriptor, const fs::path& path) {
  std::wstring name(GetFinalPathNameByHandleW(handle_of(descriptor), nullptr, 0, 0) + 1, L'\0');
  const DWORD length =
      GetFinalPathNameByHandleW(handle_of(descriptor), name.data(), static_cast<DWORD>(name.size()), 0);
  return length == 0 || length >= name.size() ? path : fs::path(name.substr(0, length));
}

std::error_code replace_file(const fs::path& path, bool exists, FileParts parts) {
  static constinit std::atomic<unsigned> serial{0};
  fs::path draft = path;
  int descriptor = -1;
  while (descriptor < 0) {
    draft.replace_filename(".weft-" + std::to_string(GetCurrentProcessId()) + "-" + std::to_string(serial++) + ".tmp");
    descriptor = _wopen(draft.c_str(), open_flags | _O_WRONLY | _O_CREAT | _O_EXCL, _S_IREAD | _S_IWRITE);
    if (descriptor < 0 && errno != EEXIST) return last_errno();
  }
  std::error_code error = write_parts(descriptor, parts);
  // Else a crash could leave the name on a file whose content never reached the disk.
  if (!error && exists && _commit(descriptor) != 0) error = last_errno();
  if (_close(descriptor) != 0 && !error) error = last_errno();
  // ReplaceFileW keeps the old file's ACL and attributes, but not every file system has it.
  // Given no name for the old file, it picks one itself, and may leave that behind.
  const std::wstring old = std::wstring(draft) + L".old";
  const auto replaced = [&] {
    return ReplaceFileW(path.c_str(), draft.c_str(), old.c_str(), 0, nullptr, nullptr) != 0;
  };
  if (!error && !(exists && replaced()) && MoveFileExW(draft.c_str(), path.c_str(), MOVEFILE_REPLACE_EXISTING) == 0) {
    error = {static_cast<int>(GetLastError()), std::system_category()};
  }
  // A failed ReplaceFileW may have moved the old file away, and then both copies stay.
  if (!exists || GetFileAttributesW(path.c_str()) != INVALID_FILE_ATTRIBUTES) {
    if (error) DeleteFileW(draft.c_str());
    if (exists) DeleteFileW(old.c_str());
  }
  return error;
}

}  // namespace

// path.u8string() would throw for a lone surrogate, which a name may hold.
std::string path_text(const fs::path& path) {
  const auto convert = [&](char* to, int room) {
    return WideCharToMultiByte(CP_UTF8, 0, path.c_str(), -1, to, room, nullptr, nullptr);
  };
  const int room = std::max(convert(nullptr, 0), 1);
  std::string text(static_cast<std::size_t>(room), '\0');
  convert(text.data(), room);
  text.pop_back();
  return text;
}

std::string open_regular_file(const fs::path& path, int& descriptor, std::size_t& bytes) {
  if (is_folder(path)) return "it is a directory";
  descriptor = _wopen(path.c_str(), open_flags | _O_RDONLY);
  if (descriptor < 0) return last_errno().message();
  if (!is_on_disk(descriptor)) return "it is not a regular file";
  const auto length = _filelengthi64(descriptor);
  if (length < 0) return last_errno().message();
  bytes = static_cast<std::size_t>(length);
  return {};
}

std::ptrdiff_t read_some(int descriptor, void* to, std::size_t bytes) {
  return _read(descriptor, to, one_transfer(bytes));
}

void close_file(int descriptor) { _close(descriptor); }

std::error_code write_file(const fs::path& path, FileParts parts) {
  if (is_folder(path)) return make_error_code(std::errc::is_a_directory);
  const int old = _wopen(path.c_str(), open_flags | _O_WRONLY);
  if (old < 0) return errno == ENOENT ? replace_file(path, false, parts) : last_errno();
  if (!is_on_disk(old)) {
    // A device or a pipe has no old content to keep, and must not be replaced.
    const std::error_code error = write_parts(old, parts);
    return _close(old) != 0 && !error ? last_errno() : error;
  }
  const fs::path target = target_of(old, path);
  _close(old);
  return replace_file(target, true, parts);
}

}  // namespace weft::detail
#endif
