// A delay line for signals that arrive in blocks.
#pragma once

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
        ring_({limit_.channels(), limit_.frames(), max_delay_, limit_.frames()}) {}
  WEFT_INLINE_COPIES(Delay);

  // Stores an expression as the next block, and returns output().
  template <Expression Block>
  WEFT_INLINE View<const T, Rank> push(const Block& block) & {
    detail::raise_unless_ok(try_push(block));
    return output();
  }

  // An error leaves the line as it was.
  template <Expression Block>
  WEFT_INLINE Result try_push(const Block& block) noexcept {
    std::ptrdiff_t frames = 0;
    constexpr const char* too_long = "a block of %d samples is longer than the Delay's limit of %d";
    if (const Result result = limit_.admit(block, frames, too_long); !result.ok()) return result;
    if (const Result result = try_assign(ring_.room(frames), block); !result.ok()) return result;
    ring_.advance(frames);
    frames_ = frames;
    return {};
  }

  // The latest block, 0 to max_delay() frames late. It holds until the next block arrives.
  [[nodiscard]] WEFT_INLINE View<const T, Rank> tap(std::ptrdiff_t delay) const& {
    View<const T, Rank> late;
    detail::raise_unless_ok(try_tap(delay, late));
    return late;
  }
  void tap(std::ptrdiff_t) const&& = delete;

  // Points `late` at tap(delay).
  WEFT_INLINE Result try_tap(std::ptrdiff_t delay, View<const T, Rank>& late) const noexcept {
    if (const Result result = limit_.check_not_moved_from(); !result.ok()) return result;
    if (delay < 0 || delay > max_delay_) {
      return detail::failure(ErrorCode::BadArgument, "a delay of %d frames is not from 0 to the Delay's maximum of %d",
                             delay, max_delay_);
    }
    late.rebind(ring_.past(frames_ + delay, frames_));
    return {};
  }

  // tap(max_delay()).
  [[nodiscard]] WEFT_INLINE View<const T, Rank> output() const& { return tap(max_delay_); }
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
  WEFT_INLINE static std::ptrdiff_t checked(std::ptrdiff_t max_delay) {
    if (max_delay < 0) detail::refuse("a Delay's max_delay must be at least 0, not %d", max_delay);
    if (max_delay > detail::longest_stream) detail::refuse("there is not enough memory to delay by %d", max_delay);
    return max_delay;
  }

  detail::BlockLimit<Rank> limit_;
  std::ptrdiff_t max_delay_;
  detail::Ring<T, Rank> ring_;
  std::ptrdiff_t frames_ = 0;
};

}  // namespace weft
