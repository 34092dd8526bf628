// Each rewrite into a primitive, in several spellings, over its whole input range or its edges.
#include "support/check.hpp"

TEST_CASE_TEMPLATE("saturating add and subtract", T, u8, i8, u16, i16, u32, i32, u64, i64) {
  const auto edges = given(any<T, 1>(), any<T, 1>());
  const auto pairs = sizeof(T) == 1 ? edges.exhaustively() : edges;
  check_values<T>(pairs, [](auto a, auto b) { return a + b; });
  check_values<T>(pairs, [](auto a, auto b) { return cast<T>(a - b, saturate); });
}

TEST_CASE("what only looks like a saturating add") {
  const auto bytes = given(any<u8, 1>(), any<u8, 1>()).exhaustively();
  check_values<i8>(bytes, [](auto a, auto b) { return a - b; });
  check_values<u8>(bytes, [](auto a, auto b) { return a + b - a / 2_c; });
  check_values<u8>(given(any<u8, 1>(), any<i8, 1>()).exhaustively(), [](auto a, auto b) { return a + b; });
  check_values<u8>(given(any<u8, 1>(), each({-256, -255, -1, 0, 1, 255, 256})), [](auto a, auto k) { return a + k; });
  check_values<i16>(given(any<i16, 1>(), each({-32769, -32768, -1, 32767, 32768, 65535})),
                    [](auto a, auto k) { return k - a; });
}

TEST_CASE("absolute difference") {
  const auto bytes = given(any<u8, 1>(), any<u8, 1>()).exhaustively();
  const auto distance = [](auto a, auto b) { return abs(a - b); };
  check_values<u8>(bytes, distance);
  check_values<u8>(bytes, [](auto a, auto b) { return max(a, b) - min(a, b); });
  check_values<u8>(given(any<i8, 1>(), any<i8, 1>()).exhaustively(), distance);
  check_values<i16>(given(any<i8, 1>(), any<u8, 1>()).exhaustively(), distance);
  check_values<i16>(given(any<i16, 1>(), any<i16, 1>()), distance);
  check_values<u32>(given(any<i32, 1>(), any<i32, 1>()), distance);
  check_values<u64>(given(any<u64, 1>(), any<u64, 1>()), distance);
}

TEST_CASE("averages") {
  const auto bytes = given(any<u8, 1>(), any<u8, 1>()).exhaustively();
  const auto rounded_up = [](auto a, auto b) { return (a + b + 1_c) >> 1_c; };
  check_values<u8>(bytes, rounded_up);
  check_values<u8>(bytes, [](auto a, auto b) { return (a + b) / 2_c; });
  check_values<u8>(bytes, [](auto a, auto b) { return divide(b + a, 2, nearest_up); });
  check_values<i8>(given(any<i8, 1>(), any<i8, 1>()).exhaustively(), rounded_up);
  check_values<u16>(given(any<u16, 1>(), any<u16, 1>()), rounded_up);
  check_values<i16>(given(any<i16, 1>(), any<i16, 1>()), [](auto a, auto b) { return (a + b) / 2_c; });
}

TEST_CASE("rounding shift and narrow") {
  const auto words = given(any<u16, 1>()).exhaustively();
  check_values<u8>(words, [](auto x) { return (x + 128_c) >> 8_c; });
  check_values<u16>(words, [](auto x) { return divide(x, 256_c, nearest_up); });
  check_values<u8>(words, [](auto x) { return cast<u8>((128_c + x) / 256_c, wrap); });
  check_values<u8>(words, [](auto x) { return (x + 127_c) >> 8_c; });
  check_values<u8>(given(any<u16, 1>(), each({127, 128, 129}), each({7, 8})).exhaustively(),
                   [](auto x, auto k, auto n) { return (x + k) >> n; });
  const auto signed_words = given(any<i16, 1>()).exhaustively();
  check_values<u8>(signed_words, [](auto x) { return (x + 8_c) >> 4_c; });
  check_values<i8>(signed_words, [](auto x) { return divide(x, 512_c, nearest_even); });
  check_values<i8>(signed_words, [](auto x) { return divide(x, 64_c, nearest_away); });
  check_values<i16>(given(any<i32, 1>()).exhaustively(), [](auto x) { return (x + 16384_c) >> 15_c; });
  check_values<u16>(given(any<u32, 1>()).exhaustively(), [](auto x) { return divide(x, 65536_c, nearest_up); });
  check_values<i32>(given(any<i64, 1>()).exhaustively(), [](auto x) { return divide(x, 2147483648_c, nearest_up); });
}

TEST_CASE("multiply and keep the high half") {
  const auto words = given(any<i16, 1>(), any<i16, 1>());
  check_values<i16>(words, [](auto a, auto b) { return (a * b + 16384_c) >> 15_c; });
  check_values<i16>(words, [](auto a, auto b) { return cast<i16>(divide(b * a, 32768_c, nearest_up), wrap); });
  check_values<i32>(words, [](auto a, auto b) { return divide(a * b, 32768_c, nearest_up); });
  check_values<i16>(words, [](auto a, auto b) { return (a * b + 16384) >> 15; });
  check_values<i16>(words, [](auto a, auto b) { return (a * b) >> 15_c; });
  check_values<i16>(words, [](auto a, auto b) { return (a * b) >> 16_c; });
  check_values<i16>(given(any<i16, 1>(), each({-32768, -1, 23170, 32767, 32768})).exhaustively(),
                    [](auto a, auto k) { return divide(a * k, 32768_c, nearest_up); });
  check_values<u16>(given(any<u16, 1>(), any<u16, 1>()), [](auto a, auto b) { return a * b / 65536_c; });
  check_values<i32>(given(any<i32, 1>(), any<i32, 1>()),
                    [](auto a, auto b) { return divide(a * b, 2147483648_c, nearest_up); });
}

TEST_CASE("a product shifted by every count, with and without half added") {
  const auto counts = each({0, 1, 7, 14, 15, 16, 17, 29, 30, 31, 32});
  const auto halves = each({0, 1, 16384, 32768, 65536, 1 << 29});
  const auto scaled = [](auto a, auto b, auto half, auto count) { return (a * b + half) >> count; };
  check_values<i32>(given(any<i16, 1>(), any<i16, 1>(), halves, counts).briefly(), scaled);
  check_values<u16>(given(any<u16, 1>(), any<u16, 1>(), halves, counts).briefly(), scaled);
  check_values<i16>(given(any<i16, 1>(), each({-32768, -32767, 23170, 32767}), halves, counts).briefly(), scaled);
  check_values<i16>(given(any<i16, 1>(), any<i16, 1>()), [](auto a, auto b) { return (a * b + 65536_c) >> 17_c; });
}

TEST_CASE("pairs of weighted bytes, up to and past what int16 holds") {
  const auto bytes = given(any<u8, 1>(), any<u8, 1>()).exhaustively();
  check_values<u8>(bytes, [](auto a, auto b) { return (a * 127_c + b) >> 7_c; });
  check_values<u8>(bytes, [](auto a, auto b) { return (a * 126_c + 3_c * b) >> 8_c; });
  check_values<i8>(bytes, [](auto a, auto b) { return (a * -126_c - b * 3_c + 1000_c) >> 8_c; });
  check_values<i8>(bytes, [](auto a, auto b) { return (127_c * a - 127_c * b) >> 8_c; });
  check_values<u8>(given(any<u8, 1>(), any<u8, 1>(), any<u8, 1>(), any<u8, 1>()),
                   [](auto a, auto b, auto c, auto d) { return abs(a - 5_c * b - c * 3_c + d) >> 3_c; });
}

TEST_CASE("lanes that stay out of order between a widening and its narrowing") {
  const auto mixed = given(any<u8, 1>(), any<i8, 1>(), any<u16, 1>());
  check_values<u8>(
      mixed, [](auto a, auto b, auto /*c*/) { return cast<u8>((a * 70000_c + min(b, 5_c) * 300_c) >> 12_c, wrap); });
  check_values<u16>(mixed, [](auto a, auto /*b*/, auto c) { return (c * 3_c + a) >> 1_c; });
  check_values<u8>(mixed, [](auto a, auto /*b*/, auto c) { return (c + a) >> 8_c; });
  check_values<i8>(given(any<u8, 1>(), each({-16385, -16384, 16, 16383, 16384}), each({-32768, 298, 32767})),
                   [](auto y, auto black, auto gain) { return (gain * (y - black)) >> 14; });
}

TEST_CASE("floats divided by a scalar") {
  const auto divisors = each({255.F, -3.F, 0.1F, 0x1.fffffep3F, 32768.F, -0.5F, 0x1p-127F, 0x1p127F, 0x1.1p-70F, 0.F});
  const auto quotient = [](auto x, auto divisor) { return x / divisor; };
  check_values<float>(given(any<i16, 1>(), divisors).exhaustively(), quotient);
  check_values<float>(given(any<float, 1>(), divisors), quotient);
  check_values<double>(given(any<double, 1>(), each({3.0, -1024.0, 0x1p-59, 0x1p1023})), quotient);
}

TEST_CASE("widening multiply and accumulate") {
  const auto two_products = [](auto a, auto b, auto c, auto d) { return a * b + c * d; };
  check_values<i64>(given(any<i16, 1>(), any<i16, 1>(), any<i16, 1>(), any<i16, 1>()), two_products);
  check_values<i32>(given(any<u8, 1>(), any<i8, 1>(), any<u8, 1>(), any<i8, 1>()), two_products);
  check_values<u32>(given(any<u8, 1>(), any<u8, 1>(), any<u8, 1>(), any<u8, 1>()), two_products);
  check_values<i32>(given(any<i16, 1>(), any<i8, 1>(), any<i8, 1>()), [](auto a, auto b, auto c) { return a - b * c; });
  const auto bytes = given(any<u8, 1>(), any<u8, 1>()).exhaustively();
  check_values<u16>(bytes, [](auto a, auto b) { return a * 3_c + b; });
  check_values<i16>(bytes, [](auto a, auto b) { return 127_c * a - b * 128_c; });
  const auto weights = each({0, 1, 127, 128, 129, 255, 256, -128, -129, 32767, -32768, 32768});
  const auto weighted = [](auto a, auto b, auto j, auto k) { return j * a + b * k; };
  check_values<i32>(given(any<u8, 1>(), any<u8, 1>(), weights, weights), weighted);
  check_values<i32>(given(any<i16, 1>(), any<i16, 1>(), weights, weights), weighted);
}

TEST_CASE("pairwise multiply and add") {
  const auto power = [](auto iq) {
    auto [i, q] = channels<2>(iq);
    return i * i + q * q;
  };
  check_values<u32>(given(pixels<i16, 1>(2)), power);
  check_values<i32>(given(pixels<i16, 1>(2)), power);
  check_values<float>(given(pixels<i16, 1>(2)), power);
  check_values<i16>(given(pixels<i8, 1>(2)).exhaustively(), power);
  check_values<i64>(given(pixels<i16, 1>(2), pixels<i16, 1>(2)), [](auto x, auto y) {
    auto [a, b] = channels<2>(x);
    auto [c, d] = channels<2>(y);
    return a * d + c * b;
  });
}

TEST_CASE("division by a constant") {
  const auto words = given(any<u16, 1>()).exhaustively();
  check_values<u16>(words, [](auto x) { return x / 255_c; });
  check_values<u16>(words, [](auto x) { return divide(x, 255_c, nearest_up); });
  check_values<u16>(words, [](auto x) { return x / 7_c; });
  check_values<u16>(words, [](auto x) { return x % 10_c; });
  check_values<u8>(given(any<u8, 1>(), any<u8, 1>()).exhaustively(),
                   [](auto a, auto b) { return (a * b + 127_c) / 255_c; });
  check_values<u8>(words, [](auto x) { return divide(x, 255_c, nearest_up); });
  check_values<u8>(given(any<u8, 1>()), [](auto x) { return x / 3_c; });
  const auto signed_words = given(any<i16, 1>(), each_rounding()).exhaustively();
  check_values<i16>(signed_words, [](auto x, auto rounding) { return divide(x, 6_c, rounding); });
  check_values<i32>(signed_words,
                    [](auto x, auto rounding) { return divide(x, -1_c, rounding) + divide(x, -8_c, rounding); });
  check_values<u32>(given(any<u32, 1>()).exhaustively(), [](auto x) { return divide(x, 7_c, nearest_even); });
  check_values<i32>(given(any<i32, 1>()).exhaustively(), [](auto x) { return x / 1000_c; });
  check_values<u64>(given(any<u64, 1>()).exhaustively(), [](auto x) { return x / 10_c; });
}

TEST_CASE("a clamp or a mask before the store") {
  const auto words = given(any<i16, 1>()).exhaustively();
  check_values<u8>(words, [](auto x) { return clamp(x, 0_c, 255_c); });
  check_values<u8>(words, [](auto x) { return cast<u8>(clamp(x, -1_c, 256_c), wrap); });
  check_values<u8>(words, [](auto x) { return select(x > 3_c, 255_c, 0_c); });
  check_values<i16>(words, [](auto x) { return select(x > 3_c, 0_c, 255_c); });
  check_values<u8>(given(any<float, 1>()).exhaustively(), [](auto x) { return clamp(x, 16.F, 235.F); });
}
