// decimate: a view of every nth position, so only those are computed.
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "source_kind.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

Index factor_of(const Source& source) { return settings_of<Index>(source); }

Result shape(Source& source) {
  const Index factor = factor_of(source);
  if (factor < 1) return failure(ErrorCode::BadArgument, "decimate needs a factor of at least 1, not %d", factor);
  Index& length = source.shape.length[source.axis];
  length = divide_up(length, factor);
  return {};
}

Lens lens(const Source& source) {
  Lens lens = lens_onto(source.operands[0]);
  lens.factor[slot_of(source)] = source.shape.length[source.axis] > 1 ? factor_of(source) : 0;
  return lens;
}

bool move(const Source& source, const Move& job, Routines routines) {
  const Index factor = factor_of(source);
  const MovedRows& in = job.operands[0];
  if (factor < 1 || factor > in.length || divide_up(in.length, factor) != job.out.length) return false;
  copy_rows(routines, job.out, {in.data, factor * in.step, in.row_bytes}, job.out.length, job.rows, job.item_bytes);
  return true;
}

}  // namespace

constinit const SourceKind decimate_kind = {.shape = shape, .lens = lens, .move = move};

}  // namespace weft::detail
