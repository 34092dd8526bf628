// Measures each row of the table in docs/accuracy.md against the C library in a wider type, and holds it to the bounds
// stated there. WEFT_ACCURACY_SAMPLES sets the number of inputs for each row.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <numbers>
#include <string>
#include <utility>
#include <weft/weft.hpp>

#include "support/values.hpp"

using namespace weft;

namespace {

template <class T>
using Wide = std::conditional_t<std::same_as<T, float>, double, long double>;

// The distance to the true value, in units of the last place of T at that value, or at `least` if that is larger.
template <class T>
double ulps(T got, Wide<T> truth, double least = 0) {
  using Limits = std::numeric_limits<T>;
  if (got == static_cast<T>(truth) && std::isinf(got)) return 0;
  if (std::isnan(got) || std::isnan(truth)) return std::isnan(got) && std::isnan(truth) ? 0 : HUGE_VAL;
  const int exponent = std::max(std::ilogb(std::max<Wide<T>>(std::abs(truth), least)), Limits::min_exponent - 1);
  return static_cast<double>(std::scalbn(std::abs(got - truth), Limits::digits - 1 - exponent));
}

struct Domain {
  double least;
  double most;
};

// Half of the values are evenly spread, and half have evenly spread exponents. Some then move to a multiple of
// pi / 2, where sin and cos are hardest.
template <class T>
Tensor<T> drawn(Domain domain, harness::Random& random) {
  using Limits = std::numeric_limits<T>;
  constexpr long double quarter_turn = std::numbers::pi_v<long double> / 2;
  const char* const wanted = std::getenv("WEFT_ACCURACY_SAMPLES");
  Tensor<T> values(wanted != nullptr ? std::stol(wanted) : 10'000);
  const long double least = std::max<double>(domain.least, Limits::lowest());
  const long double most = std::min<double>(domain.most, Limits::max());
  const int top = std::ilogb(std::max(-least, most));
  for (T& value : values) {
    const long double unit = static_cast<long double>(random.bits()) * 0x1p-64L;
    const int bottom = random.one_in(4) ? Limits::min_exponent - Limits::digits : std::min(top, 0) - 12;
    const long double scaled = std::ldexp(1 + unit, static_cast<int>(random.between(bottom, top)));
    const long double any_size = least < 0 && random.one_in(2) ? -scaled : scaled;
    const bool evenly = random.one_in(2) || any_size < least || any_size > most;
    value = static_cast<T>(evenly ? least + unit * (most - least) : any_size);
    const auto snapped = static_cast<T>(std::round(value / quarter_turn) * quarter_turn);
    if (random.one_in(8) && snapped >= least && snapped <= most) value = snapped;
  }
  return values;
}

// From the row "| `name` | inputs | float | double | ...".
double stated_bound(const std::string& row, bool of_double) {
  std::ifstream page(ACCURACY_PAGE);
  for (std::string line; std::getline(page, line);) {
    double bounds[2] = {};
    if (line.starts_with(row) && std::sscanf(line.c_str() + row.size(), "%lf | %lf", bounds, bounds + 1) == 2) {
      return bounds[of_double];
    }
  }
  FAIL_CHECK("the page has no row ", row);
  return 0;
}

// The formula is called with tensors for weft's result, and with wider scalars for the true one.
template <class T>
void measure(const std::string& row, auto formula, Domain first, Domain second) {
  harness::Random random(1);
  Tensor<T> x = drawn<T>(first, random);
  // xsimd picks its method by the largest value in a vector, so mixed sizes would hide the methods for small ones.
  std::sort(x.begin(), x.end());
  const Tensor<T> y = drawn<T>(second, random);
  const Tensor<T> got = formula(x, y);
  const bool periodic = row.starts_with("| `sin`") || row.starts_with("| `cos`");
  double worst = 0;
  std::ptrdiff_t at = 0;
  for (std::ptrdiff_t i = 0; i < got.size(); ++i) {
    const double least = periodic && std::abs(x(i)) > 1 ? 0x1p-16 : 0;
    const double error = ulps(got(i), formula(Wide<T>{x(i)}, Wide<T>{y(i)}), least);
    if (error > worst) worst = error, at = i;
  }
  std::printf("%s %s: %.2f ULP at %a, %a\n", row.c_str(), sizeof(T) == 4 ? "float" : "double", worst, x(at), y(at));
  CHECK(worst <= stated_bound(row, sizeof(T) == 8));
}

void check_row(const std::string& row, auto formula, Domain first, Domain second = {0, 1}) {
  INFO(row);
  measure<float>(row, formula, first, second);
  measure<double>(row, formula, first, second);
}

template <class T>
void check_special_values(const std::string& name, auto formula) {
  using Limits = std::numeric_limits<T>;
  const T values[] = {0, -T{0}, 1, -1, 2, -2, 0.5, 3, -3, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()};
  constexpr int count = std::size(values);
  Tensor<T> x(count * count);
  Tensor<T> y(count * count);
  for (int i = 0; i < count * count; ++i) x(i) = values[i / count], y(i) = values[i % count];
  const Tensor<T> got = formula(std::as_const(x), std::as_const(y));
  for (int i = 0; i < count * count; ++i) {
    INFO(name, " of ", x(i), ", ", y(i), " gave ", got(i));
    CHECK(ulps(got(i), formula(Wide<T>{x(i)}, Wide<T>{y(i)})) <= 4);
  }
}

void check_special_values(const std::string& name, auto formula) {
  check_special_values<float>(name, formula);
  check_special_values<double>(name, formula);
}

// Finds weft's function for tensors, and the standard library's for scalars.
#define FORMULA(function, ...)                        \
  [](const auto& x, [[maybe_unused]] const auto& y) { \
    using std::function;                              \
    return function(__VA_ARGS__);                     \
  }

constexpr Domain everywhere{-HUGE_VAL, HUGE_VAL};
constexpr Domain positive{0, HUGE_VAL};

}  // namespace

TEST_CASE("the maths functions keep within their stated bounds") {
  check_row("| `exp` | all |", FORMULA(exp, x), {-750, 750});
  check_row("| `log` | all |", FORMULA(log, x), positive);
  check_row("| `log10` | all |", FORMULA(log10, x), positive);
  check_row("| `tanh` | all |", FORMULA(tanh, x), {-40, 40});
  check_row("| `log` | all |", FORMULA(log, x), {0, 4});
  check_row("| `log10` | all |", FORMULA(log10, x), {0, 4});
  for (const double most : {250.0, 1e6, HUGE_VAL}) {
    check_row("| `sin` | all |", FORMULA(sin, x), {-most, most});
    check_row("| `cos` | all |", FORMULA(cos, x), {-most, most});
  }
  check_row("| `atan2` | all |", FORMULA(atan2, x, y), everywhere, everywhere);
  check_row("| `atan2` | all |", FORMULA(atan2, x, y), {-4, 4}, {-4, 4});
  check_row("| `pow` | small |", FORMULA(pow, x, y), {1.0 / 256, 256}, {-3, 3});
  check_row("| `pow` | all |", FORMULA(pow, x, y), {0, 1000}, {-200, 200});
}

TEST_CASE("the maths functions treat zeros, infinities and NaN as C does") {
  check_special_values("exp", FORMULA(exp, x));
  check_special_values("log", FORMULA(log, x));
  check_special_values("log10", FORMULA(log10, x));
  check_special_values("tanh", FORMULA(tanh, x));
  check_special_values("sin", FORMULA(sin, x));
  check_special_values("cos", FORMULA(cos, x));
  check_special_values("atan2", FORMULA(atan2, x, y));
  check_special_values("pow", FORMULA(pow, x, y));
}
