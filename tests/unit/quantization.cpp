// Quantized tensors stand for their real values.
#include <limits>

#include "support/check.hpp"

TEST_CASE("every code is read as its real value") {
  const auto as_is = [](auto q) { return q; };
  for (const Quantization& each :
       {Quantization{}, Quantization{0.02F, 127}, Quantization{3e-41F, 1}, Quantization{3e37F, 0}}) {
    check_values<float>(given(any<qasymm8>(each)).briefly(), as_is);
    check_values<double>(given(any<qasymm8_signed>({each.scale, -each.zero_point - 1})).briefly(), as_is);
    check_values<float>(given(any<qsymm16>({each.scale, 0})).exhaustively().briefly(), as_is);
  }
  check_values<i16>(given(any<qasymm8>({0.5F, 255}), each_rounding()),
                    [](auto q, auto rounding) { return cast<i16>(q, rounding); });
}

TEST_CASE("assignment quantizes once, and NaN gives the zero point") {
  const auto as_is = [](auto x) { return x; };
  const auto floats = given(any<float>()).exhaustively().briefly();
  for (const float scale : {1.F, 0.5F, 0.0123F, 1e-30F, 1e-42F, 3e38F}) {
    check_values<qasymm8>(floats.into({scale, 3}), as_is);
    check_values<qasymm8_signed>(floats.into({scale, -128}), as_is);
    check_values<qsymm16>(floats.into({scale, 0}), as_is);
  }
  check_values<qasymm8>(given(any<i32>()).into({300.F, 255}), as_is);
  check_values<qsymm16>(given(any<double>()).into({0.1F, 0}), as_is);
}

TEST_CASE("an exact tie goes to the even step, before the zero point is added") {
  Tensor<qasymm8> q(Shape{4}, Quantization{0.5F, 11});
  q = Tensor<float>{0.25F, 0.75F, 1.25F, -0.25F};
  expect(codes(q), {11, 13, 13, 11});
}

TEST_CASE("arithmetic on every pair of codes") {
  const auto product = [](auto a, auto b) { return a * b; };
  const auto unsigned_pair = given(any<qasymm8>({0.02F, 128}), any<qasymm8>({0.031F, 3})).exhaustively();
  check_values<qasymm8>(unsigned_pair.into({0.04F, 121}), [](auto a, auto b) { return a + b; });
  check_values<qasymm8>(unsigned_pair.into({0.0235F, 0}), [](auto a, auto b) { return clamp(a * b, 0.F, 6.F); });
  check_values<float>(unsigned_pair, product);
  const auto mixed_pair = given(any<qasymm8_signed>({0.1F, -128}), any<qasymm8>({0.007F, 255})).exhaustively();
  check_values<qasymm8_signed>(mixed_pair.into({0.3F, 127}), product);
  check_values<qsymm16>(mixed_pair.into({0.001F, 0}), [](auto a, auto b) { return b - a; });
}

TEST_CASE("folded scales that overflow or vanish as floats") {
  const auto product = [](auto a, auto b) { return a * b; };
  check_values<qasymm8>(given(any<qasymm8>({1e10F, 128}), any<qasymm8>({1e10F, 3})).into({1e-30F, 9}).briefly(),
                        product);
  check_values<qasymm8>(given(any<qasymm8>({1e-15F, 128}), any<qasymm8>({1e-15F, 3})).into({1e-28F, 9}).briefly(),
                        product);
}

TEST_CASE("quantized and plain operands mix") {
  check_values<qsymm16>(given(any<qsymm16>({0.001F, 0}), any<qsymm16>({0.002F, 0})).into({0.05F, 0}),
                        [](auto a, auto b) { return a * b; });
  check_values<qasymm8>(given(any<qasymm8>({0.1F, 9}), any<i8>(), each({0.3F, -0.25F, 0.F})).into({0.7F, 128}),
                        [](auto q, auto a, auto k) { return q * a * k; });
  check_values<qasymm8_signed>(given(any<qasymm8>({0.1F, 9})).into({0.13F, -20}), [](auto q) { return q; });
  check_values<qasymm8>(given(any<qasymm8>({0.1F, 9})).into({0.13F, 20}), [](auto q) { return q; });
  check<qasymm8, IntoRank<2>>(given(any<u8>(), each({1.F, -9.F})).into({0.1F, 50}),
                              [](auto /*shape*/, auto k) { return k; });
}

TEST_CASE("codes gives the stored integers, and a quantized tensor may be updated in place") {
  Tensor<qasymm8, 2> q(Shape{1, 3}, Quantization{0.25F, 128});
  codes(q) = Tensor<u8>{120, 130, 255};
  CHECK(q(0, 1).code == 130);
  q = clamp(q * q, 0.F, 6.F);
  expect(codes(q), {144, 129, 152});
  CHECK(q.quantization() == Quantization{0.25F, 128});
  CHECK(Tensor<qsymm16>(3).quantization() == Quantization{1, 0});
}

TEST_CASE("per-channel quantization, along rows and across them") {
  constexpr Index rows = 3;
  constexpr Index columns = 70;
  Tensor<float> scales(columns);
  Tensor<i32> zero_points(columns);
  Tensor<float, 2> reals(rows, columns);
  for (Index x = 0; x < columns; ++x) {
    scales(x) = 0.01F * static_cast<float>(x + 1);
    zero_points(x) = static_cast<i32>(x - 30);
    for (Index y = 0; y < rows; ++y) reals(y, x) = 0.731F * static_cast<float>((x * 7 + y) % 23 - 11);
  }
  Tensor<i8, 2> stored(rows, columns);
  Tensor<float, 2> restored(rows, columns);
  const auto check_round_trip = [&](auto quantized, auto scale_at, auto zero_point_at) {
    assign(quantized, reals);
    restored = quantized;
    for (Index y = 0; y < rows; ++y) {
      for (Index x = 0; x < columns; ++x) {
        const exact::Stored code =
            exact::quantized(reals(y, x), exact::type_of<i8>, scale_at(y, x), zero_point_at(y, x));
        REQUIRE((code.low[0].whole == stored(y, x) || (*code.high)[0].whole == stored(y, x)));
        REQUIRE(restored(y, x) == static_cast<float>(stored(y, x) - zero_point_at(y, x)) * scale_at(y, x));
      }
    }
  };
  check_round_trip(
      per_channel<qasymm8_signed>(stored, scales, zero_points, axis<1>), [&](Index, Index x) { return scales(x); },
      [&](Index, Index x) { return zero_points(x); });
  check_round_trip(
      per_channel<qasymm8_signed>(stored, scales.slice(range(0, rows)), axis<0>),
      [&](Index y, Index) { return scales(y); }, [](Index, Index) { return 0; });
}

TEST_CASE("qasymm16 has 16-bit codes and a zero point") {
  check_values<qasymm16>(given(any<qasymm16>({0.25F, 65535}), between<float>(-2e4, 2e4)).into({0.3F, 40000}).briefly(),
                         [](auto q, auto x) { return q + x; });
  Tensor<qasymm16> bad(Shape{1}, {1, 65536});
  expect_failure(try_assign(bad, 0), ErrorCode::BadQuantization);
}
