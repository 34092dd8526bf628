// A Fir that raises the rate. Each output meets only the taps of its phase, and those are the lanes.
#pragma once

#include "products.hpp"

namespace weft::detail::inline WEFT_ISA::stream_loops {

// Padded says that rows start with lanes that hold no tap. Their samples are cleared, as they might not be finite.
template <Products P, bool Padded>
class Phases {
  using Kind = Product<P>;
  using Lane = typename Kind::Lane;
  static constexpr int vector_bytes = smaller<int>(register_bytes, partial_sum_bytes);
  static constexpr int vectors = partial_sum_bytes / vector_bytes;
  using V = simd::Vector<Lane, vector_bytes>;
  using Mask = simd::Vector<u64, vector_bytes>;

 public:
  static constexpr int together = 4;

  WEFT_FUSED Phases(const FirPlan& plan, const std::byte* table)
      : table_(table),
        pitch_(plan.pitch),
        crossed_at_(plan.crossed_at),
        last_row_(plan.rows - 1),
        up_(plan.rate.up),
        phase_step_(plan.rate.down % up_),
        sample_step_(plan.rate.down / up_ * Kind::bytes),
        long_phases_(plan.taps - (plan.width - 1) * up_),
        long_mask_(reinterpret_cast<const u8*>(masks) + partial_sum_bytes - (pitch_ - plan.width * Kind::bytes)) {}

  WEFT_FUSED void start(const std::byte* samples, Index first) {
    samples_ = samples + first / up_ * Kind::bytes;
    phase_ = first % up_;
  }

  // Writes `together` outputs, of which the first `wanted` are the next ones.
  WEFT_FUSED void filter(std::byte* out, Index wanted) {
    const std::byte* samples[together];
    const std::byte* factors[together];
    V sums[together][vectors];
    WEFT_UNROLL
    for (int n = 0; n < together; ++n) {
      samples[n] = samples_;
      factors[n] = table_ + (Padded ? smaller(phase_, last_row_) : phase_) * pitch_;
      const u8* const mask = phase_ < long_phases_ ? long_mask_ : long_mask_ - Kind::bytes;
      WEFT_UNROLL
      for (int k = 0; k < vectors; ++k) {
        V first = load<V>(samples[n] + k * vector_bytes);
        if constexpr (Padded) first = (V)((Mask)first & load<Mask>(mask + k * vector_bytes));
        sums[n][k] = Kind::of(first, load<V>, factors[n] + k * vector_bytes, crossed_at_);
      }
      if (n < wanted - 1) advance();
    }
    for (Index at = partial_sum_bytes; at < pitch_; at += partial_sum_bytes) {
      WEFT_UNROLL
      for (int n = 0; n < together; ++n) {
        WEFT_UNROLL
        for (int k = 0; k < vectors; ++k) {
          const Index place = at + k * vector_bytes;
          sums[n][k] += Kind::of(load<V>(samples[n] + place), load<V>, factors[n] + place, crossed_at_);
        }
      }
    }
    const auto half = [&](int n) WEFT_FUSED_LAMBDA {
      return simd::quad_at<0>(sums[n][0]) + simd::quad_at<2 - vectors>(sums[n][vectors - 1]);
    };
    if constexpr (Kind::bytes == 16) {
      WEFT_UNROLL
      for (int n = 0; n < together; ++n) store(out + n * Kind::bytes, half(n));
    } else if constexpr (Kind::bytes == 4) {
      using simd::add_neighbours;
      store(out, add_neighbours(add_neighbours(half(0), half(1)), add_neighbours(half(2), half(3))));
    } else {
      WEFT_UNROLL
      for (int n = 0; n < together; n += 2) {
        Quad<u64> halves[] = {(Quad<u64>)half(n), (Quad<u64>)half(n + 1)};
        simd::transpose_quads(halves);
        store(out + n * Kind::bytes, (Quad<Lane>)halves[0] + (Quad<Lane>)halves[1]);
      }
    }
  }

 private:
  WEFT_FUSED void advance() {
    phase_ += phase_step_;
    const bool wraps = phase_ >= up_;
    phase_ = wraps ? phase_ - up_ : phase_;
    samples_ += sample_step_ + Index{wraps} * Kind::bytes;
  }

  // The later a mask is read from here, the fewer lanes it clears.
  static constexpr u64 masks[] = {0, 0, 0, 0, ~u64{}, ~u64{}, ~u64{}, ~u64{}};

  const std::byte* table_;
  Index pitch_;
  Index crossed_at_;
  Index last_row_;
  Index up_;
  Index phase_step_;
  Index sample_step_;
  Index long_phases_;  // those after them have one tap fewer
  const u8* long_mask_;
  const std::byte* samples_ = nullptr;
  Index phase_ = 0;
};

template <Products P, bool Padded>
void filter_phases(const FirPlan& plan, const std::byte* table, const FirBlock& block) {
  Phases<P, Padded> phases(plan, table);
  constexpr Index together = phases.together;
  constexpr Index bytes = Product<P>::bytes;
  for (Index channel = 0; channel < plan.channels; ++channel) {
    std::byte* out = static_cast<std::byte*>(block.out) + channel * block.outputs * bytes;
    phases.start(row_of(block.samples, channel), block.first);
    Index left = block.outputs;
    for (; left > together; left -= together, out += together * bytes) phases.filter(out, together + 1);
    phases.filter(out, left);
  }
}

template <Products P>
void filter_polyphase(const FirPlan& plan, std::byte* memory, const FirBlock& block) {
  if (block.outputs == 0) return;
  const bool padded = plan.pitch != plan.width * Product<P>::bytes || plan.taps != plan.width * plan.rate.up;
  (padded ? filter_phases<P, true> : filter_phases<P, false>)(plan, memory, block);
}

}  // namespace weft::detail::inline WEFT_ISA::stream_loops
