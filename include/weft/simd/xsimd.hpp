// xsimd, under any set of flags that the compiler takes.
#pragma once

#include <xsimd/config/xsimd_config.hpp>

#if XSIMD_VERSION_MAJOR * 100 + XSIMD_VERSION_MINOR < 801
#error "weft needs xsimd 8.1 or later"
#include <weft/stopping here: unsupported xsimd>
#endif

// xsimd takes AVX-512's extensions for one chain (F, CD, DQ, BW, IFMA, VBMI, VBMI2), and from version 10 it stops at
// flags that skip a link. Every CPU with DQ has CD. At any other gap, the chain ends.
#if defined(__AVX512DQ__) && !defined(__AVX512CD__)
#undef XSIMD_WITH_AVX512CD
#define XSIMD_WITH_AVX512CD 1
#endif
#if defined(__AVX512F__) && !(defined(__AVX512DQ__) && defined(__AVX512BW__))
#undef XSIMD_WITH_AVX512BW
#define XSIMD_WITH_AVX512BW 0
#undef XSIMD_WITH_AVX512IFMA
#define XSIMD_WITH_AVX512IFMA 0
#undef XSIMD_WITH_AVX512VNNI_AVX512BW
#define XSIMD_WITH_AVX512VNNI_AVX512BW 0
#endif
#if defined(__AVX512VBMI__) && !(defined(__AVX512DQ__) && defined(__AVX512IFMA__))
#undef XSIMD_WITH_AVX512VBMI
#define XSIMD_WITH_AVX512VBMI 0
#endif
#if defined(__AVX512VBMI2__) && !(defined(__AVX512DQ__) && defined(__AVX512IFMA__) && defined(__AVX512VBMI__))
#undef XSIMD_WITH_AVX512VBMI2
#define XSIMD_WITH_AVX512VBMI2 0
#undef XSIMD_WITH_AVX512VNNI_AVX512VBMI2
#define XSIMD_WITH_AVX512VNNI_AVX512VBMI2 0
#endif

#include <xsimd/xsimd.hpp>
