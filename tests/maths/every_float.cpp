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

// Has no branch, so that its loop is vectorised.
float ulps(float got, double truth) {
  const auto binade = std::bit_cast<double>(std::bit_cast<std::uint64_t>(truth) & 0x7ffULL << 52);
  const double error = std::abs(got - truth) / (binade > 0x1p-126 ? binade : 0x1p-126) * 0x1p23;
  const bool same = (std::isinf(got) & (got == static_cast<float>(truth))) | (std::isnan(got) & std::isnan(truth));
  return same ? 0 : std::isnan(error) ? HUGE_VALF : static_cast<float>(error);
}

// `largest` bounds the results' magnitude.
void check_every_float(std::string_view name, auto truth_of, float largest = HUGE_VALF) {
  const maths::Function& function = maths::function(name);
  std::vector<float> x(block), got(block), errors(block);
  std::vector<double> truth(block);
  float worst = 0;
  float worst_at = 0;
  std::uint64_t too_large = 0;
  for (std::uint64_t first = 0; first < 1ULL << 32; first += block) {
    for (std::size_t i = 0; i < block; ++i) x[i] = std::bit_cast<float>(static_cast<std::uint32_t>(first + i));
    function(got, x, x);
    std::ranges::copy(x, truth.begin());
    for (std::size_t i = 0; i < block; i += lanes) {
      Doubles values;
      std::memcpy(&values, &truth[i], sizeof values);
      values = truth_of(values);
      std::memcpy(&truth[i], &values, sizeof values);
    }
    std::ranges::transform(got, truth, errors.begin(), [](float a, double b) { return ulps(a, b); });
    too_large += std::ranges::count_if(got, [&](float value) { return std::abs(value) > largest; });
    if (std::ranges::count_if(errors, [&](float error) { return error > worst; }) == 0) continue;
    const auto found = std::ranges::max_element(errors);
    worst = *found;
    worst_at = x[found - errors.begin()];
  }
  std::printf("%-8s %.3f ULP at %a\n", name.data(), worst, worst_at);
  std::fflush(stdout);
  CHECK(worst <= maths::stated_bound(name, false));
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
TEST_CASE("erf") { check_every_float("erf", SLEEF(erf), 1); }
TEST_CASE("sigmoid") {
  check_every_float("sigmoid", [](Doubles x) { return 1 / (1 + SLEEF(exp)(-x)); }, 1);
}
