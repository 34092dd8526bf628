// The result is as if every input had been read before anything was written.
#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include "support/check.hpp"
#include "support/placement.hpp"

namespace {

constexpr Index buffer_length = 3300;

// Some view of the buffer with this shape, and where its elements lie.
struct RandomView {
  RandomView(std::vector<i16>& buffer, const Dims& shape, Random& random) {
    const Dims strides = strides_for(shape, static_cast<Layout>(random.between(0, layout_count - 1)), random);
    positions = exact::offsets(shape, strides);
    const auto [lowest, highest] = std::ranges::minmax(positions);
    const Index room = buffer_length - (highest - lowest) - 1;
    const Index origin = random.between(0, std::min<Index>(room, random.one_in(2) ? 3 : 300)) - lowest;
    for (Index& position : positions) position += origin;
    elements.rebind(view(buffer.data() + origin, Shape{shape[0], shape[1]}, Strides{strides[0], strides[1]}));
  }

  View<i16, 2> elements;
  Dims positions;
};

template <class T>
std::vector<T> counting(Index length) {
  std::vector<T> values(static_cast<std::size_t>(length));
  std::iota(values.begin(), values.end(), T{});
  return values;
}

}  // namespace

TEST_CASE("random overlapping views agree with copying the inputs first") {
  Random random(1);
  const std::vector<i16> before = counting<i16>(buffer_length);
  int refused = 0;
  constexpr int trials = 3000;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<i16> buffer = before;
    const Dims shape = {random.between(1, 3), random.between(1, random.one_in(2) ? 4 : 70)};
    const RandomView out(buffer, shape, random);
    const RandomView a(buffer, shape, random);
    const RandomView b = random.one_in(2) ? out : RandomView(buffer, shape, random);
    std::vector<i16> expected = before;
    for (std::size_t i = 0; i < out.positions.size(); ++i) {
      expected.begin()[out.positions[i]] = static_cast<i16>(-a.positions[i] * 3 - b.positions[i] - 1);
    }

    INFO("trial ", trial);
    const auto formula = -a.elements * 3_c - b.elements - 1_c;
    REQUIRE(validate(out.elements, formula).ok());
    if (const Result result = try_assign(out.elements, formula); !result.ok()) {
      ++refused;
      REQUIRE(result.code() == ErrorCode::Overlap);
      REQUIRE(buffer == before);
      out.elements = formula;
    }
    REQUIRE(buffer == expected);
  }
  CHECK((refused > trials / 10 && refused < trials * 9 / 10));
}

TEST_CASE("in place needs no temporary, and changes each element once at every length") {
  for (Index length = 0; length < 300; ++length) {
    std::vector<i16> buffer = counting<i16>(length);
    const auto v = view(buffer);
    REQUIRE(try_assign(v, v + v + 1_c).ok());
    for (Index i = 0; i < length; ++i) REQUIRE(v(i) == 2 * i + 1);
  }
}

TEST_CASE("a plain copy between shifted rank-1 views needs no temporary") {
  for (const Index shift : {-70, -1, 1, 70}) {
    std::vector<i16> buffer = counting<i16>(400);
    const auto out = view(buffer).slice(range(100, 300));
    REQUIRE(try_assign(out, view(buffer).slice(range(100 + shift, 300 + shift))).ok());
    for (Index i = 0; i < 200; ++i) REQUIRE(out(i) == 100 + shift + i);
  }
}

TEST_CASE("disjoint rectangles and different channels need no temporary") {
  std::vector<i16> buffer = counting<i16>(12);
  const auto image = view(buffer.data(), Shape{3, 4});
  CHECK(try_assign(image.slice(all, range(0, 2)), -image.slice(all, range(2, 4))).ok());
  CHECK(try_assign(image.slice(range(1, 3), range(2, 4)), -image.slice(range(0, 2), range(0, 2))).ok());
  expect(buffer, {-2, -3, 2, 3, -6, -7, 2, 3, -10, -11, 6, 7});

  auto [a, b, c, d] = channels<4>(image);
  CHECK(try_assign(b, a + b + d).ok());
  CHECK(try_assign(std::tie(a, c), std::tuple(c, a)).ok());
  expect(buffer, {2, -2, -2, 3, 2, -10, -6, 3, 6, -14, -10, 7});
}

TEST_CASE("the same memory is not the same elements") {
  Tensor<i16, 2> square(2, 2);
  std::iota(square.begin(), square.end(), i16{1});
  expect_failure(try_assign(square, square.permute(1, 0)), ErrorCode::Overlap);
  expect_failure(try_assign(square, square + square.slice(0)), ErrorCode::Overlap);
  expect_throw([&] { assign(square, square.permute(1, 0), Window(square.shape())); }, ErrorCode::Overlap);
  expect(square, {1, 2, 3, 4});
  expect(square = square.permute(1, 0), {1, 3, 2, 4});
  expect(square += square.slice(0), {2, 6, 3, 7});

  std::vector<u16> words(100, 0x0201);
  view(words) = view(reinterpret_cast<const u8*>(words.data()), Shape{100});
  for (std::size_t i = 0; i < words.size(); ++i) REQUIRE(words[i] == 1 + i % 2);
}

TEST_CASE("filters, tables and reductions read their own destination as it was") {
  std::vector<i32> buffer = counting<i32>(700);
  const auto v = view(buffer);
  const Tensor<i8> taps = {1, 0, 1};
  v = correlate(pad(v, 1, 1, 0), taps);
  for (Index i = 1; i < 699; ++i) REQUIRE(v(i) == 2 * i);

  std::iota(buffer.begin(), buffer.end(), 0);
  v = lookup(v, 699 - v);
  for (Index i = 0; i < 700; ++i) REQUIRE(v(i) == 699 - i);

  const auto rows = v.reshape(Shape{7, 100});
  rows = reduce_max(rows, axis<0>) - rows;
  for (Index i = 0; i < 700; ++i) REQUIRE(v(i) == i / 100 * 100);
}

TEST_CASE("several outputs are all computed from the old values") {
  std::vector<i16> buffer = counting<i16>(301);
  auto front = view(buffer).slice(range(0, 150));
  auto back = view(buffer).slice(range(151, 301));
  assign(std::tie(front, back), std::tuple(view(buffer).slice(range(150, 300)), front));
  for (Index i = 0; i < 150; ++i) REQUIRE((front(i) == 150 + i && back(i) == i));
}

TEST_CASE("views that share a single byte overlap, and neighbours do not") {
  std::vector<u8> buffer = counting<u8>(256);
  const auto part = [&](Index first) { return view(buffer).slice(range(first, first + 100)); };
  expect_failure(try_assign(part(99), part(0) + 1), ErrorCode::Overlap);
  expect_failure(try_assign(part(0), part(99) + 1), ErrorCode::Overlap);
  CHECK(buffer == counting<u8>(256));
  CHECK(try_assign(part(100), part(0) + 1).ok());
  CHECK(try_assign(part(0), part(100) + 1).ok());
  CHECK(buffer[99] == 101);
}
