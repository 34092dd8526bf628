// A long FIR filter for signals that arrive in blocks.
#pragma once

#include <initializer_list>
#include <weft/fft/blocks.hpp>

namespace weft {

// Gives a Fir's results to within rounding, with no latency, on a stream that starts from silence. They do not depend
// on where the blocks are cut. Only constructing and copying allocate.
template <class T, int Rank = 1>
class Convolver {
  static_assert(detail::Real<T>, "weft: a Convolver's samples are float or double");

 public:
  // Copies a response, or for rank 2 also channels x taps. `max_block` is a count of frames, or Shape{channels,
  // frames}.
  template <Expression Response>
  WEFT_INLINE Convolver(const Response& response, detail::BlockLimit<Rank> max_block)
      : blocks_(max_block), state_(state_for(response, max_block.channels())) {}
  WEFT_INLINE Convolver(std::initializer_list<T> response, detail::BlockLimit<Rank> max_block)
      : Convolver(view(response), max_block) {}
  WEFT_INLINE_COPIES(Convolver);

  // Filters an expression as the next block, and returns output().
  template <Expression Block>
  WEFT_INLINE View<const T, Rank> push(const Block& block) & {
    detail::raise_unless_ok(try_push(block));
    return output();
  }

  // An error leaves the filter as it was.
  template <Expression Block>
  WEFT_INLINE Result try_push(const Block& block) noexcept {
    constexpr const char* too_long = "a block of %d samples is longer than the Convolver's limit of %d";
    detail::Exchange<T> exchange = {};
    if (const Result result = blocks_.take(block, too_long, exchange); !result.ok()) return result;
    state_.filter(exchange);
    blocks_.give(exchange.frames);
    return {};
  }

  // The latest block's results, which hold until the next block arrives.
  [[nodiscard]] WEFT_INLINE View<const T, Rank> output() const& { return blocks_.output(); }
  void output() const&& = delete;

  [[nodiscard]] WEFT_INLINE std::ptrdiff_t output_size() const noexcept { return blocks_.output_size(); }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t max_block() const noexcept { return blocks_.limit().frames(); }

  // Starts a new stream.
  WEFT_INLINE void reset() noexcept {
    state_.reset();
    blocks_.give(0);
  }

 private:
  template <class Response>
  WEFT_INLINE static detail::ConvolverState<T> state_for(const Response& response, std::ptrdiff_t channels) {
    constexpr int rank = rank_v<const Response&>;
    static_assert(rank <= Rank, "weft: a Convolver's response has rank 1, or in a Convolver<T, 2> is channels x taps");
    const Tensor<T, rank> taps(response);
    const std::ptrdiff_t rows = rank == 1 ? 1 : taps.shape()[0];
    if (rank == 2 && rows != channels) {
      detail::raise(detail::failure(ErrorCode::ShapeMismatch,
                                    "there is a response for %d channels, but the Convolver has %d", rows, channels));
    }
    return {taps.reshape(Shape{rows, taps.shape()[rank - 1]}), channels};
  }

  detail::Blocks<T, Rank> blocks_;
  detail::ConvolverState<T> state_;
};

}  // namespace weft
