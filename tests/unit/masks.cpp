// Comparisons, logic and select.
#include "support/check.hpp"

namespace {

constexpr auto six_comparisons = [](auto a, auto b) {
  return (a < b) | ((a <= b) << 1_c) | ((a == b) << 2_c) | ((a != b) << 3_c) | ((a >= b) << 4_c) | ((a > b) << 5_c);
};

// The other three comparisons are these with their operands swapped, or negated.
constexpr auto three_comparisons = [](auto a, auto b) { return (a < b) + 2_c * (a <= b) + 4_c * (a == b); };

}  // namespace

TEST_CASE("signed and unsigned compare by value") {
  check_values<u8>(given(any<u8>(), any<u8>()).exhaustively(), six_comparisons);
  check_values<u8>(given(any<i8>(), any<u8>()).exhaustively(), six_comparisons);
  check_values<u8>(given(any<u16>(), any<u16>()), three_comparisons);
  check_values<u8>(given(any<u32>(), any<u32>()), three_comparisons);
  check_values<u8>(given(any<i64>(), any<i64>()), three_comparisons);
  check_values<u8>(given(any<u64>(), any<u64>()), three_comparisons);
  check_values<u8>(given(any<i64>(), any<u64>()), six_comparisons);
}

TEST_CASE("NaN is unequal to everything") {
  check_values<u8>(given(any<float>(), any<float>()), six_comparisons);
  check_values<u8>(given(any<double>(), any<i64>()), three_comparisons);
  check_values<bool>(given(any<half>(), any<i32>()), [](auto a, auto b) { return !(a < b); });
}

TEST_CASE("masks of different widths combine") {
  const auto three = given(any<u8>(), any<double>(), any<bool>());
  check_values<bool>(three, [](auto a, auto b, auto c) { return (a > 100 && b < 0.5) || !c; });
  check_values<bool>(three, [](auto a, auto b, auto c) { return ((a > 100) & c) ^ ((b > 0) | c); });
  check_values<i8>(three, [](auto a, auto b, auto c) { return (a && b) - c + 2_c * ~c; });
}

TEST_CASE("select takes the common type of its branches") {
  const auto choice = [](auto mask, auto a, auto b) { return select(mask > 0_c, a, b); };
  check_values<i16>(given(any<i64>(), any<u8>(), any<i8>()), choice);
  check_values<i64>(given(any<i8>(), any<u32>(), any<i32>()), choice);
  check_values<double>(given(any<float>(), any<i32>(), any<float>()), choice);
  check_values<u8>(given(any<bool>(), any<u8>()), [](auto mask, auto a) { return select(mask, a, 300); });
  check_values<double>(given(any<float>()), [](auto x) { return select(x == x, x, 0.1); });
}

TEST_CASE("min and max of wide integers") {
  const auto spread = [](auto a, auto b) { return max(a, b) - min(a, b) / 2_c; };
  check_values<u16>(given(any<u16>(), any<u16>()), spread);
  check_values<i64>(given(any<i32>(), any<i32>()), spread);
  check_values<u32>(given(any<u32>(), any<u32>()), spread);
  check_values<u64>(given(any<u64>(), any<u64>()), spread);
}

TEST_CASE("min, max and clamp of const tensors are weft's, even beside std's") {
  using std::clamp, std::max, std::min;
  const Tensor<u8> a = {1, 9};
  const Tensor<u8> b = {5, 5};
  expect(Tensor<u8>(min(a, b)), {1, 5});
  expect(Tensor<u8>(max(a, b)), {5, 9});
  expect(Tensor<u8>(clamp(a, b, b)), {5, 5});
}

TEST_CASE("~ of a mask is its inverse") {
  const Tensor<float> x = {-1, 1};
  const Tensor<bool> flags = {true, false};
  static_assert(std::same_as<value_type_t<decltype(~flags)>, bool>);
  expect(eval(select(~(x > 0), 1, 2)), {1, 2});
  expect(eval(~flip(flags & (x < 0), axis<0>) + 0), {1, 0});
}

TEST_CASE("an integer and a float compare by value") {
  expect(eval(Tensor<i32>{20000001, 20000000} > 2e7F), {1, 0});
  expect(eval(Tensor<float>{2e7F, 20000002.F} < 20000001), {1, 0});
  expect(eval(Tensor<i64>{-1, (i64{1} << 53) + 1} > Tensor<double>{-1 + 0x1p-53, 0x1p53}), {0, 1});
  expect(eval(Tensor<u64>{~u64{0}} < 0x1p64F), {1});
  expect(eval(Tensor<ci32>{{20000001, 1}, {2, 1}} == Tensor<c64>{{2e7F, 1}, {2, 1}}), {0, 1});
  expect(eval(Tensor<c64>{{2e7F, 0}} == 20000001), {0});

  // Beside its own nearest float, an integer is most often misjudged.
  const auto beside_float = [](auto n) { return three_comparisons(n, cast<float>(n)); };
  const auto beside_double = [](auto n) { return three_comparisons(cast<double>(n), n); };
  check_values<u8>(given(any<i32>(), any<float>()), six_comparisons);
  check_values<u8>(given(any<i32, 1>()).exhaustively(), beside_float);
  check_values<u8>(given(any<u32, 1>()).exhaustively(), beside_float);
  check_values<u8>(given(any<i64, 1>()).exhaustively(), beside_double);
  check_values<u8>(given(any<u64, 1>()).exhaustively(), beside_float);
  check_values<u8>(given(any<i64>(), any<u64>()).briefly(), [](auto a, auto b) {
    return let(a * b, [](auto n) { return (n < cast<double>(n)) + 2_c * (n == cast<float>(n)); });
  });
  check_values<u8>(given(any<i32>(), each({0x1p24F, -0x1p31F, 0x1p31F, 0.5F})).briefly(), six_comparisons);
  check_values<i16>(given(any<i16>(), each({3, 30001})).briefly(),
                    [](auto n, auto k) { return select(n * k > cast<float>(n * k), n, 7_c); });
  check_values<u8>(
      given(any<float, 1>(), each<i64>({16777217, -16777217, 16777219, -16777219, INT64_MAX, 3})).exhaustively(),
      six_comparisons);
  check_values<u8>(given(each<u64>({(u64{1} << 53) + 1, ~u64{0}, 0}), any<double, 1>()).exhaustively(),
                   six_comparisons);
}

TEST_CASE("a comparison cuts up only integers that the float would round") {
  const Tensor<i32> n(64);
  const Tensor<float> x(64);
  Tensor<bool> out(64);
  CHECK(mentions(explain(out, n < x), "shift"));
  CHECK(!mentions(explain(out, n < x), "slow"));
  CHECK(!mentions(explain(out, n < 0.5F), "shift"));
  CHECK(!mentions(explain(out, Tensor<i16>(64) * 3 < x), "shift"));
  const std::string plan = explain(out, Tensor<i64>(64) < x);
  CHECK_MESSAGE(!mentions(plan, "one element at a time"), plan);
}
