// Several axes at once, and the option to drop them.
#pragma once

#include <weft/core/shape.hpp>

namespace weft {
namespace detail {

template <int... K>
struct AxisSet {};

struct DropAxes {};

template <class T>
inline constexpr bool names_axes = false;
template <int K>
inline constexpr bool names_axes<Axis<K>> = true;
template <int... K>
inline constexpr bool names_axes<AxisSet<K...>> = true;
template <class T>
concept OneOrMoreAxes = names_axes<T>;
template <class T>
inline constexpr bool names_one_axis = false;
template <int K>
inline constexpr bool names_one_axis<Axis<K>> = true;
template <class T>
concept OneAxis = names_one_axis<T>;

// One bit for each axis, from the front.
template <int Rank, int... K>
consteval unsigned axis_bits(AxisSet<K...> /*set*/) {
  static_assert(sizeof...(K) > 0, "weft: axes<...> needs at least one axis");
  constexpr unsigned bits = (0U | ... | (1U << axis_from_front<K, Rank>()));
  static_assert(__builtin_popcount(bits) == sizeof...(K), "weft: axes<...> names an axis twice");
  return bits;
}
template <int Rank, int K>
consteval unsigned axis_bits(Axis<K> /*one*/) {
  return 1U << axis_from_front<K, Rank>();
}

}  // namespace detail

// The braces are for Clang 19, as on axis<k>.
template <int... K>
inline constexpr detail::AxisSet<K...> axes{};

// Leaves the reduced axes out of a reduction's result.
inline constexpr detail::DropAxes drop;

}  // namespace weft
