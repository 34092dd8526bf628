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
