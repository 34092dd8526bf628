// Plain files, with errors that name the file and the cause.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

[[noreturn]] inline void fail(const std::string& path, const std::string& cause) {
  throw std::runtime_error(path + ": " + cause);
}

// Fails unless the path is a regular file with something in it.
inline std::ptrdiff_t input_size(const std::string& path) {
  std::error_code error;
  const auto bytes = std::filesystem::file_size(path, error);
  if (error) fail(path, error == std::errc::not_supported ? "not a regular file" : error.message());
  if (bytes == 0) fail(path, "the file is empty");
  return static_cast<std::ptrdiff_t>(bytes);
}

inline void refuse_to_overwrite(const std::string& input, const std::string& output) {
  std::error_code missing;
  if (std::filesystem::equivalent(input, output, missing)) fail(output, "is an input too; name another with --output");
}

class File {
 public:
  File(const std::string& path, const char* mode) : path_(path), file_(std::fopen(path.c_str(), mode)) {
    if (!file_) fail(path, std::strerror(errno));
  }

  [[nodiscard]] std::FILE* get() const { return file_.get(); }

  void read(void* data, std::ptrdiff_t bytes) {
    if (std::fread(data, static_cast<std::size_t>(bytes), 1, get()) != 1) fail(path_, "cannot be read to its end");
  }

  void write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), bytes.size(), 1, get()) != 1 || std::fflush(get()) != 0) {
      fail(path_, std::strerror(errno));
    }
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::string path_;
  std::unique_ptr<std::FILE, Close> file_;
};
