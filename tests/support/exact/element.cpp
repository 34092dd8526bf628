#include "support/exact/element.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iomanip>
#include <limits>
#include <sstream>

namespace exact {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

template <class T>
T read(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void write(T value, std::byte* to) {
  std::memcpy(to, &value, sizeof value);
}

// The weight of the last significant bit of a value this large.
int unit_exponent(const Type& type, double value) {
  return std::max(std::ilogb(value), 1 - type.max_exponent) - (type.precision - 1);
}

double decode_two_bytes(const Type& type, int bits) {
  const int hidden_bit = 1 << (type.precision - 1);
  const int fraction = bits % hidden_bit;
  const int field = (bits & 0x7fff) / hidden_bit;
  double magnitude = std::ldexp(fraction + (field > 0 ? hidden_bit : 0),
                                std::max(field, 1) - type.max_exponent - (type.precision - 1));
  if (field > 2 * type.max_exponent) {
    magnitude = fraction == 0 ? infinity : std::numeric_limits<double>::quiet_NaN();
  }
  return bits >= 0x8000 ? -magnitude : magnitude;
}

int encode_two_bytes(const Type& type, double value) {
  const int hidden_bit = 1 << (type.precision - 1);
  const int sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return sign | 0x7fff;
  if (std::isinf(value)) return sign | ((2 * type.max_exponent + 1) * hidden_bit);
  if (value == 0) return sign;
  const int unit = unit_exponent(type, value);
  const int field_below = unit + type.precision - 2 + type.max_exponent;  // the hidden bit adds the last 1
  return sign | (field_below * hidden_bit + static_cast<int>(std::ldexp(std::abs(value), -unit)));
}

}  // namespace

Number Type::load(const std::byte* from) const {
  if (part != nullptr) {
    const Number re = part->load(from);
    const Number im = part->load(from + part->bytes);
    return {re.whole, re.real, im.real, im.whole};
  }
  if (kind == Kind::Whole) {
    u64 bits = 0;
    std::memcpy(&bits, from, static_cast<std::size_t>(bytes));
    const bool negative = lowest < 0 && bits > highest;
    return {.whole = negative ? bits + 2 * lowest : Integer(bits)};
  }
  if (kind == Kind::Double) return {.real = read<double>(from)};
  return {.real = bytes == 2 ? decode_two_bytes(*this, read<u16>(from)) : read<float>(from)};
}

void Type::store(const Number& value, std::byte* to) const {
  if (part != nullptr) {
    part->store(value, to);
    part->store({value.whole_imag, value.imag}, to + part->bytes);
  } else if (kind == Kind::Whole) {
    const auto bits = value.whole.low_bits<u64>();
    std::memcpy(to, &bits, static_cast<std::size_t>(bytes));
  } else if (kind == Kind::Double) {
    write(value.real, to);
  } else if (bytes == 2) {
    write(static_cast<u16>(encode_two_bytes(*this, value.real)), to);
  } else {
    write(static_cast<float>(value.real), to);
  }
}

double nearest(const Type& type, double value) {
  if (type.bytes > 2) return type.kind == Kind::Double ? value : static_cast<float>(value);
  if (value == 0 || !std::isfinite(value)) return value;
  const int unit = unit_exponent(type, value);
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -unit)), unit);
  return std::abs(rounded) >= std::ldexp(2.0, type.max_exponent) ? std::copysign(infinity, value) : rounded;
}

double nearest(const Type& type, Integer value) {
  using Bits = Integer::Bits;
  const Bits magnitude = value.magnitude();
  int dropped = 0;
  while (magnitude >> dropped >> type.precision != 0) ++dropped;
  auto kept = static_cast<u64>(magnitude >> dropped);
  const Bits twice_rest = 2 * (magnitude - (Bits{kept} << dropped));
  const Bits unit = Bits{1} << dropped;
  if (twice_rest > unit || (twice_rest == unit && kept % 2 == 1)) ++kept;
  const double rounded = std::ldexp(static_cast<double>(kept), dropped);
  return nearest(type, value < 0 ? -rounded : rounded);  // can only overflow
}

std::string describe(const Number& value, Kind kind) {
  if (is_complex(kind)) {
    return "(" + describe(value, part_kind(kind)) + ", " + describe({value.whole_imag, value.imag}, part_kind(kind)) +
           ")";
  }
  std::ostringstream text;
  text << std::setprecision(21);
  if (kind == Kind::Whole) {
    text << (value.whole < 0 ? "-" : "") << static_cast<long double>(value.whole.magnitude());
  } else {
    text << std::setprecision(17) << value.real;
  }
  return text.str();
}

}  // namespace exact
