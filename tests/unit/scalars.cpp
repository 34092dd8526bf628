// Plain scalars pick the lanes at assignment, so each lane's limit is tried from both sides.
#include <limits>

#include "support/check.hpp"

namespace {

// Times 255, 32768 or 1, these lie just either side of a lane's limit.
auto factors_at_limits() {
  return each<int>({0,
                    1,
                    -1,
                    2,
                    127,
                    128,
                    -128,
                    129,
                    -129,
                    255,
                    256,
                    257,
                    258,
                    32767,
                    32768,
                    -32768,
                    -32769,
                    65535,
                    65536,
                    -65536,
                    65537,
                    8421504,
                    8421505,
                    -8421505,
                    16843009,
                    16843010,
                    std::numeric_limits<int>::max(),
                    std::numeric_limits<int>::min()});
}

auto divisors() {
  return each<int>({1,
                    -1,
                    2,
                    -2,
                    3,
                    -3,
                    5,
                    6,
                    7,
                    -7,
                    10,
                    127,
                    128,
                    254,
                    255,
                    256,
                    257,
                    641,
                    1000,
                    32767,
                    32768,
                    -32768,
                    65535,
                    65536,
                    65537,
                    6700417,
                    std::numeric_limits<int>::max(),
                    std::numeric_limits<int>::min(),
                    0});
}

}  // namespace

TEST_CASE("factors and terms on either side of each lane's limit") {
  const auto product = [](auto a, auto k) { return a * k; };
  check<i64>(given(any<u8>(), factors_at_limits()), product);
  check<i32>(given(any<i16>(), factors_at_limits()), product);
  check<u8>(given(any<u8>(), any<u8>(), factors_at_limits()), [](auto a, auto b, auto k) { return (k * a + b) >> 8; });
  check<i16>(
      given(any<u8>(), each({0, 1, -128, -129, 32512, 32513, -32768, -32769, 65280, 65281, 2147483392, 2147483393})),
      [](auto a, auto k) { return (a + k) >> 2_c; });
  check<i32>(given(any<i8>(), factors_at_limits()), [](auto a, auto k) { return abs(k - a); });
  check<float>(given(any<u16>(), factors_at_limits()), product);
}

TEST_CASE("a scalar counts by its value, whatever its type") {
  const auto difference = [](auto a, auto k) { return a - k; };
  check<i64>(given(any<u8>(), each<u64>({0, 300, u64{1} << 63, ~u64{0}})), difference);
  check<i64>(given(any<u32>(), each<i64>({-1, i64{1} << 32, std::numeric_limits<i64>::min()})), difference);
  check<i16>(given(any<i8>(), each<u8>({0, 128, 255})), difference);
  check<i16>(given(any<u8>(), each({false, true})), difference);
  check<u8>(given(any<i32>(), each<u32>({0, 1, 0x7fffffff, 0x80000000, 0xffffffff})),
            [](auto a, auto k) { return a < k; });
}

TEST_CASE("scalars outside an operand's range") {
  const auto bytes = given(any<u8>(), factors_at_limits());
  check<u8>(bytes, [](auto a, auto k) { return (a > k) + 2_c * (a == k) + 4_c * (k >= a); });
  check<i32>(bytes, [](auto a, auto k) { return min(a, k) + max(k, a) * 2_c; });
  check<i32>(bytes, [](auto a, auto k) { return (a & k) + (a | k) - (k ^ a) * 2_c; });
  check<i32>(bytes, [](auto a, auto k) { return select(a > 100, k, a); });
  check<i16>(given(any<i16>(), each({-40000, -5, 0, 300}), each({-10, 0, 255, 40000})),
             [](auto a, auto low, auto high) { return clamp(a, low, high); });
}

TEST_CASE("a scalar divisor") {
  const auto quotient = [](auto a, auto k, auto rounding) { return divide(a, k, rounding); };
  check<i16>(given(any<u8>(), divisors(), each_rounding()), quotient);
  check<i32>(given(any<i16>(), divisors(), each_rounding()), quotient);
  check<i64>(given(any<i32>(), divisors(), each_rounding()), quotient);
  check<u16>(given(any<u16>(), each({3, 7, 255, 641, 32769, 65535})).exhaustively(),
             [](auto a, auto k) { return a / k; });
  check<u32>(given(any<u32>(), divisors()), [](auto a, auto k) { return a / k; });
  check<i64>(given(any<i64>(), divisors()), [](auto a, auto k) { return a / k; });
  check<i32>(given(any<i16>(), divisors()), [](auto a, auto k) { return a % k; });
  check<i64>(given(any<i8>(), factors_at_limits()), [](auto a, auto k) { return k / a; });
}

TEST_CASE("a divisor just past the signed lane that holds the dividend") {
  const auto quotient = [](auto a, auto k) { return (a >> 1_c) / k; };
  check<u16>(given(any<u16>(), each<u16>({32767, 32769, 32770, 65535})).briefly(), quotient);
  check<u32>(given(any<u32>(), each<u32>({0x7fffffff, 0x80000001, 0x80000002, 0xffffffff})).briefly(), quotient);
}

TEST_CASE("a scalar shift") {
  const auto counts = each({0, 1, 7, 8, 9, 15, 16, 17, 23, 24, 25, 31, 32, 33, 55, 56, 57, 63, 64, 65, 100, -1});
  const auto right = [](auto a, auto n) { return a >> n; };
  check<i8>(given(any<i8>(), counts), right);
  check<u8>(given(any<u8>(), counts), right);
  check<i32>(given(any<i32>(), counts), right);
  check<i64>(given(any<i64>(), counts), right);
  check<i64>(given(any<i8>(), counts), [](auto a, auto n) { return a << n; });
  check<u16>(given(any<u8>(), counts), [](auto a, auto n) { return cast<u16>(a << n, wrap); });
}

TEST_CASE("constants on either side of each lane's limit") {
  const auto bytes = given(any<u8>());
  check<i32>(bytes, [](auto a) { return a * 257_c; });
  check<i32>(bytes, [](auto a) { return a * 257_c + 1_c; });
  check<i32>(bytes, [](auto a) { return a * -128_c - 129_c; });
  check<i16>(bytes, [](auto a) { return (a - 128_c) * (a - 129_c); });
  check<i8>(bytes, [](auto a) { return a - 127_c; });
  check<i64>(bytes, [](auto a) { return a * 16843009_c + 1_c; });
  check<u64>(bytes, [](auto a) { return constant<~u64{0}> - a; });
}

TEST_CASE("a scalar fills") {
  const auto scalar = [](auto /*shape*/, auto k) { return k; };
  check<u8, IntoRank<2>>(given(any<u8>(), each({-1, 7, 256})), scalar);
  check<i16, IntoRank<2>>(given(any<u8>(), each({2.5, -3.5, 1e9})), scalar);
  check<half, IntoRank<2>>(given(any<u8>(), each({1 + 0x1p-11 + 0x1p-40, 1e9})), scalar);
}

// The lowest value over -1 needs a wider lane than the shift that a power of two takes. The offset rules out the tiers
// that guess a positive divisor.
TEST_CASE_TEMPLATE("a negative quotient by a power of two saturates to zero", T, i8, i16, i32) {
  check<i64>(given(any<T, 1>(), each<i64>({1, 2, -1, 3}), each<i64>({0, i64{1} << 40})).briefly(),
             [](auto x, auto divisor, auto offset) { return cast<std::make_unsigned_t<T>>(x / divisor) + offset; });
}
