// A scan's checks, and the moves of its state.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <weft/stream/recurrence.hpp>

namespace weft::detail {
namespace {

Extents shape_of(const Strided& x) {
  Extents extents{x.rank, {}};
  std::copy_n(x.shape, x.rank, extents.length);
  return extents;
}

Index product(const Index* lengths, int count) {
  Index total = 1;
  for (int k = 0; k < count; ++k) total *= lengths[k];
  return total;
}

// A state is a list of the rows, or has their shape. Axes of length 1 do not count.
bool has_one_for_each_row(const Strided& state, const Strided& out) {
  if (product(state.shape, state.rank) != product(out.shape, out.rank - 1)) return false;
  if (state.rank == 1) return true;
  Index ours[max_rank];
  Index theirs[max_rank];
  Index* const our_end = std::remove_copy(state.shape, state.shape + state.rank, ours, 1);
  Index* const their_end = std::remove_copy(out.shape, out.shape + out.rank - 1, theirs, 1);
  return our_end - ours <= 1 || std::equal(ours, our_end, theirs, their_end);
}

bool broadcasts(const Strided& operand, const Strided& state) {
  for (int k = 1; k <= operand.rank; ++k) {
    const Index length = operand.shape[operand.rank - k];
    if (length != 1 && (k > state.rank || length != state.shape[state.rank - k])) return false;
  }
  return true;
}

std::byte* element_for(const Strided& operand, const Strided& state, Index position) {
  Index offset = 0;
  for (int k = 1; k <= std::min(operand.rank, state.rank); ++k) {
    const Index length = state.shape[state.rank - k];
    if (operand.shape[operand.rank - k] != 1) offset += position % length * operand.strides[operand.rank - k];
    position /= length;
  }
  return operand.data + offset * operand.bytes;
}

// Of elements that are not empty.
struct Span {
  std::intptr_t begin;
  std::intptr_t end;

  explicit Span(const Strided& x) : begin(reinterpret_cast<std::intptr_t>(x.data)), end(begin + x.bytes) {
    for (int k = 0; k < x.rank; ++k) (x.strides[k] < 0 ? begin : end) += (x.shape[k] - 1) * x.strides[k] * x.bytes;
  }
};

// Whether an address lies in an element. Each axis, widest first, takes as many steps as fit below it.
bool holds(const Strided& x, const std::byte* address) {
  Index offset = reinterpret_cast<std::intptr_t>(address) - Span(x).begin;
  if (offset < 0) return false;
  for (Index above = highest<Index>;;) {
    Index widest = 0;
    Index steps = 0;
    for (int k = 0; k < x.rank; ++k) {
      const Index stride = std::abs(x.strides[k]) * x.bytes;
      if (x.shape[k] > 1 && stride < above && stride > widest) {
        widest = stride;
        steps = x.shape[k] - 1;
      }
    }
    if (widest == 0) return offset < x.bytes;
    offset -= std::min(offset / widest, steps) * widest;
    above = widest;
  }
}

bool meets(const Strided& operand, const Strided& out) {
  const Span ours(operand);
  const Span theirs(out);
  if (ours.end <= theirs.begin || theirs.end <= ours.begin) return false;
  for (Index i = 0; i < product(operand.shape, operand.rank); ++i) {
    const std::byte* const element = element_for(operand, operand, i);
    if (holds(out, element) || holds(out, element + operand.bytes - 1)) return true;
  }
  return false;
}

bool repeats_an_element(const Strided& x) {
  for (int k = 0; k < x.rank; ++k) {
    if (x.shape[k] > 1 && x.strides[k] == 0) return true;
  }
  return false;
}

bool is_one_dense_row(const Strided& operand, const Strided& state) {
  return operand.rank == 1 && state.rank == 1 && operand.shape[0] == state.shape[0] && operand.strides[0] == 1;
}

}  // namespace

Result check_scan(const Strided& out, const Strided* operands, int count) noexcept {
  const Strided& state = operands[0];
  if (!has_one_for_each_row(state, out)) {
    return failure(ErrorCode::ShapeMismatch, "a scan's state of shape %s is not one element for each row of %s",
                   shape_of(state), shape_of(out));
  }
  if (repeats_an_element(state)) return failure(ErrorCode::Overlap, "a scan's state overlaps itself");
  for (int i = 0; i < count; ++i) {
    if (operands[i].data == nullptr) continue;
    if (!broadcasts(operands[i], state)) {
      return failure(ErrorCode::ShapeMismatch,
                     "a scan's function uses an operand of shape %s, which does not broadcast to the state's %s",
                     shape_of(operands[i]), shape_of(state));
    }
    if (out.data != nullptr && product(out.shape, out.rank) > 0 && meets(operands[i], out)) {
      return failure(ErrorCode::Overlap, "a scan's destination overlaps its state, or an operand of its function");
    }
  }
  return {};
}

void gather_lanes(std::byte* lanes, const Strided& operand, const Strided& state, Index first, Index count) noexcept {
  const auto bytes = static_cast<std::size_t>(operand.bytes);
  if (is_one_dense_row(operand, state)) {
    std::memcpy(lanes, operand.data + first * operand.bytes, static_cast<std::size_t>(count) * bytes);
    return;
  }
  for (Index i = 0; i < count; ++i)
    std::memcpy(lanes + i * operand.bytes, element_for(operand, state, first + i), bytes);
}

void scatter_lanes(const Strided& state, const std::byte* lanes, Index first, Index count) noexcept {
  const auto bytes = static_cast<std::size_t>(state.bytes);
  if (is_one_dense_row(state, state)) {
    std::memcpy(state.data + first * state.bytes, lanes, static_cast<std::size_t>(count) * bytes);
    return;
  }
  for (Index i = 0; i < count; ++i) std::memcpy(element_for(state, state, first + i), lanes + i * state.bytes, bytes);
}

}  // namespace weft::detail
