// IEEE arithmetic, one rounding for each operation. These are built with the optimiser, which would like to contract.
#include <limits>

#include "support/check.hpp"

TEST_CASE_TEMPLATE("products are never contracted, and fma always is", T, float, double) {
  const auto edges = given(any<T>(), any<T>(), any<T>());
  const auto ordinary = given(between<T>(-2, 2), between<T>(-2, 2), between<T>(-2, 2)).briefly();
  const auto separate = [](auto a, auto b, auto c) { return (a * b + c) - c * a; };
  const auto fused = [](auto a, auto b, auto c) { return fma(a, b, c); };
  for (const auto& operands : {edges, ordinary}) {
    check<T>(operands, separate);
    check<T>(operands, fused);
  }
  check<T>(ordinary, [](auto a, auto b, auto /*c*/) { return fma(a, b, -(a * b)); });
}

TEST_CASE("fma rounds once where rounding through double would round twice") {
  Tensor<float> a = {1 + 0x1p-12F, 0x1.000002p-75F};
  Tensor<float> b = {1 + 0x1p-12F, 0x1.fffffcp-76F};
  Tensor<float> c = {0x1p-60F, 0x1.000004p-127F};
  expect(Tensor<float>(fma(a, b, c)), {1 + 0x1p-11 + 0x1p-23, 0x1.000004p-127});
}

TEST_CASE("a rounding to float is kept, though the value returns to double") {
  check<double>(given(any<double, 1>()), [](auto x) { return cast<float>(x); });
}

TEST_CASE("quotients and roots are correctly rounded, even by a scalar") {
  check<float>(given(any<float>(), any<float>(), each({3.0, 0.1, 4.0, 0.0})),
               [](auto a, auto b, auto k) { return sqrt(a) / b / k; });
  check<double>(given(any<double>(), any<i32>()), [](auto a, auto b) { return sqrt(a) / b + sqrt(b); });
}

TEST_CASE("complex products and filters are not contracted") {
  check<c64>(given(between<c64>(-2, 2), between<c64>(-2, 2)), [](auto x, auto y) { return x * y + norm(x); });
  check<float>(given(between<float>(-2, 2), each_array<float>({drawn<float>({5}, -1, 1)})).with_margin(4),
               [](auto x, auto taps) { return correlate(x, taps); });
  check<double>(given(between<double>(-2, 2)), [](auto x) { return sum(x * x); });
}
