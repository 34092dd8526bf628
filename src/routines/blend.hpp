// Routines that resize along one axis. Every path rounds the same steps in the same order.
#pragma once

#include <weft/simd/lookup.hpp>

#include "shuffles.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// What a Blend asks for beside its two ends.
struct Terms {
  bool between;
  bool bounded;
  bool cubic = false;
};

// Both give the second operand beside a NaN, as x86's instructions do.
WEFT_FUSED auto lesser(auto a, auto b) { return a < b ? a : b; }
WEFT_FUSED auto greater(auto a, auto b) { return a > b ? a : b; }

// The least and the greatest of the values that one output reads.
template <bool Bounded, class V>
struct Extremes {
  V least;
  V most;

  WEFT_FUSED V note(const V& value) {
    if constexpr (Bounded) {
      least = lesser(least, value);
      most = greater(most, value);
    }
    return value;
  }
  [[nodiscard]] WEFT_FUSED V bound(const V& sum) const {
    if constexpr (Bounded) return lesser(most, greater(least, sum));
    return sum;
  }
};

WEFT_FUSED auto unless_all_equal(auto sum, auto a, auto b, auto c, auto d) {
  return ((a == b) & (b == c) & (c == d)) != 0 ? a : sum;
}

// values_of and weights_of take a list of positions or weights.
template <class W, Terms How>
WEFT_FUSED auto cubic_sum(const Blend& blend, const auto& values_of, const auto& weights_of) {
  const auto* const middle_weights = static_cast<const W*>(blend.middle_weights);
  auto a = values_of(blend.first);
  auto b = values_of(blend.middle);
  auto c = values_of(blend.middle + blend.count);
  auto d = values_of(blend.last);
  auto sum = (a * weights_of(static_cast<const W*>(blend.first_weight)) + b * weights_of(middle_weights)) +
             (c * weights_of(middle_weights + blend.count) + d * weights_of(static_cast<const W*>(blend.last_weight)));
  if constexpr (How.bounded) return unless_all_equal(sum, a, b, c, d);
  return sum;
}

// One output, as a number or as a vector of its items. values_at takes a position.
template <class W, Terms How>
WEFT_FUSED auto blended(const Blend& blend, Index i, const auto& values_at) {
  if constexpr (How.cubic) {
    return cubic_sum<W, How>(
        blend, [&](const i32* positions) WEFT_FUSED_LAMBDA { return values_at(positions[i]); },
        [i](const W* weights) WEFT_FUSED_LAMBDA { return weights[i]; });
  }
  auto first = values_at(blend.first[i]);
  Extremes<How.bounded, decltype(first)> extremes = {first, first};
  auto sum = first * static_cast<const W*>(blend.first_weight)[i];
  if constexpr (How.between) {
    decltype(sum) between = {};
    for (Index position = blend.first[i] + 1; position < blend.last[i]; ++position)
      between += extremes.note(values_at(position));
    sum += between * static_cast<W>(blend.between_weight);
  }
  sum += extremes.note(values_at(blend.last[i])) * static_cast<const W*>(blend.last_weight)[i];
  return extremes.bound(sum);
}

// Several registers as one value, so that narrow elements are loaded a whole register at a time.
template <class W, int N>
struct Weighable {
  simd::Pack<W, N> pack;

  WEFT_FUSED Weighable operator*(W weight) const {
    return {simd::map([weight](Reg<W> a) WEFT_FUSED_LAMBDA { return a * weight; }, pack)};
  }
  WEFT_FUSED Weighable operator+(const Weighable& other) const {
    return {simd::map(WEFT_CALL(simd::add), pack, other.pack)};
  }
  WEFT_FUSED void operator+=(const Weighable& other) { *this = *this + other; }

  WEFT_FUSED friend Weighable lesser(Weighable a, Weighable b) {
    return {simd::map(WEFT_CALL(vector_routines::lesser), a.pack, b.pack)};
  }
  WEFT_FUSED friend Weighable greater(Weighable a, Weighable b) {
    return {simd::map(WEFT_CALL(vector_routines::greater), a.pack, b.pack)};
  }
  WEFT_FUSED friend Weighable unless_all_equal(Weighable sum, Weighable a, Weighable b, Weighable c, Weighable d) {
    return {simd::map(WEFT_CALL(vector_routines::unless_all_equal), sum.pack, a.pack, b.pack, c.pack, d.pack)};
  }
};

// One output's terms, as a list of their own, which no store can seem to change.
template <class W, Terms How>
struct OneOutput {
  i32 ends[2];
  W weights[2];
  i32 middle[2] = {};
  W middle_weights[2] = {};
  double between_weight;

  WEFT_FUSED OneOutput(const Blend& blend, Index i)
      : ends{blend.first[i], blend.last[i]},
        weights{static_cast<const W*>(blend.first_weight)[i], static_cast<const W*>(blend.last_weight)[i]},
        between_weight(blend.between_weight) {
    for (int k = 0; How.cubic && k < 2; ++k) {
      middle[k] = blend.middle[k * blend.count + i];
      middle_weights[k] = static_cast<const W*>(blend.middle_weights)[k * blend.count + i];
    }
  }

  WEFT_FUSED auto sum_of(const auto& values_at) const {
    const Blend one = {ends, ends + 1, weights,     weights + 1, between_weight, 0, 1, 0,
                       0,    0,        How.bounded, middle,      middle_weights};
    return blended<W, How>(one, 0, values_at);
  }
};

// NEON converts integers at a quarter of the rate at which it multiplies, and subnormals cost it nothing. A byte moved
// to bits 16 to 23 of a float is its value times 2^-133, and scaling by powers of two changes no rounding.
// False, with nothing done, if subnormals are being flushed.
template <std::same_as<u8> T>
bool blend_bytes_as_subnormals(const Blend& blend, const Cursor& to, const Cursor& from) {
  constexpr int unit = 2 * simd::width<u8>;
  if (blend.items < unit || (simd::opaque(simd::splat(0x1p-133F)) * 0x1p127F)[0] == 0) return false;
  for (Index i = 0; i < blend.count; ++i) {
    const OneOutput<float, Terms{}> output(blend, i);
    std::byte* const out = to.data + i * to.step;
    const std::byte* const rows[] = {from.data + output.ends[0] * from.step, from.data + output.ends[1] * from.step};
    const float weights[] = {output.weights[0] * 0x1p127F, output.weights[1] * 0x1p127F};
    cover(blend.items, unit, [&](Index k) WEFT_FUSED_LAMBDA {
      const auto a = simd::load<T, unit>(rows[0] + k);
      const auto b = simd::load<T, unit>(rows[1] + k);
      simd::store(out + k * size_of<float>, simd::generate<unit>([&](int part) WEFT_FUSED_LAMBDA {
                    const auto places = simd::tabulate<u8>([](int byte) { return byte % 4 == 2 ? byte / 4 : 255; });
                    const auto quarter = simd::tabulate<u8>([](int byte) { return byte % 4 == 2 ? 1 : 0; }) *
                                         simd::splat(static_cast<u8>(part % 4 * 4));
                    const auto tiny = [&](auto bytes) WEFT_FUSED_LAMBDA {
                      return (Reg<float>)simd::look_up_sixteen(bytes, places + quarter);
                    };
                    return (tiny(a[part / 4]) * weights[0] + tiny(b[part / 4]) * weights[1]) * 0x1p6F;
                  }));
    });
  }
  return true;
}

template <class W, class T, Terms How>
WEFT_FUSED void blend_runs(const Blend& blend, const Cursor& to, const Cursor& from) {
  constexpr int unit = 4 * simd::width<W>;
  if constexpr (simd::on_neon && std::same_as<T, u8> && !How.between && !How.cubic) {
    if (blend_bytes_as_subnormals<T>(blend, to, from)) return;
  }
  const Index advance = blend.advance;
  for (Index i = 0; i < blend.count; ++i) {
    const OneOutput<W, How> output(blend, i);
    cover(blend.items, unit, [&](Index k) WEFT_FUSED_LAMBDA {
      const auto sums = output.sum_of([&](Index position) WEFT_FUSED_LAMBDA {
        return Weighable<W, unit>{
            simd::load_as<W, unit>(reinterpret_cast<const T*>(from.data + position * from.step) + k)};
      });
      simd::store(to.data + i * to.step + k * size_of<W>, sums.pack);
      // The processor does not foresee rows that are skipped. A hint reads nothing, so it may point past the values.
      for (const Index position : output.ends) {
        const auto next = reinterpret_cast<std::intptr_t>(from.data) + (position + advance) * from.step;
        __builtin_prefetch(reinterpret_cast<const void*>(next + k * size_of<T>), 0, 2);
      }
    });
  }
}

// Four items at a time, of so many rows. Of a smaller pixel that takes in some of the next, so the last are left.
// Returns the count.
template <class W, class T, Terms How, int Rows>
WEFT_FUSED Index blend_pixels(const Blend& blend, const Cursor& to, const Cursor& from) {
  using Four [[gnu::vector_size(4 * sizeof(W))]] = W;
  using Loaded [[gnu::vector_size(4 * sizeof(T))]] = T;
  const auto blend_four = [&](Index i, Index k) WEFT_FUSED_LAMBDA {
    const OneOutput<W, How> output(blend, i);
    WEFT_UNROLL
    for (int row = 0; row < Rows; ++row) {
      const std::byte* const values = from.data + row * from.row_bytes + k * size_of<T>;
      const Four sums = output.sum_of([&](Index position) WEFT_FUSED_LAMBDA {
        return __builtin_convertvector(get<Loaded>(values + position * from.step), Four);
      });
      put(to.data + row * to.row_bytes + i * to.step + k * size_of<W>, sums);
    }
  };
  if (blend.items >= 4) {
    for (Index i = 0; i < blend.count; ++i) cover(blend.items, 4, [&](Index k) WEFT_FUSED_LAMBDA { blend_four(i, k); });
    return blend.count;
  }
  if (to.step != blend.items * size_of<W> || from.step != blend.items * size_of<T>) return 0;
  Index count = blend.count - 1;
  // A cubic output that lies on a position reads only that, though its neighbours read two further.
  while (count > 0 && blend.last[count - 1] >= blend.positions - (How.cubic ? 3 : 1)) --count;
  _Pragma("GCC unroll 2") for (Index i = 0; i < count; ++i) blend_four(i, 0);
  return count;
}

// Outputs that read the same two values share them. The next run overwrites what a run writes past its end. Returns the
// count, which leaves less than a register.
template <class W, Terms How, int Rows>
WEFT_FUSED Index blend_enlarging(const Blend& blend, const Cursor& to, const Cursor& from) {
  const Index starts = blend.count - lanes<W> + 1;
  for (Index i = 0; i < starts; i = blend.run_ends[i]) {
    Reg<W> first[Rows], last[Rows], least[Rows], most[Rows];
    WEFT_UNROLL
    for (int row = 0; row < Rows; ++row) {
      first[row] = simd::splat(get<W>(from.data + row * from.row_bytes + blend.first[i] * size_of<W>));
      last[row] = simd::splat(get<W>(from.data + row * from.row_bytes + blend.last[i] * size_of<W>));
      // Adding 0 makes NEON's minimum agree with lesser() on the sign of a zero.
      least[row] = lesser(first[row], last[row]);
      most[row] = greater(first[row], last[row]) + 0;
    }
    const Index end = smaller<Index>(blend.run_ends[i], starts);
    // After its first step, a run goes on in whole registers from the start of the row.
    for (Index k = i; k < end; k = (k + lanes<W>)&-lanes<W>) {
      const auto first_weights = get<Reg<W>>(static_cast<const W*>(blend.first_weight) + k);
      const auto last_weights = get<Reg<W>>(static_cast<const W*>(blend.last_weight) + k);
      WEFT_UNROLL
      for (int row = 0; row < Rows; ++row) {
        Reg<W> sum = first[row] * first_weights + last[row] * last_weights;
        if constexpr (How.bounded) {
          sum = simd::on_neon ? simd::minimum(most[row], simd::maximum(least[row], sum))
                              : lesser(most[row], greater(least[row], sum));
        }
        put(to.data + row * to.row_bytes + k * size_of<W>, sum);
      }
    }
  }
  return starts;
}

template <class W>
WEFT_FUSED bool has_singles(const Blend& blend, const Cursor& to, const Cursor& from) {
  return to.step == size_of<W> && from.step == size_of<W> && blend.count >= lanes<W> && blend.most_between <= 8;
}

// One output to a lane, for all but the first `done`.
template <class W, Terms How>
WEFT_FUSED void blend_singles(const Blend& blend, const Cursor& to, const Cursor& from, Index done) {
  constexpr int unit = simd::width<W>;
  const auto values_at = [&](Reg<i32> positions) WEFT_FUSED_LAMBDA {
    return simd::gather(reinterpret_cast<const W*>(from.data), simd::Pack<i32, unit>{{positions}})[0];
  };
  cover(blend.count - done, unit, [&](Index i) WEFT_FUSED_LAMBDA {
    i += done;
    if constexpr (How.cubic) {
      return put(to.data + i * size_of<W>,
                 cubic_sum<W, How>(
                     blend,
                     [&](const i32* positions)
                         WEFT_FUSED_LAMBDA { return values_at(simd::load<i32, unit>(positions + i)[0]); },
                     [i](const W* weights) WEFT_FUSED_LAMBDA { return get<Reg<W>>(weights + i); }));
    }
    Reg<i32> position = simd::load<i32, unit>(blend.first + i)[0];
    const Reg<i32> last = simd::load<i32, unit>(blend.last + i)[0];
    const Reg<W> first = values_at(position);
    Extremes<How.bounded, Reg<W>> extremes = {first, first};
    Reg<W> sum = first * get<Reg<W>>(static_cast<const W*>(blend.first_weight) + i);
    if constexpr (How.between) {
      Reg<W> between = {};
      for (Index k = 0; k < blend.most_between; ++k) {
        position = simd::minimum(position + 1, last);
        const auto inside = simd::convert<simd::MaskLane<W>>(simd::Pack<i32, unit>{{simd::less(position, last)}});
        between += simd::select(inside[0], extremes.note(values_at(position)), Reg<W>{});
      }
      sum += between * static_cast<W>(blend.between_weight);
    }
    sum += extremes.note(values_at(last)) * get<Reg<W>>(static_cast<const W*>(blend.last_weight) + i);
    put(to.data + i * size_of<W>, extremes.bound(sum));
  });
}

template <class W, Terms How, int Factor>
void blend_alike(const Blend& blend, Cursor to, Cursor from, Index rows) {
  using Bits = simd::BitsLane<W>;
  const OneOutput<W, How> output(blend, 0);
  const Index last = blend.alike - lanes<W>;
  for_each_row(to, from, rows, [&](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    for (Index i = 0; i < last; i += lanes<W>) {
      put(out + i * size_of<W>, output.sum_of([&](Index position) WEFT_FUSED_LAMBDA {
        return (Reg<W>)channel_at<0, Factor, Bits>(in + (i * Factor + position) * size_of<W>);
      }));
    }
    // Nothing past the last value may be read, so these loads end on theirs.
    put(out + last * size_of<W>, output.sum_of([&](Index position) WEFT_FUSED_LAMBDA {
      return (Reg<W>)channel_at<Factor - 1, Factor, Bits>(in + ((last - 1) * Factor + 1 + position) * size_of<W>);
    }));
  });
}

// Takes the first of some rows, or several that share the loads of their weights. Returns how many.
template <class W, class T, Terms How>
[[gnu::noinline]] Index blend_row(const Blend& given, Cursor to, Cursor from, Index rows) {
  if constexpr (std::same_as<W, T> && !How.cubic) {
    if (given.alike > 0) {
      (given.advance == 2   ? blend_alike<W, How, 2>
       : given.advance == 3 ? blend_alike<W, How, 3>
                            : blend_alike<W, How, 4>)(given, to, from, rows);
      return rows;
    }
  }
  constexpr int together = std::same_as<W, float> && std::same_as<T, float> && !How.between ? 4 : 1;
  const Blend blend = given;
  if (blend.items >= 4 * lanes<W>) return blend_runs<W, T, How>(blend, to, from), 1;
  const bool enlarges = !How.between && !How.cubic && blend.run_ends != nullptr &&
                        2 * blend.count >= larger<Index>(lanes<W>, 8) * blend.positions;
  rows = (blend.items > 1 || enlarges) && rows >= together ? together : 1;
  Index done = 0;
  if (blend.items > 1) {
    done = rows == together ? blend_pixels<W, T, How, together>(blend, to, from)
                            : blend_pixels<W, T, How, 1>(blend, to, from);
  } else if constexpr (std::same_as<W, T>) {
    if (has_singles<W>(blend, to, from)) {
      if (enlarges) {
        done = (rows == together ? blend_enlarging<W, How, together>(blend, to, from)
                                 : blend_enlarging<W, How, 1>(blend, to, from)) -
               1;
      }
      for (Index row = 0; row < rows; ++row, to.data += to.row_bytes, from.data += from.row_bytes)
        blend_singles<W, How>(blend, to, from, done);
      return rows;
    }
  }
  for (Index row = 0; row < rows; ++row, to.data += to.row_bytes, from.data += from.row_bytes) {
    for (Index i = done; i < blend.count; ++i) {
      for (Index k = 0; k < blend.items; ++k) {
        put(to.data + i * to.step + k * size_of<W>, blended<W, How>(blend, i, [&](Index position) WEFT_FUSED_LAMBDA {
              return static_cast<W>(get<T>(from.data + position * from.step + k * size_of<T>));
            }));
      }
    }
  }
  return rows;
}

template <class W, class T, bool Bounded>
auto row_routine(const Blend& blend) {
  return blend.middle != nullptr  ? blend_row<W, T, Terms{false, Bounded, true}>
         : blend.most_between > 0 ? blend_row<W, T, Terms{true, Bounded}>
                                  : blend_row<W, T, Terms{false, Bounded}>;
}

template <class W, class T>
void blend_rows(const Blend& blend, const Cursor& to, const Cursor& from, Index rows) {
  const auto each = blend.bounded ? row_routine<W, T, Real<T>>(blend) : row_routine<W, T, false>(blend);
  for (Index row = 0; row < rows;) {
    row += each(blend, {to.data + row * to.row_bytes, to.step, to.row_bytes},
                {from.data + row * from.row_bytes, from.step, from.row_bytes}, rows - row);
  }
}

template <class W, class T>
consteval BlendRoutines::Apply blend_routine() {
  if constexpr (std::same_as<W, float> ? OneOf<T, u8, i32, float> : OneOf<T, i64, float, double>) {
    return blend_rows<W, T>;
  } else {
    return nullptr;
  }
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
