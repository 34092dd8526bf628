// A FIR filter for signals that arrive in blocks.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <weft/eval/inspect.hpp>
#include <weft/tensor/borrow.hpp>

namespace weft {

// y[n] = taps[0] * x[n] + taps[1] * x[n - 1] + ..., at n = 0, decimation, 2 * decimation, ... of a stream that starts
// from silence. The results do not depend on where the blocks are cut. Only constructing and copying allocate.
template <class Sample, class Tap = std::conditional_t<std::same_as<Sample, std::complex<float>>, float, Sample>>
class Fir {
  static_assert(detail::Integer<Sample> || detail::OneOf<Sample, float, double, std::complex<float>>,
                "weft: a Fir's samples are integers, float, double or std::complex<float>");
  static_assert(detail::Integer<Tap> || detail::Real<Tap>, "weft: a Fir's taps are integers, float or double");

 public:
  // Copies the taps. No block may be longer than `max_block`.
  WEFT_INLINE Fir(View<const Tap> taps, std::ptrdiff_t max_block, std::ptrdiff_t decimation = 1)
      : reversed_taps_(taps.size()), decimation_(decimation) {
    if (taps.empty()) detail::refuse("a Fir needs at least one tap");
    if (decimation < 1) detail::refuse("a Fir's decimation must be at least 1, not %d", decimation);
    if (max_block < 1 || max_block > detail::highest<detail::Index> - history()) {
      detail::refuse("a Fir cannot take blocks of at most %d samples", max_block);
    }
    for (std::ptrdiff_t k = 0; k < taps.size(); ++k) reversed_taps_(history() - k) = taps(k);
    lines_ = Tensor<Sample, 2>(2, history() + max_block);
  }
  WEFT_INLINE Fir(const Tensor<Tap>& taps, std::ptrdiff_t max_block, std::ptrdiff_t decimation = 1)
      : Fir(view(taps), max_block, decimation) {}

  // Stores a rank-1 expression as the next block, and returns output().
  template <Expression Block>
  WEFT_INLINE auto push(const Block& block) & {
    detail::raise_unless_ok(try_push(block));
    return output();
  }

  // An error leaves the filter as it was.
  template <Expression Block>
  WEFT_INLINE Result try_push(const Block& block) noexcept {
    static_assert(rank_v<Block> == 1, "weft: a Fir takes blocks of rank 1; give each channel its own Fir");
    Shape<1> shape;
    if (const Result measured = detail::measure_shape(detail::node_of(block), shape); !measured) return measured;
    const std::ptrdiff_t length = shape[0];
    if (length > max_block()) {
      return detail::failure(ErrorCode::ShapeMismatch, "a block of %d samples is longer than the Fir's limit of %d",
                             length, max_block());
    }
    Sample* const spare = &lines_(1 - line_, 0);
    const Result result = try_assign(View<Sample>(spare + history(), shape, Strides{1}), block);
    if (!result.ok()) return result;

    __builtin_memcpy(static_cast<void*>(spare), &lines_(line_, 0) + length_, history_bytes());
    line_ = 1 - line_;
    const std::ptrdiff_t behind = (first_ - length_) % decimation_;
    first_ = behind < 0 ? behind + decimation_ : behind;
    length_ = length;
    return result;
  }

  // The latest block's results, as a lazy expression that holds until the next block arrives.
  [[nodiscard]] WEFT_INLINE auto output() const& {
    const std::ptrdiff_t skipped = first_ < length_ ? first_ : length_;
    const View<const Sample> samples(&lines_(line_, 0) + skipped, Shape{history() + length_ - skipped}, Strides{1});
    return decimate(correlate(samples, view(reversed_taps_)), decimation_);
  }
  void output() const&& = delete;

  // The length of output(), which varies from block to block under decimation.
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t output_size() const noexcept {
    return first_ < length_ ? (length_ - first_ - 1) / decimation_ + 1 : 0;
  }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t max_block() const noexcept { return lines_.shape()[1] - history(); }

  // Starts a new stream.
  WEFT_INLINE void reset() noexcept {
    __builtin_memset(static_cast<void*>(&lines_(line_, 0)), 0, history_bytes());
    length_ = first_ = 0;
  }

 private:
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t history() const { return reversed_taps_.size() - 1; }
  [[nodiscard]] WEFT_INLINE std::size_t history_bytes() const {
    return static_cast<std::size_t>(history()) * sizeof(Sample);
  }

  Tensor<Tap> reversed_taps_;
  // Each line is history, then a block. They take turns, so a block may be computed from the previous output.
  Tensor<Sample, 2> lines_;
  std::ptrdiff_t decimation_;
  std::ptrdiff_t line_ = 0;
  std::ptrdiff_t length_ = 0;
  // The first position that is kept, counted from the start of the latest block.
  std::ptrdiff_t first_ = 0;
};

}  // namespace weft
