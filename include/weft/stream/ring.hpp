// The recent frames of a stream, any stretch of which can be read as adjacent elements.
#pragma once

#include <weft/stream/block.hpp>

namespace weft::detail {

// Each row is a ring, followed by a copy of its start that is as long as the usual read. So a block costs the same
// however long the past is. The copy grows when a longer read needs that. The ring has room for two blocks, so that one
// may be computed from the one before.
// With two Parts, as many channels again follow the first.
template <class T, int Rank, Index Parts = 1>
class Ring {
 public:
  struct Sizes {
    Index channels;
    Index max_block;
    Index max_delay;
    Index usual_read;
    Index overrun = 0;  // that may be read past the end of a stretch
    Index longest_read = 0;
  };

  WEFT_INLINE explicit Ring(const Sizes& sizes) : mirrored_(sizes.usual_read), channels_(sizes.channels) {
    // Some spare length spares most short blocks the second copy.
    constexpr Index spare = 512;
    constexpr Index aligned = 64;
    length_ = (sizes.max_delay + 2 * sizes.max_block + spare) / aligned * aligned;
    rows_ = Tensor<T, 2>(
        Parts * channels_,
        (length_ + larger(mirrored_, sizes.longest_read) + sizes.overrun + aligned - 1) / aligned * aligned);
  }
  WEFT_INLINE_COPIES(Ring);

  // Where the next block goes.
  [[nodiscard]] WEFT_INLINE View<T, Rank> room(Index frames) {
    return block_view<Rank>(rows_.data() + end_, channels_, frames, pitch());
  }
  [[nodiscard]] WEFT_INLINE Index pitch() const { return rows_.shape()[1]; }
  [[nodiscard]] WEFT_INLINE Index parts_apart() const { return channels_ * pitch(); }

  // Takes so many frames of the room into the stream.
  WEFT_INLINE void advance(Index frames) {
    const Index begin = end_;
    end_ += frames;
    if (begin < mirrored_) copy(begin + length_, begin, smaller(end_, mirrored_) - begin);
    if (end_ >= length_) {
      end_ -= length_;
      copy(0, length_, end_);
      extended_bytes_ = 0;
    }
  }

  // So many frames, from `age` before the end of the stream.
  [[nodiscard]] WEFT_INLINE View<const T, Rank> past(Index age, Index frames, Index part = 0) const {
    const Index begin = end_ - age + (end_ < age ? length_ : 0);
    return as_frames(block_view<Rank>(rows_.data() + part * parts_apart() + begin, channels_, frames, pitch()));
  }

  // The last frames of the stream, up to the longest read.
  [[nodiscard]] WEFT_INLINE View<const T, Rank> latest(Index frames) const {
    constexpr Index size = sizeof(T);
    if (frames > end_ && end_ > mirrored_) {
      extend_mirror(reinterpret_cast<std::byte*>(const_cast<T*>(rows_.data() + mirrored_)), rows_.shape()[0],
                    pitch() * size, length_ * size, extended_bytes_, (end_ - mirrored_) * size);
    }
    return past(frames, frames);
  }

  WEFT_INLINE void clear() {
    __builtin_memset(static_cast<void*>(rows_.data()), 0, static_cast<std::size_t>(rows_.size()) * sizeof(T));
    end_ = extended_bytes_ = 0;
  }

 private:
  WEFT_INLINE void copy(Index to, Index from, Index frames) {
    for (Index channel = 0; channel < (Rank == 1 ? Parts : rows_.shape()[0]); ++channel) {
      T* const row = rows_.data() + channel * rows_.shape()[1];
      __builtin_memcpy(static_cast<void*>(row + to), row + from, static_cast<std::size_t>(frames) * sizeof(T));
    }
  }

  Tensor<T, 2> rows_;
  Index length_ = 0;
  Index mirrored_;
  Index channels_;
  Index end_ = 0;
  mutable Index extended_bytes_ = 0;
};

}  // namespace weft::detail
