// weft's main job on an application's own buffers, and the parts of the library that are not templates.
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <sstream>
#include <vector>
#include <weft/weft.hpp>

#include "require.hpp"

using namespace weft;

namespace {

constexpr int height = 1080;
constexpr int width = 1921;
constexpr int bytes_per_row = 3904;

#ifdef __linux__
std::ptrdiff_t thread_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), std::filesystem::directory_iterator());
}
#endif

int plain_result(int y, int x) { return std::clamp((x + y) % 256 * (31 * x - 30000) / 128, -32768, 32767); }

bool is_right(const std::vector<int16_t>& frame) {
  for (int i = 0; i < std::ssize(frame); ++i) {
    const int y = i / (bytes_per_row / 2);
    const int x = i % (bytes_per_row / 2);
    if (frame[static_cast<std::size_t>(i)] != (x < width ? plain_result(y, x) : 0)) return false;
  }
  return true;
}

}  // namespace

int main() {
  Tensor<uint8_t, 2> image(height, width);
  for (int i = 0; i < height * width; ++i) image.data()[i] = static_cast<uint8_t>(i / width + i % width);
  std::vector<int16_t> weights(width);
  for (int x = 0; x < width; ++x) weights[static_cast<std::size_t>(x)] = static_cast<int16_t>(31 * x - 30000);
  std::vector<int16_t> frame(height * bytes_per_row / 2);

  auto out = view(frame.data(), Shape{height, width}, BytePitch{bytes_per_row});
  auto product = cast<int16_t>(cast<int16_t>(image) * view(weights) * (1.F / 128));
  out = product;

  int64_t total = 0;
  for (int16_t value : out.slice(all, 7)) total += value;

  require(is_right(frame), "the product is right, and the padding is untouched");
  for (int y = 0; y < height; ++y) total -= plain_result(y, 7);
  require(total == 0, "range-for walks a column");
#ifdef __linux__
  require(thread_count() == 1, "weft has started no thread yet");
#endif

  std::ranges::fill(frame, 0);
  assign(out, product, parallel);
  require(is_right(frame), "the parallel product is right");

  const Result mismatch = try_assign(out.slice(range(0, 2)), product);
  require(mismatch.message().find("1080") != std::string::npos, "an error names the shape");
  std::ostringstream text;
  text << image.slice(100, range(23, 25));
  require(text.str().find("124") != std::string::npos, "printing shows the elements");
  require(!explain(out, product).empty(), "explain says something");
}
