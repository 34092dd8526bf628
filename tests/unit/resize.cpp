// resize, beside its definition in long double.
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "support/check.hpp"

namespace {

using Exact = long double;

// How much of output i of m is input k of n.
Exact share(Interpolation interpolation, Index n, Index m, Index i, Index k) {
  const Exact scale = Exact(n) / m;
  if (interpolation == Interpolation::Nearest) return k == (2 * i + 1) * n / (2 * m) ? 1 : 0;
  if (interpolation == Interpolation::Area)
    return std::max<Exact>(std::min<Exact>(k + 1, (i + 1) * scale) - std::max<Exact>(k, i * scale), 0) / scale;
  if (interpolation == Interpolation::Cubic) {
    Exact total = 0;
    for (Index j = k == 0 ? -2 : k; j <= (k == n - 1 ? n + 1 : k); ++j) {
      const Exact d = std::abs((i + 0.5L) * scale - 0.5L - j);
      total += d < 1 ? (1.5L * d - 2.5L) * d * d + 1 : d < 2 ? ((2.5L - 0.5L * d) * d - 4) * d + 2 : 0;
    }
    return total;
  }
  return std::max<Exact>(1 - std::abs(std::clamp<Exact>((i + 0.5L) * scale - 0.5L, 0, n - 1) - k), 0);
}

// Of values laid out as outer x n x inner.
std::vector<Exact> resized(const std::vector<Exact>& x, Interpolation interpolation, Index n, Index m, Index inner) {
  const Index outer = std::ssize(x) / n / inner;
  std::vector<Exact> result(static_cast<std::size_t>(outer * m * inner));
  for (Index i = 0; i < m; ++i) {
    for (Index k = std::max<Index>(i * n / m - 2, 0); k < std::min((i + 1) * n / m + 3, n); ++k) {
      const Exact weight = share(interpolation, n, m, i, k);
      for (Index j = 0; j < outer * inner; ++j)
        result.data()[(j / inner * m + i) * inner + j % inner] +=
            weight * x.data()[(j / inner * n + k) * inner + j % inner];
    }
  }
  return result;
}

struct Sizes {
  Shape<3> from;
  Shape<2> to;
};
const Sizes sizes[] = {{{1, 1, 1}, {3, 70}},      {{40, 150, 1}, {15, 56}}, {{33, 47, 3}, {50, 101}},
                       {{64, 90, 3}, {24, 33}},   {{9, 30, 2}, {9, 11}},    {{12, 21, 4}, {5, 40}},
                       {{7, 5, 70}, {3, 8}},      {{5, 700, 1}, {2, 3}},    {{2, 40000, 1}, {1, 2}},
                       {{3, 2000, 3}, {4, 3001}}, {{90, 9, 1}, {2, 9}}};

using Interpolations = std::initializer_list<Interpolation>;

// Returns a hash of the results.
template <class T>
u64 check_resize(Exact lowest, Exact highest, Exact tolerance,
                 Interpolations interpolations = {Interpolation::Nearest, Interpolation::Linear, Interpolation::Area}) {
  Random random(1);
  u64 hash = 0;
  for (const auto& [from, to] : sizes) {
    Tensor<T, 3> x(from);
    for (T& value : x) {
      const auto steps = static_cast<double>(random.between(0, 1024));
      value = static_cast<T>(static_cast<double>(lowest) + static_cast<double>(highest - lowest) / 1024 * steps);
    }
    for (const auto interpolation : interpolations) {
      INFO(from, " to ", to, " by ", static_cast<int>(interpolation));
      const auto rows = resized({x.begin(), x.end()}, interpolation, from[0], to[0], from[1] * from[2]);
      const auto expected = resized(rows, interpolation, from[1], to[1], from[2]);
      const Tensor<T, 3> found = resize(x, to, interpolation);
      REQUIRE(found.shape() == Shape{to[0], to[1], from[2]});
      Exact worst = 0;
      for (Index i = 0; i < found.size(); ++i) {
        worst = std::max(
            worst, std::abs(found.data()[i] - std::clamp<Exact>(expected.data()[i], std::numeric_limits<T>::lowest(),
                                                                std::numeric_limits<T>::max())));
        hash = (hash ^ std::bit_cast<u64>(static_cast<double>(found.data()[i]))) * 0x9e3779b97f4a7c15 + (hash >> 40);
      }
      CHECK(worst <= tolerance);

      // Computed operands, other layouts and windows take other paths, to the same bits.
      Tensor<T, 3> turned(from[2], to[1], to[0]);
      const auto out = turned.permute(2, 1, 0);
      const auto computed = resize(max(x, x), to, interpolation);
      std::vector<std::byte> room(scratch_bytes(out, computed));
      for (int part = 0; part < 3; ++part)
        REQUIRE(try_assign(out, computed, Window(out.shape()).split(part, 3), Scratch{room}).ok());
      CHECK(std::ranges::equal(out, found));
    }
  }
  return hash;
}

}  // namespace

TEST_CASE("resize keeps integers within 1 of its definition, with the same bits everywhere") {
  CHECK(check_resize<u8>(0, 255, 0.501) == 0x4332f60a906bcacb);
  CHECK(check_resize<i16>(-32768, 32767, 0.6) == 0xc1de5c2ceaf38b4b);
  CHECK(check_resize<i32>(-2e9, 2e9, 0.501) == 0xa5d661f918e0c10a);
  CHECK(check_resize<i64>(-0x1p44, 0x1p44, 0.6) == 5506491335650915215U);
}

TEST_CASE("resize of floats is close to its definition, with the same bits everywhere") {
  CHECK(check_resize<float>(-1, 1, 3e-7) == 0xd13d1c2992e763ee);
  CHECK(check_resize<double>(-1, 1, 1e-15) == 0x1b7787d5a2d4153d);
}

TEST_CASE("a cubic resize is close to its definition, and holds integers within their type") {
  CHECK(check_resize<u8>(0, 255, 0.501, {Interpolation::Cubic}) == 8658010824402079659U);
  CHECK(check_resize<i32>(-2e9, 2e9, 0.501, {Interpolation::Cubic}) == 8030284105208103545U);
  CHECK(check_resize<i64>(-0x1p44, 0x1p44, 0.6, {Interpolation::Cubic}) == 2163447670772647476U);
  CHECK(check_resize<float>(-1, 1, 5e-7, {Interpolation::Cubic}) == 1720937836470396607U);
  CHECK(check_resize<double>(-1, 1, 1e-14, {Interpolation::Cubic}) == 773594462264610823U);
  expect(eval(resize(Tensor<u8>{0, 0, 255, 255}, Shape{8}, Interpolation::Cubic)), {0, 0, 0, 52, 203, 255, 255, 255});
}

TEST_CASE("resize gives each named axis its length, and the same bits in any layout") {
  Tensor<float, 3> x(3, 5, 17);
  Random random(2);
  for (float& value : x) value = static_cast<float>(random.between(-99, 99)) / 7;
  for (const Index width : {9, 40, 150, 1921}) {
    for (const auto interpolation : {Interpolation::Linear, Interpolation::Area, Interpolation::Cubic}) {
      const Tensor<float, 3> planes = resize(x, Shape{width, 7}, interpolation, axes<-1, 1>);
      REQUIRE(planes.shape() == Shape{3, 7, width});
      const Tensor<float, 3> pixels = resize(eval(x.permute(1, 2, 0)), Shape{7, width}, interpolation);
      CHECK(std::ranges::equal(planes, pixels.permute(2, 0, 1)));
    }
  }
}

namespace {

template <class T>
void check_constants(std::initializer_list<T> constants) {
  std::vector<Sizes> all_sizes(std::begin(sizes), std::end(sizes));
  all_sizes.push_back({{1, 100, 1}, {1, 33}});
  for (const auto& [from, to] : all_sizes) {
    for (const T value : constants) {
      Tensor<T, 3> x(from);
      std::ranges::fill(x, value);
      for (const auto interpolation :
           {Interpolation::Nearest, Interpolation::Linear, Interpolation::Area, Interpolation::Cubic}) {
        INFO(value, " from ", from, " to ", to, " by ", static_cast<int>(interpolation));
        const Tensor<T, 3> found = resize(x, to, interpolation);
        CHECK(std::count(found.data(), found.data() + found.size(), value) == found.size());
      }
    }
  }
}

}  // namespace

TEST_CASE("resize keeps a constant") {
  check_constants<float>({1, -0.1F, 3e38F, 1e-45F, HUGE_VALF});
  check_constants<double>({1, 0.7, -1e308});
  check_constants<u8>({255});
  check_constants<i16>({-32768});
  check_constants<i32>({2'147'483'647});
}

TEST_CASE("resize is exact beyond double, and spreads no infinity further than its footprint") {
  constexpr u64 top = ~u64{0};
  const Tensor<u64> middle = resize(Tensor<u64>{top, top - 4}, Shape{4});
  CHECK(std::ranges::equal(middle, std::array{top, top - 1, top - 3, top - 4}));
  constexpr float infinity = std::numeric_limits<float>::infinity();
  expect(eval(resize(Tensor<float>{1, infinity, 3}, Shape{3})), {1, infinity, 3});
  CHECK(std::isnan(eval(resize(Tensor<float>{1, std::nanf(""), 3}, Shape{1}, Interpolation::Area))(0)));
  CHECK(eval(resize(Tensor<c64>{{1, 2}, {3, 6}}, Shape{1}, Interpolation::Area))(0) == c64(2, 4));
}

TEST_CASE("resize names a bad size") {
  Tensor<u8> out(3);
  expect_failure(try_assign(out, resize(Tensor<u8>(0), Shape{3})), ErrorCode::BadArgument, {"resize", "nothing"});
  expect_failure(try_assign(out, resize(out, Shape{-1})), ErrorCode::BadArgument, {"resize", "-1"});
  expect_failure(try_assign(out, resize(out, Shape{3}, Interpolation{9})), ErrorCode::BadArgument, {"Interpolation"});
  CHECK(eval(resize(out, Shape{0})).empty());
}
