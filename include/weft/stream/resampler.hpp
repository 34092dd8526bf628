// A rate converter for any ratio, which may change as it runs.
#pragma once

#include <weft/stream/ring.hpp>

namespace weft {

// Output k is the signal at input time t(k) - latency(), where t(0) is 0 and each step is 1 / ratio. It is given once
// input floor(t(k)) is in. The results do not depend on where the blocks are cut. Only constructing and copying
// allocate.
template <class T, int Rank = 1>
class Resampler {
  using Part = typename detail::PartType<T>::type;
  static_assert(detail::Real<Part>, "weft: a Resampler's samples are float or double, real or complex");
  static constexpr std::ptrdiff_t parts = detail::parts_in<T>;

 public:
  // `ratio` is the outputs for each input. `max_block` is a count of frames, or for rank 2 Shape{channels, frames}.
  WEFT_INLINE Resampler(double ratio, detail::BlockLimit<Rank> max_block)
      : limit_(max_block),
        plan_(checked_plan(ratio, limit_.frames())),
        banks_(plan_.banks * plan_.bank_bytes),
        ring_({limit_.channels(), limit_.frames(), plan_.width - 1, plan_.width - 1 + limit_.frames()}),
        results_(parts * limit_.channels(), plan_.max_output + detail::resampler_overrun),
        joined_(parts == 2 ? limit_.channels() : 0, plan_.max_output) {
    detail::design_banks(plan_, detail::bytes_of(banks_));
    set_ratio(ratio);
  }
  WEFT_INLINE_COPIES(Resampler);

  // Stores an expression as the next block, as assignment to T would, and returns output().
  template <Expression Block>
  WEFT_INLINE View<const T, Rank> push(const Block& block) & {
    detail::raise_unless_ok(accept<true>(block));
    return output();
  }

  // An error leaves the resampler as it was.
  template <Expression Block>
  WEFT_INLINE Result try_push(const Block& block) noexcept {
    return accept<false>(block);
  }

  // The latest block's results, which hold until the next block arrives.
  [[nodiscard]] WEFT_INLINE View<const T, Rank> output() const& {
    detail::raise_unless_ok(limit_.template check_not_moved_from<true>());
    if constexpr (parts == 2) {
      return detail::as_frames(rows_of(joined_));
    } else {
      return detail::as_frames(rows_of(results_));
    }
  }
  void output() const&& = delete;

  // The frames in output(). They vary from block to block, from 0 to max_output().
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t output_size() const noexcept { return limit_.moved_from() ? 0 : outputs_; }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t max_output() const noexcept {
    return limit_.moved_from() ? 0 : plan_.max_output;
  }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t max_block() const noexcept { return limit_.frames(); }
  // In input frames.
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t latency() const noexcept { return plan_.width / 2; }
  [[nodiscard]] WEFT_INLINE double ratio() const noexcept { return tuning_.ratio; }

  // A ratio within a tenth of the first, for the steps after the next output.
  WEFT_INLINE void set_ratio(double ratio) { detail::raise_unless_ok(try_set_ratio(ratio)); }
  WEFT_INLINE Result try_set_ratio(double ratio) noexcept {
    if (const Result result = limit_.check_not_moved_from(); !result.ok()) return result;
    return detail::tune(plan_, ratio, tuning_);
  }

  // Starts a new stream, at the present ratio.
  WEFT_INLINE void reset() noexcept {
    if (limit_.moved_from()) return;
    ring_.clear();
    next_ = 0;
    outputs_ = 0;
  }

 private:
  template <bool Throws, class Block>
  WEFT_INLINE Result accept(const Block& block) {
    std::ptrdiff_t frames = 0;
    constexpr const char* too_long = "a block of %d samples is longer than the Resampler's limit of %d";
    if (const Result result = limit_.template admit<Throws>(block, frames, too_long); !result.ok()) return result;
    const Result result = detail::store_in_parts<T>(ring_.room(frames), ring_.parts_apart(), block);
    if (!result.ok()) return result;
    take(frames);
    return {};
  }

  WEFT_INLINE static detail::ResamplerPlan checked_plan(double ratio, std::ptrdiff_t max_block) {
    detail::ResamplerPlan plan = {};
    detail::raise_unless_ok(detail::plan_resampler(ratio, sizeof(Part) == 8, max_block, plan));
    return plan;
  }

  [[nodiscard]] WEFT_INLINE auto rows_of(auto& memory) const {
    return detail::block_view<Rank>(memory.data(), limit_.channels(), outputs_, memory.shape()[1]);
  }

  WEFT_INLINE void take(std::ptrdiff_t frames) {
    using detail::Moment;
    constexpr std::ptrdiff_t bytes = sizeof(Part);
    ring_.advance(frames);
    const Moment end = static_cast<Moment>(frames) << 64;
    outputs_ = next_ < end ? static_cast<std::ptrdiff_t>((end - next_ - 1) / tuning_.step) + 1 : 0;
    const std::ptrdiff_t length = plan_.width - 1 + frames;
    plan_.run(plan_, detail::bytes_of(banks_) + tuning_.bank * plan_.bank_bytes,
              {{ring_.past(length, length).data(), ring_.pitch() * bytes},
               parts * limit_.channels(),
               next_,
               tuning_.step,
               outputs_,
               results_.data(),
               results_.shape()[1] * bytes});
    next_ += static_cast<Moment>(outputs_) * tuning_.step - end;
    if constexpr (parts == 2) detail::join_parts(rows_of(joined_), rows_of(results_), results_.size() / 2);
  }

  detail::BlockLimit<Rank> limit_;
  detail::ResamplerPlan plan_;
  Tensor<detail::u8> banks_;
  detail::Ring<Part, Rank, parts> ring_;
  Tensor<Part, 2> results_;
  Tensor<T, 2> joined_;  // complex results
  detail::Tuning tuning_ = {};
  detail::Moment next_ = 0;  // from the start of the coming block
  std::ptrdiff_t outputs_ = 0;
};

}  // namespace weft
