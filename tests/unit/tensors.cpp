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

TEST_CASE("a Tensor that was never given a size takes the shape of each result of its rank") {
  const Tensor<float> three = {1, 2, 3};
  const Tensor<float> one = {7};
  Tensor<float> out;
  out = three * 2;
  const float* const storage = out.data();
  expect(out = three * 3, {3, 6, 9});
  CHECK(out.data() == storage);
  expect(out = one * 2, {14});
  assign(out, three * 2, parallel);
  expect(out, {2, 4, 6});

  SUBCASE("and keeps it for a scalar or an index") {
    expect(out = 5, {5, 5, 5});
    expect(out = weft::index<0>(), {0, 1, 2});
  }
  SUBCASE("even if the result reads it") {
    expect(out = concat(axis<0>, out, one), {2, 4, 6, 7});
    expect(out = decimate(out, 2), {2, 6});
    expect(out = out.slice(range(1, 2)), {6});
    expect(out += three, {7, 8, 9});
  }
  SUBCASE("but not after an error, nor by validate or explain") {
    expect_throw([&] { out = cast<i32>(one) / 0; }, ErrorCode::DivisionByZero);
    CHECK(validate(out, Tensor<float>(5) * 2).ok());
    CHECK(!mentions(explain(out, one * 2), "error"));
    expect(out, {2, 4, 6});
  }
  SUBCASE("and what cannot resize it does not broadcast either") {
    expect_failure(try_assign(out, one * 2), ErrorCode::ShapeMismatch, {"{3}", "{1}"});
    expect_throw([&] { assign(out, one * 2, Window(out.shape())); }, ErrorCode::ShapeMismatch);
    Tensor<float> blank;
    expect_failure(try_assign(blank, one * 2), ErrorCode::ShapeMismatch);
    CHECK(try_assign(out, three * 3).ok());
    expect(out, {3, 6, 9});
  }
  SUBCASE("until it is given a size") {
    out = three;
    Tensor<float> copy = out;
    expect(copy = one * 2, {14});
    Tensor<float> moved = std::move(out);
    expect(moved = one * 2, {14});
    moved.resize(Shape{2});
    expect(moved = one * 2, {14, 14});
    copy = Tensor<float>(2);
    expect(copy = one * 2, {14, 14});
    Tensor<float> made = three * 2;
    expect(made = one * 2, {14, 14, 14});
  }
}

TEST_CASE("such a Tensor of rank 2 broadcasts only a result of a lower rank") {
  // Long enough for the dense path.
  const Tensor<i32, 2> whole = numbered(2, 100);
  Tensor<i32, 2> out;
  for (const Shape<2>& shape : {Shape{2, 1}, Shape{1, 100}, Shape{1, 1}}) {
    out = whole + whole;
    const auto part = whole.slice(range(0, shape[0]), range(0, shape[1]));
    out = part + part;
    CHECK(out.shape() == shape);
  }
  out = whole + whole;
  out = whole.slice(1);
  expect(out.shape(), {2, 100});
  CHECK((out(0, 99) == 199 && out(1, 0) == 100));
}

TEST_CASE("such Tensors among several destinations") {
  const Tensor<float> x = {1, 2, 3};
  const auto values = [](View<const float> from) { return std::tuple(from + 1, from + 2); };
  Tensor<float> a;
  Tensor<float> b;
  expect_throw([&] { assign(std::tie(a, a), values(x)); }, ErrorCode::Overlap);
  expect_failure(validate(std::tie(a, a), values(x)), ErrorCode::Overlap);
  CHECK(a.data() == nullptr);
  assign(std::tie(a, b), values(x));
  assign(std::tie(a, b), values(b.slice(range(1, 3))));
  expect(a, {5, 6});
  expect(b, {6, 7});
  expect_throw([&] { assign(std::tie(a, a), values(x)); }, ErrorCode::Overlap);
  auto part = a.slice(range(0, 1));
  expect_throw([&] { assign(std::tie(a, part), values(part)); }, ErrorCode::Overlap);
  expect(a, {5, 6});
  Tensor<float> sized(3);
  assign(std::tie(a, sized), values(part));
  expect(a, {6, 6, 6});
  expect(sized, {7, 7, 7});
}

TEST_CASE("a Tensor that was never given a quantization takes that of a tensor or view") {
  constexpr Quantization fine = {0.01F, 3};
  constexpr Quantization coarse = {0.1F, 0};
  const Tensor<qasymm8> a = eval<qasymm8>(Tensor<float>{0.2F, 0.4F, 0.6F}, fine);
  const Tensor<qasymm8> c = eval<qasymm8>(a, coarse);
  const auto part = a.slice(range(0, 2));
  const Tensor<qasymm8> made = part;
  CHECK(made.quantization() == fine);
  expect(codes(made), {23, 43});

  for (Tensor<qasymm8> b : {Tensor<qasymm8>(), Tensor<qasymm8>(2)}) {
    expect_throw([&] { b = part + part; }, ErrorCode::BadQuantization, {"eval<Q>(x, Quantization"});
    expect_failure(validate(b, part + part), ErrorCode::BadQuantization);
    CHECK(validate(b, part).ok());
    CHECK(b.quantization() == Quantization{});
    b = part;
    CHECK(b.quantization() == fine);
    expect(codes(b = part + part), {43, 83});
    b = c.slice(range(0, 2));
    CHECK(b.quantization() == coarse);
    expect(codes(b), {2, 4});
  }
  expect_throw([&] { return Tensor<qasymm8>(part + part); }, ErrorCode::BadQuantization);
  expect_throw([&] { return Tensor<qasymm8_signed>(part); }, ErrorCode::BadQuantization);

  Tensor<qasymm8> given(Shape{2}, coarse);
  Tensor<qasymm8> blank;
  assign(std::tie(given, blank), std::tuple(part, part));
  expect(codes(given), {2, 4});
  expect(codes(blank), {23, 43});
  expect_failure(try_assign(blank, view(c)), ErrorCode::ShapeMismatch);
  CHECK(blank.quantization() == fine);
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

TEST_CASE("a pointer and a length make a view") {
  u8 bytes[] = {1, 2, 3};
  expect(view(bytes, 2), {1, 2});
  expect(view(bytes + 1, std::size_t{2}), {2, 3});
  CHECK(view<qasymm8>(bytes, 3, Quantization{2, 1}).quantization().scale == 2);
  expect_throw([&] { view(bytes, -1); }, ErrorCode::BadArgument, {"negative"});
}

TEST_CASE("from_end counts back from the length") {
  Tensor<i32, 2> t = numbered(3, 4);
  expect(t.slice(from_end(1)), {8, 9, 10, 11});
  expect(t.slice(all, from_end(4U)), {0, 4, 8});
  expect(t.slice(0, range(1, from_end(1))), {1, 2});
  expect(t.slice(0, range(from_end(3), 4, 2)), {1, 3});
  expect(t.slice(range(from_end(2), from_end(0)), 0), {4, 8});
  CHECK(t.slice(range(from_end(0), from_end(0))).empty());

  const auto refused = [&](auto slicer, std::string_view phrase) {
    expect_throw([&] { static_cast<void>(t.slice(slicer)); }, ErrorCode::BadArgument, {phrase});
  };
  refused(from_end(0), "from_end(0)");
  refused(from_end(4), "from_end(4)");
  refused(from_end(std::numeric_limits<Index>::min()), "length 3");
  refused(range(0, from_end(-1)), "from_end(-1)");
  refused(range(from_end(4), 3), "from_end(4)");
  refused(range(2, from_end(2)), "{2, 1}");
  refused(range(-1, from_end(0)), "{-1, 3}");
  refused(range(0, from_end(0), 0), "step");
}

TEST_CASE("new_axis adds an axis of length 1") {
  Tensor<i32, 2> t = numbered(2, 3);
  expect(t.slice(new_axis).shape(), {1, 2, 3});
  expect(t.slice(all, new_axis, range(1, 3), new_axis).shape(), {2, 1, 2, 1});
  expect(t.slice(1, 2, new_axis), {5});
  expect(eval(t.slice(all, 1, new_axis) * t.slice(1)), {3, 4, 5, 12, 16, 20});
  t.slice(new_axis, all, 0, new_axis) = 9;
  expect(t, {9, 1, 2, 9, 4, 5});
}

TEST_CASE("flip is a view with one axis reversed") {
  Tensor<i32, 2> t = numbered(2, 3);
  expect(flip(std::as_const(t), axis<0>), {3, 4, 5, 0, 1, 2});
  expect(flip(flip(t, axis<-1>), axis<0>), {5, 4, 3, 2, 1, 0});
  expect(flip(std::get<1>(channels<3>(t)), axis<0>), {4, 1});
  CHECK(flip(t.slice(range(0, 0)), axis<1>).data() == t.data());
  flip(t, axis<1>) = t;
  expect(t, {2, 1, 0, 5, 4, 3});
  const Tensor<qasymm8> q(Shape{2}, Quantization{0.5F, 3});
  CHECK(flip(q, axis<0>).quantization().zero_point == 3);
}

TEST_CASE("shapes and strides unpack") {
  const auto [height, width] = numbered(2, 3).shape();
  auto [outer, inner] = Strides{3, 1};
  expect(std::array{height, width, outer, inner}, {2, 3, 3, 1});
  Shape shape{4};
  auto& [length] = shape;
  length = 5;
  expect(shape, {5});
}

TEST_CASE("resize zeroes, and keeps the quantization") {
  Tensor<i32, 2> t = numbered(2, 3);
  const i32* const before = t.data();
  t.resize({3, 2});
  CHECK(t.data() == before);
  expect(t.strides(), {2, 1});
  expect(t, {0, 0, 0, 0, 0, 0});
  t(0, 0) = 7;
  expect_throw([&] { t.resize({-3, -2}); }, ErrorCode::BadArgument, {"negative"});
  CHECK(t(0, 0) == 7);
  t.resize(Shape{1, 2});
  expect(t, {0, 0});

  Tensor<i32> unsized;
  unsized.resize(Shape{0});
  expect_throw([&] { unsized = t.slice(0); }, ErrorCode::ShapeMismatch);

  Tensor<qasymm8> q(Shape{2}, Quantization{0.5F, 3});
  q.resize(Shape{3});
  expect(codes(q), {0, 0, 0});
  CHECK((q.quantization().scale == 0.5F && q.quantization().zero_point == 3));
}

TEST_CASE("eval and `Tensor t = e` make a tensor of the expression's type") {
  Tensor<u8> a = {200, 3};
  Tensor twice = a + a;
  Tensor mask{a > 5};
  Tensor copy = a;
  Tensor listed = {1.F, 2.F};
  static_assert(std::same_as<decltype(twice), Tensor<i64>> && std::same_as<decltype(mask), Tensor<bool>>);
  static_assert(std::same_as<decltype(copy), Tensor<u8>> && std::same_as<decltype(listed), Tensor<float>>);
  static_assert(std::same_as<decltype(eval(numbered(1, 1) * .5F)), Tensor<float, 2>>);
  expect(twice, {400, 6});
  expect(mask, {1, 0});
  expect(eval(numbered(1, 2)), {0, 1});
  expect(eval<u8>(a + a), {255, 6});
  CHECK(eval<u8>(a).data() != a.data());
  const Tensor q = eval<qasymm8>(a, Quantization{2, 10});
  expect(codes(q), {110, 12});
}
