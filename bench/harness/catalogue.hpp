// Which workloads there are, and who runs them at which sizes. The plain loops define their results.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/kernel.hpp"

namespace bench {

enum class Type { U8, I8, U16, I16, I32, I64, F16, F32, F64 };

struct Size {
  std::string_view name;
  Index width, height;
  Index channels = 1;  // of the output, where that is more than the three that every buffer has room for

  [[nodiscard]] Index elements() const { return width * height * channels; }
};

struct Workload {
  std::string_view name;
  Type output;
  double tolerance = 0;        // as Verdict::error measures it
  std::optional<Size> size{};  // in place of the group's sizes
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
  [[nodiscard]] std::vector<Size> sizes() const;
};

// Every linked kernel, once for each group that lists its workload and its contender.
std::vector<Entry> entries();

// The plain loop for a workload.
Kernel reference_for(const Workload& workload);

}  // namespace bench
