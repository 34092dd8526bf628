// A Fir that raises the rate by a small whole factor. Lanes are neighbouring outputs of one phase, and a few phases
// share each load of samples. It adds in the order of the polyphase loop, with a register for each of its lanes.
#pragma once

#include <weft/simd/interleave.hpp>

#include "products.hpp"

namespace weft::detail::inline WEFT_ISA::stream_loops {

template <class T, int Phases>
class InterleavedPhases {
  using V = Reg<T>;
  static constexpr Index bytes = sizeof(T);
  static constexpr Index partials = partial_sum_bytes / bytes;

 public:
  static constexpr int registers = (simd::on_x86 && register_bytes < 64 ? 4 : 8) / Phases;
  static constexpr int frames = registers * simd::width<T>;

  WEFT_FUSED InterleavedPhases(const FirPlan& plan, const std::byte* table, Index first_phase)
      : newest_taps_(table + first_phase * bytes),
        pitch_(plan.rate.up * bytes),
        oldest_(plan.width - 1),
        long_phases_(plan.taps - oldest_ * plan.rate.up - first_phase),
        ragged_age_(long_phases_ < Phases ? oldest_ : -1) {}

  WEFT_FUSED void filter(std::byte* out, const std::byte* samples) const {
    const auto partial = [&](Index first_age) WEFT_FUSED_LAMBDA { return partial_sum(samples, first_age); };
    const auto pair = [&](Index age) WEFT_FUSED_LAMBDA {
      const Sums first = partial(age);
      return first + partial(age + partials / 2);
    };
    const auto four = [&](Index age) WEFT_FUSED_LAMBDA {
      const Sums first = pair(age);
      return first + pair(age + 1);
    };
    Sums total = four(0);
    if constexpr (partials == 8) total = total + four(2);
    if (pitch_ == Phases * bytes) return store_in_turns(out, total);
    std::byte in_turns[frames][Phases * bytes];
    store_in_turns(in_turns[0], total);
    for (Index i = 0; i < frames; ++i) __builtin_memcpy(out + i * pitch_, in_turns[i], sizeof in_turns[i]);
  }

 private:
  struct Sums {
    V at[Phases][registers];

    WEFT_FUSED Sums operator+(const Sums& other) const {
      Sums sum;
      each([&](int p, int n) WEFT_FUSED_LAMBDA { sum.at[p][n] = at[p][n] + other.at[p][n]; });
      return sum;
    }
  };

  WEFT_FUSED static void each(const auto& visit) {
    WEFT_UNROLL
    for (int p = 0; p < Phases; ++p) {
      WEFT_UNROLL
      for (int n = 0; n < registers; ++n) visit(p, n);
    }
  }

  WEFT_FUSED Sums products(const std::byte* samples, Index age) const {
    V values[registers];
    WEFT_UNROLL
    for (int n = 0; n < registers; ++n) values[n] = simd::opaque(load<V>(samples - age * bytes + n * register_bytes));
    Sums terms;
    const std::byte* const taps = newest_taps_ + age * pitch_;
    const auto tap = [&](int p) WEFT_FUSED_LAMBDA -> T {
      // NEON multiplies by a lane of a register, so one load serves several phases.
      constexpr int lanes = simd::quad_width<T>;
      if constexpr (simd::on_neon) return simd::opaque(load<Quad<T>>(taps + p / lanes * 16))[p % lanes];
      return load<T>(taps + p * bytes);
    };
    each([&](int p, int n) WEFT_FUSED_LAMBDA { terms.at[p][n] = values[n] * tap(p); });
    return terms;
  }

  WEFT_FUSED Sums partial_sum(const std::byte* samples, Index first_age) const {
    Sums sums;
    if (first_age > oldest_) {
      each([&](int p, int n) WEFT_FUSED_LAMBDA { sums.at[p][n] = V{}; });
      return sums;
    }
    Index age = first_age + ((oldest_ - first_age) & -partials);
    sums = products(samples, age);
    if (__builtin_expect(age == ragged_age_, false)) {
      // The later phases have no tap for this sample, which might not be finite.
      each([&](int p, int n) WEFT_FUSED_LAMBDA { sums.at[p][n] = p < long_phases_ ? sums.at[p][n] : V{}; });
    }
    for (age -= partials; age >= 0; age -= partials) sums = sums + products(samples, age);
    return sums;
  }

  WEFT_FUSED static void store_in_turns(std::byte* out, const Sums& sums) {
    [&]<int... P>(std::integer_sequence<int, P...>) WEFT_FUSED_LAMBDA {
      WEFT_UNROLL
      for (int n = 0; n < registers; ++n) {
        simd::store_pixels(reinterpret_cast<T*>(out + n * Phases * register_bytes),
                           simd::Pack<T, simd::width<T>>{{sums.at[P][n]}}...);
      }
    }(simd::Upto<Phases>());
  }

  const std::byte* newest_taps_;
  Index pitch_;
  Index oldest_;       // the age of a sample that only long phases meet
  Index long_phases_;  // among these
  Index ragged_age_;   // that, if some of these are not long
};

template <class T, int Phases>
void filter_phases_together(const FirPlan& plan, const std::byte* memory, const FirBlock& block) {
  constexpr Index bytes = sizeof(T);
  for (Index channel = 0; channel < plan.channels; ++channel) {
    const std::byte* const samples = row_of(block.samples, channel) + plan.history * bytes;
    std::byte* const out = static_cast<std::byte*>(block.out) + channel * block.outputs * bytes;
    for (Index phase = 0; phase < plan.rate.up; phase += Phases) {
      const InterleavedPhases<T, Phases> phases(plan, memory + channel * plan.tables_apart, phase);
      const Index up = plan.rate.up;
      for (Index i = 0, end = block.frames; i < end; i += phases.frames)
        phases.filter(out + (i * up + phase) * bytes, samples + i * bytes);
    }
  }
}

template <Products P>
void filter_interleaved(const FirPlan& plan, std::byte* memory, const FirBlock& block) {
  if constexpr (P.pairing == Pairing::Plain) {
    using T = typename Product<P>::Lane;
    const int phases = phases_together(plan.rate.up);
    (phases == 4   ? filter_phases_together<T, 4>
     : phases == 3 ? filter_phases_together<T, 3>
                   : filter_phases_together<T, 2>)(plan, memory, block);
  }
}

}  // namespace weft::detail::inline WEFT_ISA::stream_loops
