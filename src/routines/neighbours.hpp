// Samples of any table, one neighbour at a time.
#pragma once

#include "gathers.hpp"
#include "rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// Exact at both ends, and never past the range of a and b by more than a rounding.
template <class V>
WEFT_FUSED V between(V a, V b, V fraction) {
  return simd::fused_multiply_add(b, fraction, simd::fused_multiply_add(-a, fraction, a));
}

// Positions are doubles, which hold any length.
class Bordered {
  using V = Reg<double>;

 public:
  WEFT_FUSED Bordered(const SampleSettings& settings, Index length)
      : border_(length == 1 && settings.border != Border::Constant ? Border::Replicate : settings.border),
        last_(static_cast<double>(length - 1)),
        period_(border_ == Border::Periodic  ? last_ + 1
                : border_ == Border::Reflect ? 2 * last_
                                             : 2 * last_ + 2),
        frequency_(border_ > Border::Replicate ? 1 / period_ : 0),
        margin_(border_ == Border::Constant                      ? 2
                : settings.interpolation == Interpolation::Cubic ? 1
                                                                 : 0) {}

  // A coordinate that has the same value, and is small enough for exact arithmetic.
  [[nodiscard]] WEFT_FUSED V tamed(V c) const {
    c = simd::where(simd::equal(c, c), c);
    if (border_ <= Border::Replicate)
      return simd::at_most(simd::at_least(c, simd::splat(-margin_)), simd::splat(last_ + margin_));
    return simd::any_less(simd::splat(0x1p50), simd::absolute(c)) ? in_first_period(c) : c;
  }

  [[nodiscard]] WEFT_FUSED Reg<i64> offset_of(V position, double stride) const {
    const V inside = border_ <= Border::Replicate ? simd::at_most(simd::at_least(position, V{}), simd::splat(last_))
                                                  : folded(position);
    const Reg<i64> offset = simd::to_small_integer(inside * stride);
    return border_ == Border::Constant ? offset + (~simd::equal(inside, position) & outside_table) : offset;
  }

 private:
  [[nodiscard, gnu::noinline]] V in_first_period(V c) const {
    for (int i = 0; i < lanes<double>; ++i) c[i] = __builtin_isinf(c[i]) != 0 ? 0 : __builtin_fmod(c[i], period_);
    return c;
  }

  [[nodiscard]] WEFT_FUSED V folded(V position) const {
    V phase = position - simd::round(simd::ModeTag<Mode::NearestEven>{}, position * frequency_) * period_;
    phase += simd::where(simd::less(phase, V{}), simd::splat(period_));
    if (border_ == Border::Periodic) return phase;
    return simd::at_most(phase, (border_ == Border::Reflect ? period_ : period_ - 1) - phase);
  }

  Border border_;
  double last_;
  double period_;
  double frequency_;
  double margin_;  // past which no neighbour changes
};

template <class W, class C>
void locate_neighbours(const SampleSettings& settings, SampledAxis axis, const std::byte* coordinates, Index count,
                       NeighbourOffsets& offsets, std::byte* fractions) {
  constexpr int unit = simd::width<double>;
  const Bordered bordered(settings, axis.length);
  const Interpolation interpolation = settings.interpolation;
  const int neighbours = interpolation == Interpolation::Cubic ? 4 : interpolation == Interpolation::Linear ? 2 : 1;
  for (Index i = 0; i < count; i += unit) {
    const Reg<double> c = bordered.tamed(simd::load_as<double, unit>(reinterpret_cast<const C*>(coordinates) + i)[0]);
    Reg<double> position = neighbours == 1 ? simd::round(simd::ModeTag<Mode::NearestUp>{}, c)
                                           : simd::round(simd::ModeTag<Mode::Down>{}, c);
    simd::store(fractions + i * size_of<W>, simd::convert<W>(simd::Pack<double, unit>{{c - position}}));
    if (neighbours == 4) position -= 1;
    for (int k = 0; k < neighbours; ++k, position += 1)
      put(offsets[k] + i, bordered.offset_of(position, static_cast<double>(axis.stride)));
  }
}

template <class W, class T>
void fetch_neighbours(std::byte* to, const Fetch& given) {
  const Fetch fetch = given;
  const auto each = [&](const auto& convert) WEFT_FUSED_LAMBDA {
    for (Index i = 0; i < fetch.count; ++i) {
      std::byte* const pixel = to + i * fetch.items * size_of<W>;
      if (const Index offset = fetch.offsets[i] + fetch.more_offsets[i]; offset > outside_table / 2) [[likely]] {
        convert(pixel, fetch.table + offset);
        continue;
      }
      for (Index k = 0; k < fetch.items; ++k)
        put(pixel + k * size_of<W>, get<W>(fetch.fill->data + i * fetch.fill->row_bytes + k * fetch.fill->step));
    }
  };
  const auto one = [](std::byte* pixel, const std::byte* from, Index k) WEFT_FUSED_LAMBDA {
    put(pixel + k * size_of<W>, static_cast<W>(get<T>(from + k * size_of<T>)));
  };
  if (fetch.items == 1 && fetch.fill == nullptr) {
    _Pragma("GCC unroll 4") for (Index i = 0; i < fetch.count; ++i)
        one(to + i * size_of<W>, fetch.table + (fetch.offsets[i] + fetch.more_offsets[i]), 0);
    return;
  }
  if constexpr (!std::same_as<T, Big>) {
    constexpr int unit = 16 / sizeof(W);
    if (fetch.items >= unit) {
      return each([&](std::byte* pixel, const std::byte* from) WEFT_FUSED_LAMBDA {
        cover(fetch.items, unit, [&](Index k) WEFT_FUSED_LAMBDA {
          simd::store(pixel + k * size_of<W>, simd::load_as<W, unit>(reinterpret_cast<const T*>(from) + k));
        });
      });
    }
  }
  each([&](std::byte* pixel, const std::byte* from) WEFT_FUSED_LAMBDA {
    for (Index k = 0; k < fetch.items; ++k) one(pixel, from, k);
  });
}

template <class W, class Step>
WEFT_FUSED void update_sums(std::byte* sums, const std::byte* values, const std::byte* fractions, Index count,
                            const Step& step) {
  for (Index at = 0; at < count * size_of<W>; at += register_bytes)
    put(sums + at, step(get<Reg<W>>(sums + at), get<Reg<W>>(values + at), get<Reg<W>>(fractions + at)));
}

// As between(), wherever that gives a number.
template <class W>
void blend_linearly(std::byte* sums, const std::byte* values, const std::byte* fractions, Index count) {
  using V = Reg<W>;
  update_sums<W>(sums, values, fractions, count, [](V a, V b, V fraction) WEFT_FUSED_LAMBDA {
    const V near = simd::fused_multiply_add(-a, fraction, a);
    const V rest = simd::select(simd::equal(near, near), near, a);
    return simd::select(simd::equal(fraction, V{}), rest, simd::fused_multiply_add(b, fraction, rest));
  });
}

// Catmull-Rom's.
template <int Neighbour, class V>
WEFT_FUSED V cubic_weight(V fraction) {
  using W = simd::LaneOf<V>;
  const V near = Neighbour < 2 ? fraction : 1 - fraction;
  const V far = Neighbour < 2 ? 1 - fraction : fraction;
  if constexpr (Neighbour == 0 || Neighbour == 3) return W{-0.5} * near * far * far;
  return far * (1 + near * (1 - W{1.5} * near));
}

template <class W, int Neighbour>
void blend_cubically(std::byte* sums, const std::byte* values, const std::byte* fractions, Index count) {
  using V = Reg<W>;
  update_sums<W>(sums, values, fractions, count, [](V sum, V value, V fraction) WEFT_FUSED_LAMBDA {
    const V weight = cubic_weight<Neighbour>(fraction);
    if constexpr (Neighbour == 1) return sum * weight;
    return simd::select(simd::equal(fraction, V{}), sum, simd::fused_multiply_add(value, weight, sum));
  });
}

template <class W, class T>
consteval auto fetch_routine() -> void (*)(std::byte*, const Fetch&) {
  if constexpr (std::same_as<W, double> == std::same_as<T, double>) return fetch_neighbours<W, T>;
  return nullptr;
}

template <class W, class... T>
inline constexpr NeighbourRoutines neighbour_routines = {
    {locate_neighbours<W, float>, locate_neighbours<W, double>},
    {fetch_routine<W, T>()...},
    blend_linearly<W>,
    {blend_cubically<W, 0>, blend_cubically<W, 1>, blend_cubically<W, 2>, blend_cubically<W, 3>}};

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
