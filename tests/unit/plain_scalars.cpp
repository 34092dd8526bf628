// Idioms that depend on the values of plain scalars, on both sides of each condition.
#include "support/check.hpp"

TEST_CASE("a plain count shifts as a constant does") {
  const auto counts = each<u8>({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 32, 33, 62, 63});
  check<i16>(given(any<i32, 1>(), each<u8>({0, 1, 128}), counts).briefly(),
             [](auto x, auto half, auto n) { return (x + half) >> n; });
  check<u8>(given(any<i8, 1>(), counts).briefly(), [](auto x, auto n) { return cast<u8>((x >> n) ^ (x << n), wrap); });
  check<i8>(given(any<i32, 1>(), any<i32, 1>(), counts, each<i16>({3, -32512, 32767})).briefly(),
            [](auto x, auto y, auto n, auto offset) { return (x * y >> n) - offset; });
}

TEST_CASE("signed division by a plain scalar") {
  check<i32>(given(any<i16, 1>(), each<i16>({2, 3, 7, 100, 32767, -1, -2, -7, -32768})).exhaustively(),
             [](auto x, auto d) { return x / d; });
  check<i16>(given(any<i16, 1>(), any<i16, 1>()).briefly(), [](auto x, auto y) { return (x + y) / 2_c; });
}

TEST_CASE("64-bit dividends on both sides of what doubles divide") {
  const auto divisors = each<i64>({3, -7, 49, (i64{1} << 47) + 1, (i64{1} << 48) - 1, std::numeric_limits<i64>::max()});
  check<i64>(given(any<i64, 1>(), divisors).exhaustively(), [](auto x, auto d) { return (x >> 1_c) / d; });
}

TEST_CASE("a blend's rounding is found among plain scalars") {
  check<u8>(given(any<u8, 1>(), any<u8, 1>(), each<u8>({127, 128}), each<u8>({255, 254})).briefly(),
            [](auto a, auto b, auto half, auto d) { return (a * b + half) / d; });
}

TEST_CASE("explain names the idioms, through a short let too") {
  const Tensor<u8> a(64);
  const Tensor<i16> x(64);
  const Tensor<ci16> z(64);
  Tensor<u8> bytes(64);
  Tensor<ci16> pairs(64);
  const auto half_of = [](auto total) { return (total + 1_c) >> 1_c; };
  CHECK(mentions(explain(bytes, let(a + a, half_of)), "halving add"));
  CHECK(mentions(explain(bytes, (a * a + u8{127}) / u8{255}), "rounding division by 255"));
  CHECK(mentions(explain(bytes, x * x >> 15_c), "rounding multiply-high"));
  const std::string mixing = explain(pairs, divide(z * z, 32768_c, nearest_up));
  CHECK(!mentions(mixing, "int64"));
  CHECK(mentions(mixing, detail::simd::on_x86 ? "pairwise multiply-add" : "widening multiply"));
}
