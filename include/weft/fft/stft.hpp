// Short-time spectra of a signal that arrives in blocks, and the signal that they make again.
#pragma once

#include <weft/fft/blocks.hpp>

namespace weft {

// Frame j is the samples from (j + 1) * hop - N up to (j + 1) * hop, for a window of N, with zeros before the start.
// The results do not depend on where the blocks are cut. Only constructing and copying allocate.
template <class T, int Rank = 1>
class Stft {
  static_assert(detail::Real<T>, "weft: an Stft's samples are float or double");

 public:
  // The rfft of a frame under the window; for rank 2, channels x bins.
  using Bins = View<std::complex<T>, Rank>;

  // Copies the window. `max_block` is a count of frames, or for rank 2 Shape{channels, frames}.
  template <Expression Weights>
  WEFT_INLINE Stft(const Weights& window, std::ptrdiff_t hop, detail::BlockLimit<Rank> max_block)
      : blocks_(max_block), state_(state_for(window, hop, max_block.channels())) {}
  WEFT_INLINE_COPIES(Stft);

  // Calls f(bins) for each frame that the block completes, adds up what f leaves there, and returns output().
  template <Expression Block, std::invocable<Bins&> F>
  WEFT_INLINE View<const T, Rank> push(const Block& block, F&& f) & {
    detail::raise_unless_ok(run<true>(block, f));
    return output();
  }
  // An error leaves the stream as it was.
  template <Expression Block, std::invocable<Bins&> F>
  WEFT_INLINE Result try_push(const Block& block, F&& f) noexcept {
    return run<true>(block, f);
  }

  // The same calls of f, with no output.
  template <Expression Block, std::invocable<Bins&> F>
  WEFT_INLINE void analyse(const Block& block, F&& f) {
    detail::raise_unless_ok(run<false>(block, f));
  }
  template <Expression Block, std::invocable<Bins&> F>
  WEFT_INLINE Result try_analyse(const Block& block, F&& f) noexcept {
    return run<false>(block, f);
  }

  // The latest block's results, latency() late, which hold until the next block arrives.
  [[nodiscard]] WEFT_INLINE View<const T, Rank> output() const& { return blocks_.output(); }
  void output() const&& = delete;

  [[nodiscard]] WEFT_INLINE std::ptrdiff_t output_size() const noexcept { return blocks_.output_size(); }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t max_block() const noexcept { return blocks_.limit().frames(); }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t latency() const noexcept { return state_.length(); }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t hop() const noexcept { return state_.hop(); }

  // Starts a new stream.
  WEFT_INLINE void reset() noexcept {
    state_.reset();
    blocks_.give(0);
  }

 private:
  template <class Weights>
  WEFT_INLINE static detail::StftState<T> state_for(const Weights& window, std::ptrdiff_t hop,
                                                    std::ptrdiff_t channels) {
    static_assert(rank_v<const Weights&> == 1, "weft: an Stft's window has rank 1");
    const Tensor<T> weights(window);
    return {weights, hop, channels};
  }

  template <bool Resynthesises, class Block>
  WEFT_INLINE Result run(const Block& block, auto& f) {
    constexpr const char* too_long = "a block of %d samples is longer than the Stft's limit of %d";
    detail::Exchange<T> exchange = {};
    if (const Result result = blocks_.take(block, too_long, exchange); !result.ok()) return result;
    if (!Resynthesises) exchange.out = nullptr;
    for (std::ptrdiff_t done = 0; done < exchange.frames && state_.advance(exchange, done);) {
      Bins bins =
          detail::block_view<Rank>(state_.bins(), blocks_.limit().channels(), latency() / 2 + 1, state_.bins_pitch());
      static_cast<void>(f(bins));
      Resynthesises ? state_.resynthesise() : state_.drop_bins();
    }
    blocks_.give(Resynthesises ? exchange.frames : 0);
    return {};
  }

  detail::Blocks<T, Rank> blocks_;
  detail::StftState<T> state_;
};

}  // namespace weft
