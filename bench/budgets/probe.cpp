// The AArch64 program that budgets.py runs under qemu.
//   probe check          checks every kernel's result, and prints the compiler's version and then the kernels' names
//   probe trace NAME...  runs each kernel at a size and at twice that, between markers
#include <algorithm>
#include <iostream>
#include <iterator>
#include <span>
#include <string_view>

#include "harness/workbench.hpp"

namespace bench {
namespace {

constexpr Index most_elements = 1 << 14;

// A single expression gets 1024 elements, and then 2048. A whole job gets 4096 and 8192, since its filters need rows.
std::array<Size, 2> sizes_of(const Entry& entry) {
  const std::string_view group = entry.group->name;
  Size size = group == "jobs" || group == "margins" || group == "axes" ? Size{"", 256, 16} : Size{"", 512, 2};
  if (const std::optional<Size>& own = entry.workload->size) {
    if (own->channels > 1) size = {"", 4096 / 4 / own->channels, 4, own->channels};
    if (own->height == 1) return {Size{"", 4096, 1}, Size{"", 8192, 1}};
  }
  Size doubled = size;
  doubled.height *= 2;
  return {size, doubled};
}

// Not the loops of workloads that weft does not run here, whose inputs may not fit.
std::vector<Entry> probed_entries() {
  const std::vector<Entry> all = entries();
  std::vector<Entry> probed;
  std::ranges::copy_if(all, std::back_inserter(probed), [&](const Entry& entry) {
    return std::ranges::any_of(
        all, [&](const Entry& other) { return other.workload == entry.workload && other.kernel.contender == "weft"; });
  });
  return probed;
}

// Each marker is a move to the zero register, which does nothing and which no compiler emits.
[[gnu::noinline]] void run_between_markers(const Kernel& kernel, const Args& args) {
  asm volatile("movz xzr, #0xc051" ::: "memory");
  kernel.run(args);
  asm volatile("movz xzr, #0xc052" ::: "memory");
}

bool check(const Workbench& workbench) {
  std::cout << "GCC " << __VERSION__ << '\n';
  bool right = true;
  for (const Entry& entry : probed_entries()) {
    std::cout << entry.name() << '\n';
    for (const Size& size : sizes_of(entry)) {
      const Verdict verdict = workbench.check(entry, size);
      if (!verdict.passed) std::cerr << entry.name() << " differs from the plain loop by " << verdict.error << '\n';
      right = right && verdict.passed;
    }
  }
  return right;
}

bool trace(const Workbench& workbench, std::span<char*> names) {
  const std::vector<Entry> all = probed_entries();
  std::vector<std::string> known;
  for (const Entry& entry : all) known.push_back(entry.name());
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(known, name);
    if (found == known.end()) {
      std::cerr << "there is no kernel " << name << '\n';
      return false;
    }
    const Entry& entry = all[found - known.begin()];
    for (const Size& size : sizes_of(entry)) run_between_markers(entry.kernel, workbench.args(size));
  }
  return true;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  const bench::Workbench workbench(bench::most_elements);
  if (mode == "check") return bench::check(workbench) ? 0 : 1;
  if (mode == "trace") return bench::trace(workbench, {argv + 2, argv + argc}) ? 0 : 1;
  std::cerr << "usage: probe check | probe trace NAME...\n";
  return 2;
}
