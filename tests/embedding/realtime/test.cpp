#include <doctest/doctest.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>
#include <string>

#include "jobs.hpp"
#include "usage.hpp"

// As docs/embedding.md promises.
constexpr std::size_t stack_limit = 32 * 1024;
constexpr std::size_t stack_limit_with_sources = 96 * 1024;

TEST_CASE("real-time work takes no memory, lock or system call, and little stack") {
  for (const Job& job : realtime_jobs()) {
    INFO(std::string(job.name));
    const Usage usage = usage_of(job.run);
    std::printf("%6zu bytes of stack: %s\n", usage.stack_bytes, job.name);
    CHECK(usage.returned);
    CHECK(usage.code == job.expected);
    CHECK(usage.heap_calls == 0);
    CHECK(usage.locks == 0);
    CHECK_FALSE(usage.made_system_call);
    CHECK(usage.stack_bytes <= (job.has_sources ? stack_limit_with_sources : stack_limit));
  }
}

TEST_CASE("the measure sees an allocation") {
  const Usage usage = usage_of([] {
    static int* volatile kept = nullptr;
    kept = new int;
    delete kept;
    return weft::Result();
  });
  CHECK(usage.heap_calls > 0);
}

TEST_CASE("the measure sees a lock") {
  const Usage usage = usage_of([] {
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    return weft::Result();
  });
  CHECK(usage.locks == 1);
}

TEST_CASE("the measure sees a system call" * doctest::skip(UNDER_QEMU)) {
  const Usage usage = usage_of([] {
    getppid();
    return weft::Result();
  });
  CHECK(usage.made_system_call);
}

TEST_CASE("the measure sees a deep stack") {
  const Usage usage = usage_of([] {
    char scratch[stack_limit] = {};
    asm volatile("" : : "r"(scratch) : "memory");
    return weft::Result();
  });
  CHECK(usage.stack_bytes > stack_limit);
}
