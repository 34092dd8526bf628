// A multiply and an add that round once.
#pragma once

#include <cmath>

namespace exact {

// MinGW's fma and zig's round more than once, so there the CPU's stands in.
template <class T>
#if defined(__x86_64__) && !defined(__GLIBC__)
[[gnu::target("fma")]]
#endif
T fused(T a, T b, T c) {
  if constexpr (sizeof(T) == sizeof(float)) {
    return __builtin_fmaf(a, b, c);
  } else {
    return __builtin_fma(a, b, c);
  }
}

}  // namespace exact
