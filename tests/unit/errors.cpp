// Every error is found before the first write, names its cause, and is the same by every way of assigning.
#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

#include "support/check.hpp"
#include "support/guarded_memory.hpp"

namespace {

template <class T>
bool untouched(const Tensor<T, 2>& destination) {
  const auto* const bytes = reinterpret_cast<const u8*>(destination.data());
  return std::all_of(bytes, bytes + static_cast<std::size_t>(destination.size()) * sizeof(T),
                     [](u8 byte) { return byte == 0; });
}

// The destination is zeroed and every operand is not, so any write shows.
struct Operands {
  Tensor<i16, 2> out{2, 3};
  Tensor<u8, 2> a{2, 3};
  Tensor<u8, 2> other_shape{2, 4};
  Tensor<u8> taps = {1, 1, 1, 1, 1};

  Operands() {
    std::ranges::fill(a, u8{1});
    std::ranges::fill(other_shape, u8{1});
  }

  void expect_refusal(const auto& source, ErrorCode code, std::initializer_list<std::string_view> phrases = {},
                      std::source_location where = std::source_location::current()) {
    static_assert(noexcept(try_assign(out, source)));
    expect_failure(validate(out, source), code, phrases, where);
    expect_failure(try_assign(out, source), code, phrases, where);
    expect_throw([&] { out = source; }, code, phrases, where);
    CHECK(untouched(out));
  }
};

}  // namespace

TEST_CASE_FIXTURE(Operands, "shapes that do not broadcast are both named") {
  expect_refusal(a + other_shape, ErrorCode::ShapeMismatch, {"{2, 3}", "{2, 4}"});
  expect_refusal(other_shape + other_shape, ErrorCode::ShapeMismatch, {"{2, 3}", "{2, 4}"});
  expect_refusal(correlate(a, taps), ErrorCode::ShapeMismatch, {"5"});
  expect_throw([&] { assign(out, a + other_shape, parallel); }, ErrorCode::ShapeMismatch);
  expect_throw([&] { assign(out.slice(range(0, 1)), a + a); }, ErrorCode::ShapeMismatch, {"{1, 3}", "{2, 3}"});
  expect_throw([&] { return sum(a + other_shape); }, ErrorCode::ShapeMismatch);
  expect_throw([&] { return shape_of(a + other_shape); }, ErrorCode::ShapeMismatch);
  CHECK(untouched(out));

  Tensor<i16, 2> unsized;
  expect_throw([&] { unsized = a + other_shape; }, ErrorCode::ShapeMismatch);
  CHECK(unsized.data() == nullptr);
}

TEST_CASE_FIXTURE(Operands, "a result whose size overflows is refused") {
  constexpr Index huge = Index{1} << 40;
  const auto column = view(std::as_const(a).data(), Shape{huge, 1}, Strides{0, 0});
  Tensor<i16, 2> unsized;
  expect_throw([&] { unsized = column + column.permute(1, 0); }, ErrorCode::BadArgument);
  expect_refusal(repeat(a, std::numeric_limits<Index>::max()), ErrorCode::BadArgument);
  expect_refusal(pad(a, std::numeric_limits<Index>::max(), 5, replicate), ErrorCode::BadArgument);
}

TEST_CASE_FIXTURE(Operands, "bad scalars, policies and factors") {
  expect_refusal(a / 0, ErrorCode::DivisionByZero, {"0"});
  expect_refusal(a % 0, ErrorCode::DivisionByZero);
  expect_refusal(a << -1, ErrorCode::BadArgument, {"shift"});
  expect_refusal(a << 200, ErrorCode::TooWide, {"128"});
  expect_refusal(a >> -1, ErrorCode::BadArgument, {"shift"});
  expect_refusal(cast<i8>(a * 0.7F, static_cast<ConvertPolicy>(9), RoundingPolicy::Down), ErrorCode::BadArgument);
  expect_refusal(cast<i8>(a * 0.7F, ConvertPolicy::Wrap, static_cast<RoundingPolicy>(5)), ErrorCode::BadArgument);
  expect_refusal(decimate(a, 0), ErrorCode::BadArgument, {"factor"});
  expect_refusal(repeat(a, -1), ErrorCode::BadArgument, {"factor"});
  expect_refusal(pad(a, -1, 1, replicate), ErrorCode::BadArgument);
  expect_refusal(pad(a.slice(all, range(0, 0)), 1, 2, replicate), ErrorCode::BadArgument);
  expect_refusal(correlate(a, Tensor<u8>(0)), ErrorCode::BadArgument);
  expect_refusal(lookup(View<const u8>(), a), ErrorCode::BadArgument, {"table"});
  expect_refusal(lookup(std::as_const(taps).slice(range(0, 5, 2)), a), ErrorCode::BadArgument, {"table"});
  expect_refusal(reduce_max(a.slice(all, range(0, 0)), axis<1>), ErrorCode::BadArgument);
}

TEST_CASE_FIXTURE(Operands, "bad quantization, of an operand or of the destination") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  Tensor<u8, 2> stored(2, 3);
  for (const Quantization bad : {Quantization{0, 0}, Quantization{-1, 0}, Quantization{infinity, 0},
                                 Quantization{infinity - infinity, 0}, Quantization{1, -1}, Quantization{1, 256}}) {
    expect_refusal(view<qasymm8>(a.data(), a.shape(), bad), ErrorCode::BadQuantization,
                   {bad.scale == 1 ? "zero point" : "scale"});
    expect_failure(try_assign(view<qasymm8>(stored.data(), a.shape(), bad), a), ErrorCode::BadQuantization);
  }
  CHECK(untouched(stored));
  expect_failure(validate(Tensor<qasymm8_signed>(Shape{1}, {1, 128}), 1), ErrorCode::BadQuantization);
  expect_failure(validate(Tensor<qsymm16>(Shape{1}, {1, 1}), 1), ErrorCode::BadQuantization);

  const Tensor<float> scales = {1, 0, 1};
  expect_refusal(per_channel<qasymm8>(a, scales, axis<1>), ErrorCode::BadQuantization);
  const Tensor<float> too_few = {1, 1};
  expect_throw([&] { out = per_channel<qasymm8>(a, too_few, axis<1>); }, ErrorCode::ShapeMismatch, {"{2}", "{2, 3}"});
  CHECK(untouched(out));
}

TEST_CASE_FIXTURE(Operands, "a destination that overlaps itself, or another") {
  for (const Strides<2>& strides : {Strides{0, 1}, Strides{3, 0}, Strides{2, 1}, Strides{1, 1}}) {
    const auto folded = view(out.data(), out.shape(), strides);
    expect_failure(validate(folded, a + a), ErrorCode::Overlap);
    expect_throw([&] { folded = a + a; }, ErrorCode::Overlap);
  }
  auto left = out.slice(all, range(0, 2));
  auto right = out.slice(all, range(1, 3));
  auto narrow = out.slice(all, range(2, 3));
  expect_throw([&] { assign(std::tie(left, right), std::tuple(1, 2)); }, ErrorCode::Overlap);
  expect_failure(try_assign(std::tie(left, narrow), std::tuple(1, 2)), ErrorCode::ShapeMismatch);
  CHECK(untouched(out));
  CHECK(validate(view(out.data(), Shape{1, 3}, Strides{0, 1}), 1).ok());
}

TEST_CASE_FIXTURE(Operands, "a window that is not a box of the destination") {
  for (const Window& window : {Window(range(0, 3), range(0, 3)), Window(range(-1, 1), range(0, 3)),
                               Window(range(0, 2), range(2, 1)), Window(range(0, 2))}) {
    expect_failure(try_assign(out, a + a, window), ErrorCode::BadArgument);
    expect_throw([&] { assign(out, a + a, window); }, ErrorCode::BadArgument);
  }
  CHECK(untouched(out));
  expect_throw([&] { return Window(out.shape()).split(2, 2); }, ErrorCode::BadArgument);
  expect_throw([&] { return Window(out.shape()).split(0, 0); }, ErrorCode::BadArgument);
  expect_throw([] { Window(range(0, 4, 2)); }, ErrorCode::BadArgument);
}

TEST_CASE("validate reads no element") {
  const GuardedMemory memory(0, Guard::After);
  const auto unreadable = view(reinterpret_cast<u8*>(memory.data()), Shape{2, 100});
  CHECK(faults([&] { static_cast<void>(*static_cast<volatile u8*>(unreadable.data())); }));
  CHECK(!faults([&] { CHECK(validate(unreadable, unreadable * unreadable / 3).ok()); }));
}

TEST_CASE("one frame of a stream does not broadcast, alone or inside an expression") {
  Tensor<float, 2> stereo(2, 1);
  stereo = 3;
  const View<const float, 2> frame = weft::detail::as_frames(view(stereo));
  const auto mono = frame.slice(0);
  // Long enough for the dense path.
  Tensor<float, 2> wide(2, 100);
  Tensor<float, 2> tall(100, 2);
  const Tensor<float> row(100);
  const auto refused = [](const Result& result, std::source_location where = std::source_location::current()) {
    expect_failure(result, ErrorCode::ShapeMismatch, {"stream", "output_size()"}, where);
  };
  refused(try_assign(wide.slice(0), mono));
  refused(try_assign(wide, flip(frame, axis<1>)));
  refused(try_assign(wide, frame.slice(all, range(0, 1))));
  refused(try_assign(wide.slice(all, range(0, 0)), frame));
  refused(try_assign(tall, frame.permute(1, 0)));
  refused(try_assign(wide, wide + frame));
  refused(try_assign(wide, sum(frame, axis<0>, drop)));
  refused(try_assign(tall, cumsum(frame).permute(1, 0)));
  refused(try_assign(wide, decimate(concat(axis<0>, mono, mono), 2)));
  refused(try_assign(wide, take(frame, Tensor<i32>{1, 0}, axis<0>)));
  expect_throw([&] { return sum(mono * row); }, ErrorCode::ShapeMismatch, {"{1}", "{100}"});
  CHECK((untouched(wide) && untouched(tall)));

  SUBCASE("but channels do") {
    Tensor<float, 2> three(3, 1);
    three = frame.slice(range(0, 1));
    expect(three, {3, 3, 3});
  }
  SUBCASE("and so do a reduction over the frames, and one frame that is picked out of several") {
    const Tensor<float> samples = {5, 7};
    const auto block = weft::detail::as_frames(view(samples));
    Tensor<float> out(3);
    expect(out = sum(mono, axis<0>), {3, 3, 3});
    expect(out = block.slice(range(1, 2)), {7, 7, 7});
    expect(out = cumsum(block).slice(range(1, 2)), {12, 12, 12});
    expect(out = take(block, Tensor<i32>{0}), {5, 5, 5});
    refused(try_assign(out, block.slice(range(0, 2, 2))));
  }
}

TEST_CASE("an index that nothing gives a length is refused") {
  const auto i = weft::index<0>();
  const Tensor<i32, 2> p(1, 16);
  const Tensor<i32> row = {1, 2, 3};
  Tensor<i32, 2> out(1, 8);
  Tensor<i32> blank;
  const auto refused = [](const std::function<void()>& action,
                          std::source_location where = std::source_location::current()) {
    expect_throw(action, ErrorCode::BadArgument, {"nothing gives index<"}, where);
  };
  refused([&] { out = take(p, i + i / 4, axis<1>); });
  refused([&] { out = cumsum(i); });
  refused([&] { blank = i; });
  refused([&] { return sum(i); });
  refused([&] { return mean(noise(1, i)); });
  refused([&] { return shape_of(row * weft::index<-2>()); });
  CHECK(blank.data() == nullptr);
  CHECK(sum(row * i) == 8);
  expect(shape_of(row * weft::index<1>()), {1, 3});
}

TEST_CASE("an index that took the length 1 from the operands beside it does not broadcast") {
  Tensor<i32, 2> label(2, 1);
  label(1, 0) = 2;
  const auto found = sum(label == weft::index<1>(), axis<0>, drop);
  Tensor<i32> counts(3);
  expect_failure(try_assign(counts, found), ErrorCode::ShapeMismatch, {"index", "arange"});
  expect(counts = sum(label == linspace(0, 2, 3), axis<0>, drop), {1, 0, 1});
  Tensor<i32> only(1);
  expect(only = found, {1});
  // A length that was asked for does, and so does another axis.
  expect(counts = cumsum(linspace(4, 4, 1)), {4, 4, 4});
  expect(counts = sum(label * weft::index<0>(), axis<0>, drop), {2, 2, 2});
}

TEST_CASE("an index counts from the front beside operands of the result's rank, and from the back beside any") {
  const Tensor<i32> row = {1, 10};
  const auto down = weft::index<0>();
  Tensor<i32, 2> m(2, 2);
  expect(m = down, {0, 0, 1, 1});
  expect(m = m * down + row, {1, 10, 2, 11});
  expect(m = row * weft::index<-1>(), {0, 10, 0, 10});
  expect(m = row.slice(new_axis) * down, {0, 0, 1, 10});
  expect(m = (down + weft::index<1>()) * row, {0, 10, 1, 20});
  Tensor<i32, 2> other(2, 2);
  assign(std::tie(m, other), std::tuple(view(row), down));
  expect(other, {0, 0, 1, 1});
}
