// Where one box of a source meets the next: cases that random shapes seldom reach.
#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include "support/check.hpp"
#include "support/guarded_memory.hpp"

namespace {

// How many elements differ from right(y, x).
Index count_wrong(const auto& found, const auto& right) {
  Index wrong = 0;
  for (Index y = 0; y < found.shape()[0]; ++y) {
    for (Index x = 0; x < found.shape()[1]; ++x) wrong += found(y, x) == right(y, x) ? 0 : 1;
  }
  return wrong;
}

Tensor<i16, 2> numbered(Index rows, Index columns) {
  Tensor<i16, 2> values(rows, columns);
  Index i = 0;
  for (i16& value : values) value = static_cast<i16>(i++ * 7919 % 251);
  return values;
}

}  // namespace

TEST_CASE("take computes many rows one by one, and the same row of a running sum twice") {
  Tensor<u8, 2> ones(4000, 16);
  ones = 1;
  Tensor<i32> rows(300);
  for (Index i = 0; i < rows.size(); ++i) rows(i) = static_cast<i32>(i / 2 * 13);
  Tensor<i32, 2> out(300, 16);
  const auto totals = take(cumsum(ones, axis<0>), rows, axis<0>);
  std::vector<std::byte> room(scratch_bytes(out, totals));
  REQUIRE(try_assign(out, totals, Scratch{room}).ok());
  CHECK(count_wrong(out, [&](Index y, Index /*x*/) { return rows(y) + 1; }) == 0);

  const auto in = numbered(4000, 16);
  Tensor<i16, 2> mirrored = take(flip(in, axis<1>), rows, axis<0>);
  CHECK(count_wrong(mirrored, [&](Index y, Index x) { return in(rows(y), 15 - x); }) == 0);
}

TEST_CASE("concat holds the range of each operand, and ends each where it ends") {
  const Tensor<u8> a = {200, 7, 9};
  const Tensor<u8> b = {1};
  expect(eval(reduce_max(concat(axis<0>, a * 1000_c, b), axis<0>)), {200000});
  expect(eval(concat(axis<0>, a.slice(range(0, 2)), b) + 1_c), {201, 8, 2});
}

TEST_CASE("windows and their elements may step by different amounts") {
  const Tensor<u8> a = {0, 1, 2, 3, 4, 5, 6, 7, 8};
  expect(eval(windows(a + 1_c, 3, 3).slice(all, range(0, 3, 2)) + 1_c), {2, 4, 5, 7, 8, 10});
  expect(eval(windows(a, 3, 3).slice(all, range(0, 3, 2)) + 1_c), {1, 3, 4, 6, 7, 9});
}

TEST_CASE("an output of resize that lies on a sample ignores an infinite neighbour") {
  const Tensor<float> x = {1, std::numeric_limits<float>::infinity(), 3};
  CHECK(eval(resize(x, Shape{9}))(1) == 1);
}

TEST_CASE("a histogram's count may be the largest of its type") {
  Tensor<u8> counts(2);
  histogram(counts, Tensor<u8>(255));
  expect(counts, {255, 0});
}

TEST_CASE("sources of one memory with different strides are different stages") {
  const auto square = numbered(5, 5);
  const Tensor<i32, 2> out = pad(square, 0, 0, 0) - pad(square.permute(1, 0), 0, 0, 0);
  CHECK(count_wrong(out, [&](Index y, Index x) { return square(y, x) - square(x, y); }) == 0);
}

TEST_CASE("a scratch of just the size that is asked for is not overrun, wherever it starts") {
  const auto x = numbered(3, 30000);
  Tensor<i32, 2> out(3, 1);
  const auto e = sum(x - reduce_max(x, axis<0>), axis<1>);
  const std::size_t size = scratch_bytes(out, e);
  for (std::size_t offset = 0; offset < 64; offset += 21) {
    std::vector<std::byte> memory(offset + size + 64, std::byte{0xa5});
    REQUIRE(try_assign(out, e, Scratch{std::span(memory).subspan(offset, size)}).ok());
    CHECK(std::count(memory.end() - 64, memory.end(), std::byte{0xa5}) == 64);
  }
}

TEST_CASE("steps go on from a buffer that is taller than they are") {
  const auto in = numbered(443, 128);
  const auto taps = numbered(1, 41);
  Tensor<i32, 2> out(403, 128);
  REQUIRE(try_assign(out, correlate(in * 3_c, taps.slice(0), axis<0>)).ok());
  const auto right = [&](Index y, Index x) {
    Index total = 0;
    for (Index k = 0; k < 41; ++k) total += Index{in(y + k, x)} * 3 * taps(0, k);
    return total;
  };
  CHECK(count_wrong(out, right) == 0);
}

TEST_CASE("steps may start at any phase of a repeat") {
  const auto in = numbered(100, 2000);
  const Tensor<i16> taps = {1, 20, 3, 40, 5, 60, 7};
  for (const Index factor : {3, 5, 7}) {
    Tensor<i32, 2> out(100 * factor - 6, 2000);
    out = correlate(repeat(in, factor, axis<0>), taps, axis<0>);
    const auto right = [&](Index y, Index x) {
      Index total = 0;
      for (Index k = 0; k < 7; ++k) total += Index{in((y + k) / factor, x)} * taps(k);
      return total;
    };
    CHECK(count_wrong(out, right) == 0);
  }
}

namespace {

// Element (i, j) is 512 i + j % 512, so that a row can be told from any other, and sums of them are exact.
Tensor<float, 2> numbered_rows(Index rows, Index columns) {
  Tensor<float, 2> x(rows, columns);
  for (Index i = 0; i < x.size(); ++i) {
    const Index number = i / columns * 512 + i % columns % 512;
    x.data()[i] = static_cast<float>(number);
  }
  return x;
}

// Under both `=` and try_assign, into rows that end at a guard page.
void expect_rows(const auto& e, const std::function<float(Index, Index)>& expected) {
  const Shape<2> shape = shape_of(e);
  for (const bool allocates : {true, false}) {
    const GuardedMemory memory(static_cast<std::size_t>(shape.size()) * sizeof(float), Guard::After);
    const auto out = view(reinterpret_cast<float*>(memory.data()), shape);
    std::vector<std::byte> room(scratch_bytes(out, e));
    allocates ? assign(out, e) : void(REQUIRE(try_assign(out, e, Scratch{room}).ok()));
    Index wrong = 0;
    for (Index i = 0; i < shape.size(); ++i) wrong += out.data()[i] != expected(i / shape[1], i % shape[1]);
    INFO(shape, allocates ? " under =" : " under try_assign");
    CHECK(wrong == 0);
  }
}

// The row of `count` that a mirror shows. It shows the end rows twice if `repeated` is 1.
Index mirrored(Index row, Index count, Index repeated) {
  while (row < 0 || row >= count) row = row < 0 ? -row - repeated : 2 * (count - 1) + repeated - row;
  return row;
}

}  // namespace

TEST_CASE("a border that folds between steps of long rows") {
  const auto x = numbered_rows(18, 12759);
  expect_rows(pad(x, 8, 22, symmetric, axis<0>), [&](Index i, Index j) { return x(mirrored(i - 8, 18, 1), j); });
  const auto two = numbered_rows(2, 5009);
  expect_rows(pad(two, 7, 18, reflect, axis<0>), [&](Index i, Index j) { return two(mirrored(i - 7, 2, 0), j); });
  const auto four = numbered_rows(4, 2696);
  expect_rows(pad(four * 2, 10, 165, symmetric, axis<0>),
              [&](Index i, Index j) { return 2 * four(mirrored(i - 10, 4, 1), j); });
  const auto one = numbered_rows(1, 8192);
  expect_rows(pad(one, 3, 8, replicate, axis<0>), [&](Index /*i*/, Index j) { return one(0, j); });
}

TEST_CASE("a long filter down a periodic border") {
  const auto x = numbered_rows(214, 512);
  Tensor<float> taps(131);
  taps(0) = 1;
  taps(65) = -3;
  taps(130) = 5;
  expect_rows(correlate(pad(x * 2, 65, 65, periodic, axis<0>), taps, axis<0>), [&](Index i, Index j) {
    return 2 * x((i + 214 - 65) % 214, j) - 6 * x(i, j) + 10 * x((i + 65) % 214, j);
  });
}

TEST_CASE("a decimated repeat moves unevenly from step to step") {
  const auto x = numbered_rows(480, 640);
  expect_rows(decimate(repeat(x, 11, axis<0>), 9, axis<0>), [&](Index i, Index j) { return x(i * 9 / 11, j); });
}

TEST_CASE("a running sum inside a border, in segments for threads") {
  Tensor<double, 2> x(4, 1024);
  x = 1;
  const Tensor<i16> taps = {1, 1, 1, 1, 1};
  Tensor<double, 2> out(4, 1024);
  const auto in_turn = [](int count, const auto& task) {
    for (int part = 0; part < count; ++part) task(part);
  };
  assign(out, correlate(pad(cumsum(cumsum(x, axis<0>), axis<0>), 2, 2, periodic), taps), in_turn);
  CHECK(all_of(out == 5 * (index<0>() + 1) * (index<0>() + 2) / 2));
}

TEST_CASE("a cubic resize of small pixels reads nothing past the last") {
  const harness::GuardedMemory memory(9 * sizeof(float), harness::Guard::After);
  auto pixels = view(reinterpret_cast<float*>(memory.data()), Shape{3, 3});
  pixels = 2;
  const Tensor<float, 2> some = resize(pixels, Shape{11}, Interpolation::Cubic, axes<0>).slice(range(3, 6));
  CHECK(all_of(some == 2));
}

TEST_CASE("a strip that lies in a constant border leaves its rings idle") {
  Tensor<i32, 2> x(8, 14118);
  x = 2;
  const auto rows = pad(decimate(repeat(x, 10, axis<0>), 8, axis<0>), 4, 1, replicate, axis<0>);
  const Tensor<i64, 2> out = pad(rows, 411, 3055, 0, axis<1>) + 1;
  CHECK(all_of(out == select(index<1>() >= 411 && index<1>() < 411 + 14118, 3, 1)));
}

TEST_CASE("a border around the channels of many small pixels") {
  constexpr Index count = 1001;
  const GuardedMemory memory(3 * count, Guard::After);
  const auto rgb = view(reinterpret_cast<u8*>(memory.data()), Shape{count, 3});
  rgb = (index<0>() * 7 + index<1>() * 50) % 251;
  const Tensor<u8, 2> rgba = pad(rgb, 0, 1, 255, axis<1>);
  CHECK(count_wrong(rgba, [&](Index i, Index k) { return k == 3 ? 255 : rgb(i, k); }) == 0);
  const Tensor<u8, 2> wide = pad(flip(rgb, axis<0>), 1, 1, reflect, axis<1>);
  CHECK(count_wrong(wide, [&](Index i, Index k) { return rgb(count - 1 - i, mirrored(k - 1, 3, 0)); }) == 0);
}

TEST_CASE("borders at the root are drawn around their operand, in the destination") {
  const auto x = numbered_rows(5, 300);
  const auto framed = pad(x * 2, 2, 1, symmetric, axes<0, 1>);
  CHECK(mentions(explain(Tensor<float, 2>(), framed), "around it in the destination"));
  expect_rows(framed, [&](Index i, Index j) { return 2 * x(mirrored(i - 2, 5, 1), mirrored(j - 2, 300, 1)); });
  const auto tall = numbered_rows(400, 300);
  expect_rows(pad(reduce_max(tall * 2, axis<0>), 3, 3, replicate, axis<0>),
              [&](Index /*i*/, Index j) { return 2 * tall(399, j); });
}
