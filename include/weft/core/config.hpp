// Which platform and instruction set this file is compiled for, and the attributes that depend on them.
#pragma once

#if !defined(__GNUC__) || !defined(__SIZEOF_INT128__) || __SIZEOF_POINTER__ != 8 || \
    __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "weft needs a 64-bit little-endian target and GCC 12 or Clang 19, or later; MSVC and 32-bit are unsupported"
#include <weft/stopping here: unsupported platform>  // fatal, so that no other error follows
#elif __cplusplus < 202002L
#error "weft needs C++20: compile with -std=c++20, or link the CMake target weft::weft"
#include <weft/stopping here: unsupported standard>
#endif

#if defined(__AVX512F__) && defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#define WEFT_REGISTER_BYTES 64
#elif defined(__AVX2__)
#define WEFT_REGISTER_BYTES 32
#else
#define WEFT_REGISTER_BYTES 16
#endif

#if defined(__aarch64__) && !defined(WEFT_PORTABLE)
#define WEFT_NEON 1
#elif defined(__x86_64__) && !defined(WEFT_PORTABLE)
#define WEFT_X86 1
#endif

// WEFT_DIGIT(macro) is 1 if the macro is defined as 1, and 0 if it is undefined.
#define WEFT_DIGIT(macro) WEFT_DIGIT_OF(macro)
#define WEFT_DIGIT_OF(value) WEFT_SECOND(WEFT_COMMA_IF_##value 1, 0, unused)
#define WEFT_COMMA_IF_1 unused,
#define WEFT_SECOND(...) WEFT_SECOND_OF(__VA_ARGS__)
#define WEFT_SECOND_OF(first, second, ...) second
#define WEFT_JOIN(...) WEFT_JOIN_OF(__VA_ARGS__)
#define WEFT_JOIN_OF(a, b, c, d, e, f) a##b##c##d##e##f
#define WEFT_DIGITS(a, b, c, d, e, f) \
  WEFT_JOIN(WEFT_DIGIT(a), WEFT_DIGIT(b), WEFT_DIGIT(c), WEFT_DIGIT(d), WEFT_DIGIT(e), WEFT_DIGIT(f))

// The inline namespace of all code that may get a symbol: one digit for each flag that changes what the compiler
// emits, so that the linker never swaps one file's copy of a function for another's.
#define WEFT_ISA                                                                                               \
  WEFT_JOIN(isa_, WEFT_DIGITS(WEFT_NEON, WEFT_X86, __FAST_MATH__, __EXCEPTIONS, __SSE3__, __SSSE3__),          \
            WEFT_DIGITS(__SSE4_1__, __SSE4_2__, __AVX__, __AVX2__, __FMA__, __F16C__),                         \
            WEFT_DIGITS(__BMI__, __BMI2__, __LZCNT__, __AVX512F__, __AVX512BW__, __AVX512DQ__),                \
            WEFT_DIGITS(__AVX512VL__, __AVX512VBMI__, __AVX512VBMI2__, __AVX512VNNI__, __AVXVNNI__, __GFNI__), \
            WEFT_DIGITS(__AVX512FP16__, __ARM_FEATURE_SVE, __ARM_FEATURE_SVE2, __ARM_FEATURE_DOTPROD,          \
                        __ARM_FEATURE_SHA3, __ARM_FEATURE_QRDMX))

// For functions outside WEFT_ISA: always inlined, so they have no symbol for the linker to share.
#define WEFT_INLINE [[gnu::always_inline]] inline

// For functions inside WEFT_ISA that must melt into their caller to be fast.
#ifdef __OPTIMIZE__
#define WEFT_FUSED [[gnu::always_inline]] inline
#define WEFT_FUSED_LAMBDA __attribute__((always_inline))
#else
#define WEFT_FUSED inline
#define WEFT_FUSED_LAMBDA
#endif

// For loops with a small constant count, whose indices must be constants for values to stay in registers.
#define WEFT_UNROLL _Pragma("GCC unroll 16")
