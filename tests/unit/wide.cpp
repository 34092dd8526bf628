// Steps of 64 and 128 bits, and the limit past them.
#include <limits>

#include "support/check.hpp"

TEST_CASE("32-bit products are exact") {
  check_values<i64>(given(any<i32>(), any<i32>()), [](auto a, auto b) { return a * b; });
  check_values<u64>(given(any<u32>(), any<u32>()), [](auto a, auto b) { return a * b + a + b; });
  check_values<i64>(given(any<i32>(), any<u32>()), [](auto a, auto b) { return a * b; });
  check_values<i64>(given(any<i32>(), any<i32>()), [](auto a, auto b) { return a * a + b * b; });
}

TEST_CASE("64-bit sums and products are exact") {
  const auto signed_pair = given(any<i64>(), any<i64>());
  const auto unsigned_pair = given(any<u64>(), any<u64>());
  const auto mixed_pair = given(any<i64>(), any<u64>());
  check_values<i64>(signed_pair, [](auto a, auto b) { return (a + b) >> 1_c; });
  check_values<i64>(signed_pair, [](auto a, auto b) { return a * b; });
  check_values<u64>(unsigned_pair, [](auto a, auto b) { return (a * b) >> 64; });
  check_values<float>(unsigned_pair, [](auto a, auto b) { return a * b; });
  check_values<double>(mixed_pair, [](auto a, auto b) { return a * b; });
  check_values<bfloat16>(signed_pair, [](auto a, auto b) { return a * b; });
  check_values<i64>(mixed_pair, [](auto a, auto b) { return min(a, b) - (b ^ a) % 1000; });
  check_values<i64>(given(any<i64>(), any<i64>(), any<i64>(), each_rounding()),
                    [](auto a, auto b, auto c, auto rounding) { return divide(a * b, c, rounding); });
  check_values<i64>(
      given(any<i64>(), any<i64>(), each({0x1p-63, 0x1p-126, 0x1p-127, 0x1p-128, 0x1p-200}), each_rounding()),
      [](auto a, auto b, auto scale, auto rounding) { return cast<i64>(a * b * scale, rounding); });
}

TEST_CASE("a wrap cast lifts the limit") {
  check_values<u64>(given(any<u64>(), any<i64>()),
                    [](auto a, auto b) { return cast<u64>(a * b * a * b - (a << 100), wrap); });
  check_values<i32>(given(any<u64>(), any<i64>()),
                    [](auto a, auto b) { return cast<i32>(((a * a * a) ^ b) | ((b * b * b) & a), wrap); });
}

TEST_CASE("the limit is 128 bits, by the types of elements and the values of scalars") {
  const Tensor<i64> a = {1, 2};
  const Tensor<u8> count = {1, 2};
  Tensor<i64> out = {7, 7};
  expect_failure(try_assign(out, a * a * a), ErrorCode::TooWide, {"128"});
  expect_failure(validate(out, (a << count) + 1), ErrorCode::TooWide);
  expect_failure(validate(out, cast<i64>((a * a * a) >> 1, wrap)), ErrorCode::TooWide);
  expect_failure(validate(out, a * a * a > 0), ErrorCode::TooWide);
  expect_failure(try_assign(out, a * a * 4), ErrorCode::TooWide);
  expect_failure(try_assign(out, a << 65), ErrorCode::TooWide);
  expect_failure(validate(out, a << std::numeric_limits<int>::max()), ErrorCode::TooWide);
  expect(out, {7, 7});
  CHECK(try_assign(out, a * a * 1).ok());
  expect(out, {1, 4});
  CHECK(try_assign(out, a << 64).ok());
  expect(out, {std::numeric_limits<i64>::max(), std::numeric_limits<i64>::max()});
}

TEST_CASE("a value past 64 bits is an error where no type was asked for") {
  using Limits = std::numeric_limits<i64>;
  const Tensor<i64> x = {3, 4000000000};
  const Tensor<ci64> z = {ci64(1, Limits::min())};
  expect_throw([&] { static_cast<void>(eval(x * x)); }, ErrorCode::TooWide, {"int64_t", "eval<double>"});
  expect_throw([&] { static_cast<void>(eval(-x * x)); }, ErrorCode::TooWide);
  expect_throw([&] { static_cast<void>(eval(conj(z))); }, ErrorCode::TooWide);
  expect(eval<i64>(x * x), {9, Limits::max()});
  const Tensor<i64> limits = {Limits::min(), Limits::max()};
  const Tensor<i64> ones = {1, 1};
  expect(eval(limits * ones), {Limits::min(), Limits::max()});
}
