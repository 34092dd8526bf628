// What the plain loops share. They are written so that the compiler can vectorise them.
#pragma once

#include <cmath>
#include <limits>
#include <utility>

#include "harness/kernel.hpp"

namespace bench {
// Each file keeps its own copies, because the same loops are built with several sets of flags.
namespace {

// By value, since the references of std::min, std::max and std::clamp keep some loops scalar.
template <class T, class... Rest>
T least(T first, Rest... rest) {
  ((first = rest < first ? rest : first), ...);
  return first;
}

template <class T, class... Rest>
T most(T first, Rest... rest) {
  ((first = rest > first ? rest : first), ...);
  return first;
}

template <class T>
T clamp(T value, T low, T high) {
  const T raised = value > low ? value : low;
  return raised < high ? raised : high;
}

// `?:` with no branch. GCC threads a chain of those into jumps, and then does not vectorise it.
[[maybe_unused]] inline int pick(bool first, int a, int b) { return b ^ ((a ^ b) & -int{first}); }

template <class To, class From>
To saturate(From value) {
  return static_cast<To>(clamp<From>(value, std::numeric_limits<To>::min(), std::numeric_limits<To>::max()));
}

// Rounds to nearest even, for magnitudes below 2^22.
[[maybe_unused]] inline int nearest(float value) {
#ifdef __aarch64__
  return static_cast<int>(std::nearbyint(value));
#else
  return static_cast<int>(value + 0x1.8p23f - 0x1.8p23f);
#endif
}

// term(0) + term(1) + ..., unrolled, so that the loop around it is the one to be vectorised.
template <Index Count>
auto total_of(auto term) {
  return [=]<Index... K>(std::integer_sequence<Index, K...>) {
    return (... + term(K));
  }(std::make_integer_sequence<Index, Count>());
}

// out[i] = element(i). Not inlined, since GCC would then forget that `out` aliases nothing.
template <class T, class Element>
[[gnu::noinline]] void fill(T* __restrict out, Index n, Element element) {
  for (Index i = 0; i < n; ++i) out[i] = static_cast<T>(element(i));
}

// out[i] = function(inputs[i]...)
template <class T, class Function, class... In>
void fill_from(T* out, Index n, Function function, const In*... inputs) {
  fill(out, n, [=](Index i) { return function(inputs[i]...); });
}

// out[i] = element(i, i % Channels)
template <int Channels, class T, class Element>
[[gnu::noinline]] void fill_channels(T* __restrict out, Index pixels, Element element) {
  for (Index i = 0; i < Channels * pixels; i += Channels) {
    for (int c = 0; c < Channels; ++c) out[i + c] = static_cast<T>(element(i + c, c));
  }
}

// out[y * pitch + x] = element(y, x)
template <class T, class Element>
[[gnu::noinline]] void fill_rows(T* __restrict out, Index height, Index width, Index pitch, Element element) {
  for (Index y = 0; y < height; ++y) {
    for (Index x = 0; x < width; ++x) out[y * pitch + x] = static_cast<T>(element(y, x));
  }
}

}  // namespace
}  // namespace bench
