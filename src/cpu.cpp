// Which of weft_dispatch_sources' instruction sets this CPU runs. __builtin_cpu_supports would link a static
// initialiser, and xsimd 8 does not ask whether the operating system saves the wide registers.
#include "cpu.hpp"

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__linux__)
#include <sys/auxv.h>
#endif
#if defined(__APPLE__)
#include <sys/sysctl.h>
#endif

#include <atomic>
#include <cstdio>
#include <weft/dispatch.hpp>

namespace weft::detail {
namespace {

// Threads that race store the same answer, so this needs none of the locking of a guarded static.
template <auto Ask>
auto remembered() {
  constexpr int unknown = -1;
  static constinit std::atomic<int> cached{unknown};
  int answer = cached.load(std::memory_order_relaxed);
  if (answer == unknown) {
    answer = static_cast<int>(Ask());
    cached.store(answer, std::memory_order_relaxed);
  }
  return static_cast<decltype(Ask())>(answer);
}

#if defined(__x86_64__)
struct Cpuid {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  explicit Cpuid(unsigned leaf, unsigned subleaf = 0) { __get_cpuid_count(leaf, subleaf, &eax, &ebx, &ecx, &edx); }
};

bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

unsigned registers_saved_by_system() {
  unsigned low = 0;
  asm volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
  return low;
}

constexpr unsigned ymm_state = 0x06;

#if defined(__APPLE__)
// macOS turns the AVX-512 state on at a thread's first use of it, so xgetbv cannot tell. Before Darwin 21.3, which is
// macOS 12.2, a signal may clobber the mask registers.
bool system_saves_zmm() {
  int offered = 0;
  std::size_t bytes = sizeof offered;
  if (sysctlbyname("hw.optional.avx512f", &offered, &bytes, nullptr, 0) != 0 || offered == 0) return false;
  char release[64] = {};
  bytes = sizeof release - 1;
  int major = 0;
  int minor = 0;
  return sysctlbyname("kern.osrelease", release, &bytes, nullptr, 0) == 0 &&
         std::sscanf(release, "%d.%d", &major, &minor) == 2 && major * 100 + minor >= 2103;
}
#else
bool system_saves_zmm() {
  constexpr unsigned zmm_state = 0xe6;
  return has_all(registers_saved_by_system(), zmm_state);
}
#endif

bool ask_fma() {
  return has_all(Cpuid(1).ecx, bit_OSXSAVE | bit_AVX | bit_FMA) && has_all(registers_saved_by_system(), ymm_state);
}

CpuLevel ask_cpu() {
  if (!ask_fma() || !has_all(Cpuid(1).ecx, bit_F16C)) return CpuLevel::Baseline;

  const unsigned features = Cpuid(7).ebx;
  if (!has_all(features, bit_AVX2 | bit_BMI | bit_BMI2)) return CpuLevel::Baseline;

  constexpr unsigned avx512 = bit_AVX512F | bit_AVX512CD | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL;
  return has_all(features, avx512) && system_saves_zmm() ? CpuLevel::Avx512 : CpuLevel::Avx2;
}

bool ask_vnni() { return cpu_level() == CpuLevel::Avx512 && has_all(Cpuid(7).ecx, bit_AVX512VNNI); }

bool ask_avx_vnni() {
  constexpr unsigned avx_vnni = 1U << 4;
  return cpu_level() != CpuLevel::Baseline && Cpuid(7).eax >= 1 && has_all(Cpuid(7, 1).eax, avx_vnni);
}
#else
bool ask_dotprod() {
#if defined(__ARM_FEATURE_DOTPROD)
  return true;
#elif defined(__aarch64__) && defined(__linux__)
  constexpr unsigned long asimddp = 1UL << 20;
  return (getauxval(AT_HWCAP) & asimddp) != 0;
#else
  return false;
#endif
}
#endif

}  // namespace

#if defined(__x86_64__)
CpuLevel cpu_level() noexcept { return remembered<ask_cpu>(); }
bool cpu_has_fma() noexcept { return remembered<ask_fma>(); }
bool cpu_has_vnni() noexcept { return remembered<ask_vnni>(); }
bool cpu_has_dot_products(int register_bytes) noexcept {
  return register_bytes == 64 ? cpu_has_vnni() : register_bytes == 32 && remembered<ask_avx_vnni>();
}
#else
CpuLevel cpu_level() noexcept { return CpuLevel::Baseline; }
bool cpu_has_fma() noexcept { return true; }
bool cpu_has_vnni() noexcept { return false; }
bool cpu_has_dot_products(int /*register_bytes*/) noexcept { return remembered<ask_dotprod>(); }
#endif

}  // namespace weft::detail
