// Debian has no CMSIS-DSP, so these are plain loops in its conventions.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <vector>
#include <weft/weft.hpp>

using namespace weft;

namespace {

// The last coefficient meets the newest sample. Decimation keeps the first output, and interpolation adds no gain.
template <class Sum, class T>
std::vector<Sum> in_cmsis(const Tensor<T>& coefficients, const Tensor<T>& x, Rate rate = {}) {
  std::vector<Sum> y;
  for (std::ptrdiff_t newest = 0; newest < x.size() * rate.up; newest += rate.down) {
    Sum total = 0;
    for (std::ptrdiff_t k = 0; k < coefficients.size(); ++k) {
      const std::ptrdiff_t place = newest - (coefficients.size() - 1 - k);
      if (place >= 0 && place % rate.up == 0) total += static_cast<Sum>(coefficients(k)) * x(place / rate.up);
    }
    y.push_back(total);
  }
  return y;
}

}  // namespace

TEST_CASE("CMSIS-DSP lists a FIR filter's taps in reverse") {
  const Tensor<float> coefficients = {1, -2, 4, 8, 16, 3};
  const Tensor<float> x = {5, -1, 0, 7, 2, 9};
  for (const Rate rate : {Rate{1, 1}, Rate{1, 3}, Rate{2, 1}}) {
    Fir<float> fir(flip(coefficients, axis<0>), 6, rate);
    CHECK(std::ranges::equal(fir.push(x), in_cmsis<float>(coefficients, x, rate)));
  }

  const Tensor<int16_t> q15 = {1000, -30000, 32767, 20000};
  const Tensor<int16_t> samples = {-3, 32767, 32767, -32768, 11};
  Fir<int16_t> fir(flip(q15, axis<0>), 5);
  const Tensor<int16_t> out = fir.push(samples) >> 15;
  std::vector<int64_t> expected = in_cmsis<int64_t>(q15, samples);
  for (int64_t& total : expected) total = std::clamp<int64_t>(total >> 15, -32768, 32767);
  CHECK(std::ranges::equal(out, expected));
}

TEST_CASE("CMSIS-DSP adds a biquad's feedback") {
  const float b0 = 0.5F, b1 = 1, b2 = -2, a1 = 0.5F, a2 = -0.25F;
  const Tensor<float> section = {b0, b1, b2, 1, -a1, -a2};
  const Tensor<float> x = {8, -4, 0, 16, 0, 0};
  std::vector<float> y = {0, 0};
  for (int n = 0; n < 6; ++n) {
    y.push_back(b0 * x(n) + (n > 0 ? b1 * x(n - 1) : 0) + (n > 1 ? b2 * x(n - 2) : 0) + a1 * y[n + 1] + a2 * y[n]);
  }
  y.erase(y.begin(), y.begin() + 2);
  Iir<float> iir(section.reshape(Shape{1, 6}), 6);
  CHECK(std::ranges::equal(iir.push(x), y));
}

TEST_CASE("CMSIS-DSP truncates a float to Q15, unless it is built to round") {
  const Tensor<float> x = {2.5F / 32768, -2.5F / 32768, 1};
  CHECK(std::ranges::equal(eval(cast<int16_t>(x * 32768.F)), std::vector{2, -2, 32767}));
  CHECK(std::ranges::equal(eval(cast<int16_t>(x * 32768.F, nearest_away)), std::vector{3, -3, 32767}));
}
