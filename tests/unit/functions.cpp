// Promotion, and the exact functions of floats.
#include <limits>

#include "support/check.hpp"

TEST_CASE("an integer takes the floating type that it meets") {
  const auto sum_of = [](auto a, auto b) { return a + b; };
  check_values<double>(given(any<i32>(), any<float>()), sum_of);
  check_values<double>(given(any<u64>(), any<half>()), sum_of);
  check_values<double>(given(any<u32>(), any<double>()), sum_of);
  check_values<double>(given(any<bfloat16>(), any<double>()), sum_of);
  check_values<double>(given(any<i32>(), each({0.1})), sum_of);
  check_values<double>(given(any<i32>(), each({0.1F})), sum_of);
}

TEST_CASE("a scalar takes the floating type that it meets") {
  const auto product = [](auto a, auto k) { return a * k; };
  check_values<double>(given(any<float>(), each({0.1, 1e300})), product);
  check_values<double>(given(any<float>(), each<i64>({16777217, -1})), product);
  check_values<double>(given(any<double>(), each({0.1F})), product);
  using Floats = View<const float>;
  static_assert(std::same_as<value_type_t<decltype(Floats() * 0.5)>, float>);
  static_assert(std::same_as<value_type_t<decltype(View<half>() + View<half>())>, float>);
  static_assert(std::same_as<value_type_t<decltype(View<u8>() * 0.3)>, double>);
}

TEST_CASE_TEMPLATE("min, max and clamp pass NaN on", T, float, double) {
  const auto three = given(any<T>(), any<T>(), any<T>());
  check_values<T>(three, [](auto x, auto low, auto high) { return clamp(x, low, high); });
  check_values<T>(given(any<T>(), each<T>({0, -2, std::numeric_limits<T>::quiet_NaN()})),
                  [](auto x, auto k) { return max(k, min(x, 6)); });
}

TEST_CASE_TEMPLATE("whole numbers, signs and zeros", T, float, double) {
  const auto values = given(any<T, 1>()).exhaustively();
  check_values<T>(values, [](auto x) { return floor(x); });
  check_values<T>(values, [](auto x) { return ceil(x); });
  check_values<T>(values, [](auto x) { return round(x); });
  check_values<T>(values, [](auto x) { return -abs(x); });
  check_values<T>(given(any<T, 1>(), each_rounding()).exhaustively(),
                  [](auto x, auto rounding) { return round(x, rounding); });
}

TEST_CASE("floor, round and fma of integers are exact") {
  check_values<i64>(given(any<i32>(), any<i32>()), [](auto a, auto b) { return fma(floor(a), round(b), ceil(a)); });
}

TEST_CASE_TEMPLATE("isnan, isinf and isfinite", T, float, double, half, u64, std::complex<float>) {
  check_values<u8>(given(any<T, 1>()), [](auto x) { return isnan(x) + 2 * isinf(x) + 4 * isfinite(x); });
}
