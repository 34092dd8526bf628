// The element-wise operations of docs/reference.md on Arrays, under weft's spellings, so that one generic lambda
// states both the expression under test and its reference.
#pragma once

#include <initializer_list>
#include <optional>
#include <tuple>
#include <utility>
#include <weft/core/policy.hpp>

#include "support/exact/array.hpp"

namespace exact {

using weft::ConvertPolicy;
using weft::RoundingPolicy;

Array operator+(const Array& x, const Array& y);
Array operator-(const Array& x, const Array& y);
Array operator*(const Array& x, const Array& y);
Array operator/(const Array& x, const Array& y);
Array operator%(const Array& x, const Array& y);
Array operator-(const Array& x);
Array divide(const Array& x, const Array& y, RoundingPolicy rounding);
Array fma(const Array& a, const Array& b, const Array& c);

Array operator<<(const Array& x, const Array& count);
Array operator>>(const Array& x, const Array& count);
Array shift_right(const Array& x, const Array& count, RoundingPolicy rounding);
Array operator&(const Array& x, const Array& y);
Array operator|(const Array& x, const Array& y);
Array operator^(const Array& x, const Array& y);
Array operator~(const Array& x);

Array operator==(const Array& x, const Array& y);
Array operator!=(const Array& x, const Array& y);
Array operator<(const Array& x, const Array& y);
Array operator<=(const Array& x, const Array& y);
Array operator>(const Array& x, const Array& y);
Array operator>=(const Array& x, const Array& y);
Array operator&&(const Array& x, const Array& y);
Array operator||(const Array& x, const Array& y);
Array operator!(const Array& x);
Array select(const Array& mask, const Array& x, const Array& y);
// The same for borders and joins, whose elements keep their exact scaling.
Array spliced(const Array& mask, const Array& x, const Array& y);

Array abs(const Array& x);
Array min(const Array& x, const Array& y);
Array max(const Array& x, const Array& y);
Array clamp(const Array& x, const Array& low, const Array& high);
Array floor(const Array& x);
Array ceil(const Array& x);
Array round(const Array& x, RoundingPolicy rounding = RoundingPolicy::NearestAway);
Array sqrt(const Array& x);
Array isnan(const Array& x);
Array isinf(const Array& x);
Array isfinite(const Array& x);

Array complex(const Array& re, const Array& im);
Array real(const Array& z);
Array imag(const Array& z);
Array conj(const Array& z);
Array norm(const Array& z);

Kind common_kind(std::initializer_list<const Array*> operands);
// Of one kind, which the result's parts keep.
Array from_parts(const Array& re, const Array& im);
// What abs, * and / do with complex operands. `kind` is the result's.
Array complex_abs(const Array& z);
Array complex_product(const Array& x, const Array& y, Kind kind);
Array complex_quotient(const Array& x, const Array& y, Kind kind);

Array noise(Integer seed, const Array& position);

Array convert(const Array& x, const Type& type, ConvertPolicy overflow, RoundingPolicy rounding);

template <class T>
Array cast(const Array& x, ConvertPolicy overflow = ConvertPolicy::Saturate,
           RoundingPolicy rounding = RoundingPolicy::ToZero) {
  return convert(x, type_of<T>, overflow, rounding);
}

template <class T>
Array cast(const Array& x, RoundingPolicy rounding) {
  return convert(x, type_of<T>, ConvertPolicy::Saturate, rounding);
}

// The values, and then the function that takes them.
template <class... Rest>
auto let(const Array& first, const Rest&... rest) {
  const std::tuple<const Rest&...> others(rest...);
  return [&]<std::size_t... K>(std::index_sequence<K...>) {
    return std::get<sizeof...(K)>(others)(first, Array(std::get<K>(others))...);
  }(std::make_index_sequence<sizeof...(Rest) - 1>());
}

// What a destination holds after `= x`. A quantized value near a tie may be either of two codes.
struct Stored {
  Array low;
  std::optional<Array> high = std::nullopt;

  [[nodiscard]] Stored broadcast(const Dims& shape) const;
};

Stored assigned(const Array& x, const Type& type, weft::Quantization quantization = {});
Stored quantized(const Array& x, const Type& type, const Array& scale, const Array& zero_point);

}  // namespace exact
