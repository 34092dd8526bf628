#include "support/exact/products.hpp"

#include <algorithm>
#include <cmath>

namespace exact {
namespace {

// Positions `first` to `end` of the axis that a product runs along.
Array run_of_products(const Array& a, const Array& b, Index first, Index end, Array total) {
  for (Index k = first; k < end; ++k) total = fma(slice(a, Axis(-1), k, k + 1), slice(b, Axis(-2), k, k + 1), total);
  return total;
}

Number middle_of(std::vector<Number> values, Kind kind) {
  const auto is_nan = [](const Number& value) { return std::isnan(value.real); };
  if (const auto nan = std::ranges::find_if(values, is_nan); nan != values.end()) return *nan;
  std::ranges::sort(values, [kind](const Number& a, const Number& b) {
    return kind == Kind::Whole ? a.whole < b.whole : a.real < b.real;
  });
  const Number& upper = values[values.size() / 2];
  if (kind == Kind::Whole) return upper;
  const double high = upper.real;
  const double low = values[(values.size() - 1) / 2].real;
  const double middle = std::isfinite(low + high) ? (low + high) / 2 : low / 2 + high / 2;
  return {0, (kind == Kind::Float ? nearest(type_of<float>, middle) : middle) + 0.0};
}

Array median_along(const Array& x, const std::vector<int>& axes) {
  Dims shape = x.shape;
  Dims taken(x.shape.size(), 1);
  for (const int axis : axes) {
    const auto k = static_cast<std::size_t>(axis < 0 ? axis + std::ssize(shape) : axis);
    std::swap(shape[k], taken[k]);
  }
  const Index count = element_count(taken);
  if (count == 0 || (x.kind == Kind::Whole && count % 2 == 0)) throw Refusal{weft::ErrorCode::BadArgument};
  const Dims strides = dense_strides(x.shape);
  const Dims within = offsets(taken, strides);
  Array result(x.kind, shape);
  result.form = x.form;
  result.form.is_mask = false;
  Index next = 0;
  for (const Index start : offsets(shape, strides)) {
    std::vector<Number> values;
    values.reserve(within.size());
    for (const Index offset : within) values.push_back(x[start + offset]);
    result[next++] = middle_of(std::move(values), x.kind);
  }
  return result;
}

}  // namespace

Array matmul(const Array& a, const Array& b) {
  if (is_complex(a.kind) && is_complex(b.kind)) {
    return complex(matmul(real(a), real(b)) - matmul(imag(a), imag(b)),
                   matmul(real(a), imag(b)) + matmul(imag(a), real(b)));
  }
  if (is_complex(a.kind)) return complex(matmul(real(a), b), matmul(imag(a), b));
  if (is_complex(b.kind)) return complex(matmul(a, real(b)), matmul(a, imag(b)));

  const Index depth = a.shape.back();
  Dims rows = a.shape;
  Dims columns = b.shape;
  rows.back() = 1;
  if (std::exchange(columns[columns.size() - 2], 1) != depth) throw Refusal{weft::ErrorCode::ShapeMismatch};
  const Kind kind = common_kind({&a, &b});
  const Array zeros(kind, common_shape(rows, columns));
  constexpr Index run = 4096;
  if (kind == Kind::Whole || depth <= run) return run_of_products(a, b, 0, depth, zeros);
  Array total = cast<double>(zeros);
  for (Index first = 0; first < depth; first += run)
    total = total + run_of_products(a, b, first, std::min(first + run, depth), zeros);
  return kind == Kind::Float ? cast<float>(total) : total;
}

Array median(const Array& x, Axis axis) { return median_along(x, {axis.number}); }
Array median(const Array& x, const Axes& axes) { return median_along(x, axes.numbers); }

}  // namespace exact
