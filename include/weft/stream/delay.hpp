// A delay line for signals that arrive in blocks.
#pragma once

#include <weft/stream/interpolated_tap.hpp>
#include <weft/stream/ring.hpp>

namespace weft {

// Keeps the last `max_delay` frames of a stream that starts from zeros. Only constructing and copying allocate.
template <class T, int Rank = 1>
class Delay {
  static_assert(!detail::Quantized<T>, "weft: a Delay holds no quantized type; delay its codes or its values");

 public:
  // `max_block` is a count of frames, or for rank 2 Shape{channels, frames}.
  WEFT_INLINE Delay(std::ptrdiff_t max_delay, detail::BlockLimit<Rank> max_block)
      : limit_(max_block),
        max_delay_(checked(max_delay)),
        ring_({limit_.channels(), limit_.frames(), max_delay_ + detail::tap_margin, limit_.frames(), detail::tap_margin,
               max_delay_ + detail::tap_margin + limit_.frames()}),
        places_(limit_.channels(), limit_.frames()) {
    detail::number_places(places_.data(), limit_.channels(), limit_.frames(), ring_.pitch());
  }
  WEFT_INLINE_COPIES(Delay);

  // Stores an expression as the next block, and returns output().
  template <Expression Block>
  WEFT_INLINE View<const T, Rank> push(const Block& block) & {
    detail::raise_unless_ok(accept<true>(block));
    return late_by(max_delay_);
  }

  // An error leaves the line as it was.
  template <Expression Block>
  WEFT_INLINE Result try_push(const Block& block) noexcept {
    return accept<false>(block);
  }

  // The latest block, 0 to max_delay() frames late. It holds until the next block arrives.
  [[nodiscard]] WEFT_INLINE View<const T, Rank> tap(std::ptrdiff_t delay) const& {
    detail::raise_unless_ok(check<true>(delay));
    return late_by(delay);
  }
  void tap(std::ptrdiff_t) const&& = delete;

  // Points `late` at tap(delay).
  WEFT_INLINE Result try_tap(std::ptrdiff_t delay, View<const T, Rank>& late) const noexcept {
    if (const Result result = check<false>(delay); !result.ok()) return result;
    late.rebind(late_by(delay));
    return {};
  }

  // The latest block, with each frame late by its own delay. A delay is clamped to the line, and NaN counts as 0.
  template <Operand Delays>
  [[nodiscard]] WEFT_INLINE auto tap(Delays&& delays, Interpolation interpolation) const& {
    static_assert(rank_v<Delays> <= Rank,
                  "weft: a tap's delays broadcast to the latest block, so they have at most its rank");
    detail::raise_unless_ok(limit_.template check_not_moved_from<true>());
    const std::ptrdiff_t history = max_delay_ + detail::tap_margin;
    const std::ptrdiff_t last =
        (limit_.channels() - 1) * ring_.pitch() + detail::larger<std::ptrdiff_t>(frames_ - 1, 0);
    const auto places = detail::block_view<Rank>(places_.data(), limit_.channels(), frames_, places_.shape()[1]);
    return detail::interpolated_tap(ring_.latest(history + frames_).data() + history, detail::as_frames(places), last,
                                    max_delay_, detail::node_of(static_cast<Delays&&>(delays)), interpolation);
  }
  template <Operand Delays>
  void tap(Delays&&, Interpolation) const&& = delete;

  // What tap(delay) will hold after the next block, of so many frames. They may be no more than the delay.
  [[nodiscard]] WEFT_INLINE View<const T, Rank> ahead(std::ptrdiff_t delay, std::ptrdiff_t frames) const& {
    detail::raise_unless_ok(check_ahead<true>(delay, frames));
    return ring_.past(delay, frames);
  }
  void ahead(std::ptrdiff_t, std::ptrdiff_t) const&& = delete;

  WEFT_INLINE Result try_ahead(std::ptrdiff_t delay, std::ptrdiff_t frames,
                               View<const T, Rank>& coming) const noexcept {
    if (const Result result = check_ahead<false>(delay, frames); !result.ok()) return result;
    coming.rebind(ring_.past(delay, frames));
    return {};
  }

  // The latest block, after the 0 to max_delay() frames that came before it.
  [[nodiscard]] WEFT_INLINE View<const T, Rank> recent(std::ptrdiff_t before) const& {
    detail::raise_unless_ok(check<true>(before));
    return ring_.latest(before + frames_);
  }
  void recent(std::ptrdiff_t) const&& = delete;

  WEFT_INLINE Result try_recent(std::ptrdiff_t before, View<const T, Rank>& stretch) const noexcept {
    if (const Result result = check<false>(before); !result.ok()) return result;
    stretch.rebind(ring_.latest(before + frames_));
    return {};
  }

  // tap(max_delay()).
  [[nodiscard]] WEFT_INLINE View<const T, Rank> output() const& {
    detail::raise_unless_ok(limit_.template check_not_moved_from<true>());
    return late_by(max_delay_);
  }
  void output() const&& = delete;

  [[nodiscard]] WEFT_INLINE std::ptrdiff_t output_size() const noexcept { return limit_.moved_from() ? 0 : frames_; }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t max_block() const noexcept { return limit_.frames(); }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t max_delay() const noexcept { return max_delay_; }

  // Starts a new stream.
  WEFT_INLINE void reset() noexcept {
    if (limit_.moved_from()) return;
    ring_.clear();
    frames_ = 0;
  }

 private:
  template <bool Throws, class Block>
  WEFT_INLINE Result accept(const Block& block) {
    std::ptrdiff_t frames = 0;
    constexpr const char* too_long = "a block of %d samples is longer than the Delay's limit of %d";
    if (const Result result = limit_.template admit<Throws>(block, frames, too_long); !result.ok()) return result;
    if (const Result result = detail::try_store(block, ring_.room(frames)); !result.ok()) return result;
    ring_.advance(frames);
    frames_ = frames;
    return {};
  }

  template <bool Throws>
  WEFT_INLINE Result check(std::ptrdiff_t delay) const {
    if (limit_.moved_from()) return limit_.template check_not_moved_from<Throws>();
    if (delay >= 0 && delay <= max_delay_) return {};
    return detail::fail<Throws>(ErrorCode::BadArgument,
                                "a delay of %d frames is not from 0 to the Delay's maximum of %d", delay, max_delay_);
  }

  template <bool Throws>
  WEFT_INLINE Result check_ahead(std::ptrdiff_t delay, std::ptrdiff_t frames) const {
    if (const Result result = check<Throws>(delay); !result.ok()) return result;
    if (frames < 0 || frames > delay) {
      return detail::fail<Throws>(ErrorCode::BadArgument,
                                  "a Delay can look from 0 to the delay's %d frames ahead, not %d", delay, frames);
    }
    if (frames > max_block()) {
      return detail::fail<Throws>(ErrorCode::BadArgument,
                                  "a Delay cannot look %d frames ahead, past its limit of %d for a block", frames,
                                  max_block());
    }
    return {};
  }

  [[nodiscard]] WEFT_INLINE View<const T, Rank> late_by(std::ptrdiff_t delay) const {
    return ring_.past(frames_ + delay, frames_);
  }

  WEFT_INLINE static std::ptrdiff_t checked(std::ptrdiff_t max_delay) {
    if (max_delay < 0) detail::refuse("a Delay's max_delay must be at least 0, not %d", max_delay);
    if (max_delay > detail::longest_stream) detail::refuse("there is not enough memory to delay by %d", max_delay);
    return max_delay;
  }

  detail::BlockLimit<Rank> limit_;
  std::ptrdiff_t max_delay_;
  detail::Ring<T, Rank> ring_;
  Tensor<detail::u32, 2> places_;
  std::ptrdiff_t frames_ = 0;
};

}  // namespace weft
