// Each rewrite into a primitive, in several spellings, over its whole input range or its edges.
#include "support/check.hpp"

TEST_CASE_TEMPLATE("saturating add and subtract", T, u8, i8, u16, i16, u32, i32, u64, i64) {
  const auto edges = given(any<T, 1>(), any<T, 1>());
  const auto pairs = sizeof(T) == 1 ? edges.exhaustively() : edges;
  check<T>(pairs, [](auto a, auto b) { return a + b; });
  check<T>(pairs, [](auto a, auto b) { return cast<T>(a - b, saturate); });
}

TEST_CASE("what only looks like a saturating add") {
  const auto bytes = given(any<u8, 1>(), any<u8, 1>()).exhaustively();
  check<i8>(bytes, [](auto a, auto b) { return a - b; });
  check<u8>(bytes, [](auto a, auto b) { return a + b - a / 2_c; });
  check<u8>(given(any<u8, 1>(), any<i8, 1>()).exhaustively(), [](auto a, auto b) { return a + b; });
  check<u8>(given(any<u8, 1>(), each({-256, -255, -1, 0, 1, 255, 256})), [](auto a, auto k) { return a + k; });
  check<i16>(given(any<i16, 1>(), each({-32769, -32768, -1, 32767, 32768, 65535})),
             [](auto a, auto k) { return k - a; });
}

TEST_CASE("absolute difference") {
  const auto bytes = given(any<u8, 1>(), any<u8, 1>()).exhaustively();
  const auto distance = [](auto a, auto b) { return abs(a - b); };
  check<u8>(bytes, distance);
  check<u8>(bytes, [](auto a, auto b) { return max(a, b) - min(a, b); });
  check<u8>(given(any<i8, 1>(), any<i8, 1>()).exhaustively(), distance);
  check<i16>(given(any<i8, 1>(), any<u8, 1>()).exhaustively(), distance);
  check<i16>(given(any<i16, 1>(), any<i16, 1>()), distance);
  check<u32>(given(any<i32, 1>(), any<i32, 1>()), distance);
  check<u64>(given(any<u64, 1>(), any<u64, 1>()), distance);
}

TEST_CASE("averages") {
  const auto bytes = given(any<u8, 1>(), any<u8, 1>()).exhaustively();
  const auto rounded_up = [](auto a, auto b) { return (a + b + 1_c) >> 1_c; };
  check<u8>(bytes, rounded_up);
  check<u8>(bytes, [](auto a, auto b) { return (a + b) / 2_c; });
  check<u8>(bytes, [](auto a, auto b) { return divide(b + a, 2, nearest_up); });
  check<i8>(given(any<i8, 1>(), any<i8, 1>()).exhaustively(), rounded_up);
  check<u16>(given(any<u16, 1>(), any<u16, 1>()), rounded_up);
  check<i16>(given(any<i16, 1>(), any<i16, 1>()), [](auto a, auto b) { return (a + b) / 2_c; });
}

TEST_CASE("rounding shift and narrow") {
  const auto words = given(any<u16, 1>()).exhaustively();
  check<u8>(words, [](auto x) { return (x + 128_c) >> 8_c; });
  check<u16>(words, [](auto x) { return divide(x, 256_c, nearest_up); });
  check<u8>(words, [](auto x) { return cast<u8>((128_c + x) / 256_c, wrap); });
  check<u8>(words, [](auto x) { return (x + 127_c) >> 8_c; });
  check<u8>(given(any<u16, 1>(), each({127, 128, 129}), each({7, 8})).exhaustively(),
            [](auto x, auto k, auto n) { return (x + k) >> n; });
  const auto signed_words = given(any<i16, 1>()).exhaustively();
  check<u8>(signed_words, [](auto x) { return (x + 8_c) >> 4_c; });
  check<i8>(signed_words, [](auto x) { return divide(x, 512_c, nearest_even); });
  check<i8>(signed_words, [](auto x) { return divide(x, 64_c, nearest_away); });
  check<i16>(given(any<i32, 1>()).exhaustively(), [](auto x) { return (x + 16384_c) >> 15_c; });
  check<u16>(given(any<u32, 1>()).exhaustively(), [](auto x) { return divide(x, 65536_c, nearest_up); });
  check<i32>(given(any<i64, 1>()).exhaustively(), [](auto x) { return divide(x, 2147483648_c, nearest_up); });
}

TEST_CASE("multiply and keep the high half") {
  const auto words = given(any<i16, 1>(), any<i16, 1>());
  check<i16>(words, [](auto a, auto b) { return (a * b + 16384_c) >> 15_c; });
  check<i16>(words, [](auto a, auto b) { return cast<i16>(divide(b * a, 32768_c, nearest_up), wrap); });
  check<i32>(words, [](auto a, auto b) { return divide(a * b, 32768_c, nearest_up); });
  check<i16>(words, [](auto a, auto b) { return (a * b + 16384) >> 15; });
  check<i16>(words, [](auto a, auto b) { return (a * b) >> 15_c; });
  check<i16>(words, [](auto a, auto b) { return (a * b) >> 16_c; });
  check<i16>(given(any<i16, 1>(), each({-32768, -1, 23170, 32767, 32768})).exhaustively(),
             [](auto a, auto k) { return divide(a * k, 32768_c, nearest_up); });
  check<u16>(given(any<u16, 1>(), any<u16, 1>()), [](auto a, auto b) { return a * b / 65536_c; });
  check<i32>(given(any<i32, 1>(), any<i32, 1>()),
             [](auto a, auto b) { return divide(a * b, 2147483648_c, nearest_up); });
}

TEST_CASE("widening multiply and accumulate") {
  const auto two_products = [](auto a, auto b, auto c, auto d) { return a * b + c * d; };
  check<i64>(given(any<i16, 1>(), any<i16, 1>(), any<i16, 1>(), any<i16, 1>()), two_products);
  check<i32>(given(any<u8, 1>(), any<i8, 1>(), any<u8, 1>(), any<i8, 1>()), two_products);
  check<u32>(given(any<u8, 1>(), any<u8, 1>(), any<u8, 1>(), any<u8, 1>()), two_products);
  check<i32>(given(any<i16, 1>(), any<i8, 1>(), any<i8, 1>()), [](auto a, auto b, auto c) { return a - b * c; });
  const auto bytes = given(any<u8, 1>(), any<u8, 1>()).exhaustively();
  check<u16>(bytes, [](auto a, auto b) { return a * 3_c + b; });
  check<i16>(bytes, [](auto a, auto b) { return 127_c * a - b * 128_c; });
  const auto weights = each({0, 1, 127, 128, 129, 255, 256, -128, -129, 32767, -32768, 32768});
  const auto weighted = [](auto a, auto b, auto j, auto k) { return j * a + b * k; };
  check<i32>(given(any<u8, 1>(), any<u8, 1>(), weights, weights), weighted);
  check<i32>(given(any<i16, 1>(), any<i16, 1>(), weights, weights), weighted);
}

TEST_CASE("pairwise multiply and add") {
  const auto power = [](auto iq) {
    auto [i, q] = channels<2>(iq);
    return i * i + q * q;
  };
  check<u32>(given(pixels<i16, 1>(2)), power);
  check<i32>(given(pixels<i16, 1>(2)), power);
  check<i16>(given(pixels<i8, 1>(2)).exhaustively(), power);
  check<i64>(given(pixels<i16, 1>(2), pixels<i16, 1>(2)), [](auto x, auto y) {
    auto [a, b] = channels<2>(x);
    auto [c, d] = channels<2>(y);
    return a * d + c * b;
  });
}

TEST_CASE("division by a constant") {
  const auto words = given(any<u16, 1>()).exhaustively();
  check<u16>(words, [](auto x) { return x / 255_c; });
  check<u16>(words, [](auto x) { return divide(x, 255_c, nearest_up); });
  check<u16>(words, [](auto x) { return x / 7_c; });
  check<u16>(words, [](auto x) { return x % 10_c; });
  check<u8>(given(any<u8, 1>(), any<u8, 1>()).exhaustively(), [](auto a, auto b) { return (a * b + 127_c) / 255_c; });
  check<u8>(given(any<u8, 1>()), [](auto x) { return x / 3_c; });
  const auto signed_words = given(any<i16, 1>(), each_rounding()).exhaustively();
  check<i16>(signed_words, [](auto x, auto rounding) { return divide(x, 6_c, rounding); });
  check<i32>(signed_words, [](auto x, auto rounding) { return divide(x, -1_c, rounding) + divide(x, -8_c, rounding); });
  check<u32>(given(any<u32, 1>()).exhaustively(), [](auto x) { return divide(x, 7_c, nearest_even); });
  check<i32>(given(any<i32, 1>()).exhaustively(), [](auto x) { return x / 1000_c; });
  check<u64>(given(any<u64, 1>()).exhaustively(), [](auto x) { return x / 10_c; });
}

TEST_CASE("a clamp or a mask before the store") {
  const auto words = given(any<i16, 1>()).exhaustively();
  check<u8>(words, [](auto x) { return clamp(x, 0_c, 255_c); });
  check<u8>(words, [](auto x) { return cast<u8>(clamp(x, -1_c, 256_c), wrap); });
  check<u8>(words, [](auto x) { return select(x > 3_c, 255_c, 0_c); });
  check<i16>(words, [](auto x) { return select(x > 3_c, 0_c, 255_c); });
  check<u8>(given(any<float, 1>()).exhaustively(), [](auto x) { return clamp(x, 16.F, 235.F); });
}
