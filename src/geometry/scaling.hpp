// Which positions of an axis each output of a resize reads, and with what weights.
#pragma once

#include <weft/runtime/sources.hpp>

#include "lens.hpp"

namespace weft::detail::runtime {

// A cubic output lies part / total past the second of its positions.
struct CubicFootprint {
  Index positions[4];
  Index part;
};

// The positions that one output reads. Weights count units of 1 / total.
struct Footprint {
  Index first, last;
  Index first_weight, last_weight;
};

class Scaling {
 public:
  explicit Scaling(const Source& source)
      : from(source.operands[0].shape[source.axis]),
        to(settings_of<ResizeSettings>(source).length),
        interpolation(from == to ? Interpolation::Nearest : settings_of<ResizeSettings>(source).interpolation),
        total(2 * (interpolation == Interpolation::Area ? from : to)) {}

  // A single position is read twice, at half weight: a weight of 0 would turn infinity into NaN.
  [[nodiscard]] Footprint at(Index i) const {
    Index first = 0;
    if (interpolation == Interpolation::Cubic) {
      first = divide_down((2 * i + 1) * from - to, total);
      return {clamped(first - 1), clamped(first + 2), 0, 0};
    }
    if (interpolation == Interpolation::Area) {
      first = i * from / to;
      const Index last = ((i + 1) * from - 1) / to;
      if (last > first) return {first, last, 2 * ((first + 1) * to - i * from), 2 * ((i + 1) * from - last * to)};
    } else if (interpolation == Interpolation::Linear) {
      const Index centre = std::max<Index>((2 * i + 1) * from - to, 0);
      first = centre / total;
      if (const Index part = centre % total; part > 0 && first + 1 < from)
        return {first, first + 1, total - part, part};
    } else {
      first = (2 * i + 1) * from / total;
    }
    return {first, first, total / 2, total / 2};
  }
  [[nodiscard]] CubicFootprint cubic_at(Index i) const {
    const Index centre = (2 * i + 1) * from - to;
    const Index second = divide_down(centre, total);
    // The others would have weights of 0, and so turn infinity into NaN.
    if (centre == second * total) return {{second, second, second, second}, 0};
    return {{clamped(second - 1), clamped(second), clamped(second + 1), clamped(second + 2)}, centre - second * total};
  }
  [[nodiscard]] Index clamped(Index position) const { return std::clamp<Index>(position, 0, from - 1); }
  [[nodiscard]] Span reach(const Span& span) const { return span_between(at(span.begin).first, at(span.last()).last); }
  [[nodiscard]] Index most_between() const {
    return interpolation == Interpolation::Area && to > 0 ? (from - 1) / to : 0;
  }
  // 2, 3 or 4 if it shrinks by just that, and each output reads only its own part of the operand. Else 0.
  [[nodiscard]] Index small_factor() const {
    return interpolation != Interpolation::Cubic && (from == 2 * to || from == 3 * to || from == 4 * to) ? from / to
                                                                                                         : 0;
  }
  [[nodiscard]] bool enlarges() const { return to > from; }
  [[nodiscard]] Index between_weight() const { return 2 * to; }
  [[nodiscard]] double share(Index weight) const { return static_cast<double>(weight) / static_cast<double>(total); }

  const Index from, to;
  const Interpolation interpolation;
  const Index total;
};

}  // namespace weft::detail::runtime
