// A scope in which subnormal numbers count as zero.
#pragma once

#include <cstdint>

namespace weft {

// Sets flush-to-zero for the calling thread, on x86-64 and AArch64, and puts the previous setting back when it ends.
// It takes no lock and makes no system call.
class FlushToZero {
 public:
  [[nodiscard]] FlushToZero() noexcept;
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero();

 private:
  std::uint64_t previous_;
};

}  // namespace weft
