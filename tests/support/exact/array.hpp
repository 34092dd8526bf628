// The reference's only data type: a dense array of exact values that is computed at once.
#pragma once

#include <memory>
#include <vector>
#include <weft/core/result.hpp>
#include <weft/tensor/operand.hpp>

#include "support/exact/element.hpp"

namespace exact {

using Index = std::ptrdiff_t;
using Dims = std::vector<Index>;

// Thrown where weft must report an error.
struct Refusal {
  weft::ErrorCode code;
};

// What `~` and an unsigned destination need to know of how integers were made.
struct Form {
  bool is_mask = false;
  bool is_bitwise = false;  // of unsigned operands, masks and scalars
  int width = 0;            // of the widest of those operands
  bool inverts = false;
};

Form form_of(const Type& type);

// An Array with no axes is a scalar. The conversions are implicit so that `a * 3` reads as it does in weft.
struct Array {
  Kind kind = Kind::Whole;
  Dims shape;
  std::vector<Number> values;
  // After min or max, either zero is right.
  bool zero_has_sign = true;
  Form form;
  // Set if some elements are integers scaled by 2^-k, which a cast to an integer takes exactly. For each of those it
  // has the integer as `whole`, and k + 1 as `whole_imag`.
  std::shared_ptr<const Array> unscaled;

  Array(Kind of_kind, Dims of_shape);
  Array(Kind of_kind, const Number& scalar);
  Array(float scalar);
  Array(double scalar);
  template <class T>
  Array(std::complex<T> scalar) : Array(type_of<std::complex<T>>.kind, number_of(scalar)) {}
  Array(weft::int24 scalar) : Array(Kind::Whole, number_of(scalar)) {}
  Array(Integer scalar);
  template <std::integral T>
  Array(T scalar) : Array(Integer(scalar)) {
    form.is_mask = std::same_as<T, bool>;
  }
  template <auto Value>
  Array(weft::Constant<Value> /*constant*/) : Array(Value) {}

  Array(const Array& other);
  Array(Array&& other) noexcept;
  Array& operator=(const Array& other);
  Array& operator=(Array&& other) noexcept;
  ~Array();

  [[nodiscard]] bool is_scalar() const { return shape.empty(); }
  [[nodiscard]] Index size() const { return std::ssize(values); }
  Number& operator[](Index i) { return values[static_cast<std::size_t>(i)]; }
  const Number& operator[](Index i) const { return values[static_cast<std::size_t>(i)]; }
};

Index element_count(const Dims& shape);
Dims dense_strides(const Dims& shape);
// Where each element of a strided box lies, in row-major order.
Dims offsets(const Dims& shape, const Dims& strides);
Dims common_shape(const Dims& a, const Dims& b);
std::string describe(const Dims& shape);

Array broadcast(const Array& x, const Dims& shape);
Array permute(const Array& x, const Dims& axes);
// The values alone, as a kind that is not an integer unless they are. A real kind keeps the real parts.
Array promote(const Array& x, Kind kind);

}  // namespace exact
