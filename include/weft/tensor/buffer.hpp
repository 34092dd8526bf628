// A tensor's memory.
#pragma once

#include <cstddef>
#include <weft/core/config.hpp>

namespace weft::detail {

// Zeroed and aligned to 64 bytes. Counted, so that copying an expression that owns a temporary allocates nothing.
// A move is a copy too: an expression that was moved from still points at the elements, so it must still own them.
class Buffer {
 public:
  WEFT_INLINE Buffer() = default;
  // Leaves data() null if memory runs out.
  explicit Buffer(std::size_t bytes) noexcept;
  Buffer(const Buffer& other) noexcept;
  WEFT_INLINE Buffer& operator=(Buffer other) noexcept {
    std::byte* const old = data_;
    data_ = other.data_;
    other.data_ = old;
    return *this;
  }
  WEFT_INLINE ~Buffer() {
    if (data_ != nullptr) release(data_);
  }

  [[nodiscard]] WEFT_INLINE std::byte* data() const { return data_; }
  // Leaves this one empty.
  [[nodiscard]] WEFT_INLINE Buffer take() noexcept {
    std::byte* const taken = data_;
    data_ = nullptr;
    return Buffer(taken);
  }

 private:
  WEFT_INLINE explicit Buffer(std::byte* data) noexcept : data_(data) {}
  static void release(std::byte* data) noexcept;

  std::byte* data_ = nullptr;
};

}  // namespace weft::detail
