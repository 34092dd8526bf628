// The stage that the schedule adds where a source wants its operand in another lane or layout.
#include "../execute/copy.hpp"

#include "source_kind.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

Result type(Source& source, Traits& traits) {
  traits.writes_anywhere = traits.steps = true;
  traits.cost = static_cast<float>(bytes_of(source.lane)) / 16;
  return {};
}

void compute(const Piece& piece) { copy(piece.routines, piece.outputs[0], piece.inputs[0], piece.box); }

std::string name(const Source& /*source*/) { return "a copy"; }

}  // namespace

constinit const SourceKind copy_kind = {.type = type, .compute = compute, .name = name};

}  // namespace weft::detail
