#include "support/guarded_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <csetjmp>
#include <csignal>
#include <map>
#include <system_error>

namespace harness {
namespace {

constexpr std::size_t margin = 512;  // eight of the widest registers

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::multimap<std::size_t, std::byte*> spare_blocks;

std::span<std::byte> pages_between_guards(std::size_t at_least) {
  const std::size_t bytes = std::bit_ceil(std::max(at_least, page_size()));
  if (const auto spare = spare_blocks.extract(bytes)) return {spare.mapped(), bytes};
  void* const mapping = mmap(nullptr, bytes + 2 * page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  std::byte* const usable = static_cast<std::byte*>(mapping) + page_size();
  if (mprotect(usable, bytes, PROT_READ | PROT_WRITE) != 0) {
    throw std::system_error(errno, std::generic_category(), "mprotect");
  }
  return {usable, bytes};
}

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
  std::pair<int, struct sigaction> handlers_[3] = {{SIGSEGV, {}}, {SIGFPE, {}}, {SIGILL, {}}};
};

}  // namespace

GuardedMemory::GuardedMemory(std::size_t bytes, Guard guard)
    : pages_(pages_between_guards(bytes + margin)),
      with_margin_(guard == Guard::Before ? pages_.first(bytes + margin) : pages_.last(bytes + margin)),
      data_(with_margin_.data() + (guard == Guard::Before ? 0 : margin)) {
  static unsigned char noise = 0;
  std::ranges::generate(with_margin_, [next = ++noise]() mutable { return std::byte{next += 157}; });
}

GuardedMemory::~GuardedMemory() { spare_blocks.emplace(pages_.size(), pages_.data()); }

bool faults(const std::function<void()>& action) {
  sigjmp_buf target;
  const Trap trap(target);
  if (sigsetjmp(target, 1) != 0) return true;
  action();
  return false;
}

}  // namespace harness
