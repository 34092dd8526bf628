// Cases that Arm Compute Library gets wrong, with the right answers.
#include <numeric>

#include "buffer.hpp"

namespace ops = weft::ops;

TEST_CASE("U8 x U8 to U8 writes every element of a long row") {
  const std::vector<u8> a(100, 7);
  const std::vector<u8> b(100, 9);
  std::vector<u8> out(100);
  REQUIRE(ops::multiply({out.data(), U8, {100}}, {a.data(), U8, {100}}, {b.data(), U8, {100}}, 1, Wrap, ToZero).ok());
  CHECK(out == std::vector<u8>(100, 63));
}

TEST_CASE("QASYMM8_SIGNED to F32 converts past a row's first 16 values") {
  std::vector<i8> codes(100);
  std::iota(codes.begin(), codes.end(), -50);
  std::vector<float> out(100);
  REQUIRE(ops::cast({out.data(), F32, {100}}, {codes.data(), QASYMM8_SIGNED, {100}, {0.5F, 3}}, Saturate).ok());
  CHECK(out == std::vector<float>(codes.begin(), codes.end()));
}

TEST_CASE("F32 2.5 to 8 bits is 2 in the body and the tail of a row") {
  const std::vector<float> x(131, 2.5F);
  for (const DataType type : {U8, S8, QASYMM8, QASYMM8_SIGNED}) {
    std::vector<u8> out(131);
    REQUIRE(ops::cast({out.data(), type, {131}}, {x.data(), F32, {131}}, Saturate).ok());
    CHECK(out == std::vector<u8>(131, 2));
  }
}

TEST_CASE("integers broadcast along the row") {
  for (const DataType type : {U8, S16, S32}) {
    Buffer a = Buffer::drawn(type, {3, 70}, 1);
    Buffer b = Buffer::drawn(type, {3, 1}, 2);
    Buffer out(type, a.shape);
    REQUIRE(ops::multiply(out.ref(), a.ref(), b.ref(), 1, Wrap, ToZero).ok());
    CHECK(mismatches(out, exact::convert(a.values() * b.values(), exact_type(type), Wrap, ToZero)) == 0);
  }
}

TEST_CASE("S16 3 x -227 / 255 is nearest to -3") {
  const i16 a = 3;
  const i16 b = -227;
  for (const RoundingPolicy rounding : {NearestUp, NearestEven}) {
    i16 out = 0;
    REQUIRE(ops::multiply({&out, S16, {1}}, {&a, S16, {1}}, {&b, S16, {1}}, 1.F / 255, Saturate, rounding).ok());
    CHECK(out == -3);
  }
}

TEST_CASE("S64 to F32 rounds once") {
  const i64 x = (i64{1} << 60) + (i64{1} << 36) + 1;
  float out = 0;
  REQUIRE(ops::cast({&out, F32, {1}}, {&x, S64, {1}}, Saturate).ok());
  CHECK(out == 0x1p60F + 0x1p37F);
}
