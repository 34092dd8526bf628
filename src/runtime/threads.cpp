#include "threads.hpp"

#include <algorithm>
#include <cfenv>
#include <weft/eval/parallel.hpp>

#include "caches.hpp"

namespace weft::detail::runtime {
namespace {

// In vector instructions: several times the cost of waking a thread.
constexpr double least_work_of_part = 100e3;

// Roughly the vector instructions for all of a pass.
double work_of(const Pass& pass) {
  const auto size = static_cast<double>(volume(whole(pass).length));
  double work = pass.kernel == nullptr ? 0 : size * pass.cost / 64;
  for (const Port& port : inputs_of(pass)) {
    // Memory is no faster for wider registers.
    work += size * port.bytes / 32;
    const Pass* const operand = operand_of(port);
    if (operand == nullptr) continue;
    work += work_of(*operand);
    if (port.source->kind != SourceKind::Correlate) continue;
    const auto taps = static_cast<double>(volume(whole(port.source->taps).length));
    work += 2 * taps * static_cast<double>(volume(whole(port).length)) * port.bytes / pass.register_bytes;
  }
  return work;
}

int count_parts(const Executor& executor, const Pass& pass, const Box& box) {
  const auto size = static_cast<double>(volume(box.length));
  const double worthwhile = work_of(pass) * size / static_cast<double>(volume(whole(pass).length)) / least_work_of_part;
  if (executor.run == nullptr && worthwhile < 2) return 1;
  const int threads = pool_thread_count();
  if (executor.run == nullptr && threads == 1) return 1;
  // More parts than threads even out a thread that starts late.
  const int parts =
      worthwhile >= 16.0 * threads ? 4 * threads : static_cast<int>(std::min<double>(worthwhile, threads));
  return static_cast<int>(std::min<double>(std::max(parts, 2), size));
}

struct Job {
  const Box& box;
  Order order;  // the last slots are cut first
  Window window;
  int parts;
  void (*task)(const void*, const Box&);
  const void* argument;
  std::fenv_t environment;
};

void run_part(void* context, int index) {
  const Job& job = *static_cast<const Job*>(context);
  const Window window = job.window.split(index, job.parts);
  if (window.size() == 0) return;
  Box part = job.box;
  for (int k = 0; k < max_rank; ++k) {
    const int slot = job.order[max_rank - 1 - k];
    part.begin[slot] = window.begin(k);
    part.length[slot] = window.end(k) - window.begin(k);
  }
  std::fenv_t own;
  std::fegetenv(&own);
  std::fesetenv(&job.environment);
  job.task(job.argument, part);
  std::fesetenv(&own);
}

}  // namespace

void run_in_parts(const Executor& executor, const Pass& pass, const Box& box, const Order& order,
                  void (*task)(const void*, const Box&), const void* argument) {
  const int parts = count_parts(executor, pass, box);
  if (parts == 1 && executor.run == nullptr) return task(argument, box);

  // A cut along which a reduction broadcasts would have each part compute it again.
  const Order cuts = with_first(order, reused_slots(pass));
  const auto along = [&](int k) { return range(box.begin[cuts[k]], box.begin[cuts[k]] + box.length[cuts[k]]); };
  Job job{box, cuts, Window(along(5), along(4), along(3), along(2), along(1), along(0)), parts, task, argument, {}};
  std::fegetenv(&job.environment);
  if (executor.run == nullptr) return run_on_pool(parts, run_part, &job);
  executor.run(executor.self, parts, run_part, &job);
}

}  // namespace weft::detail::runtime
