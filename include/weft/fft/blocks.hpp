// The blocks of a stream that gives a frame for each frame that it takes.
#pragma once

#include <weft/fft/states.hpp>
#include <weft/stream/block.hpp>

namespace weft::detail {

template <Real T, int Rank>
class Blocks {
 public:
  WEFT_INLINE explicit Blocks(const BlockLimit<Rank>& limit)
      : limit_(limit), outputs_(2, limit.channels() * limit.frames()) {}
  WEFT_INLINE_COPIES(Blocks);

  [[nodiscard]] WEFT_INLINE const BlockLimit<Rank>& limit() const { return limit_; }

  // Checks a block, and puts it in memory unless it is there. The latest output stays as it is.
  template <class Block>
  WEFT_INLINE Result take(const Block& block, const char* too_long, Exchange<T>& exchange) {
    Index frames = 0;
    if (const Result result = limit_.admit(block, frames, too_long); !result.ok()) return result;
    T* const out = outputs_.data() + (1 - latest_) * outputs_.shape()[1];
    if constexpr (requires { requires Stored<Block> && std::same_as<typename Block::value_type, T>; }) {
      if (block.strides()[Rank - 1] == 1) {
        exchange = {block.data(), Rank == 1 ? 0 : block.strides()[0], out, frames};
        return {};
      }
    }
    exchange = {out, frames, out, frames};
    return try_store(block, block_view<Rank>(out, limit_.channels(), frames, frames));
  }

  WEFT_INLINE void give(Index frames) {
    latest_ = 1 - latest_;
    frames_ = frames;
  }

  [[nodiscard]] WEFT_INLINE View<const T, Rank> output() const {
    raise_unless_ok(limit_.check_not_moved_from());
    const T* const first = outputs_.data() + latest_ * outputs_.shape()[1];
    return as_frames(block_view<Rank>(first, limit_.channels(), frames_, frames_));
  }
  [[nodiscard]] WEFT_INLINE Index output_size() const { return limit_.moved_from() ? 0 : frames_; }

 private:
  BlockLimit<Rank> limit_;
  // They take turns, so that a block may be computed from the previous output.
  Tensor<T, 2> outputs_;
  Index latest_ = 0;
  Index frames_ = 0;
};

}  // namespace weft::detail
