// Filters and borders on one short row of floats take no schedule. These go to either side of each of its limits.
#include "support/check.hpp"

TEST_CASE_TEMPLATE("a filter of a short row", T, float, double) {
  const auto taps = each_array<T>({listed<T>({-1}), drawn<T>({5}, -1, 1), drawn<T>({33}, -1, 1)});
  check<T>(given(any<T, 1>(), taps).also_on({{247}, {249}, {511}, {513}, {1024}, {1029}, {2048}, {2053}}),
           [](auto x, auto t) { return correlate(x, t); });
}

TEST_CASE("each border of a short row") {
  const auto widths = each<Index>({0, 2, 9});
  const auto rows = given(any<float, 1>(), widths, widths).also_on({{9}, {10}, {1010}, {2040}}).briefly();
  check<float>(rows, [](auto x, auto a, auto b) { return pad(x, a, b, replicate) - pad(x, b, a, reflect); });
  check<float>(rows, [](auto x, auto a, auto b) { return pad(x, a, b, symmetric) - pad(x, b, a, periodic); });
  check<i16, WithoutThrowing>(rows, [](auto x, auto a, auto b) { return pad(x, a, b, 0.1) * 99; });
}

TEST_CASE("a chain on a short row, beside the row itself") {
  check<float>(given(between<float, 1>(-1, 1), each_array<float>({drawn<float>({5}, -1, 1)})).also_on({{500}, {520}}),
               [](auto x, auto t) { return x - correlate(pad(correlate(pad(x, 2, 2, reflect), t), 4, 0, 0), t); });
}

TEST_CASE("a short row that overlaps its destination is treated as a long one is") {
  Tensor<float> x(64);
  x = index<0>();
  const Tensor<float> taps = {1, 1};
  const auto sums = correlate(pad(x, 1, 0, 0), taps);
  expect_failure(try_assign(x, sums), ErrorCode::Overlap);
  CHECK(x(63) == 63);
  x = sums;
  for (Index i = 1; i < 64; ++i) CHECK(x(i) == static_cast<float>(2 * i - 1));

  const Tensor<float> other(65);
  expect_failure(try_assign(x, correlate(other, x.slice(range(3, 5)))), ErrorCode::Overlap);
}
