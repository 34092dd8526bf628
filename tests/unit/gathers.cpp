// arange, lookup of several indices, stack, interleave and reshape. The random trees try the last three in every
// layout.
#include <limits>

#include "support/check.hpp"
#include "support/guarded_memory.hpp"

namespace {

template <class T, int Rank>
Tensor<T, Rank> random_values(const Shape<Rank>& shape, Random& random) {
  Tensor<T, Rank> x(shape);
  for (T& value : x) value = static_cast<T>(random.bits());
  return x;
}

// Whether each element is expected(i, j[, k]).
template <class T, int Rank>
bool follows(const Tensor<T, Rank>& found, const auto& expected) {
  const Index items = Rank == 3 ? found.shape()[Rank - 1] : 1;
  const Index columns = found.shape()[1];
  for (Index at = 0; at < found.size(); ++at) {
    if (found.data()[at] != expected(at / items / columns, at / items % columns, at % items)) return false;
  }
  return true;
}

}  // namespace

TEST_CASE("arange counts, and broadcasts as a tensor of its length would") {
  expect(eval(arange(4)), {0, 1, 2, 3});
  CHECK(eval(arange(0)).empty());
  CHECK(eval(arange(-3)).empty());
  Tensor<i64, 2> out(2, 3);
  for (const Index columns : {1, 3}) {
    out = arange(2).slice(all, new_axis) * 3'000'000'000 + arange(columns);
    CHECK(follows(out, [&](Index y, Index x, Index) { return y * 3'000'000'000 + x % columns; }));
  }
  Tensor<i64> row(3);
  expect_failure(try_assign(row, arange(4)), ErrorCode::ShapeMismatch);
  expect_failure(try_assign(row, arange(~u64{0})), ErrorCode::BadArgument, {"arange", "2^31"});
  row = arange(Index{1} << 31).slice(range(from_end(3), from_end(0)));
  expect(row, {2147483645, 2147483646, 2147483647});
  CHECK(sum(arange(100'000)) == 4'999'950'000);
}

TEST_CASE("lookup clamps each index, in a table of any layout") {
  Random random(1);
  constexpr i64 wild[] = {std::numeric_limits<i64>::min(), std::numeric_limits<i64>::max(), -1, i64{1} << 32, 256};
  for (const Guard guard : {Guard::Before, Guard::After}) {
    const GuardedMemory memory(sizeof(i16) * 5 * 300, guard);
    const auto entries = view(reinterpret_cast<i16*>(memory.data()), Shape{5, 300});
    for (const auto& table : {entries, entries.permute(1, 0), flip(entries, axis<0>).slice(all, range(1, 300, 2))}) {
      const Shape size{3, random.between(1, 200)};
      Tensor<i64, 2> i(size);
      for (i64& value : i) value = random.one_in(4) ? wild[random.between(0, 4)] : random.between(0, table.shape()[0]);
      const auto j = random_values<u8>(Shape{size[1]}, random);
      const Tensor<i32, 2> found = lookup(table, i, j - 9) * 2;
      CHECK(follows(found, [&](Index y, Index x, Index) {
        return 2 * table(std::clamp<i64>(i(y, x), 0, table.shape()[0] - 1),
                         std::clamp<i64>(j(x) - 9, 0, table.shape()[1] - 1));
      }));
    }
  }
  Tensor<std::complex<float>, 3> cube(2, 2, 2);
  cube(1, 0, 1) = {3, 4};
  CHECK(eval(lookup(cube, Tensor<i8>{9}, -5, 1))(0) == std::complex<float>(3, 4));
}

TEST_CASE("lookup of several indices sees overlap, and an empty table") {
  Tensor<u8, 2> table = arange(4).reshape(Shape{2, 2});
  const Tensor<u8, 2> i = (3 - arange(4)).reshape(Shape{2, 2});
  const auto reversed = [&](View<u8, 2> entries) { return lookup(entries, i >> 1, i & 1); };
  expect_failure(try_assign(table, reversed(table)), ErrorCode::Overlap);
  expect_failure(try_assign(table, reversed(table.slice(range(0, 0)))), ErrorCode::BadArgument, {"lookup"});
  table = reversed(table);
  expect(table, {3, 2, 1, 0});
}

TEST_CASE("stack and interleave nest, and take a common type") {
  Random random(2);
  for (const Shape<2> size : {Shape{1, 1}, Shape{3, 17}, Shape{2, 64}, Shape{70, 333}}) {
    const auto a = random_values<u8>(size, random);
    const auto b = random_values<u8>(size, random);
    const auto c = random_values<i8>(size, random);
    const auto cells = [](const auto& p, const auto& q, const auto& r, const auto& s) {
      return interleave(axis<0>, interleave(axis<1>, p, q), interleave(axis<-1>, r, s));
    };
    const Tensor<u8, 3> mosaic = stack(axis<-1>, cells(a, b, b, b), cells(b, a, b, b), cells(b, b, a, b));
    REQUIRE(mosaic.shape() == Shape{2 * size[0], 2 * size[1], 3});
    CHECK(follows(mosaic, [&](Index y, Index x, Index k) { return (y % 2 * 2 + x % 2 == k ? a : b)(y / 2, x / 2); }));
    const Tensor<i16, 3> planes = stack(axis<0>, interleave(axis<1>, a, c), interleave(axis<1>, c, b));
    CHECK(follows(planes,
                  [&](Index k, Index y, Index x) { return x % 2 != k ? c(y, x / 2) : +(k == 0 ? a : b)(y, x / 2); }));
    const Tensor<u8, 3> pairs = interleave(axis<0>, stack(axis<1>, a, b), stack(axis<1>, b, a));
    CHECK(follows(pairs, [&](Index y, Index k, Index x) { return (y % 2 == k ? a : b)(y / 2, x); }));
  }
  const Tensor<float> x = {1, 2};
  expect(eval(interleave(axis<0>, interleave(axis<0>, x, -x), interleave(axis<0>, arange(2), x * 4))),
         {1, 0, -1, 4, 2, 1, -2, 8});
  const Tensor<std::complex<double>> z = {{1, 2}};
  CHECK(eval(stack(axis<0>, z, conj(z)))(1, 0) == std::complex<double>(1, -2));
  Tensor<float> out(4);
  expect_failure(try_assign(out, interleave(axis<0>, x, out)), ErrorCode::ShapeMismatch, {"one shape"});
}

TEST_CASE("a narrowing has the same values beneath stack and interleave") {
  Random random(3);
  const auto a = random_values<i16>(Shape{5, 70}, random);
  const auto b = random_values<u8>(Shape{5, 70}, random);
  const auto both = pad(stack(axis<2>, a, b * 2 + 1), 1, 0, replicate, axis<0>);
  const Tensor<u8, 3> narrowed = (both + 3) >> 2;
  CHECK(follows(narrowed, [&](Index y, Index x, Index k) {
    y = std::max<Index>(y - 1, 0);
    return std::clamp(((k == 0 ? a(y, x) : b(y, x) * 2 + 1) + 3) >> 2, 0, 255);
  }));
  const Tensor<u8> bytes = {1, 2};
  expect(eval<u8>(interleave(axis<0>, bytes, ~bytes).reshape(Shape{2, 2})), {1, 254, 2, 253});
  const Tensor<i32> large = {33'554'434};
  expect(eval<i32>(stack(axis<0>, large * 0.5F, large * 0.25F).reshape(Shape{2})), {16'777'217, 8'388'608});
}

TEST_CASE("operands in turns share their shifted views of one mosaic") {
  for (const Guard guard : {Guard::Before, Guard::After}) {
    for (const Shape<2> size : {Shape{3, 129}, Shape{4, 300}, Shape{301, 1101}}) {
      const GuardedMemory memory(static_cast<std::size_t>(size.size()), guard);
      const auto mosaic = view(reinterpret_cast<u8*>(memory.data()), size);
      const auto at = [&](Index y, Index x) {
        return mosaic.slice(range(y, y + size[0] - 2, 2), range(x, x + size[1] - 2, 2));
      };
      // Without the view at (0, 0), the box around the others would start before all of them.
      for (const Index shift : {1, 0}) {
        const auto turns = interleave(axis<1>, (at(0, 2) + at(2, 0)) / 2_c, max(at(shift, shift), at(2, 2)), at(2, 2));
        Tensor<u8, 2> found(shape_of(turns));
        REQUIRE(try_assign(found, turns).ok());
        CHECK(follows(found, [&](Index y, Index x, Index) {
          const auto neighbour = [&](Index down, Index right) { return mosaic(2 * y + down, x / 3 * 2 + right); };
          return x % 3 == 0 ? (neighbour(0, 2) + neighbour(2, 0)) / 2
                            : std::max(neighbour(2, 2), x % 3 == 1 ? neighbour(shift, shift) : u8{0});
        }));
      }
    }
  }
}

TEST_CASE("filters between two interleaves") {
  static constexpr int taps[] = {1, 6, 1};
  static constexpr int slope[] = {-1, 0, 1};
  Random random(4);
  const auto a = random_values<u8>(Shape{40, 300}, random);
  const auto b = random_values<i8>(Shape{40, 300}, random);
  const auto rows = interleave(axis<0>, a, a + b);
  const Tensor<i16, 2> found = interleave(axis<1>, correlate<taps>(rows), correlate<slope>(rows));
  REQUIRE(found.shape() == Shape{80, 596});
  CHECK(follows(found, [&](Index y, Index x, Index) {
    const auto at = [&](Index k) { return a(y / 2, x / 2 + k) + y % 2 * b(y / 2, x / 2 + k); };
    return x % 2 == 0 ? at(0) + 6 * at(1) + at(2) : at(2) - at(0);
  }));
}

TEST_CASE("reshape of an expression is row-major") {
  const Tensor<i32, 2> x = arange(6).reshape(Shape{2, 3});
  expect(x, {0, 1, 2, 3, 4, 5});
  const auto turned = (x + 1).permute(1, 0);
  expect(eval(turned.reshape(Shape{2, 3})), {1, 4, 2, 5, 3, 6});
  Tensor<i32, 2> out(2, 3);
  expect_failure(try_assign(out, turned.reshape(Shape{2, 2})), ErrorCode::ShapeMismatch, {"reshape"});
  expect_failure(try_assign(out, turned.reshape(Shape{-2, -3})), ErrorCode::BadArgument, {"negative"});
  CHECK(eval(arange(0).reshape(Shape{5, 0})).shape() == Shape{5, 0});
}
