// scatter_add.
#include "samples.hpp"
#include "support/guarded_memory.hpp"

namespace {

// Every fourth position is anything at all, and the values end against a guard page.
template <class Total, class Position, class Value>
void check_scatter() {
  using Sum = std::conditional_t<std::floating_point<Total>, double, i64>;
  std::mt19937_64 random(sizeof(Position));
  for (const auto& [rows, count] : {std::pair<Index, Index>{5, 1100}, {100, 1}, {3000, 30}, {4, 0}}) {
    for (const Index width : {1, 2, 3, 4, 21}) {
      INFO(count, " rows of ", width, " into ", rows);
      auto positions = random_tensor<Position>(Shape{count}, random);
      for (Index n = 0; n < count; ++n) {
        if (n % 4 != 1) positions(n) = static_cast<Position>(static_cast<Index>(random() % 9) * rows / 7 - 1);
      }
      const auto drawn = random_tensor<Value>(Shape{count, width}, random);
      const GuardedMemory memory(static_cast<std::size_t>(drawn.size()) * sizeof(Value), Guard::After);
      auto* const values = reinterpret_cast<Value*>(memory.data());
      std::copy_n(drawn.data(), drawn.size(), values);

      Tensor<Total, 2> totals(rows, width);
      std::fill_n(totals.data(), totals.size(), 3);
      std::vector<Sum> sums(static_cast<std::size_t>(totals.size()), 3);
      for (Index n = 0; n < count; ++n) {
        if (std::cmp_less(positions(n), 0) || std::cmp_greater_equal(positions(n), rows)) continue;
        for (Index i = 0; i < width; ++i)
          sums.data()[static_cast<Index>(positions(n)) * width + i] += values[n * width + i];
      }
      scatter_add(totals, positions, view(values, drawn.shape()));
      CHECK(have_same_values(totals, std::vector<Total>(sums.begin(), sums.end())));
    }
  }
}

}  // namespace

TEST_CASE("scatter_add adds in order, and ignores any position outside") {
  check_scatter<float, i32, float>();
  check_scatter<double, u64, double>();
  check_scatter<i32, i8, u8>();
  check_scatter<float, i64, i16>();
}

TEST_CASE("scatter_add's values broadcast, and its totals lie anywhere") {
  const Tensor<i32> positions = {2, 0, 2, 7};
  Tensor<i32, 2> totals(2, 3);
  const auto turned = flip(totals.permute(1, 0), axis<1>);
  scatter_add(turned, positions, Tensor<i32>{1, 10});
  expect(totals, {10, 0, 20, 1, 0, 2});
  scatter_add(turned, positions - 1_c, positions.slice(all, new_axis) * 100_c);
  expect(totals, {10, 400, 20, 1, 400, 2});
  scatter_add(totals.slice(0), positions, -1);
  expect(totals, {9, 400, 18, 1, 400, 2});
  // All is read before anything is written.
  scatter_add(totals.slice(1), totals.slice(1), totals.slice(1));
  expect(totals, {9, 400, 18, 1, 401, 4});
}

TEST_CASE("scatter_add takes a long expression in pieces") {
  constexpr Index count = 200000;
  Tensor<i32> n(count);
  n = index<0>();
  Tensor<i64> totals(2);
  scatter_add(totals, n & 1_c, n * n);
  expect(totals, {1333313333400000, 1333333333300000});
}

TEST_CASE("only the last integer total must fit, and nothing is written if it does not") {
  Tensor<u8> bytes = {1, 250};
  const Tensor<i32> positions = {0, 1, 1};
  scatter_add(bytes, positions, Tensor<i32>{1, 1000, -995});
  expect_throw([&] { scatter_add(bytes, positions, 1); }, ErrorCode::TooWide, {"position 1"});
  expect(bytes, {2, 255});
  Tensor<u64> words = {0, ~u64{0} - 2};
  scatter_add(words, positions, Tensor<u64>{~u64{0}, 1, 1});
  CHECK((words(0) == ~u64{0} && words(1) == ~u64{0}));
  expect_throw([&] { scatter_add(words, positions, Tensor<u64>{0, 0, 1}); }, ErrorCode::TooWide);
  scatter_add(bytes, positions, Tensor<float>{0.5F, -0.4F, -0.4F});
  expect(bytes, {2, 254});
  expect_throw([&] { scatter_add(bytes, positions, Tensor<float>{NAN}); }, ErrorCode::TooWide);
}

TEST_CASE("scatter_add takes every kind of element") {
  const Tensor<i32> positions = {0, 0, 0};
  Tensor<half> halves = {half(2048.F)};
  scatter_add(halves, positions, 0.75F);
  CHECK(float(halves(0)) == 2050);
  Tensor<c64> points = {{1, 2}};
  scatter_add(points, positions, c64(1, -1));
  CHECK(points(0) == c64(4, -1));
  Tensor<qasymm8> levels(Shape{1}, Quantization{0.5F, 10});
  scatter_add(levels, positions, 2);
  expect(codes(levels), {12});
  Tensor<int24> samples = {int24(8388605)};
  expect_throw([&] { scatter_add(samples, positions, 1); }, ErrorCode::TooWide);
}

TEST_CASE("scatter_add refuses values of another shape, and totals that have no place") {
  const Tensor<i32> positions = {0, 1, 1};
  Tensor<float> totals(2);
  expect_throw([&] { scatter_add(totals, positions, Tensor<float>(2)); }, ErrorCode::ShapeMismatch, {"scatter_add"});
  expect_throw([&] { scatter_add(view(totals.data(), Shape{2}, Strides{0}), positions, Tensor<float>(3)); },
               ErrorCode::Overlap);
  expect_throw([&] { scatter_add(Tensor<float>(), positions, Tensor<float>(3)); }, ErrorCode::BadArgument, {"no size"});
}
