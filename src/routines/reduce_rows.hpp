// Routines that reduce each of many rows, in any order. A row first shrinks to a group of lanes. Neighbouring lanes of
// all groups are then combined together, so no row pays for folding a register by itself.
#pragma once

#include <weft/simd/mask_bits.hpp>

#include "reduce_along.hpp"
#include "reduce_table.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// A method turns a register of Values into one of Lanes, and combines those. Its Later does so for what it has made.

// Flipping bits turns a least value into the greatest, and one sign into the other, so one method serves each size.
template <class T>
struct Greatest {
  using Value = T;
  using Lane = T;
  using Later = Greatest;
  using Bits = simd::BitsLane<T>;

  Bits flip;

  [[nodiscard]] WEFT_FUSED Reg<T> flipped(Reg<T> a) const { return simd::as<T>(simd::bits(a) ^ flip); }
  [[nodiscard]] WEFT_FUSED Reg<T> lifted(Reg<T> a) const { return flipped(a); }
  [[nodiscard]] WEFT_FUSED Reg<T> neutral() const {
    if constexpr (Real<T>) {
      return flipped(simd::splat(static_cast<T>(-__builtin_inf())));
    } else {
      return flipped(simd::splat(lowest<T>));
    }
  }
  [[nodiscard]] WEFT_FUSED static Later later() { return {0}; }
  WEFT_FUSED static Reg<T> combined(Reg<T> a, Reg<T> b) { return simd::maximum(a, b); }
};

template <class T, class Total>
struct Summing {
  using Value = T;
  using Lane = Total;
  using Later = Summing<Total, Total>;

  static constexpr Total flip = 0;

  WEFT_FUSED static Reg<Total> lifted(Reg<T> a) {
    if constexpr (sizeof(T) == sizeof(Total)) {
      return a;
    } else if constexpr (2 * sizeof(T) == sizeof(Total)) {
      return simd::bits(add_lanes<T>(Reg<Wider<T>>{}, a));
    } else {
      return Summing<i16, Total>::lifted(simd::as<i16>(simd::add_pairs(Reg<Wider<T>>{}, a)));
    }
  }
  WEFT_FUSED static Reg<T> neutral() { return Reg<T>{}; }
  WEFT_FUSED static Later later() { return {}; }
  WEFT_FUSED static Reg<Total> combined(Reg<Total> a, Reg<Total> b) { return a + b; }
};

// Lanes shuffle most cheaply in words, so groups that are longer than one are halved by those.
template <class Method>
using WordOf = IntegerOf<larger(32, bits_of<typename Method::Lane>), false>;

template <class Method, bool InWords, class V>
WEFT_FUSED V halved(V a, V b) {
  using L = typename Method::Lane;
  if constexpr (InWords) {
    using Word = WordOf<Method>;
    return Method::combined((V)simd::unzip_even(simd::as<Word>(a), simd::as<Word>(b)),
                            (V)simd::unzip_odd(simd::as<Word>(a), simd::as<Word>(b)));
  } else {
    using Pair = Wider<simd::BitsLane<L>>;
    const auto in_low_halves = [](V x) WEFT_FUSED_LAMBDA {
      return simd::as<Pair>(Method::combined(x, (V)(simd::as<Pair>(x) >> bits_of<L>)));
    };
    return (V)simd::narrow(simd::As<simd::BitsLane<L>>{}, in_low_halves(a), in_low_halves(b));
  }
}

// One register from so many, which at(k) gives.
template <class Method, int Ways, bool InWords>
WEFT_FUSED auto shrunk(const auto& at, int first = 0) {
  if constexpr (Ways == 1) {
    return at(first);
  } else {
    return halved<Method, InWords>(shrunk<Method, Ways / 2, InWords>(at, first),
                                   shrunk<Method, Ways / 2, InWords>(at, first + Ways / 2));
  }
}

// Makes so many registers, with their bits flipped by `flip`. `to` may be `from`.
template <int Ways, bool InWords, class Method, class Bits>
[[gnu::noinline]] void shrink(Method method, std::byte* to, const std::byte* from, Index registers, Bits flip) {
  for (; registers > 0; --registers, to += register_bytes, from += Ways * register_bytes) {
    put(to, flip ^ simd::bits(shrunk<Method, Ways, InWords>([&](Index k) WEFT_FUSED_LAMBDA {
              return method.lifted(get<Reg<typename Method::Value>>(from + k * register_bytes));
            })));
  }
}

// Reduces groups of a power of two of bytes, which give whole registers of results. `room` holds a quarter of them.
template <class Method, class Bits>
void reduce_groups(Method method, std::byte* results, const std::byte* from, Index group, Index registers,
                   std::byte* room, Bits flip) {
  constexpr Index lane = sizeof(typename Method::Lane);
  constexpr Index word = sizeof(WordOf<Method>);
  const Index whole = smaller<Index>(group > word ? group / word : group / lane, 4);
  auto pass = whole == 4 ? shrink<4, true, Method, Bits> : shrink<2, true, Method, Bits>;
  if constexpr (lane < word) {
    if (group <= word) pass = shrink<2, false, Method, Bits>;
    if constexpr (lane == 1) {
      if (group == word) pass = shrink<4, false, Method, Bits>;
    }
  } else if (whole == 1) {
    pass = shrink<1, true, Method, Bits>;
  }
  group /= whole;
  if (group == lane) return pass(method, results, from, registers, flip);
  pass(method, room, from, registers * (group / lane), 0);
  reduce_groups(method.later(), results, room, group, registers, room, flip);
}

// Loads the register that ends with a row. Its first lanes may belong to earlier rows, or hold anything.
class RowEnds {
 public:
  WEFT_FUSED RowEnds(const ValueRows& rows, Index bytes) : values_(rows.values), before_(register_bytes - bytes) {
    if (simd::has_masked_moves || before_ <= 0) return;
    const Index extent = smaller<Index>((rows.rows - 1) * rows.row_bytes + bytes, register_bytes);
    __builtin_memcpy(head_ + register_bytes, values_, static_cast<std::size_t>(extent));
  }

  template <class T>
  [[nodiscard]] WEFT_FUSED Reg<T> at(Index offset) const {
    if constexpr (simd::has_masked_moves) {
      const auto address = reinterpret_cast<std::intptr_t>(values_) + offset - before_;
      return simd::as<T>(
          simd::load_masked(reinterpret_cast<const void*>(address), ~u64{0} << larger<Index>(before_, 0)));
    } else {
      return get<Reg<T>>((offset < before_ ? head_ + register_bytes : values_) + (offset - before_));
    }
  }

 private:
  const std::byte* values_;
  Index before_;
  std::byte head_[simd::has_masked_moves ? 1 : 2 * register_bytes] = {};
};

template <class Method>
inline constexpr int rows_together = smaller(4, simd::width<WordOf<Method>>);

// Makes a register of each few rows from `first` on. The last row stands for any after it.
template <class Method>
[[gnu::noinline]] void group_rows(Method method, std::byte* to, const ValueRows& given, Index first, Index registers) {
  using T = typename Method::Value;
  constexpr int together = rows_together<Method>;
  const ValueRows rows = given;
  const Index bytes = rows.count * size_of<T>;
  const Index body = (bytes - 1) & -Index{register_bytes};
  const RowEnds ends(rows, bytes);
  using M = simd::MaskLane<T>;
  const auto is_early =
      simd::tabulate<M>([](int lane) { return lane; }) < static_cast<M>((register_bytes - bytes + body) / size_of<T>);
  const auto kept = simd::opaque(~is_early);
  const auto filler = simd::opaque(is_early & simd::as<M>(method.neutral()));
  const Index last = (rows.rows - 1) * rows.row_bytes;
  for (Index next = first * rows.row_bytes; registers > 0; --registers, to += register_bytes) {
    Index offsets[together];
    Reg<typename Method::Lane> totals[together];
    WEFT_UNROLL
    for (int k = 0; k < together; ++k, next += rows.row_bytes) {
      offsets[k] = smaller(next, last);
      totals[k] = method.lifted(simd::as<T>((ends.at<M>(offsets[k]) & kept) | filler));
    }
    for (Index i = 0; i < body; i += register_bytes) {
      WEFT_UNROLL
      for (int k = 0; k < together; ++k)
        totals[k] = Method::combined(totals[k], method.lifted(get<Reg<T>>(rows.values + i + offsets[k])));
    }
    put(to, shrunk<Method, together, true>([&](int k) WEFT_FUSED_LAMBDA { return totals[k]; }));
  }
}

// Pixels of three, as whole registers of results.
template <class Method>
void reduce_triples(Method method, std::byte* results, const std::byte* values, Index rows) {
  using T = typename Method::Value;
  cover(rows, lanes<T>, [=](Index i) WEFT_FUSED_LAMBDA {
    const auto* const pixels = reinterpret_cast<const simd::BitsLane<T>*>(values) + 3 * i;
    const auto at = [&](auto k) WEFT_FUSED_LAMBDA {
      return method.lifted(simd::as<T>(simd::load_channel<k>(simd::Channels<3>{}, pixels)));
    };
    put(results + i * size_of<T>,
        method.flipped(Method::combined(Method::combined(at(Count<0>{}), at(Count<1>{})), at(Count<2>{}))));
  });
}

template <class Method>
[[gnu::noinline]] void reduce_rows(Method method, std::byte* results, const ValueRows& rows) {
  using L = typename Method::Lane;
  constexpr Index room_bytes = 4 << 10;
  const Index bytes = rows.count * size_of<typename Method::Value>;
  const bool is_dense = rows.row_bytes == bytes && rows.rows >= lanes<L>;
  if constexpr (requires { method.flipped(Reg<L>{}); }) {
    if (is_dense && rows.count == 3) return reduce_triples(method, results, rows.values, rows.rows);
  }
  alignas(cache_line) std::byte room[room_bytes];
  const bool is_grouped = is_dense && (bytes & (bytes - 1)) == 0 && bytes >= size_of<L> && bytes <= register_bytes;
  const Index group = is_grouped ? bytes : register_bytes / rows_together<Method>;
  // In registers of results.
  const Index most = room_bytes / (group * lanes<L>);
  for (Index first = 0; first < rows.rows;) {
    first = larger<Index>(smaller(first, rows.rows - lanes<L>), 0);
    const Index registers = larger<Index>(smaller((rows.rows - first) / lanes<L>, most), 1);
    std::byte* const to = rows.rows < lanes<L> ? room : results + first * size_of<L>;
    if (is_grouped) {
      reduce_groups(method, to, rows.values + first * bytes, group, registers, room, method.flip);
    } else {
      group_rows(method, room, rows, first, registers * (lanes<L> / rows_together<Method>));
      reduce_groups(method.later(), to, room, group, registers, room, method.flip);
    }
    first += registers * lanes<L>;
  }
  if (rows.rows < lanes<L>) __builtin_memcpy(results, room, static_cast<std::size_t>(rows.rows) * sizeof(L));
}

template <class T>
void extremes_of_rows(std::byte* results, const ValueRows& rows, bool least) {
  // These are the signs that SSE2 compares.
  using L = std::conditional_t<Real<T>, T, std::conditional_t<sizeof(T) == 1, u8, simd::MaskLane<T>>>;
  using Bits = simd::BitsLane<T>;
  constexpr Bits sign = Bits{1} << (bits_of<T> - 1);
  constexpr Bits to_lane = std::same_as<L, T> ? 0 : sign;
  constexpr auto reversed = static_cast<Bits>(Real<T> ? sign : ~to_lane);
  reduce_rows(Greatest<L>{least ? reversed : to_lane}, results, rows);
}

template <class T, class Total>
void sums_of_rows(std::byte* results, const ValueRows& rows) {
  reduce_rows(Summing<std::conditional_t<sizeof(T) == sizeof(Total), Total, T>, Total>{}, results, rows);
}

// A row is searched from its end, which takes no branch that depends on the values.
template <class T>
void places_in_rows(std::byte* results, const ValueRows& given, const std::byte* extremes) {
  const ValueRows rows = given;
  const Index bytes = rows.count * size_of<T>;
  const Index body = (bytes - 1) & -Index{register_bytes};
  const Index early = (register_bytes - bytes + body) * simd::mask_bits_per_byte;
  const RowEnds ends(rows, bytes);
  for (Index y = 0, offset = 0; y < rows.rows; ++y, offset += rows.row_bytes) {
    const Reg<T> wanted = simd::splat(get<T>(extremes + y * size_of<T>));
    const auto matches = [&](Reg<T> values) WEFT_FUSED_LAMBDA {
      if constexpr (Real<T>)
        return simd::mask_bits(simd::as<u8>(simd::equal(values, wanted) | ~simd::equal(values, values)));
      return simd::mask_bits(simd::as<u8>(simd::equal(values, wanted)));
    };
    u64 found = matches(ends.at<T>(offset)) >> early;
    Index start = body;
    for (Index i = body - register_bytes; i >= 0; i -= register_bytes) {
      const u64 here = matches(get<Reg<T>>(rows.values + offset + i));
      const u64 is_here = here != 0 ? ~u64{0} : 0;
      found = here | (found & ~is_here);
      start ^= (start ^ i) & static_cast<Index>(is_here);
    }
    // Some bit is set, unless another thread has changed the row.
    const Index byte = start + __builtin_ctzll(found | u64{1} << 63) / simd::mask_bits_per_byte;
    put(results + y * size_of<u32>, static_cast<u32>(static_cast<u64>(byte) / sizeof(T)));
  }
}

template <class T>
consteval RowRoutines::OfLane row_routines() {
  RowRoutines::OfLane routines{};
  if constexpr (!std::same_as<T, Big>) {
    routines.extremes = extremes_of_rows<T>;
    routines.places = places_in_rows<WrappingLane<T>>;
    if constexpr (Integer<T> && sizeof(T) <= 4) routines.sums[0] = sums_of_rows<T, u32>;
    if constexpr (Integer<T> && sizeof(T) >= 4) routines.sums[1] = sums_of_rows<T, u64>;
  }
  return routines;
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
