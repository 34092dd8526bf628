// Where a Fir's outputs fall among its inputs.
#pragma once

#include <weft/stream/block.hpp>

namespace weft::detail {

// Places are counted from the start of a block, at `up` times the input's rate.
class Cadence {
 public:
  WEFT_INLINE Cadence(Rate rate) : rate_(rate) {
    if (rate.up < 1 || rate.down < 1)
      refuse("a Fir's rate needs both terms at least 1, not %d / %d", rate.up, rate.down);
  }
  WEFT_INLINE Cadence(Index up, Index down) : Cadence(Rate{up, down}) {}
  template <std::convertible_to<Index> Factor>
  WEFT_INLINE Cadence(Factor decimation) : rate_{1, static_cast<Index>(decimation)} {
    if constexpr (std::floating_point<Factor>) {
      if (static_cast<Factor>(rate_.down) < decimation) {
        refuse("a Fir's decimation must be a whole number; give a ratio as Rate{up, down}");
      }
    }
    if (rate_.down < 1) refuse("a Fir's decimation must be at least 1, not %d", rate_.down);
  }

  [[nodiscard]] WEFT_INLINE Rate rate() const { return rate_; }
  // Of the latest block.
  [[nodiscard]] WEFT_INLINE Index frames() const { return frames_; }
  [[nodiscard]] WEFT_INLINE Index first() const { return first_; }
  [[nodiscard]] WEFT_INLINE Index outputs() const { return outputs_; }
  // The coming block's first().
  [[nodiscard]] WEFT_INLINE Index next() const { return next_; }

  [[nodiscard]] WEFT_INLINE Index most_outputs(Index frames) const {
    return frames == 0 ? 0 : (frames * rate_.up - 1) / rate_.down + 1;
  }

  WEFT_INLINE void advance(Index frames) {
    const Index span = frames * rate_.up;
    frames_ = frames;
    first_ = next_;
    if (rate_.down == 1) {
      outputs_ = span;
    } else if (first_ >= span) {
      outputs_ = 0;
      next_ = first_ - span;
    } else {
      outputs_ = (span - first_ - 1) / rate_.down + 1;
      next_ = rate_.down - 1 - (span - first_ - 1) % rate_.down;
    }
  }

  WEFT_INLINE void reset() { frames_ = first_ = outputs_ = next_ = 0; }

 private:
  Rate rate_;
  Index frames_ = 0;
  Index first_ = 0;
  Index outputs_ = 0;
  Index next_ = 0;
};

}  // namespace weft::detail
