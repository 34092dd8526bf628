#include "functions.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <numbers>
#include <stdexcept>
#include <string>
#include <weft/weft.hpp>

namespace maths {
namespace {

using std::atan2, std::cos, std::erf, std::exp, std::exp2, std::hypot, std::log, std::log10, std::log2, std::sin,
    std::expm1, std::log1p, std::tan, std::tanh;

// musl loses the sign of an odd power that underflows.
long double pow(long double x, long double y) {
  const long double power = std::pow(x, y);
  return std::abs(std::fmod(y, 2.L)) == 1 ? std::copysign(power, x) : power;
}
long double exp10(long double x) { return std::pow(10.L, x); }
long double sinc(long double x) {
  constexpr long double pi = std::numbers::pi_v<long double>;
  const long double whole = std::round(x);
  return x == 0 ? 1 : std::sin(pi * (x - whole)) * (std::fmod(whole, 2.L) == 0 ? 1 : -1) / (pi * x) + 0;
}
long double fmod(long double x, long double y) { return std::fmod(x, y); }
auto fmod(const weft::Expression auto& x, const weft::Expression auto& y) { return x % y; }
long double sigmoid(long double x) { return 1 / (1 + std::exp(-x)); }

// The formula finds weft's function for views, and the C library's for scalars.
template <class Call>
constexpr Function entry(std::string_view name, Call /*formula*/) {
  const auto assign = []<class T>(std::span<T> out, std::span<const T> x, std::span<const T> y) {
    weft::view(out) = Call{}(weft::view(x), weft::view(y));
  };
  return {name, assign, assign, [](long double x, long double y) { return Call{}(x, y); }};
}

#define ENTRY(name, ...) entry(#name, [](auto x, [[maybe_unused]] auto y) { return name(__VA_ARGS__); })

constexpr Function table[] = {ENTRY(exp, x),
                              ENTRY(exp2, x),
                              ENTRY(exp10, x),
                              ENTRY(log, x),
                              ENTRY(log2, x),
                              ENTRY(log10, x),
                              ENTRY(tanh, x),
                              ENTRY(sigmoid, x),
                              ENTRY(erf, x),
                              ENTRY(sin, x),
                              ENTRY(cos, x),
                              ENTRY(atan2, x, y),
                              ENTRY(hypot, x, y),
                              ENTRY(pow, x, y),
                              ENTRY(expm1, x),
                              ENTRY(log1p, x),
                              ENTRY(tan, x),
                              ENTRY(sinc, x),
                              entry("%", [](auto x, auto y) { return maths::fmod(x, y); })};

}  // namespace

std::span<const Function> functions() { return table; }

const Function& function(std::string_view name) {
  const Function* const found = std::ranges::find(table, name, &Function::name);
  if (found == std::end(table)) throw std::invalid_argument("there is no function " + std::string(name));
  return *found;
}

double stated_bound(std::string_view name, bool of_double) {
  const std::string row = std::string("| `").append(name).append("` |");
  std::ifstream page(ACCURACY_PAGE);
  for (std::string line; std::getline(page, line);) {
    double bounds[2] = {};
    if (line.starts_with(row) && std::sscanf(line.c_str() + row.size(), "%lf | %lf", bounds, bounds + 1) == 2) {
      return bounds[of_double];
    }
  }
  throw std::invalid_argument("the page has no row " + row);
}

}  // namespace maths
