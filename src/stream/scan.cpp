// A scan's checks.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <weft/stream/scan_job.hpp>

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

// Each of some planes in turn stands for them all.
bool meets_any_row(const Strided& operand, const Strided& out) {
  if (product(out.shape, out.rank) == 0) return false;
  if (out.rows == nullptr) return meets(operand, out);
  Strided row = out;
  row.strides[0] = 0;
  return std::any_of(out.rows, out.rows + out.shape[0], [&](void* first) {
    row.data = static_cast<std::byte*>(first);
    return meets(operand, row);
  });
}

Result check_states(const Strided* states, int count, const Strided& out) {
  for (int i = 0; i < count; ++i) {
    if (!has_one_for_each_row(states[i], out)) {
      return failure(ErrorCode::ShapeMismatch, "a scan's state of shape %s is not one element for each row of %s",
                     shape_of(states[i]), shape_of(out));
    }
    if (repeats_an_element(states[i])) return failure(ErrorCode::Overlap, "a scan's state overlaps itself");
    for (int other = 0; other < i; ++other) {
      if (meets_any_row(states[i], states[other])) return failure(ErrorCode::Overlap, "two of a scan's states overlap");
    }
  }
  return {};
}

}  // namespace

std::byte* element_for(const Strided& operand, const Strided& state, Index position) noexcept {
  Index offset = 0;
  for (int k = 1; k <= std::min(operand.rank, state.rank); ++k) {
    const Index length = state.shape[state.rank - k];
    if (operand.shape[operand.rank - k] != 1) offset += position % length * operand.strides[operand.rank - k];
    position /= length;
  }
  return operand.data + offset * operand.bytes;
}

Result check_scan(const Strided* operands, ScanCounts counts) noexcept {
  const Strided* const outputs = operands + counts.ports();
  for (int o = 1; o < counts.outputs; ++o) {
    if (std::equal(outputs[0].shape, outputs[0].shape + outputs[0].rank, outputs[o].shape)) continue;
    return failure(ErrorCode::ShapeMismatch, "a scan's destinations have the shapes %s and %s", shape_of(outputs[0]),
                   shape_of(outputs[o]));
  }
  if (const Result result = check_states(operands, counts.states, outputs[0]); !result.ok()) return result;
  for (int i = 0; i < counts.ports(); ++i) {
    if (counts.is_input(i) || operands[i].bytes == 0) continue;
    if (i >= counts.states && !broadcasts(operands[i], operands[0])) {
      return failure(ErrorCode::ShapeMismatch,
                     "a scan's function uses an operand of shape %s, which does not broadcast to the state's %s",
                     shape_of(operands[i]), shape_of(operands[0]));
    }
    for (int o = 0; o < counts.outputs; ++o) {
      if (!meets_any_row(operands[i], outputs[o])) continue;
      return failure(ErrorCode::Overlap, "a scan's destination overlaps its state, or an operand of its function");
    }
  }
  return {};
}

}  // namespace weft::detail
