// Reductions over everything and along an axis.
#include <limits>

#include "support/check.hpp"

namespace {

// Past a block of the floating sum, a tile of a lazy reduction, and what a narrow accumulator holds.
const std::vector<Dims> long_shapes = {{1, 16385}, {3, 17000}, {700, 3}, {530, 40}};

template <class T>
auto with_long_shapes(const T& operand) {
  return given(operand).also_on(long_shapes);
}

}  // namespace

TEST_CASE("integer sums are exact, or too wide") {
  const auto total = [](auto x) { return sum(x); };
  check<i64>(with_long_shapes(any<u8>()), total);
  check<i64>(with_long_shapes(any<i8>()), total);
  check<i64>(with_long_shapes(any<u16>()), total);
  check<i64>(with_long_shapes(any<i32>()), total);
  check<i64>(given(any<i64>()), total);
  check<i64>(given(any<u64>()), total);
  check<i64>(given(any<i8>(), any<u8>()), [](auto a, auto b) { return sum(a * b); });
  check<i64>(given(any<u8>(), each({1, 257, 258, -129, 1 << 30})), [](auto a, auto k) { return sum(a * k); });
  check<i64>(with_long_shapes(any<float>()), [](auto x) { return sum(x > 1); });
}

TEST_CASE("narrow accumulators are emptied before they overflow") {
  constexpr i64 count = 2'200'000;
  const std::vector<u8> bright(count, 255);
  const std::vector<u8> dark(count, 0);
  const std::vector<i16> loud(count, -32768);
  CHECK(sum(view(bright)) == 255 * count);
  CHECK(sum(view(loud)) == -32768 * count);
  CHECK(sum(view(bright) * view(bright)) == 255 * 255 * count);
  CHECK(sum(view(loud) * view(loud)) == count << 30);
  CHECK(sum(view(loud) * -65535_c) == count * 32768 * 65535);
  CHECK(sum(abs(view(dark) - view(bright))) == 255 * count);
}

TEST_CASE("only the total has to fit int64") {
  constexpr i64 biggest = std::numeric_limits<i64>::max();
  CHECK(sum(Tensor<i64>{biggest, biggest, -biggest, -1}) == biggest - 1);
  i64 total = 7;
  expect_failure(try_sum(Tensor<i64>{biggest, 1}, total), ErrorCode::TooWide);
  CHECK(total == 7);
}

TEST_CASE("floating sums add in the documented order") {
  const auto total = [](auto x) { return sum(x); };
  check<double>(with_long_shapes(between<double>(-1, 1)), total);
  check<double>(with_long_shapes(between<float>(-1e6, 1e6)), total);
  check<double>(given(any<float>()), total);
  check<c64>(with_long_shapes(between<c64>(-1, 1)), total);
  static_assert(std::same_as<decltype(sum(View<half>())), float> && std::same_as<decltype(sum(View<bool>())), i64>);
}

TEST_CASE("mean") {
  const auto average = [](auto x) { return mean(x); };
  check<double>(given(any<u8>()), average);
  check<double>(given(any<i64>()), average);
  check<double>(with_long_shapes(between<float>(-1, 9)), average);
}

TEST_CASE_TEMPLATE("extremes, and the position of the first maximum or NaN", T, i8, u64, float) {
  using Widest = std::conditional_t<std::same_as<T, i8>, i64, T>;
  for (const auto& values :
       {with_long_shapes(any<T>()),
        with_long_shapes(between<T>(std::is_signed_v<T> ? -100 : 5, std::is_signed_v<T> ? -5 : 100))}) {
    check<Widest>(values, [](auto x) { return reduce_min(x); });
    check<Widest>(values, [](auto x) { return reduce_max(x); });
    check<i64>(values, [](auto x) { return argmax(x); });
  }
}

TEST_CASE("any_of and all_of") {
  check<bool>(given(any<u8>()), [](auto x) { return any_of(x == 77); });
  check<bool>(given(between<float>(0, 1)), [](auto x) { return all_of(x < 0.99); });
  check<bool>(given(any<i8>()), [](auto x) { return all_of(x); });
}

TEST_CASE_TEMPLATE("along an axis", Which, std::integral_constant<int, 0>, std::integral_constant<int, -1>) {
  [[maybe_unused]] static constexpr auto along = axis<Which::value>;
  check<i64>(with_long_shapes(any<i16>()), [](auto x) { return sum(x, along); });
  check<double>(with_long_shapes(between<double>(-1, 1)), [](auto x) { return sum(x, along); });
  check<c64>(given(between<c64>(-1, 1)), [](auto x) { return sum(x, along); });
  check<double>(given(any<u8>()), [](auto x) { return mean(x, along); });
  check<i8>(given(any<i8>()), [](auto x) { return reduce_min(x, along); });
  check<i32>(with_long_shapes(any<half>()), [](auto x) { return argmax(x, along); });
  check<u8>(given(any<u8>()), [](auto x) { return any_of(x > 250, along) + 2_c * all_of(x > 5, along); });
  check<float>(with_long_shapes(between<float>(-9, 9)), [](auto x) { return x - reduce_max(x, along); });
}

TEST_CASE("a sum along an axis is a step like any other, and may pass 64 bits") {
  check<double>(given(any<i64>()), [](auto x) { return sum(x, axis<1>); });
}

TEST_CASE("along a middle axis, and one reduction within another") {
  check<i64>(given(any<u8, 3>(), any<i8, 1>()).also_on({{3, 40, 5}}),
             [](auto x, auto w) { return sum(x * w, axis<1>); });
  const auto bytes = given(any<u8>()).briefly().also_on({{530, 3}, {3, 530}});
  check<i32>(bytes, [](auto x) { return sum(x - reduce_min(x, axis<1>), axis<1>); });
  check<i32>(bytes, [](auto x) { return x + reduce_max(x, axis<0>) - sum(x, axis<1>); });
  check<i64>(bytes, [](auto x) { return sum(reduce_max(x, axis<0>)); });
}

TEST_CASE("reductions of nothing, and the forms that do not throw") {
  const View<const float> nothing;
  CHECK(sum(nothing) == 0);
  CHECK(!any_of(nothing > 0));
  CHECK(all_of(nothing > 0));
  float real = 7;
  std::ptrdiff_t position = 7;
  expect_failure(try_mean(nothing, real), ErrorCode::BadArgument);
  expect_failure(try_reduce_min(nothing, real), ErrorCode::BadArgument);
  expect_failure(try_reduce_max(nothing, real), ErrorCode::BadArgument);
  expect_failure(try_argmax(nothing, position), ErrorCode::BadArgument);
  expect_throw([&] { return mean(nothing); }, ErrorCode::BadArgument);
  CHECK((real == 7 && position == 7));

  const Tensor<float> values = {1, 5, 3};
  bool truth = false;
  CHECK((try_sum(values, real).ok() && real == 9));
  CHECK((try_mean(values, real).ok() && real == 3));
  CHECK((try_reduce_min(values, real).ok() && real == 1));
  CHECK((try_reduce_max(values, real).ok() && real == 5));
  CHECK((try_argmax(values, position).ok() && position == 1));
  CHECK((try_any_of(values > 4, truth).ok() && truth));
  CHECK((try_all_of(values > 4, truth).ok() && !truth));
}
