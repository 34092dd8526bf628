// Measures each function against the C library in long double, and holds it to the bounds in docs/accuracy.md.
// WEFT_ACCURACY_SAMPLES sets the number of inputs for each domain.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <vector>
#include <weft/weft.hpp>

#include "functions.hpp"
#include "support/values.hpp"

namespace {

// The distance to the true value, in units of the last place of T at that value.
template <class T>
double ulps(T got, long double truth) {
  using Limits = std::numeric_limits<T>;
  if (got == static_cast<T>(truth) && std::isinf(got)) return 0;
  if (std::isnan(got) || std::isnan(truth)) return std::isnan(got) && std::isnan(truth) ? 0 : HUGE_VAL;
  if (std::isinf(truth) || std::signbit(got) != std::signbit(truth)) return HUGE_VAL;
  const int exponent = std::max(std::ilogb(truth), Limits::min_exponent - 1);
  return static_cast<double>(std::scalbn(std::abs(got - truth), Limits::digits - 1 - exponent));
}

template <class T>
std::vector<T> results(std::string_view name, const std::vector<T>& x, const std::vector<T>& y) {
  std::vector<T> out(x.size());
  maths::function(name)(out, x, y);
  return out;
}

template <class T>
T result(std::string_view name, T x, T y = 0) {
  return results<T>(name, {x}, {y})[0];
}

template <class T>
double worst_error(std::string_view name, const std::vector<T>& x, const std::vector<T>& y) {
  const std::vector<T> got = results(name, x, y);
  const auto truth = maths::function(name).truth;
  double worst = 0;
  std::size_t at = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const double error = ulps(got[i], truth(x[i], y[i]));
    if (error > worst) worst = error, at = i;
  }
  INFO(name, " of ", x[at], ", ", y[at], " gave ", got[at]);
  CHECK(worst <= maths::stated_bound(name, sizeof(T) == 8));
  return worst;
}

struct Domain {
  double least;
  double most;
};

// Half of the values are evenly spread, and half have evenly spread exponents. Some then move to a multiple of
// pi / 2, where sin and cos are hardest.
template <class T>
std::vector<T> drawn(Domain domain, harness::Random& random) {
  using Limits = std::numeric_limits<T>;
  constexpr long double quarter_turn = std::numbers::pi_v<long double> / 2;
  const char* const wanted = std::getenv("WEFT_ACCURACY_SAMPLES");
  std::vector<T> values(wanted != nullptr ? std::stoul(wanted) : 3000);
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
    if (!random.one_in(8)) continue;
    const auto snapped = static_cast<T>(std::round(value / quarter_turn) * quarter_turn);
    if (snapped >= least && snapped <= most) value = snapped;
  }
  return values;
}

template <class T>
void report(std::string_view name, double worst) {
  std::printf("%-8s %-6s %.2f ULP\n", name.data(), sizeof(T) == 4 ? "float" : "double", worst);
}

template <class T>
void measure(std::string_view name, std::initializer_list<Domain> domains) {
  harness::Random random(1);
  double worst = 0;
  for (const Domain domain : domains) {
    const std::vector<T> x = drawn<T>(domain, random);
    worst = std::max(worst, worst_error(name, x, drawn<T>(domain, random)));
  }
  report<T>(name, worst);
}

constexpr Domain everywhere{-HUGE_VAL, HUGE_VAL};
constexpr Domain positive{0, HUGE_VAL};

}  // namespace

TEST_CASE_TEMPLATE("the maths functions keep within their stated bounds", T, float, double) {
  for (const char* name : {"exp", "exp2", "exp10", "expm1", "sigmoid"})
    measure<T>(name, {{-4, 4}, {-160, 160}, {-1100, 1100}});
  for (const char* name : {"log", "log2", "log10"}) measure<T>(name, {{0.5, 2}, {0, 16}, positive});
  measure<T>("log1p", {{-1, 1}, {0, 16}, positive});
  for (const char* name : {"tanh", "erf"}) measure<T>(name, {{-1, 1}, {-7, 7}, {-40, 40}});
  for (const char* name : {"sin", "cos", "tan", "sinc"})
    measure<T>(name, {{-7, 7}, {-1e6, 1e6}, {-1e13, 1e13}, everywhere});
  for (const char* name : {"atan2", "hypot", "%"}) measure<T>(name, {{-4, 4}, {1, 2}, everywhere});
}

// The exponents are chosen to spread the results over the whole range, and a little past it.
TEST_CASE_TEMPLATE("pow keeps within its stated bound", T, float, double) {
  harness::Random random(1);
  const double reach = 1.06 * std::numeric_limits<T>::max_exponent;
  double worst = 0;
  for (const Domain bases : {Domain{0.7, 1.42}, Domain{0.999, 1.001}, Domain{-16, 16}, positive}) {
    const std::vector<T> x = drawn<T>(bases, random);
    std::vector<T> y = drawn<T>({-reach, reach}, random);
    for (std::size_t i = 0; i < x.size(); ++i) {
      y[i] /= std::log2(std::abs(x[i]));
      if (x[i] < 0) y[i] = std::round(y[i]);
    }
    worst = std::max(worst, worst_error("pow", x, y));
  }
  report<T>("pow", worst);
}

TEST_CASE_TEMPLATE("the maths functions treat zeros, infinities and NaN as C does", T, float, double) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = {Limits::quiet_NaN()};
  for (const T size : {T{0}, T{0.5}, T{1}, T{2}, T{3}, 2 / Limits::epsilon() - 1, 2 / Limits::epsilon(),
                       Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity()}) {
    values.insert(values.end(), {size, -size});
  }
  std::vector<T> x;
  std::vector<T> y;
  for (const T first : values) {
    x.insert(x.end(), values.size(), first);
    y.insert(y.end(), values.begin(), values.end());
  }
  for (const maths::Function& function : maths::functions()) worst_error(function.name, x, y);
}

TEST_CASE("sin, cos and tan keep their bounds at the double nearest to a multiple of pi / 2") {
  const std::vector<double> hardest = {std::ldexp(6381956970095103.0, 797)};
  worst_error("sin", hardest, hardest);
  worst_error("cos", hardest, hardest);
  worst_error("tan", hardest, hardest);
}

TEST_CASE_TEMPLATE("exp of a complex number keeps each part within its stated bound", T, float, double) {
  constexpr T infinity = std::numeric_limits<T>::infinity();
  const double overflows = std::log(std::numeric_limits<T>::max());
  harness::Random random(1);
  std::vector<std::complex<T>> z = {{infinity, 0}, {-infinity, 2}, {0, infinity}, {std::nanf(""), 0}, {1, -0.F}};
  for (const Domain sizes : {Domain{-4, 4}, Domain{-overflows - 30, overflows + 30}}) {
    const std::vector<T> re = drawn<T>(sizes, random), im = drawn<T>({-100, 100}, random);
    for (std::size_t i = 0; i < re.size(); ++i) z.emplace_back(re[i], im[i]);
  }
  const weft::Tensor<std::complex<T>> got = exp(weft::view(z));
  double worst = 0;
  for (std::size_t i = 0; i < z.size(); ++i) {
    const std::complex<long double> truth = std::exp(std::complex<long double>(z[i]));
    worst = std::max({worst, ulps(got(i).real(), truth.real()), ulps(got(i).imag(), truth.imag())});
  }
  report<T>("exp(z)", worst);
  CHECK(worst <= maths::stated_bound("exp(z)", sizeof(T) == 8));
}

TEST_CASE_TEMPLATE("pow is exact when the true result is representable", T, float, double) {
  using Limits = std::numeric_limits<T>;
  CHECK(result<T>("pow", 5, 2) == 25);
  std::vector<T> x;
  std::vector<T> y;
  std::vector<T> expected;
  const auto expect = [&](T base, T exponent, T power) {
    x.push_back(base), y.push_back(exponent), expected.push_back(power);
  };
  for (int odd = 3; odd < 400; odd += 2) {
    const auto root = static_cast<T>(odd);
    int n = 1;
    for (T power = root; power < 2 / Limits::epsilon(); power *= root, ++n) {
      const auto exponent = static_cast<T>(n);
      expect(-root, exponent, n % 2 == 0 ? power : -power);
      expect(root * root, exponent / 2, power);
      for (const int scale : {0, -4, (Limits::min_exponent - Limits::digits) / n, Limits::max_exponent / n - 9}) {
        expect(std::ldexp(root, scale), exponent, std::ldexp(power, scale * n));
      }
    }
  }
  for (int n = Limits::min_exponent - Limits::digits; n < Limits::max_exponent; ++n) {
    expect(2, static_cast<T>(n), std::ldexp(T{1}, n));
    expect(T{0.0625}, static_cast<T>(-n) / 4, std::ldexp(T{1}, n));
  }
  harness::Random random(1);
  for (const T any : drawn<T>(everywhere, random)) expect(any, 1, any);
  const std::vector<T> got = results("pow", x, y);
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] != expected[i]) FAIL("pow of ", x[i], ", ", y[i], " is off by ", got[i] - expected[i]);
  }
}

TEST_CASE_TEMPLATE("powers of two and ten, and their logarithms, are exact", T, float, double) {
  using Limits = std::numeric_limits<T>;
  for (int n = Limits::min_exponent - Limits::digits; n < Limits::max_exponent; ++n) {
    CHECK(result("exp2", static_cast<T>(n)) == std::ldexp(T{1}, n));
    CHECK(result("log2", std::ldexp(T{1}, n)) == static_cast<T>(n));
  }
  for (int n = Limits::min_exponent10; n <= Limits::max_exponent10; ++n) {
    const long double power = std::pow(10.L, n);
    CHECK(result("log10", static_cast<T>(power)) == static_cast<T>(n));
    if (n >= 0 && n <= (sizeof(T) == 4 ? 10 : 22)) CHECK(result("exp10", static_cast<T>(n)) == power);
  }
}

TEST_CASE_TEMPLATE("the landmarks of the maths functions are the nearest values", T, float, double) {
  constexpr T pi = std::numbers::pi_v<T>;
  constexpr T infinity = std::numeric_limits<T>::infinity();
  CHECK(result<T>("exp", 0) == 1);
  CHECK(result<T>("log", 2) == std::numbers::ln2_v<T>);
  CHECK(result<T>("cos", 0) == 1);
  CHECK(result<T>("cos", pi) == -1);
  CHECK(result<T>("sin", pi / 2) == 1);
  CHECK(result<T>("atan2", 1, 1) == pi / 4);
  CHECK(result<T>("atan2", 1, 0) == pi / 2);
  CHECK(result<T>("atan2", 0, -1) == pi);
  CHECK(result<T>("hypot", 3, -4) == 5);
  CHECK(result<T>("sigmoid", 0) == T{0.5});
  CHECK(result<T>("sigmoid", -infinity) == 0);
  for (const char* name : {"tanh", "sigmoid", "erf"}) CHECK(result<T>(name, infinity) == 1);
}
