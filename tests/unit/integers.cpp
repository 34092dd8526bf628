// Integer arithmetic is that of mathematics, whatever the lanes.
#include "support/check.hpp"

TEST_CASE_TEMPLATE("every pair of 8-bit values", Pair, std::pair<u8, u8>, std::pair<i8, i8>, std::pair<u8, i8>) {
  const auto a_and_b = given(any<typename Pair::first_type>(), any<typename Pair::second_type>()).exhaustively();
  check_values<i32>(a_and_b, [](auto a, auto b) { return a + b; });
  check_values<i32>(a_and_b, [](auto a, auto b) { return a - b; });
  check_values<i32>(a_and_b, [](auto a, auto b) { return a * b; });
  check_values<i16>(a_and_b, [](auto a, auto b) { return a / b; });
  check_values<i16>(a_and_b, [](auto a, auto b) { return a % b; });
  check_values<i16>(a_and_b, [](auto a, auto b) { return a >> b; });
  check_values<i16>(a_and_b, [](auto a, auto b) { return cast<i16>(a << b, wrap); });
  check_values<i16>(a_and_b, [](auto a, auto b) { return (a & b) - (a | b) * 2_c + (a ^ ~b); });
  check_values<i32>(a_and_b, [](auto a, auto b) { return min(a, b) * 512_c + max(a, b); });
}

TEST_CASE("sums and products of wider and mixed types") {
  check_values<i64>(given(any<i16>(), any<u16>()), [](auto a, auto b) { return a * b; });
  check_values<i64>(given(any<u16>(), any<u16>()), [](auto a, auto b) { return a * b - a; });
  check_values<i64>(given(any<i32>(), any<u32>()), [](auto a, auto b) { return a - b; });
  check_values<i64>(given(any<u8>(), any<i32>(), any<i16>()), [](auto a, auto b, auto c) { return a * b + c; });
  check_values<i32>(given(any<u8>(), any<i8>(), any<u8>()), [](auto a, auto b, auto c) { return a * b * c; });
  check_values<u8>(given(any<u8>(), any<i64>()), [](auto a, auto b) { return a + b; });
}

TEST_CASE("negation and abs of the most negative value") {
  check_values<i16>(given(any<i8>()), [](auto a) { return abs(a) * 2_c - -a; });
  check_values<i16>(given(any<i16>()).exhaustively(), [](auto a) { return abs(a); });
  check_values<i32>(given(any<i32>()), [](auto a) { return -a; });
  check_values<u64>(given(any<i64>()), [](auto a) { return abs(a); });
  check_values<i64>(given(any<u64>()), [](auto a) { return -a; });
}

TEST_CASE("divide rounds the exact quotient") {
  const auto quotient = [](auto a, auto b, auto rounding) { return divide(a, b, rounding); };
  check_values<i16>(given(any<i8>(), any<i8>(), each_rounding()).exhaustively(), quotient);
  check_values<i32>(given(any<u16>(), any<i16>(), each_rounding()), quotient);
  check_values<i64>(given(any<i32>(), any<i32>(), each_rounding()), quotient);
  check_values<u32>(given(any<u32>(), any<u32>(), each_rounding()), quotient);
  check_values<u64>(given(any<u64>(), any<u64>(), each_rounding()), quotient);
  check_values<i64>(given(any<i64>(), any<i64>(), each_rounding()), quotient);
  check_values<i64>(given(any<i64>(), any<i32>()), [](auto a, auto b) { return a % b; });
}

TEST_CASE("shifts by elements") {
  check_values<i32>(given(any<i32>(), between<i8>(-3, 70)), [](auto a, auto n) { return a >> n; });
  check_values<u16>(given(any<u16>(), any<i64>()), [](auto a, auto n) { return a >> n; });
  check_values<i64>(given(any<i64>(), between<u8>(0, 130)), [](auto a, auto n) { return a >> n; });
  check_values<i64>(given(any<i16>(), any<i8>()), [](auto a, auto n) { return a << min(n, 40_c); });
  check_values<u32>(given(any<u32>(), between<i32>(-3, 70)), [](auto a, auto n) { return cast<u32>(a << n, wrap); });
}

TEST_CASE("bit operations act on two's complement of unlimited width") {
  check_values<i64>(given(any<i16>(), any<u32>()), [](auto a, auto b) { return a ^ b; });
  check_values<u64>(given(any<i8>(), any<u64>()), [](auto a, auto b) { return a & b; });
  check_values<i32>(given(any<u16>(), any<i8>()), [](auto a, auto b) { return ~a | b; });
}

TEST_CASE("a wrap cast keeps the low bits of the exact value") {
  const auto three = given(any<i32>(), any<u16>(), any<i8>());
  check_values<u8>(three, [](auto a, auto b, auto c) { return cast<u8>(a * b - c, wrap); });
  check_values<i16>(three, [](auto a, auto b, auto c) { return cast<i16>(((a + b) >> 3_c) * c, wrap); });
  check_values<i64>(three, [](auto a, auto b, auto c) { return cast<u16>(max(a * c, b) + abs(a), wrap) + 1_c; });
  check_values<i8>(three, [](auto a, auto b, auto c) { return cast<i8>(select(c > 0_c, a * a, -b) / 3_c, wrap); });
}

TEST_CASE("compound assignments") {
  Tensor<u8> t = {200, 100, 7};
  const Tensor<i16> u = {100, -150, 2};
  expect(t += u, {255, 0, 9});
  expect(t -= 1, {254, 0, 8});
  expect(t /= 3_c, {84, 0, 2});
  expect(t *= 1.25F, {105, 0, 2});
  expect(t <<= 2_c, {255, 0, 8});
  expect(t >>= 1_c, {127, 0, 4});
  expect(t %= 100_c, {27, 0, 4});
  expect(t |= 6_c, {31, 6, 6});
  expect(t &= 13_c, {13, 4, 4});
  t.slice(range(1, 3)) ^= 5_c;
  expect(t, {13, 1, 1});
}

TEST_CASE("each corner of a product can be the one that passes a lane's limit") {
  const auto bytes = given(any<i8, 1>(), any<i8, 1>()).briefly();
  check_values<i32>(bytes, [](auto a, auto b) { return a * b * 2_c; });
  check_values<i32>(bytes, [](auto a, auto b) { return (a + 2_c) * (b + 2_c) + 16127_c; });
  check_values<i32>(bytes, [](auto a, auto b) { return a * (b + 2_c) - 16257_c; });
  check_values<i32>(bytes, [](auto a, auto b) { return (a + 2_c) * b - 16257_c; });
}

TEST_CASE("a complement keeps its low bits in an unsigned destination of its operands' width") {
  const Tensor<u8> a = {5, 200};
  const Tensor<u8> b = {1, 255};
  expect(Tensor<u8>(~a), {250, 55});
  expect(Tensor<u8>(~(a >> 4) | 1), {255, 243});
  expect(Tensor<u8>(select(a > 9, ~min(a, b), a)), {5, 55});
  expect(Tensor<u8>(pad(flip(~a, axis<0>), 1, 0, 7)), {7, 55, 250});
  expect(Tensor<u8>(~reduce_max(a, axis<0>)), {55});
  expect(Tensor<u8>(let(a ^ b, [](auto v) { return ~v; })), {251, 200});
  expect(Tensor<u8>(~cast<u8>(a + b)), {249, 0});
  expect(Tensor<u64>(~Tensor<u64>{1}), {0x1p64L - 2});
  check_values<u16>(given(any<u16>(), any<u8>()), [](auto x, auto y) { return x ^ ~y; });
  check_values<u32>(given(any<u32>(), any<u32>()).briefly(), [](auto x, auto y) { return ~(x & y); });
}

TEST_CASE("elsewhere a complement is negative") {
  const Tensor<u8> a = {5};
  expect(eval(~a), {-6});
  expect(Tensor<u8>(~a + 1_c), {0});
  expect(Tensor<u8>(cast<u8>(~a, saturate)), {0});
  expect(Tensor<u8>(~Tensor<i8>{5}), {0});
  expect(Tensor<u8>(~Tensor<u16>{5}), {0});
  expect(Tensor<u8>(a | 256_c), {255});
}

TEST_CASE("pow of two integers is double") {
  const Tensor<i16> x = {4099};
  expect(eval(pow(x, 2)), {16801801});
  expect(eval(pow(3, x - 4069)), {205891132094649});
  static_assert(std::same_as<value_type_t<decltype(pow(x, 2.F))>, float>);
}
