// The bridge between registers and xsimd's batches.
#pragma once

#include <weft/simd/register.hpp>
#include <weft/simd/xsimd.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// xsimd's own choice is wider than weft's where the flags give floats wider registers than bytes.
#if WEFT_REGISTER_BYTES == 32 && defined(__AVX512F__)
using Arch = xsimd::avx2;
#elif WEFT_REGISTER_BYTES == 16 && defined(__AVX__)
using Arch = xsimd::sse4_2;
#elif defined(__aarch64__)
using Arch = xsimd::neon64;
#else
using Arch = xsimd::default_arch;
#endif

// xsimd 8.1's select for avx512bw does not compile without optimisation, so only narrow lanes ask for that.
#if WEFT_REGISTER_BYTES == 64
template <class T>
using BatchOf = xsimd::batch<T, std::conditional_t<(sizeof(T) < 4), Arch, xsimd::avx512dq>>;
#else
template <class T>
using BatchOf = xsimd::batch<T, Arch>;
#endif

template <class V>
WEFT_FUSED auto to_batch(V v) {
  using Batch = BatchOf<LaneOf<V>>;
  return Batch((typename Batch::register_type)v);
}

template <class T, class A>
WEFT_FUSED Reg<T> from_batch(const xsimd::batch<T, A>& batch) {
  return (Reg<T>)batch.data;
}

}  // namespace weft::detail::inline WEFT_ISA::simd
