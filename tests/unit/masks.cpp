// Comparisons, logic and select.
#include "support/check.hpp"

namespace {

constexpr auto six_comparisons = [](auto a, auto b) {
  return (a < b) | ((a <= b) << 1_c) | ((a == b) << 2_c) | ((a != b) << 3_c) | ((a >= b) << 4_c) | ((a > b) << 5_c);
};

}  // namespace

TEST_CASE("signed and unsigned compare by value") {
  check<u8>(given(any<u8>(), any<u8>()).exhaustively(), six_comparisons);
  check<u8>(given(any<i8>(), any<u8>()).exhaustively(), six_comparisons);
  check<u8>(given(any<u16>(), any<u16>()), six_comparisons);
  check<u8>(given(any<u32>(), any<u32>()), six_comparisons);
  check<u8>(given(any<i64>(), any<i64>()), six_comparisons);
  check<u8>(given(any<u64>(), any<u64>()), six_comparisons);
  check<u8>(given(any<i64>(), any<u64>()), six_comparisons);
}

TEST_CASE("NaN is unequal to everything") {
  check<u8>(given(any<float>(), any<float>()), six_comparisons);
  check<u8>(given(any<double>(), any<i64>()), six_comparisons);
  check<bool>(given(any<half>(), any<i32>()), [](auto a, auto b) { return !(a < b); });
}

TEST_CASE("masks of different widths combine") {
  const auto three = given(any<u8>(), any<double>(), any<bool>());
  check<bool>(three, [](auto a, auto b, auto c) { return (a > 100 && b < 0.5) || !c; });
  check<bool>(three, [](auto a, auto b, auto c) { return ((a > 100) & c) ^ ((b > 0) | c); });
  check<i8>(three, [](auto a, auto b, auto c) { return (a && b) - c + ~c; });
}

TEST_CASE("select takes the common type of its branches") {
  const auto choice = [](auto mask, auto a, auto b) { return select(mask > 0_c, a, b); };
  check<i16>(given(any<i64>(), any<u8>(), any<i8>()), choice);
  check<i64>(given(any<i8>(), any<u32>(), any<i32>()), choice);
  check<double>(given(any<float>(), any<i32>(), any<float>()), choice);
  check<u8>(given(any<bool>(), any<u8>()), [](auto mask, auto a) { return select(mask, a, 300); });
  check<double>(given(any<float>()), [](auto x) { return select(x == x, x, 0.1); });
}

TEST_CASE("min and max of wide integers") {
  const auto spread = [](auto a, auto b) { return max(a, b) - min(a, b) / 2_c; };
  check<u16>(given(any<u16>(), any<u16>()), spread);
  check<i64>(given(any<i32>(), any<i32>()), spread);
  check<u32>(given(any<u32>(), any<u32>()), spread);
  check<u64>(given(any<u64>(), any<u64>()), spread);
}

TEST_CASE("min, max and clamp of const tensors are weft's, even beside std's") {
  using std::clamp, std::max, std::min;
  const Tensor<u8> a = {1, 9};
  const Tensor<u8> b = {5, 5};
  expect(Tensor<u8>(min(a, b)), {1, 5});
  expect(Tensor<u8>(max(a, b)), {5, 9});
  expect(Tensor<u8>(clamp(a, b, b)), {5, 5});
}
