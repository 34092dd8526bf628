// A loop's view of its body's operands: where each is at one index, and how its elements are loaded.
#pragma once

#include <weft/kernel/place.hpp>
#include <weft/plan/loop.hpp>
#include <weft/simd/every_other.hpp>
#include <weft/simd/leading.hpp>

namespace weft::detail::inline WEFT_ISA {

// The first element of a step, in a row that has `count` left if Masked.
template <class T, bool Masked>
struct StepOfRow {
  const T* first;
  Index count;

  template <class L, int N>
  [[nodiscard]] WEFT_FUSED simd::Pack<L, N> adjacent() const {
    return simd::load_as<L, N>(within_first<u64>(count));
  }

  template <class L, int N>
  [[nodiscard]] WEFT_FUSED simd::Pack<L, N> repeated() const {
    std::conditional_t<ShortFloat<T>, u16, T> element;
    __builtin_memcpy(&element, first, sizeof element);
    if constexpr (ShortFloat<T>) {
      return simd::repeated<N>(simd::decode<T>(simd::repeated<simd::width<L>>(simd::splat(element)))[0]);
    } else {
      return simd::repeated<N>(simd::splat(static_cast<L>(element)));
    }
  }

  template <class L, int N>
  [[nodiscard]] WEFT_FUSED simd::Pack<L, N> every_other() const {
    if constexpr (ShortFloat<T>) {
      return simd::decode<T>(
          simd::load_every_other<u16, N>(simd::recast<const u16>(within_first<u128>(2 * count - 1))));
    } else {
      return simd::load_every_other<L, N>(within_first<u128>(2 * count - 1));
    }
  }

  // Where each element is followed by another of the same result.
  template <int N>
  [[nodiscard]] WEFT_FUSED simd::Pack<T, 2 * N> pairs() const {
    return simd::load<T, 2 * N>(within_first<u128>(2 * count));
  }

 private:
  template <class Bits>
  [[nodiscard]] WEFT_FUSED auto within_first(Index elements) const {
    if constexpr (Masked) {
      return simd::leading<Bits>(first, elements);
    } else {
      return first;
    }
  }
};

// What a Load finds in a loop. One body serves all three spacings, by a branch that always goes the same way.
template <class T, bool Masked, bool LikelyRepeated>
struct LoopedAddress {
  StepOfRow<T, Masked> elements;
  Index spacing;  // in bytes

  template <class L, int N>
  [[nodiscard]] WEFT_FUSED simd::Pack<L, N> load() const {
    if constexpr (LikelyRepeated) {
      if (__builtin_expect(spacing == 0, true)) return elements.template repeated<L, N>();
    }
    if (__builtin_expect(spacing == sizeof(T), true)) return elements.template adjacent<L, N>();
    if constexpr (!LikelyRepeated) {
      if (spacing == 0) return elements.template repeated<L, N>();
    }
    return elements.template every_other<L, N>();
  }
};

template <class T, bool Masked, bool IsTap>
struct FilterAddress {
  StepOfRow<T, Masked> elements;

  template <class L, int N>
  [[nodiscard]] WEFT_FUSED simd::Pack<L, N> load() const {
    if constexpr (IsTap) {
      return elements.template repeated<L, N>();
    } else {
      return elements.template adjacent<L, N>();
    }
  }
};

// Asks a place for the bare address at which a loop inside it starts.
struct LoopStart {};

template <class AnyPlace>
struct RowOf;
template <class L, bool Masked>
struct RowOf<Place<L, Masked>> {
  using Layout = L;
  static constexpr bool masked = Masked;
};

// A place within the loop at Site. If it is the Outermost, its addresses come from the row, and else from Outer.
template <LoopSite Site, class Outer, bool Outermost = false, class Ports = simd::Upto<Site.body_ports>>
class LoopPlace;
template <LoopSite Site, class Outer, bool Outermost, int... I>
class LoopPlace<Site, Outer, Outermost, std::integer_sequence<int, I...>> {
  using InRow = RowOf<std::remove_cvref_t<decltype(std::declval<Outer>().in_row())>>;
  static constexpr int first = Site.port + 1;
  template <int At>
  static constexpr bool is_looped = InRow::Layout::uses[At].access == Access::Looped;

 public:
  WEFT_FUSED explicit LoopPlace(const Outer& outer) : outer_(outer), at_{start<first + I>(outer)...} {}

  template <int Depth>
  WEFT_FUSED void advance(Index indices) {
    ((at_[I] += is_looped<first + I> ? indices * in_row().row.loops[first + I].at[Depth] : 0), ...);
  }

  [[nodiscard]] WEFT_FUSED const auto& in_row() const { return outer_.in_row(); }
  template <class Tag>
  [[nodiscard]] WEFT_FUSED auto shared() const {
    return outer_.template shared<Tag>();
  }
  template <class T, auto At, int Count>
  [[nodiscard]] WEFT_FUSED auto address() const {
    const std::intptr_t at = at_[At - first];
    if constexpr (std::same_as<T, LoopStart>) {
      return at;
    } else if constexpr (Site.is_filter) {
      return FilterAddress<T, InRow::masked, (At > first)>{{reinterpret_cast<const T*>(at), in_row().count}};
    } else {
      return LoopedAddress<T, InRow::masked, (Site.likely_repeated >> (At - first) & 1U) != 0>{
          {reinterpret_cast<const T*>(at), in_row().count}, in_row().row.moves[At]};
    }
  }

 private:
  template <int At>
  WEFT_FUSED static std::intptr_t start(const Outer& outer) {
    if constexpr (!is_looped<At>) {
      return 0;
    } else if constexpr (Outermost) {
      const auto& place = outer.in_row();
      return reinterpret_cast<std::intptr_t>(place.row.start[At]) +
             (Site.is_filter && At > first ? 0 : place.position * place.row.moves[At]);
    } else {
      return outer.template address<LoopStart, At, 1>();
    }
  }

  const Outer& outer_;
  // Numbers, since they pass the end after the last turn, and an inner loop's own cursor is null.
  std::intptr_t at_[sizeof...(I)];
};

}  // namespace weft::detail::inline WEFT_ISA
