// The bits of the calling thread's floating-point mode that make it take subnormal numbers as zero.
#pragma once

#include <weft/core/config.hpp>
#include <weft/core/element.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

#if defined(__x86_64__)
inline constexpr u64 flush_bits = 1 << 15 | 1 << 6;  // MXCSR's FTZ, for results, and DAZ, for operands
WEFT_FUSED u64 floating_mode() { return __builtin_ia32_stmxcsr(); }
WEFT_FUSED void set_floating_mode(u64 mode) { __builtin_ia32_ldmxcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
inline constexpr u64 flush_bits = 1 << 24;  // FPCR's FZ, for both
WEFT_FUSED u64 floating_mode() {
  u64 mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
WEFT_FUSED void set_floating_mode(u64 mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
inline constexpr u64 flush_bits = 0;
WEFT_FUSED u64 floating_mode() { return 0; }
WEFT_FUSED void set_floating_mode(u64 /*mode*/) {}
#endif

}  // namespace weft::detail::inline WEFT_ISA::simd
