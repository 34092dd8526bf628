// Routines that reduce rows to one row, each column in the order of its rows.
#pragma once

#include <weft/simd/fold.hpp>
#include <weft/simd/ranking.hpp>

#include "extremes.hpp"
#include "reduce_table.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// For rows shorter than a register. Four columns go at once, so that each hides the latency of the others.
template <class Total, class T, class Combine>
WEFT_FUSED void fold_each_column(const Columns& columns, const Combine& combine) {
  constexpr int together = 4;
  for (Index first = 0; first < columns.length; first += together) {
    const auto column = [&](int n) WEFT_FUSED_LAMBDA { return smaller(first + n, columns.length - 1); };
    Total totals[together];
    WEFT_UNROLL
    for (int n = 0; n < together; ++n) {
      totals[n] = columns.first_row > 0 ? get<Total>(columns.totals + column(n) * size_of<Total>)
                  : Combine::from_zero  ? Total(0)
                                        : static_cast<Total>(get<T>(columns.values + column(n) * size_of<T>));
    }
    for (Index row = 0; row < columns.rows; ++row) {
      const std::byte* const values = columns.row(row);
      WEFT_UNROLL
      for (int n = 0; n < together; ++n) {
        totals[n] = static_cast<Total>(combine(totals[n], static_cast<Total>(get<T>(values + column(n) * size_of<T>))));
      }
    }
    WEFT_UNROLL
    for (int n = 0; n < together; ++n) put(columns.totals + column(n) * size_of<Total>, totals[n]);
  }
}

template <class Total, class T, class Combine>
void fold_columns(const Columns& given) {
  const Columns columns = given;
  if constexpr (!std::same_as<T, Big>) {
    if (columns.length >= lanes<T>) {
      const bool fresh = columns.first_row == 0;
      const auto fold = [&](auto n, Index i) WEFT_FUSED_LAMBDA {
        constexpr int count = n * simd::width<T>;
        const auto values = [&](Index row) WEFT_FUSED_LAMBDA {
          return simd::load_as<Total, count>(reinterpret_cast<const T*>(columns.row(row)) + i);
        };
        const bool from_first = fresh && !Combine::from_zero;
        auto totals = from_first ? values(0)
                      : fresh    ? simd::repeated<count>(Reg<Total>{})
                                 : simd::load<Total, count>(columns.totals + i * size_of<Total>);
        for (Index row = from_first ? 1 : 0; row < columns.rows; ++row)
          totals = simd::map(Combine{}, totals, values(row));
        simd::store(columns.totals + i * size_of<Total>, totals);
      };
      constexpr int most = 8 * sizeof(T) / sizeof(Total);
      return cover_totals<most, lanes<T>, size_of<Total>>(columns.totals, columns.length, !fresh, fold);
    }
  }
  fold_each_column<Total, T>(columns, Combine{});
}

struct Add {
  static constexpr bool from_zero = true;

  template <class T>
  WEFT_FUSED auto operator()(T a, T b) const {
    return a + b;
  }
};

template <bool Max>
struct Extreme {
  static constexpr bool from_zero = false;

  template <class T>
  WEFT_FUSED T operator()(T a, T b) const {
    return extreme_of<Max>(a, b);
  }
};

// For floats that are not NaN.
template <bool Max>
struct ExtremeNumber {
  static constexpr bool from_zero = false;

  template <class T>
  WEFT_FUSED T operator()(T a, T b) const {
    if constexpr (Single<T>) {
      return extreme_of<Max>(a, b);
    } else {
      return Max ? simd::at_least(b, a) : simd::at_most(b, a);
    }
  }
};

// A sum is the quickest test. It is also NaN if there are both infinities.
template <class T>
bool may_hold_nan(const std::byte* values, Index count) {
  constexpr int unit = 8 * simd::width<T>;
  if (count < unit) return true;
  auto sums = simd::repeated<unit>(Reg<T>{});
  cover(count, unit, [&](Index i) WEFT_FUSED_LAMBDA {
    sums = simd::map(WEFT_CALL(simd::add), sums, simd::load<T, unit>(values + i * size_of<T>));
  });
  return is_nan(simd::fold_lanes(simd::fold_registers(sums, WEFT_CALL(simd::add)), WEFT_CALL(simd::add)));
}

template <class T>
inline constexpr RowRoutines::OfNumbers number_routines = {may_hold_nan<T>, fold_columns<T, T, ExtremeNumber<false>>,
                                                           fold_columns<T, T, ExtremeNumber<true>>};

// Going over a column twice changes nothing, so the last register may overlap.
template <bool Max, class T>
void rank_columns(const Columns& given) {
  using Position = UnsignedOf<T>;
  const Columns columns = given;
  const auto value_at = [&](Index row, Index i)
                            WEFT_FUSED_LAMBDA { return columns.values + row * columns.row_bytes + i * size_of<T>; };
  if (columns.first_row == 0) {
    __builtin_memcpy(columns.totals, columns.values, static_cast<std::size_t>(columns.length) * sizeof(T));
    __builtin_memset(columns.positions, 0, static_cast<std::size_t>(columns.length) * sizeof(T));
  }
  if (columns.length >= lanes<T>) {
    return cover(columns.length, lanes<T>, [&](Index i) WEFT_FUSED_LAMBDA {
      auto best = get<Reg<T>>(columns.totals + i * size_of<T>);
      auto position = get<Reg<Position>>(columns.positions + i * size_of<T>);
      auto current = simd::splat(static_cast<Position>(columns.first_row));
      for (Index row = 0; row < columns.rows; ++row, current += 1) {
        simd::rank<Max>(best, position, get<Reg<T>>(value_at(row, i)), current);
      }
      put(columns.totals + i * size_of<T>, best);
      put(columns.positions + i * size_of<T>, position);
    });
  }
  for (Index i = 0; i < columns.length; ++i) {
    auto best = get<T>(columns.totals + i * size_of<T>);
    for (Index row = 0; row < columns.rows && !is_nan(best); ++row) {
      if (Max ? get<T>(value_at(row, i)) <= best : get<T>(value_at(row, i)) >= best) continue;
      best = get<T>(value_at(row, i));
      put(columns.totals + i * size_of<T>, best);
      put(columns.positions + i * size_of<T>, static_cast<Position>(columns.first_row + row));
    }
  }
}

inline void means_of_totals(std::byte* to, const std::byte* totals, Index count, Index divisor) {
  constexpr int unit = simd::width<i32>;
  const auto by = static_cast<double>(divisor);
  Index i = 0;
  for (; i + unit <= count; i += unit) {
    const auto values = simd::convert<double>(simd::load<i32, unit>(totals + i * size_of<i32>));
    simd::store(to + i * size_of<double>, simd::map([by](Reg<double> x) WEFT_FUSED_LAMBDA { return x / by; }, values));
  }
  for (; i < count; ++i) put(to + i * size_of<double>, get<i32>(totals + i * size_of<i32>) / by);
}

inline void finish_totals(std::byte* totals, Index count, Index divisor, bool to_float) {
  constexpr int unit = simd::width<float>;
  const auto by = static_cast<double>(divisor);
  Index i = 0;
  for (; i + unit <= count; i += unit) {
    auto values = simd::load<double, unit>(totals + i * size_of<double>);
    if (divisor != 1) values = simd::map([by](Reg<double> x) WEFT_FUSED_LAMBDA { return x / by; }, values);
    if (to_float) {
      simd::store(totals + i * size_of<float>, simd::convert<float>(values));
    } else {
      simd::store(totals + i * size_of<double>, values);
    }
  }
  for (; i < count; ++i) {
    const double value = get<double>(totals + i * size_of<double>) / by;
    to_float ? put(totals + i * size_of<float>, static_cast<float>(value)) : put(totals + i * size_of<double>, value);
  }
}

template <class T>
consteval ReduceRoutines::Across across_routines() {
  ReduceRoutines::Across across{};
  across.sum = fold_columns<std::conditional_t<Real<T>, double, WrappingLane<T>>, WrappingLane<T>, Add>;
  if constexpr (Integer<T> && sizeof(T) == 1) across.widening[1] = fold_columns<u16, T, Add>;
  if constexpr (Integer<T> && sizeof(T) <= 2) across.widening[2] = fold_columns<u32, T, Add>;
  if constexpr (Integer<T> && sizeof(T) == 4) across.widening[3] = fold_columns<u64, T, Add>;
  if constexpr (!std::same_as<T, Big>) {
    across.min = fold_columns<T, T, Extreme<false>>;
    across.max = fold_columns<T, T, Extreme<true>>;
    if constexpr (sizeof(T) >= 4) {
      across.argmin = rank_columns<false, T>;
      across.argmax = rank_columns<true, T>;
    }
  }
  return across;
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
