// Shapes, strides, and ways to name axes and stretches of them.
#pragma once

#include <concepts>
#include <cstddef>
#include <utility>
#include <weft/core/config.hpp>

namespace weft {

inline constexpr int max_rank = 6;

namespace detail {

// One number for each axis.
template <class Self, int Rank>
class PerAxis {
  static_assert(Rank >= 1 && Rank <= max_rank, "weft: a rank is 1 to 6; reshape to merge axes");

 public:
  WEFT_INLINE constexpr PerAxis() : values_{} {}
  template <std::integral... Values>
    requires(sizeof...(Values) == Rank)
  WEFT_INLINE constexpr PerAxis(Values... values) : values_{static_cast<std::ptrdiff_t>(values)...} {}

  WEFT_INLINE static constexpr int rank() { return Rank; }
  WEFT_INLINE constexpr std::ptrdiff_t& operator[](std::integral auto axis) { return values_[axis]; }
  WEFT_INLINE constexpr std::ptrdiff_t operator[](std::integral auto axis) const { return values_[axis]; }
  [[nodiscard]] WEFT_INLINE constexpr const std::ptrdiff_t* begin() const { return values_; }
  [[nodiscard]] WEFT_INLINE constexpr const std::ptrdiff_t* end() const { return values_ + Rank; }

  // For structured bindings.
  template <std::size_t K>
  [[nodiscard]] WEFT_INLINE constexpr std::ptrdiff_t& get() & {
    return values_[K];
  }
  template <std::size_t K>
  [[nodiscard]] WEFT_INLINE constexpr const std::ptrdiff_t& get() const& {
    return values_[K];
  }
  template <std::size_t K>
  [[nodiscard]] WEFT_INLINE constexpr std::ptrdiff_t&& get() && {
    return static_cast<std::ptrdiff_t&&>(values_[K]);
  }

  WEFT_INLINE friend constexpr bool operator==(const Self& a, const Self& b) {
    bool same = true;
    WEFT_UNROLL
    for (int k = 0; k < Rank; ++k) same = same && a[k] == b[k];
    return same;
  }

 private:
  std::ptrdiff_t values_[static_cast<std::size_t>(Rank)];
};

template <int K>
struct Axis {};

struct WholeAxis {};
struct NewAxis {};

struct FromEnd {
  std::ptrdiff_t distance;
};

// A range that counts one or both of its ends back from the length of the axis.
struct RelativeRange {
  struct Limit {
    WEFT_INLINE constexpr explicit Limit(std::integral auto index) : distance(static_cast<std::ptrdiff_t>(index)) {}
    WEFT_INLINE constexpr explicit Limit(FromEnd position) : distance(position.distance), from_end(true) {}

    std::ptrdiff_t distance;
    bool from_end = false;
  };

  Limit begin;
  Limit end;
  std::ptrdiff_t step;
};

template <class T>
concept RangeLimit = std::integral<T> || std::same_as<T, FromEnd>;

}  // namespace detail

template <int Rank>
struct Shape : detail::PerAxis<Shape<Rank>, Rank> {
  WEFT_INLINE constexpr Shape() = default;
  template <std::integral... Lengths>
    requires(sizeof...(Lengths) == Rank)
  WEFT_INLINE constexpr Shape(Lengths... lengths) : detail::PerAxis<Shape, Rank>(lengths...) {}

  // The number of elements.
  [[nodiscard]] WEFT_INLINE constexpr std::ptrdiff_t size() const {
    std::size_t product = 1;
    WEFT_UNROLL
    for (int k = 0; k < Rank; ++k) product *= static_cast<std::size_t>((*this)[k]);
    return static_cast<std::ptrdiff_t>(product);
  }
};
template <std::integral... Lengths>
Shape(Lengths...) -> Shape<static_cast<int>(sizeof...(Lengths))>;

// In elements.
template <int Rank>
struct Strides : detail::PerAxis<Strides<Rank>, Rank> {
  WEFT_INLINE constexpr Strides() = default;
  template <std::integral... Steps>
    requires(sizeof...(Steps) == Rank)
  WEFT_INLINE constexpr Strides(Steps... steps) : detail::PerAxis<Strides, Rank>(steps...) {}
};
template <std::integral... Steps>
Strides(Steps...) -> Strides<static_cast<int>(sizeof...(Steps))>;

// The distance between neighbours on the first axis, as image and video APIs give it.
struct BytePitch {
  WEFT_INLINE explicit constexpr BytePitch(std::integral auto distance)
      : bytes(static_cast<std::ptrdiff_t>(distance)) {}
  std::ptrdiff_t bytes;
};

// Indices begin, begin + step, ... below end.
struct Range {
  std::ptrdiff_t begin;
  std::ptrdiff_t end;
  std::ptrdiff_t step;
};

template <std::integral Begin, std::integral End, std::integral Step = int>
WEFT_INLINE constexpr Range range(Begin begin, End end, Step step = 1) {
  return {static_cast<std::ptrdiff_t>(begin), static_cast<std::ptrdiff_t>(end), static_cast<std::ptrdiff_t>(step)};
}

// The length of the axis less `distance`, as an index in a slice or as either end of a range.
WEFT_INLINE constexpr detail::FromEnd from_end(std::integral auto distance) {
  return {static_cast<std::ptrdiff_t>(distance)};
}

template <detail::RangeLimit Begin, detail::RangeLimit End, std::integral Step = int>
  requires(!std::integral<Begin> || !std::integral<End>)
WEFT_INLINE constexpr detail::RelativeRange range(Begin begin, End end, Step step = 1) {
  using Limit = detail::RelativeRange::Limit;
  return {Limit(begin), Limit(end), static_cast<std::ptrdiff_t>(step)};
}

inline constexpr detail::WholeAxis all;
inline constexpr detail::NewAxis new_axis;

// Counts from the first axis, or from the last if negative.
// Without the braces, Clang 19 wants a lambda to capture the constants that come before the first use of an axis<k>.
template <int K>
inline constexpr detail::Axis<K> axis{};

namespace detail {

template <int K, int Rank>
consteval int axis_from_front() {
  static_assert(K >= -Rank && K < Rank, "weft: the operand has no such axis; axis<k> needs -rank <= k < rank");
  return K < 0 ? K + Rank : K;
}

// Some axes, as one bit each from the last axis, so that they line up as broadcast shapes do.
using AxisBits = unsigned char;

WEFT_INLINE constexpr AxisBits bit_of_axis(int from_front, int rank) {
  return static_cast<AxisBits>(1U << (rank - 1 - from_front));
}

// That bit, if the axis of another shape that it comes from is among `others`.
WEFT_INLINE constexpr AxisBits carried_bit(AxisBits others, AxisBits origin, AxisBits bit) {
  return (others & origin) != 0 ? bit : AxisBits{0};
}

template <int Rank>
WEFT_INLINE constexpr Strides<Rank> dense_strides(const Shape<Rank>& shape) {
  Strides<Rank> strides;
  std::size_t step = 1;
  WEFT_UNROLL
  for (int k = Rank - 1; k >= 0; --k) {
    strides[k] = static_cast<std::ptrdiff_t>(step);
    step *= static_cast<std::size_t>(shape[k]);
  }
  return strides;
}

// A shape whose rank is known only at run time.
struct Extents {
  // No initialisers: they would make a constructor, which files built for different CPUs would share.
  int rank;
  std::ptrdiff_t length[max_rank];
};

template <class Self, int Rank>
WEFT_INLINE constexpr Extents extents_of(const PerAxis<Self, Rank>& values) {
  Extents extents{Rank, {}};
  WEFT_UNROLL
  for (int k = 0; k < Rank; ++k) extents.length[k] = values[k];
  return extents;
}

}  // namespace detail
}  // namespace weft

template <int Rank>
struct std::tuple_size<weft::Shape<Rank>> : std::integral_constant<std::size_t, static_cast<std::size_t>(Rank)> {};
template <int Rank>
struct std::tuple_size<weft::Strides<Rank>> : std::tuple_size<weft::Shape<Rank>> {};
template <std::size_t K, int Rank>
struct std::tuple_element<K, weft::Shape<Rank>> : std::type_identity<std::ptrdiff_t> {};
template <std::size_t K, int Rank>
struct std::tuple_element<K, weft::Strides<Rank>> : std::type_identity<std::ptrdiff_t> {};
