// Routines for running sums.
#pragma once

#include "reduce_table.hpp"
#include "rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// Each lane becomes the sum of those up to it. Within 64 bits that takes shifts. Then each half of a group takes the
// last sum of the half before it.
template <int Half = 1, class V>
WEFT_FUSED V sums_so_far(V a) {
  using T = simd::LaneOf<V>;
  if constexpr (Half == simd::width<T>) {
    return a;
  } else if constexpr (Half * sizeof(T) < 8) {
    return sums_so_far<2 * Half>(a + (V)(simd::as<u64>(a) << Half * bits_of<T>));
  } else {
    const V before = simd::shuffle(a, a, [](int i) { return (i & -2 * Half) + Half - 1; });
    return sums_so_far<2 * Half>(a + (before & simd::tabulate<T>([](int i) { return (i & Half) != 0 ? -1 : 0; })));
  }
}

// Integers only, since it changes the order of the additions. Calls write(offset, sums) for each pack of them, and
// returns how many it has done.
template <class Total, class T>
WEFT_FUSED Index sum_along(const std::byte* from, Index length, Total& total, const auto& write) {
  constexpr int unit = 4 * simd::width<Total>;
  // A register of bytes cannot overflow 16 bits, which take half the shuffles.
  using Partial = std::conditional_t<std::same_as<T, u8>, u16, Total>;
  constexpr int together = simd::width<Partial>;
  Reg<Total> carried = simd::splat(total);
  Index i = 0;
  for (; i + unit <= length; i += unit) {
    const auto values = simd::load_as<Partial, unit>(reinterpret_cast<const T*>(from) + i);
    WEFT_UNROLL
    for (int k = 0; k < values.count; ++k) {
      const auto sums = simd::convert<Total>(simd::Pack<Partial, together>{{sums_so_far(values.reg[k])}});
      write((i + k * together) * size_of<Total>,
            simd::map([&](Reg<Total> a) WEFT_FUSED_LAMBDA { return a + carried; }, sums));
      const Reg<Total> last = sums.reg[sums.count - 1];
      carried += simd::shuffle(last, last, [](int /*lane*/) { return simd::width<Total> - 1; });
    }
  }
  total = carried[0];
  return i;
}

// For adjacent lines. Returns how many it has done.
template <class Total, class Out, class T>
WEFT_FUSED Index sum_across(Cursor to, Cursor from, std::byte* totals, Index length, Index lines) {
  const auto add_units = [&]<int Unit>(Count<Unit> /*lines*/, Index first) WEFT_FUSED_LAMBDA {
    const Index done = lines - (lines - first) % Unit;
    for (Index position = 0; position < length && first < done; ++position) {
      std::byte* const out = to.data + position * to.step;
      const auto* const in = reinterpret_cast<const T*>(from.data + position * from.step);
      for (Index i = first; i < done; i += Unit) {
        const auto sums = simd::map(WEFT_CALL(simd::add), simd::load<Total, Unit>(totals + i * size_of<Total>),
                                    simd::load_as<Total, Unit>(in + i));
        simd::store(totals + i * size_of<Total>, sums);
        simd::store(out + i * size_of<Out>, simd::convert<Out>(sums));
      }
    }
    return done;
  };
  return add_units(Count<simd::width<Out>>{}, add_units(Count<64 / sizeof(Out)>{}, 0));
}

template <class Total, class T>
void sum_lines(const Cursor& out, const Cursor& in, const Cursor& totals, Index length, Index lines) {
  using Out = std::conditional_t<Real<T>, T, Total>;
  const Cursor to = out;
  const Cursor from = in;
  Index line = 0;
  if constexpr (!std::same_as<Total, Big>) {
    if (to.row_bytes == size_of<Out> && from.row_bytes == size_of<T> && totals.step == size_of<Total>)
      line = sum_across<Total, Out, T>(to, from, totals.data, length, lines);
  }
  for (; line < lines; ++line) {
    std::byte* const sums = to.data + line * to.row_bytes;
    const std::byte* const values = from.data + line * from.row_bytes;
    auto total = get<Total>(totals.data + line * totals.step);
    Index i = 0;
    if constexpr (Integer<Total>) {
      const auto write = [sums](Index offset, const auto& pack) WEFT_FUSED_LAMBDA { simd::store(sums + offset, pack); };
      if (to.step == size_of<Out> && from.step == size_of<T>) i = sum_along<Total, T>(values, length, total, write);
    }
    for (; i < length; ++i) {
      total = total + static_cast<Total>(get<T>(values + i * from.step));
      put(sums + i * to.step, static_cast<Out>(total));
    }
    put(totals.data + line * totals.step, total);
  }
}

template <class Total, class T>
consteval RunningSum running_sum() {
  if constexpr (Real<T>) {
    return sizeof(Total) == 8 ? sum_lines<double, T> : nullptr;
  } else if constexpr (sizeof(T) == sizeof(Total)) {
    return sum_lines<Total, Total>;
  } else if constexpr (sizeof(Total) == 4 && OneOf<T, u8, i16>) {
    return sum_lines<Total, T>;
  } else {
    return nullptr;
  }
}

template <class T>
void add_row_to_areas(std::byte* to, const std::byte* values, std::byte* totals, Index length) {
  u32 before = 0;
  Index i = sum_along<u32, T>(
      values, length, before, [=]<int N>(Index offset, const simd::Pack<u32, N>& sums) WEFT_FUSED_LAMBDA {
        const auto areas = simd::map(WEFT_CALL(simd::add), sums, simd::load<u32, N>(totals + offset));
        simd::store(totals + offset, areas);
        simd::store(to + offset, areas);
      });
  for (; i < length; ++i) {
    before += static_cast<u32>(get<T>(values + i * size_of<T>));
    const u32 area = before + get<u32>(totals + i * size_of<u32>);
    put(totals + i * size_of<u32>, area);
    put(to + i * size_of<u32>, area);
  }
}

template <class T>
consteval AreaRoutines::AddRow area_routine() {
  if constexpr (OneOf<T, u8, i8, u16, i16>) return add_row_to_areas<T>;
  return nullptr;
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
