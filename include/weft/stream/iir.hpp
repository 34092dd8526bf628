// A recursive filter for signals that arrive in blocks.
#pragma once

#include <weft/stream/block.hpp>

namespace weft {

// A cascade of second-order sections, each in the transposed direct form II, on a stream that starts from silence.
// The results do not depend on where the blocks are cut. Only constructing and copying allocate.
template <class T, int Rank = 1>
class Iir {
  using Part = typename detail::PartType<T>::type;
  static_assert(detail::Real<Part>, "weft: an Iir's samples are float or double, real or complex");

 public:
  // Copies n x 6 values: b0, b1, b2, a0, a1 and a2 of each section, as in SciPy's `sos`; or channels x n x 6.
  // `max_block` is a count of frames, or for rank 2 Shape{channels, frames}. The filter computes in double for good,
  // unless both its samples and these sections are floats.
  template <Expression Sections>
  WEFT_INLINE Iir(const Sections& sections, detail::BlockLimit<Rank> max_block)
      : limit_(max_block),
        given_(checked_shape(sections)),
        plan_(detail::plan_iir(precision_for<Sections>, given_.shape()[1], detail::parts_in<T> * limit_.channels(),
                               limit_.frames())),
        memory_(plan_.bytes),
        outputs_(2, limit_.channels() * limit_.frames()),
        parts_(detail::HasParts<T> ? outputs_.size() : 0) {
    set_sections(sections);
  }
  WEFT_INLINE_COPIES(Iir);

  // Filters an expression as the next block, and returns output().
  template <Expression Block>
  WEFT_INLINE View<const T, Rank> push(const Block& block) & {
    detail::raise_unless_ok(accept<true>(block));
    return output();
  }

  // An error leaves the filter as it was.
  template <Expression Block>
  WEFT_INLINE Result try_push(const Block& block) noexcept {
    return accept<false>(block);
  }

  // The latest block's results, which hold until the next block arrives.
  [[nodiscard]] WEFT_INLINE View<const T, Rank> output() const& {
    detail::raise_unless_ok(limit_.template check_not_moved_from<true>());
    const T* const first = outputs_.data() + latest_ * outputs_.shape()[1];
    return detail::as_frames(detail::block_view<Rank>(first, limit_.channels(), frames_, frames_));
  }
  void output() const&& = delete;

  [[nodiscard]] WEFT_INLINE std::ptrdiff_t output_size() const noexcept { return limit_.moved_from() ? 0 : frames_; }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t max_block() const noexcept { return limit_.frames(); }

  // As many other sections, from the next block on. The state stays.
  template <Expression Sections>
  WEFT_INLINE void set_sections(const Sections& sections) {
    detail::raise_unless_ok(try_set_sections(sections));
  }

  template <Expression Sections>
  WEFT_INLINE Result try_set_sections(const Sections& sections) noexcept {
    constexpr int rank = rank_v<const Sections&>;
    static_assert(rank == 2 || rank == Rank + 1,
                  "weft: an Iir's sections have rank 2: n x 6, as SciPy's sos; with channels, channels x n x 6 too");
    if (const Result result = limit_.check_not_moved_from(); !result.ok()) return result;
    Shape<rank> shape;
    if (const Result result = detail::shape_to_assign(sections, shape); !result.ok()) return result;
    if (detail::with_leading_axes<3>(shape) != given_.shape()) {
      return detail::failure(ErrorCode::ShapeMismatch, "the Iir's sections have the shape %s, not %s",
                             detail::extents_of_sets(given_.shape()), detail::extents_of(shape));
    }
    if (const Result result = try_assign(view(given_), sections); !result.ok()) return result;
    return detail::set_coefficients(plan_, detail::bytes_of(memory_), given_.data(), given_.shape()[0]);
  }

  // Starts a new stream.
  WEFT_INLINE void reset() noexcept {
    if (limit_.moved_from()) return;
    __builtin_memset(&memory_(plan_.states_at), 0, static_cast<std::size_t>(plan_.work_at - plan_.states_at));
    position_ = 0;
    frames_ = 0;
  }

 private:
  template <bool Throws, class Block>
  WEFT_INLINE Result accept(const Block& block) {
    std::ptrdiff_t frames = 0;
    constexpr const char* too_long = "a block of %d samples is longer than the Iir's limit of %d";
    if (const Result result = limit_.template admit<Throws>(block, frames, too_long); !result.ok()) return result;
    const auto out = detail::block_view<Rank>(outputs_.data() + (1 - latest_) * outputs_.shape()[1], limit_.channels(),
                                              frames, frames);
    if (const Result result = filter(out, block, frames); !result.ok()) return result;
    position_ += static_cast<detail::u64>(frames);
    latest_ = 1 - latest_;
    frames_ = frames;
    return {};
  }

  template <class Sections>
  static constexpr detail::IirPrecision precision_for =
      std::same_as<Part, double>                                     ? detail::IirPrecision::Double
      : std::same_as<detail::ValueOfOperand<const Sections&>, float> ? detail::IirPrecision::Float
                                                                     : detail::IirPrecision::FloatInDouble;

  template <class Sections>
  WEFT_INLINE Shape<3> checked_shape(const Sections& sections) const {
    Shape<rank_v<const Sections&>> shape;
    detail::raise_unless_ok(detail::shape_to_assign(sections, shape));
    const Shape<3> sets = detail::with_leading_axes<3>(shape);
    if (sets[1] < 1 || sets[2] != 6) {
      detail::refuse("an Iir needs one or more sections of 6 values, not the shape %s", detail::extents_of(shape));
    }
    return {limit_.template sets_in<2>(shape), sets[1], sets[2]};
  }

  // The two parts of complex samples are channels of their own.
  template <class Block>
  WEFT_INLINE Result filter(const View<T, Rank>& out, const Block& block, std::ptrdiff_t frames) {
    Part* const first = detail::HasParts<T> ? parts_.data() : reinterpret_cast<Part*>(out.data());
    const auto rows = detail::block_view<Rank>(first, limit_.channels(), frames, frames);
    detail::ChannelsIn in = where_it_lies(block);
    if (in.data == nullptr) {
      if (const Result result = detail::store_in_parts<T>(rows, rows.size(), block); !result.ok()) return result;
      in = {first, frames * std::ptrdiff_t{sizeof(Part)}};
    }
    plan_.run(plan_, detail::bytes_of(memory_), first, in, frames, position_);
    if constexpr (detail::HasParts<T>) detail::join_parts(out, rows, rows.size());
    return {};
  }

  // Null unless the block is rows of adjacent real samples.
  template <class Block>
  WEFT_INLINE static detail::ChannelsIn where_it_lies(const Block& block) {
    if constexpr (requires {
                    requires detail::Real<T> && detail::Stored<Block> && std::same_as<typename Block::value_type, T>;
                  }) {
      if (block.strides()[Rank - 1] == 1) return detail::channels_in(view(block));
    }
    return {nullptr, 0};
  }

  detail::BlockLimit<Rank> limit_;
  Tensor<double, 3> given_;
  detail::IirPlan plan_;
  Tensor<detail::u8> memory_;
  // They take turns, so that a block may be computed from the previous output.
  Tensor<T, 2> outputs_;
  Tensor<Part> parts_;
  std::ptrdiff_t latest_ = 0;
  std::ptrdiff_t frames_ = 0;
  detail::u64 position_ = 0;
};

}  // namespace weft
