// What the routines of a Fir share: the product of samples and a tap, in each of its kinds.
#pragma once

#include <weft/core/interval.hpp>
#include <weft/simd/quads.hpp>

#include "table.hpp"

namespace weft::detail::inline WEFT_ISA::stream_loops {

using simd::Quad;
using simd::Reg;
using simd::register_bytes;

template <int N>
using Count = std::integral_constant<int, N>;

template <class V>
WEFT_FUSED V load(const void* from) {
  V value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}
template <class V>
WEFT_FUSED void store(void* to, V value) {
  __builtin_memcpy(to, &value, sizeof value);
}

WEFT_FUSED const std::byte* row_of(ChannelsIn rows, Index channel) {
  return static_cast<const std::byte*>(rows.data) + channel * rows.pitch;
}

template <Products P>
struct Product {
  using Lane = std::conditional_t<P.doubles, double, float>;
  static constexpr Index bytes = element_bytes(P);

  // One element in every place of a register.
  WEFT_FUSED static Reg<Lane> repeated(const std::byte* element) {
    if constexpr (bytes == 16) {
      return simd::from_quads([&](int /*quad*/) WEFT_FUSED_LAMBDA { return load<Quad<Lane>>(element); });
    } else {
      return simd::as<Lane>(simd::splat(load<IntegerOf<8 * bytes, false>>(element)));
    }
  }

  // read(address) gives a vector of factors.
  template <class V, class Read>
  WEFT_FUSED static V of(V samples, const Read& read, const std::byte* factors, Index crossed_at) {
    if constexpr (P.pairing != Pairing::Crossed) {
      return samples * read(factors);
    } else if constexpr (P.doubles) {
      return samples * read(factors) + simd::shuffle_quads<1, 0>(samples, samples) * read(factors + crossed_at);
    } else {
      return samples * read(factors) + simd::shuffle_quads<1, 0, 3, 2>(samples, samples) * read(factors + crossed_at);
    }
  }
};

// Covers so many bytes with whole registers: calls visit(Count<n>, offset) for groups of up to eight, which is enough
// to hide the latency of an addition.
template <class Visitor>
WEFT_FUSED void in_register_groups(Index bytes, const Visitor& visit) {
  constexpr int most = 8;
  for (Index at = 0; at < bytes; at += most * register_bytes) {
    const Index registers = (bytes - at + register_bytes - 1) / register_bytes;
    [&]<int... I>(std::integer_sequence<int, I...>) WEFT_FUSED_LAMBDA {
      static_cast<void>(((registers >= most - I && (visit(Count<most - I>{}, at), true)) || ...));
    }(simd::Upto<most>());
  }
}

}  // namespace weft::detail::inline WEFT_ISA::stream_loops
