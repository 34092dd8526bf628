// Filters of a few taps. Their count is a constant of the loop, and taps and addresses stay in registers.
#pragma once

#include <weft/simd/blocks.hpp>
#include <weft/simd/floating.hpp>

#include "rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

inline constexpr int most_short_taps = 9;

// NEON multiplies integers slowly, and does better by terms.
template <class T>
inline constexpr bool has_short_filters = Real<T> || (simd::on_x86 && OneOf<T, u16, u32>);

// Calls visit(i) for pieces of `Unit` that cover a row, the last of which may overlap.
template <Index Unit, class Visitor>
WEFT_FUSED void cover_quickly(Index length, const Visitor& visit) {
  for (Index i = 0, end = length;; i = length - Unit) {
    do {
      visit(i);
      i += Unit;
    } while (i + Unit <= end);
    if (i == end) return;
  }
}

template <class T, int... K>
void filter_with_count(const Filter& filter, const Cursor& to, const Cursor& from, Index length, Index rows) {
  constexpr int registers = 4;
  const Reg<T> taps[] = {simd::splat(get<T>(static_cast<const T*>(filter.taps) + K))...};
  const Index offsets[] = {filter.offsets[K]...};
  for_each_row(to, from, rows, [&](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    const std::byte* const samples[] = {in + offsets[K]...};
    cover_quickly<registers * register_bytes>(length * size_of<T>, [&](Index i) WEFT_FUSED_LAMBDA {
      Reg<T> sums[registers];
      const auto add_tap = [&]<int Tap>(Count<Tap> /*tap*/) WEFT_FUSED_LAMBDA {
        WEFT_UNROLL
        for (int n = 0; n < registers; ++n) {
          const auto x = get<Reg<T>>(samples[Tap] + i + n * register_bytes);
          sums[n] = Tap == 0 ? simd::multiply(x, taps[Tap]) : sums[n] + simd::multiply(x, taps[Tap]);
        }
      };
      (add_tap(Count<K>{}), ...);
      WEFT_UNROLL
      for (int n = 0; n < registers; ++n) put(out + i + n * register_bytes, sums[n]);
    });
  });
}

template <class T, int... K>
consteval FilterRoutines::Apply short_routine(std::integer_sequence<int, K...> /*taps*/) {
  return filter_with_count<T, K...>;
}

template <class T, int... Less>
FilterRoutines::Apply short_routine_for(int count, std::integer_sequence<int, Less...> /*counts*/) {
  static constexpr FilterRoutines::Apply routines[] = {short_routine<T>(simd::Upto<Less + 2>())...};
  return routines[count - 2];
}

// False, with nothing done, for any other filter.
template <class T>
bool filter_short(const Filter& filter, const Cursor& to, const Cursor& from, Index length, Index rows) {
  if (filter.continues || length < 4 * lanes<T> || filter.count > (Real<T> ? 1 : 3) * most_short_taps) return false;
  constexpr simd::Upto<most_short_taps - 1> counts;
  T taps[3 * most_short_taps];
  Index offsets[3 * most_short_taps];
  int count = 0;
  for (int k = 0; k < filter.count; ++k) {
    const T tap = taps[count] = get<T>(static_cast<const T*>(filter.taps) + k);
    offsets[count] = filter.offsets[k];
    // A float's zero cannot be left out: it turns infinity into NaN.
    count += Real<T> || tap != 0 ? 1 : 0;
  }
  if (count < 2 || count > most_short_taps) return false;
  short_routine_for<T>(count, counts)({taps, offsets, count, false}, to, from, length, rows);
  return true;
}

// x86 multiplies two unsigned bytes by two signed ones and adds the products, in one instruction.
struct BytePair {
  Index a, b;
  u32 weights;  // twice, as x86 broadcasts 32 bits fastest
};

// With no Pairs, it takes any count of them from memory.
template <class Sample, int Registers, int... Pairs>
void filter_pairs(const BytePair* given, int count, const Cursor& to, const Cursor& from, Index length, Index rows) {
  constexpr int unit = Registers * simd::width<Sample>;
  [[maybe_unused]] const BytePair pairs[] = {given[Pairs]..., {}};
  [[maybe_unused]] const Reg<i8> weights[] = {simd::as<i8>(simd::splat(given[Pairs].weights))..., {}};
  for_each_row(to, from, rows, [&](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    cover_quickly<unit>(length, [&](Index i) WEFT_FUSED_LAMBDA {
      const auto products = [&](const BytePair& pair, Reg<i8> by) WEFT_FUSED_LAMBDA {
        const auto bytes = [&](Index offset) WEFT_FUSED_LAMBDA {
          return simd::map(WEFT_CALL(simd::opaque), simd::load<Sample, unit>(in + offset + i));
        };
        return simd::map(
            [&](auto x)
                WEFT_FUSED_LAMBDA { return simd::bits(simd::multiply_add_byte_pairs(simd::as<Sample>(x), by)); },
            simd::zip_in_blocks(bytes(pair.a), bytes(pair.b)));
      };
      simd::Pack<u16, unit> sums = {};
      ((sums = simd::map(WEFT_CALL(simd::add), sums, products(pairs[Pairs], weights[Pairs]))), ...);
      for (int k = 0; sizeof...(Pairs) == 0 && k < count; ++k) {
        sums = simd::map(WEFT_CALL(simd::add), sums, products(given[k], simd::as<i8>(simd::splat(given[k].weights))));
      }
      simd::store(out + i * size_of<u16>, simd::blocks_in_order(sums));
    });
  });
}

// The instruction saturates, so each pair of taps must be small. False, with nothing done, if not.
template <class Sample>
bool filter_byte_pairs(const Filter& filter, const Cursor& to, const Cursor& from, Index length, Index rows) {
  if (filter.continues || length < lanes<Sample>) return false;
  BytePair pairs[most_taps / 2];
  int count = 0;
  int waiting = 0;
  for (int k = 0; k < filter.count; ++k) {
    const int tap = get<i16>(static_cast<const i16*>(filter.taps) + k);
    if (tap == 0) continue;
    if (tap < lowest<i8> || tap > highest<i8> || tap + waiting < -128 || tap + waiting > 128) return false;
    BytePair& pair = pairs[waiting == 0 ? count++ : count - 1];
    pair.b = filter.offsets[k];
    if (waiting == 0) pair.a = pair.b;
    pair.weights =
        waiting == 0 ? static_cast<u8>(tap) * 0x00010001U : pair.weights | static_cast<u8>(tap) * 0x01000100U;
    waiting = waiting == 0 ? tap : 0;
  }
  (length < 2 * lanes<Sample> ? filter_pairs<Sample, 1>
   : count == 1               ? filter_pairs<Sample, 2, 0>
   : count == 2               ? filter_pairs<Sample, 2, 0, 1>
   : count == 3               ? filter_pairs<Sample, 2, 0, 1, 2>
   : count == 4               ? filter_pairs<Sample, 2, 0, 1, 2, 3>
                              : filter_pairs<Sample, 2>)(pairs, count, to, from, length, rows);
  return true;
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
