#include "support/exact/along_axis.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace exact {
namespace {

using weft::ErrorCode;

std::size_t resolve(Axis axis, const Dims& shape) {
  return static_cast<std::size_t>(axis.number < 0 ? axis.number + std::ssize(shape) : axis.number);
}

Index length_of(const Array& x, Axis axis) { return x.shape[resolve(axis, x.shape)]; }

void require(bool holds, ErrorCode otherwise = ErrorCode::BadArgument) {
  if (!holds) throw Refusal{otherwise};
}

// Index i of the result's axis is index source(i) of x's, or zero where that is negative.
Array chosen(const Array& x, Axis axis, Index length, const std::function<Index(Index)>& source) {
  const std::size_t k = resolve(axis, x.shape);
  Dims shape = x.shape;
  shape[k] = length;
  Array result(x.kind, shape);
  result.zero_has_sign = x.zero_has_sign;
  result.form = x.form;
  if (x.unscaled) result.unscaled = std::make_shared<Array>(chosen(*x.unscaled, axis, length, source));
  const Index inner = dense_strides(shape)[k];
  for (Index i = 0; i < result.size(); ++i) {
    const Index from = source(i / inner % length);
    if (from >= 0) result[i] = x[(i / inner / length * x.shape[k] + from) * inner + i % inner];
  }
  return result;
}

Array padded(const Array& x, Index before, Index after, Axis axis, const std::function<Index(Index, Index)>& source) {
  require(before >= 0 && after >= 0);
  const Index n = length_of(x, axis);
  return chosen(x, axis, before + n + after, [&](Index i) { return source(i - before, n); });
}

// Reduces each line along the axis to the scalar that `reduce` gives for it.
Array along(const Array& x, Axis axis, Kind kind, const std::function<Array(const Array&)>& reduce) {
  const std::size_t k = resolve(axis, x.shape);
  Dims shape = x.shape;
  shape[k] = 1;
  Array result(kind, shape);
  const Dims strides = dense_strides(x.shape);
  const Dims starts = offsets(shape, strides);
  Array line(x.kind, Dims{x.shape[k]});
  for (Index i = 0; i < result.size(); ++i) {
    for (Index j = 0; j < line.size(); ++j) line[j] = x[starts[static_cast<std::size_t>(i)] + j * strides[k]];
    const Array reduced = reduce(line);
    result[i] = reduced[0];
    result.zero_has_sign = reduced.zero_has_sign;
  }
  return result;
}

Array as_extremes_of(const Array& x, Array extremes) {
  extremes.form = x.form;
  extremes.form.is_mask = false;
  return extremes;
}

Number total_in_index_order(const Array& x) {
  Number total;
  for (const Number& value : x.values)
    total = {total.whole + value.whole, total.real + value.real, total.imag + value.imag};
  return total;
}

Number total_in_32_lanes(const Array& x) {
  if (x.kind == Kind::Whole) return total_in_index_order(x);
  std::vector<double> terms;
  for (const Number& value : x.values) {
    terms.push_back(value.real);
    if (x.kind == Kind::Complex) terms.push_back(value.imag);
  }
  std::array<double, 32> totals{};
  for (std::size_t start = 0; start < terms.size(); start += 16384) {
    std::array<double, 32> partial{};
    for (std::size_t i = start; i < std::min(start + 16384, terms.size()); ++i) partial[i % 32] += terms[i];
    for (std::size_t j = 0; j < 32; ++j) totals[j] += partial[j];
  }
  for (std::size_t half = 16; half >= (x.kind == Kind::Complex ? 2 : 1); half /= 2) {
    for (std::size_t j = 0; j < half; ++j) totals[j] += totals[j + half];
  }
  return {0, totals[0], x.kind == Kind::Complex ? totals[1] : 0};
}

Number total_along(const Array& line, const Array& x, Axis axis) {
  const bool last = resolve(axis, x.shape) + 1 == x.shape.size();
  return last && line.size() > 32 ? total_in_32_lanes(line) : total_in_index_order(line);
}

Array as_sum(Kind kind, const Number& total) {
  if (kind == Kind::Whole || kind == Kind::Double) return {kind, total};
  return {kind, Number{0, float(total.real), float(total.imag)}};
}

bool is_summed_in_parts(const Array& x) { return x.kind == Kind::WholeComplex || x.kind == Kind::ComplexDouble; }

Kind kind_of_mean(const Array& x) { return x.kind == Kind::Whole ? Kind::Double : x.kind; }

// Long division, to more bits than a double has, and one more that says whether anything is left.
double nearest_quotient(Integer total, Index count) {
  if (total < 0) return -nearest_quotient(-total, count);
  Integer quotient = total / count;
  Integer rest = total % count;
  int places = 0;
  for (; total != 0 && quotient < Integer(1) << 60; ++places) {
    quotient = quotient * 2 + rest * 2 / count;
    rest = rest * 2 % count;
  }
  return std::ldexp(nearest(type_of<double>, quotient | (rest != 0 ? 1 : 0)), -places);
}

Array as_mean(const Array& x, const Number& total) {
  require(x.size() > 0);
  if (x.kind == Kind::Whole) return nearest_quotient(total.whole, x.size());
  return promote(total.real / static_cast<double>(x.size()), x.kind);
}

Array filtered(const Array& x, const Array& taps, Axis axis, bool with_zeros) {
  require(taps.size() > 0);
  const std::vector<Array> each = neighbours(x, taps.shape, axis);
  std::optional<Array> total;
  Array tap(taps.kind, Dims{1});  // an element, so that a double tap is not narrowed as a scalar is
  for (Index k = 0; k < taps.size(); ++k) {
    tap[0] = taps[k];
    if (!with_zeros && tap[0].whole == 0 && tap[0].real == 0) continue;
    const Array term = each[static_cast<std::size_t>(k)] * tap;
    total = total ? *total + term : term;
  }
  return total ? *total : Array(common_kind({&x, &tap}), each.front().shape);
}

// Counted from the front, so that they stay right while axes are added at the end.
std::vector<Axis> resolve(const Axes& axes, const Dims& shape) {
  std::vector<Axis> each;
  each.reserve(axes.numbers.size());
  for (const int number : axes.numbers) each.emplace_back(static_cast<int>(resolve(Axis(number), shape)));
  return each;
}

std::vector<Axis> from_the_first(const Axes& axes, const Dims& shape) {
  std::vector<Axis> each = resolve(axes, shape);
  std::ranges::sort(each, {}, &Axis::number);
  return each;
}

Array in_turn(Array x, const std::vector<Axis>& axes, const std::function<Array(const Array&, Axis)>& step) {
  for (const Axis axis : axes) x = step(x, axis);
  return x;
}

}  // namespace

Array slice(const Array& x, Axis axis, Index begin, Index end, Index step) {
  return chosen(x, axis, (end - begin + step - 1) / step, [&](Index i) { return begin + i * step; });
}

Array pick(const Array& x, Axis axis, Index at) {
  Array result = slice(x, axis, at, at + 1);
  result.shape.erase(result.shape.begin() + static_cast<Index>(resolve(axis, x.shape)));
  return result;
}

Array positions(const Dims& shape, Axis axis) {
  const std::size_t k = resolve(axis, shape);
  Dims line(shape.size(), 1);
  line[k] = shape[k];
  Array result(Kind::Whole, line);
  for (Index i = 0; i < result.size(); ++i) result[i].whole = i;
  return broadcast(result, shape);
}

std::vector<Array> neighbours(const Array& x, const Dims& box, Axis axis) {
  const Index length = length_of(x, axis) - box.front() + 1;
  require(length >= 0, ErrorCode::ShapeMismatch);
  std::vector<Array> each;
  for (Index k = 0; k < box.front(); ++k) {
    const Array shifted = slice(x, axis, k, k + length);
    const std::vector<Array> row =
        box.size() == 1 ? std::vector{shifted} : neighbours(shifted, {box.back()}, Axis(axis.number + 1));
    each.insert(each.end(), row.begin(), row.end());
  }
  return each;
}

Array correlate(const Array& x, const Array& taps) {
  return correlate(x, taps, Axis(-static_cast<int>(taps.shape.size())));
}

Array correlate(const Array& x, const Array& taps, Axis axis) { return filtered(x, taps, axis, true); }

Array correlate_without_zeros(const Array& x, const Array& taps, Axis axis) { return filtered(x, taps, axis, false); }

Array pad(const Array& x, Index before, Index after, const Array& border, Axis axis) {
  const Array inside = padded(x, before, after, axis, [](Index i, Index n) { return i < n ? i : -1; });
  const Array at = positions(inside.shape, axis) - before;
  return spliced(at >= 0 && at < length_of(x, axis), inside, border);
}

Array pad_replicating(const Array& x, Index before, Index after, Axis axis) {
  require(length_of(x, axis) > 0);
  return padded(x, before, after, axis, [](Index i, Index n) { return std::clamp<Index>(i, 0, n - 1); });
}

Array pad_reflecting(const Array& x, Index before, Index after, Axis axis) {
  require(length_of(x, axis) > 0);
  return padded(x, before, after, axis, [](Index i, Index n) {
    while (n > 1 && (i < 0 || i >= n)) i = i < 0 ? -i : 2 * (n - 1) - i;
    return n > 1 ? i : 0;
  });
}

Array pad_symmetric(const Array& x, Index before, Index after, Axis axis) {
  require(length_of(x, axis) > 0);
  return padded(x, before, after, axis, [](Index i, Index n) {
    while (i < 0 || i >= n) i = i < 0 ? -1 - i : 2 * n - 1 - i;
    return i;
  });
}

Array pad_periodic(const Array& x, Index before, Index after, Axis axis) {
  require(length_of(x, axis) > 0);
  return padded(x, before, after, axis, [](Index i, Index n) { return (i % n + n) % n; });
}

Array flip(const Array& x, Axis axis) {
  const Index n = length_of(x, axis);
  return chosen(x, axis, n, [n](Index i) { return n - 1 - i; });
}

Array windows(const Array& x, Index size, Index step, Axis axis) {
  const Index n = length_of(x, axis);
  require(size >= 1 && step >= 1 && size <= n);
  std::vector<Array> elements;
  for (Index k = 0; k < size; ++k) elements.push_back(slice(x, axis, k, n - size + k + 1, step));
  Array result = interleave(elements);
  result.form = x.form;
  if (x.unscaled) result.unscaled = std::make_shared<Array>(windows(*x.unscaled, size, step, axis));
  return result;
}

Array windows(const Array& x, Index size, Index step, const Axes& axes) {
  return in_turn(x, resolve(axes, x.shape), [=](const Array& y, Axis axis) { return windows(y, size, step, axis); });
}

Array take(const Array& x, const Array& positions, Axis axis) {
  const Index n = length_of(x, axis);
  require(n > 0 || positions.size() == 0);
  return chosen(x, axis, positions.size(),
                [&](Index i) { return std::clamp<Integer>(positions[i].whole, 0, n - 1).low_bits<Index>(); });
}

Array joined(Axis axis, const std::vector<Array>& parts) {
  Array result = parts.front();
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const Index before = length_of(result, axis);
    const Index after = length_of(parts[i], axis);
    const Array head = padded(result, 0, after, axis, [](Index k, Index n) { return k < n ? k : -1; });
    const Array tail = padded(parts[i], before, 0, axis, [](Index k, Index /*n*/) { return k; });
    require(head.shape == tail.shape, ErrorCode::ShapeMismatch);
    result = spliced(positions(head.shape, axis) < before, head, tail);
  }
  return result;
}

Array cumsum(const Array& x, Axis axis) {
  if (is_summed_in_parts(x)) return from_parts(cumsum(real(x), axis), cumsum(imag(x), axis));
  const Index inner = dense_strides(x.shape)[resolve(axis, x.shape)];
  Array totals = x;
  Array result(x.kind, x.shape);
  for (Index i = 0; i < x.size(); ++i) {
    const Number before = i / inner % length_of(x, axis) == 0 ? Number() : totals[i - inner];
    totals[i] = {before.whole + x[i].whole, before.real + x[i].real, before.imag + x[i].imag};
    result[i] = as_sum(x.kind, totals[i])[0];
  }
  return result;
}

Array resize_nearest(const Array& x, Index length, Axis axis) {
  const Index n = length_of(x, axis);
  require(length == 0 || (n > 0 && length > 0));
  Array result = chosen(x, axis, length, [=](Index i) { return (2 * i + 1) * n / (2 * length); });
  result.unscaled = nullptr;
  return result;
}

Array decimate(const Array& x, Index factor, Axis axis) {
  require(factor >= 1);
  return slice(x, axis, 0, length_of(x, axis), factor);
}

Array repeat(const Array& x, Index factor, Axis axis) {
  require(factor >= 1);
  return chosen(x, axis, length_of(x, axis) * factor, [&](Index i) { return i / factor; });
}

Array decimate(const Array& x, Index factor, const Axes& axes) {
  return in_turn(x, resolve(axes, x.shape), [=](const Array& y, Axis axis) { return decimate(y, factor, axis); });
}

Array repeat(const Array& x, Index factor, const Axes& axes) {
  return in_turn(x, resolve(axes, x.shape), [=](const Array& y, Axis axis) { return repeat(y, factor, axis); });
}

Array lookup(const Array& table, const Array& i) {
  require(table.size() > 0);
  Array result(table.kind, i.shape);
  result.form = table.form;
  for (Index k = 0; k < i.size(); ++k)
    result[k] = table[std::clamp<Integer>(i[k].whole, 0, table.size() - 1).low_bits<Index>()];
  return result;
}

Array interleave(const std::vector<Array>& planes) {
  Dims shape;
  for (const Array& plane : planes) shape = common_shape(shape, plane.shape);
  const Index count = std::ssize(planes);
  Dims pixels = shape;
  pixels.push_back(count);
  Array result(planes.front().kind, pixels);
  Index channel = 0;
  for (const Array& plane : planes) {
    const Array whole = broadcast(promote(plane, result.kind), shape);
    for (Index i = 0; i < whole.size(); ++i) result[i * count + channel] = whole[i];
    result.zero_has_sign = result.zero_has_sign && plane.zero_has_sign;
    ++channel;
  }
  return result;
}

Array sum(const Array& x) {
  if (is_summed_in_parts(x)) return from_parts(sum(real(x)), sum(imag(x)));
  const Number total = total_in_32_lanes(x);
  require(total.whole >= type_of<i64>.lowest && total.whole <= type_of<i64>.highest, ErrorCode::TooWide);
  return as_sum(x.kind, total);
}

Array mean(const Array& x) {
  if (is_summed_in_parts(x)) return from_parts(mean(real(x)), mean(imag(x)));
  return as_mean(x, total_in_32_lanes(x));
}

Array reduce_min(const Array& x) { return -reduce_max(-x); }

Array reduce_max(const Array& x) {
  Array result(x.kind, x[argmax(x)[0].whole.low_bits<Index>()]);
  result.zero_has_sign = false;
  return result;
}

Array argmax(const Array& x) {
  require(x.size() > 0);
  Index best = 0;
  for (Index i = 0; i < x.size(); ++i) {
    if (std::isnan(x[i].real)) return i;
    if (x[i].whole > x[best].whole || x[i].real > x[best].real) best = i;
  }
  return best;
}

Array any_of(const Array& x) { return sum(x != 0) > 0; }
Array all_of(const Array& x) { return sum(x == 0) == 0; }

Array sum(const Array& x, Axis axis) {
  if (is_summed_in_parts(x)) return from_parts(sum(real(x), axis), sum(imag(x), axis));
  return along(x, axis, x.kind, [&](const Array& line) { return as_sum(x.kind, total_along(line, x, axis)); });
}

Array mean(const Array& x, Axis axis) {
  if (is_summed_in_parts(x)) return from_parts(mean(real(x), axis), mean(imag(x), axis));
  return along(x, axis, kind_of_mean(x), [&](const Array& line) { return as_mean(line, total_along(line, x, axis)); });
}

Array reduce_min(const Array& x, Axis axis) { return as_extremes_of(x, -reduce_max(-x, axis)); }

Array reduce_max(const Array& x, Axis axis) {
  return as_extremes_of(x, along(x, axis, x.kind, [](const Array& line) { return reduce_max(line); }));
}

Array argmax(const Array& x, Axis axis) {
  return along(x, axis, Kind::Whole, [](const Array& line) { return argmax(line); });
}

Array any_of(const Array& x, Axis axis) { return sum(x != 0, axis) > 0; }
Array all_of(const Array& x, Axis axis) { return sum(x == 0, axis) == 0; }

Array argmin(const Array& x) { return argmax(-x); }
Array argmin(const Array& x, Axis axis) { return argmax(-x, axis); }

// All but floats are measured from their first element.
Array variance(const Array& given) {
  require(given.size() > 0);
  Array first(given.kind, Dims{1});
  first[0] = given[0];
  const Array x = promote(given.kind == Kind::Float ? given : given - first, Kind::Double);
  const Array distance = x - mean(x);
  return promote(mean(distance * distance), kind_of_mean(given));
}

Array variance(const Array& given, Axis axis) {
  require(length_of(given, axis) > 0);
  const Array x = promote(given.kind == Kind::Float ? given : given - slice(given, axis, 0, 1), Kind::Double);
  const Array distance = x - mean(x, axis);
  return promote(mean(distance * distance, axis), kind_of_mean(given));
}

Array sum(const Array& x, const Axes& axes) {
  if (is_complex(x.kind)) return from_parts(sum(real(x), axes), sum(imag(x), axes));
  const Array total = in_turn(x.kind == Kind::Float ? promote(x, Kind::Double) : x, from_the_first(axes, x.shape),
                              [](const Array& y, Axis axis) { return sum(y, axis); });
  return promote(total, x.kind);
}

Array mean(const Array& x, const Axes& axes) {
  Index count = 1;
  for (const Axis axis : resolve(axes, x.shape)) count *= length_of(x, axis);
  require(count > 0);
  if (x.kind != Kind::Whole) return promote(sum(promote(x, Kind::Double), axes) / static_cast<double>(count), x.kind);
  const Array totals = sum(x, axes);
  Array means(Kind::Double, totals.shape);
  for (Index i = 0; i < means.size(); ++i) means[i].real = nearest_quotient(totals[i].whole, count);
  return means;
}

Array reduce_min(const Array& x, const Axes& axes) {
  return in_turn(x, resolve(axes, x.shape), [](const Array& y, Axis axis) { return reduce_min(y, axis); });
}

Array reduce_max(const Array& x, const Axes& axes) {
  return in_turn(x, resolve(axes, x.shape), [](const Array& y, Axis axis) { return reduce_max(y, axis); });
}

Array any_of(const Array& x, const Axes& axes) { return sum(x != 0, axes) > 0; }
Array all_of(const Array& x, const Axes& axes) { return sum(x == 0, axes) == 0; }

Array dropped(const Array& x, Axis axis) { return pick(x, axis, 0); }

Array dropped(const Array& x, const Axes& axes) {
  std::vector<Axis> each = from_the_first(axes, x.shape);
  std::ranges::reverse(each);
  return in_turn(x, each, [](const Array& y, Axis axis) { return dropped(y, axis); });
}

}  // namespace exact
