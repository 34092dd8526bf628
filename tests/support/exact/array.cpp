#include "support/exact/array.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace exact {
namespace {

Array gather(const Array& x, const Dims& shape, const Dims& strides) {
  Array result(x.kind, shape);
  result.zero_has_sign = x.zero_has_sign;
  result.form = x.form;
  if (x.unscaled) result.unscaled = std::make_shared<Array>(gather(*x.unscaled, shape, strides));
  std::ranges::transform(offsets(shape, strides), result.values.begin(), [&](Index at) { return x[at]; });
  return result;
}

}  // namespace

Form form_of(const Type& type) {
  if (type.is_bool()) return {.is_mask = true, .is_bitwise = true};
  return {.is_bitwise = type.kind == Kind::Whole && type.lowest == 0 && !type.quantized, .width = 8 * type.bytes};
}

Array::Array(Kind of_kind, Dims of_shape)
    : kind(of_kind), shape(std::move(of_shape)), values(static_cast<std::size_t>(element_count(shape))) {}
Array::Array(Kind of_kind, const Number& scalar) : kind(of_kind), values{scalar} {}
Array::Array(Integer scalar) : Array(Kind::Whole, Number{.whole = scalar}) { form.is_bitwise = true; }
Array::Array(float scalar) : Array(Kind::Float, Number{.real = scalar}) {}
Array::Array(double scalar) : Array(Kind::Double, Number{.real = scalar}) {}

// Out of line, so that each test's formula compiles to a few calls.
Array::Array(const Array& other) = default;
Array::Array(Array&& other) noexcept = default;
Array& Array::operator=(const Array& other) = default;
Array& Array::operator=(Array&& other) noexcept = default;
Array::~Array() = default;

Index element_count(const Dims& shape) {
  return std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies<>());
}

Dims dense_strides(const Dims& shape) {
  Dims strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), Index{1}, std::multiplies<>());
  return strides;
}

Dims offsets(const Dims& shape, const Dims& strides) {
  Dims result = {0};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    Dims deeper;
    deeper.reserve(result.size() * static_cast<std::size_t>(shape[axis]));
    for (const Index start : result) {
      for (Index i = 0; i < shape[axis]; ++i) deeper.push_back(start + i * strides[axis]);
    }
    result = std::move(deeper);
  }
  return result;
}

Dims common_shape(const Dims& a, const Dims& b) {
  if (a.size() < b.size()) return common_shape(b, a);
  Dims result = a;
  for (std::size_t axis = 0; axis < b.size(); ++axis) {
    Index& length = result[a.size() - b.size() + axis];
    if (length == 1) length = b[axis];
    if (b[axis] != 1 && b[axis] != length) throw Refusal{weft::ErrorCode::ShapeMismatch};
  }
  return result;
}

std::string describe(const Dims& shape) {
  std::string text;
  for (const Index length : shape) text += (text.empty() ? "" : ", ") + std::to_string(length);
  return "{" + text + "}";
}

Array broadcast(const Array& x, const Dims& shape) {
  if (x.shape == shape) return x;
  if (common_shape(x.shape, shape) != shape) throw Refusal{weft::ErrorCode::ShapeMismatch};
  Dims strides = dense_strides(x.shape);
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    if (x.shape[axis] == 1) strides[axis] = 0;
  }
  strides.insert(strides.begin(), shape.size() - strides.size(), 0);
  return gather(x, shape, strides);
}

Array permute(const Array& x, const Dims& axes) {
  const Dims old_strides = dense_strides(x.shape);
  Dims shape;
  Dims strides;
  for (const Index axis : axes) {
    shape.push_back(x.shape[static_cast<std::size_t>(axis)]);
    strides.push_back(old_strides[static_cast<std::size_t>(axis)]);
  }
  return gather(x, shape, strides);
}

Array promote(const Array& x, Kind kind) {
  Array result = x;
  result.kind = kind;
  result.form = {};
  result.unscaled = nullptr;
  if (kind == x.kind) return result;
  const Type& type = part_kind(kind) == Kind::Double ? type_of<double> : type_of<float>;
  const auto part = [&](Integer whole, double real) -> Number {
    if (part_kind(kind) == Kind::Whole) return {.whole = whole};
    return {.real = part_kind(x.kind) == Kind::Whole ? nearest(type, whole) : nearest(type, real)};
  };
  for (Number& value : result.values) {
    const Number re = part(value.whole, value.real);
    const Number im = is_complex(kind) && is_complex(x.kind) ? part(value.whole_imag, value.imag) : Number{};
    value = {re.whole, re.real, im.real, im.whole};
  }
  return result;
}

}  // namespace exact
