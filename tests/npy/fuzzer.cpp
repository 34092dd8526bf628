// libFuzzer's target: whatever a file holds, load_npy throws Error or gives elements that the file has room for.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <weft/npy.hpp>

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

template <class T, int Rank>
void try_as(const std::string& path, std::size_t file_bytes) {
  try {
    const auto t = weft::load_npy<T, Rank>(path);
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(t.data());
    const std::size_t count = static_cast<std::size_t>(t.size()) * sizeof(T);
    require(static_cast<std::size_t>(t.size()) < file_bytes);
    if (std::same_as<T, bool>) require(std::all_of(bytes, bytes + count, [](int byte) { return byte <= 1; }));
  } catch (const weft::Error& error) {
    const std::string_view message = error.what();
    require(message.starts_with("cannot load " + path));
    require(std::ranges::all_of(message, [](char c) { return c >= ' ' && c <= '~'; }));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("npy", 0);
  static const std::string path = "/proc/self/fd/" + std::to_string(file);
  require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size));
  try_as<bool, 1>(path, size);
  try_as<weft::half, 2>(path, size);
  try_as<std::complex<float>, 1>(path, size);
  try_as<std::int64_t, 3>(path, size);
  return 0;
}
