// The bridge between registers and xsimd's batches.
#pragma once

#include <weft/simd/register.hpp>
#include <weft/simd/xsimd.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// xsimd's own choice is wider than weft's where the flags give floats wider registers than bytes.
#if WEFT_REGISTER_BYTES == 32 && defined(__AVX512F__)
using BaseArch = xsimd::avx2;
#elif WEFT_REGISTER_BYTES == 16 && defined(__AVX__)
using BaseArch = xsimd::sse4_2;
#elif defined(__aarch64__)
using BaseArch = xsimd::neon64;
#else
using BaseArch = xsimd::default_arch;
#endif

// One of xsimd's architectures under a name in WEFT_ISA. Files with different flags may use the same architecture, and
// the linker would otherwise share xsimd's functions between them, and a user's templates on batches too.
// Its own namespace keeps weft's functions out of the lookup of a call with a batch.
namespace architectures {
template <class Base>
struct Arch : Base {};
}  // namespace architectures
using architectures::Arch;

// The same change of name, for the register of a mask.
template <class Register>
struct Renamed {
  using type = Register;
};
template <class T, class Base>
struct Renamed<xsimd::types::simd_register<T, Base>> {
  using type = xsimd::types::simd_register<T, Arch<Base>>;
};

// xsimd 8.1's select for avx512bw does not compile without optimisation, so only narrow lanes ask for that.
#if WEFT_REGISTER_BYTES == 64
template <class T>
using BatchOf = xsimd::batch<T, Arch<std::conditional_t<(sizeof(T) < 4), BaseArch, xsimd::avx512dq>>>;
#elif defined(__x86_64__)
template <class T>
using BatchOf = xsimd::batch<T, Arch<BaseArch>>;
#else
// xsimd 8.1's NEON takes no architecture but its own.
template <class T>
using BatchOf = xsimd::batch<T, BaseArch>;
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

// A function that is no template names the batch that it takes.
template <class V>
WEFT_FUSED auto to_default_batch(V v) {
  using Batch = xsimd::batch<LaneOf<V>>;
  return Batch((typename Batch::register_type)v);
}

// Op::apply, which a user wrote for xsimd's batches, on registers.
template <class Op, class Lane>
WEFT_FUSED Reg<Lane> apply_to_batches(auto... x) {
  if constexpr (requires { Op::apply(to_batch(x)...); }) {
    return from_batch<Lane>(Op::apply(to_batch(x)...));
  } else {
    return from_batch<Lane>(Op::apply(to_default_batch(x)...));
  }
}

}  // namespace weft::detail::inline WEFT_ISA::simd

namespace xsimd::types {

template <class T, class Base>
struct has_simd_register<T, weft::detail::simd::Arch<Base>> : has_simd_register<T, Base> {};

// It does not derive from Base's, whose constructor and conversion would be shared.
template <class T, class Base>
struct simd_register<T, weft::detail::simd::Arch<Base>> {
  using register_type = typename simd_register<T, Base>::register_type;

  WEFT_FUSED operator register_type() const noexcept { return data; }

  register_type data;
};

template <class T, class Base>
struct get_bool_simd_register<T, weft::detail::simd::Arch<Base>>
    : weft::detail::simd::Renamed<get_bool_simd_register_t<T, Base>> {};

}  // namespace xsimd::types
