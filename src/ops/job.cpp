#include "job.hpp"

#include <algorithm>
#include <weft/runtime/request.hpp>

#include "../execute/plain.hpp"

namespace weft::detail {
namespace {

Result check_layout(const ops::TensorRef& tensor) {
  const auto most = static_cast<u64>(highest<Index>) / ops::element_size(tensor.type);
  u64 size = 1;
  for (const Index length : tensor.shape) {
    if (__builtin_mul_overflow(size, std::max<Index>(length, 1), &size) || size > most) {
      return failure(ErrorCode::BadArgument, "the shape %s is too large: its size in bytes overflows",
                     extents_of(tensor.shape));
    }
  }
  if (tensor.strides.rank() == 0) return {};
  if (tensor.strides.rank() != tensor.shape.rank()) {
    return failure(ErrorCode::BadArgument, "a TensorRef of rank %d has %d strides", tensor.shape.rank(),
                   tensor.strides.rank());
  }
  u128 span = 0;
  for (int k = 0; k < tensor.shape.rank(); ++k) {
    const i128 reach = i128{tensor.strides[k]} * std::max<Index>(tensor.shape[k] - 1, 0);
    span += static_cast<u128>(reach < 0 ? -reach : reach);
  }
  if (span <= most) return {};
  return failure(ErrorCode::BadArgument, "the shape %s with strides %s spans more bytes than an address can count",
                 extents_of(tensor.shape), extents_of(tensor.strides));
}

Result check_tensor(const ops::TensorRef& tensor, Intent intent) {
  const std::size_t bytes = ops::element_size(tensor.type);
  if (bytes == 0) return failure(ErrorCode::BadArgument, "%d is not a DataType", static_cast<Index>(tensor.type));
  if (const Result shape = check_dimensions(tensor.shape); !shape) return shape;
  if (const Result layout = check_layout(tensor); !layout) return layout;
  if (reinterpret_cast<std::uintptr_t>(tensor.data) % bytes != 0) {
    return failure(ErrorCode::BadArgument, "a TensorRef's data is not aligned to its %d-byte elements",
                   static_cast<Index>(bytes));
  }
  if (intent == Intent::Run && tensor.data == nullptr && full_rank(tensor.shape).size() != 0) {
    return failure(ErrorCode::BadArgument, "a TensorRef of shape %s has null data", extents_of(tensor.shape));
  }
  return {};
}

Port port_of(const FullRankRef& tensor) {
  Port port{};
  port.data = static_cast<std::byte*>(tensor.data);
  port.rank = max_rank;
  port.bytes = static_cast<u8>(ops::element_size(tensor.type));
  port.lane = LaneType::Other;
  port.channels = 1;
  std::ranges::copy(tensor.shape, port.shape);
  std::ranges::copy(tensor.strides, port.strides);
  return port;
}

using Tensors = std::initializer_list<const FullRankRef*>;

constexpr std::size_t most_tensors = 3;

Result schedule(const RowLoop& loop, Tensors tensors, const Request& request) {
  Port ports[most_tensors];
  std::ranges::transform(tensors, ports, [](const FullRankRef* tensor) { return port_of(*tensor); });
  Pass pass{};
  pass.kind = &pass_kind;
  pass.ports = ports;
  pass.operands = ports + 1;
  pass.outputs = 1;
  pass.operand_count = static_cast<int>(tensors.size()) - 1;
  pass.has_destinations = true;
  pass.shape.rank = max_rank;
  pass.params = loop.params.data();
  pass.param_count = static_cast<int>(loop.params.size());
  pass.register_bytes = loop.register_bytes;
  pass.choose = [](Pass& /*chosen*/) { return true; };
  pass.kernel = loop.kernel;
  pass.takes_broadcasts = true;
  pass.step = loop.shortest_row;
  pass.cost = loop.cost;
  pass.lane = LaneType::Other;
  return run(pass, request);
}

// False, with nothing done, if it takes a schedule.
bool run_plain_job(const RowLoop& loop, Tensors tensors) {
  const Shape<max_rank>& shape = (*tensors.begin())->shape;
  const Index size = shape.size();
  if (loop.kernel == nullptr || size * item_bytes((*tensors.begin())->type) >= streaming_bytes) return false;
  PlainAssignment plain;
  plain.slots = size == shape[max_rank - 1] * shape[max_rank - 2] ? 2 : max_rank;
  plain.has_planes = false;
  u8 bytes[most_tensors];
  int port = 0;
  for (const FullRankRef* tensor : tensors) {
    if (tensor->shape != shape) return false;
    bytes[port] = static_cast<u8>(item_bytes(tensor->type));
    plain.data[port] = static_cast<std::byte*>(tensor->data);
    for (int slot = 0; slot < plain.slots; ++slot) {
      plain.lengths[slot] = shape[max_rank - 1 - slot];
      plain.steps[slot][port] = plain.lengths[slot] == 1 ? 0 : tensor->strides[max_rank - 1 - slot] * bytes[port];
    }
    ++port;
  }
  return size > 0 && runtime::run_plain_rows(plain, port, bytes, loop.kernel, loop.shortest_row, loop.params.data());
}

}  // namespace

Result run_row_loop(const RowLoop& loop, Tensors tensors, const Window* window) noexcept {
  return window == nullptr && run_plain_job(loop, tensors) ? Result() : schedule(loop, tensors, {.window = window});
}

Result check_dimensions(const ops::Dimensions& shape) noexcept {
  if (shape.rank() < 1 || shape.rank() > max_rank) {
    return failure(ErrorCode::BadArgument, "a rank is 1 to 6, not %d", shape.rank());
  }
  if (std::ranges::min(shape) >= 0) return {};
  return failure(ErrorCode::BadArgument, "the shape %s has a negative length", extents_of(shape));
}

Result check_tensors(std::initializer_list<const ops::TensorRef*> tensors, Intent intent) noexcept {
  for (const ops::TensorRef* tensor : tensors) {
    if (const Result result = check_tensor(*tensor, intent); !result) return result;
  }
  return {};
}

Result check_destination(const ops::TensorRef& out, const Window* window) noexcept {
  if (out.read_only) return failure(ErrorCode::BadArgument, "the destination was given as a pointer to const");
  if (window == nullptr) return {};
  if (window->rank() != out.shape.rank()) {
    return failure(ErrorCode::BadArgument, "the window has rank %d, but the destination has rank %d", window->rank(),
                   out.shape.rank());
  }
  for (int k = 0; k < window->rank(); ++k) {
    if (window->begin(k) < 0 || window->begin(k) > window->end(k) || window->end(k) > out.shape[k]) {
      return failure(ErrorCode::BadArgument, "the window's range %s does not lie within the destination's shape %s",
                     Extents{2, {window->begin(k), window->end(k)}}, extents_of(out.shape));
    }
  }
  return {};
}

// validate() will not do: it predicts `=`, which may make a temporary.
Result check_overlap(const FullRankRef& out, const FullRankRef& input) noexcept {
  if (out.data == nullptr || input.data == nullptr) return {};
  return schedule({}, {&out, &input}, {.writes = false});
}

Index length_as_rows(const ops::TensorRef& out, std::initializer_list<const ops::TensorRef*> inputs) noexcept {
  const int rank = out.shape.rank();
  if (rank < 1 || rank > max_rank || out.read_only) return 0;
  Index size = 1;
  for (const Index length : out.shape) {
    if (length < 1 || __builtin_mul_overflow(size, length, &size)) return 0;
  }
  const auto is_row = [&](const ops::TensorRef* tensor) WEFT_FUSED_LAMBDA {
    if (tensor->type > ops::DataType::QSYMM16 || tensor->shape.rank() != rank || tensor->strides.rank() != 0)
      return false;
    for (int k = 0; k < rank; ++k) {
      if (tensor->shape[k] != out.shape[k]) return false;
    }
    const auto address = reinterpret_cast<std::intptr_t>(tensor->data);
    return address != 0 && (address & (item_bytes(tensor->type) - 1)) == 0;
  };
  for (const ops::TensorRef* input : inputs) {
    if (!is_row(input)) return 0;
  }
  return is_row(&out) && size <= highest<Index> / Index{sizeof(double)} ? size : 0;
}

Extents extents_of(const ops::Dimensions& dimensions) noexcept {
  Extents extents{std::min(dimensions.rank(), max_rank), {}};
  std::ranges::copy(dimensions, extents.length);
  return extents;
}

Shape<max_rank> full_rank(const ops::Dimensions& shape) noexcept {
  Shape full{1, 1, 1, 1, 1, 1};
  std::ranges::copy(shape, &full[max_rank - shape.rank()]);
  return full;
}

FullRankRef full_rank(const ops::TensorRef& tensor) noexcept {
  const Shape shape = full_rank(tensor.shape);
  Strides strides = dense_strides(shape);
  std::ranges::copy(tensor.strides, &strides[max_rank - tensor.shape.rank()]);
  return {tensor.data, tensor.type, shape, strides, tensor.quantization};
}

std::optional<Window> part_of(const ops::Dimensions& shape, const Window* window) noexcept {
  if (window == nullptr) return {};
  bool whole = true;
  for (int k = 0; k < shape.rank(); ++k) whole = whole && window->begin(k) == 0 && window->end(k) == shape[k];
  if (whole) return {};
  const auto part = [window](int full_axis) {
    const int k = full_axis - (max_rank - window->rank());
    return k < 0 ? range(0, 1) : range(window->begin(k), window->end(k));
  };
  return Window(part(0), part(1), part(2), part(3), part(4), part(5));
}

}  // namespace weft::detail
