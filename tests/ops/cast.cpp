#include <sstream>
#include <weft/print.hpp>

#include "buffer.hpp"

namespace ops = weft::ops;

TEST_CASE("ops::cast converts every pair of types under each policy") {
  for (const DataType from : all_types) {
    Buffer x = Buffer::drawn(from, {2, 3, 171}, 1, {0.25F, 3});
    const exact::Array values = x.values();
    for (const DataType to : all_types) {
      for (const ConvertPolicy overflow : {Saturate, Wrap}) {
        INFO(from, " to ", to, " under policy ", static_cast<int>(overflow));
        Buffer out(to, x.shape, {2.F, 7});
        REQUIRE(ops::cast(out.ref(), x.ref(), overflow).ok());
        const ConvertPolicy applied = values.kind == exact::Kind::Whole ? overflow : Saturate;
        CHECK(mismatches(out, exact::convert(values, exact_type(to), applied, ToZero)) == 0);
      }
    }
  }
}

TEST_CASE("ops::cast takes each rank, and windows that tile it") {
  exact::Dims shape;
  for (const exact::Index length : {37, 3, 1, 2, 2, 3}) {
    shape.insert(shape.begin(), length);
    Buffer x = Buffer::drawn(S16, shape, 2);
    Buffer out(U8, shape);
    for (const int part : {2, 0, 1}) {
      REQUIRE(ops::cast(out.ref(), x.ref(), Saturate, ops::whole_window(shape).split(part, 3)).ok());
    }
    CHECK(mismatches(out, exact::cast<u8>(x.values())) == 0);
  }
}

TEST_CASE("ops::cast writes neither padding nor anything outside its window") {
  const std::vector<i16> x = {1, 2, 300, -1, 4, -5, 6, -1, 7, 8, 9, -1, 10, 11, 12, -1};
  const TensorRef source = TensorRef{x.data(), S16, {2, 2, 3}}.with_row_stride(4);
  std::vector<u8> out(20, 99);
  const TensorRef destination = TensorRef{out.data(), U8, {2, 2, 3}}.with_row_stride(5);

  using weft::range;
  REQUIRE(ops::cast(destination, source, Saturate, weft::Window(range(0, 1), range(0, 2), range(1, 3))).ok());
  CHECK(out == std::vector<u8>{99, 2, 255, 99, 99, 99, 0, 6, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99});
  REQUIRE(ops::cast(destination, source, Wrap).ok());
  CHECK(out == std::vector<u8>{1, 2, 44, 99, 99, 4, 251, 6, 99, 99, 7, 8, 9, 99, 99, 10, 11, 12, 99, 99});
}

TEST_CASE("a TensorRef of each type prints its values") {
  const auto text = [](const auto& printable) { return (std::ostringstream() << printable).str(); };
  const u8 values[] = {1, 2, 0, 30, 100, 0};
  const TensorRef source = TensorRef{values, U8, {2, 2}}.with_row_stride(3);
  CHECK(text(source) == "[[  1   2]\n [ 30 100]]");
  for (const DataType type : all_types) {
    Buffer out(type, {2, 2}, {0.5F, 0});
    REQUIRE(ops::cast(out.ref(), source, Saturate).ok());
    CHECK(text(out.ref()) == (exact_type(type).quantized ? "[[0.5   1]\n [ 15  50]]" : "[[  1   2]\n [ 30 100]]"));
  }

  std::ostringstream stream;
  ops::print(stream, {values, U8, {2}}, {.delimiter = ", "});
  CHECK(stream.str() == "[1, 2]");
  CHECK(text(source.shape) == "{2, 2}");
  CHECK(text(QASYMM8_SIGNED) == "QASYMM8_SIGNED");
  CHECK(text(TensorRef{nullptr, U8, {2}}) == "<a TensorRef of shape {2} has null data>");
}
