// Loads and stores of adjacent elements, at any alignment. They touch those elements and no others.
#pragma once

#include <weft/simd/convert.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

template <class T, int Count = width<T>>
WEFT_FUSED Reg<T> load_register(const void* from) {
  Reg<T> value = {};
  __builtin_memcpy(&value, from, Count * sizeof(T));
  return value;
}

template <class T, int N>
inline constexpr int lanes_in_use = N < width<T> ? N : width<T>;

template <class T, int N>
WEFT_FUSED Pack<T, N> load(const void* from) {
  return generate<N>([&](int i) WEFT_FUSED_LAMBDA {
    return load_register<T, lanes_in_use<T, N>>(static_cast<const T*>(from) + i * width<T>);
  });
}

template <class T, int N, int... I>
WEFT_FUSED void store(void* to, const Pack<T, N>& pack, std::integer_sequence<int, I...> /*registers*/) {
  const auto put = [&](int i, Reg<T> value) WEFT_FUSED_LAMBDA {
    __builtin_memcpy(static_cast<T*>(to) + i * width<T>, &value, lanes_in_use<T, N> * sizeof(T));
  };
  (put(I, pack.reg[I]), ...);
}
template <class T, int N>
WEFT_FUSED void store(void* to, const Pack<T, N>& pack) {
  store(to, pack, Upto<Pack<T, N>::count>());
}

// Overridden where one instruction loads and widens.
void load_widened() = delete;

// Loads elements of type T into other lanes: integers as convert() does, and the two-byte formats as floats.
template <class To, int N, class T>
WEFT_FUSED Pack<To, N> load_as(const T* from) {
  using Loaded = std::conditional_t<Real<To>, To, BitsLane<To>>;
  if constexpr (N >= width<To> && requires { load_widened(As<Loaded>{}, from); }) {
    return generate<N>([&](int i)
                           WEFT_FUSED_LAMBDA { return as<To>(load_widened(As<Loaded>{}, from + i * width<To>)); });
  } else if constexpr (ShortFloat<T>) {
    return decode<T>(load<u16, N>(from));
  } else {
    return convert<To>(load<T, N>(from));
  }
}

}  // namespace weft::detail::inline WEFT_ISA::simd
