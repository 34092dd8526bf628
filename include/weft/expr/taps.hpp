// A filter's taps as a template argument.
#pragma once

#include <array>
#include <weft/expr/node.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class T>
concept Tap = (std::integral<T> && !std::same_as<T, bool>) || Real<T> || std::same_as<T, c32>;

// They are kept as bits, since not every compiler takes a float in a template argument.
template <class T, int Rank, std::size_t Rows, std::size_t Columns>
struct Taps {
  static_assert(Tap<T>, "weft: taps are integers, float, double or std::complex<float>, in an array of rank 1 or 2");
  static_assert(Rows > 0 && Columns > 0, "weft: correlate needs at least one tap");

  using Element = T;
  static constexpr int rank = Rank;
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int count = Rows * Columns;

  constexpr Taps() = default;
  template <class Array>
  constexpr Taps(const Array& values) {
    for (std::size_t k = 0; k < Rows * Columns; ++k) {
      if constexpr (Rank == 1) {
        set(static_cast<int>(k), values[k]);
      } else {
        set(static_cast<int>(k), values[k / Columns][k % Columns]);
      }
    }
  }

  constexpr void set(int k, T value) {
    if constexpr (std::same_as<T, c32>) {
      bits[k] = __builtin_bit_cast(u32, value.real()) | u64{__builtin_bit_cast(u32, value.imag())} << 32;
    } else {
      bits[k] = __builtin_bit_cast(UnsignedOf<T>, value);
    }
  }
  constexpr T operator[](int k) const {
    if constexpr (std::same_as<T, c32>) {
      return {__builtin_bit_cast(float, static_cast<u32>(bits[k])),
              __builtin_bit_cast(float, static_cast<u32>(bits[k] >> 32))};
    } else {
      return __builtin_bit_cast(T, static_cast<UnsignedOf<T>>(bits[k]));
    }
  }
  [[nodiscard]] constexpr bool is_zero(int k) const { return (*this)[k] == T{}; }
  // How many are not zero.
  [[nodiscard]] constexpr int present() const {
    int found = 0;
    for (int k = 0; k < count; ++k) found += is_zero(k) ? 0 : 1;
    return found;
  }

  u64 bits[Rows * Columns] = {};
};

template <class T, std::size_t N>
Taps(const T (&)[N]) -> Taps<T, 1, 1, N>;
template <class T, std::size_t Rows, std::size_t Columns>
Taps(const T (&)[Rows][Columns]) -> Taps<T, 2, Rows, Columns>;
template <class T, std::size_t N>
Taps(const std::array<T, N>&) -> Taps<std::remove_const_t<T>, 1, 1, N>;
template <class T, std::size_t Rows, std::size_t Columns>
Taps(const std::array<std::array<T, Columns>, Rows>&) -> Taps<std::remove_const_t<T>, 2, Rows, Columns>;

// Part K of complex taps.
template <int K, int Rank, std::size_t Rows, std::size_t Columns>
consteval auto part_of_taps(const Taps<c32, Rank, Rows, Columns>& taps) {
  Taps<float, Rank, Rows, Columns> part;
  for (int k = 0; k < part.count; ++k) part.set(k, K == 0 ? taps[k].real() : taps[k].imag());
  return part;
}

// The mask that is a column times a row.
template <class A, class B, std::size_t Rows, std::size_t Columns>
consteval auto crossed(const Taps<A, 1, 1, Rows>& column, const Taps<B, 1, 1, Columns>& row) {
  Taps<i64, 2, Rows, Columns> mask;
  for (int k = 0; k < mask.count; ++k) mask.set(k, i64{column[k / mask.columns]} * row[k % mask.columns]);
  return mask;
}

template <std::size_t Rows, std::size_t Columns>
struct Separated {
  bool exists = false;
  Taps<i64, 1, 1, Rows> column;
  Taps<i64, 1, 1, Columns> row;
};

// Integer taps as the product of a column and a row, if they are one.
template <class T, int Rank, std::size_t Rows, std::size_t Columns>
consteval Separated<Rows, Columns> separated(const Taps<T, Rank, Rows, Columns>& taps) {
  Separated<Rows, Columns> factors;
  if constexpr (std::integral<T> && Rows > 1 && Columns > 1) {
    int pivot = -1;
    for (int k = taps.count - 1; k >= 0; --k) {
      if (!fits_bits({Big(+taps[k]), Big(+taps[k])}, 32)) return factors;
      if (!taps.is_zero(k)) pivot = k;
    }
    if (pivot < 0) return factors;
    const auto at = [&](int y, int x) { return static_cast<i64>(+taps[y * taps.columns + x]); };
    const int top = pivot / taps.columns;
    const int left = pivot % taps.columns;
    // The column has no common factor, so that the first filter's values are as narrow as they can be.
    i64 common = 0;
    for (int y = 0; y < taps.rows; ++y) {
      for (i64 other = at(y, left); other != 0;) common = std::exchange(other, common % other);
    }
    if ((common < 0) != (at(top, left) < 0)) common = -common;
    for (int y = 0; y < taps.rows; ++y) factors.column.set(y, at(y, left) / common);
    for (int x = 0; x < taps.columns; ++x) factors.row.set(x, at(top, x) / factors.column[top]);
    factors.exists = true;
    for (int k = 0; k < taps.count; ++k) {
      const int y = k / taps.columns;
      const int x = k % taps.columns;
      factors.exists = factors.exists && i128{factors.column[y]} * factors.row[x] == at(y, x);
    }
  }
  return factors;
}

}  // namespace weft::detail::inline WEFT_ISA
