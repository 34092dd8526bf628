// The clocks and terms that make the polyphase loop a floating Fir, an integer Fir or a Resampler.
#pragma once

#include <limits>
#include <weft/simd/multiply.hpp>

#include "polyphase.hpp"

namespace weft::detail::inline WEFT_ISA::stream_loops {

// Steps by a Rate. With Sparse, the phases past the last row share it.
template <Index SampleBytes, bool Sparse>
class RateClock {
 public:
  struct Spot {
    Index sample;
    const std::byte* taps;
    Index phase;
  };

  WEFT_FUSED RateClock(Rate rate, Index first, Index rows, Index pitch)
      : pitch_(pitch),
        last_row_(rows - 1),
        up_(rate.up),
        phase_step_(rate.down % up_),
        sample_step_(rate.down / up_ * SampleBytes),
        sample_(first / up_ * SampleBytes),
        phase_(first % up_) {}

  [[nodiscard]] WEFT_FUSED RateClock reading(const std::byte* table) const {
    RateClock clock = *this;
    clock.table_ = table;
    return clock;
  }
  [[nodiscard]] WEFT_FUSED Spot spot() const {
    return {sample_, table_ + (Sparse ? smaller(phase_, last_row_) : phase_) * pitch_, phase_};
  }
  WEFT_FUSED void advance() {
    phase_ += phase_step_;
    const bool wraps = phase_ >= up_;
    phase_ = wraps ? phase_ - up_ : phase_;
    sample_ += sample_step_ + Index{wraps} * SampleBytes;
  }

 private:
  const std::byte* table_ = nullptr;
  Index pitch_;
  Index last_row_;
  Index up_;
  Index phase_step_;
  Index sample_step_;
  Index sample_;
  Index phase_;
};

template <Index ResultBytes>
WEFT_FUSED PhaseRows channel_of(const FirBlock& block, Index channel, Index row_bytes) {
  return {{row_of(block.samples, channel), 0},
          static_cast<std::byte*>(block.out) + channel * block.outputs * ResultBytes,
          0,
          block.outputs,
          row_bytes};
}

// Padded says that rows start with lanes that hold no tap. Their samples are cleared, as they might not be finite.
template <Products P, bool Padded, class Partials = PartialSums<typename Product<P>::Lane, partial_sum_bytes>>
class FloatingTerms : public Partials {
  using Kind = Product<P>;
  using Mask = simd::Vector<u64, Partials::vector_bytes>;

 public:
  using Sum = typename Partials::V;
  static constexpr Index result_bytes = Kind::bytes;

  WEFT_FUSED explicit FloatingTerms(const FirPlan& plan)
      : crossed_at_(plan.crossed_at),
        long_phases_(plan.taps - (plan.width - 1) * plan.rate.up),
        long_mask_(reinterpret_cast<const u8*>(masks) + partial_sum_bytes - (plan.pitch - plan.width * Kind::bytes)) {}

  WEFT_FUSED static const std::byte* taps(const auto& spot, Index turn, Index within) {
    return spot.taps + turn + within;
  }
  WEFT_FUSED Sum first(const std::byte* samples, const std::byte* factors, const auto& spot, Index at) const {
    Sum values = load<Sum>(samples);
    const u8* const mask = spot.phase < long_phases_ ? long_mask_ : long_mask_ - Kind::bytes;
    if constexpr (Padded) values = (Sum)((Mask)values & load<Mask>(mask + at));
    return Kind::of(values, load<Sum>, factors, crossed_at_);
  }
  WEFT_FUSED Sum later(const std::byte* samples, const std::byte* factors) const {
    return Kind::of(load<Sum>(samples), load<Sum>, factors, crossed_at_);
  }
  WEFT_FUSED static void finish(std::byte* out, const auto& sums) {
    Partials::template finish<result_bytes>(out, sums);
  }

 private:
  // The later a mask is read from here, the fewer lanes it clears.
  static constexpr u64 masks[] = {0, 0, 0, 0, ~u64{}, ~u64{}, ~u64{}, ~u64{}};

  Index crossed_at_;
  Index long_phases_;  // those after them have one tap fewer
  const u8* long_mask_;
};

template <Products P, bool Padded>
void filter_floating_phases(const FirPlan& plan, const std::byte* memory, const FirBlock& block) {
  constexpr Index bytes = Product<P>::bytes;
  const FloatingTerms<P, Padded> terms(plan);
  const RateClock<bytes, Padded> clock(plan.rate, block.first, plan.rows, plan.pitch);
  for (Index channel = 0; channel < plan.channels; ++channel) {
    filter_phases<1>(terms, clock.reading(memory + channel * plan.tables_apart),
                     channel_of<bytes>(block, channel, plan.pitch));
  }
}

template <Products P>
void filter_polyphase(const FirPlan& plan, std::byte* memory, const FirBlock& block) {
  if (block.outputs == 0) return;
  const bool padded = plan.pitch != plan.width * Product<P>::bytes || plan.taps != plan.width * plan.rate.up;
  (padded ? filter_floating_phases<P, true> : filter_floating_phases<P, false>)(plan, memory, block);
}

// Products of int16, summed modulo 2^32. With Checks, the sum of their high halves tells whether that is the true one.
template <bool Checks>
class WholeTerms {
  using Partials = PartialSums<u32, partial_sum_bytes>;
  using V = typename Partials::V;

 public:
  static constexpr int vector_bytes = Partials::vector_bytes;
  static constexpr int vectors = Partials::vectors;
  static constexpr Index result_bytes = sizeof(i32);

  struct Sum {
    V low, high;

    WEFT_FUSED void operator+=(const Sum& other) {
      low += other.low;
      high += other.high;
    }
  };

  WEFT_FUSED static Reg<i16> taps(const auto& spot, Index turn, Index within) {
    return shorts_at(spot.taps + turn + within);
  }
  WEFT_FUSED static Sum later(const std::byte* samples, Reg<i16> factors) {
    const Reg<i32> pairs = simd::multiply_add_pairs(shorts_at(samples), factors);
    const auto used = simd::lanes_from<0>(pairs, pairs, simd::Upto<vector_bytes / 4>());
    return {(V)used, (V)(used >> 16)};
  }
  WEFT_FUSED static Sum first(const std::byte* samples, Reg<i16> factors, const auto& /*spot*/, Index /*at*/) {
    return later(samples, factors);
  }

  WEFT_FUSED void finish(std::byte* out, const Sum (&sums)[sums_together][vectors]) {
    const auto total = [&](V Sum::* half) WEFT_FUSED_LAMBDA {
      Quad<u32> quads[sums_together];
      WEFT_UNROLL
      for (int n = 0; n < sums_together; ++n) {
        V halves[vectors];
        WEFT_UNROLL
        for (int k = 0; k < vectors; ++k) halves[k] = sums[n][k].*half;
        quads[n] = Partials::folded(halves);
      }
      simd::transpose_quads(quads);
      return (quads[0] + quads[1]) + (quads[2] + quads[3]);
    };
    const Quad<u32> low = total(&Sum::low);
    store(out, low);
    // Each pair's low half adds less than 1 to the high half, and there are fewer than 2^16 of them.
    if constexpr (Checks) wrapped_ |= ((Quad<u32>)((Quad<i32>)low >> 16) - total(&Sum::high)) >> 16;
  }

  [[nodiscard]] WEFT_FUSED bool all_fit() const { return (wrapped_[0] | wrapped_[1] | wrapped_[2] | wrapped_[3]) == 0; }

 private:
  WEFT_FUSED static Reg<i16> shorts_at(const std::byte* from) {
    const auto shorts = load<simd::Vector<i16, vector_bytes>>(from);
    return simd::lanes_from<0>(shorts, decltype(shorts){}, simd::Upto<simd::width<i16>>());
  }

  Quad<u32> wrapped_ = {};
};

template <bool Checks>
bool filter_whole_phases(const WholeFirPlan& plan, const std::byte* factors, const FirBlock& block) {
  const Index pitch = plan.width * Index{sizeof(i16)};
  WholeTerms<Checks> terms;
  const RateClock<sizeof(i16), true> clock(plan.sizes.rate, block.first, plan.rows, pitch);
  for (Index channel = 0; channel < plan.sizes.channels; ++channel) {
    filter_phases<1>(terms, clock.reading(factors + (plan.sizes.sets > 1 ? channel * plan.rows * pitch : 0)),
                     channel_of<sizeof(i32)>(block, channel, pitch));
  }
  return terms.all_fit();
}

// Steps by any time. An output lies some `part`, from -1/2 to 1/2, from the middle of its phase.
template <class T>
struct FreeClock {
  struct Spot {
    Index sample;
    const std::byte* taps;
    Reg<T> part;
  };

  [[nodiscard]] WEFT_FUSED Spot spot() const {
    const u64 phase = (static_cast<u64>(now) >> 32) * phases;
    // The phase's fraction becomes that of a number from 1 to 2.
    constexpr int digits = std::numeric_limits<T>::digits - 1;
    const auto bits =
        static_cast<UnsignedOf<T>>(phase << 32 >> (64 - digits)) | __builtin_bit_cast(UnsignedOf<T>, T{1});
    return {static_cast<Index>(now >> 64) * Index{sizeof(T)}, table + static_cast<Index>(phase >> 32) * pitch,
            simd::as<T>(simd::splat(bits)) - T{1.5}};
  }
  WEFT_FUSED void advance() { now += step; }

  const std::byte* table;
  Index pitch;
  u64 phases;
  Moment now;
  Moment step;
};

template <class T, class Partials = PartialSums<T, resampler_sum_bytes>>
struct ParabolaTerms : Partials {
  using Sum = Reg<T>;
  static constexpr Index result_bytes = sizeof(T);

  WEFT_FUSED static Sum taps(const auto& spot, Index turn, Index within) {
    const auto term = [&](Index k) WEFT_FUSED_LAMBDA {
      return load<Sum>(spot.taps + turn * resampler_terms + k * resampler_sum_bytes + within);
    };
    return term(0) + spot.part * (term(1) + spot.part * term(2));
  }
  WEFT_FUSED static Sum later(const std::byte* samples, Sum factors) { return load<Sum>(samples) * factors; }
  WEFT_FUSED static Sum first(const std::byte* samples, Sum factors, const auto& /*spot*/, Index /*at*/) {
    return later(samples, factors);
  }
  WEFT_FUSED static void finish(std::byte* out, const auto& sums) {
    Partials::template finish<result_bytes>(out, sums);
  }
};

// Channels in pairs share the work on their taps.
template <class T>
void resample(const ResamplerPlan& plan, const std::byte* bank, const ResamplerBlock& block) {
  if (block.outputs == 0) return;
  const Index pitch = plan.width * Index{sizeof(T)};
  const ParabolaTerms<T> terms = {};
  const FreeClock<T> clock = {bank, resampler_terms * pitch, static_cast<u64>(plan.phases), block.first, block.step};
  const auto from = [&](Index channel) WEFT_FUSED_LAMBDA {
    return PhaseRows{{row_of(block.samples, channel), block.samples.pitch},
                     static_cast<std::byte*>(block.out) + channel * block.out_pitch,
                     block.out_pitch,
                     block.outputs,
                     pitch};
  };
  Index channel = 0;
  for (; channel + 2 <= block.channels; channel += 2) filter_phases<2>(terms, clock, from(channel));
  if (channel < block.channels) filter_phases<1>(terms, clock, from(channel));
}

}  // namespace weft::detail::inline WEFT_ISA::stream_loops
