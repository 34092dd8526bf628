// concat: each operand writes its own part of a box.
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../schedule/stage.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

Result shape(Source& source) {
  Index& length = source.shape.length[source.axis];
  for (const Port& operand : std::span(source.operands + 1, source.operands + source.operand_count)) {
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
  traits.writes_anywhere = true;
  traits.cost = static_cast<float>(bytes_of(source.lane)) / 32;
  return {};
}

Reach reach(const Stage& stage, int operand, int slot) {
  if (slot != stage.own_slot()) return Reach::same_position();
  Index before = 0;
  for (int k = 0; k < operand; ++k) before += length_on(stage.source->operands[k], slot);
  return Reach::between(-before, -before);
}

void compute(const Piece& piece) {
  const int slot = slot_of(piece.source);
  Span span = piece.box[slot];
  for (int k = 0; k < piece.source.operand_count; ++k) {
    const Index length = length_on(piece.source.operands[k], slot);
    const Index first = span.count_below(0);
    if (const Index count = span.count_below(length) - first; count > 0) {
      copy(piece.routines, piece.outputs[0].at(slot, first), piece.inputs[k].at(slot, span.at(first)),
           piece.box.with(slot, {0, count, 1}));
    }
    span.begin -= length;
  }
}

bool move(const Source& source, const Move& job, Routines routines) {
  const std::span operands(job.operands, job.operands + source.operand_count);
  Index length = 0;
  for (const MovedRows& operand : operands) length += operand.length;
  if (length != job.out.length) return false;
  // Each operand writes its part of a band while the cache holds that.
  for_each_band(job, [&](Index first, Index rows) {
    Cursor to = from_row(job.out, first);
    for (const MovedRows& operand : operands) {
      copy_rows(routines, to, from_row(operand, first), operand.length, rows, job.item_bytes);
      to.data += operand.length * to.step;
    }
  });
  return true;
}

std::string name(const Source& source) { return "concat" + along(source); }

}  // namespace

constinit const SourceKind concat_kind = {
    .shape = shape, .type = type, .reach = reach, .compute = compute, .name = name, .move = move};

}  // namespace weft::detail
