// Built with -ffast-math, under which integer results and the rounding of finite values to integers stay right.
#include <array>
#include <cstring>

#include "support/check.hpp"

static_assert(__FAST_MATH__);

TEST_CASE("a rounding trick is not optimised away") { expect(Tensor<i32>(Tensor<float>{1.25F, 1.75F}), {1, 2}); }

TEST_CASE("finite values round to integers") {
  const auto rounded = [](auto x, auto overflow, auto rounding) { return cast<i32>(x, overflow, rounding); };
  for (const Pool& floats :
       {values_between(exact::type_of<float>, -1e10, 1e10), values_between(exact::type_of<half>, -1000, 1000),
        values_at_ties(exact::type_of<float>, exact::type_of<bfloat16>)}) {
    check<i32>(given(among<float, 1>(floats), each_overflow(), each_rounding()).briefly(), rounded);
  }
  const Pool halves = values_between(exact::type_of<half>, -1000, 1000);
  check<u8>(given(among<float, 1>(halves)), [](auto x) { return x; });
  check<i64>(given(among<double, 1>(halves), each_rounding()),
             [](auto x, auto rounding) { return cast<i64>(x, rounding); });
  check<float>(given(among<float, 1>(halves)), [](auto x) { return cast<i16>(round(x, nearest_even)); });
}

TEST_CASE("integer division and exact scaling stay exact") {
  const auto quotient = [](auto a, auto b) { return a / b; };
  check<u8>(given(any<u8, 1>(), any<u8, 1>()).exhaustively(), quotient);
  check<i32>(given(any<i32, 1>(), any<i32, 1>()), quotient);
  check<i16>(given(any<i16, 1>(), each({3, 7, 49, 255})).exhaustively(), quotient);
  check<i32>(given(any<i16, 1>(), any<i16, 1>(), each({1.F, 0x1p-3F})),
             [](auto a, auto b, auto scale) { return a * b * scale; });
}

TEST_CASE("an integer and a float still compare by value") {
  const Tensor<i32> n = {20000001, -20000001, 20000000};
  const Tensor<float> x = {2e7F, -2e7F, 2e7F};
  expect(Tensor<u8>((n > x) + 2 * (n == x) + 4 * (x == 20000001)), {1, 0, 2});
}

TEST_CASE("the tests for NaN and infinity are not optimised away") {
  const std::array<u32, 4> patterns = {0x7fc00000, 0xff800000, 0x7f7fffff, 0};
  Tensor<float> x(4);
  std::memcpy(x.data(), patterns.data(), sizeof patterns);
  expect(Tensor<i32>(isnan(x) + 2 * isinf(x) + 4 * isfinite(x)), {1, 2, 4, 4});
}
