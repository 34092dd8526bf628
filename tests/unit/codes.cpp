// Assignments that work on quantized codes, and parts of per_channel.
#include <cmath>
#include <limits>

#include "support/check.hpp"

namespace {

// The same real values as a tensor of floats, which the same formula then takes the long way.
template <class Q>
void check_on_codes(const auto& formula) {
  using Code = std::remove_cvref_t<decltype(codes(std::declval<View<Q>>())(0))>;
  const int zero = std::same_as<Q, qsymm16> ? 0 : 100;
  const Quantization usual = {0.047F, zero};
  for (const auto& [first, second] : {std::pair(usual, usual), {usual, {0.05F, zero}}, {{3e37F, 0}, {3e37F, 0}}}) {
    Tensor<Q, 2> a(Shape{6, 96}, first), b(Shape{6, 96}, second);
    codes(a) = cast<Code>(index<0>() * 96 + index<1>(), wrap);
    codes(b) = cast<Code>(index<0>() * 9001 + index<1>() * 677, wrap);
    const Tensor<float, 2> real_a = a, real_b = b;
    const float infinity = std::numeric_limits<float>::infinity();
    for (const float s : {0.F, 0.0235F, 0.047F, -0.3F, 6.F, 1e9F, -infinity, std::nanf("")}) {
      const Shape<2> shape = shape_of(formula(view(a), view(b), s));
      Tensor<Q, 2> found(shape, first), wanted(shape, first);
      const Tensor<float, 2> reals = formula(view(real_a), view(real_b), s);
      wanted = reals;
      REQUIRE(try_assign(found, formula(view(a), view(b), s)).ok());
      CHECK(std::ranges::equal(codes(found), codes(wanted)));
    }
    Tensor<Q, 2> result(shape_of(formula(a, b, 0.F)), first);
    if (first.scale < 1 && first.scale >= second.scale)
      CHECK(!mentions(explain(view(result), formula(a, b, 0.F)), "float"));
  }
}

}  // namespace

TEST_CASE("choices among quantized values have the bits of floats") {
  check_on_codes<qasymm8>([](const auto& a, const auto& b, float s) { return clamp(max(a, b), s, 6); });
  check_on_codes<qasymm8_signed>([](const auto& a, const auto& b, float s) {
    return select((a < s && s < b) || a <= b || b == s, a, select(s <= a, s, b));
  });
  check_on_codes<qsymm16>([](const auto& a, const auto& b, float s) {
    return reduce_max(windows(concat(axis<0>, pad(a, 1, 1, s), pad(b, 2, 0, reflect)), 3, 2), axis<-1>, drop);
  });
  check_on_codes<qasymm8>([](const auto& a, const auto& /*b*/, float /*s*/) {
    return reduce_min(windows(a, 2_c, 2_c, axes<0, 1>), axes<2, 3>, drop);
  });
}

TEST_CASE("pooling over channels, and the extremes of all codes") {
  const Quantization q = {0.25F, 7};
  for (const Index channels : {3, 16, 40, 64, 150}) {
    Tensor<qasymm8, 4> x(Shape{2, 7, 9, channels}, q);
    codes(x) = noise(1, ((index<0>() * 7 + index<1>()) * 9 + index<2>()) * 150 + index<3>()) * 200 + 20;
    for (const Index size : {1, 2, 3, 5}) {
      const Shape<4> shape = {2, (7 - size) / 2 + 1, (9 - size) / 2 + 1, channels};
      Tensor<qasymm8, 4> padded(Shape{2, shape[1], shape[2], channels + 1}, q);
      const auto out = padded.slice(all, all, all, range(0, channels));
      out = reduce_max(windows(x, size, 2, axes<1, 2>), axes<4, 5>, drop);
      Index wrong = 0;
      for (Index i = 0; i < padded.size(); ++i) {
        const Index c = i % (channels + 1), pixel = i / (channels + 1), row = pixel / shape[2];
        u8 most = 0;
        for (Index k = 0; k < size * size && c < channels; ++k)
          most = std::max(most,
                          codes(x)(row / shape[1], row % shape[1] * 2 + k / size, pixel % shape[2] * 2 + k % size, c));
        wrong += codes(padded).data()[i] != most;
      }
      CHECK(wrong == 0);
    }
    codes(x)(1, 6, 8, channels - 1) = 255;
    codes(x)(0, 0, 0, 1) = 3;
    CHECK(reduce_max(x) == 62);
    CHECK(reduce_min(x) == -1);
    CHECK(any_of(codes(x) > 254));
    CHECK(!all_of(codes(x) > 3));
    CHECK(all_of(x > -2));
  }
}

TEST_CASE("a slice of per_channel keeps each channel's scale and zero point") {
  Tensor<i8, 2> stored(3, 4);
  stored = index<0>() * 10 + index<1>();
  Tensor<float> scales = {1.F, 2.F, 0.5F};
  const Tensor<i32> zero_points = {0, 10, -2};
  const auto q = per_channel<qasymm8_signed>(stored, scales, zero_points, axis<0>);
  expect(eval(q.slice(range(1, 3), range(0, 4, 3))), {0, 6, 11, 12.5});
  expect(eval(q.slice(from_end(1))), {11, 11.5, 12, 12.5});
  expect(eval(q.permute(1, 0).slice(2, new_axis)), {2, 4, 12});
  CHECK(shape_of(q.slice(range(1, 1))) == Shape{0, 4});
  q.slice(all, 1) = 8.F;
  expect(stored.slice(all, 1), {8, 14, 14});
  scales(0) = -1;
  expect(eval(per_channel<qasymm8_signed>(stored, scales, axis<0>).slice(1)), {20, 28, 24, 26});
  expect_failure(try_assign(q.slice(all, 0), 0.F), ErrorCode::BadQuantization);
  expect_throw([&] { static_cast<void>(q.slice(3)); }, ErrorCode::BadArgument);
}
