// Memory for a job that may allocate.
#pragma once

#include "../geometry/box.hpp"

namespace weft::detail::runtime {

// Not zeroed, and aligned to a cache line. Blocks of up to `heap_room_bytes` are kept for later jobs: most
// allocators would return them to the system, and touching fresh pages takes longer than a small job.
class Workspace {
 public:
  // data() is null for no bytes, and if memory runs out.
  explicit Workspace(Index bytes) noexcept : data_(bytes == 0 ? nullptr : acquire(bytes)), bytes_(bytes) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    if (data_ != nullptr) release();
  }

  [[nodiscard]] std::byte* data() const { return data_; }

 private:
  static std::byte* acquire(Index bytes) noexcept;
  void release() const noexcept;

  std::byte* data_;
  Index bytes_;
};

}  // namespace weft::detail::runtime
