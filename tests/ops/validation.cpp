#include <algorithm>
#include <array>
#include <limits>

#include "buffer.hpp"

namespace ops = weft::ops;
using enum ErrorCode;

namespace {

// The verdict, on which the operation and its validate_ form must agree. A refusal must write nothing.
weft::Result product(Buffer& out, Buffer& a, Buffer& b, float scale = 1, ConvertPolicy overflow = Wrap) {
  const auto without_data = [](const Buffer& x) { return TensorRef{nullptr, x.type, x.shape, x.quantization}; };
  const auto before = out.bytes;
  const auto blind =
      ops::validate_multiply(without_data(out), without_data(a), without_data(b), scale, overflow, ToZero);
  CHECK(ops::validate_multiply(out.ref(), a.ref(), b.ref(), scale, overflow, ToZero).code() == blind.code());
  CHECK(out.bytes == before);
  const weft::Result result = ops::multiply(out.ref(), a.ref(), b.ref(), scale, overflow, ToZero);
  CHECK(result.message() == blind.message());
  if (!result.ok()) CHECK(out.bytes == before);
  return result;
}

weft::Result product(DataType a, DataType b, DataType out, float scale = 1, ConvertPolicy overflow = Wrap,
                     const exact::Dims& shape = {2, 13, 32}) {
  Buffer buffers[] = {{out, shape}, {a, shape}, {b, shape}};
  return product(buffers[0], buffers[1], buffers[2], scale, overflow);
}

ErrorCode conversion(const TensorRef& out, const TensorRef& x, ConvertPolicy overflow = Saturate) {
  const ErrorCode code = ops::cast(out, x, overflow).code();
  CHECK(ops::validate_cast(out, x, overflow).code() == code);
  return code;
}

bool mentions(const weft::Result& result, const char* words) {
  return result.message().find(words) != std::string::npos;
}

}  // namespace

TEST_CASE("Arm Compute Library's validation cases for types") {
  CHECK(product(U8, U8, S16).ok());
  CHECK(product(U8, U8, U8).ok());
  CHECK(product(U8, U8, U8, 1, Wrap, {2, 13, 27}).ok());
  CHECK(product(QASYMM8, QASYMM8, QASYMM8, 1, Saturate).ok());
  CHECK(product(QASYMM8_SIGNED, QASYMM8_SIGNED, QASYMM8_SIGNED, 1, Saturate).ok());

  CHECK(mentions(product(U8, U8, U8, -1), "scale"));
  CHECK(mentions(product(U8, S16, U8), "type"));
  CHECK(mentions(product(F32, U8, F32), "type"));
  CHECK(mentions(product(QASYMM8, U8, U8), "type"));
  CHECK(mentions(product(QASYMM8, QASYMM8_SIGNED, QASYMM8, 1, Saturate), "type"));
  CHECK(mentions(product(QASYMM8_SIGNED, QASYMM8, QASYMM8, 1, Saturate), "type"));
  CHECK(mentions(product(QASYMM8_SIGNED, QASYMM8_SIGNED, QASYMM8_SIGNED), "Wrap"));
  CHECK(mentions(product(S32, S32, S32, 1.F / 255, Saturate), "scale"));
}

TEST_CASE("Arm Compute Library's validation cases for shapes") {
  Buffer square(F32, {9, 9});
  CHECK(product(square, square, square).ok());

  Buffer full(F32, {2, 13, 27});
  Buffer column(F32, {2, 13, 1});
  CHECK(product(full, full, column).ok());
  CHECK(product(column, full, column).message() ==
        "the product has the shape {2, 13, 27}, but the destination has {2, 13, 1}");

  Buffer a(F32, {2, 13, 32});
  Buffer b(F32, {2, 11, 48});
  CHECK(product(a, a, b).message() == "the shapes {2, 13, 32} and {2, 11, 48} do not broadcast");

  Buffer rows(F32, {2, 1, 9});
  CHECK(product(square, square, rows).code() == ShapeMismatch);
  CHECK(product(rows, square, rows).code() == ShapeMismatch);
  CHECK(product(full, column, column).code() == ShapeMismatch);
}

TEST_CASE("ops::multiply takes the listed types and no others") {
  const std::vector<std::array<DataType, 3>> listed = {{U8, U8, U8},
                                                       {U8, U8, S16},
                                                       {U8, S16, S16},
                                                       {S16, U8, S16},
                                                       {S16, S16, S16},
                                                       {S32, S32, S32},
                                                       {F16, F16, F16},
                                                       {F32, F32, F32},
                                                       {QASYMM8, QASYMM8, QASYMM8},
                                                       {QASYMM8_SIGNED, QASYMM8_SIGNED, QASYMM8_SIGNED},
                                                       {QSYMM16, QSYMM16, QSYMM16},
                                                       {QSYMM16, QSYMM16, S32}};
  for (const DataType a : all_types) {
    for (const DataType b : all_types) {
      for (const DataType out : all_types) {
        INFO(a, " x ", b, " to ", out);
        const weft::Result result = product(a, b, out, 1, Saturate, {3});
        CHECK(result.code() == (std::ranges::count(listed, std::array{a, b, out}) == 1 ? Ok : Unsupported));
        CHECK(mentions(result, "an expression can do it") == !result.ok());
      }
    }
  }
}

TEST_CASE("ops::multiply refuses other scales, policies and quantizations") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  for (const float scale : {0.F, 2.F, 0.3F, 0x1p-16F, 1.F / 254, -0.5F, infinity, nan}) {
    for (const DataType type : {U8, S16, S32}) CHECK(product(type, type, type, scale).code() == Unsupported);
  }
  for (const float scale : {-1.F, infinity, nan}) {
    for (const DataType type : {F16, F32, QASYMM8, QSYMM16}) CHECK(!product(type, type, type, scale, Saturate).ok());
  }
  CHECK(product(QSYMM16, QSYMM16, S32, 0.5F, Saturate).code() == Unsupported);
  CHECK(product(QSYMM16, QSYMM16, S32, 1, Wrap).code() == Unsupported);
  CHECK(product(U8, U8, U8, 1, static_cast<ConvertPolicy>(2)).code() == BadArgument);

  for (Buffer bad : {Buffer(QASYMM8, {3}, {0, 0}), Buffer(QASYMM8, {3}, {nan, 0}), Buffer(QASYMM8, {3}, {1, 256}),
                     Buffer(QASYMM8_SIGNED, {3}, {1, 128}), Buffer(QSYMM16, {3}, {1, 1})}) {
    Buffer good(bad.type, {3});
    CHECK(product(bad, good, good, 1, Saturate).code() == BadQuantization);
    CHECK(product(good, good, bad, 1, Saturate).code() == BadQuantization);
  }
}

TEST_CASE("a bad TensorRef or window is refused, and nothing is written") {
  std::vector<i16> memory(64, 5);
  const i16 input[8] = {};
  i16* const p = memory.data();
  const TensorRef x{input, S16, {2, 4}};
  const TensorRef out{p, S16, {2, 4}};
  constexpr i64 huge = i64{1} << 62;

  CHECK(conversion({p, S16, {4, 2}}, x) == ShapeMismatch);
  CHECK(conversion(out, {input, S16, {1, 4}}) == ShapeMismatch);
  CHECK(conversion(out, out) == Overlap);
  CHECK(conversion({p + 1, U8, {2, 4}}, out) == Overlap);
  CHECK(conversion(out.with_row_stride(0), x) == Overlap);
  CHECK(conversion(x, out) == BadArgument);
  CHECK(conversion({p, S16, {}}, x) == BadArgument);
  CHECK(conversion({p, S16, {1, 1, 1, 1, 1, 2, 4}}, x) == BadArgument);
  CHECK(conversion({p, S16, {-2, 4}}, x) == BadArgument);
  CHECK(conversion({p, S16, {huge, 4}}, x) == BadArgument);
  CHECK(conversion(out.with_row_stride(huge), x) == BadArgument);
  CHECK(conversion({p, static_cast<DataType>(15), {2, 4}}, x) == BadArgument);
  CHECK(conversion({p + 1, S32, {2, 4}}, x) == BadArgument);
  CHECK(conversion(out, x, static_cast<ConvertPolicy>(2)) == BadArgument);
  CHECK(conversion({nullptr, S16, {0, 4}}, {nullptr, U8, {0, 4}}) == Ok);

  CHECK(ops::validate_cast({nullptr, S16, {2, 4}}, {nullptr, U8, {2, 4}}, Wrap).ok());
  CHECK(ops::cast(out, {nullptr, U8, {2, 4}}, Wrap).code() == BadArgument);
  CHECK(ops::multiply(out, {p, U8, {2, 4}}, x, 1, Wrap, ToZero).code() == Overlap);
  CHECK(ops::validate_multiply(out, x, {p + 1, S16, {2, 4}}, 1, Wrap, ToZero).code() == Overlap);

  using weft::range;
  for (const auto& window : {weft::Window(range(0, 2)), weft::Window(range(0, 2), range(0, 5))}) {
    CHECK(ops::cast(out, x, Wrap, window).code() == BadArgument);
    CHECK(ops::validate_cast(out, x, Wrap, window).code() == BadArgument);
    CHECK(ops::multiply(out, x, x, 1, Wrap, ToZero, window).code() == BadArgument);
    CHECK(ops::validate_multiply(out, x, x, 1, Wrap, ToZero, window).code() == BadArgument);
  }
  CHECK(memory == std::vector<i16>(64, 5));
}

TEST_CASE("broadcast_shape follows NumPy") {
  ops::Dimensions shape;
  REQUIRE(ops::broadcast_shape(shape, {9, 9}, {2, 1, 9}).ok());
  CHECK(shape == ops::Dimensions{2, 9, 9});
  REQUIRE(ops::broadcast_shape(shape, shape, weft::Shape{1}).ok());
  CHECK(shape == ops::Dimensions{2, 9, 9});
  REQUIRE(ops::broadcast_shape(shape, {1, 3}, {0, 1}).ok());
  CHECK(ops::broadcast_shape(shape, {2}, {3}).code() == ShapeMismatch);
  CHECK(shape == ops::Dimensions{0, 3});
}
