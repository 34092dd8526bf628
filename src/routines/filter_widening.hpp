// Filters of int16 samples whose sums need 32 or 64 bits.
#pragma once

#include <weft/simd/blocks.hpp>

#include "../cpu.hpp"
#include "filter.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// The ways from one register of int16 samples to two of sums. Each adds `taps` taps a call, and may keep its sums in
// an order of its own until `ordered`.
struct Sums {
  Reg<i32> first, second;
};

struct OneTap {
  static constexpr int taps = 1;
  WEFT_FUSED static Sums add(Sums sums, const std::byte* a, const std::byte* /*b*/, const i16* tap) {
    return {simd::add(sums.first, simd::multiply_wide_low(get<Reg<i16>>(a), simd::splat(*tap))),
            simd::add(sums.second, simd::multiply_wide_high(get<Reg<i16>>(a), simd::splat(*tap)))};
  }
  WEFT_FUSED static Sums ordered(Sums sums) { return sums; }
};

WEFT_FUSED Reg<i16> repeated_pair(u32 pair) { return simd::as<i16>(simd::splat(pair)); }
WEFT_FUSED Reg<i32> add_products(Reg<i32> sums, Reg<i16> samples, u32 pair) {
  return simd::add(sums, simd::multiply_add_pairs(samples, repeated_pair(pair)));
}

// Any two taps, whose samples are zipped into pairs within each 16 bytes.
struct DistantTaps {
  static constexpr int taps = 2;
  WEFT_FUSED static Sums add_zipped(Sums sums, Reg<i16> a, Reg<i16> b, u32 pair) {
    return {add_products(sums.first, simd::as<i16>(simd::zip_in_blocks<0>(a, b)), pair),
            add_products(sums.second, simd::as<i16>(simd::zip_in_blocks<1>(a, b)), pair)};
  }
  WEFT_FUSED static Sums add(Sums sums, const std::byte* a, const std::byte* b, const i16* tap) {
    return add_zipped(sums, get<Reg<i16>>(a), get<Reg<i16>>(b), get<u32>(tap));
  }
  WEFT_FUSED static Sums add_last(Sums sums, const std::byte* a, u32 tap) {
    return add_zipped(sums, get<Reg<i16>>(a), Reg<i16>{}, tap);
  }
  WEFT_FUSED static Sums ordered(Sums sums) {
    const auto in_order = simd::blocks_in_order(simd::Pack<i32, simd::width<i16>>{{sums.first, sums.second}});
    return {in_order.reg[0], in_order.reg[1]};
  }
};

template <class Method, int N>
WEFT_FUSED void add_taps(Method /*method*/, Sums (&sums)[N], const Filter& filter, const std::byte* from) {
  const auto* const taps = static_cast<const i16*>(filter.taps);
  Index k = 0;
  for (; k + Method::taps <= filter.count; k += Method::taps) {
    const std::byte* const a = from + filter.offsets[k];
    const std::byte* const b = from + filter.offsets[k + Method::taps - 1];
    WEFT_UNROLL
    for (int n = 0; n < N; ++n)
      sums[n] = Method::add(sums[n], a + n * register_bytes, b + n * register_bytes, taps + k);
  }
  if constexpr (Method::taps == 2) {
    if (k < filter.count) {
      const std::byte* const a = from + filter.offsets[k];
      WEFT_UNROLL
      for (int n = 0; n < N; ++n)
        sums[n] = Method::add_last(sums[n], a + n * register_bytes, static_cast<u16>(taps[k]));
    }
  }
}

// The samples of two or more adjacent taps already lie in pairs. One load serves the even results with taps k and k +
// 1, and the odd results with taps k - 1 and k.
template <bool Vnni>
struct AdjacentTaps {
  WEFT_FUSED static Reg<i32> add(Reg<i32> sums, Reg<i16> samples, u32 pair) {
    if constexpr (Vnni) return simd::accumulate_pairs_by_vnni(sums, samples, repeated_pair(pair));
    return add_products(sums, samples, pair);
  }
  WEFT_FUSED static Sums ordered(Sums sums) {
    return {simd::zip_low(sums.first, sums.second), simd::zip_high(sums.first, sums.second)};
  }
};

template <bool Vnni, int N>
WEFT_FUSED void add_taps(AdjacentTaps<Vnni> method, Sums (&sums)[N], const Filter& filter, const std::byte* from) {
  const auto* const taps = static_cast<const i16*>(filter.taps);
  const auto take = [&](Index k, auto even, u32 odd) WEFT_FUSED_LAMBDA {
    WEFT_UNROLL
    for (int n = 0; n < N; ++n) {
      const auto samples =
          simd::opaque(get<Reg<i16>>(from + filter.offsets[0] + k * size_of<i16> + n * register_bytes));
      if constexpr (Integer<decltype(even)>) sums[n].first = method.add(sums[n].first, samples, even);
      sums[n].second = method.add(sums[n].second, samples, odd);
    }
  };
  const Index last = filter.count - 1;
  take(0, get<u32>(taps), get<u32>(taps) << 16);
  for (Index k = 2; k < last; k += 2) take(k, get<u32>(taps + k), get<u32>(taps + k - 1));
  const u32 last_tap = static_cast<u16>(taps[last]);
  last % 2 == 0 ? take(last, last_tap, get<u32>(taps + last - 1)) : take(last, nullptr, last_tap << 16);
}

template <class Method, int N>
WEFT_FUSED void widen_registers(const Filter& filter, std::byte* to, const std::byte* from) {
  Sums sums[N];
  WEFT_UNROLL
  for (int n = 0; n < N; ++n) sums[n] = Sums{};
  add_taps(Method{}, sums, filter, from);
  WEFT_UNROLL
  for (int n = 0; n < N; ++n) sums[n] = Method::ordered(sums[n]);
  if (filter.continues) {
    WEFT_UNROLL
    for (int n = 0; n < N; ++n) {
      sums[n] = {simd::add(sums[n].first, get<Reg<i32>>(to + 2 * n * register_bytes)),
                 simd::add(sums[n].second, get<Reg<i32>>(to + (2 * n + 1) * register_bytes))};
    }
  }
  WEFT_UNROLL
  for (int n = 0; n < N; ++n) {
    put(to + 2 * n * register_bytes, sums[n].first);
    put(to + (2 * n + 1) * register_bytes, sums[n].second);
  }
}

template <class Method>
void widen_rows(Filter filter, const Cursor& to, const Cursor& from, Index length, Index rows) {
  for_each_row(to, from, rows, [&](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    if (length < lanes<i16>) return filter_each<u32, i16>(filter, out, in, length);
    constexpr int most = simd::on_neon ? 8 : 4;
    cover_totals<most, lanes<i16>, size_of<i32>>(out, length, filter.continues, [&](auto n, Index i) WEFT_FUSED_LAMBDA {
      widen_registers<Method, n>(filter, out + i * size_of<i32>, in + i * size_of<i16>);
    });
  });
}

[[gnu::noinline]] inline void filter_widening(const Filter& filter, const Cursor& to, const Cursor& from, Index length,
                                              Index rows) {
  if constexpr (simd::on_x86) {
    int adjacent = 1;
    while (adjacent < filter.count && filter.offsets[adjacent] == filter.offsets[0] + adjacent * size_of<i16>)
      ++adjacent;
    if (adjacent < larger(filter.count, 2)) return widen_rows<DistantTaps>(filter, to, from, length, rows);
    constexpr bool wide = register_bytes == 64;
    (wide && cpu_has_vnni() ? widen_rows<AdjacentTaps<wide>> : widen_rows<AdjacentTaps<false>>)(filter, to, from,
                                                                                                length, rows);
  } else {
    widen_rows<OneTap>(filter, to, from, length, rows);
  }
}

// The taps' high and low bytes make two filters whose sums fit 32 bits, and those beat one with 64-bit products.
inline void filter_widening_twice(const Filter& filter, const Cursor& to, const Cursor& from, Index length,
                                  Index rows) {
  static_assert(most_taps * 255 * 32768 <= highest<i32>);
  i16 high_taps[most_taps];
  i16 low_taps[most_taps];
  for (int k = 0; k < filter.count; ++k) {
    const i16 tap = static_cast<const i16*>(filter.taps)[k];
    high_taps[k] = static_cast<i16>(tap >> 8);
    low_taps[k] = static_cast<i16>(tap & 0xff);
  }
  constexpr Index piece = 256;
  constexpr int unit = simd::width<i32>;
  alignas(Reg<i32>) i32 high[piece];
  alignas(Reg<i32>) i32 low[piece];
  for (Index row = 0; row < rows; ++row) {
    for (Index first = 0; first < length; first += piece) {
      const Index count = smaller(piece, length - first);
      const Cursor samples{from.data + row * from.row_bytes + first * size_of<i16>, 0, 0};
      filter_widening({high_taps, filter.offsets, filter.count, false}, {reinterpret_cast<std::byte*>(high), 0, 0},
                      samples, count, 1);
      filter_widening({low_taps, filter.offsets, filter.count, false}, {reinterpret_cast<std::byte*>(low), 0, 0},
                      samples, count, 1);
      std::byte* out = to.data + row * to.row_bytes + first * size_of<i64>;
      Index i = 0;
      for (; i + unit <= count; i += unit, out += unit * size_of<i64>) {
        const auto before = filter.continues ? simd::load<u64, unit>(out) : simd::Pack<u64, unit>{};
        simd::store(out, simd::map([](auto sum, auto a, auto b) WEFT_FUSED_LAMBDA { return sum + (a << 8) + b; },
                                   before, simd::load_as<u64, unit>(high + i), simd::load_as<u64, unit>(low + i)));
      }
      for (; i < count; ++i, out += size_of<i64>) {
        put(out, (filter.continues ? get<u64>(out) : 0) + static_cast<u64>(i64{high[i]} * 256 + low[i]));
      }
    }
  }
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
