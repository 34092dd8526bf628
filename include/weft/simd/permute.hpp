// Loads of elements that are not adjacent, by permutes whose indices are known only at run time.
#pragma once

#include <weft/runtime/rearrange.hpp>
#include <weft/simd/int24.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

inline constexpr bool has_permutes = on_neon || (on_x86 && shuffles_bytes);

// Elsewhere, to load a register again costs less than to copy it.
inline constexpr bool copies_registers_freely = on_x86;

consteval Permute permute_for(std::size_t element_bytes) {
  if (register_bytes == 64 && (element_bytes > 1 || permutes_bytes)) return Permute::Pairs;
  return register_bytes == 32 && element_bytes > 2 ? Permute::Words : Permute::Bytes;
}

// The lane in which an element is moved, and the element that stands for all of its size, so that they share code.
template <class T>
using MovedLane = IntegerOf<sizeof(T) == 3 ? 32 : 8 * sizeof(T), false>;
template <class T>
using Moved = std::conditional_t<sizeof(T) == 3, int24, MovedLane<T>>;

template <Permute How>
struct PermuteTag {};

// permuted() moves the lanes of a block's first load, and merged() adds those of a later one. T is a lane.
#if defined(WEFT_NEON)
WEFT_FUSED Reg<u8> permuted(PermuteTag<Permute::Bytes> /*how*/, Reg<u8> loaded, Reg<u8> indices) {
  return vqtbl1q_u8(loaded, indices);
}
#elif defined(WEFT_X86) && defined(__SSSE3__)
WEFT_FUSED Reg<u8> permuted(PermuteTag<Permute::Bytes> /*how*/, Reg<u8> loaded, Reg<u8> indices) {
  return as<u8>(WEFT_MM(shuffle_epi8)(raw(loaded), raw(indices)));
}
#endif

template <class T, class V>
WEFT_FUSED V merged(PermuteTag<Permute::Bytes> how, V earlier, V loaded, V indices) {
  return earlier | permuted(how, loaded, indices);
}

// The low byte of each lane of 32 bits is permuted, and the others are 0.
template <class V>
WEFT_FUSED V widened(PermuteTag<Permute::Bytes> how, V loaded, V indices) {
  return permuted(how, loaded, indices);
}

#if defined(WEFT_X86) && WEFT_REGISTER_BYTES == 32
WEFT_FUSED Reg<u8> permuted(PermuteTag<Permute::Words> /*how*/, Reg<u8> loaded, Reg<u8> indices) {
  return as<u8>(_mm256_permutevar8x32_epi32(raw(loaded), raw(indices)));
}
template <class T>
WEFT_FUSED Reg<u8> merged(PermuteTag<Permute::Words> how, Reg<u8> earlier, Reg<u8> loaded, Reg<u8> indices) {
  return as<u8>(_mm256_blendv_ps(as<float>(permuted(how, loaded, indices)), as<float>(earlier), as<float>(indices)));
}
#elif defined(WEFT_X86) && WEFT_REGISTER_BYTES == 64
// The first merge moves the lanes of both its loads.
WEFT_FUSED Reg<u8> permuted(PermuteTag<Permute::Pairs> /*how*/, Reg<u8> loaded, Reg<u8> /*indices*/) { return loaded; }
template <class T, class V>
WEFT_FUSED V merged(PermuteTag<Permute::Pairs> /*how*/, V earlier, V loaded, V indices) {
  if constexpr (sizeof(T) == 1) {
    return as<u8>(_mm512_permutex2var_epi8(raw(earlier), raw(indices), raw(loaded)));
  } else if constexpr (sizeof(T) == 2) {
    return as<u8>(_mm512_permutex2var_epi16(raw(earlier), raw(indices), raw(loaded)));
  } else {
    return as<u8>(_mm512_permutex2var_epi32(raw(earlier), raw(indices), raw(loaded)));
  }
}
template <class V>
WEFT_FUSED V widened(PermuteTag<Permute::Pairs> /*how*/, V loaded, V indices) {
  // Clang would turn a mask that it knows into another instruction.
  __mmask64 low_bytes_only = 0x1111111111111111;
  asm("" : "+k"(low_bytes_only));
  return as<u8>(_mm512_maskz_permutexvar_epi8(low_bytes_only, raw(indices), raw(loaded)));
}
#endif

#if defined(WEFT_X86) && WEFT_REGISTER_BYTES > 16
WEFT_FUSED Reg<u8> load_and_join(const auto* from, const auto& start) {
  const auto pair = [&](int i) WEFT_FUSED_LAMBDA {
    return _mm256_set_m128i(load_bytes<16>(from + start[i + 1]), load_bytes<16>(from + start[i]));
  };
#if WEFT_REGISTER_BYTES == 64
  return as<u8>(join(pair(0), pair(2)));
#else
  return as<u8>(pair(0));
#endif
}
#endif

// A register whose block i starts at element start[i].
template <int Blocks, class T>
WEFT_FUSED Reg<u8> load_blocks(const T* from, const auto& start) {
  if constexpr (std::same_as<T, int24>) {
    return as<u8>(unpack_int24<width<i32>, 0>(from + start[0]));
  } else if constexpr (Blocks == 1) {
    return load_register<u8>(from + start[0]);
  } else {
    return load_and_join(from, start);
  }
}

// T is a Moved type.
template <class T, int N, int... I>
WEFT_LEVEL auto load_permuted(const Feed& feed, const Phase& phase, const std::byte* first,
                              std::integer_sequence<int, I...> /*registers*/) {
  using L = MovedLane<T>;
  constexpr Permute permute = permute_for(sizeof(T));
  constexpr PermuteTag<permute> how;
  constexpr int blocks = register_bytes / bytes_in_block(permute);
  Reg<u8> found[] = {permuted(how, load_blocks<blocks>(recast<const T>(first), phase.blocks + I * blocks),
                              load_register<u8>(phase.indices + I * register_bytes))...};
  const auto merge = [&](int k) WEFT_FUSED_LAMBDA {
    const T* const from = recast<const T>(first + feed.apart[k]);
    const u8* const indices = phase.indices + k * bytes_of_indices(permute, sizeof(L));
    ((found[I] = merged<L>(how, found[I], load_blocks<blocks>(from, phase.blocks + I * blocks),
                           load_register<u8>(indices + I * register_bytes))),
     ...);
  };
  if constexpr (sizeof...(I) == 1) {
    // The loop would cost as much as its body.
    WEFT_UNROLL
    for (int k = 1; k < longest_period; ++k) {
      if (k >= feed.loads) break;
      merge(k);
    }
  } else {
    for (int k = 1; k < feed.loads; ++k) merge(k);
  }
  return Pack<L, N>{{as<L>(found[I])...}};
}

// Whole registers of bytes, `step` apart, as lanes of 32 bits. Each block then takes only one load. In the second
// half those reach back from their last element, so that none passes the end.
template <int N, class Byte>
WEFT_LEVEL Pack<u32, N> load_widening(const Byte* first, Index step, const u8* indices) {
  constexpr Permute permute = permute_for(sizeof(Byte));
  constexpr int blocks = register_bytes / bytes_in_block(permute);
  constexpr int half_count = Pack<u32, N>::count / 2;
  const Index apart = step * (width<u32> / blocks);
  const Byte* const later = first + (half_count * blocks + 1) * apart - step + 1 - bytes_in_block(permute);
  return generate<N>([&](int i) WEFT_FUSED_LAMBDA {
    const Index block = Index{i} % half_count * blocks;
    const Index starts[] = {block * apart, (block + 1) * apart, (block + 2) * apart, (block + 3) * apart};
    return as<u32>(widened(PermuteTag<permute>{}, load_blocks<blocks>(i < half_count ? first : later, starts),
                           load_register<u8>(indices + Index{i} / half_count * 64)));
  });
}

template <class To, int N, class T>
WEFT_FUSED Pack<To, N> load_adjacent(const T* from) {
  if constexpr (std::same_as<T, int24>) {
    return load_int24<N>(from);
  } else {
    return load_as<To, N>(from);
  }
}

// The address of one phase of a feed that may have loads, or else may be uniform.
template <class T, bool MayPermute>
struct Fed {
  const Feed& feed;
  const Phase& phase;
  Index position;

  [[nodiscard]] WEFT_FUSED T* first() const { return recast<T>(phase.first + position * feed.step); }
  template <class To, int N>
  [[nodiscard]] WEFT_FUSED Pack<To, N> load() const {
    return load_fed<To, N>(*this);
  }
};

// N is whole registers of T, here and below.
template <class To, int N, class T>
WEFT_LEVEL Pack<To, N> load_fed(Fed<T, false> from) {
  const T* const uniform = recast<T>(from.phase.first);
  if constexpr (sizeof(To) < sizeof(T)) {
    if (from.feed.is_uniform) return convert<To>(repeated<N>(load_register<T>(uniform)));
  } else if constexpr (N > width<To>) {
    if (__builtin_expect(from.feed.is_uniform, true)) return repeated<N>(load_adjacent<To, width<To>, T>(uniform)[0]);
  }
  return load_adjacent<To, N, T>(from.first());
}

template <class To, int N, class T>
WEFT_LEVEL Pack<To, N> load_fed(Fed<T, true> from) {
  const T* const first = from.first();
  if (from.feed.loads == 0) return load_adjacent<To, N>(first);
  if constexpr (std::same_as<T, u8> && sizeof(To) == 4) {
    if (from.feed.widening != nullptr) return as<To>(load_widening<N>(first, from.feed.loads, from.feed.widening));
  }
  auto lanes = load_permuted<Moved<T>, N>(from.feed, from.phase, recast<const std::byte>(first),
                                          Upto<N / width<MovedLane<T>>>());
  if constexpr (std::same_as<T, int24>) {
    return as<To>(lanes);
  } else if constexpr (ShortFloat<T>) {
    return decode<T>(lanes);
  } else {
    return convert<To>(as<T>(lanes));
  }
}

}  // namespace weft::detail::inline WEFT_ISA::simd
