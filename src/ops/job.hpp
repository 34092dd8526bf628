// An operation whose arguments have been checked, on its way to a table of expressions.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <weft/ops.hpp>
#include <weft/runtime/pass.hpp>
#include <weft/tensor/view.hpp>

namespace weft::detail {

// A TensorRef with leading axes of length 1 added, so that one description serves every rank.
struct FullRankRef {
  void* data;
  ops::DataType type;
  Shape<max_rank> shape;
  Strides<max_rank> strides;
  Quantization quantization;

  template <class T, int Rank>
  [[nodiscard]] WEFT_INLINE View<T, Rank> as(const Shape<Rank>& lengths, const Strides<Rank>& steps) const {
    if constexpr (Quantized<T>) {
      return {static_cast<T*>(data), lengths, steps, quantization};
    } else {
      return {static_cast<T*>(data), lengths, steps};
    }
  }

  // Stands for the tensor in an expression that is only asked for its kernel and its scalars.
  template <class T>
  [[nodiscard]] WEFT_INLINE View<T, 2> stand_in() const {
    return as<T, 2>({}, {});
  }
};

// In these, a null window is the whole destination.
struct CastJob {
  FullRankRef out, x;
  const Window* window;
  ConvertPolicy overflow;
};

struct MultiplyJob {
  FullRankRef out, a, b;
  const Window* window;
  float scale;
  ConvertPolicy overflow;
  RoundingPolicy rounding;
};

// An expression of the tables, which compile nothing of it but its row loop.
struct RowLoop {
  Kernel kernel;  // null for a plain copy
  int shortest_row;
  int cost;
  int register_bytes;
  std::span<const Param> params;
};

// The first of the tensors is the destination.
Result run_row_loop(const RowLoop& loop, std::initializer_list<const FullRankRef*> tensors,
                    const Window* window) noexcept;

// The scale that stands for exactly 1/255.
inline constexpr float one_in_255 = 1.F / 255;

Result run_cast(const CastJob& job) noexcept;
Result run_multiply(const MultiplyJob& job) noexcept;

// Whether an operation will touch its tensors' elements, or only give its verdict.
enum class Intent : std::uint8_t { Validate, Run };

Result check_dimensions(const ops::Dimensions& shape) noexcept;
Result check_tensors(std::initializer_list<const ops::TensorRef*> tensors, Intent intent) noexcept;
Result check_destination(const ops::TensorRef& out, const Window* window) noexcept;
Result check_overlap(const FullRankRef& out, const FullRankRef& input) noexcept;

// The size of tensors that are dense, of one shape, and would pass the checks above, so that each is one row. Else 0.
Index length_as_rows(const ops::TensorRef& out, std::initializer_list<const ops::TensorRef*> inputs) noexcept;

WEFT_INLINE FullRankRef as_row(const ops::TensorRef& tensor, Index n) {
  return {tensor.data, tensor.type, Shape{1, 1, 1, 1, 1, n}, Strides{n, n, n, n, n, 1}, tensor.quantization};
}

// These take checked arguments. A null window is the whole destination.
Extents extents_of(const ops::Dimensions& dimensions) noexcept;
Shape<max_rank> full_rank(const ops::Dimensions& shape) noexcept;
FullRankRef full_rank(const ops::TensorRef& tensor) noexcept;
// The window at full rank. It is nothing if that is the whole shape, so that the job may take the dense path.
std::optional<Window> part_of(const ops::Dimensions& shape, const Window* window) noexcept;

template <class T>
struct TypeTag {
  using type = T;
};

// Calls visit(TypeTag<T>()) with the element type that a valid DataType names.
template <class Visit>
WEFT_INLINE auto with_type(ops::DataType type, Visit visit) {
  using enum ops::DataType;
  // clang-format off
  switch (type) {
    case U8: return visit(TypeTag<u8>());
    case S8: return visit(TypeTag<i8>());
    case U16: return visit(TypeTag<u16>());
    case S16: return visit(TypeTag<i16>());
    case U32: return visit(TypeTag<u32>());
    case S32: return visit(TypeTag<i32>());
    case U64: return visit(TypeTag<u64>());
    case S64: return visit(TypeTag<i64>());
    case F16: return visit(TypeTag<half>());
    case BF16: return visit(TypeTag<bfloat16>());
    case F32: return visit(TypeTag<float>());
    case F64: return visit(TypeTag<double>());
    case QASYMM8: return visit(TypeTag<qasymm8>());
    case QASYMM8_SIGNED: return visit(TypeTag<qasymm8_signed>());
    case QSYMM16: return visit(TypeTag<qsymm16>());
  }
  // clang-format on
  __builtin_unreachable();
}

// For a valid DataType.
WEFT_INLINE Index item_bytes(ops::DataType type) {
  return with_type(type, []<class T>(TypeTag<T>) { return Index{sizeof(T)}; });
}

}  // namespace weft::detail
