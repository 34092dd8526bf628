// Calls dispatched functions. The argument is the vector width to expect, and defaults to this CPU's.
#include <algorithm>
#include <cstdlib>
#include <weft/ops.hpp>

#include "brighten.hpp"
#include "require.hpp"

namespace {

int native_bits() {
// zig has nothing to answer these with on macOS, where this program is only linked.
#if defined(__x86_64__) && !defined(__APPLE__)
  if (__builtin_cpu_supports("avx512vl")) return 512;
  if (__builtin_cpu_supports("avx2")) return 256;
#endif
  return 128;
}

}  // namespace

int main(int argc, char** argv) {
  require(vector_bits() == (argc > 1 ? std::atoi(argv[1]) : native_bits()), "the widest copy that can run is chosen");

  weft::Tensor<uint8_t, 2> image(2, 128);
  for (int i = 0; i < 256; ++i) image.data()[i] = static_cast<uint8_t>(i);
  brighten(image, 3.F);
  for (int i = 0; i < 256; ++i) require(image.data()[i] == std::min(3 * i, 255), "the image is three times as bright");

#if USE_OPS
  namespace ops = weft::ops;
  weft::Tensor<int16_t, 2> squares(2, 128);
  const ops::TensorRef in{image.data(), ops::DataType::U8, {2, 128}};
  const ops::TensorRef out{squares.data(), ops::DataType::S16, {2, 128}};
  require(ops::multiply(out, in, in, 0.5F, weft::ConvertPolicy::Saturate, weft::RoundingPolicy::ToZero).ok(),
          "ops::multiply succeeds");
  for (int i = 0; i < 256; ++i) {
    require(squares.data()[i] == image.data()[i] * image.data()[i] / 2, "ops::multiply halves the squares");
  }
#endif
}
