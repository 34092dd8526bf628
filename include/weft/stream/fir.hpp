// A FIR filter and rate converter for signals that arrive in blocks.
#pragma once

#include <initializer_list>
#include <weft/eval/reduce.hpp>
#include <weft/stream/exact_fir.hpp>
#include <weft/stream/floating_fir.hpp>

namespace weft {
namespace detail {

template <class T>
concept FirElement = Integer<T> || std::same_as<T, int24> || Real<T> || HasParts<T>;

template <class Part>
WEFT_LOCAL inline constexpr TapRange range_of_taps = {
    true, static_cast<double>(static_cast<i64>(values_of<Part>.low)),
    2 * static_cast<double>((static_cast<u64>(values_of<Part>.high) >> 1) + 1)};
template <>
inline constexpr TapRange range_of_taps<float> = {.whole = false};

template <class Sample, class Tap, int Rank,
          class Value = ValueOfOperand<decltype(std::declval<View<Sample>>() * std::declval<View<Tap>>())>>
using FirInside = std::conditional_t<!OneOf<Value, Whole, WholeComplex>, FloatingFir<Sample, Tap, Value, Rank>,
                                     ExactFir<Sample, Tap, Rank>>;

}  // namespace detail

// y[n] = taps[0] * x[n] + taps[1] * x[n - 1] + ..., on a stream that starts from silence. With a Rate, x has up - 1
// zeros after each sample, and only y[0], y[down], ... are computed. The results do not depend on where the blocks are
// cut. Only constructing and copying allocate.
template <class Sample, class Tap = typename detail::PartType<Sample>::type, int Rank = 1>
class Fir {
  static_assert(detail::FirElement<Sample>, "weft: a Fir's samples are integers, float, double or complex");
  static_assert(detail::FirElement<Tap>, "weft: a Fir's taps are integers, float, double or complex");
  using Part = typename detail::PartType<Tap>::type;
  static constexpr bool rounds = !std::same_as<Part, double>;

 public:
  // Copies the taps, rounded to Tap, and refuses those that it cannot hold. They may be channels x n.
  // `max_block` is a count of frames, or for
  // rank 2 Shape{channels, frames}. `rate` is a Rate, or a factor of decimation.
  template <Expression Taps>
  WEFT_INLINE Fir(const Taps& taps, detail::BlockLimit<Rank> max_block, detail::Cadence rate = 1)
      : limit_(max_block),
        cadence_(checked(rate)),
        given_(checked_shape(taps)),
        unrounded_(rounds ? given_.shape() : Shape<2>()),
        inside_({given_.shape()[1], given_.shape()[0], limit_.channels(), limit_.frames(), cadence_.rate()}, cadence_) {
    set_taps(taps);
  }
  WEFT_INLINE Fir(View<const Tap> taps, detail::BlockLimit<Rank> max_block, detail::Cadence rate = 1)
      : limit_(max_block),
        cadence_(checked(rate)),
        given_(checked_shape(taps)),
        unrounded_(rounds ? given_.shape() : Shape<2>()),
        inside_({given_.shape()[1], given_.shape()[0], limit_.channels(), limit_.frames(), cadence_.rate()}, cadence_) {
    set_taps(taps);
  }
  WEFT_INLINE Fir(std::initializer_list<Tap> taps, detail::BlockLimit<Rank> max_block, detail::Cadence rate = 1)
      : Fir(view(taps), max_block, rate) {}
  // A list of another type is checked like any other taps, where C++ would narrow it.
  template <Element Other>
  WEFT_INLINE Fir(std::initializer_list<Other> taps, detail::BlockLimit<Rank> max_block, detail::Cadence rate = 1)
      : Fir(view(taps), max_block, rate) {}
  WEFT_INLINE_COPIES(Fir);

  // Stores an expression as the next block, as assignment to Sample would, and returns output().
  template <Expression Block>
  WEFT_INLINE auto push(const Block& block) & {
    detail::raise_unless_ok(accept<true>(block));
    return inside_.output(cadence_);
  }

  // An error leaves the filter as it was.
  template <Expression Block>
  WEFT_INLINE Result try_push(const Block& block) noexcept {
    return accept<false>(block);
  }

  // The latest block's results, as an expression that holds until the next block arrives.
  [[nodiscard]] WEFT_INLINE auto output() const& {
    detail::raise_unless_ok(limit_.template check_not_moved_from<true>());
    return inside_.output(cadence_);
  }
  void output() const&& = delete;

  // The frames in output(). With a Rate they vary from block to block, from 0 to max_output().
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t output_size() const noexcept {
    return limit_.moved_from() ? 0 : cadence_.outputs();
  }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t max_output() const noexcept { return cadence_.most_outputs(max_block()); }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t max_block() const noexcept { return limit_.frames(); }

  // As many other taps, from the next block on. They meet the samples that came before, too.
  template <Expression Taps>
  WEFT_INLINE void set_taps(const Taps& taps) {
    detail::raise_unless_ok(try_set_taps(taps));
  }
  WEFT_INLINE void set_taps(std::initializer_list<Tap> taps) { set_taps(view(taps)); }
  template <Element Other>
  WEFT_INLINE void set_taps(std::initializer_list<Other> taps) {
    set_taps(view(taps));
  }

  template <Expression Taps>
  WEFT_INLINE Result try_set_taps(const Taps& taps) noexcept {
    static_assert(rank_v<const Taps&> <= Rank,
                  "weft: a Fir's taps have rank 1; with channels, as in Fir<float, float, 2>, channels x n too");
    if (const Result result = limit_.check_not_moved_from(); !result.ok()) return result;
    Shape<rank_v<const Taps&>> shape;
    if (const Result result = detail::shape_to_assign(taps, shape); !result.ok()) return result;
    if (const Shape<2> sets = detail::with_leading_axes<2>(shape); sets[0] != given_.shape()[0]) {
      return detail::failure(ErrorCode::ShapeMismatch, "the Fir's taps have the shape %s, not %s",
                             detail::extents_of_sets(given_.shape()), detail::extents_of(shape));
    } else if (sets[1] != given_.shape()[1]) {
      return detail::failure(ErrorCode::ShapeMismatch, "the Fir has %d taps, not %d", given_.shape()[1], sets[1]);
    }
    if (const Result result = convert(taps); !result.ok()) return result;
    inside_.set_taps(given_, cadence_);
    return {};
  }
  WEFT_INLINE Result try_set_taps(std::initializer_list<Tap> taps) noexcept { return try_set_taps(view(taps)); }
  template <Element Other>
  WEFT_INLINE Result try_set_taps(std::initializer_list<Other> taps) noexcept {
    return try_set_taps(view(taps));
  }

  // Starts a new stream.
  WEFT_INLINE void reset() noexcept {
    if (limit_.moved_from()) return;
    cadence_.reset();
    inside_.reset(cadence_);
  }

 private:
  template <bool Throws, class Block>
  WEFT_INLINE Result accept(const Block& block) {
    std::ptrdiff_t frames = 0;
    constexpr const char* too_long = "a block of %d samples is longer than the Fir's limit of %d";
    if (const Result result = limit_.template admit<Throws>(block, frames, too_long); !result.ok()) return result;
    if (const Result result = inside_.store(block, frames); !result.ok()) return result;
    cadence_.advance(frames);
    inside_.take(cadence_);
    return {};
  }

  [[nodiscard]] WEFT_INLINE detail::Cadence checked(const detail::Cadence& cadence) const {
    if (cadence.rate().up > detail::longest_stream / limit_.frames()) {
      detail::refuse("a Fir cannot raise blocks of %d samples by a factor of %d", limit_.frames(), cadence.rate().up);
    }
    return cadence;
  }

  template <class Taps>
  WEFT_INLINE Shape<2> checked_shape(const Taps& taps) const {
    Shape<rank_v<const Taps&>> shape;
    detail::raise_unless_ok(detail::shape_to_assign(taps, shape));
    if (shape.size() == 0) detail::refuse("a Fir needs at least one tap");
    return {limit_.template sets_in<1>(shape), shape[shape.rank() - 1]};
  }

  // Fills given_, unless that would make it another filter.
  template <class Taps>
  WEFT_INLINE Result convert(const Taps& taps) {
    using Given = detail::ValueOfOperand<const Taps&>;
    if constexpr (detail::ComplexValue<Given> && !detail::HasParts<Tap>) {
      static_assert(!detail::ComplexValue<Given>,
                    "weft: for complex taps, name their type as the second template argument, as in "
                    "Fir<std::complex<int16_t>, std::complex<int16_t>>");
      return {};
    } else {
      const Result result = try_assign(view(given_), taps);
      return result.ok() ? check_conversion(taps) : result;
    }
  }

  template <class Taps>
  WEFT_INLINE Result check_conversion(const Taps& taps) {
    using namespace detail;
    using Given = typename PartType<ValueOfOperand<const Taps&>>::type;
    if constexpr (!rounds || requires { requires std::same_as<typename Taps::value_type, Tap>; } ||
                  (std::same_as<Part, float> && !std::same_as<Given, double>)) {
      return {};
    } else if constexpr (!Real<Given>) {
      bool changed = false;
      const Result result = try_any_of(taps != given_, changed);
      return changed ? tap_out_of_range() : result;
    } else {
      if (const Result result = try_assign(view(unrounded_), taps); !result.ok()) return result;
      Result result;
      for (Index set = 0; set < given_.shape()[0] && result.ok(); ++set) {
        result = check_rounded_taps(reinterpret_cast<const double*>(&unrounded_(set, 0)), given_.shape()[1],
                                    HasParts<Tap> ? 2 : 1, range_of_taps<Part>);
      }
      return result;
    }
  }

  detail::BlockLimit<Rank> limit_;
  detail::Cadence cadence_;
  Tensor<Tap, 2> given_;
  Tensor<std::conditional_t<detail::HasParts<Tap>, detail::ComplexDouble, double>, 2> unrounded_;
  detail::FirInside<Sample, Tap, Rank> inside_;
};

}  // namespace weft
