// decimate: a view of every nth position, so only those are computed.
#include <weft/runtime/sources.hpp>

#include "../execute/worker.hpp"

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

Result type(Source& /*source*/, Traits& traits) {
  traits.is_view = traits.passes_on = traits.reads_once = true;
  return {};
}

Box before_decimation(const Source& source, Box box) {
  Span& span = box[slot_of(source)];
  span = {span.begin * factor_of(source), span.length, span.length == 1 ? 1 : span.step * factor_of(source)};
  return box;
}

Need need(const Source& source, const Traits& /*traits*/, const Box& box, int /*operand*/, Box& needed) {
  needed = before_decimation(source, box);
  return Need::AtOnce;
}

bool find(const Worker& worker, const Source& source, const Box& box, Region& found) {
  return worker.find(source.operands[0], before_decimation(source, box), found);
}

bool compute(Worker& worker, const Source& source, const Box& box, const Region& out) {
  worker.write(source.operands[0], before_decimation(source, box), out);
  return true;
}

std::string name(const Source& source) { return "decimate by " + std::to_string(factor_of(source)) + along(source); }

}  // namespace

constinit const SourceKind decimate_kind = {shape, type, need, find, compute, name};

}  // namespace weft::detail
