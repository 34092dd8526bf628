// Tensors, views and the two-byte floats, apart from any arithmetic.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "support/check.hpp"

namespace {

Tensor<i32, 2> numbered(Index rows, Index columns) {
  Tensor<i32, 2> t(rows, columns);
  std::iota(t.begin(), t.end(), 0);
  return t;
}

}  // namespace

TEST_CASE("a Tensor owns aligned, zeroed storage") {
  const Tensor<i16, 3> t(Shape{2, 3, 5});
  CHECK(reinterpret_cast<std::uintptr_t>(t.data()) % 64 == 0);
  CHECK(std::ranges::count(t, 0) == 30);
  expect(t.shape(), {2, 3, 5});
  expect(t.strides(), {15, 5, 1});
  expect(Tensor<i32>{3}, {3});
  expect(Tensor<i32>(3), {0, 0, 0});
  CHECK(Tensor<u8, 2>(0, 7).empty());
}

TEST_CASE("a shape that is negative or too large is refused") {
  constexpr Index large = Index{1} << 31;
  expect_throw([] { Tensor<u8, 2>(3, -1); }, ErrorCode::BadArgument, {"{3, -1}", "negative"});
  expect_throw([] { Tensor<u8, 3>(large, large, 4); }, ErrorCode::BadArgument, {"overflows"});
  expect_throw([] { Tensor<float, 2>(large, large); }, ErrorCode::BadArgument, {"overflows"});
  u16 element = 0;
  expect_throw([&] { view(&element, Shape{large, large}); }, ErrorCode::BadArgument, {"overflows"});
  expect_throw([&] { view(&element, Shape{large}, Strides{large << 4}); }, ErrorCode::BadArgument, {"spans"});
  expect_throw([&] { view(&element, Shape{1, 1}, BytePitch{3}); }, ErrorCode::BadArgument, {"pitch"});
}

TEST_CASE("views borrow ranges and pointers") {
  std::vector<i16> samples = {1, 2, 3, 4, 5, 6};
  const std::array<float, 2> pair = {7, 8};
  const View<const i16> whole = view(samples);
  CHECK(whole.data() == samples.data());
  expect(view(pair), {7, 8});
  expect(view(std::span(samples).last(2)), {5, 6});
  expect(view(samples.data(), Shape{2, 2}, BytePitch{8}), {1, 2, 5, 6});
  expect(view(samples.data() + 5, Shape{2, 3}, Strides{0, -2}), {6, 4, 2, 6, 4, 2});
}

TEST_CASE("slice, permute and reshape are views") {
  Tensor<i32, 2> t = numbered(3, 4);
  expect(t.slice(range(1, 3), range(0, 4, 3)), {4, 7, 8, 11});
  expect(t.slice(all, 2), {2, 6, 10});
  expect(t.slice(2), {8, 9, 10, 11});
  CHECK(t.slice(range(3, 3)).empty());
  expect(t.permute(1, 0).slice(range(0, 2)), {0, 4, 8, 1, 5, 9});
  expect(t.slice(all, range(0, 4, 2)).reshape(Shape{2, 3}).slice(1), {6, 8, 10});
  t.reshape(Shape{12})(5) = -1;
  CHECK(t(1, 1) == -1);
}

TEST_CASE("a bad slice, permutation or reshape is refused") {
  const Tensor<i32, 2> t = numbered(3, 4);
  expect_throw([&] { return t.slice(3); }, ErrorCode::BadArgument);
  expect_throw([&] { return t.slice(-1); }, ErrorCode::BadArgument);
  expect_throw([&] { return t.slice(all, range(0, 5)); }, ErrorCode::BadArgument);
  expect_throw([&] { return t.slice(range(2, 1)); }, ErrorCode::BadArgument);
  expect_throw([&] { return t.slice(range(0, 2, 0)); }, ErrorCode::BadArgument, {"step"});
  expect_throw([&] { return t.permute(1, 1); }, ErrorCode::BadArgument);
  expect_throw([&] { return t.reshape(Shape{13}); }, ErrorCode::ShapeMismatch, {"{3, 4}", "{13}"});
  expect_throw([&] { return t.permute(1, 0).reshape(Shape{12}); }, ErrorCode::BadArgument, {"copy"});
  expect_throw([&] { return channels<3>(t); }, ErrorCode::ShapeMismatch, {"{3, 4}"});
}

TEST_CASE("a copy takes shape, quantization and elements, and reallocates only for a new shape") {
  const Tensor<i32, 2> source = numbered(2, 2);
  Tensor<i32, 2> same(2, 2);
  const i32* const storage = same.data();
  same = source;
  CHECK(same.data() == storage);
  Tensor<i32, 2> other(5, 1);
  other = source;
  expect(other.shape(), {2, 2});
  expect(other, {0, 1, 2, 3});

  const Tensor<qasymm8> quantized(Shape{2}, Quantization{0.5F, 3});
  Tensor<qasymm8> copy(2);
  copy = quantized;
  CHECK(copy.quantization() == Quantization{0.5F, 3});
}

TEST_CASE("only a default-constructed Tensor takes the result's shape") {
  const Tensor<i32, 2> source = numbered(2, 2);
  Tensor<i32, 2> fresh;
  CHECK(validate(fresh, source + source).ok());
  expect_failure(try_assign(fresh, source + source), ErrorCode::ShapeMismatch);
  fresh = source + source;
  expect(fresh, {0, 2, 4, 6});
  Tensor<i32, 2> empty(0, 2);
  expect_throw([&] { empty = source + source; }, ErrorCode::ShapeMismatch, {"{0, 2}", "{2, 2}"});
  expect(shape_of(source.slice(0) + empty), {0, 2});
}

TEST_CASE("assigning to a View writes, and rebind repoints") {
  Tensor<i32, 2> t = numbered(3, 2);
  View<i32> v = t.slice(0);
  const View<i32> w = t.slice(2);
  assign(v, w);
  t.slice(1) = w;
  expect(t, {4, 5, 4, 5, 4, 5});
  v.rebind(w);
  v = 9;
  expect(t, {4, 5, 4, 5, 9, 9});
}

TEST_CASE_TEMPLATE("scalar conversions agree with the reference at every value and tie", T, half, bfloat16) {
  const exact::Type& type = exact::type_of<T>;
  Index wrong = 0;
  for (unsigned bits = 0; bits < 65536; ++bits) {
    const T value = T::from_bits(static_cast<u16>(bits));
    const double expected = exact::number_of(value).real;
    wrong +=
        std::isnan(expected) ? !std::isnan(float(value)) : float(value) != expected || T(float(value)).bits() != bits;
  }
  const Pool ties = values_at_ties(exact::type_of<double>, type);
  for (const exact::Number& x : *ties) wrong += float(T(x.real)) != exact::nearest(type, x.real);
  for (const exact::Number& n : *values_of(exact::type_of<i64>)) {
    wrong += float(T(n.whole.low_bits<i64>())) != exact::nearest(type, n.whole);
  }
  CHECK(wrong == 0);
}

TEST_CASE("numeric_limits of half and bfloat16") {
  using Half = std::numeric_limits<half>;
  using Brain = std::numeric_limits<bfloat16>;
  expect(std::array{Half::max(), Half::lowest(), Half::min(), Half::denorm_min(), Half::epsilon()},
         {65504, -65504, 0x1p-14, 0x1p-24, 0x1p-10});
  expect(std::array{Brain::max(), Brain::min(), Brain::denorm_min(), Brain::epsilon()},
         {0x1.fep127, 0x1p-126, 0x1p-133, 0x1p-7});
  expect(std::array{Half::digits, Half::digits10, Half::max_digits10, Half::min_exponent, Half::max_exponent10},
         {11, 3, 5, -13, 4});
  CHECK((std::isinf(float(Half::infinity())) && std::isnan(float(Brain::quiet_NaN()))));
}

TEST_CASE("a view, named or not, takes the elements of whatever converts to its type") {
  Tensor<int> out(2);
  Tensor<int> source = {1, 2};
  Tensor<int, 2> pairs(2, 2);
  pairs(1, 0) = 7;
  auto [first, second] = channels<2>(pairs);
  View<int> named = view(out);

  view(out) = source;
  expect(out, {1, 2});
  view(out) = first;
  expect(out, {0, 7});
  named = source;
  expect(out, {1, 2});
  named = second;
  expect(out, {0, 0});
  second = source;
  first = view(source);
  CHECK(sum(pairs) == 6);
}
