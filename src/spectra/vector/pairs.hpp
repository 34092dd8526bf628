// Complex numbers as a register of real parts and one of imaginary parts, and the shuffles that make them so.
// The compiler's vectors are all that this takes, which spares each copy the parsing of the intrinsics.
#pragma once

#include <utility>

#include "../routines.hpp"

#ifndef WEFT_ROUTINES
#define WEFT_ROUTINES 16
#endif

namespace weft::detail::spectra {
namespace {

template <class T>
struct VectorOf {
  using type [[gnu::vector_size(WEFT_ROUTINES), gnu::may_alias]] = T;
  using unaligned [[gnu::vector_size(WEFT_ROUTINES), gnu::may_alias, gnu::aligned(1)]] = T;
};
template <class T>
using Vector = typename VectorOf<T>::type;

template <class T>
constexpr int width = WEFT_ROUTINES / sizeof(T);
// In 16 bytes.
template <class T>
constexpr int block_width = 16 / sizeof(T);

template <class T>
WEFT_FUSED Vector<T> load(const T* from) {
  return *reinterpret_cast<const typename VectorOf<T>::unaligned*>(from);
}
template <class T>
WEFT_FUSED void store(T* to, Vector<T> v) {
  *reinterpret_cast<typename VectorOf<T>::unaligned*>(to) = v;
}

// Lane i is lane Rule::source(i) of a followed by b.
template <class Rule, class V, int... I>
WEFT_FUSED V shuffled(V a, V b, std::integer_sequence<int, I...> /*lanes*/) {
  return __builtin_shufflevector(a, b, Rule::source(I)...);
}
template <class Rule, class V>
WEFT_FUSED V shuffled(V a, V b) {
  return shuffled<Rule>(a, b, std::make_integer_sequence<int, sizeof(V) / sizeof(a[0])>());
}

// Takes turns from one half of each run of `Run` lanes.
template <class T, int Half, int Run = block_width<T>>
struct Zip {
  static constexpr int source(int i) { return i % 2 * width<T> + i / Run * Run + Half * Run / 2 + i % Run / 2; }
};
// Takes every other unit of `Unit` lanes from each run of `Run`: first a's, and then b's.
template <class T, int Odd, int Run = block_width<T>, int Unit = 1>
struct Unzip {
  static constexpr int source(int i) {
    const int within = i % (Run / 2);
    return i % Run / (Run / 2) * width<T> + i / Run * Run + (within / Unit * 2 + Odd) * Unit + within % Unit;
  }
};
template <class T>
struct [[gnu::may_alias]] Pair {
  Vector<T> re, im;
};

template <class T>
WEFT_FUSED Pair<T> operator+(const Pair<T>& a, const Pair<T>& b) {
  return {a.re + b.re, a.im + b.im};
}
template <class T>
WEFT_FUSED Pair<T> operator-(const Pair<T>& a, const Pair<T>& b) {
  return {a.re - b.re, a.im - b.im};
}
template <class T>
WEFT_FUSED Pair<T> operator*(const Pair<T>& a, T factor) {
  return {a.re * factor, a.im * factor};
}
// By a complex number whose parts are registers or scalars.
template <class T, class Part>
WEFT_FUSED Pair<T> times(const Pair<T>& a, Part re, Part im) {
  return {a.re * re - a.im * im, a.re * im + a.im * re};
}
template <class T>
WEFT_FUSED Pair<T> operator*(const Pair<T>& a, const Pair<T>& b) {
  return times(a, b.re, b.im);
}
// a + ib and a - ib
template <class T>
WEFT_FUSED Pair<T> plus_i(const Pair<T>& a, const Pair<T>& b) {
  return {a.re - b.im, a.im + b.re};
}
template <class T>
WEFT_FUSED Pair<T> minus_i(const Pair<T>& a, const Pair<T>& b) {
  return {a.re + b.im, a.im - b.re};
}

// One register at a time: GCC copies a whole struct through memory.
template <class T>
WEFT_FUSED Pair<T> get(const Pair<T>* from) {
  return {from->re, from->im};
}
template <class T>
WEFT_FUSED void put(Pair<T>* to, const Pair<T>& z) {
  to->re = z.re;
  to->im = z.im;
}

// From and to complex numbers in memory. Lanes are in the order of element_in_lane, or with a Run of the whole width,
// in the memory's own.
template <class T, int Run = block_width<T>>
WEFT_FUSED Pair<T> load_complex(const T* from) {
  const Vector<T> a = load(from), b = load(from + width<T>);
  return {shuffled<Unzip<T, 0, Run>>(a, b), shuffled<Unzip<T, 1, Run>>(a, b)};
}
template <class T, int Run = block_width<T>>
WEFT_FUSED void store_complex(T* to, const Pair<T>& z) {
  store(to, shuffled<Zip<T, 0, Run>>(z.re, z.im));
  store(to + width<T>, shuffled<Zip<T, 1, Run>>(z.re, z.im));
}

// A square of registers: first within blocks of 16 bytes, and then the blocks.
template <class T>
WEFT_FUSED void transpose(Vector<T> (&v)[width<T>]) {
  constexpr int all = width<T>, block = block_width<T>;
  Vector<T> next[all];
  WEFT_UNROLL
  for (int done = 1; done < block; done *= 2) {
    WEFT_UNROLL
    for (int i = 0; i < all; i += 2) {
      const int first = i / block * block + i % block / 2;
      next[i] = shuffled<Zip<T, 0>>(v[first], v[first + block / 2]);
      next[i + 1] = shuffled<Zip<T, 1>>(v[first], v[first + block / 2]);
    }
    WEFT_UNROLL
    for (int i = 0; i < all; ++i) v[i] = next[i];
  }
  if constexpr (all > block) {
    WEFT_UNROLL
    for (int done = block; done < all; done *= 2) {
      WEFT_UNROLL
      for (int i = 0; i < all / 2; ++i) {
        const int first = i + i / block * block;
        next[i] = shuffled<Unzip<T, 0, all, block>>(v[first], v[first + block]);
        next[i + all / 2] = shuffled<Unzip<T, 1, all, block>>(v[first], v[first + block]);
      }
      WEFT_UNROLL
      for (int i = 0; i < all; ++i) v[i] = next[i];
    }
  }
}

}  // namespace
}  // namespace weft::detail::spectra
