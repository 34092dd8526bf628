// Element types as run-time values, so that the checking code is compiled once and not per type.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <weft/core/float16.hpp>
#include <weft/core/int24.hpp>
#include <weft/core/quantization.hpp>

#include "support/exact/integer.hpp"

using i8 = std::int8_t;
using u8 = std::uint8_t;
using i16 = std::int16_t;
using u16 = std::uint16_t;
using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;
using c64 = std::complex<float>;
using c128 = std::complex<double>;
using ci16 = std::complex<i16>;
using ci32 = std::complex<i32>;
using ci64 = std::complex<i64>;

namespace exact {

// The real kinds in order of promotion, then the complex kind of each. A mask is an integer that is 0 or 1.
enum class Kind : u8 { Whole, Float, Double, WholeComplex, Complex, ComplexDouble };

constexpr bool is_complex(Kind kind) { return kind >= Kind::WholeComplex; }
constexpr Kind part_kind(Kind kind) { return static_cast<Kind>(static_cast<int>(kind) % 3); }
constexpr Kind complex_kind(Kind kind) { return static_cast<Kind>(static_cast<int>(kind) % 3 + 3); }

// Its Kind says which members count. A double holds every float exactly.
struct Number {
  Integer whole = 0;
  double real = 0;
  double imag = 0;
  Integer whole_imag = 0;
};

struct Type {
  const char* name;
  int bytes;
  Kind kind;  // of what is stored, so Whole for a quantized type
  Integer lowest = 0;
  Integer highest = 0;
  int precision = 0;  // significant bits of a floating type
  int max_exponent = 0;
  bool quantized = false;
  const Type* part = nullptr;  // of a complex type

  [[nodiscard]] bool is_bool() const { return kind == Kind::Whole && highest == 1; }
  [[nodiscard]] Number load(const std::byte* from) const;
  // The value must be one that the type holds.
  void store(const Number& value, std::byte* to) const;
};

template <class Code>
constexpr Type integer_type(const char* name, bool quantized = false) {
  using Limits = std::numeric_limits<Code>;
  return {name, sizeof(Code), Kind::Whole, Limits::min(), Limits::max(), 0, 0, quantized};
}

constexpr Type complex_type(const char* name, const Type& part) {
  return {.name = name, .bytes = 2 * part.bytes, .kind = complex_kind(part.kind), .part = &part};
}

template <class T>
inline constexpr std::nullptr_t type_of = nullptr;
// clang-format off
template <> inline constexpr Type type_of<bool> = integer_type<bool>("bool");
template <> inline constexpr Type type_of<i8> = integer_type<i8>("int8");
template <> inline constexpr Type type_of<u8> = integer_type<u8>("uint8");
template <> inline constexpr Type type_of<i16> = integer_type<i16>("int16");
template <> inline constexpr Type type_of<u16> = integer_type<u16>("uint16");
template <> inline constexpr Type type_of<weft::int24> = Type{"int24", 3, Kind::Whole, -8388608, 8388607};
template <> inline constexpr Type type_of<i32> = integer_type<i32>("int32");
template <> inline constexpr Type type_of<u32> = integer_type<u32>("uint32");
template <> inline constexpr Type type_of<i64> = integer_type<i64>("int64");
template <> inline constexpr Type type_of<u64> = integer_type<u64>("uint64");
template <> inline constexpr Type type_of<weft::qasymm8> = integer_type<u8>("qasymm8", true);
template <> inline constexpr Type type_of<weft::qasymm8_signed> = integer_type<i8>("qasymm8_signed", true);
template <> inline constexpr Type type_of<weft::qasymm16> = integer_type<u16>("qasymm16", true);
template <> inline constexpr Type type_of<weft::qsymm16> = integer_type<i16>("qsymm16", true);
template <> inline constexpr Type type_of<weft::half> = Type{"half", 2, Kind::Float, 0, 0, 11, 15};
template <> inline constexpr Type type_of<weft::bfloat16> = Type{"bfloat16", 2, Kind::Float, 0, 0, 8, 127};
template <> inline constexpr Type type_of<float> = Type{"float", 4, Kind::Float, 0, 0, 24, 127};
template <> inline constexpr Type type_of<double> = Type{"double", 8, Kind::Double, 0, 0, 53, 1023};
template <> inline constexpr Type type_of<c64> = complex_type("complex<float>", type_of<float>);
template <> inline constexpr Type type_of<c128> = complex_type("complex<double>", type_of<double>);
template <> inline constexpr Type type_of<ci16> = complex_type("complex<int16>", type_of<i16>);
template <> inline constexpr Type type_of<ci32> = complex_type("complex<int32>", type_of<i32>);
template <> inline constexpr Type type_of<ci64> = complex_type("complex<int64>", type_of<i64>);
// clang-format on

// The nearest value of a floating type, ties to even, in one rounding.
double nearest(const Type& type, double value);
double nearest(const Type& type, Integer value);

template <class T>
Number number_of(const T& value) {
  return type_of<T>.load(reinterpret_cast<const std::byte*>(&value));
}

std::string describe(const Number& value, Kind kind);

}  // namespace exact
