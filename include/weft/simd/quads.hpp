// Sixteen bytes of lanes, a quad, and registers as a row of them. Every instruction set shuffles quickly within a quad.
#pragma once

#include <weft/simd/native.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

template <class T, int Bytes>
struct VectorOf {
  using type [[gnu::vector_size(Bytes)]] = T;
};
template <class T, int Bytes>
using Vector = typename VectorOf<T, Bytes>::type;
template <class T>
using Quad = Vector<T, 16>;

template <class T>
inline constexpr int quad_width = 16 / static_cast<int>(sizeof(T));
inline constexpr int quads_in_register = register_bytes / 16;

template <class V>
inline constexpr int lanes_of = static_cast<int>(sizeof(V) / sizeof(LaneOf<V>));

template <int First, class V, int... I>
WEFT_FUSED auto lanes_from(V a, V b, std::integer_sequence<int, I...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (First + I)...);
}

template <int K, class V>
WEFT_FUSED Quad<LaneOf<V>> quad_at(V v) {
  return lanes_from<K * quad_width<LaneOf<V>>>(v, v, Upto<quad_width<LaneOf<V>>>());
}

// The register whose quad k is make(k).
template <int Count = quads_in_register, int First = 0, class Make>
WEFT_FUSED auto from_quads(const Make& make) {
  if constexpr (Count == 1) {
    return make(First);
  } else {
    const auto low = from_quads<Count / 2, First>(make);
    const auto high = from_quads<Count / 2, First + Count / 2>(make);
    return lanes_from<0>(low, high, Upto<2 * lanes_of<std::remove_const_t<decltype(low)>>>());
  }
}

// The same for quads that make(k) loads, which x86 can put in place as it loads them.
template <class Make>
WEFT_FUSED auto from_loaded_quads(const Make& make) {
#if defined(WEFT_X86) && WEFT_REGISTER_BYTES == 64
  const __m512 half = _mm512_insertf32x4(_mm512_broadcast_f32x4((__m128)make(0)), (__m128)make(1), 1);
  return as<LaneOf<decltype(make(0))>>(
      _mm512_insertf32x4(_mm512_insertf32x4(half, (__m128)make(2), 2), (__m128)make(3), 3));
#elif defined(WEFT_X86) && WEFT_REGISTER_BYTES == 32
  return as<LaneOf<decltype(make(0))>>(
      _mm256_insertf128_ps(_mm256_castps128_ps256((__m128)make(0)), (__m128)make(1), 1));
#else
  return from_quads(make);
#endif
}

// Calls visit(k, quad) for each quad of a register.
template <class V, class Visitor>
WEFT_FUSED void for_each_quad(V v, const Visitor& visit) {
  [&]<int... K>(std::integer_sequence<int, K...>)
      WEFT_FUSED_LAMBDA { (visit(K, quad_at<K>(v)), ...); }(Upto<quads_in_register>());
}

template <int... From, class V, int... I>
WEFT_FUSED V shuffle_quads(V a, V b, std::integer_sequence<int, I...> /*lanes*/) {
  constexpr int from[] = {From...};
  constexpr int count = sizeof...(From);
  return __builtin_shufflevector(
      a, b, (I / count * count + from[I % count] % count + from[I % count] / count * lanes_of<V>)...);
}
// In each quad, lane i is lane From[i] of a's quad followed by b's.
template <int... From, class V>
WEFT_FUSED V shuffle_quads(V a, V b) {
  static_assert(sizeof...(From) == quad_width<LaneOf<V>>);
  return shuffle_quads<From...>(a, b, Upto<lanes_of<V>>());
}

// Exchanges rows and columns within each quad.
template <class V>
WEFT_FUSED void transpose_quads(V (&rows)[2]) {
  const V first = shuffle_quads<0, 2>(rows[0], rows[1]);
  rows[1] = shuffle_quads<1, 3>(rows[0], rows[1]);
  rows[0] = first;
}
template <class V>
WEFT_FUSED void transpose_quads(V (&rows)[4]) {
  const V a = shuffle_quads<0, 4, 1, 5>(rows[0], rows[1]);
  const V b = shuffle_quads<0, 4, 1, 5>(rows[2], rows[3]);
  const V c = shuffle_quads<2, 6, 3, 7>(rows[0], rows[1]);
  const V d = shuffle_quads<2, 6, 3, 7>(rows[2], rows[3]);
  rows[0] = shuffle_quads<0, 1, 4, 5>(a, b);
  rows[1] = shuffle_quads<2, 3, 6, 7>(a, b);
  rows[2] = shuffle_quads<0, 1, 4, 5>(c, d);
  rows[3] = shuffle_quads<2, 3, 6, 7>(c, d);
}

// a0 + a1, a2 + a3, b0 + b1, b2 + b3.
WEFT_FUSED Quad<float> add_neighbours(Quad<float> a, Quad<float> b) {
#ifdef WEFT_NEON
  return vpaddq_f32(a, b);
#else
  return shuffle_quads<0, 2, 4, 6>(a, b) + shuffle_quads<1, 3, 5, 7>(a, b);
#endif
}

}  // namespace weft::detail::inline WEFT_ISA::simd
