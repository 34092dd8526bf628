// Loads of every other element, which touch nothing after the last of them.
#pragma once

#include <weft/simd/memory.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// Element K of each pair, in lanes of To.
template <class To, int K, class T, int N>
WEFT_FUSED Pack<To, N / 2> of_each_pair(const Pack<T, N>& pairs) {
  return convert<To>(generate<N / 2>([&](int i) WEFT_FUSED_LAMBDA {
    if constexpr (sizeof(T) >= 4) {
      return K == 0 ? unzip_even(pairs[2 * i], pairs[2 * i + 1]) : unzip_odd(pairs[2 * i], pairs[2 * i + 1]);
    } else {
      return as<Wider<T>>(field<T, K>(as<Wider<T>>(pairs[i])));
    }
  }));
}

// Elements 0, 2, ..., 2N - 2, in lanes of To. The last load starts one element early, and keeps the odd ones.
template <class To, int N, class Address>
WEFT_FUSED Pack<To, N> load_every_other(Address from) {
  using T = Pointee<Address>;
  constexpr int lanes = lanes_in_use<T, N>;
  const auto at = [&](int i) WEFT_FUSED_LAMBDA { return load_register<T, lanes>(from + i); };
  if constexpr (sizeof(T) >= 4) {
    return convert<To>(generate<N>([&](int i) WEFT_FUSED_LAMBDA {
      if ((i + 1) * lanes < N) return unzip_even(at(2 * i * lanes), at((2 * i + 1) * lanes));
      return shuffle(at(2 * N - 2 * lanes), at(2 * N - lanes - 1), [](int k) {
        constexpr int used = lanes_in_use<T, N>;
        return k < used / 2 ? 2 * k : k < used ? width<T> + 2 * k - used + 1 : k;
      });
    }));
  } else {
    // Small lanes shuffle slowly, so each pair is read as a wider one.
    using Pair = Wider<T>;
    const auto even = [&](int i) WEFT_FUSED_LAMBDA { return as<Pair>(field<T, 0>(as<Pair>(at(i)))); };
    const Reg<Pair> last = as<Pair>(field<T, 1>(as<Pair>(at(2 * N - lanes - 1))));
    return convert<To>(generate<N>([&](int i) WEFT_FUSED_LAMBDA {
      if constexpr (N < width<T>) {
        return shuffle(even(0), last,
                       [](int k) { return k / N * (N / 2) + k % (N / 2) + k % N / (N / 2) * width<Pair>; });
      } else {
        return (i + 1) * lanes < 2 * N ? even(i * lanes) : last;
      }
    }));
  }
}

}  // namespace weft::detail::inline WEFT_ISA::simd
