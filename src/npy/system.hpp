// What .npy files need of the operating system. system_posix.cpp and system_windows.cpp each define all of it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <system_error>

namespace weft::detail {

// Windows and macOS refuse to move 2 GiB in one call.
inline constexpr std::size_t longest_transfer = std::size_t{1} << 30;

inline bool holds_null(const std::filesystem::path& path) {
  return path.native().find(std::filesystem::path::value_type{}) != std::string::npos;
}

// The path for a message, up to any null character. On Windows it is in UTF-8.
std::string path_text(const std::filesystem::path& path);

// Says what went wrong, or nothing. The caller closes any descriptor that is not negative.
std::string open_regular_file(const std::filesystem::path& path, int& descriptor, std::size_t& bytes);

// As POSIX's read.
std::ptrdiff_t read_some(int descriptor, void* to, std::size_t bytes);

void close_file(int descriptor);

// Where it can, it writes the file beside its place and then renames it, so that a failure leaves the old one whole.
using FileParts = std::initializer_list<std::string_view>;
std::error_code write_file(const std::filesystem::path& path, FileParts parts);

}  // namespace weft::detail
