#include "buffer.hpp"

#include <algorithm>
#include <cmath>

#include "support/values.hpp"

const exact::Type& exact_type(DataType type) {
  using namespace weft;
  using exact::type_of;
  static constexpr exact::Type types[] = {type_of<u8>,      type_of<i8>,
                                          type_of<u16>,     type_of<i16>,
                                          type_of<u32>,     type_of<i32>,
                                          type_of<u64>,     type_of<i64>,
                                          type_of<half>,    type_of<bfloat16>,
                                          type_of<float>,   type_of<double>,
                                          type_of<qasymm8>, type_of<qasymm8_signed>,
                                          type_of<qsymm16>};
  return types[static_cast<int>(type)];
}

Buffer::Buffer(DataType of_type, const exact::Dims& of_shape, weft::Quantization of_quantization)
    : type(of_type),
      shape(of_shape),
      quantization(of_quantization),
      bytes(exact::element_count(shape) * exact_type(type).bytes, std::byte{0x5a}) {}

Buffer Buffer::drawn(DataType type, const exact::Dims& shape, u64 seed, weft::Quantization quantization) {
  Buffer buffer(type, shape, quantization);
  const exact::Type& element = exact_type(type);
  const harness::Pool pool = harness::values_of(element);
  harness::Random random(seed);
  for (std::size_t at = 0; at < buffer.bytes.size(); at += element.bytes) {
    element.store(harness::draw(pool, random), &buffer.bytes[at]);
  }
  return buffer;
}

exact::Array Buffer::values() const {
  const exact::Type& element = exact_type(type);
  exact::Array array(element.kind, shape);
  for (exact::Index i = 0; i < array.size(); ++i) array[i] = element.load(&bytes[i * element.bytes]);
  return array;
}

int mismatches(const Buffer& got, const exact::Array& expected, double tolerance, ConvertPolicy overflow) {
  const exact::Array values = got.values();
  REQUIRE(values.size() == expected.size());
  const exact::Type& type = exact_type(got.type);
  int count = 0;
  for (exact::Index i = 0; i < values.size(); ++i) {
    const exact::Number& x = values[i];
    const exact::Number& y = expected[i];
    if (type.kind == exact::Kind::Whole) {
      exact::Integer distance = std::max(x.whole, y.whole) - std::min(x.whole, y.whole);
      if (overflow == Wrap) distance = std::min(distance, type.highest - type.lowest + 1 - distance);
      count += static_cast<double>(distance.magnitude()) > tolerance;
    } else {
      count +=
          !(x.real == y.real || std::abs(x.real - y.real) <= tolerance || (std::isnan(x.real) && std::isnan(y.real)));
    }
  }
  return count;
}
