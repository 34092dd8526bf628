// One binary for many CPUs: functions that are compiled for several instruction sets and pick one when called.
#pragma once

namespace weft::detail {

enum class CpuLevel : unsigned char { Baseline, Avx2, Avx512 };

// The widest level that both the CPU and the operating system support. Takes no lock and makes no system call.
CpuLevel cpu_level() noexcept;

}  // namespace weft::detail

// Stands for the name and parameters in the definition of a free function:
//
//   void WEFT_DISPATCH(brighten, (View<uint8_t, 2> image, int gain), (image, gain)) { image = image * gain; }
//
// In a file given to CMake's weft_dispatch_sources, the body is compiled once for each instruction set, and `brighten`
// calls the best copy. In any other file this is a plain definition. `noexcept` may follow the parameter list.
#if defined(WEFT_DISPATCH_BASELINE) && defined(__x86_64__)
#define WEFT_DISPATCH(name, parameters, arguments)         \
  name parameters;                                         \
  WEFT_DETAIL_COPY(name, baseline, parameters, arguments); \
  WEFT_DETAIL_COPY(name, avx2, parameters, arguments);     \
  WEFT_DETAIL_COPY(name, avx512, parameters, arguments);   \
  auto name parameters->decltype((name)arguments) {        \
    const auto weft_level = ::weft::detail::cpu_level();   \
    if (weft_level == ::weft::detail::CpuLevel::Avx512) {  \
      return name##_weft_avx512 arguments;                 \
    }                                                      \
    if (weft_level == ::weft::detail::CpuLevel::Avx2) {    \
      return name##_weft_avx2 arguments;                   \
    }                                                      \
    return name##_weft_baseline arguments;                 \
  }                                                        \
  WEFT_DETAIL_COPY(name, baseline, parameters, arguments)
#elif defined(WEFT_DISPATCH_COPY)
#define WEFT_DISPATCH(name, parameters, arguments)                   \
  name parameters;                                                   \
  WEFT_DETAIL_COPY(name, WEFT_DISPATCH_COPY, parameters, arguments); \
  WEFT_DETAIL_COPY(name, WEFT_DISPATCH_COPY, parameters, arguments)
#else
#define WEFT_DISPATCH(name, parameters, arguments) name parameters
#endif

// The return type stands outside WEFT_DISPATCH, where it may hold commas, so a copy takes it from a call.
#define WEFT_DETAIL_COPY(name, level, parameters, arguments) \
  auto WEFT_DETAIL_COPY_NAME(name, level) parameters -> decltype((name)arguments)
#define WEFT_DETAIL_COPY_NAME(name, level) name##_weft_##level
