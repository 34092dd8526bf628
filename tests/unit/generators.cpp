// noise and linspace.
#include <array>
#include <cmath>

#include "support/check.hpp"

TEST_CASE("noise depends on the seed and the position's value alone") {
  check<float>(given(any<i8>(), each<i64>({0, -1, i64{1} << 40})).briefly(),
               [](auto i, auto seed) { return noise(seed, i); });
  check<float>(given(position<-1>(1), each<i64>({0, -70, 4'294'967'290, i64{1} << 62})).briefly(),
               [](auto i, auto at) { return noise(1, at + i); });
}

TEST_CASE("noise is uniform, and unrelated to its neighbours and to other seeds") {
  constexpr Index count = 1 << 16;
  const auto drawn_from = [](int seed, i64 at) {
    Tensor<float> values(count);
    values = noise(seed, at + index<0>());
    return values;
  };
  const Tensor<float> x = drawn_from(1, 0);
  std::array<double, 256> bins = {};
  for (const float value : x) ++bins.at(static_cast<std::size_t>(value * 256));
  double chi_squared = 0;
  for (const double found : bins) chi_squared += (found - 256) * (found - 256) / 256;
  // Four standard deviations, here and below.
  CHECK(std::abs(chi_squared - 255) < 90);
  for (const auto& y : {drawn_from(1, 1), drawn_from(1, 256), drawn_from(1, i64{1} << 32), drawn_from(2, 0)}) {
    double covariance = 0;
    for (Index i = 0; i < count; ++i) covariance += (x(i) - 0.5) * (y(i) - 0.5) / count;
    CHECK(std::abs(12 * covariance) < 4 / std::sqrt(count));
  }
}

TEST_CASE("linspace has exact ends, and NumPy's values between them") {
  for (const int count : {0, 1, 2, 7, 1001}) {
    const Tensor<double> doubles = linspace(0.1, -7.3, count);
    const Tensor<float> floats = linspace(0.1F, -7.3F, count);
    REQUIRE(doubles.size() == count);
    const auto expected = [count](double first, double last, int i) {
      return i == 0 ? first : i == count - 1 ? last : i * ((last - first) / (count - 1)) + first;
    };
    for (int i = 0; i < count; ++i) {
      CHECK(doubles(i) == expected(0.1, -7.3, i));
      CHECK(floats(i) == static_cast<float>(expected(0.1F, -7.3F, i)));
    }
  }
  expect(Tensor<double>(linspace(-0x1p1023, 0x1p1023, 5)), {-0x1p1023, -0x1p1022, 0, 0x1p1022, 0x1p1023});
  Tensor<double, 2> rows(2, 3);
  rows = linspace(0, 1, 3);
  expect(rows, {0, 0.5, 1, 0, 0.5, 1});
  expect_failure(try_assign(rows, linspace(0, 1, 4)), ErrorCode::ShapeMismatch);
  expect_throw([] { static_cast<void>(linspace(0, 1, -1)); }, ErrorCode::BadArgument, {"linspace", "-1"});
}
