// The recent frames of a stream, any stretch of which can be read as adjacent elements.
#pragma once

#include <weft/stream/block.hpp>

namespace weft::detail {

// Each row is a ring, followed by a copy of its start that is as long as the longest read. So a block costs the same
// however long the past is. The ring has room for two blocks, so that one may be computed from the one before.
template <class T, int Rank>
class Ring {
 public:
  struct Sizes {
    Index channels;
    Index max_block;
    Index max_delay;
    Index longest_read;
    Index overrun = 0;  // that may be read past the end of a stretch
  };

  WEFT_INLINE explicit Ring(const Sizes& sizes) : mirrored_(sizes.longest_read) {
    // Some spare length spares most short blocks the second copy.
    constexpr Index spare = 512;
    constexpr Index aligned = 64;
    length_ = (sizes.max_delay + 2 * sizes.max_block + spare) / aligned * aligned;
    rows_ = Tensor<T, 2>(sizes.channels, (length_ + mirrored_ + sizes.overrun + aligned - 1) / aligned * aligned);
  }
  WEFT_INLINE_COPIES(Ring);

  // Where the next block goes.
  [[nodiscard]] WEFT_INLINE View<T, Rank> room(Index frames) {
    return block_view<Rank>(rows_.data() + end_, rows_.shape()[0], frames, rows_.shape()[1]);
  }

  // Takes so many frames of the room into the stream.
  WEFT_INLINE void advance(Index frames) {
    const Index begin = end_;
    end_ += frames;
    if (begin < mirrored_) copy(begin + length_, begin, smaller(end_, mirrored_) - begin);
    if (end_ >= length_) {
      end_ -= length_;
      copy(0, length_, end_);
    }
  }

  // So many frames, from `age` before the end of the stream.
  [[nodiscard]] WEFT_INLINE View<const T, Rank> past(Index age, Index frames) const {
    const Index begin = end_ - age + (end_ < age ? length_ : 0);
    return as_frames(block_view<Rank>(rows_.data() + begin, rows_.shape()[0], frames, rows_.shape()[1]));
  }

  WEFT_INLINE void clear() {
    __builtin_memset(static_cast<void*>(rows_.data()), 0, static_cast<std::size_t>(rows_.size()) * sizeof(T));
    end_ = 0;
  }

 private:
  WEFT_INLINE void copy(Index to, Index from, Index frames) {
    for (Index channel = 0; channel < (Rank == 1 ? 1 : rows_.shape()[0]); ++channel) {
      T* const row = rows_.data() + channel * rows_.shape()[1];
      __builtin_memcpy(static_cast<void*>(row + to), row + from, static_cast<std::size_t>(frames) * sizeof(T));
    }
  }

  Tensor<T, 2> rows_;
  Index length_ = 0;
  Index mirrored_;
  Index end_ = 0;
};

}  // namespace weft::detail
