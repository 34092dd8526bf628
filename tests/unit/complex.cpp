// Complex numbers.
#include <cmath>
#include <numbers>

#include "support/check.hpp"

TEST_CASE("complex arithmetic rounds each operation once") {
  const auto pairs = given(any<c64>(), any<c64>());
  check<c64>(pairs, [](auto x, auto y) { return -x + conj(y) - y; });
  check<c64>(pairs, [](auto x, auto y) { return x * y; });
  check<c64>(pairs, [](auto x, auto y) { return x / y; });
  check<float>(pairs, [](auto x, auto y) { return abs(x) + real(y) * imag(x) - norm(y); });
  check<u8>(pairs, [](auto x, auto y) { return (x == y) + 2_c * (x != conj(x)); });
}

TEST_CASE("complex and real operands mix") {
  const auto ordinary = between<c64>(-4, 4);
  check<c64>(given(ordinary, between<i16>(1, 99), between<float>(1, 2)),
             [](auto z, auto n, auto x) { return (n * z + x) / x - n / z; });
  check<c64>(given(ordinary, each({c64(0.5F, -2)})), [](auto z, auto k) { return z * k + 0.1; });
  check<c64>(given(any<c64>(), any<i8>()), [](auto z, auto n) { return select(n > 0, z, n); });
  check<c64>(given(any<float>()), [](auto x) { return x; });
  check<c64>(given(pixels<u8, 1>(2)), [](auto iq) {
    auto [i, q] = channels<2>(iq);
    return complex(i - 127.5F, q);
  });
}

TEST_CASE("polar and arg are inverses") {
  const Tensor<float> angles = {0, 0.5F, -1, 3, -3};
  const Tensor<c64> z = polar(2.F, angles);
  const Tensor<float> found = arg(z);
  for (Index i = 0; i < angles.size(); ++i) {
    CHECK(std::abs(z(i) - std::polar(2.F, angles(i))) < 1e-6F);
    CHECK(std::abs(found(i) - angles(i)) < 1e-6F);
  }
}

TEST_CASE("abs and quotients do not overflow or underflow on the way") {
  for (const float scale : {1e19F, 0x1p125F, 0x1p-80F, 0x1p-149F}) {
    const Tensor<c64> z = {c64(3, 4) * scale, c64(3, 4)};
    expect(Tensor<float>(abs(z)), {5 * scale, 5});
    expect(Tensor<float>(real(z / z)), {1, 1});
    CHECK(std::abs(Tensor<c64>(scale / z)(0) - c64(0.12F, -0.16F)) < 1e-7F);
  }
  const Tensor<c128> z = {{0x3p1000, 0x4p1000}, {0x3p-1074, 0x4p-1074}};
  expect(Tensor<double>(abs(z)), {0x5p1000, 0x5p-1074});
  CHECK(Tensor<c128>(z / conj(z))(1) == c128(-0.28, 0.96));
  check<c64>(given(any<float>(), any<c64>()).briefly(), [](auto x, auto y) { return x / y; });
}

TEST_CASE("an extreme neighbour changes no bit of abs or of a quotient") {
  Tensor<c64> x(64);
  Tensor<c64> y(64);
  for (Index i = 0; i < x.size(); ++i) {
    const auto t = static_cast<float>(i);
    x(i) = {std::sin(t) * 1e12F, std::cos(3 * t) * 1e-20F};
    y(i) = i % 2 == 0 ? c64(std::tan(t + 1), 0.3F * t) : c64(1e30F, 1e-40F);
  }
  const auto even = range(0, 64, 2);
  const Tensor<c64> quotients = x / y;
  const Tensor<float> sizes = abs(y);
  CHECK(all_of(quotients.slice(even) == x.slice(even) * conj(y.slice(even)) / norm(y.slice(even))));
  CHECK(all_of(sizes.slice(even) == sqrt(norm(y.slice(even)))));
}
