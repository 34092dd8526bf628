// shift_right, and the 64-bit lanes that requantizing takes.
#include "support/check.hpp"

TEST_CASE("shift_right rounds x / 2^n as told") {
  const auto shift = [](auto x, auto n, auto rounding) { return shift_right(x, n, rounding); };
  check_values<i8>(given(any<i8>(), between<i8>(-2, 11), each_rounding()).briefly(), shift);
  check_values<u32>(given(any<u32>(), between<u8>(0, 40), each_rounding()).briefly(), shift);
  check_values<i64>(given(any<i64>(), between<i16>(-1, 70), each_rounding()).briefly(), shift);
  check_values<i16>(given(any<i32>(), each({-1, 0, 1, 15, 31, 32, 500}), each_rounding()).briefly(), shift);
  check_values<i64>(given(any<i64>(), any<i32>(), any<u8>()).briefly(),
                    [](auto x, auto y, auto n) { return shift_right(x * y, n, nearest_even); });
}

TEST_CASE("products of int32 are shifted and saturated exactly") {
  const auto scaled = given(any<i32>(), any<i32, 1>(), between<u8, 1>(0, 66));
  check_values<i8>(scaled, [](auto x, auto m, auto n) { return shift_right(x * m, n, nearest_up) - 3_c; });
  check_values<i32>(scaled, [](auto x, auto m, auto n) { return x * m >> n; });
  check_values<i32>(given(any<i32>(), any<u8>()).briefly(),
                    [](auto x, auto n) { return shift_right(x, n, nearest_up); });
}
