// Times every contender under the name group/workload/contender/size, once its result has been checked.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "harness/workbench.hpp"

namespace bench {
namespace {

// Shows only the fastest repetition, which is the one that report.py uses.
class FastestReporter : public benchmark::ConsoleReporter {
 public:
  FastestReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    if (runs.empty() || runs.front().run_type == Run::RT_Aggregate) return;
    ConsoleReporter::ReportRuns({*std::ranges::min_element(runs, {}, &Run::GetAdjustedRealTime)});
  }
};

Index largest_size(const std::vector<Entry>& all) {
  Index largest = 0;
  for (const Entry& entry : all) {
    for (const Size& size : entry.sizes()) largest = std::max(largest, size.elements());
  }
  return largest;
}

void measure(benchmark::State& state, const Kernel& kernel, const Args& args) {
  kernel.run(args);  // takes the caches back from the previous contender
  for ([[maybe_unused]] auto iteration : state) kernel.run(args);
}

// Returns whether every result was right.
bool run_benchmarks() {
  const std::vector<Entry> all = entries();
  const Workbench workbench(largest_size(all));
  std::vector<std::string> wrong;
  for (const Entry& entry : all) {
    for (const Size& size : entry.sizes()) {
      const std::string name = entry.name().append("/").append(size.name);
      auto body = [&, name, size, verdict = std::optional<Verdict>()](benchmark::State& state) mutable {
        if (!verdict) {
          verdict = workbench.check(entry, size);
          if (!verdict->passed)
            wrong.push_back(name + " differs from the plain loop by " + std::to_string(verdict->error));
        }
        if (!verdict->passed) return state.SkipWithError("wrong result");
        measure(state, entry.kernel, workbench.args(size));
        if (verdict->error != 0) state.SetLabel("inexact");
      };
      benchmark::RegisterBenchmark(name.c_str(), body);
    }
  }
  FastestReporter reporter;
  const bool matched = benchmark::RunSpecifiedBenchmarks(&reporter) != 0;
  for (const std::string& message : wrong) std::cerr << message << '\n';
  return matched && wrong.empty();
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  // Short repetitions in random order give each contender the same chance of a quiet moment. Later flags win.
  std::string defaults[] = {"--benchmark_min_time=0.002", "--benchmark_repetitions=21",
                            "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> arguments{argv[0]};
  for (std::string& flag : defaults) arguments.push_back(flag.data());
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  int count = static_cast<int>(arguments.size());

  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
  benchmark::AddCustomContext("build", BENCH_BUILD);
  const bool right = bench::run_benchmarks();
  benchmark::Shutdown();
  return right ? 0 : 1;
}
