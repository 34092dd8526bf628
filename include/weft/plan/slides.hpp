// Neighbours along a row are the same values, some lanes apart. So a column of a stencil, all of whose loads have one
// offset, is computed at the two ends of the halo and slid into place. The compiler then shares it among its offsets,
// and few loads straddle a cache line.
#pragma once

#include <weft/plan/blocks.hpp>
#include <weft/simd/slide.hpp>

namespace weft::detail::inline WEFT_ISA {

// Where along the row a plan reads, if that is one place.
struct Column {
  bool exists = false;
  int loads = 0;
  int offset = 0;
  int halo = 0;

  friend consteval Column operator+(Column a, Column b) {
    const bool agree = a.loads == 0 || b.loads == 0 || (a.offset == b.offset && a.halo == b.halo);
    return {a.exists && b.exists && agree, a.loads + b.loads, larger(a.offset, b.offset), larger(a.halo, b.halo)};
  }
};

template <class Plan>
inline constexpr Column column_of = {};
template <class L, class Source, bool Hidden>
inline constexpr Column column_of<Splat<L, Source, Hidden>> = {.exists = true};
template <class L, class Source, class Stored>
inline constexpr Column column_of<Load<L, Source, Stored>> = {
    Source::is_mapped && Source::spacing == 1 && along_row(Source::place).repeat == 1, 1,
    along_row(Source::place).offset, along_row(Source::place).halo};
template <class L, class Primitive, class Indices, class... Args>
inline constexpr Column column_of<CallOf<L, Primitive, Indices, Args...>> =
    (Column{!is_blocked<Primitive>} + ... + column_of<Args>);

template <class Plan>
struct Slid : Plan {
  using Lane = typename Plan::Lane;
  using Plan::Plan;

  template <int N>
  WEFT_LEVEL simd::Pack<Lane, N> eval(const auto& outer) const {
    constexpr int width = simd::width<Lane>;
    constexpr Column column = column_of<Plan>;
    const auto& at = outer.in_row();
    // One register would be computed twice.
    if constexpr (std::remove_cvref_t<decltype(at)>::is_masked || N < width || (N == width && column.loads > 1)) {
      return Plan::template eval<N>(at);
    } else {
      const auto first = Plan::template eval<N>(at.moved(-column.offset));
      const auto last = Plan::template eval<width>(at.moved(N - width + column.halo - column.offset))[0];
      return simd::slid<column.offset, column.halo>(first, last);
    }
  }
};

template <class Plan>
inline constexpr bool only_loads = false;
template <class L, class Source, class Stored>
inline constexpr bool only_loads<Load<L, Source, Stored>> = sizeof(L) == sizeof(Stored);

// A slide takes the place of a load only where many loads straddle a cache line, and one instruction moves any lane.
template <class Plan>
consteval bool gains_by_sliding() {
  using L = typename Plan::Lane;
  constexpr Column column = column_of<Plan>;
  if constexpr (std::is_arithmetic_v<L> && column.exists && column.offset > 0) {
    constexpr bool is_cheap = simd::register_bytes == 64 && (sizeof(L) >= 4 || simd::permutes_bytes);
    if (column.halo < 2 || column.halo >= simd::width<L>) return false;
    if (column.loads == 1) return is_cheap && only_loads<Plan> && column.halo >= 4;
    return is_cheap || (simd::on_neon && column.loads > 2);
  }
  return false;
}

template <class Plan>
struct SlideWithin : std::type_identity<Plan> {};

template <class Plan>
using WithSlides =
    typename std::conditional_t<gains_by_sliding<Plan>(), std::type_identity<Slid<Plan>>, SlideWithin<Plan>>::type;

template <class L, class Primitive, class Indices, class... Args>
struct SlideWithin<CallOf<L, Primitive, Indices, Args...>>
    : std::type_identity<CallOf<L, Primitive, Indices, WithSlides<Args>...>> {};
template <class Tag, class Definition, class Body>
struct SlideWithin<Share<Tag, Definition, Body>>
    : std::type_identity<Share<Tag, WithSlides<Definition>, WithSlides<Body>>> {};

}  // namespace weft::detail::inline WEFT_ISA
