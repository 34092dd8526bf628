#include "pool.hpp"

#ifdef _WIN32
#include <windows.h>
#endif

#include <csignal>
#include <thread>

#include "cpu_limits.hpp"

namespace weft::detail {
namespace {

// Not std::thread, which can report a failure only by throwing.
bool start_thread(pthread_t& thread, void* (*function)(void*), void* argument) {
#ifdef _WIN32
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<LPCWSTR>(function), &module);
  return pthread_create(&thread, nullptr, function, argument) == 0;
#else
  // The thread inherits this mask, so it never takes a signal that is meant for the application. Blocking those of its
  // own faults would only bypass their handlers.
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  const bool started = pthread_create(&thread, nullptr, function, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return started;
#endif
}

}  // namespace

void Pool::grow(int size, std::optional<Priority> priority) {
  const auto serve_pool = [](void* pool) -> void* {
    static_cast<Pool*>(pool)->serve();
    return nullptr;
  };
  const std::scoped_lock lock(mutex_);
  priority_ = priority;
  while (size_ < size && start_thread(workers_[size_], serve_pool, this)) ++size_;
}

void Pool::run(Job& job, int helpers) {
  std::unique_lock lock(mutex_);
  job.vacancies_ = helpers;
  Job* last = vacant_jobs_;
  while (last != nullptr && last->next_ != nullptr) last = last->next_;
  if (last == nullptr) {
    vacant_jobs_ = &job;
  } else {
    last->next_ = &job;
  }
  lock.unlock();
  if (helpers >= size_) {
    job_posted_.notify_all();
  } else {
    for (int i = 0; i < helpers; ++i) job_posted_.notify_one();
  }

  job.work();

  lock.lock();
  if (job.vacancies_ > 0) withdraw(job);
  lock.unlock();
  // Parts are of one size and end nearly together, so polling briefly saves a sleep and a wake-up.
  constexpr int polls = 200;
  for (int i = 0; i < polls && job.helpers_ != 0; ++i) std::this_thread::yield();
  if (job.helpers_ == 0) return;
  lock.lock();
  helpers_left_.wait(lock, [&] { return job.helpers_ == 0; });
}

void Pool::end_workers() {
  std::unique_lock lock(mutex_);
  ending_ = true;
  lock.unlock();
  job_posted_.notify_all();
  while (size_ > 0) pthread_join(workers_[--size_], nullptr);
  ending_ = false;
}

void Pool::serve() {
  unpin_this_thread();
  std::unique_lock lock(mutex_);
  if (priority_) lower_this_thread_to(*priority_);
  while (Job* const job = await_job(lock)) {
    ++job->helpers_;
    if (--job->vacancies_ == 0) withdraw(*job);
    lock.unlock();
    job->work();
    // The job may be gone after this.
    const bool was_last = --job->helpers_ == 0;
    lock.lock();
    if (was_last) helpers_left_.notify_all();
  }
}

// Null when the worker is to end.
Pool::Job* Pool::await_job(std::unique_lock<std::mutex>& lock) {
  if (vacant_jobs_ == nullptr) {
    // Jobs tend to come in a row, and these few microseconds are less than a wake-up takes.
    constexpr int polls = 20'000;
    lock.unlock();
    for (int i = 0; i < polls && vacant_jobs_.load(std::memory_order_relaxed) == nullptr;) ++i;
    lock.lock();
  }
  job_posted_.wait(lock, [this] { return ending_ || vacant_jobs_ != nullptr; });
  return vacant_jobs_;
}

void Pool::withdraw(const Job& job) {
  Job* before = vacant_jobs_;
  if (before == &job) {
    vacant_jobs_ = job.next_;
    return;
  }
  while (before->next_ != &job) before = before->next_;
  before->next_ = job.next_;
}

}  // namespace weft::detail
