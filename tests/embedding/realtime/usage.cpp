#include "usage.hpp"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <new>
#include <system_error>

namespace {

constexpr unsigned char paint = 0xa5;

// Shared between the processes.
struct Trial {
  weft::Result (*run)();
  Usage usage;
  alignas(64) std::array<unsigned char, 1 << 20> stack;
};

Usage* counting = nullptr;

void count(int Usage::* counter) {
  if (counting != nullptr) ++(counting->*counter);
}

// From here on, any system call but exit ends the process with SIGSYS.
bool forbid_system_calls() {
  sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit, 0, 1),
                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP)};
  const sock_fprog filter{std::size(rules), rules};
  return prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

int run_trial(void* shared) {
  Trial& trial = *static_cast<Trial*>(shared);
  // doctest's handler would make a crash look like a system call.
  std::signal(SIGSEGV, SIG_DFL);
  if (!UNDER_QEMU && !forbid_system_calls()) return errno;
  counting = &trial.usage;
  trial.usage.code = trial.run().code();
  trial.usage.returned = true;
  return 0;
}

}  // namespace

// These replace glibc's allocator for the whole program, operator new included.
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);
void __libc_free(void*);

void* malloc(std::size_t bytes) noexcept {
  count(&Usage::heap_calls);
  return __libc_malloc(bytes);
}
void* calloc(std::size_t elements, std::size_t bytes) noexcept {
  count(&Usage::heap_calls);
  return __libc_calloc(elements, bytes);
}
void* realloc(void* block, std::size_t bytes) noexcept {
  count(&Usage::heap_calls);
  return __libc_realloc(block, bytes);
}
void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  count(&Usage::heap_calls);
  return __libc_memalign(alignment, bytes);
}
void free(void* block) noexcept {
  count(&Usage::heap_calls);
  __libc_free(block);
}

// The linker's --wrap sends the calls for mutexes, call_once and guarded statics here.
int __real_pthread_mutex_lock(pthread_mutex_t*);
int __real_pthread_once(pthread_once_t*, void (*)());
int __real___cxa_guard_acquire(std::int64_t*);

int __wrap_pthread_mutex_lock(pthread_mutex_t* mutex) {
  count(&Usage::locks);
  return __real_pthread_mutex_lock(mutex);
}
int __wrap_pthread_once(pthread_once_t* flag, void (*function)()) {
  count(&Usage::locks);
  return __real_pthread_once(flag, function);
}
int __wrap___cxa_guard_acquire(std::int64_t* guard) {
  count(&Usage::locks);
  return __real___cxa_guard_acquire(guard);
}
}

Usage usage_of(weft::Result (*run)()) {
  void* const memory = mmap(nullptr, sizeof(Trial), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  Trial& trial = *new (memory) Trial{run, {}, {}};
  trial.stack.fill(paint);

  const pid_t child = clone(run_trial, trial.stack.data() + trial.stack.size(), SIGCHLD, &trial);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child)
    throw std::system_error(errno, std::generic_category(), "clone");
  if (WIFEXITED(status) && WEXITSTATUS(status) != 0) {
    throw std::system_error(WEXITSTATUS(status), std::generic_category(), "seccomp");
  }

  Usage usage = trial.usage;
  usage.made_system_call = WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS;
  const auto deepest = std::ranges::find_if(trial.stack, [](unsigned char byte) { return byte != paint; });
  usage.stack_bytes = static_cast<std::size_t>(trial.stack.end() - deepest);
  munmap(memory, sizeof(Trial));
  return usage;
}
