// Which workloads there are, and who runs them at which sizes. The plain loops define their results.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/kernel.hpp"

namespace bench {

enum class Type { U8, I8, I16, I32, I64, F16, F32 };

struct Workload {
  std::string_view name;
  Type output;
  double tolerance = 0;  // as Verdict::error measures it
};

struct Size {
  std::string_view name;
  Index width, height;
};

struct Group {
  std::string_view name;
  std::vector<std::string_view> contenders;
  std::vector<Size> sizes;
  std::vector<Workload> workloads;
};

struct Entry {
  const Group* group;
  const Workload* workload;
  Kernel kernel;

  // group/workload/contender
  [[nodiscard]] std::string name() const;
};

// Every linked kernel, once for each group that lists its workload and its contender.
std::vector<Entry> entries();

// The plain loop for a workload.
Kernel reference_for(const Workload& workload);

}  // namespace bench
