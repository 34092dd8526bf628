// The instruction set's overrides. Each is an overload that beats the portable template of the same name, so this
// header comes before them.
#pragma once

#include <weft/simd/register.hpp>

#if defined(WEFT_NEON)
#include <weft/simd/neon/floating.hpp>
#include <weft/simd/neon/integer.hpp>
#include <weft/simd/neon/memory.hpp>
#elif defined(WEFT_X86)
#include <weft/simd/x86/floating.hpp>
#include <weft/simd/x86/integer.hpp>
#include <weft/simd/x86/memory.hpp>
#endif

namespace weft::detail::inline WEFT_ISA::simd {

#if defined(WEFT_NEON)
inline constexpr bool on_neon = true;
inline constexpr bool on_x86 = false;
inline constexpr const char* back_end = "NEON";
#elif defined(WEFT_X86)
inline constexpr bool on_neon = false;
inline constexpr bool on_x86 = true;
inline constexpr const char* back_end = register_bytes == 64 ? "AVX-512" : register_bytes == 32 ? "AVX2" : "SSE2";
#else
inline constexpr bool on_neon = false;
inline constexpr bool on_x86 = false;
inline constexpr const char* back_end = "portable (xsimd)";
#endif

// Whether one instruction moves any byte of a register to any other place.
#if defined(__aarch64__) || (WEFT_REGISTER_BYTES == 64 && defined(__AVX512VBMI__))
inline constexpr bool permutes_bytes = true;
#else
inline constexpr bool permutes_bytes = false;
#endif

// Whether it does so from two registers at no more cost.
#if defined(__aarch64__) || defined(WEFT_CHEAP_PAIR_PERMUTES)
inline constexpr bool permutes_pairs = true;
#else
inline constexpr bool permutes_pairs = false;
#endif

#if defined(__aarch64__) || defined(__FMA__) || WEFT_REGISTER_BYTES == 64 || \
    (defined(__FP_FAST_FMA) && !defined(__x86_64__))
inline constexpr bool has_fused_multiply_add = true;
#else
inline constexpr bool has_fused_multiply_add = false;
#endif

// Whether a few instructions move any byte to any other place.
#if defined(__x86_64__) && !defined(__SSSE3__)
inline constexpr bool shuffles_bytes = false;
#else
inline constexpr bool shuffles_bytes = true;
#endif

}  // namespace weft::detail::inline WEFT_ISA::simd
