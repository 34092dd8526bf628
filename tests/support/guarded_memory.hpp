// Memory that faults when an access strays past one of its ends.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace harness {

// Which end of the block touches an inaccessible page.
enum class Guard { Before, After };

// Not thread-safe: blocks are recycled, since mapping pages is slow under an emulator.
class GuardedMemory {
 public:
  GuardedMemory(std::size_t bytes, Guard guard);
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;
  ~GuardedMemory();

  [[nodiscard]] std::byte* data() const { return data_; }
  // The block and a margin on its unguarded side, all filled with noise at first.
  [[nodiscard]] std::span<std::byte> with_margin() const { return with_margin_; }

 private:
  std::span<std::byte> pages_;
  std::span<std::byte> with_margin_;
  std::byte* data_;
};

// system_posix.cpp and system_windows.cpp each define the rest.

std::size_t page_size();

// Whole pages, with an inaccessible one at each end. They are never unmapped.
std::byte* map_between_guards(std::size_t bytes);

// Whether the action died of a bad access or instruction. The caller lives on, to say which case did it.
bool faults(const std::function<void()>& action);

}  // namespace harness
