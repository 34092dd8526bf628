// Routines that reduce a run of adjacent values to one.
#pragma once

#include <weft/simd/fold.hpp>

#include "extremes.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// Lanes that add up the values of a register of T without soon overflowing.
template <class T>
using SumLane = std::conditional_t<simd::on_x86 && std::same_as<T, u8>, u64, Wider<T>>;

template <class T>
WEFT_FUSED Reg<SumLane<T>> add_lanes(Reg<SumLane<T>> sums, Reg<T> values) {
#ifdef WEFT_X86
  if constexpr (std::same_as<T, u8>) {
    return sums + simd::sum_distances(values, Reg<u8>{});
  } else if constexpr (std::same_as<T, i16>) {
    return sums + simd::multiply_add_pairs(values, simd::splat(i16{1}));
  } else
#endif
    return simd::add_pairs(sums, values);
}

template <class V>
WEFT_FUSED i64 total_of(V sums) {
  using T = simd::LaneOf<V>;
  if constexpr (sizeof(T) < 8) {
    return total_of(simd::add_pairs(Reg<Wider<T>>{}, sums));
  } else {
    return static_cast<i64>(simd::fold_lanes(sums, [](V a, V b) WEFT_FUSED_LAMBDA { return a + b; }));
  }
}

template <class T>
Big sum_integers(const std::byte* values, Index count) {
  Big total = 0;
  Index i = 0;
  if constexpr (!std::same_as<T, Big>) {
    // No lane overflows within this many values.
    constexpr Index batch = (sizeof(SumLane<T>) == 2 ? 126 : 16384) * lanes<T>;
    const auto at = [values](Index k) WEFT_FUSED_LAMBDA { return get<Reg<T>>(values + k * size_of<T>); };
    while (count - i >= 2 * lanes<T>) {
      const Index end = i + (smaller(batch, count - i) & -(2 * lanes<T>));
      if constexpr (sizeof(T) == 8) {
        Reg<u64> low = {};
        Reg<T> high = {};
        for (; i < end; i += lanes<T>) {
          low += simd::bits(at(i)) & highest<u32>;
          high += at(i) >> 32;
        }
        total = total + total_of(low) + (Big(total_of(high)) << 32);
      } else {
        Reg<SumLane<T>> even = {};
        Reg<SumLane<T>> odd = {};
        for (; i < end; i += 2 * lanes<T>) {
          even = add_lanes<T>(even, at(i));
          odd = add_lanes<T>(odd, at(i + lanes<T>));
        }
        total = total + total_of(even + odd);
      }
    }
    if constexpr (sizeof(T) < 8) {
      if (count >= lanes<T> && i < count) {
        Reg<SumLane<T>> sums = {};
        if (count - i > lanes<T>) {
          sums = add_lanes<T>(sums, at(i));
          i += lanes<T>;
        }
        // The last register overlaps values that are already counted.
        using Lane = SignedOf<T>;
        const auto fresh =
            simd::tabulate<Lane>([](int lane) { return lane; }) >= static_cast<Lane>(lanes<T> - (count - i));
        return total + total_of(add_lanes<T>(sums, at(count - lanes<T>) & simd::as<T>(fresh)));
      }
      i64 rest = 0;
      for (; i < count; ++i) rest += get<T>(values + i * size_of<T>);
      return total + rest;
    }
  }
  for (; i < count; ++i) total = total + get<T>(values + i * size_of<T>);
  return total;
}

template <bool Max, class T>
void find_extreme(const std::byte* values, Index count, std::byte* result) {
  if constexpr (!std::same_as<T, Big>) {
    if (count >= lanes<T>) {
      const auto at = [values](Index i) WEFT_FUSED_LAMBDA { return get<Reg<T>>(values + i * size_of<T>); };
      const auto pick = [](Reg<T> a, Reg<T> b) WEFT_FUSED_LAMBDA { return extreme_of<Max>(a, b); };
      Reg<T> best = at(count - lanes<T>);
      Index i = 0;
      for (; i + 4 * lanes<T> <= count; i += 4 * lanes<T>) {
        best = pick(best, pick(pick(at(i), at(i + lanes<T>)), pick(at(i + 2 * lanes<T>), at(i + 3 * lanes<T>))));
      }
      for (; i + lanes<T> < count; i += lanes<T>) best = pick(best, at(i));
      return put<T>(result, simd::fold_lanes(best, pick));
    }
  }
  T best = get<T>(values);
  for (Index i = 1; i < count; ++i) best = extreme_of<Max>(best, get<T>(values + i * size_of<T>));
  put(result, best);
}

template <class T>
Index find_value(const std::byte* values, Index count, const std::byte* value) {
  const T wanted = get<T>(value);
  Index i = 0;
  if constexpr (!std::same_as<T, Big>) {
    const auto matches = [&](Index k) WEFT_FUSED_LAMBDA {
      const auto some = get<Reg<T>>(values + k * size_of<T>);
      // If there is any NaN, it is what is wanted.
      if constexpr (Real<T>) return simd::as<u64>(simd::equal(some, simd::splat(wanted)) | ~simd::equal(some, some));
      return simd::as<u64>(simd::equal(some, simd::splat(wanted)));
    };
    const auto any = [](Reg<u64> found) WEFT_FUSED_LAMBDA {
      return simd::fold_lanes(found, [](auto a, auto b) WEFT_FUSED_LAMBDA { return a | b; }) != 0;
    };
    for (; i + 4 * lanes<T> <= count; i += 4 * lanes<T>) {
      if (any(matches(i) | matches(i + lanes<T>) | matches(i + 2 * lanes<T>) | matches(i + 3 * lanes<T>))) break;
    }
    while (i + lanes<T> < count && !any(matches(i))) i += lanes<T>;
    if (count >= lanes<T>) {
      // The least of the matching lanes' numbers, with no branch to mispredict.
      i = smaller(i, count - lanes<T>);
      using Number = UnsignedOf<T>;
      const auto numbers = simd::tabulate<Number>([](int lane) { return lane; }) | ~simd::as<Number>(matches(i));
      const auto least = [](auto a, auto b) WEFT_FUSED_LAMBDA { return simd::minimum(a, b); };
      return i + static_cast<Index>(smaller<Number>(simd::fold_lanes(numbers, least), lanes<T> - 1));
    }
  }
  for (; i + 1 < count; ++i) {
    const T each = get<T>(values + i * size_of<T>);
    if (each == wanted || is_nan(each)) break;
  }
  return i;
}

template <class T>
[[gnu::noinline]] Reg<T> load_few(const std::byte* values, Index count) {
  return [&]<int... I>(std::integer_sequence<int, I...>) WEFT_FUSED_LAMBDA {
    return Reg<T>{(I < count ? get<T>(values + I * size_of<T>) : T{})...};
  }(simd::Upto<simd::width<T>>());
}

// Lanes from `count` on are zero.
template <class T>
WEFT_FUSED Reg<T> load_up_to(const std::byte* values, Index count) {
  if constexpr (simd::has_masked_moves) {
    return simd::as<T>(simd::load_masked(values, simd::first_bytes(count * size_of<T>)));
  } else {
    return count >= lanes<T> ? get<Reg<T>>(values) : load_few<T>(values, count);
  }
}

template <int N, class T>
WEFT_FUSED simd::Pack<double, N> add_values(const simd::Pack<double, N>& sums, const std::byte* values) {
  return simd::map([](auto a, auto b) WEFT_FUSED_LAMBDA { return a + b; }, sums,
                   simd::load_as<double, N>(reinterpret_cast<const T*>(values)));
}

template <class T>
void add_to_partials(double* partials, const std::byte* values, Index count, bool fresh) {
  if (fresh || count >= partial_sums) {
    auto sums = fresh ? simd::repeated<partial_sums>(Reg<double>{}) : simd::load<double, partial_sums>(partials);
    for (; count >= partial_sums; count -= partial_sums, values += partial_sums * size_of<T>) {
      sums = add_values<partial_sums, T>(sums, values);
    }
    simd::store(partials, sums);
  }
  constexpr int unit = simd::width<T>;
  Index i = 0;
  for (; i + unit <= count; i += unit) {
    simd::store(partials + i, add_values<unit, T>(simd::load<double, unit>(partials + i), values + i * size_of<T>));
  }
  for (; i < count; ++i) partials[i] += get<T>(values + i * size_of<T>);
}

WEFT_FUSED void fold_to_pair(const simd::Pack<double, partial_sums>& sums, double* pair) {
  const Reg<double> last = simd::fold_to_pair(sums);
  pair[0] = last[0];
  pair[1] = last[1];
}

inline void fold_partials(const double* partials, double* pair) {
  fold_to_pair(simd::load<double, partial_sums>(partials), pair);
}

template <class T>
void sum_to_pair(const std::byte* values, Index count, double* pair) {
  auto sums = simd::repeated<partial_sums>(Reg<double>{});
  Index i = 0;
  for (; i + partial_sums <= count; i += partial_sums)
    sums = add_values<partial_sums, T>(sums, values + i * size_of<T>);
  // The rest come a register at a time, and the last of them with zeros after it.
  constexpr int unit = simd::width<T>;
  constexpr int parts = unit / simd::width<double>;
  WEFT_UNROLL
  for (int k = 0; k < partial_sums / unit; ++k, i += unit) {
    if (i >= count) break;
    const auto wide = simd::convert<double>(simd::Pack<T, unit>{{load_up_to<T>(values + i * size_of<T>, count - i)}});
    WEFT_UNROLL
    for (int part = 0; part < parts; ++part) sums.reg[k * parts + part] += wide.reg[part];
  }
  fold_to_pair(sums, pair);
}

template <class T>
consteval ReduceRoutines::Along along_routines() {
  ReduceRoutines::Along along{};
  along.min = find_extreme<false, T>;
  along.max = find_extreme<true, T>;
  along.find = find_value<WrappingLane<T>>;
  if constexpr (Real<T>) {
    along.add_to_partials = add_to_partials<T>;
    along.sum_to_pair = sum_to_pair<T>;
  } else {
    along.sum = sum_integers<T>;
  }
  return along;
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
