// The compiled parts of Stft and Convolver.
#pragma once

#include <weft/fft/plans.hpp>
#include <weft/tensor/tensor.hpp>

namespace weft::detail {

// A block in memory, and the room for its results. They may be the same. Pitches are in elements.
template <Real T>
struct Exchange {
  const T* in;
  Index in_pitch;
  T* out;  // its pitch is `frames`
  Index frames;
};

template <Real T>
class StftState {
 public:
  StftState(View<const T> window, Index hop, Index channels);
  WEFT_INLINE StftState(const StftState&) = default;
  WEFT_INLINE StftState(StftState&&) noexcept = default;
  WEFT_INLINE StftState& operator=(const StftState&) = default;
  WEFT_INLINE StftState& operator=(StftState&&) noexcept = default;
  WEFT_INLINE ~StftState() = default;

  // Goes on from frame `done` of a block, which it moves. True if it has stopped at new bins.
  bool advance(const Exchange<T>& block, Index& done) noexcept;
  // One of these follows each set of bins.
  void resynthesise() noexcept;
  void drop_bins() noexcept;

  void reset() noexcept;

  [[nodiscard]] WEFT_INLINE Index length() const { return length_; }
  [[nodiscard]] WEFT_INLINE Index hop() const { return hop_; }
  [[nodiscard]] WEFT_INLINE std::complex<T>* bins() { return bins_.data(); }
  [[nodiscard]] WEFT_INLINE Index bins_pitch() const { return bins_.shape()[1]; }

 private:
  void run(Transform kind) noexcept;

  Index length_;
  Index hop_;
  Index filled_ = 0;  // of the hop
  Buffer plan_;
  // Rows are padded with zeros to whole cache lines.
  Tensor<T, 2> windows_;  // for analysis, and for synthesis
  Tensor<T, 2> lines_;
  Tensor<T, 2> frames_;
  Tensor<T, 2> totals_;
  Tensor<std::complex<T>, 2> bins_;
  Tensor<u8> work_;
};

template <Real T>
class ConvolverState {
 public:
  // One row of taps, or one for each channel.
  ConvolverState(View<const T, 2> responses, Index channels);
  WEFT_INLINE ConvolverState(const ConvolverState&) = default;
  WEFT_INLINE ConvolverState(ConvolverState&&) noexcept = default;
  WEFT_INLINE ConvolverState& operator=(const ConvolverState&) = default;
  WEFT_INLINE ConvolverState& operator=(ConvolverState&&) noexcept = default;
  WEFT_INLINE ~ConvolverState() = default;

  void filter(const Exchange<T>& block) noexcept;
  void reset() noexcept;

 private:
  static constexpr int most_levels = 4;

  // The partitions of one size. Its places are in elements, from the start of a row.
  struct Level {
    Index size;
    Index first_tap;
    Index partitions;
    Index twists_at, spectra_at;    // in `constants_`
    Index history_at, products_at;  // in a row of `channels_`
    Index newest;                   // partition of the history
  };

  Index lay_out(Index taps);
  void transform_taps(View<const T, 2> responses);
  void transform_block(int level, T* spectra, Index slot, const T* earlier, const T* later) noexcept;
  void run_level(int level) noexcept;
  [[nodiscard]] T* constants_of(Index channel) const noexcept;

  Level levels_[most_levels] = {};
  int level_count_ = 0;
  Index head_;            // the taps that are filtered directly
  Index ring_;            // the length of a channel's sums, and half that of its samples
  Index response_pitch_;  // in `constants_`; 0 if the channels share one
  u64 position_ = 0;
  Buffer plans_[most_levels];
  Buffer constants_;
  Tensor<T, 2> channels_;
  Tensor<u8> work_;
};

extern template class StftState<float>;
extern template class StftState<double>;
extern template class ConvolverState<float>;
extern template class ConvolverState<double>;

}  // namespace weft::detail
