// Loads and stores of adjacent elements, at any alignment. They touch those elements and no others.
#pragma once

#include <weft/core/interval.hpp>
#include <weft/simd/address.hpp>
#include <weft/simd/convert.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

template <class T, int N>
inline constexpr int lanes_in_use = N < width<T> ? N : width<T>;

template <class T, int N>
WEFT_FUSED Pack<T, N> load(auto from) {
  return generate<N>([&](int i) WEFT_FUSED_LAMBDA {
    return load_register<T, lanes_in_use<T, N>>(recast<const T>(from) + i * width<T>);
  });
}

template <class T, int N, int... I>
WEFT_FUSED void store(auto to, const Pack<T, N>& pack, std::integer_sequence<int, I...> /*registers*/) {
  (store_register<T, lanes_in_use<T, N>>(recast<T>(to) + I * width<T>, pack.reg[I]), ...);
}
template <class T, int N>
WEFT_FUSED void store(auto to, const Pack<T, N>& pack) {
  store(to, pack, Upto<Pack<T, N>::count>());
}

// Calls visit(i) for pieces of `unit` that cover a length of at least that. The last may overlap the one before.
template <class Visitor>
WEFT_FUSED void cover(Index length, Index unit, const Visitor& visit) {
  const Index last = length - unit;
  for (Index i = 0;; i = smaller(i + unit, last)) {
    visit(i);
    if (i == last) return;
  }
}

// Overridden where one instruction loads and widens.
void load_widened() = delete;

// Loads elements into other lanes: integers as convert() does, and the two-byte formats as floats.
template <class To, int N, class Address>
WEFT_FUSED Pack<To, N> load_as(Address from) {
  using T = Pointee<Address>;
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
