// Debian has no TFLite, so these are plain loops with its roundings.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <weft/weft.hpp>

using namespace weft;

namespace {

int64_t divided_with_ties_away(int64_t x, int64_t divisor) {
  const int64_t size = (std::abs(x) + divisor / 2) / divisor;
  return x < 0 ? -size : size;
}

int64_t rescaled_twice(int64_t x, int32_t multiplier, int shift) {
  const int64_t high = (x * multiplier + (int64_t{1} << 30)) >> 31;
  return divided_with_ties_away(high, int64_t{1} << -shift);
}

int64_t as_byte(int64_t x) { return std::clamp<int64_t>(x, -128, 127); }

auto rescale(const auto& x, const auto& multiplier, const auto& shift) {
  return shift_right(shift_right(x * multiplier, 31, nearest_up), -shift, nearest_away);
}

}  // namespace

TEST_CASE("TFLite requantizes each channel, with two roundings or one") {
  const Tensor<int32_t> bias = {-900, 0, 77}, multiplier = {1 << 30, 1518500250, 2147483000}, shift = {-1, -7, -9};
  Tensor<int32_t, 2> acc(2000, 3);
  acc = (index<0>() - 1000) * (index<1>() * 19 + 1);
  const Tensor<int8_t, 2> twice = rescale(acc + bias, multiplier, shift) - 5;
  const Tensor<int8_t, 2> once = shift_right((acc + bias) * multiplier, 31 - shift, nearest_up) - 5;
  int wrong = 0;
  for (int y = 0; y < 2000; ++y) {
    for (int c = 0; c < 3; ++c) {
      const int64_t total = acc(y, c) + bias(c);
      wrong += twice(y, c) != as_byte(rescaled_twice(total, multiplier(c), shift(c)) - 5);
      wrong += once(y, c) != as_byte((((total * multiplier(c) >> (30 - shift(c))) + 1) >> 1) - 5);
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("TFLite adds, multiplies and pools codes in integers") {
  Tensor<int8_t, 2> a(256, 256), b(256, 256);
  a = index<0>() - 128;
  b = index<1>() - 128;
  const auto total =
      rescale(rescale((a - 3) << 20, 1 << 30, 0) + rescale((b + 9) << 20, 1518500250, -1), 1717986918, -19) + 7;
  const Tensor<int8_t, 2> sums = total;
  const Tensor<int8_t, 2> products = rescale((a - 3) * (b + 9), 1717986918, -6) + 7;
  const Tensor<int8_t, 2> pooled = divide(sum(windows(products, 2, 2, axes<0, 1>), axes<2, 3>, drop), 4, nearest_away);
  int wrong = 0;
  for (int y = 0; y < 256; ++y) {
    for (int x = 0; x < 256; ++x) {
      const int64_t first = a(y, x) - 3, second = b(y, x) + 9;
      const int64_t both = rescaled_twice(first << 20, 1 << 30, 0) + rescaled_twice(second << 20, 1518500250, -1);
      wrong += sums(y, x) != as_byte(rescaled_twice(both, 1717986918, -19) + 7);
      wrong += products(y, x) != as_byte(rescaled_twice(first * second, 1717986918, -6) + 7);
      const int four = products(y, x) + products(y, x ^ 1) + products(y ^ 1, x) + products(y ^ 1, x ^ 1);
      wrong += pooled(y / 2, x / 2) != divided_with_ties_away(four, 4);
    }
  }
  CHECK(wrong == 0);
  CHECK(explain(a, total).find("loop of its own") == std::string::npos);
}
