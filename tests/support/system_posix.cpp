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

void recover(int signal) {
  if (recovery != nullptr) siglongjmp(*recovery, 1);
  std::signal(signal, SIG_DFL);
}

// Sets this thread's way back from a fault, for as long as it lives.
class Trap {
 public:
  explicit Trap(sigjmp_buf& target) {
    struct sigaction action{};
    action.sa_handler = recover;
    for (auto& [signal, previous] : handlers_) sigaction(signal, &action, &previous);
    recovery = &target;
  }
  Trap(const Trap&) = delete;
  Trap& operator=(const Trap&) = delete;
  ~Trap() {
    recovery = nullptr;
    for (const auto& [signal, previous] : handlers_) sigaction(signal, &previous, nullptr);
  }

 private:
  std::pair<int, struct sigaction> handlers_[4] = {{SIGSEGV, {}}, {SIGBUS, {}}, {SIGFPE, {}}, {SIGILL, {}}};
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
  sigjmp_buf target;
  const Trap trap(target);
  if (sigsetjmp(target, 1) != 0) return true;
  action();
  return false;
}

}  // namespace harness
#endif
