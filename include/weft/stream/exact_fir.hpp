// The inside of a Fir of integers. Its output is lazy, since no element type holds every exact sum.
#pragma once

#include <weft/stream/cadence.hpp>
#include <weft/stream/ring.hpp>

namespace weft::detail {

template <class Sample, class Tap, int Rank>
class ExactFir {
 public:
  // The ring runs at `up` times the input's rate, and the places between samples stay zero.
  WEFT_INLINE ExactFir(Index taps, const BlockLimit<Rank>& limit, const Cadence& cadence)
      : reversed_taps_(2, taps),
        up_(cadence.rate().up),
        ring_({limit.channels(), limit.frames() * up_, taps - 1, taps - 1 + limit.frames() * up_, 0, up_}) {}
  WEFT_INLINE_COPIES(ExactFir);

  WEFT_INLINE void set_taps(const Tensor<Tap>& taps, const Cadence& /*cadence*/) {
    coming_ = 1 - latest_;
    for (Index k = 0; k < taps.size(); ++k) reversed_taps_(coming_, taps.size() - 1 - k) = taps(k);
  }

  template <class Block>
  WEFT_INLINE Result store(const Block& block, Index frames) {
    return try_assign(ring_.room(frames, up_), block);
  }

  WEFT_INLINE void take(const Cadence& cadence) {
    ring_.advance(cadence.frames() * up_);
    latest_ = coming_;
  }

  [[nodiscard]] WEFT_INLINE auto output(const Cadence& cadence) const {
    const Index taps = reversed_taps_.shape()[1];
    const Index length = taps - 1 + larger<Index>(cadence.frames() * up_ - cadence.first(), 0);
    const View<const Tap> reversed(&reversed_taps_(latest_, 0), Shape{taps}, Strides{1});
    return decimate(correlate(ring_.past(length, length), reversed), cadence.rate().down);
  }

  WEFT_INLINE void reset(const Cadence& /*cadence*/) { ring_.clear(); }

 private:
  // New taps wait in the other row, so that the latest block's output holds.
  Tensor<Tap, 2> reversed_taps_;
  Index latest_ = 0;
  Index coming_ = 0;
  Index up_;
  Ring<Sample, Rank> ring_;
};

}  // namespace weft::detail
