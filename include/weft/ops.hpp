// Cast and multiply for element types known only at run time, by Arm Compute Library's rules. See docs/ops.md.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <iterator>
#include <type_traits>
#include <weft/core/policy.hpp>
#include <weft/core/quantization.hpp>
#include <weft/core/result.hpp>
#include <weft/core/shape.hpp>
#include <weft/core/window.hpp>

namespace weft {
struct PrintOptions;
}

namespace weft::ops {

enum class DataType : std::uint8_t {
  U8,
  S8,
  U16,
  S16,
  U32,
  S32,
  U64,
  S64,
  F16,
  BF16,
  F32,
  F64,
  QASYMM8,
  QASYMM8_SIGNED,
  QSYMM16
};

// In bytes; 0 for a value that is no DataType.
std::size_t element_size(DataType type) noexcept;

// A shape or strides whose rank is known only at run time. The operations refuse a rank above max_rank.
class Dimensions {
 public:
  WEFT_INLINE constexpr Dimensions() = default;
  template <std::integral... Values>
  WEFT_INLINE constexpr Dimensions(Values... values) {
    (push_back(values), ...);
  }
  // From a Shape, Strides, vector, array or span.
  template <std::ranges::range Values>
    requires std::integral<std::ranges::range_value_t<Values>>
  WEFT_INLINE constexpr Dimensions(const Values& values) {
    for (const auto value : values) push_back(value);
  }

  WEFT_INLINE constexpr void push_back(std::integral auto value) {
    if (rank_ < max_rank) values_[rank_] = static_cast<std::ptrdiff_t>(value);
    ++rank_;
  }

  [[nodiscard]] WEFT_INLINE constexpr int rank() const { return rank_; }
  WEFT_INLINE constexpr std::ptrdiff_t& operator[](std::integral auto k) { return values_[k]; }
  WEFT_INLINE constexpr std::ptrdiff_t operator[](std::integral auto k) const { return values_[k]; }
  [[nodiscard]] WEFT_INLINE constexpr const std::ptrdiff_t* begin() const { return values_; }
  [[nodiscard]] WEFT_INLINE constexpr const std::ptrdiff_t* end() const {
    return values_ + (rank_ < max_rank ? rank_ : max_rank);
  }

  bool operator==(const Dimensions&) const = default;

 private:
  int rank_ = 0;
  std::ptrdiff_t values_[max_rank] = {};
};

// Borrowed memory. The last axis is the row.
struct TensorRef {
  WEFT_INLINE constexpr TensorRef() = default;
  WEFT_INLINE constexpr TensorRef(void* memory, DataType element, const Dimensions& lengths, Quantization mapping = {})
      : data(memory), type(element), shape(lengths), quantization(mapping) {}
  template <class T>
    requires std::is_const_v<T>
  WEFT_INLINE constexpr TensorRef(T* memory, DataType element, const Dimensions& lengths, Quantization mapping = {})
      : TensorRef(const_cast<std::remove_const_t<T>*>(memory), element, lengths, mapping) {
    read_only = true;
  }

  // The same tensor with its rows `elements` apart, and no other padding.
  [[nodiscard]] TensorRef with_row_stride(std::ptrdiff_t elements) const noexcept;

  void* data = nullptr;
  DataType type = DataType::U8;
  Dimensions shape;
  Quantization quantization = {};
  // In elements, one for each axis; none means dense.
  Dimensions strides;
  // Set by a pointer to const. Such a tensor is refused as a destination.
  bool read_only = false;
};

// Converts any type to any other. Quantized tensors count as their codes, and floats truncate and always saturate.
Result cast(const TensorRef& out, const TensorRef& x, ConvertPolicy overflow) noexcept;
Result cast(const TensorRef& out, const TensorRef& x, ConvertPolicy overflow, const Window& window) noexcept;

// out = overflow(rounding(a * b * scale)), with an exact product. The inputs broadcast.
Result multiply(const TensorRef& out, const TensorRef& a, const TensorRef& b, float scale, ConvertPolicy overflow,
                RoundingPolicy rounding) noexcept;
Result multiply(const TensorRef& out, const TensorRef& a, const TensorRef& b, float scale, ConvertPolicy overflow,
                RoundingPolicy rounding, const Window& window) noexcept;

// Each gives its operation's verdict and touches no element. Data may be null; its overlap is then not checked.
Result validate_cast(const TensorRef& out, const TensorRef& x, ConvertPolicy overflow) noexcept;
Result validate_cast(const TensorRef& out, const TensorRef& x, ConvertPolicy overflow, const Window& window) noexcept;
Result validate_multiply(const TensorRef& out, const TensorRef& a, const TensorRef& b, float scale,
                         ConvertPolicy overflow, RoundingPolicy rounding) noexcept;
Result validate_multiply(const TensorRef& out, const TensorRef& a, const TensorRef& b, float scale,
                         ConvertPolicy overflow, RoundingPolicy rounding, const Window& window) noexcept;

// Sets `out` to the shape that `a` and `b` broadcast to.
Result broadcast_shape(Dimensions& out, const Dimensions& a, const Dimensions& b) noexcept;

// The whole of a shape, to be split. Throws Error if the shape is not valid.
Window whole_window(const Dimensions& shape);

// A tensor prints as a View does. One that cannot be read, such as one with null data, prints the reason.
std::ostream& print(std::ostream& stream, const TensorRef& tensor, const PrintOptions& options);
std::ostream& operator<<(std::ostream& stream, const TensorRef& tensor);
std::ostream& operator<<(std::ostream& stream, const Dimensions& dimensions);
std::ostream& operator<<(std::ostream& stream, DataType type);

}  // namespace weft::ops
