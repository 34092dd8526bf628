#include <algorithm>
#include <cmath>

#include "buffer.hpp"

namespace ops = weft::ops;

TEST_CASE("ops::multiply is exact for every integer combination, scale and policy") {
  const DataType combinations[][3] = {{U8, U8, U8},   {U8, U8, S16},   {U8, S16, S16},
                                      {S16, U8, S16}, {S16, S16, S16}, {S32, S32, S32}};
  std::vector<int> divisors = {255};
  for (int n = 0; n <= 15; ++n) divisors.push_back(1 << n);

  for (const auto& types : combinations) {
    Buffer a = Buffer::drawn(types[0], {3, 131}, 1);
    Buffer b = Buffer::drawn(types[1], {3, 131}, 2);
    const exact::Array product = a.values() * b.values();
    for (const int divisor : divisors) {
      if (divisor == 255 && a.type == S32) continue;
      for (const RoundingPolicy rounding : {ToZero, Down, NearestUp, NearestEven, NearestAway}) {
        const exact::Array quotient = exact::divide(product, divisor, rounding);
        for (const ConvertPolicy overflow : {Saturate, Wrap}) {
          Buffer out(types[2], a.shape);
          INFO(a.type, " x ", b.type, " / ", divisor, " to ", out.type, ", policies ", int(overflow), " ",
               int(rounding));
          REQUIRE(ops::multiply(out.ref(), a.ref(), b.ref(), 1.F / divisor, overflow, rounding).ok());
          CHECK(mismatches(out, exact::convert(quotient, exact_type(out.type), overflow, ToZero)) == 0);
        }
      }
    }
  }
}

TEST_CASE("ops::multiply computes floats as (a * b) * scale") {
  for (const DataType type : {F16, F32}) {
    Buffer a = Buffer::drawn(type, {2, 1, 131}, 1);
    Buffer b = Buffer::drawn(type, {5, 1}, 2);
    for (const float scale : {0.F, 1.F, 1.F / 255, 3.7F}) {
      Buffer out(type, {2, 5, 131});
      REQUIRE(ops::multiply(out.ref(), a.ref(), b.ref(), scale, Wrap, ToZero).ok());
      CHECK(mismatches(out, exact::convert(a.values() * b.values() * scale, exact_type(type), Saturate, ToZero)) == 0);
    }
  }
}

TEST_CASE("ops::multiply gives quantized types the nearest code") {
  const auto real = [](exact::Integer value) { return static_cast<double>(value.low_bits<i64>()); };
  for (const DataType type : {QASYMM8, QASYMM8_SIGNED, QSYMM16}) {
    const int zero = type == QSYMM16 ? 0 : 11;
    const float step = type == QSYMM16 ? 1e-4F : 0.02F;
    Buffer a = Buffer::drawn(type, {4, 131}, 1, {step, zero});
    Buffer b = Buffer::drawn(type, {4, 131}, 2, {step * 1.5F, zero * 2});
    const exact::Array product = (a.values() - zero) * (b.values() - zero * 2);
    for (const float scale : {0.F, 1.F, 0.37F}) {
      Buffer out(type, a.shape, {step * 5, zero * 3});
      REQUIRE(ops::multiply(out.ref(), a.ref(), b.ref(), scale, Saturate, ToZero).ok());
      const exact::Array got = out.values();
      const double multiplier = double{a.quantization.scale} * b.quantization.scale * scale / out.quantization.scale;
      double worst = 0;
      for (exact::Index i = 0; i < got.size(); ++i) {
        const double ideal = std::clamp(real(product[i].whole) * multiplier + zero * 3, real(exact_type(type).lowest),
                                        real(exact_type(type).highest));
        worst = std::max(worst, std::abs(real(got[i].whole) - ideal) - std::abs(ideal) * 0x1p-21);
      }
      CHECK(worst <= 0.5);
    }
  }
}

TEST_CASE("ops::multiply works in place, broadcast and in windows") {
  Buffer a = Buffer::drawn(S16, {2, 13, 27}, 1);
  Buffer b = Buffer::drawn(S16, {2, 13, 1}, 2);
  exact::Array expected = exact::cast<i16>(a.values() * b.values() / 32768);
  for (const int part : {3, 1, 0, 2}) {
    const weft::Window window = ops::whole_window(a.shape).split(part, 4);
    REQUIRE(ops::multiply(a.ref(), b.ref(), a.ref(), 1.F / 32768, Saturate, ToZero, window).ok());
  }
  CHECK(mismatches(a, expected) == 0);

  expected = exact::cast<i16>(expected * expected, Wrap);
  REQUIRE(ops::multiply(a.ref(), a.ref(), a.ref(), 1, Wrap, ToZero).ok());
  CHECK(mismatches(a, expected) == 0);
}
