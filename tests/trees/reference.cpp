#include "reference.hpp"

#include <algorithm>
#include <cmath>

#include "support/exact/fused.hpp"

namespace trees {
namespace {

// An array as outer x length x inner, around one axis.
struct Lines {
  Lines(const Dims& shape, Index axis) : length(shape[axis]) {
    for (Index k = 0; k < axis; ++k) outer *= shape[k];
    for (Index k = axis + 1; k < shape.count(); ++k) inner *= shape[k];
  }

  [[nodiscard]] Index start(Index line, Index position) const { return (line * length + position) * inner; }

  Index outer = 1;
  Index length;
  Index inner = 1;
};

Array zeros(const Dims& shape) { return {shape, Values::of(size_of(shape))}; }

Array zeros_like(const Array& x, Index axis, Index length) {
  Dims shape = x.shape;
  shape[axis] = length;
  return zeros(shape);
}

Array strided(const Array& x, const Dims& shape, const Dims& strides) {
  Array result = zeros(shape);
  double* next = result.values.data();
  for (const Index offset : offsets_of(shape, strides)) *next++ = x.values[offset];
  return result;
}

// Position i of the result's axis becomes position from[i] of x's, unless that is negative.
void copy_chosen(const Array& x, Index axis, const Dims& from, Array& result) {
  const Lines in(x.shape, axis);
  double* next = result.values.data();
  for (Index line = 0; line < in.outer; ++line) {
    for (const Index position : from) {
      for (Index j = 0; j < in.inner && position >= 0; ++j) next[j] = x.values[in.start(line, position) + j];
      next += in.inner;
    }
  }
}

Dims listed(Index count, const auto& function) {
  Dims list = Dims::of(count);
  for (Index i = 0; i < count; ++i) list[i] = function(i);
  return list;
}

Array chosen(const Array& x, Index axis, const Dims& from) {
  Array result = zeros_like(x, axis, from.count());
  copy_chosen(x, axis, from, result);
  return result;
}

Index position_in_border(Border border, Index i, Index n) {
  if (i >= 0 && i < n) return i;
  if (border == Border::Constant) return -1;
  if (border == Border::Replicate || n == 1) return std::clamp<Index>(i, 0, n - 1);
  if (border == Border::Periodic) return (i % n + n) % n;
  const Index repeated = border == Border::Symmetric ? 1 : 0;
  const Index period = 2 * (n - 1 + repeated);
  i = (i % period + period) % period;
  return i < n ? i : period - repeated - i;
}

template <class T>
void add_products(const double* samples, double tap, Index count, double* sums) {
  for (Index i = 0; i < count; ++i)
    sums[i] = static_cast<T>(sums[i]) + static_cast<T>(samples[i]) * static_cast<T>(tap);
}

// The weight of an element that lies so far from a coordinate.
double weight_at(Interpolation interpolation, double offset) {
  const double d = std::abs(offset);
  if (interpolation == Interpolation::Nearest) return offset > -0.5 && offset <= 0.5 ? 1 : 0;
  if (interpolation == Interpolation::Linear) return std::max(1 - d, 0.0);
  return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : d < 2 ? ((2.5 - 0.5 * d) * d - 4) * d + 2 : 0;
}

// In runs, which integers are too small to notice.
template <class T>
double sum_of_products(const double* row, const double* column, Index depth, Index column_step) {
  double total = 0;
  for (Index first = 0; first < depth; first += 4096) {
    T run = 0;
    for (Index k = first; k < std::min(first + 4096, depth); ++k)
      run = exact::fused(static_cast<T>(row[k]), static_cast<T>(column[k * column_step]), run);
    total += run;
  }
  return total;
}

// How much of output i of m is input k of n.
double share(Interpolation interpolation, Index n, Index m, Index i, Index k) {
  if (interpolation == Interpolation::Nearest) return k == (2 * i + 1) * n / (2 * m) ? 1 : 0;
  if (interpolation == Interpolation::Area) {
    const Index covered = std::min((k + 1) * m, (i + 1) * n) - std::max(k * m, i * n);
    return static_cast<double>(std::max<Index>(covered, 0)) / static_cast<double>(n);
  }
  if (interpolation == Interpolation::Cubic) {
    double total = 0;
    for (Index j = k == 0 ? -2 : k; j <= (k == n - 1 ? n + 1 : k); ++j)
      total +=
          weight_at(interpolation, static_cast<double>(2 * m * j - (2 * i + 1) * n + m) / static_cast<double>(2 * m));
    return total;
  }
  const Index centre = std::clamp<Index>((2 * i + 1) * n - m, 0, 2 * m * (n - 1));
  return static_cast<double>(std::max<Index>(2 * m - std::abs(centre - 2 * m * k), 0)) / static_cast<double>(2 * m);
}

Array resized(const Array& x, Index axis, Index m, Interpolation interpolation) {
  Array result = zeros_like(x, axis, m);
  const Lines in(x.shape, axis);
  const Lines out(result.shape, axis);
  const Index n = in.length;
  for (Index i = 0; i < m; ++i) {
    for (Index k = std::max<Index>(i * n / m - 2, 0); k < std::min((i + 1) * n / m + 3, n); ++k) {
      const double weight = share(interpolation, n, m, i, k);
      for (Index line = 0; line < in.outer && weight != 0; ++line) {
        for (Index j = 0; j < in.inner; ++j)
          result.values[out.start(line, i) + j] += weight * x.values[in.start(line, k) + j];
      }
    }
  }
  return result;
}

// A mean is left as its total.
double reduce_line(Reduction reduction, const double* values, Index count, Index stride, bool in_partials) {
  if (reduction <= Reduction::Mean) {
    if (in_partials) return sum_in_partials(values, count);
    double total = 0;
    for (Index i = 0; i < count; ++i) total += values[i * stride];
    return total;
  }
  const bool least = reduction == Reduction::Min || reduction == Reduction::All;
  Index best = 0;
  for (Index i = 1; i < count; ++i) {
    if (least ? values[i * stride] < values[best * stride] : values[i * stride] > values[best * stride]) best = i;
  }
  return reduction == Reduction::ArgMax ? static_cast<double>(best) : values[best * stride];
}

class Evaluator {
 public:
  Evaluator(const Node& node, const List<Array>& arrays) : node_(node), arrays_(arrays) {}

  Array operator()(const Leaf& /*leaf*/) const { return {}; }

  Array operator()(const Position& /*position*/) const {
    Array result = zeros(node_.shape);
    for (Index i = 0; i < result.values.count(); ++i) result.values[i] = static_cast<double>(i);
    return result;
  }

  Array operator()(const Elementwise& pass) const {
    Array result = broadcast(x(), node_.shape);
    for (Index i = 1; i < node_.operands.count(); ++i) {
      const Array other = broadcast(operand(i), node_.shape);
      combine(pass.operation, result.values.data(), other.values.data(), result.values.count());
    }
    return rounded(std::move(result));
  }

  Array operator()(const Pad& pad) const {
    Array result = broadcast(node_.operands.count() > 1 ? operand(1) : Array{{1}, {pad.fill}}, node_.shape);
    const auto from = [&](Index i) { return position_in_border(pad.border, i - pad.before, x().shape[pad.axis]); };
    copy_chosen(x(), pad.axis, listed(node_.shape[pad.axis], from), result);
    return result;
  }

  // Filters the flat array as one row, and then keeps the results whose taps did not wrap around.
  Array operator()(const Correlate& filter) const {
    const Array& taps = operand(1);
    const Dims strides = dense_strides(x().shape);
    const auto first = strides.begin() + filter.axis;
    const Dims offsets = offsets_of(taps.shape, Dims(first, first + taps.shape.count()));
    Array sums = zeros(x().shape);
    const auto add = node_.lane == LaneType::F32 ? add_products<float> : add_products<double>;
    for (Index k = 0; k < offsets.count(); ++k)
      add(&x().values[offsets[k]], taps.values[k], sums.values.count() - offsets.back(), sums.values.data());
    return strided(sums, node_.shape, strides);
  }

  Array operator()(const Polyphase& filter) const {
    const Values& taps = operand(1).values;
    Array result = zeros(node_.shape);
    const Index outputs = node_.shape.back();
    for (Index i = 0; i < result.values.count(); ++i) {
      const Index place = filter.first + i % outputs * filter.down;
      const Index oldest = i / outputs * x().shape.back() + place / filter.up;
      const Index phase = std::min(place % filter.up, taps.count() / filter.width - 1);
      for (Index k = 0; k < filter.width; ++k)
        result.values[i] += x().values[oldest + k] * taps[phase * filter.width + k];
    }
    return result;
  }

  Array operator()(const Cumsum& sums) const {
    Array result = x();
    const Lines lines(node_.shape, sums.axis);
    for (Index line = 0; line < lines.outer; ++line) {
      for (Index i = lines.start(line, 1); i < lines.start(line + 1, 0); ++i)
        result.values[i] += result.values[i - lines.inner];
    }
    return rounded(std::move(result));
  }

  Array operator()(const Decimate& rate) const {
    return along(rate.axis, [&](Index i) { return i * rate.factor; });
  }
  Array operator()(const Repeat& rate) const {
    return along(rate.axis, [&](Index i) { return i / rate.factor; });
  }
  Array operator()(const Slice& slice) const {
    return along(slice.axis, [&](Index i) { return slice.begin + i * slice.step; });
  }
  Array operator()(const Flip& flip) const {
    return along(flip.axis, [&](Index i) { return node_.shape[flip.axis] - 1 - i; });
  }
  Array operator()(const Take& take) const {
    const Index last = x().shape[take.axis] - 1;
    return along(take.axis,
                 [&](Index i) { return std::clamp<Index>(static_cast<Index>(operand(1).values[i]), 0, last); });
  }
  Array operator()(const Pick& pick) const { return {node_.shape, chosen(x(), pick.axis, {pick.position}).values}; }
  Array operator()(const NewAxis& /*added*/) const { return {node_.shape, x().values}; }

  Array operator()(const Concat& concat) const {
    Array result = zeros(node_.shape);
    for (Index k = 0, begin = 0; k < node_.operands.count(); begin += operand(k++).shape[concat.axis]) {
      const auto from = [&](Index i) { return i - begin < operand(k).shape[concat.axis] ? i - begin : -1; };
      copy_chosen(operand(k), concat.axis, listed(node_.shape[concat.axis], from), result);
    }
    return result;
  }

  Array operator()(const Resize& resize) const {
    Array result = x();
    for (const Index k : resize.axes) result = resized(result, k, node_.shape[k], resize.interpolation);
    return result;
  }

  Array operator()(const Sample& sample) const {
    const Index count = sample.coordinates;
    const Dims shape(node_.shape.begin(), node_.shape.end() - (x().shape.count() - count));
    const Dims strides = dense_strides(x().shape);
    const Index items = strides[count - 1];
    const Array fill =
        broadcast(node_.operands.count() > count + 1 ? operand(count + 1) : Array{{1}, {sample.fill}}, node_.shape);
    List<Array> coordinates;
    for (Index k = 0; k < count; ++k) coordinates.push_back(broadcast(operand(1 + k), shape));
    Array result = zeros(node_.shape);
    for (Index i = 0; i < size_of(shape); ++i) {
      const auto add = [&](const auto& self, Index k, Index offset, bool is_inside, double weight) -> void {
        for (Index j = 0; k == count && j < items; ++j)
          result.values[i * items + j] += weight * (is_inside ? x().values[offset + j] : fill.values[i * items + j]);
        for (Index step = -1; k < count && step <= 2; ++step) {
          const double position = std::floor(coordinates[k].values[i]) + static_cast<double>(step);
          const double part = weight_at(sample.interpolation, position - coordinates[k].values[i]);
          const Index found = position_in_border(sample.border, static_cast<Index>(position), x().shape[k]);
          if (part != 0) self(self, k + 1, offset + found * strides[k], is_inside && found >= 0, weight * part);
        }
      };
      add(add, 0, 0, true, 1);
    }
    return result;
  }

  Array operator()(const Interleave& turns) const {
    Array result = zeros(node_.shape);
    const Dims strides = dense_strides(node_.shape);
    const Dims each = listed(node_.rank(), [&](Index k) { return node_.shape[k] / turns.counts[k]; });
    const Dims steps = listed(node_.rank(), [&](Index k) { return strides[k] * turns.counts[k]; });
    const Dims firsts = offsets_of(turns.counts, strides);
    for (Index k = 0; k < firsts.count(); ++k) {
      const double* next = operand(k).values.data();
      for (const Index offset : offsets_of(each, steps, firsts[k])) result.values[offset] = *next++;
    }
    return result;
  }

  Array operator()(const Reshape& /*reshape*/) const { return {node_.shape, x().values}; }

  Array operator()(const Permute& permute) const {
    const Dims strides = dense_strides(x().shape);
    return strided(x(), node_.shape, listed(node_.rank(), [&](Index k) { return strides[permute.order[k]]; }));
  }

  Array operator()(const Windows& windows) const {
    Dims strides = dense_strides(x().shape);
    strides.push_back(strides[windows.axis]);
    strides[windows.axis] *= windows.step;
    return strided(x(), node_.shape, strides);
  }

  Array operator()(const Matmul& /*product*/) const {
    const Index depth = x().shape.back();
    const Index columns = node_.shape.back();
    const Index rows = node_.shape[node_.rank() - 2];
    Dims left = node_.shape;
    Dims right = node_.shape;
    left.back() = right[node_.rank() - 2] = depth;
    const Array a = broadcast(x(), left);
    const Array b = broadcast(operand(1), right);
    Array result = zeros(node_.shape);
    for (Index i = 0; i < result.values.count(); ++i) {
      result.values[i] = (node_.lane == LaneType::F32
                              ? sum_of_products<float>
                              : sum_of_products<double>)(&a.values[i / columns * depth],
                                                         &b.values[i / columns / rows * depth * columns + i % columns],
                                                         depth, columns);
    }
    return rounded(std::move(result));
  }

  Array operator()(const Median& median) const {
    const Dims strides = dense_strides(x().shape);
    Dims taken = Dims::of(node_.rank(), 1);
    for (const Index axis : median.axes) taken[axis] = x().shape[axis];
    const Dims within = offsets_of(taken, strides);
    Values values = Values::of(within.count());
    Array result = {node_.shape, {}};
    for (const Index start : offsets_of(node_.shape, strides)) {
      std::ranges::transform(within, values.begin(), [&](Index offset) { return x().values[start + offset]; });
      std::ranges::sort(values);
      result.values.push_back((values[(values.count() - 1) / 2] + values[values.count() / 2]) / 2);
    }
    return rounded(std::move(result));
  }

  Array operator()(const Reduce& reduce) const {
    Array values = x();
    for (const Index axis : reduce.axes) {
      const Lines in(values.shape, axis);
      const bool in_partials = axis + 1 == node_.rank() && in.length > 32;
      Array result = zeros_like(values, axis, 1);
      for (Index line = 0; line < in.outer; ++line) {
        for (Index j = 0; j < in.inner; ++j) {
          result.values[line * in.inner + j] =
              reduce_line(reduce.reduction, &values.values[in.start(line, 0) + j], in.length, in.inner, in_partials);
        }
      }
      values = std::move(result);
    }
    if (reduce.reduction == Reduction::Mean) {
      const Index count = x().values.count() / values.values.count();
      for (double& total : values.values) total /= static_cast<double>(count);
    }
    return rounded(std::move(values));
  }

 private:
  [[nodiscard]] const Array& operand(Index i) const { return arrays_[node_.operands[i]]; }
  [[nodiscard]] const Array& x() const { return operand(0); }

  [[nodiscard]] Array along(Index axis, const auto& from) const {
    return chosen(x(), axis, listed(node_.shape[axis], from));
  }
  [[nodiscard]] Array rounded(Array exact) const {
    narrow(node_.lane, exact.values.data(), exact.values.count());
    return exact;
  }

  const Node& node_;
  const List<Array>& arrays_;
};

}  // namespace

Array evaluate(const Node& node, const List<Array>& arrays) {
  return std::visit(Evaluator(node, arrays), node.settings);
}

Array broadcast(const Array& x, const Dims& shape) {
  if (x.shape == shape) return x;
  if (x.values.count() == 1) return {shape, Values::of(size_of(shape), x.values[0])};
  Dims strides = dense_strides(x.shape);
  for (Index k = 0; k < strides.count(); ++k) strides[k] *= x.shape[k] == 1 ? 0 : 1;
  strides.insert(strides.begin(), shape.size() - strides.size(), 0);
  return strided(x, shape, strides);
}

double reduce_all(Reduction reduction, LaneType lane, const Values& values) {
  double result = reduce_line(reduction, values.data(), values.count(), 1, true);
  if (reduction == Reduction::Mean) result /= static_cast<double>(values.count());
  if (lane == LaneType::F32 && reduction != Reduction::ArgMax) narrow(lane, &result, 1);
  return result;
}

}  // namespace trees
