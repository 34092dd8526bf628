// Promotion, the exact functions of floats, and the approximate ones.
#include <cmath>
#include <limits>

#include "support/check.hpp"

namespace {

// The worst error, in units of the last place, of `found` as a value of `truth`.
template <class T>
long double worst_error(const Tensor<T>& found, const std::function<long double(Index)>& truth) {
  long double worst = 0;
  for (Index i = 0; i < found.size(); ++i) {
    const T nearest = std::abs(static_cast<T>(truth(i)));
    const long double error = std::abs(found(i) - truth(i)) / (std::nextafter(nearest, T{1e30F}) - nearest);
    if (!(error <= worst)) worst = std::isnan(error) ? 1e30L : error;
  }
  return worst;
}

template <class T>
Tensor<T> ramp(double from, double to) {
  Tensor<T> values(1001);
  for (Index i = 0; i < values.size(); ++i)
    values(i) = static_cast<T>(std::lerp(from, to, static_cast<double>(i) / 1000));
  return values;
}

}  // namespace

TEST_CASE("an integer takes the floating type that it meets") {
  const auto sum_of = [](auto a, auto b) { return a + b; };
  check<double>(given(any<i32>(), any<float>()), sum_of);
  check<double>(given(any<u64>(), any<half>()), sum_of);
  check<double>(given(any<u32>(), any<double>()), sum_of);
  check<double>(given(any<bfloat16>(), any<double>()), sum_of);
  check<double>(given(any<i32>(), each({0.1})), sum_of);
  check<double>(given(any<i32>(), each({0.1F})), sum_of);
}

TEST_CASE("a scalar takes the floating type that it meets") {
  const auto product = [](auto a, auto k) { return a * k; };
  check<double>(given(any<float>(), each({0.1, 1e300})), product);
  check<double>(given(any<float>(), each<i64>({16777217, -1})), product);
  check<double>(given(any<double>(), each({0.1F})), product);
  using Floats = View<const float>;
  static_assert(std::same_as<value_type_t<decltype(Floats() * 0.5)>, float>);
  static_assert(std::same_as<value_type_t<decltype(View<half>() + View<half>())>, float>);
  static_assert(std::same_as<value_type_t<decltype(View<u8>() * 0.3)>, double>);
}

TEST_CASE_TEMPLATE("min, max and clamp pass NaN on", T, float, double) {
  const auto three = given(any<T>(), any<T>(), any<T>());
  check<T>(three, [](auto x, auto low, auto high) { return clamp(x, low, high); });
  check<T>(given(any<T>(), each<T>({0, -2, std::numeric_limits<T>::quiet_NaN()})),
           [](auto x, auto k) { return max(k, min(x, 6)); });
}

TEST_CASE_TEMPLATE("whole numbers, signs and zeros", T, float, double) {
  const auto values = given(any<T, 1>()).exhaustively();
  check<T>(values, [](auto x) { return floor(x); });
  check<T>(values, [](auto x) { return ceil(x); });
  check<T>(values, [](auto x) { return round(x); });
  check<T>(values, [](auto x) { return -abs(x); });
  check<T>(given(any<T, 1>(), each_rounding()).exhaustively(),
           [](auto x, auto rounding) { return round(x, rounding); });
}

TEST_CASE("floor, round and fma of integers are exact") {
  check<i64>(given(any<i32>(), any<i32>()), [](auto a, auto b) { return fma(floor(a), round(b), ceil(a)); });
}

TEST_CASE_TEMPLATE("approximate functions are within a few units in the last place", T, float, double) {
  const Tensor<T> x = ramp<T>(-20, 20.5);
  const Tensor<T> positive = ramp<T>(1e-3, 3);
  const auto at = [&](Index i) -> long double { return x(i); };
  const auto positive_at = [&](Index i) -> long double { return positive(i); };
  CHECK(worst_error<T>(exp(x), [&](Index i) { return std::exp(at(i)); }) < 4);
  CHECK(worst_error<T>(log(positive), [&](Index i) { return std::log(positive_at(i)); }) < 4);
  CHECK(worst_error<T>(log10(positive), [&](Index i) { return std::log10(positive_at(i)); }) < 4);
  CHECK(worst_error<T>(tanh(x), [&](Index i) { return std::tanh(at(i)); }) < 4);
  CHECK(worst_error<T>(sin(x), [&](Index i) { return std::sin(at(i)); }) < 4);
  CHECK(worst_error<T>(cos(x), [&](Index i) { return std::cos(at(i)); }) < 4);
  CHECK(worst_error<T>(atan2(positive, x), [&](Index i) { return std::atan2(positive_at(i), at(i)); }) < 4);
  CHECK(worst_error<T>(pow(positive, 2.5), [&](Index i) { return std::pow(positive_at(i), 2.5L); }) < 32);
}

TEST_CASE("approximate functions at their special points") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const Tensor<float> x = {0, infinity, -infinity, nan};
  const Tensor<float> zeros(4);
  expect(Tensor<float>(exp(x)), {1, infinity, 0, nan});
  expect(Tensor<float>(log(x)), {-infinity, infinity, nan, nan});
  expect(Tensor<float>(tanh(x)), {0, 1, -1, nan});
  expect(Tensor<float>(sin(x)), {0, nan, nan, nan});
  expect(Tensor<float>(pow(x, 2.5)), {0, infinity, infinity, nan});
  expect(Tensor<float>(atan2(zeros, zeros)), {0, 0, 0, 0});
}
