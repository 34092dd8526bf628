// Reductions and filters that run as loops in a kernel, on the dense path and under a schedule.
#include "support/check.hpp"

namespace {

// Counts on either side of each tier's lane, over rows on either side of a step.
const std::vector<Dims> first_axes = {{1, 64},   {2, 64},   {3, 65},   {4, 56},   {5, 130}, {33, 70},
                                      {128, 64}, {129, 64}, {258, 65}, {500, 70}, {7, 1100}};
const std::vector<Dims> middle_axes = {{2, 1, 70}, {3, 4, 65}, {2, 200, 33}, {40, 9, 3}};
const std::vector<Dims> last_axes = {{70, 1},  {70, 2},   {130, 3}, {65, 4},  {300, 5}, {70, 7},
                                     {37, 15}, {1100, 3}, {66, 32}, {66, 33}, {8, 128}, {3, 500}};

template <class T>
auto long_columns(const T& operand) {
  return given(operand).also_on(first_axes);
}
template <class T>
auto short_rows(const T& operand) {
  return given(operand).also_on(last_axes);
}

}  // namespace

TEST_CASE("integer sums and means over the first axis") {
  check<i32>(long_columns(any<u8>()), [](auto x) { return sum(x, axis<0>, drop); });
  check<i64>(long_columns(any<i16>()), [](auto x) { return sum(x * x, axis<0>); });
  check<u8>(given(any<u8>(), each({0, 3, 300, -70000})).briefly().also_on(first_axes),
            [](auto x, auto k) { return sum(x * k, axis<0>, drop) >> 8_c; });
  check<i32>(short_rows(any<i16>()), [](auto x) { return sum(x, axis<1>, drop); });
  check<double>(long_columns(any<u16>()), [](auto x) { return mean(x, axis<0>); });
  check<double>(long_columns(any<i32>()), [](auto x) { return mean(x, axis<0>); });
  check_values<u8>(long_columns(any<u8>()), [](auto x) { return mean(x, axis<0>, drop); });
  check_values<float>(long_columns(any<i8>()), [](auto x) { return mean(x, axis<0>, drop); });
}

TEST_CASE("floating sums and means keep their order") {
  check<float>(long_columns(between<float>(-1e6, 1e6)), [](auto x) { return sum(x, axis<0>, drop); });
  check<double>(long_columns(any<double>()), [](auto x) { return mean(x, axis<0>); });
  check<float>(short_rows(between<float>(-9, 9)), [](auto x) { return sum(x * x, axis<1>, drop); });
  check<float>(short_rows(between<float>(-9, 9)), [](auto x) { return x - mean(x, axis<1>); });
  // Two floats are added as floats, which must not show where they overflow or are subnormal.
  check_values<float>(given(any<float>()).also_on({{2, 5000}}), [](auto x) { return mean(x, axis<0>, drop); });
  check<float>(short_rows(any<half>()), [](auto x) { return sum(x, axis<1>, drop); });
  check<double>(given(between<double, 3>(-1, 1)).also_on(middle_axes), [](auto x) { return mean(x, axes<0, 1>); });
}

TEST_CASE("extremes pass NaN on, and the first of equals wins") {
  check<float>(long_columns(any<float>()), [](auto x) { return reduce_max(x, axis<0>, drop); });
  check<double>(short_rows(any<double>()), [](auto x) { return reduce_min(x, axis<1>, drop); });
  check<i8>(short_rows(any<i8>()), [](auto x) { return reduce_max(x, axis<1>, drop); });
  check<i32>(short_rows(any<float>()), [](auto x) { return argmax(x, axis<1>, drop); });
  check<i32>(long_columns(any<float>()), [](auto x) { return argmax(x, axis<0>); });
  check<i32>(long_columns(any<double>()), [](auto x) { return argmin(x, axis<0>); });
  check<i16>(long_columns(between<u8>(0, 3)), [](auto x) { return argmin(x, axis<0>); });
  check<i16>(long_columns(any<u32>()), [](auto x) { return argmax(x, axis<0>); });
  check<u8>(long_columns(any<i16>()),
            [](auto x) { return any_of(x > 30000_c, axis<0>) + 2_c * all_of(x != 0_c, axis<0>); });
}

TEST_CASE("a middle axis, with weights that broadcast") {
  const auto weights = each_array<i8, 2>({drawn<i8>({1, 1}), drawn<i8>({4, 1})});
  check<i32>(given(any<u8, 3>(), weights).briefly().also_on(middle_axes),
             [](auto x, auto w) { return sum(x * w, axis<1>, drop); });
  check<float>(given(any<float, 3>()).also_on(middle_axes), [](auto x) { return reduce_min(x, axis<1>, drop); });
}

TEST_CASE("loops within loops") {
  check<float>(long_columns(between<float>(-9, 9)), [](auto x) { return variance(x, axis<0>); });
  check<double>(long_columns(any<u8>()), [](auto x) { return variance(x, axis<0>); });
  check<i32>(long_columns(any<u8>()), [](auto x) { return sum(reduce_max(x, axis<0>) - x, axis<0>, drop); });
  // The inner axis may be too long for a loop, where the outer is not.
  const std::vector<Dims> shapes = {{8, 3, 70}, {2, 1, 65}, {3, 70, 2}, {2, 66, 40}};
  check<i32>(given(between<float, 3>(-1, 1)).also_on(shapes),
             [](auto x) { return argmin(sum(x * x, axis<1>, drop), axis<0>); });
  check<float>(given(between<float, 3>(-1, 1)).also_on(shapes),
               [](auto x) { return reduce_max(sum(x, axis<2>, drop), axis<0>, drop); });
}

TEST_CASE("a square in a loop has one factor only if the two are equal") {
  Tensor<float, 2> a(3, 1100);
  Tensor<float, 2> b(3, 1100);
  a = index<0>() + 2;
  b = 1;
  Tensor<float> out(1100);
  const auto products = [&](const auto& x, const auto& y) { return sum((a - x) * (a - y), axis<0>, drop); };
  CHECK(mentions(explain(out, products(b, b)), "equal parts"));
  assign(out, products(b, b), parallel);
  CHECK(all_of(out == 1 + 4 + 9));
  assign(out, products(b, a), parallel);
  CHECK(all_of(out == 0));
}

TEST_CASE("a table and a let in a loop") {
  check<i32>(given(any<u8>(), each_table<u8>({drawn<u8>({256}), drawn<u8>({7})})).briefly().also_on(first_axes),
             [](auto x, auto table) { return sum(lookup(table, x), axis<0>, drop) - reduce_min(x, axis<0>, drop); });
  const Tensor<float> values = {1, 2, 3, 5};
  const auto x = values.reshape(Shape{2, 2});
  expect(eval(sum(let(x + 1, [](auto y) { return y * y; }), axis<0>, drop)), {20, 45});
  expect(eval(let(x + 1, [](auto y) { return y * sum(y, axis<0>); })), {12, 27, 24, 54});
}

TEST_CASE("windows of a row, by steps of 1, 2 and more") {
  const std::vector<Dims> rows = {{64}, {65}, {130}, {131}, {200}, {1100}};
  const auto windows_of = [&](const auto& x) {
    return given(x, each<Index>({1, 2, 5, 33, 70}), each<Index>({1, 2, 3})).briefly().also_on(rows);
  };
  const auto peak = [](auto x, auto size, auto step) { return reduce_max(windows(x, size, step), axis<1>, drop); };
  const auto total = [](auto x, auto size, auto step) { return sum(windows(x, size, step), axis<1>, drop); };
  check<u8>(windows_of(any<u8, 1>()), peak);
  check<i64>(windows_of(any<i64, 1>()), peak);
  check<i32>(windows_of(any<i16, 1>()), total);
  check<double>(windows_of(between<double, 1>(-1, 1)), total);
  check<double>(windows_of(any<i8, 1>()),
                [](auto x, auto size, auto step) { return mean(windows(x, size, step), axis<1>); });
  check<float>(windows_of(between<float, 1>(-1, 1)), [](auto x, auto size, auto step) {
    return sum(windows(x, size, step) * windows(abs(x), size, step), axis<1>, drop);
  });
}

TEST_CASE("long windows, on either side of each length of run") {
  const auto sizes = each<Index>({7, 8, 17, 28, 29, 64, 112, 113, 240, 500});
  const auto rows = given(any<i16, 1>(), sizes).briefly().also_on({{500}, {3000}});
  check_values<i16>(rows, [](auto x, auto size) { return reduce_min(windows(x, size), axis<1>, drop); });
  check_values<i32>(rows, [](auto x, auto size) { return sum(windows(x, size), axis<1>, drop); });
  for (const auto& floats : {any<float, 1>(), between<float, 1>(-1, 1)}) {
    check_values<float>(given(floats, sizes).briefly().also_on({{3000}}),
                        [](auto x, auto size) { return reduce_max(windows(x, size), axis<1>, drop); });
  }
  check_values<u8>(given(any<u8>(), sizes).briefly().also_on({{130, 70}, {520, 3}}),
                   [](auto x, auto size) { return reduce_max(windows(x, size, 1, axis<0>), axis<2>, drop); });
}

TEST_CASE("windows along two axes") {
  const std::vector<Dims> images = {{4, 130}, {6, 112}, {7, 69}, {40, 300}};
  const auto squares_of = [&](const auto& x) {
    return given(x, each<Index>({1, 2, 3}), each<Index>({1, 2})).briefly().also_on(images);
  };
  check<float>(squares_of(any<float>()), [](auto x, auto size, auto step) {
    return reduce_max(windows(x, size, step, axes<0, 1>), axes<2, 3>, drop);
  });
  check<u8>(squares_of(any<u8>()), [](auto x, auto size, auto step) {
    return sum(windows(x, size, step, axes<0, 1>), axes<2, 3>, drop) >> 2_c;
  });
  check<double>(squares_of(between<double>(-1, 1)),
                [](auto x, auto size, auto step) { return sum(windows(x, size, step, axes<0, 1>), axes<2, 3>, drop); });
}

TEST_CASE("windows takes its axes in the order named, and counts them in its operand") {
  Tensor<int, 2> x(3, 4);
  x = 10 * index<0>() + index<1>();
  CHECK(shape_of(windows(x, 2, axes<-1, -2>)) == Shape{2, 3, 2, 2});
  expect(eval(windows(x, 2, 2, axes<0, 1>)), {0, 1, 10, 11, 2, 3, 12, 13});
  expect(eval(windows(x, 2_c, 2_c, axes<-1, -2>)), {0, 10, 1, 11, 2, 12, 3, 13});
  expect_failure(validate(Tensor<int, 4>(), windows(x, 4, axes<1, 0>)), ErrorCode::BadArgument, {"longer"});
}

TEST_CASE("windows whose size and step are constants") {
  const std::vector<Dims> images = {{4, 130}, {7, 69}, {40, 300}};
  check<float>(given(any<float>()).with_margin(2).also_on(images),
               [](auto x) { return reduce_max(windows(x, 3_c, 2_c, axes<0, 1>), axes<2, 3>, drop); });
  check<i32>(given(any<u8>()).with_margin(2).also_on(images),
             [](auto x) { return sum(windows(x, 2_c, 2_c, axes<0, 1>), axes<2, 3>, drop); });
  check<float>(given(between<float>(-1, 1)).with_margin(2).also_on(images),
               [](auto x) { return sum(windows(x, 3_c, 1_c, axes<0, 1>), axes<2, 3>, drop); });
}

TEST_CASE("constant windows that are spelt out, and others that are not") {
  const std::vector<Dims> rows = {{3, 130}, {4, 301}};
  check<double>(given(any<u8>()).with_margin(2).also_on(rows),
                [](auto x) { return mean(windows(x, 3_c, 2_c), axis<-1>, drop); });
  check<float>(given(any<float>()).with_margin(1).also_on(rows),
               [](auto x) { return mean(windows(x * x, 2_c, 3_c, axis<0>), axis<-1>, drop); });
  check<i16>(given(any<i16>()).with_margin(2).also_on(rows),
             [](auto x) { return reduce_min(windows(x, 3_c, 5_c), axis<-1>, drop); });
  Tensor<float> zeros(70);
  zeros = -0.F;
  CHECK(all_of(1 / sum(windows(zeros, 2_c), axis<1>, drop) > 0));
  CHECK(!validate(Tensor<float>(), sum(windows(zeros.slice(range(0, 2)), 3_c), axis<1>, drop)).ok());
}

TEST_CASE("a loop under a window, on threads and with no allocation") {
  const auto images =
      given(between<float>(-1, 1)).briefly().also_on({{2, 64}, {5, 130}, {16, 70}, {17, 70}, {70, 900}});
  const auto scaled = [](auto x) { return x / sum(abs(x), axis<0>); };
  check<float, InWindows>(images, scaled);
  check<float, ByExecutor>(images, scaled);
  check<float, WithoutThrowing>(images, scaled);
}

TEST_CASE("a loop does not read what its assignment has written") {
  for (const Index length : {3, 64, 70, 5000}) {
    Tensor<int, 2> x(3, length);
    x = index<0>() + index<1>();
    x = x - reduce_min(x, axis<0>) + 1;
    CHECK(all_of(x == index<0>() + 1));
    Tensor<int, 2> y(3, length);
    y = index<1>();
    y += reduce_max(x, axis<0>);
    CHECK(all_of(y == index<1>() + 3));
    x.slice(0) = sum(x, axis<0>, drop);
    CHECK(all_of(x.slice(0) == 6));

    Tensor<int> row(length);
    row = index<0>();
    row.slice(range(1, length)) = reduce_min(windows(row, 2), axis<1>, drop);
    CHECK(all_of(row == max(index<0>() - 1, 0)));
  }
}

TEST_CASE("a small loop has the errors of a large one") {
  const Tensor<float, 2> x(3, 64);
  Tensor<float> out(64);
  out = 7;
  expect_failure(try_assign(out, sum(x * Tensor<float, 2>(2, 64), axis<0>, drop)), ErrorCode::ShapeMismatch);
  expect_failure(try_assign(out, reduce_max(x.slice(range(0, 0)), axis<0>, drop)), ErrorCode::BadArgument);
  expect_failure(try_assign(out, sum(windows(x.slice(0), 65), axis<1>, drop)), ErrorCode::BadArgument);
  expect_failure(try_assign(out, sum(windows(x.slice(0), 1, 0), axis<1>, drop)), ErrorCode::BadArgument);
  expect_failure(try_assign(out, sum(windows(x.slice(0), 2), axis<1>, drop)), ErrorCode::ShapeMismatch);
  CHECK(all_of(out == 7));
  out = sum(x.slice(range(0, 0)), axis<0>, drop);
  CHECK(all_of(out == 0));
}

TEST_CASE("a small filter, along either axis") {
  const std::vector<Dims> tiles = {{1, 68}, {6, 64}, {20, 79}, {3, 271}};
  const auto reals = each_array<float>({listed<float>({-0.F}), drawn<float>({5}, -1, 1), drawn<float>({16}, -1, 1)});
  check<float>(given(any<float>(), reals).also_on(tiles), [](auto x, auto t) { return correlate(x, t); });
  check<float>(given(any<float>(), reals).also_on(tiles), [](auto x, auto t) { return correlate(x, t, axis<0>); });
  // The last two totals are just within int32, and just past it.
  const auto shorts = each_array<i16>(
      {drawn<i16>({5}, -9000, 9000), drawn<i16>({16}), listed<i16>({-32768, -32767}), listed<i16>({-32768, -32768})});
  check<i64>(given(any<i16>(), shorts).also_on(tiles), [](auto x, auto t) { return correlate(x, t); });
  check<i16>(given(any<i16>(), shorts).also_on(tiles),
             [](auto x, auto t) { return (correlate(x, t) + 65536_c) >> 15_c; });
}
