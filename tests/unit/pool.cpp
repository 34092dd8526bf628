// How many threads the pool has.
#include <doctest/doctest.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <weft/eval/parallel.hpp>

#include "../../src/cpu_limits.hpp"

namespace {

void set_variable(const char* value) {
#ifdef _WIN32
  _putenv_s("WEFT_THREADS", value);
#else
  setenv("WEFT_THREADS", value, 1);
#endif
}

#ifdef __linux__
// The quota that is found in a tree of these files.
int quota_in(const std::map<std::string, std::string>& files) {
  const auto root = std::filesystem::temp_directory_path() / ("weft-cgroup-" + std::to_string(getpid()));
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  const int quota = weft::detail::cpu_quota(root.string());
  std::filesystem::remove_all(root);
  return quota;
}
#endif

// How many threads run a job's tasks. The first `expected` tasks wait for each other, so fewer would hang.
std::size_t threads_at_work(int expected) {
  struct Meeting {
    int expected;
    std::atomic<int> arrived{0};  // not std::latch, which can miss its wake-up in MinGW's libstdc++ 12
    std::mutex lock{};
    std::set<std::thread::id> seen{};
  } meeting{expected};
  const auto attend = [](void* context, int task) {
    auto& m = *static_cast<Meeting*>(context);
    if (task < m.expected) ++m.arrived;
    do std::this_thread::yield();
    while (task < m.expected && m.arrived < m.expected);
    const std::scoped_lock lock(m.lock);
    m.seen.insert(std::this_thread::get_id());
  };
  weft::detail::run_on_pool(200, attend, &meeting);
  return meeting.seen.size();
}

}  // namespace

#ifdef __linux__
TEST_CASE("the quota is the tightest of a control group and its ancestors") {
  using weft::detail::no_quota;
  const std::string groups = "proc/self/cgroup";
  const std::string top = "sys/fs/cgroup/";
  CHECK(quota_in({}) == no_quota);
  CHECK(quota_in({{groups, "0::/\n"}, {top + "cpu.max", "max 100000\n"}}) == no_quota);
  CHECK(quota_in({{groups, "0::/\n"}, {top + "cpu.max", "150000 100000\n"}}) == 2);
  CHECK(quota_in({{groups, "0::/not/mounted\n"}, {top + "cpu.max", "1000 100000\n"}}) == 1);
  CHECK(quota_in({{groups, "0::/a/b:c\n"}, {top + "a/cpu.max", "300 100\n"}, {top + "a/b:c/cpu.max", "500 100\n"}}) ==
        3);

  for (const auto& [quota, cpus] : {std::pair{"400000\n", 4}, {"-1\n", no_quota}}) {
    CHECK(quota_in({{groups, "5:cpuset:/x\n4:cpu,cpuacct:/docker/1\n0::/\n"},
                    {top + "cpu,cpuacct/cpu.cfs_quota_us", quota},
                    {top + "cpu,cpuacct/cpu.cfs_period_us", "100000\n"}}) == cpus);
  }
  for (const std::string listed : {"cpu,cpuacct", "cpuacct,cpu", "cpu"}) {
    for (const std::string mounted : {"cpu,cpuacct", "cpuacct,cpu", "cpu"}) {
      CHECK(quota_in({{groups, "4:" + listed + ":/a\n"},
                      {top + mounted + "/a/cpu.cfs_quota_us", "300000\n"},
                      {top + mounted + "/a/cpu.cfs_period_us", "100000\n"}}) == 3);
    }
  }
}
#endif

TEST_CASE("the number of threads can be raised, lowered and restored") {
  const int before = weft::parallel_threads();
  for (const int count : {3, 5, 1, 2}) {
    weft::set_parallel_threads(count);
    CHECK(weft::parallel_threads() == count);
    CHECK(threads_at_work(count) == count);
  }
  CHECK_THROWS_WITH_AS(weft::set_parallel_threads(-1), doctest::Contains("not -1"), weft::Error);
  CHECK_THROWS_WITH_AS(weft::set_parallel_threads(1025), doctest::Contains("1 to 1024"), weft::Error);
  weft::set_parallel_threads(0);
  CHECK(weft::parallel_threads() == before);
}

// The default is found once, so each of these has a process of its own.
#ifdef __linux__
TEST_CASE("alone: a main thread that is pinned keeps its CPU, and the pool has them all" * doctest::skip()) {
  set_variable("");
  cpu_set_t cpus;
  REQUIRE(sched_getaffinity(0, sizeof cpus, &cpus) == 0);
  const int expected = std::min(CPU_COUNT(&cpus), weft::detail::cpu_quota(""));
  CPU_ZERO(&cpus);
  CPU_SET(sched_getcpu(), &cpus);
  REQUIRE(sched_setaffinity(0, sizeof cpus, &cpus) == 0);

  CHECK(weft::parallel_threads() == expected);
  CHECK(threads_at_work(expected) == expected);
  REQUIRE(sched_getaffinity(0, sizeof cpus, &cpus) == 0);
  CHECK(CPU_COUNT(&cpus) == 1);
}
#else
TEST_CASE("alone: where weft does not ask what is pinned, the pool has every CPU" * doctest::skip()) {
  set_variable("");
  const auto expected = static_cast<int>(std::thread::hardware_concurrency());
  CHECK(weft::parallel_threads() == expected);
  CHECK(threads_at_work(expected) == expected);
}
#endif

TEST_CASE("alone: WEFT_THREADS sets the default" * doctest::skip()) {
  set_variable("07");
  CHECK(weft::parallel_threads() == 7);
}

TEST_CASE("alone: a bad WEFT_THREADS is ignored" * doctest::skip()) {
  set_variable("700 threads");
  CHECK(weft::parallel_threads() == weft::detail::usable_cpu_count());
}
