// Memory that a caller lends to try_assign.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <weft/core/config.hpp>

namespace weft {

// It may have any alignment, and must overlap no operand or destination.
class Scratch {
 public:
  WEFT_INLINE constexpr Scratch() = default;
  WEFT_INLINE Scratch(void* data, std::size_t bytes) : data_(static_cast<std::byte*>(data)), bytes_(bytes) {}

  // Any contiguous range that can be written: a vector, an array or a span.
  template <class Room>
    requires requires(Room& room) {
      { room.data() } -> std::convertible_to<void*>;
      room.size();
    } && (!std::same_as<std::remove_cvref_t<Room>, Scratch>)
  WEFT_INLINE explicit Scratch(Room&& room)
      : Scratch(room.data(), static_cast<std::size_t>(room.size()) * sizeof *room.data()) {}
  template <class T, std::size_t Count>
  WEFT_INLINE explicit Scratch(T (&room)[Count]) : Scratch(room, sizeof room) {}

  [[nodiscard]] WEFT_INLINE constexpr std::byte* data() const { return data_; }
  [[nodiscard]] WEFT_INLINE constexpr std::size_t size() const { return bytes_; }

 private:
  std::byte* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace weft
