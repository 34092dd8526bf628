// Routines that turn a resize's floating sums into integers.
#pragma once

#include "rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
template <class T>
void round_narrowing(std::byte* to, const std::byte* values, Index count) {
  constexpr int unit = larger(simd::width<T>, 32);
  cover(count, unit, [&](Index i) WEFT_FUSED_LAMBDA {
    const auto shifted = simd::map([](Reg<float> x) WEFT_FUSED_LAMBDA { return simd::bits(x + 0x1.8p23F); },
                                   simd::load<float, unit>(values + i * size_of<float>));
    if constexpr (simd::on_x86) {
      const auto low = simd::map([](Reg<u32> x) WEFT_FUSED_LAMBDA { return x & highest<T>; }, shifted);
      simd::store(to + i * size_of<T>, simd::convert_in_range<T>(low));
    } else {
      simd::store(to + i * size_of<T>, simd::convert<T>(shifted));
    }
  });
}

// The values fill whole cache lines.
template <class W>
void round_in_place(std::byte* values, Index count) {
  for (Index i = 0; i < count; i += lanes<W>) {
    const auto real = simd::load<W, simd::width<W>>(values + i * size_of<W>);
    simd::store(values + i * size_of<W>, simd::round_saturated<SignedOf<W>, Mode::NearestEven>(real));
  }
}

template <class W>
void clamp_in_place(std::byte* values, Index count, double least, double most) {
  for (Index at = 0; at < count * size_of<W>; at += register_bytes) {
    const Reg<W> raised = simd::at_least(get<Reg<W>>(values + at), simd::splat(static_cast<W>(least)));
    put(values + at, simd::at_most(raised, simd::splat(static_cast<W>(most))));
  }
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
