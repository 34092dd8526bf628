// Measures the stack that a call takes, by painting it beforehand.
#pragma once

#include <algorithm>
#include <functional>

#include "elements.hpp"

namespace trees {

// Frames are larger without optimisation, and under the sanitizers.
inline constexpr bool measures_stack = MEASURES_STACK;

[[gnu::noinline]] inline Index stack_taken_by(const std::function<void()>& call) {
  constexpr Index depth = 128 << 10;
  static constexpr unsigned char paint = 0xa5;
  const auto paint_below = []() __attribute__((noinline)) {
    unsigned char below[depth];
    std::ranges::fill(below, paint);
    unsigned char* lowest = below;
    asm volatile("" : "+r"(lowest) : : "memory");
    return lowest;
  };
  const volatile unsigned char* const lowest = paint_below();
  call();
  Index untouched = 0;
  while (untouched < depth && lowest[untouched] == paint) ++untouched;
  return depth - untouched;
}

}  // namespace trees
