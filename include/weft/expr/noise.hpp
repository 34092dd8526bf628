// Uniform noise that is a function of a seed and a position.
#pragma once

#include <weft/expr/arithmetic.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// (key, position)
struct Noise {};

// SplitMix64's first output, so that neighbouring seeds give unrelated keys.
WEFT_FUSED u64 noise_key(u64 seed) {
  u64 key = seed + 0x9e3779b97f4a7c15U;
  key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9U;
  key = (key ^ key >> 27) * 0x94d049bb133111ebU;
  return key ^ key >> 31;
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <class Seed, Expression X>
  requires(std::integral<Seed> || detail::is_constant<Seed>)
WEFT_FUSED auto noise(Seed seed, X&& position) {
  using namespace detail;
  return on_integers<Noise, float>(Given<u64>{noise_key(static_cast<u64>(+node_of(seed).value))},
                                   node_of(static_cast<X&&>(position)));
}

}  // namespace WEFT_ISA
}  // namespace weft
