// Tensors, views, expressions and shapes as text.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <string_view>
#include <weft/eval.hpp>
#include <weft/tensor/borrow.hpp>

namespace weft {

struct PrintOptions {
  // Stands between the elements of a row.
  std::string_view delimiter = " ";
  // The least width of a column.
  int width = 0;
  // Longer rows are wrapped; 0 never wraps.
  int line_width = 120;
  // Prints every element of a large tensor too.
  bool everything = false;
};

namespace detail {

// Elements of any type, so that laying them out needs no template.
struct Grid {
  const void* source;
  void (*write)(std::ostream& stream, const void* source, Index offset);
  Extents shape = {};
  Extents strides = {};
};

std::ostream& write_grid(std::ostream& stream, const Grid& grid, const PrintOptions& options);
std::ostream& write_extents(std::ostream& stream, const Extents& extents);

void write_value(std::ostream& stream, bool value);
void write_value(std::ostream& stream, i64 value);
void write_value(std::ostream& stream, u64 value);
void write_value(std::ostream& stream, double value);
void write_value(std::ostream& stream, PartsOf<i64> value);
void write_value(std::ostream& stream, PartsOf<double> value);
// The low 128 bits of a two's complement integer, and its sign.
void write_value(std::ostream& stream, u128 bits, bool negative);

inline namespace WEFT_ISA {

template <class T, int Rank>
void write_element(std::ostream& stream, const void* source, Index offset) {
  const auto& elements = *static_cast<const View<const T, Rank>*>(source);
  const T value = elements.data()[offset];
  if constexpr (Quantized<T>) {
    const Quantization quantization = elements.quantization();
    write_value(stream, double{static_cast<float>(i64{value.code} - quantization.zero_point) * quantization.scale});
  } else if constexpr (Integer<T>) {
    write_value(stream, IntegerOf<64, is_signed<T>>{value});
  } else if constexpr (std::same_as<T, int24>) {
    write_value(stream, i64{value});
  } else if constexpr (ComplexElement<T>) {
    const auto parts = __builtin_bit_cast(PartsOf<typename T::value_type>, value);
    write_value(stream, PartsOf<std::conditional_t<ComplexInteger<T>, i64, double>>{parts.part[0], parts.part[1]});
  } else if constexpr (std::same_as<T, bool>) {
    write_value(stream, value);
  } else {
    write_value(stream, static_cast<double>(value));
  }
}

template <class T, int Rank>
std::ostream& print_view(std::ostream& stream, const View<T, Rank>& elements, const PrintOptions& options) {
  const View<const T, Rank> source = elements;
  const auto write = write_element<std::remove_const_t<T>, Rank>;
  return write_grid(stream, {&source, write, extents_of(source.shape()), extents_of(source.strides())}, options);
}

// No element type holds such integers, so they are evaluated in pieces.
template <int Rank>
struct WideIntegers {
  Tensor<u64, Rank> high;
  Tensor<u64, Rank> low;
  Tensor<bool, Rank> negative;

  static void write(std::ostream& stream, const void* source, Index offset) {
    const auto& self = *static_cast<const WideIntegers*>(source);
    write_value(stream, u128{self.high.data()[offset]} << 64 | self.low.data()[offset], self.negative.data()[offset]);
  }
};

}  // namespace WEFT_ISA
}  // namespace detail

// Numbers follow the stream's flags and precision. An expression is evaluated first, and may throw.
template <Expression E>
WEFT_INLINE std::ostream& print(std::ostream& stream, const E& x, const PrintOptions& options = {}) {
  if constexpr (detail::Stored<const E>) {
    return detail::print_view(stream, view(x), options);
  } else if constexpr (detail::Integer<value_type_t<E>> && detail::may_not_fit<detail::NodeOf<E&>>()) {
    using Values = detail::WideIntegers<rank_v<E>>;
    const Values values{cast<detail::u64>(x >> constant<64>, wrap), cast<detail::u64>(x, wrap), x < constant<0>};
    return detail::write_grid(
        stream,
        {&values, Values::write, detail::extents_of(values.low.shape()), detail::extents_of(values.low.strides())},
        options);
  } else {
    const auto values = weft::eval(x);
    return detail::print_view(stream, view(values), options);
  }
}

template <Expression E>
WEFT_INLINE std::ostream& operator<<(std::ostream& stream, const E& x) {
  return weft::print(stream, x);
}

template <int Rank>
WEFT_INLINE std::ostream& operator<<(std::ostream& stream, const Shape<Rank>& shape) {
  return detail::write_extents(stream, detail::extents_of(shape));
}

template <int Rank>
WEFT_INLINE std::ostream& operator<<(std::ostream& stream, const Strides<Rank>& strides) {
  return detail::write_extents(stream, detail::extents_of(strides));
}

}  // namespace weft
