// Every float through each function of one argument, against SLEEF's in double. Holds them to docs/accuracy.md.
#include <doctest/doctest.h>
#include <sleef.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

#include "functions.hpp"

#ifdef __AVX__
#define SLEEF(name) Sleef_##name##d4_u10
using Doubles [[gnu::vector_size(32)]] = double;
#else
#define SLEEF(name) Sleef_##name##d2_u10
using Doubles [[gnu::vector_size(16)]] = double;
#endif

namespace {

constexpr std::size_t block = 2048;
constexpr std::size_t lanes = sizeof(Doubles) / sizeof(double);

Doubles widened(const float* from) {
  using Floats [[gnu::vector_size(sizeof(Doubles) / 2)]] = float;
  Floats values;
  std::memcpy(&values, from, sizeof values);
  return __builtin_convertvector(values, Doubles);
}

// Equal infinities and two NaNs are no error, and one NaN is the worst.
Doubles ulps(Doubles got, Doubles truth) {
  using Bits = decltype(got == truth);
  const auto binade = (Doubles)((Bits)truth & 0x7ffLL << 52);
  const Doubles error = (got < truth ? truth - got : got - truth) / (binade > 0x1p-126 ? binade : 0x1p-126) * 0x1p23;
  constexpr double overflow = 0x1.ffffffp127;
  const Doubles rounded = truth >= overflow ? HUGE_VAL : truth <= -overflow ? -HUGE_VAL : truth;
  const Bits same = got == rounded || (got != got && truth != truth);
  return same ? 0 : error == error ? error : HUGE_VAL;
}

// `largest` bounds the results' magnitude.
void check_every_float(std::string_view name, auto truth_of, float largest = HUGE_VALF) {
  const maths::Function& function = maths::function(name);
  std::vector<float> x(block), got(block);
  Doubles worst = {};
  Doubles worst_at = {};
  std::uint64_t too_large = 0;
  for (std::uint64_t first = 0; first < 1ULL << 32; first += block) {
    for (std::uint32_t i = 0; i < block; ++i) x[i] = std::bit_cast<float>(static_cast<std::uint32_t>(first) + i);
    function(got, x, x);
    for (std::size_t i = 0; i < block; i += lanes) {
      const Doubles error = ulps(widened(&got[i]), truth_of(widened(&x[i])));
      worst_at = error > worst ? widened(&x[i]) : worst_at;
      worst = error > worst ? error : worst;
    }
    too_large += std::ranges::count_if(got, [&](float value) { return std::abs(value) > largest; });
  }
  std::size_t lane = 0;
  for (std::size_t i = 1; i < lanes; ++i) lane = worst[i] > worst[lane] ? i : lane;
  std::printf("%-8s %.3f ULP at %a\n", name.data(), worst[lane], worst_at[lane]);
  std::fflush(stdout);
  CHECK(double{worst[lane]} <= maths::stated_bound(name, false));
  CHECK(too_large == 0);
}

}  // namespace

TEST_CASE("exp") { check_every_float("exp", SLEEF(exp)); }
TEST_CASE("exp2") { check_every_float("exp2", SLEEF(exp2)); }
TEST_CASE("exp10") { check_every_float("exp10", SLEEF(exp10)); }
TEST_CASE("log") { check_every_float("log", SLEEF(log)); }
TEST_CASE("log2") { check_every_float("log2", SLEEF(log2)); }
TEST_CASE("log10") { check_every_float("log10", SLEEF(log10)); }
TEST_CASE("tanh") { check_every_float("tanh", SLEEF(tanh), 1); }
TEST_CASE("sin") { check_every_float("sin", SLEEF(sin), 1); }
TEST_CASE("cos") { check_every_float("cos", SLEEF(cos), 1); }
TEST_CASE("tan") { check_every_float("tan", SLEEF(tan)); }
TEST_CASE("expm1") { check_every_float("expm1", SLEEF(expm1)); }
TEST_CASE("log1p") {
  check_every_float("log1p", [](Doubles x) { return x == HUGE_VAL ? x : SLEEF(log1p)(x); });
}
TEST_CASE("sinc") {
  const auto sinc = [](Doubles x) {
    const Doubles whole = (x + 0x1.8p52) - 0x1.8p52;
    const Doubles odd = whole - ((x / 2 + 0x1.8p52) - 0x1.8p52) * 2;
    const Doubles sine = x * x > 0x1p60 ? x - x : SLEEF(sin)(M_PI * (x - whole)) * (odd == 0 ? 1. : -1.);
    return x == 0 ? 1 : sine / (M_PI * x);
  };
  check_every_float("sinc", sinc, 1);
}
TEST_CASE("erf") { check_every_float("erf", SLEEF(erf), 1); }
TEST_CASE("sigmoid") {
  check_every_float("sigmoid", [](Doubles x) { return 1 / (1 + SLEEF(exp)(-x)); }, 1);
}
