// Worker threads that help callers with their jobs.
#pragma once

#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <weft/eval/parallel.hpp>

#include "thread_priority.hpp"

namespace weft::detail {

class Pool {
 public:
  // Threads claim tasks one at a time. The caller claims too, so it only ever waits for tasks that are already
  // running, and a pool that is busy or has no workers cannot deadlock it.
  class Job {
   public:
    Job(int count, void (*task)(void*, int), void* context) : count_(count), task_(task), context_(context) {}

    void work() noexcept {
      for (int i = next_task_++; i < count_; i = next_task_++) task_(context_, i);
    }

   private:
    friend Pool;

    const int count_;
    void (*const task_)(void*, int);
    void* const context_;
    std::atomic<int> next_task_{0};
    std::atomic<int> helpers_{0};  // at work on it
    int vacancies_ = 0;
    Job* next_ = nullptr;
  };

  [[nodiscard]] int size() const { return size_; }

  // Starts workers until there are `size`, or the system refuses one. With no priority, they have the caller's.
  void grow(int size, std::optional<Priority> priority);

  // Returns when every task is done. Any number of threads may call it at once, and so may a task.
  void run(Job& job, int helpers);

  // No job may be running.
  void end_workers();

 private:
  void serve();
  Job* await_job(std::unique_lock<std::mutex>& lock);
  void withdraw(const Job& job);

  std::mutex mutex_;
  std::condition_variable job_posted_;
  std::condition_variable helpers_left_;
  std::atomic<Job*> vacant_jobs_{nullptr};  // oldest first; read without the lock only as a hint
  bool ending_ = false;
  std::optional<Priority> priority_;
  std::atomic<int> size_{0};
  pthread_t workers_[most_pool_threads];
};

}  // namespace weft::detail
