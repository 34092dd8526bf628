// Medians by Batcher's networks, with a result in each lane. Both extremes pass NaN on, so every median does.
#pragma once

#include <weft/simd/floating.hpp>

#include "../rows.hpp"
#include "table.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// Places in an array of registers, in the order of their values.
struct Wires {
  int count = 0;
  int at[20] = {};

  constexpr void add(int wire) { at[count++] = wire; }
  [[nodiscard]] constexpr Wires every_other(int first) const {
    Wires some;
    for (int i = first; i < count; i += 2) some.add(at[i]);
    return some;
  }
  static constexpr Wires from(int first, int count) {
    Wires all;
    for (int i = 0; i < count; ++i) all.add(first + i);
    return all;
  }
};

struct Network {
  Wires sorted;
  int exchanges = 0;
  int low[48] = {};
  int high[48] = {};

  constexpr void exchange(int a, int b, Wires& order) {
    order.add(low[exchanges] = a);
    order.add(high[exchanges++] = b);
  }
  constexpr Wires merge(const Wires& a, const Wires& b) {
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    Wires order;
    if (a.count == 1 && b.count == 1) {
      exchange(a.at[0], b.at[0], order);
      return order;
    }
    const Wires even = merge(a.every_other(0), b.every_other(0));
    const Wires odd = merge(a.every_other(1), b.every_other(1));
    order.add(even.at[0]);
    for (int i = 0; i < odd.count || i + 1 < even.count; ++i) {
      if (i < odd.count && i + 1 < even.count) {
        exchange(odd.at[i], even.at[i + 1], order);
      } else {
        order.add(i < odd.count ? odd.at[i] : even.at[i + 1]);
      }
    }
    return order;
  }
  constexpr Wires sort(int first, int count) {
    if (count == 1) return Wires::from(first, 1);
    const Wires lower = sort(first, count / 2);
    return merge(lower, sort(first + count / 2, count - count / 2));
  }
};

// It sorts so many values, or merges their two sorted halves.
template <int Count, bool Merges>
inline constexpr Network network = [] {
  Network made;
  made.sorted = Merges ? made.merge(Wires::from(0, Count / 2), Wires::from(Count / 2, Count / 2)) : made.sort(0, Count);
  return made;
}();

template <class V, int Count>
struct Sorted {
  V at[static_cast<std::size_t>(Count)];
};

template <class V>
WEFT_FUSED void exchange(V& low, V& high) {
  const V least = simd::minimum(low, high);
  high = simd::maximum(low, high);
  low = least;
}

// The compiler drops the steps whose results are not used.
template <bool Merges, class V, int Size, int... Step, int... I>
WEFT_FUSED Sorted<V, Size> through_network(Sorted<V, Size> values, std::integer_sequence<int, Step...> /*steps*/,
                                           std::integer_sequence<int, I...> /*places*/) {
  constexpr const Network& steps = network<Size, Merges>;
  (exchange(values.at[Count<steps.low[Step]>()], values.at[Count<steps.high[Step]>()]), ...);
  return {{values.at[Count<steps.sorted.at[I]>()]...}};
}

template <class V, int... I>
WEFT_FUSED auto sorted(const auto& value_at, std::integer_sequence<int, I...> places) {
  constexpr int count = sizeof...(I);
  return through_network<false>(Sorted<V, count>{{value_at(I)...}}, simd::Upto<network<count, false>.exchanges>(),
                                places);
}

template <class V, int Half>
WEFT_FUSED Sorted<V, 2 * Half> merged(const Sorted<V, Half>& a, const Sorted<V, Half>& b) {
  return [&]<int... I>(std::integer_sequence<int, I...>) WEFT_FUSED_LAMBDA {
    return through_network<true>(Sorted<V, 2 * Half>{{a.at[I]..., b.at[I]...}},
                                 simd::Upto<network<2 * Half, true>.exchanges>(), simd::Upto<2 * Half>());
  }(simd::Upto<Half>());
}

// Which zero an extreme gives depends on the instruction set, so a median is never -0.
template <class V>
WEFT_FUSED void put_median(std::byte* to, V median) {
  put(to, median + V{});
}

// Of every way to take the lower half from the two lists, the one whose largest is least.
template <class V, int Many, int Few>
WEFT_FUSED V median_of_both(const Sorted<V, Many>& many, const Sorted<V, Few>& few) {
  constexpr int middle = (Many + Few) / 2;
  V median = many.at[middle];
  [&]<int... I>(std::integer_sequence<int, I...>) WEFT_FUSED_LAMBDA {
    ((median = simd::minimum(median, simd::maximum(many.at[middle - 1 - I], few.at[I]))), ...);
  }(simd::Upto<Few>());
  return median;
}

// Goes down each register of columns. A row is sorted once, and two results share all their rows but one.
template <class T, int Side>
void medians_of_squares(const MedianSquares& job) {
  using V = Reg<T>;
  const Cursor to = job.to;
  const Cursor from = job.from;
  const Index rows = job.rows;
  cover(job.length, lanes<T>, [&](Index i) WEFT_FUSED_LAMBDA {
    std::byte* out = to.data + i * size_of<T>;
    Index at = i * size_of<T>;
    const auto next_row = [&]() WEFT_FUSED_LAMBDA {
      const std::byte* const row = from.data + std::exchange(at, at + from.row_bytes);
      return sorted<V>([&](int k) WEFT_FUSED_LAMBDA { return simd::opaque(get<V>(row + k * from.step)); },
                       simd::Upto<Side>());
    };
    Sorted<V, Side> top = next_row();
    Sorted<V, Side> odd = next_row();
    [[maybe_unused]] Sorted<V, Side> next_top = top;
    [[maybe_unused]] Sorted<V, 2 * Side> upper_pair = {};
    if constexpr (Side == 5) {
      next_top = next_row();
      upper_pair = merged(odd, next_top);
      odd = next_row();
    }
    for (Index left = rows;; left -= 2, out += 2 * to.row_bytes) {
      const Sorted<V, Side> even = next_row();
      const Sorted<V, 2 * Side> pair = merged(odd, even);
      const auto shared = [&]() WEFT_FUSED_LAMBDA {
        if constexpr (Side == 5) {
          return merged(std::exchange(upper_pair, pair), pair);
        } else {
          return pair;
        }
      }();
      put_median(out, median_of_both(shared, top));
      if (left == 1) return;
      odd = next_row();
      put_median(out + to.row_bytes, median_of_both(shared, odd));
      if (left == 2) return;
      top = Side == 5 ? std::exchange(next_top, even) : even;
    }
  });
}

template <class T, int Count>
WEFT_FUSED void medians_of_few(const MedianRows& job) {
  const std::byte* rows[Count];
  WEFT_UNROLL
  for (int k = 0; k < Count; ++k) rows[k] = job.from + job.offsets[k];
  cover(job.length, lanes<T>, [&, to = job.to](Index i) WEFT_FUSED_LAMBDA {
    const auto value_at = [&](int k) WEFT_FUSED_LAMBDA { return simd::opaque(get<Reg<T>>(rows[k] + i * size_of<T>)); };
    put_median(to + i * size_of<T>, sorted<Reg<T>>(value_at, simd::Upto<Count>()).at[Count / 2]);
  });
}

// Merge exchange: algorithm 5.2.2 M of Knuth's The Art of Computer Programming.
template <class T>
WEFT_FUSED void sort_registers(Reg<T>* values, Index count) {
  Index top = 1;
  while (2 * top < count) top *= 2;
  for (Index p = top; p > 0; p /= 2) {
    for (Index q = top, r = 0, d = p; q >= p; d = q - p, q /= 2, r = p) {
      for (Index i = 0; i + r + d < count; i = (i + p + 1) & ~p) exchange(values[i + r], values[i + r + d]);
    }
  }
}

// The lanes of pixels, samples and readings also have networks in registers. SSE2 lacks most of their extremes.
template <class T>
inline constexpr bool has_fixed_networks =
    OneOf<T, u8, u16, i16, i32, float> && !(simd::on_x86 && register_bytes == 16);

template <class T>
void medians_of_rows(const MedianRows& job) {
  const Index count = job.count;
  if constexpr (has_fixed_networks<T>) {
    if (count == 3) return medians_of_few<T, 3>(job);
    if (count == 5) return medians_of_few<T, 5>(job);
    if (count == 7) return medians_of_few<T, 7>(job);
  }
  auto* const values = reinterpret_cast<Reg<T>*>(job.room);
  cover(job.length, lanes<T>, [&](Index i) WEFT_FUSED_LAMBDA {
    for (Index k = 0; k < count; ++k) values[k] = get<Reg<T>>(job.from + job.offsets[k] + i * size_of<T>);
    sort_registers<T>(values, count);
    Reg<T> median = values[count / 2];
    if constexpr (Real<T>) {
      if (count % 2 == 0) {
        const Reg<T> below = values[count / 2 - 1];
        const Reg<T> sum = below + median;
        median = simd::select(simd::equal(sum - sum, Reg<T>{}), sum * T{0.5}, below * T{0.5} + median * T{0.5});
      }
    }
    put_median(job.to + i * size_of<T>, median);
  });
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
