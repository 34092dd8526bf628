// The sums, means or extremes of a light kernel's rows of floats, which that kernel reduces in registers.
#include "../execute/copy.hpp"
#include "reduce.hpp"

namespace weft::detail::runtime {
namespace {

// A buffer would have to hold a whole row of each stage that the kernel reads.
constexpr Index longest_computed_row = 2048;

struct RowSumSettings {
  const Pass* pass;
  Kernel kernel;
  Index divisor;
};

Reach reach(const Stage& stage, int operand, int slot) {
  return slot == 0 ? Reach::all(length_on(stage.operands[static_cast<std::size_t>(operand)], 0))
                   : Reach::same_position();
}

void compute(const Piece& piece) {
  const auto [pass, kernel, divisor] = settings_of<RowSumSettings>(piece.source);
  const auto count = static_cast<std::size_t>(pass->operand_count) + 1;
  Region* const regions = WEFT_STACK_ARRAY(Region, count);
  Cursor* const cursors = WEFT_STACK_ARRAY(Cursor, count);
  LoopSteps* const no_loops = WEFT_STACK_ARRAY(LoopSteps, count);
  std::fill_n(no_loops, count, LoopSteps{});
  std::fill_n(regions, count, Region{});
  regions[0] = piece.outputs[0];
  for (const Input& input : piece.stage.inputs)
    regions[1 + (input.operand - pass->operands)] = piece.outputs[input.cursor];
  for (std::size_t i = 0; i < count; ++i) cursors[i].step = regions[i].bytes == 0 ? 1 : regions[i].stride[0];
  const Nest nest(piece.box, {regions, count});
  constexpr Index most_rows = 64;
  alignas(cache_line) std::byte totals[most_rows * sizeof(double)];
  const Region finished = {totals, {regions[0].bytes}, regions[0].bytes, regions[0].lane};
  nest.for_each_index(1, [&] {
    for (Index first = 0; first < nest.length[0]; first += most_rows) {
      const Index rows = std::min(most_rows, nest.length[0] - first);
      cursors[0] = {totals, 0, sizeof(double)};
      for (std::size_t i = 1; i < count; ++i)
        cursors[i] = {regions[i].at(0, first).data, cursors[i].step, regions[i].stride[0]};
      kernel(cursors, pass->params, pass->shape.length[pass->shape.rank - 1], rows, no_loops);
      piece.routines.reductions().finish_totals(totals, rows, divisor, finished.lane == LaneType::F32);
      copy_items(piece.routines, regions[0].at(0, first), finished, 1, &rows);
    }
  });
}

std::string name(const Source& /*source*/) { return "a kernel that reduces its rows"; }

constinit const SourceKind row_sums_kind = {.reach = reach, .compute = compute, .name = name};

// The order of the sum lets no operand go through a tile.
bool lies_in_rows(const Pass& pass, const Port& port) {
  if (port.access == Access::Table) return true;
  Base base = {&port, lens_onto(port)};
  look_beneath(base);
  const Port& beneath = *base.port;
  const Index factor = base.lens.factor[0];
  const int slot = base.lens.slot[0];
  if (beneath.is_scattered || (base.stage() == nullptr ? beneath.bytes : bytes_of(beneath.source->lane)) != port.bytes)
    return false;
  const Index step = base.stage() == nullptr ? factor * beneath.strides[beneath.rank - 1 - slot] : factor;
  if (step == 0) return pass.takes_broadcasts;
  if (step != 1 || base.stage() == nullptr) return step == 1;
  // One row that serves many is kept whole anyway.
  const bool is_shared = size_of(beneath) == length_on(port, 0) && size_of(pass) > 2 * size_of(beneath);
  return base.stage()->traits.order[0] == slot && (is_shared || length_on(port, 0) <= longest_computed_row);
}

}  // namespace

Port reduced_in_kernel(Stage& stage, StageList& list) {
  const auto settings = settings_of<ReduceSettings>(*stage.source);
  const Kernel kernel = settings.summing;
  const Port& operand = stage.operands[0];
  if (kernel == nullptr || stage.own_slot() != 0 || length_on(operand, 0) <= partial_sums) return {};
  const auto& pass = static_cast<const Pass&>(*operand.source);
  if (pass.views.count > 0 || pass.group != nullptr || size_of(pass) == 0 ||
      !std::ranges::all_of(operands_of(pass), [&](const Port& port) { return lies_in_rows(pass, port); }))
    return {};
  Stage& sums = list.insert(row_sums_kind, {operand}, &stage);
  set_kind(*sums.source, row_sums_kind, operand.rank - 1,
           RowSumSettings{&pass, kernel, settings.reduction == Reduction::Mean ? length_on(operand, 0) : 1});
  sums.source->shape = stage.source->shape;
  sums.source->lane = stage.source->lane;
  sums.operands = {pass.operands, static_cast<std::size_t>(pass.operand_count)};
  sums.traits.cost = pass.record->traits.cost * static_cast<float>(length_on(operand, 0));
  return port_of(sums);
}

}  // namespace weft::detail::runtime
