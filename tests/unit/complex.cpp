// Complex numbers.
#include <cmath>
#include <numbers>

#include "support/check.hpp"

TEST_CASE("complex arithmetic rounds each operation once") {
  const auto pairs = given(any<c64>(), any<c64>());
  check_values<c64>(pairs, [](auto x, auto y) { return -x + conj(y) - y; });
  check_values<c64>(pairs, [](auto x, auto y) { return x * y; });
  check_values<c64>(pairs, [](auto x, auto y) { return x / y; });
  check_values<float>(pairs, [](auto x, auto y) { return abs(x) + real(y) * imag(x) - norm(y); });
  check_values<u8>(pairs, [](auto x, auto y) { return (x == y) + 2_c * (x != conj(x)); });
}

TEST_CASE("complex and real operands mix") {
  const auto ordinary = between<c64>(-4, 4);
  check_values<c64>(given(ordinary, between<i16>(1, 99), between<float>(1, 2)),
                    [](auto z, auto n, auto x) { return (n * z + x) / x - n / z; });
  check_values<c64>(given(ordinary, each({c64(0.5F, -2)})), [](auto z, auto k) { return z * k + 0.1; });
  check_values<c64>(given(any<c64>(), any<i8>()), [](auto z, auto n) { return select(n > 0, z, n); });
  check_values<c64>(given(any<float>()), [](auto x) { return x; });
  check_values<c64>(given(pixels<u8, 1>(2)), [](auto iq) {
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
  check_values<c64>(given(any<float>(), any<c64>()).briefly(), [](auto x, auto y) { return x / y; });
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

TEST_CASE("a complex number has the precision that its parts would have") {
  const Tensor<double> x = {1 + 1e-10};
  const Tensor<c64> one = {c64(1, 0)};
  static_assert(std::same_as<value_type_t<decltype(complex(View<float>(), 0.1) * c128(0, 1))>, c64>);
  static_assert(std::same_as<value_type_t<decltype(polar(View<i16>(), 1))>, c64>);
  expect(eval(abs(complex(x, 0))), {1 + 1e-10});
  expect(eval(real(polar(x, 0))), {1 + 1e-10});
  expect(eval(real(x * one)), {1 + 1e-10});
  expect(eval(imag(x * c64(0, 1))), {1 + 1e-10});
  expect(eval(real(conj(x))), {1 + 1e-10});
  expect(eval(arg(-x)), {std::numbers::pi});
  CHECK(sum(complex(x, 0.3) * 0.7 + c128(0, 0.2)) == c128(x(0) * 0.7, 0.3 * 0.7 + 0.2));
  CHECK(Tensor<c128>(cast<c64>(complex(x, 0.3)))(0) == c128(1, 0.3F));
  CHECK(Tensor<ci32>(complex(x * 2000000001, 2.5))(0) == ci32(2000000001, 2));
}

TEST_CASE("complex taps filter doubles in double") {
  const Tensor<double> x = {1 + 0x1p-40, 2, 3};
  const Tensor<c64> taps = {c64(1, 2), c64(0, -1)};
  const Tensor<c128> z = correlate(complex(x, 1), taps);
  CHECK(z(0) == c128(0x1p-40, 1 + 0x1p-39));
  CHECK(z(1) == c128(1, 2));
  CHECK(eval(correlate(x, taps))(0) == c128(1 + 0x1p-40, 0x1p-39));
}

TEST_CASE("two integers make a complex integer") {
  const Tensor<i32> big = {2000000001};
  CHECK(eval(conj(complex(big, 2)))(0) == ci64(2000000001, -2));
  expect(eval(real(big) + imag(big) + norm(big)), {4000000006000000002});
  expect(eval(abs(complex(Tensor<i64>{3}, Tensor<i64>{-4}))), {5});
  CHECK(eval(complex(big > 0, 0_c))(0) == ci64(1, 0));
  CHECK(sum(complex(Tensor<i8, 2>(3, 2), Tensor<i8>{1, 2})) == ci64(0, 9));
  check_values<ci32>(given(any<ci16>(), any<i16>(), any<i16>()),
                     [](auto iq, auto c, auto s) { return iq * complex(c, s); });
  check_values<c64>(given(any<u8>(), any<i32>()).briefly(), [](auto i, auto q) { return complex(i, q) / 128.F; });
}
