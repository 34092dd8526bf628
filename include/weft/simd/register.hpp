// One vector register, as the compiler's own vector type, which intrinsics and xsimd both accept.
#pragma once

#include <type_traits>
#include <utility>
#include <weft/core/big.hpp>
#include <weft/core/config.hpp>
#include <weft/core/element.hpp>
#include <weft/core/policy.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

inline constexpr int register_bytes = WEFT_REGISTER_BYTES;

template <class T>
struct Register {
  using type [[gnu::vector_size(WEFT_REGISTER_BYTES)]] = T;
};
// Steps wider than 64 bits run through the same code, one element to a register.
template <>
struct Register<Big> {
  using type = Big;
};
template <class T>
using Reg = typename Register<T>::type;

template <class V>
struct Lane {
  using type = std::remove_cvref_t<decltype(std::declval<V>()[0])>;
};
template <>
struct Lane<Big> {
  using type = Big;
};
template <class V>
using LaneOf = typename Lane<V>::type;

template <class T>
inline constexpr int width = register_bytes / static_cast<int>(sizeof(T));
template <>
inline constexpr int width<Big> = 1;

template <class T, bool Signed>
struct IntegerLane {
  using type = IntegerOf<bits_of<T>, Signed>;
};
template <bool Signed>
struct IntegerLane<Big, Signed> {
  using type = Big;
};
// A mask has all bits of a lane set or clear.
template <class T>
using MaskLane = typename IntegerLane<T, true>::type;
template <class T>
using BitsLane = typename IntegerLane<T, false>::type;
template <class V>
using MaskOf = Reg<MaskLane<LaneOf<V>>>;

// Tags that pick an overload: by result type, by rounding, and by the channels in a pixel.
template <class T>
struct As {};
template <Mode M>
struct ModeTag {};
template <int Count>
struct Channels {};

// The same bits as other lanes.
template <class T, class V>
WEFT_FUSED Reg<T> as(V v) {
  return (Reg<T>)v;
}
template <class V>
WEFT_FUSED auto bits(V v) {
  return as<BitsLane<LaneOf<V>>>(v);
}

template <class T>
WEFT_FUSED Reg<T> splat(T value) {
  if constexpr (Real<T>) {
    return as<T>(splat(__builtin_bit_cast(BitsLane<T>, value)));
  } else {
    return value | Reg<T>{};
  }
}

// Hides a value's origin, so that the compiler cannot contract, reassociate or strength-reduce across it.
template <class V>
WEFT_FUSED V opaque(V v) {
#if defined(__x86_64__)
  asm("" : "+v"(v));
#elif defined(__aarch64__)
  asm("" : "+w"(v));
#else
  asm("" : "+m"(v));
#endif
  return v;
}

// The same for an address, so that nothing is read through it ahead of this place.
template <class T>
WEFT_FUSED T* known_late(T* address) {
  asm volatile("" : "+r"(address));
  return address;
}

template <int Count>
using Upto = std::make_integer_sequence<int, Count>;

template <class T, class Rule, int... I>
WEFT_FUSED Reg<T> tabulate(std::integer_sequence<int, I...> /*lanes*/) {
  constexpr Reg<T> table = {static_cast<T>(Rule{}(I))...};
  return table;
}
// Lane i is rule(i), worked out at compile time.
template <class T, class Rule>
WEFT_FUSED Reg<T> tabulate(Rule /*rule*/) {
  return tabulate<T, Rule>(Upto<width<T>>());
}

template <class Rule, class V, int... I>
WEFT_FUSED V shuffle(V a, V b, std::integer_sequence<int, I...> /*lanes*/) {
  return __builtin_shufflevector(a, b, Rule{}(I)...);
}
// Lane i is lane rule(i) of a followed by b.
template <class V, class Rule>
WEFT_FUSED V shuffle(V a, V b, Rule /*rule*/) {
  return shuffle<Rule>(a, b, Upto<width<LaneOf<V>>>());
}

template <class V>
WEFT_FUSED V select(MaskOf<V> mask, V a, V b) {
  return (V)((mask & (MaskOf<V>)a) | (~mask & (MaskOf<V>)b));
}

}  // namespace weft::detail::inline WEFT_ISA::simd
