#if defined(_WIN32)
#include <windows.h>

#include <system_error>

#include "support/guarded_memory.hpp"

namespace harness {
namespace {

// The registers to go on with after a fault.
struct Recovery {
  CONTEXT context;
  volatile bool faulted;
};
thread_local Recovery* recovery = nullptr;

LONG recover(EXCEPTION_POINTERS* fault) {
  const DWORD code = fault->ExceptionRecord->ExceptionCode;
  const bool is_trapped = code == EXCEPTION_ACCESS_VIOLATION || code == EXCEPTION_ILLEGAL_INSTRUCTION ||
                          code == EXCEPTION_INT_DIVIDE_BY_ZERO || code == EXCEPTION_INT_OVERFLOW;
  if (recovery == nullptr || !is_trapped) return EXCEPTION_CONTINUE_SEARCH;
  recovery->faulted = true;
  *fault->ContextRecord = recovery->context;
  return EXCEPTION_CONTINUE_EXECUTION;
}

// The compiler does not know that RtlCaptureContext returns twice, so this must keep nothing else on its stack.
[[gnu::noinline]] void run_until_fault(Recovery& point, const std::function<void()>& action) {
  RtlCaptureContext(&point.context);
  if (!point.faulted) action();
  asm volatile("");  // not a tail call, which would give up the frame
}

}  // namespace

std::size_t page_size() {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwPageSize;
}

std::byte* map_between_guards(std::size_t bytes) {
  auto* const reserved =
      static_cast<std::byte*>(VirtualAlloc(nullptr, bytes + 2 * page_size(), MEM_RESERVE, PAGE_NOACCESS));
  if (reserved == nullptr || VirtualAlloc(reserved + page_size(), bytes, MEM_COMMIT, PAGE_READWRITE) == nullptr) {
    throw std::system_error(static_cast<int>(GetLastError()), std::system_category(), "VirtualAlloc");
  }
  return reserved + page_size();
}

bool faults(const std::function<void()>& action) {
  [[maybe_unused]] static const void* const handler = AddVectoredExceptionHandler(1, recover);
  Recovery point{};
  const struct Trap {
    explicit Trap(Recovery& target) { recovery = &target; }
    ~Trap() { recovery = nullptr; }
  } trap(point);
  run_until_fault(point, action);
  return point.faulted;
}

}  // namespace harness
#endif
