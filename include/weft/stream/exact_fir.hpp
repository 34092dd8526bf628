// The inside of a Fir of integers. Its output is lazy, since no element type holds every exact sum.
#pragma once

#include <weft/stream/cadence.hpp>
#include <weft/stream/ring.hpp>

namespace weft::detail {

inline namespace WEFT_ISA {

// With one phase it is a plain correlation, which is still to be decimated.
template <class T>
struct PolyphaseFiltering : Filtering<T, 1> {
  PolyphaseSettings phases;

  WEFT_FUSED void describe(Source& source) const {
    if (phases.rate.up == 1) return Filtering<T, 1>::describe(source);
    set_kind(source, polyphase_kind, this->axis, phases);
  }
};

template <class Sample, int Rank, class Tap>
WEFT_FUSED auto filtered_in_phases(const View<Sample, Rank>& samples, const View<Tap>& taps,
                                   const PolyphaseSettings& phases) {
  const PolyphaseFiltering<StorageOf<Tap>> settings{{leaf_of(taps), Rank - 1}, phases};
  return decimate(expression(sourced<ValueOfOperand<View<Sample, Rank>>>(settings, node_of(samples))),
                  phases.rate.up == 1 ? phases.rate.down : 1);
}

}  // namespace WEFT_ISA

template <class Sample, class Tap, int Rank>
class ExactFir {
  using Factor = std::conditional_t<std::same_as<Tap, int24>, i32, typename PartType<Tap>::type>;
  static constexpr Index parts = HasParts<Tap> ? 2 : 1;

 public:
  // Phases past the last tap share a row of zeros.
  WEFT_INLINE ExactFir(Index taps, const BlockLimit<Rank>& limit, const Cadence& cadence)
      : width_((taps - 1) / cadence.rate().up + 1),
        factors_(2, parts, smaller(cadence.rate().up, taps + 1) * width_),
        ring_({limit.channels(), limit.frames(), width_ - 1, width_ - 1 + limit.frames()}) {}
  WEFT_INLINE_COPIES(ExactFir);

  WEFT_INLINE void set_taps(const Tensor<Tap>& taps, const Cadence& cadence) {
    coming_ = 1 - latest_;
    const Index up = cadence.rate().up;
    for (Index k = 0; k < taps.size(); ++k) {
      const Index place = (k % up + 1) * width_ - 1 - k / up;
      if constexpr (HasParts<Tap>) {
        for (Index part = 0; part < 2; ++part)
          factors_(coming_, part, place) = reinterpret_cast<const Factor*>(&taps(k))[part];
      } else {
        factors_(coming_, 0, place) = taps(k);
      }
    }
  }

  template <class Block>
  WEFT_INLINE Result store(const Block& block, Index frames) {
    return try_assign(ring_.room(frames), block);
  }

  WEFT_INLINE void take(const Cadence& cadence) {
    ring_.advance(cadence.frames());
    latest_ = coming_;
  }

  [[nodiscard]] WEFT_INLINE auto output(const Cadence& cadence) const {
    if constexpr (HasParts<Tap>) {
      return filtered(cadence, 0) + filtered(cadence, 1) * __builtin_bit_cast(std::complex<i16>, PartsOf<i16>{{0, 1}});
    } else {
      return filtered(cadence, 0);
    }
  }

  WEFT_INLINE void reset(const Cadence& /*cadence*/) { ring_.clear(); }

 private:
  [[nodiscard]] WEFT_INLINE auto filtered(const Cadence& cadence, Index part) const {
    const Rate rate = cadence.rate();
    const Index skipped = rate.up == 1 ? smaller(cadence.first(), cadence.frames()) : 0;
    const Index length = width_ - 1 + cadence.frames() - skipped;
    const View<const Factor> taps(&factors_(latest_, part, 0), Shape{factors_.shape()[2]}, Strides{1});
    return filtered_in_phases(ring_.past(length, length), taps, {rate, width_, cadence.first(), cadence.outputs()});
  }

  Index width_;
  // New taps wait in the other half, so that the latest block's output holds.
  Tensor<Factor, 3> factors_;
  Index latest_ = 0;
  Index coming_ = 0;
  Ring<Sample, Rank> ring_;
};

}  // namespace weft::detail
