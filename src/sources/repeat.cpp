// repeat: each position several times.
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../schedule/stage.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

Index factor_of(const Source& source) { return settings_of<Index>(source); }

Result shape(Source& source) {
  const Index factor = factor_of(source);
  Index& length = source.shape.length[source.axis];
  if (factor < 1) return failure(ErrorCode::BadArgument, "repeat needs a factor of at least 1, not %d", factor);
  if (__builtin_mul_overflow(length, factor, &length)) {
    return failure(ErrorCode::BadArgument, "repeat by %d makes an axis too long", factor);
  }
  return {};
}

Result type(Source& source, Traits& traits) {
  traits.cost = static_cast<float>(bytes_of(source.lane)) / 16;
  traits.reads = source.lane;
  traits.writes_anywhere = true;
  return {};
}

Reach reach(const Stage& stage, int /*operand*/, int slot) {
  return slot == stage.own_slot() ? Reach{.down = factor_of(*stage.source)} : Reach::same_position();
}

void compute(const Piece& piece) {
  const Index factor = factor_of(piece.source);
  const int slot = slot_of(piece.source);
  const int rank = piece.box.rank;
  const Span& span = piece.box[slot];
  Index lengths[most_loops];
  std::ranges::copy(lengths_of(piece.box).values, lengths);
  // The first and last values may have fewer copies within the box than the rest.
  for (Index done = 0; done < span.length; done += lengths[slot] * lengths[rank]) {
    lengths[rank] = std::min(factor - span.at(done) % factor, span.length - done);
    lengths[slot] = lengths[rank] == factor ? (span.length - done) / factor : 1;
    Region to = piece.outputs[0].at(slot, done);
    Region from = piece.inputs[0].at(slot, span.at(done) / factor);
    to.stride[rank] = to.stride[slot];
    from.stride[rank] = 0;
    if (lengths[slot] > 1) to.stride[slot] *= factor;
    copy(piece.routines, to, from, rank + 1, lengths);
  }
}

bool move(const Source& source, const Move& job, Routines routines) {
  const Index factor = factor_of(source);
  const MovedRows &out = job.out, &in = job.operands[0];
  Index length = 0;
  if (__builtin_mul_overflow(in.length, factor, &length) || length != out.length) return false;
  const bool are_one = out.row_bytes == length * out.step && in.row_bytes == in.length * in.step;
  for (Index row = 0; row < (are_one ? 1 : job.rows); ++row) {
    routines.copies().copy({out.data + row * out.row_bytes, out.step, factor * out.step},
                           {in.data + row * in.row_bytes, 0, in.step}, factor, in.length * (are_one ? job.rows : 1),
                           job.item_bytes);
  }
  return true;
}

std::string name(const Source& source) { return "repeat by " + std::to_string(factor_of(source)) + along(source); }

}  // namespace

constinit const SourceKind repeat_kind = {
    .shape = shape, .type = type, .reach = reach, .compute = compute, .name = name, .move = move};

}  // namespace weft::detail
