// concat: each operand writes its own part of a box.
#include <weft/runtime/sources.hpp>

#include "../execute/worker.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

Result shape(Source& source) {
  Index& length = source.shape.length[source.axis];
  for (const Port& operand : operands_of(source).subspan(1)) {
    for (int k = 0; k < operand.rank; ++k) {
      if (k == source.axis || operand.shape[k] == source.shape.length[k]) continue;
      return failure(ErrorCode::ShapeMismatch, "concat needs shapes that differ only along its axis, not %s and %s",
                     shape_of(source.operands[0]), shape_of(operand));
    }
    if (__builtin_add_overflow(length, operand.shape[source.axis], &length)) {
      return failure(ErrorCode::BadArgument, "concat with the shape %s makes an axis too long", shape_of(operand));
    }
  }
  return {};
}

Result type(Source& source, Traits& traits) {
  if (is_integer(source.lane)) {
    for (const Port& operand : operands_of(source)) source.range = hull(source.range, range_of(operand));
    if (!fits_128_bits(source.range)) return too_wide();
    source.lane = lane_holding(source.range);
  }
  traits.passes_on = traits.reads_once = traits.seamed = true;
  traits.cost = static_cast<double>(bytes_of(source.lane)) / 32;
  return {};
}

// The part of a box that one operand supplies.
struct Piece {
  Piece(const Source& source, const Box& whole_box, int operand) : box(whole_box) {
    Span span = box[slot_of(source)];
    for (int k = 0; k < operand; ++k) span.begin -= source.operands[k].shape[source.axis];
    first = span.count_below(0);
    count = span.count_below(source.operands[operand].shape[source.axis]) - first;
    box[slot_of(source)] = span.part(first, count);
  }

  Box box;      // in the operand's positions
  Index first;  // among the indices of the whole box
  Index count;
};

Need need(const Source& source, const Traits& /*traits*/, const Box& box, int operand, Box& needed) {
  const Piece piece(source, box, operand);
  needed = piece.box;
  return piece.count > 0 ? Need::AtOnce : Need::Nothing;
}

bool find(const Worker& worker, const Source& source, const Box& box, Region& found) {
  for (int k = 0; k < source.operand_count; ++k) {
    const Piece piece(source, box, k);
    if (piece.count == box[slot_of(source)].length) return worker.find(source.operands[k], piece.box, found);
  }
  return false;
}

bool compute(Worker& worker, const Source& source, const Box& box, const Region& out) {
  for (int k = 0; k < source.operand_count; ++k) {
    const Piece piece(source, box, k);
    if (piece.count > 0) worker.write(source.operands[k], piece.box, out.at(slot_of(source), piece.first));
  }
  return true;
}

std::string name(const Source& source) { return "concat" + along(source); }

}  // namespace

constinit const SourceKind concat_kind = {shape, type, need, find, compute, name};

}  // namespace weft::detail
