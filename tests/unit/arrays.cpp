// Slices, windows, joins, gathers and running sums of expressions, and the reductions over several axes.
#include <vector>

#include "support/check.hpp"

namespace {

const std::vector<Dims> large_shapes = {{3, 17000}, {700, 3}, {530, 40}};

}  // namespace

TEST_CASE("an expression is sliced, flipped and permuted as a view is") {
  check<i16, InWindows>(given(any<u8>(), position<1>(), each<Index>({0, 1, 3}), each<Index>({1, 2, 5})).briefly(),
                        [](auto a, auto x, Index head, Index step) {
                          return transposed(flip(trimmed(a - x, head, 1, step, axis<1>), axis<0>));
                        });
  check<i32>(given(pixels<i16>(3)).briefly(), [](auto p) {
    const auto planes = channels<3>(flip(p * 3_c, axis<1>));
    return std::get<0>(planes) - std::get<2>(planes);
  });
  check<i32>(given(any<u8, 1>(), position<0>(1)).briefly(), [](auto a, auto i) { return flip(a + i, axis<0>); });

  const i32 values[] = {1, 2, 3, 4, 5, 6};
  const auto x = view(values, Shape{2, 3});
  expect(eval((x * 2).slice(from_end(1), range(1, from_end(0)))), {10, 12});
  CHECK(shape_of((x * 2).slice(all, new_axis, 1)) == Shape{2, 1});
  Tensor<i32> out(3);
  expect_failure(try_assign(out, (x * 2).slice(2)), ErrorCode::BadArgument, {"index 2", "length 2"});
  expect_failure(try_assign(out, (x * 2).slice(0, range(0, 3, 0))), ErrorCode::BadArgument, {"step", "0"});
  expect_failure(try_assign(out, (x * 2).permute(0, 0).slice(0)), ErrorCode::BadArgument, {"permute"});
}

TEST_CASE("symmetric and periodic borders have any width") {
  check<i16>(given(any<u8>(), each<Index>({0, 1, 7, 300})).briefly(), [](auto a, Index width) {
    return pad(pad(a + 1_c, width, 2, symmetric), 1, width % 9, periodic, axis<0>);
  });
  static const u8 seven = 7;
  expect(eval(pad(view(&seven, Shape{1, 1}), 1, 0, 3, axes<0, 1>)), {3, 3, 3, 7});
}

TEST_CASE("windows count along their axis, and run through a new one") {
  const auto sizes = each<Index>({1, 3, 40});
  check<u8>(given(any<u8>(), sizes, each<Index>({1, 2, 50})).briefly().also_on(large_shapes),
            [](auto a, Index size, Index step) { return reduce_min(windows(a, size, step), axis<-1>); });
  check<float, WithoutThrowing>(given(between<float>(-9, 9), sizes).briefly().also_on(large_shapes),
                                [](auto x, Index size) { return summed_away(windows(x * x, size, 2, axis<0>)); });
  Tensor<u8> x(4);
  Tensor<u8, 2> out(1, 5);
  expect_failure(try_assign(out, windows(x, 5)), ErrorCode::BadArgument, {"size 5", "length 4"});
  expect_failure(try_assign(out, windows(x, 2, 0)), ErrorCode::BadArgument, {"step", "0"});
}

TEST_CASE("concat has the common type of its operands") {
  check<i32, InWindows>(given(any<u8>(), any<i16>()).briefly(),
                        [](auto a, auto b) { return concat(axis<1>, a, b * 3_c, a > 9_c); });
  check<c128>(given(any<ci16>(), any<double>()).briefly(), [](auto z, auto x) { return concat(axis<0>, z, x); });
  const Tensor<u8, 2> a(2, 3);
  Tensor<u8, 2> out(4, 3);
  expect_failure(try_assign(out, concat(axis<0>, a, a.permute(1, 0))), ErrorCode::ShapeMismatch, {"{2, 3}", "{3, 2}"});
}

TEST_CASE("take clamps its positions") {
  const auto positions =
      each_array<i64>({listed<i64>({0}), listed<i64>({2, -1, 1, i64{1} << 40}), drawn<i64>({300}, -3, 140)});
  check<i16>(given(any<i16>(), positions).briefly(), [](auto a, auto i) { return take(a, i); });
  check<float, InWindows>(given(between<float>(-9, 9), positions).briefly().also_on({{700, 3}, {130, 400}}),
                          [](auto x, auto i) { return take(x - mean(x, axis<1>), i + 1_c, axis<0>); });
}

TEST_CASE("cumsum is exact on integers, and rounds each total of floats once") {
  const auto both_ways = [](auto x) { return cumsum(cumsum(x, axis<1>), axis<0>); };
  check<i64, InWindows>(given(any<u8>()).briefly().also_on(large_shapes), both_ways);
  check<float, ByExecutor>(given(any<float>()).briefly().also_on(large_shapes), both_ways);
  check<double>(given(any<i64>()).briefly(), [](auto x) { return decimate(cumsum(x), 3); });
  check<c64, WithoutThrowing>(given(between<c64>(-9, 9)).briefly(), [](auto z) { return flip(cumsum(z), axis<1>); });
}

TEST_CASE("reductions take several axes, and drop them") {
  check<float>(given(between<float, 3>(-9, 9)).briefly(),
               [](auto x) { return sum(x, axes<0, 1>) - mean(x, axes<0, 1>); });
  check<double>(given(any<i16, 3>()).briefly(), [](auto x) { return mean(x, axes<0, 1>); });
  const i32 values[] = {1, 2, 3, 4, 5, 6, 7, 0};
  const auto x = view(values, Shape{2, 2, 2});
  const Tensor<i32> largest = reduce_max(x, axes<0, -1>, drop);
  expect(largest, {6, 7});
}

TEST_CASE("argmin finds the first minimum or NaN") {
  check<i64>(given(any<float>()).briefly(), [](auto x) { return argmin(x, axis<0>) + argmin(x); });
  check<i64>(given(any<u8>()).briefly(), [](auto x) { return argmin(x, axis<1>); });
}

TEST_CASE("variance is the population's, however large the mean") {
  check<float>(given(between<float>(-99, 99)).briefly().also_on(large_shapes),
               [](auto x) { return variance(x, axis<0>) + variance(x, axis<1>) + variance(x); });
  CHECK(variance(Tensor<i64>{1'000'000'000'001, 1'000'000'000'003}) == 1);
  CHECK(variance(Tensor<float>{16'000'000, 16'000'004}) == 4);
  CHECK(variance(Tensor<c64>{{1, 2}, {3, 6}}) == 5);
  float none = 0;
  expect_failure(try_variance(Tensor<float>(0), none), ErrorCode::BadArgument, {"variance"});
}

TEST_CASE("variance takes away what the elements have in common, exactly") {
  constexpr i64 now = 1'700'000'000'000'000'000;
  const Tensor<i64> times = {now, now + 10, now + 20, now + 30};
  CHECK(variance(times) == 125);
  CHECK(variance(-times) == 125);
  CHECK(variance(Tensor<i32>{2'147'483'647, 2'147'483'645}) == 1);
  CHECK(variance(Tensor<bool>{true, false}) == 0.25);
  CHECK(variance(Tensor<u64>{~u64{0}, ~u64{0} - 2}) == 1);
  expect(eval(variance(times.slice(all, new_axis) + Tensor<u8>{0, 7}, axis<0>)), {125, 125});

  check<double>(given(any<i16>()).briefly(), [](auto x) { return variance(x, axis<1>); });
  check<double>(given(any<i64>()).briefly(), [](auto x) { return variance(x, axis<0>) + variance(x); });

  const Tensor<double> tenths = {0.1, 0.1, 0.1};
  CHECK(variance(tenths) == 0);
  CHECK(variance(tenths * 3) == 0);
  CHECK(variance(Tensor<double>{1e308, 1e308}) == 0);
  CHECK(variance(Tensor<double>{1e16, 1e16 + 2}) == 1);
  const double rows[] = {0.1, 0.1, 0.1, 0.7, 0.7, 0.7};
  expect(eval(variance(view(rows, Shape{2, 3}), axis<1>)), {0, 0});
  expect(eval(variance(view(rows, Shape{3, 2}, Strides{1, 0}), axes<0, 1>)), {0});
  expect_throw([] { static_cast<void>(variance(Tensor<double>(0))); }, ErrorCode::BadArgument, {"variance"});
  expect_throw([] { static_cast<void>(variance(Tensor<double>(0) * 3)); }, ErrorCode::BadArgument, {"variance"});
}

TEST_CASE("a mean of integers is rounded once") {
  constexpr i64 value = (i64{1} << 53) - 7;
  for (const Index count : {3, 5, 33, 1001}) {
    Tensor<i64, 2> x(2, count);
    x = -value;
    CHECK(mean(x) == -0x1p53 + 7);
    expect(eval(mean(x, axis<1>)), {-0x1p53 + 7, -0x1p53 + 7});
  }
  check<double>(given(any<i64>()).briefly(), [](auto x) { return mean(x, axis<0>); });
}

TEST_CASE("histogram and linspace refuse what has no answer") {
  Tensor<i32> counts;
  expect_throw([&] { histogram(counts, Tensor<u8>(3)); }, ErrorCode::BadArgument, {"histogram", "no size"});
  for (const double end : {HUGE_VAL, -HUGE_VAL, std::nan("")}) {
    expect_throw([&] { static_cast<void>(linspace(1, end, 3)); }, ErrorCode::BadArgument, {"linspace", "finite"});
    expect_throw([&] { static_cast<void>(linspace(end, 1, 3)); }, ErrorCode::BadArgument, {"linspace", "finite"});
  }
}

TEST_CASE("histogram overwrites its counts, and ignores what lies outside them") {
  Random random(1);
  Tensor<i16, 2> x(301, 77);
  for (i16& value : x) value = static_cast<i16>(random.between(-20, 700));
  for (const Index bins : {0, 1, 100, 256, 600}) {
    std::vector<i32> words(static_cast<std::size_t>(bins));
    std::vector<i32> bytes = words;
    for (const i16 value : x) {
      if (value >= 0 && value < bins) ++words[static_cast<std::size_t>(value)];
      if ((value & 255) < bins) ++bytes[value & 255];
    }
    Tensor<i32> counts(bins);
    counts = 5;
    histogram(counts, x.permute(1, 0));
    CHECK(std::ranges::equal(counts, words));
    histogram(counts, cast<u8>(x, wrap));
    CHECK(std::ranges::equal(counts, bytes));
  }
  Tensor<u8> small = {1, 2};
  expect_throw([&] { histogram(small, Tensor<u8>(256)); }, ErrorCode::TooWide, {"256", "too large"});
  expect(small, {1, 2});
  histogram(small, small);
  expect(small, {0, 1});
}

TEST_CASE("compress keeps the chosen elements in row-major order") {
  const i16 values[] = {1, -2, 3, 4, -5, 6};
  const auto x = view(values, Shape{2, 3});
  const Tensor<i16> positive = compress(x > 0, x);
  expect(positive, {1, 3, 4, 6});
  expect(compress(Tensor<bool>{false, true}, x.permute(1, 0) * 0.5F), {2, -2.5, 3});
  CHECK(compress(x > 9, x).empty());
  const Tensor<i64> large = {3, 4'000'000'000};
  const auto squares_where = [&](const Tensor<bool>& mask) { return compress(mask, large * large); };
  expect(squares_where({true, false}), {9});
  expect_throw([&] { squares_where({false, true}); }, ErrorCode::TooWide);
  const auto levels = eval<qasymm8>(x, Quantization{0.5F, 10});
  const auto kept = compress(x < 0, levels);
  expect(codes(kept), {6, 0});
  CHECK(kept.quantization().zero_point == 10);
  expect_throw([&] { static_cast<void>(compress(Tensor<bool>(2), x)); }, ErrorCode::ShapeMismatch);
}
