// The buffers that all kernels share, and the check of a kernel's result.
#pragma once

#include <cstddef>
#include <vector>

#include "harness/catalogue.hpp"

namespace bench {

struct Verdict {
  double error = 0;  // the largest difference from the plain loop; for floats beyond 1, relative to the value
  bool passed = true;
};

class Workbench {
 public:
  // Random inputs, the same on every run, for sizes of up to `largest` elements.
  explicit Workbench(Index largest);

  [[nodiscard]] Args args(const Size& size) const;

  // Compares the whole output buffer with the plain loop's, so a stray write fails too.
  [[nodiscard]] Verdict check(const Entry& entry, const Size& size) const;

 private:
  void* allocate(std::size_t element_bytes, std::size_t stagger);
  template <class T>
  void add_sources(std::size_t first, std::size_t end, double low, double high);

  std::size_t capacity_;
  std::vector<std::vector<std::byte>> storage_;
  Args args_;
  void* expected_;
};

}  // namespace bench
