// Which platform and instruction set this file is compiled for, and the attributes that depend on them.
#pragma once

#if !defined(__GNUC__) || !defined(__SIZEOF_INT128__) || __SIZEOF_POINTER__ != 8 || \
    __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "weft needs a 64-bit little-endian target and GCC 12 or Clang 16, or later; MSVC and 32-bit are unsupported"
#include <weft/stopping here: unsupported platform>  // fatal, so that no other error follows
#elif defined(__clang__) ? __clang_major__ < 15 : __GNUC__ < 12
#error "weft needs GCC 12 or Clang 16, or later"
#include <weft/stopping here: unsupported compiler>
#elif defined(_WIN32) && !defined(__clang__)
#error "weft needs Clang on Windows, where GCC misaligns AVX vectors on the stack"
#include <weft/stopping here: unsupported compiler>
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
#define WEFT_JOIN_OF(a, b, c, d) a##b##c##d

// Three macros as one octal digit. A letter would be shorter, but might be a macro of the user's.
#define WEFT_OCTAL(a, b, c) WEFT_JOIN(WEFT_OCTAL_, WEFT_DIGIT(a), WEFT_DIGIT(b), WEFT_DIGIT(c))
#define WEFT_OCTAL_000 0
#define WEFT_OCTAL_001 1
#define WEFT_OCTAL_010 2
#define WEFT_OCTAL_011 3
#define WEFT_OCTAL_100 4
#define WEFT_OCTAL_101 5
#define WEFT_OCTAL_110 6
#define WEFT_OCTAL_111 7

// Each of x86's levels implies those below it.
#if defined(__AVX512F__)
#define WEFT_ISA_LEVEL                                                   \
  WEFT_JOIN(isa_z, WEFT_OCTAL(__AVX512BW__, __AVX512DQ__, __AVX512VL__), \
            WEFT_OCTAL(__AVX512VBMI__, __AVX512VBMI2__, __AVX512VNNI__), \
            WEFT_OCTAL(__AVX512CD__, __AVX512FP16__, __AVXVNNI__))
#elif defined(__AVXVNNI__)
#define WEFT_ISA_LEVEL isa_vnni_
#elif defined(__AVX2__)
#define WEFT_ISA_LEVEL isa_avx2_
#elif defined(__AVX__)
#define WEFT_ISA_LEVEL isa_avx_
#elif defined(__SSE4_2__)
#define WEFT_ISA_LEVEL isa_sse42_
#elif defined(__SSE4_1__)
#define WEFT_ISA_LEVEL isa_sse41_
#elif defined(__SSSE3__)
#define WEFT_ISA_LEVEL isa_ssse3_
#elif defined(__SSE3__)
#define WEFT_ISA_LEVEL isa_sse3_
#else
#define WEFT_ISA_LEVEL isa_
#endif

#if defined(WEFT_NEON) || defined(WEFT_X86)
#define WEFT_ISA_OPTIONS WEFT_OCTAL(1, __FAST_MATH__, __EXCEPTIONS)
#else
#define WEFT_ISA_OPTIONS WEFT_OCTAL(0, __FAST_MATH__, __EXCEPTIONS)
#endif

// The inline namespace of all code that may get a symbol. Its name depends on each flag that changes what the compiler
// emits, so that the linker never swaps one file's copy of a function for another's.
#if defined(__aarch64__)
#define WEFT_ISA                                                                                              \
  WEFT_JOIN(isa_, WEFT_ISA_OPTIONS, WEFT_OCTAL(__ARM_FEATURE_SVE, __ARM_FEATURE_SVE2, __ARM_FEATURE_DOTPROD), \
            WEFT_OCTAL(__ARM_FEATURE_SHA3, __ARM_FEATURE_QRDMX, __ARM_FEATURE_FP16_VECTOR_ARITHMETIC))
#else
#define WEFT_ISA                                                                      \
  WEFT_JOIN(WEFT_ISA_LEVEL, WEFT_ISA_OPTIONS, WEFT_OCTAL(__FMA__, __F16C__, __BMI__), \
            WEFT_OCTAL(__BMI2__, __LZCNT__, __GFNI__))
#endif

// For functions outside WEFT_ISA: always inlined, so they have no symbol for the linker to share. Also for trivial ones
// of which each expression has many, since an unoptimised build would spend longer on emitting them.
#define WEFT_INLINE [[gnu::always_inline]] inline

// For functions inside WEFT_ISA that must melt into their caller to be fast.
#ifdef __OPTIMIZE__
#define WEFT_FUSED [[gnu::always_inline]] inline
#define WEFT_FUSED_LAMBDA __attribute__((always_inline))
#else
#define WEFT_FUSED inline
#define WEFT_FUSED_LAMBDA
#endif

// For the levels of a recursion over a tree, and other large functions, beneath one that is WEFT_FLAT. GCC optimises a
// WEFT_FUSED function again in each of its callers, so it is quicker to inline these all at once.
#ifdef __clang__
#define WEFT_LEVEL WEFT_FUSED
#define WEFT_FLAT
#else
#define WEFT_LEVEL inline
#define WEFT_FLAT [[gnu::flatten]]
#endif

// For such a level that is trivial without optimisation.
#ifdef __OPTIMIZE__
#define WEFT_PLAN_LEVEL WEFT_LEVEL
#else
#define WEFT_PLAN_LEVEL WEFT_INLINE
#endif

// For data in a header that may get a symbol. GCC would make it a unique one, which keeps a plug-in from unloading.
#ifdef __clang__
#define WEFT_LOCAL
#else
#define WEFT_LOCAL [[gnu::visibility("hidden")]]
#endif

// For loops with a small constant count, whose indices must be constants for values to stay in registers.
#define WEFT_UNROLL _Pragma("GCC unroll 16")

// For a parameter, or `this`, to which the result refers. Clang then warns when the result outlives it.
#if __has_cpp_attribute(clang::lifetimebound)
#define WEFT_LIFETIMEBOUND [[clang::lifetimebound]]
#else
#define WEFT_LIFETIMEBOUND
#endif
