// What serves as fma on a CPU that has none, held to the reference on every system.
#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <weft/simd/scalar_fma.hpp>

#include "support/exact/arithmetic.hpp"
#include "support/values.hpp"

TEST_CASE("fma in integers rounds once") {
  harness::Random random(1);
  const harness::Pool edges = harness::values_of(exact::type_of<double>);
  // Few bits make ties, and these exponents meet both ends of the range.
  const auto near_to = [&](int exponent) {
    if (random.one_in(8)) return harness::draw(edges, random).real;
    const auto bits = static_cast<int>(random.between(1, 53));
    const auto size = static_cast<double>(random.bits() >> (64 - bits) | 1);
    return std::ldexp(random.one_in(2) ? size : -size, exponent - bits);
  };
  const exact::Dims shape{200000};
  exact::Array a(exact::Kind::Double, shape);
  exact::Array b = a;
  exact::Array c = a;
  for (exact::Index i = 0; i < a.size(); ++i) {
    const auto scale = static_cast<int>(random.between(-1, 1) * 1030 + random.between(-60, 10));
    a[i].real = near_to(scale / 2);
    b[i].real = near_to(scale / 2);
    c[i].real =
        random.one_in(8) ? -(a[i].real * b[i].real) : near_to(scale + static_cast<int>(random.between(-130, 60)));
  }
  const exact::Array expected = fma(a, b, c);
  int wrong = 0;
  for (exact::Index i = 0; i < a.size(); ++i) {
    const double found = weft::detail::fma_in_integers(a[i].real, b[i].real, c[i].real);
    const double right = expected[i].real;
    wrong += std::isnan(right) ? !std::isnan(found)
                               : std::bit_cast<std::uint64_t>(found) != std::bit_cast<std::uint64_t>(right);
  }
  CHECK(wrong == 0);
}
