// What a contender's source file needs: the arguments of a kernel, and the macros that define and enrol one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

namespace bench {

using u8 = std::uint8_t;
using i8 = std::int8_t;
using u16 = std::uint16_t;
using i16 = std::int16_t;
using u32 = std::uint32_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using Index = std::ptrdiff_t;
#ifdef __aarch64__
using f16 = __fp16;
#else
using f16 = _Float16;
#endif

struct Quant {
  float scale;
  int zero;
};

// Kernels read these through a reference, so no compiler sees the values.
struct Params {
  float power_of_two = 1 / 256.f;
  float scale = 1 / 255.f;
  Quant quant_a{.02f, 128}, quant_b{.03f, 120}, quant_out{.05f, 125};
  std::array<float, 4> gain{.7f, .45f, 1.3f, .55f};
  std::array<float, 3> mean{123.675f, 116.28f, 103.53f};
  std::array<float, 3> inv_std{1 / 58.395f, 1 / 57.12f, 1 / 57.375f};
  u8 threshold = 40;
  // The magnitudes add up to less than 65536, so a 32-bit sum holds the filter's result.
  std::array<i16, 16> taps{-121, -347, -610, -298, 1207, 3811, 6530, 7905,
                           7411, 5102, 2466, 533,  -402, -511, -263, -77};
  Index row_padding = 13;
};

template <class T>
using Sources = std::array<const T*, 4>;

// Every buffer is aligned to 64 bytes, overlaps no other, and holds at least 3n + 256 elements.
struct Args {
  Index width = 0, height = 0, n = 0;  // n = width * height
  std::tuple<Sources<u8>, Sources<i16>, Sources<i32>, Sources<f16>, Sources<float>> sources;
  void* output = nullptr;
  std::array<void*, 3> scratch{};
  Params params;

  // The k-th input of type T. There are three of u8, four of i16 and float, and two of each other type.
  // Floats 2 and 3 lie between -1 and 1.
  template <class T>
  [[nodiscard]] const T* in(std::size_t k) const {
    return std::get<Sources<T>>(sources)[k];
  }
  template <class T>
  [[nodiscard]] T* out() const {
    return static_cast<T*>(output);
  }
};

struct Kernel {
  std::string_view workload;
  std::string_view contender;  // "name", or "name:variant" where a contender has several ways to do the work
  void (*run)(const Args&);
};

std::vector<Kernel>& kernels();

}  // namespace bench

// KERNEL(workload) { body } defines this file's way to do a workload, with `args` in scope; VARIANT adds another.
// The build names the contender.
#define KERNEL(workload) BENCH_DEFINE(kernel_##workload, #workload, BENCH_CONTENDER)
#define VARIANT(workload, name) BENCH_DEFINE(kernel_##workload##_##name, #workload, BENCH_CONTENDER ":" #name)
#define BENCH_DEFINE(function, workload, contender)                                                       \
  void function(const ::bench::Args& args);                                                               \
  const bool function##_enrolled = (::bench::kernels().push_back({workload, contender, function}), true); \
  void function(const ::bench::Args& args)
