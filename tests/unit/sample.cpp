// sample, beside its definition in long double. The random trees try it in other layouts and schedules.
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "support/check.hpp"
#include "support/guarded_memory.hpp"

namespace {

using Precise = long double;

constexpr Interpolation interpolations[] = {Interpolation::Nearest, Interpolation::Linear, Interpolation::Cubic};
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

enum class Edge { Fill, Replicate, Reflect, Symmetric, Periodic };
constexpr float fill = -3;

Precise weight_at(Interpolation interpolation, Precise offset) {
  const Precise d = std::abs(offset);
  if (interpolation == Interpolation::Nearest) return offset > -0.5L && offset <= 0.5L ? 1 : 0;
  if (interpolation == Interpolation::Linear) return std::max<Precise>(1 - d, 0);
  return d < 1 ? (1.5L * d - 2.5L) * d * d + 1 : d < 2 ? ((2.5L - 0.5L * d) * d - 4) * d + 2 : 0;
}

Index period_of(Edge edge, Index n) {
  return edge == Edge::Periodic ? n : edge == Edge::Symmetric ? 2 * n : std::max<Index>(2 * n - 2, 1);
}

// Negative for the fill.
Index element_at(Edge edge, Index i, Index n) {
  if (edge == Edge::Fill) return i < n ? i : -1;
  if (edge == Edge::Replicate) return std::clamp<Index>(i, 0, n - 1);
  const Index period = period_of(edge, n);
  i = (i % period + period) % period;
  return i < n ? i : period - i - (edge == Edge::Symmetric ? 1 : 0);
}

struct Reference {
  std::vector<Precise> values;
  Shape<4> shape;
  Interpolation interpolation;
  Edge edge;

  // Of an item, from one axis on.
  Precise sampled(std::span<const double> at, Index item, int k = 0, Index first = 0, bool is_inside = true) const {
    if (k == 3) return is_inside ? values.data()[first * shape[3] + item] : fill;
    double c = std::isnan(at[0]) ? 0 : at[0];
    if (edge <= Edge::Replicate) c = std::clamp(c, -1e9, 1e9);
    if (edge > Edge::Replicate) c = std::isinf(c) ? 0 : std::fmod(c, static_cast<double>(period_of(edge, shape[k])));
    Precise total = 0;
    for (Index i = static_cast<Index>(std::floor(c)) - 1, end = i + 4; i < end; ++i) {
      const Index found = element_at(edge, i, shape[k]);
      if (const Precise weight = weight_at(interpolation, static_cast<Precise>(i) - c); weight != 0)
        total += weight * sampled(at.subspan(1), item, k + 1, first * shape[k] + found, is_inside && found >= 0);
    }
    return total;
  }
};

// Runs of coordinates that are inside, whole, near the edges, and wild.
template <class C>
Tensor<C, 2> coordinates_for(const Shape<4>& shape, Index count, Random& random) {
  constexpr float wild[] = {not_a_number, infinity, -infinity, 3e38F,  -3e38F,   0x1p31F,
                            -0x1p31F,     0x1p32F,  0x1p63F,   -1e-3F, 16777215, -0.0F};
  Tensor<C, 2> at(3, count);
  for (int k = 0; k < 3; ++k) {
    const Index last = shape[k] - 1;
    for (Index i = 0; i < count; ++i) {
      const Index run = i / 64 % 4;
      const Index margin = run < 2 ? 0 : 64 * (3 + 2 * last);
      at(k, i) = run == 1                       ? static_cast<C>(random.between(0, last))
                 : run == 3 && random.one_in(2) ? wild[random.between(0, std::ssize(wild) - 1)]
                                                : static_cast<C>(random.between(-margin, 64 * last + margin)) / 64;
    }
  }
  return at;
}

// A table of fewer than three sampled axes leads with lengths of 1, whose coordinates are 0.
template <class Found, class Table, class C>
void take_samples(Found& found, const Table& table, const Tensor<C, 2>& at, int axes, Interpolation interpolation,
                  auto border) {
  const auto z = at.slice(0);
  const auto y = at.slice(1);
  const auto x = at.slice(2);
  if (axes == 1) found = sample(table.slice(0, 0), std::tie(x), interpolation, border);
  if (axes == 2) found = sample(table.slice(0), std::tie(y, x), interpolation, border);
  if (axes == 3) found = sample(table, std::tie(z, y, x), interpolation, border);
}

// Returns a hash of the results.
template <class T, class C>
u64 check_samples(Index lowest, Index highest) {
  using Value = std::conditional_t<std::same_as<T, double>, double, float>;
  Random random(1);
  u64 hash = 0;
  for (int trial = 0; trial < 30; ++trial) {
    const int axes = trial % 3 + 1;
    const Index items = trial / 3 % 5 + 1 + (trial == 27 ? 140 : 0);
    Shape<4> shape = {1, 1, 1, items};
    for (int k = 3 - axes; k < 3; ++k) shape[k] = random.between(trial < 15 ? 2 : 1, trial < 15 ? 9 : 3);
    const GuardedMemory memory(static_cast<std::size_t>(shape.size()) * sizeof(T),
                               trial % 2 == 0 ? Guard::After : Guard::Before);
    const auto table = view(reinterpret_cast<T*>(memory.data()), shape);
    for (T& value : table) value = static_cast<T>(random.between(lowest, highest));
    Tensor<C, 2> at = coordinates_for<C>(shape, trial < 15 ? 256 + trial : 256 - trial, random);
    for (int k = 0; k < 3 - axes; ++k) std::ranges::fill(at.slice(k), 0);
    Reference reference = {{table.begin(), table.end()}, shape, {}, {}};
    for (const Interpolation interpolation : interpolations) {
      reference.interpolation = interpolation;
      Tensor<Value, 2> found(at.shape()[1], items);
      Tensor<Value, 2> by_neighbours(found.shape());
      const auto check_border = [&](Edge edge, auto border) {
        INFO(shape, " by ", static_cast<int>(interpolation), " with border ", static_cast<int>(edge));
        reference.edge = edge;
        take_samples(found, table, at, axes, interpolation, border);
        Index wrong = 0;
        for (Index i = 0; i < found.size(); i += 3) {
          const double point[] = {at(0, i / items), at(1, i / items), at(2, i / items)};
          const Precise error = std::abs(found.data()[i] - reference.sampled(point, i % items));
          wrong += error <= 8 * std::numeric_limits<Value>::epsilon() * static_cast<Value>(highest) ? 0 : 1;
        }
        CHECK(wrong == 0);
        for (const double value : found) hash = (hash ^ std::bit_cast<u64>(value)) * 0x9e3779b97f4a7c15 + (hash >> 40);

        // A table whose pixels are not adjacent takes the general way, to the same bits.
        Tensor<T, 4> wider(shape[0], shape[1], shape[2], items + 1);
        const auto apart = wider.slice(all, all, all, range(0, items));
        std::ranges::copy(table, apart.begin());
        take_samples(by_neighbours, apart, at, axes, interpolation, border);
        CHECK(std::memcmp(found.data(), by_neighbours.data(), static_cast<std::size_t>(found.size()) * sizeof(Value)) ==
              0);
      };
      check_border(Edge::Fill, fill);
      check_border(Edge::Replicate, replicate);
      check_border(Edge::Reflect, reflect);
      check_border(Edge::Symmetric, symmetric);
      check_border(Edge::Periodic, periodic);
    }
  }
  return hash;
}

}  // namespace

TEST_CASE("sample follows its definition at any coordinate, with the same bits everywhere") {
  CHECK(check_samples<u8, float>(0, 255) == 14291220907623416593U);
  CHECK(check_samples<i16, double>(-32768, 32767) == 4094965079895183059U);
  CHECK(check_samples<u16, float>(0, 65535) == 15716804586810586197U);
  CHECK(check_samples<float, float>(-999999, 999999) == 14835929782149809118U);
  CHECK(check_samples<double, double>(-999999, 999999) == 7465934964324312786U);
}

TEST_CASE("a neighbour of weight 0 is absent") {
  Tensor<float, 2> table(3, 70);
  Random random(2);
  for (float& value : table) value = static_cast<float>(random.between(-999, 999)) / 7;
  table(1, 5) = infinity;
  table(1, 6) = -infinity;
  table(2, 68) = not_a_number;
  table(0, 68) = 3e38F;
  const auto same = [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  for (const Interpolation interpolation : interpolations) {
    const auto identity = std::tuple(arange(3).slice(all, new_axis), arange(70));
    CHECK(std::ranges::equal(eval(sample(table, identity, interpolation, not_a_number)), table, same));
    CHECK(std::ranges::equal(eval(sample(table, identity, interpolation)), table, same));
  }
  const Tensor<float> peaks = {1, infinity, infinity, 3e38F, -3e38F};
  expect(eval(sample(peaks, std::tuple(Tensor<float>{0.5F, 1.5F, 2.5F, 3.5F}))), {infinity, infinity, infinity, 0});
}

TEST_CASE("sample takes expressions, scalars and a border of colours") {
  const Tensor<u8, 3> image = arange(12).reshape(Shape{2, 2, 3});
  const Tensor<u8> red = {255, 0, 0};
  const Tensor<float> x = {0.5F, 1.5F};
  expect(eval(sample(image * 2, std::tuple(1, x), Interpolation::Linear, red)), {15, 17, 19, 136.5, 10, 11});
  expect(eval(sample(x, std::tuple(Tensor<float>{0.49999997F, 0.5F}), Interpolation::Nearest)), {0.5, 1.5});
}

TEST_CASE("sample names a bad argument") {
  const Tensor<float, 2> table(2, 2);
  const Tensor<float> two(2);
  const Tensor<float> three(3);
  Tensor<float> out(2);
  expect_failure(try_assign(out, sample(table, std::tie(two, three))), ErrorCode::ShapeMismatch, {"coordinates"});
  expect_failure(try_assign(out, sample(table, std::tie(two, two), Interpolation::Area)), ErrorCode::BadArgument,
                 {"Cubic"});
  expect_failure(try_assign(out, sample(table, std::tie(two, two), Interpolation::Linear, three)),
                 ErrorCode::ShapeMismatch, {"border"});
  expect_failure(try_assign(out, sample(table.slice(range(0, 0)), std::tie(two, two))), ErrorCode::BadArgument,
                 {"nothing"});
  expect_failure(try_assign(out, sample(out, std::tie(two))), ErrorCode::Overlap);
}
