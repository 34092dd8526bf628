#if !defined(_WIN32)
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <csetjmp>
#include <csignal>
#include <system_error>
#include <utility>

#include "support/guarded_memory.hpp"

namespace harness {
namespace {

thread_local sigjmp_buf* recovery = nullptr;

std::pair<int, struct sigaction> displaced[] = {{SIGSEGV, {}}, {SIGBUS, {}}, {SIGFPE, {}}, {SIGILL, {}}};

// Any other fault recurs on return, and goes to the handler that was there before.
void recover(int /*signal*/) {
  if (recovery != nullptr) siglongjmp(*recovery, 1);
  for (const auto& [signal, handler] : displaced) sigaction(signal, &handler, nullptr);
}

// doctest sets its own handlers for each test case. Ours stay until then, since system calls are slow when emulated.
void set_handlers() {
  struct sigaction found{};
  sigaction(SIGSEGV, nullptr, &found);
  if (found.sa_handler == recover) return;
  struct sigaction ours{};
  ours.sa_handler = recover;
  ours.sa_flags = SA_NODEFER;
  for (auto& [signal, handler] : displaced) {
    sigaction(signal, &ours, &found);
    if (found.sa_handler != recover) handler = found;
  }
}

// Sets this thread's way back from a fault, for as long as it lives.
struct Trap {
  explicit Trap(sigjmp_buf& target) { recovery = &target; }
  Trap(const Trap&) = delete;
  Trap& operator=(const Trap&) = delete;
  ~Trap() { recovery = nullptr; }
};

}  // namespace

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::byte* map_between_guards(std::size_t bytes) {
  void* const mapping = mmap(nullptr, bytes + 2 * page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  std::byte* const usable = static_cast<std::byte*>(mapping) + page_size();
  if (mprotect(usable, bytes, PROT_READ | PROT_WRITE) != 0) {
    throw std::system_error(errno, std::generic_category(), "mprotect");
  }
  return usable;
}

bool faults(const std::function<void()>& action) {
  set_handlers();
  sigjmp_buf target;
  const Trap trap(target);
  if (sigsetjmp(target, 0) != 0) return true;
  action();
  return false;
}

}  // namespace harness
#endif
