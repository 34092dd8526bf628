// What the streaming objects share: the limits of a block, and their checks.
#pragma once

#include <concepts>
#include <weft/eval/inspect.hpp>
#include <weft/stream/plans.hpp>

// These classes are the same type in every file, so their members may have no symbol: see WEFT_INLINE.
#define WEFT_INLINE_COPIES(Class)                           \
  WEFT_INLINE Class(const Class&) = default;                \
  WEFT_INLINE Class(Class&&) noexcept = default;            \
  WEFT_INLINE Class& operator=(const Class&) = default;     \
  WEFT_INLINE Class& operator=(Class&&) noexcept = default; \
  WEFT_INLINE ~Class() = default

namespace weft::detail {

inline namespace WEFT_ISA {

// The shape that a tree's operands broadcast to, if they do. Assignment finds out if they do not.
template <int Rank>
struct ShapeWalker : Walker {
  Shape<Rank>& shape;

  template <class T, int Axes, int Count, int K>
  WEFT_FUSED void leaf(const Leaf<T, Axes, Count, K>& node) {
    WEFT_UNROLL
    for (int k = 0; k < Axes; ++k) {
      if (node.shape[k] != 1) shape[Rank - Axes + k] = node.shape[k];
    }
  }
  WEFT_FUSED void table(const auto& /*entries*/) {}
};

template <class X, int Rank>
WEFT_FUSED Result shape_to_assign(const X& x, Shape<Rank>& shape) {
  using Node = NodeOf<const X&>;
  if constexpr (Node::needs.sources + Node::needs.maps > 0 || Node::needs.operand_rank < Node::needs.rank) {
    return measure_shape(node_of(x), shape);
  } else {
    WEFT_UNROLL
    for (int k = 0; k < Rank; ++k) shape[k] = 1;
    Param unused[Node::needs.params + 1];
    ShapeWalker<Rank> walker{{unused}, shape};
    walk(node_of(x), walker);
    return {};
  }
}

// try_assign, for a caller who cannot be lent a Scratch, so that an error does not ask for one.
template <class Source, class... Views>
WEFT_FUSED Result try_store(const Source& values, const Views&... destinations) {
  auto root = root_of(values, destinations...);
  if (run_unscheduled<sizeof...(Views)>(root)) return {};
  return evaluate_to(root, {.takes_scratch = false}, destinations...);
}

[[noreturn, gnu::cold, gnu::noinline]] inline void raise_failure(ErrorCode code, const char* text, Index first,
                                                                 Index second) {
  raise(failure(code, text, first, second));
}

// A form that throws does so where it finds the error. The compiler then knows that its checks have passed, where it
// could not know that a failure is not ok().
template <bool Throws>
WEFT_INLINE Result fail(ErrorCode code, const char* text, Index first = 0, Index second = 0) {
  if constexpr (Throws) raise_failure(code, text, first, second);
  return failure(code, text, first, second);
}

struct InParts {
  WEFT_FUSED auto operator()(auto z) const { return tuple(real(z), imag(z)); }
};

}  // namespace WEFT_ISA

// A real type, or that of a complex one's parts.
template <class T>
struct PartType : std::type_identity<T> {};
template <class Part>
struct PartType<std::complex<Part>> : std::type_identity<Part> {};
template <class T>
concept HasParts = Element<T> && !std::same_as<T, typename PartType<T>::type>;

template <class T>
inline constexpr Index parts_in = HasParts<T> ? 2 : 1;

// The largest block: a count of frames for rank 1, and Shape{channels, frames} for rank 2.
template <int Rank>
class BlockLimit {
  static_assert(Rank == 1 || Rank == 2, "weft: a stream's blocks have rank 1, or rank 2 for channels x frames");

 public:
  WEFT_INLINE BlockLimit(const Shape<Rank>& shape) : channels_(Rank == 1 ? 1 : shape[0]), frames_(shape[Rank - 1]) {
    if (channels_ < 1) refuse("a stream needs at least one channel, not %d", channels_);
    if (frames_ < 1) refuse("a stream's max_block must be at least 1, not %d", frames_);
    if (channels_ > longest_stream / frames_) {
      refuse("there is not enough memory for blocks of shape %s", extents_of(shape));
    }
  }
  template <std::convertible_to<Index>... Lengths>
    requires(sizeof...(Lengths) == Rank)
  WEFT_INLINE BlockLimit(Lengths... lengths) : BlockLimit(Shape<Rank>(static_cast<Index>(lengths)...)) {}

  // A move leaves no frames behind, by which a stream knows that its memory has gone.
  WEFT_INLINE BlockLimit(const BlockLimit&) = default;
  WEFT_INLINE BlockLimit(BlockLimit&& other) noexcept : channels_(other.channels_), frames_(other.release()) {}
  WEFT_INLINE BlockLimit& operator=(const BlockLimit&) = default;
  WEFT_INLINE BlockLimit& operator=(BlockLimit&& other) noexcept {
    channels_ = other.channels_;
    frames_ = other.release();
    return *this;
  }
  WEFT_INLINE ~BlockLimit() = default;

  [[nodiscard]] WEFT_INLINE bool moved_from() const { return frames_ == 0; }
  template <bool Throws = false>
  WEFT_INLINE Result check_not_moved_from() const {
    if (!moved_from()) return {};
    return fail<Throws>(ErrorCode::BadArgument, "this stream has been moved from; assign another to it first");
  }

  [[nodiscard]] WEFT_INLINE Index channels() const { return Rank == 1 ? 1 : channels_; }
  [[nodiscard]] WEFT_INLINE Index frames() const { return frames_; }

  // Sets `frames` to the block's length. `too_long` is the message for that and the limit.
  template <bool Throws = false, class Block>
  WEFT_INLINE Result admit(const Block& block, Index& frames, const char* too_long) const {
    static_assert(rank_v<const Block&> == Rank,
                  "weft: a block has its stream's rank: 1 by default, or 2 for channels x frames, as in Iir<float, 2>");
    if (moved_from()) return check_not_moved_from<Throws>();
    Shape<Rank> shape;
    if (const Result result = shape_to_assign(block, shape); !result.ok()) return result;
    if (Rank == 2 && shape[0] != channels_) {
      return fail<Throws>(ErrorCode::ShapeMismatch, "a block has %d channels, but its stream has %d", shape[0],
                          channels_);
    }
    frames = shape[Rank - 1];
    return frames > frames_ ? fail<Throws>(ErrorCode::ShapeMismatch, too_long, frames, frames_) : Result();
  }

  // How many sets of taps or sections a shape holds: one, or with an axis more, one for each channel.
  template <int SetRank, int Given>
  [[nodiscard]] WEFT_INLINE Index sets_in(const Shape<Given>& shape) const {
    if constexpr (Given > SetRank) {
      if (shape[0] != channels()) {
        raise(failure(ErrorCode::ShapeMismatch, "there are coefficients for %d channels, but the stream has %d",
                      shape[0], channels()));
      }
      return shape[0];
    }
    return 1;
  }

 private:
  WEFT_INLINE Index release() {
    const Index frames = frames_;
    frames_ = 0;
    return frames;
  }

  Index channels_;
  Index frames_;
};

template <int Rank, int Given>
WEFT_INLINE Shape<Rank> with_leading_axes(const Shape<Given>& shape) {
  Shape<Rank> longer;
  for (int k = 0; k < Rank; ++k) longer[k] = k < Rank - Given ? 1 : shape[k - (Rank - Given)];
  return longer;
}

// The shape of sets of taps or sections as the user gives it: a lone set has no axis for them.
template <int Rank>
WEFT_INLINE Extents extents_of_sets(const Shape<Rank>& sets) {
  if (sets[0] > 1) return extents_of(sets);
  Shape<Rank - 1> one;
  for (int k = 1; k < Rank; ++k) one[k - 1] = sets[k];
  return extents_of(one);
}

// Channels x frames, or for rank 1 the only channel.
template <int Rank, class T>
WEFT_INLINE View<T, Rank> block_view(T* data, Index channels, Index frames, Index pitch) {
  if constexpr (Rank == 1) {
    return {data, Shape{frames}, Strides{1}};
  } else {
    return {data, Shape{channels, frames}, Strides{pitch, 1}};
  }
}

// Stores a block as real channels. The imaginary parts of complex samples go `apart` elements after the real ones.
template <class Sample, class Part, int Rank, class Block>
WEFT_INLINE Result store_in_parts(const View<Part, Rank>& rows, Index apart, const Block& block) {
  if constexpr (HasParts<Sample>) {
    const View<Part, Rank> imaginary(rows.data() + apart, rows.shape(), rows.strides());
    return try_store(let(cast<Sample>(block, nearest_even), InParts{}), rows, imaginary);
  } else if constexpr (std::same_as<Sample, Part>) {
    return try_store(block, rows);
  } else {
    return try_store(expression(as_assigned<Sample>(node_of(block))), rows);
  }
}

// The reverse, between memory of the stream's own, so it cannot fail.
template <class Part, int Rank>
WEFT_INLINE void join_parts(const View<std::complex<Part>, Rank>& to, const View<Part, Rank>& rows, Index apart) {
  static_cast<void>(try_assign(to, complex(rows, View<Part, Rank>(rows.data() + apart, rows.shape(), rows.strides()))));
}

template <class T, int Rank>
WEFT_INLINE ChannelsIn channels_in(const View<T, Rank>& block) {
  return {block.data(), Rank == 1 ? 0 : block.strides()[0] * Index{sizeof(T)}};
}

WEFT_INLINE std::byte* bytes_of(Tensor<u8>& memory) { return reinterpret_cast<std::byte*>(memory.data()); }

}  // namespace weft::detail
