// The pool, users' executors, and the floating-point mode. ThreadSanitizer runs this file.
#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>
#include <weft/eval/parallel.hpp>
#include <weft/simd/subnormals.hpp>
#include <weft/weft.hpp>

using namespace weft;
using namespace weft::literals;

namespace {

using Index = std::ptrdiff_t;
using i16 = std::int16_t;
using i32 = std::int32_t;

constexpr Index rows = 300;
constexpr Index columns = 1001;

// Large enough to be worth the pool.
struct Job {
  Tensor<i16, 2> in{rows, columns};
  Tensor<i32, 2> out{rows, columns};

  Job() {
    for (Index i = 0; i < in.size(); ++i) in.data()[i] = static_cast<i16>(i * 7919);
  }

  [[nodiscard]] auto formula() const { return in * in - 5_c; }

  [[nodiscard]] bool is_done() const {
    return std::ranges::equal(in, out, [](i32 x, i32 found) { return found == x * x - 5; });
  }
};

const auto on_new_threads = [](auto count, auto&& task) {
  std::vector<std::thread> threads;
  for (decltype(count) i = 0; i < count; ++i) threads.emplace_back([&task, i] { task(i); });
  for (std::thread& thread : threads) thread.join();
};

bool flushes_to_zero() { return (detail::simd::floating_mode() & detail::simd::flush_bits) != 0; }

void set_flush_to_zero(bool on) {
  using namespace detail::simd;
  set_floating_mode((floating_mode() & ~flush_bits) | (on ? flush_bits : 0));
}

std::mutex witness_lock;
std::set<std::thread::id> witnesses;

// Notes which threads evaluate it.
struct Witness {
  using lane = i32;
  template <class Batch>
  static Batch apply(Batch x) {
    const std::scoped_lock lock(witness_lock);
    witnesses.insert(std::this_thread::get_id());
    return x;
  }
};

}  // namespace

TEST_CASE_FIXTURE(Job, "the pool") {
  assign(out, formula(), parallel);
  CHECK(is_done());
}

TEST_CASE_FIXTURE(Job, "the pool is used for a large job, but not for a small one") {
  witnesses.clear();
  assign(out.slice(range(0, 1)), elementwise<Witness>(in.slice(range(0, 1))), parallel);
  CHECK(witnesses == std::set{std::this_thread::get_id()});
  if (detail::pool_thread_count() == 1) return;
  // The caller works too, so on a busy machine it may finish before a worker wakes.
  for (int attempt = 0; attempt < 1000 && witnesses.size() == 1; ++attempt)
    assign(out, elementwise<Witness>(view(in)), parallel);
  CHECK(witnesses.size() > 1);
}

TEST_CASE_FIXTURE(Job, "an executor with threads of its own") {
  assign(out, formula(), on_new_threads);
  CHECK(is_done());
}

namespace {

struct RefusesNegatives {
  using lane = float;
  template <class Batch>
  static Batch apply(Batch x) {
    if (xsimd::any(x < Batch(0))) throw std::domain_error("negative");
    return x;
  }
};

}  // namespace

TEST_CASE("an exception and a floating-point flag on another thread reach the caller") {
  Tensor<float, 2> in(rows, columns);
  Tensor<float, 2> out(rows, columns);
  in = 1;
  for (const Index row : {Index{0}, rows - 1}) {
    in(row, 5) = -1;
    CHECK_THROWS_AS(assign(out, elementwise<RefusesNegatives>(in), parallel), std::domain_error);
    CHECK_THROWS_AS(assign(out, elementwise<RefusesNegatives>(in), on_new_threads), std::domain_error);
    // Not a division, which the zeros in lanes past a row's end would flag too.
    in(row, 5) = 1e30F;
    std::feclearexcept(FE_ALL_EXCEPT);
    assign(out, in * in, on_new_threads);
    CHECK(std::fetestexcept(FE_OVERFLOW) != 0);
    in(row, 5) = 1;
    std::feclearexcept(FE_ALL_EXCEPT);
    assign(out, in * in, parallel);
    CHECK(std::fetestexcept(FE_OVERFLOW) == 0);
  }
}

TEST_CASE_FIXTURE(Job, "threads share a stage that is computed first") {
  assign(out, in - reduce_max(in, axis<0>), on_new_threads);
  const auto column = in.slice(all, 77);
  const i16 largest = *std::ranges::max_element(column);
  CHECK(std::ranges::equal(column, out.slice(all, 77), [=](i32 x, i32 found) { return found == x - largest; }));
}

#ifdef _OPENMP
TEST_CASE_FIXTURE(Job, "an OpenMP executor") {
  assign(out, formula(), [](auto count, auto&& task) {
#pragma omp parallel for num_threads(3)
    for (decltype(count) i = 0; i < count; ++i) task(i);
  });
  CHECK(is_done());
}
#endif

TEST_CASE_FIXTURE(Job, "windows on different threads") {
  on_new_threads(5, [&](int part) { assign(out, formula(), Window(out.shape()).split(part, 5)); });
  CHECK(is_done());
}

TEST_CASE("concurrent calls") {
  std::vector<Job> jobs(4);
  on_new_threads(jobs.size(), [&](std::size_t i) { assign(jobs[i].out, jobs[i].formula(), parallel); });
  CHECK(std::ranges::all_of(jobs, &Job::is_done));
}

TEST_CASE_FIXTURE(Job, "a call from within another call's tasks") {
  std::atomic<int> inner_failures = 0;
  assign(out, formula(), [&](auto count, auto&& task) {
    on_new_threads(2, [&](int first) {
      Job inner;
      assign(inner.out, inner.formula(), parallel);
      inner_failures += !inner.is_done();
      for (auto i = static_cast<decltype(count)>(first); i < count; i += 2) task(i);
    });
  });
  CHECK(is_done());
  CHECK(inner_failures == 0);
}

TEST_CASE_FIXTURE(Job, "an overlapping assignment in parallel") {
  const Tensor<i16, 2> before = in;
  assign(in.slice(range(1, rows)), in.slice(range(0, rows - 1)), parallel);
  CHECK(std::equal(in.begin() + columns, in.end(), before.begin()));
}

TEST_CASE("the caller's flush-to-zero mode is honoured on every thread, and left as it was") {
  Tensor<float, 2> tiny(rows, columns);
  std::ranges::fill(tiny, 0x1p-126F);
  Tensor<float, 2> out(rows, columns);
  std::atomic<int> changed_modes = 0;
  const auto on_threads_that_never_flush = [&](auto count, auto&& task) {
    on_new_threads(count, [&](auto i) {
      set_flush_to_zero(false);
      task(i);
      changed_modes += flushes_to_zero();
    });
  };
  for (const bool flush : {false, true, false}) {
    for (const bool on_pool : {true, false}) {
      std::ranges::fill(out, 1.F);
      set_flush_to_zero(flush);
      if (on_pool) {
        assign(out, tiny * 0.25F, parallel);
      } else {
        assign(out, tiny * 0.25F, on_threads_that_never_flush);
      }
      CHECK(flushes_to_zero() == flush);
      set_flush_to_zero(false);
      CHECK(std::ranges::count(out, flush ? 0 : 0x1p-128F) == out.size());
    }
  }
  CHECK(changed_modes == 0);
}
