// The bridge between registers and xsimd's batches.
#pragma once

#include <weft/simd/register.hpp>
#include <xsimd/xsimd.hpp>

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

template <class V>
WEFT_FUSED auto to_batch(V v) {
  using Batch = xsimd::batch<LaneOf<V>, Arch>;
  return Batch((typename Batch::register_type)v);
}

template <class T>
WEFT_FUSED Reg<T> from_batch(const xsimd::batch<T, Arch>& batch) {
  return (Reg<T>)batch.data;
}

}  // namespace weft::detail::inline WEFT_ISA::simd
