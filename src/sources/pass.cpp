// The source that is a kernel.
#include <numeric>

#include "../check/shapes.hpp"
#include "../execute/copy.hpp"
#include "../execute/launch.hpp"
#include "../execute/thinning.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

Result shape(Source& source) { return broadcast_operands(static_cast<Pass&>(source)); }

Result type(Source& source, Traits& traits) {
  auto& pass = static_cast<Pass&>(source);
  if (!pass.choose(pass)) {
    return failure(ErrorCode::TooWide,
                   "a step of the expression may not fit 128 bits; cast a part of it to a narrower type, or "
                   "bound the count of a shift, as in x << min(e, 31)");
  }
  traits.writes_anywhere = true;
  if (is_copy(pass) && pass.operands[0].source != nullptr) pass.lane = pass.operands[0].source->lane;
  // Memory is no faster for wider registers.
  int bytes = 0;
  for (const Port& port : operands_of(pass)) bytes += port.bytes;
  traits.cost = static_cast<float>(pass.cost + 2 * bytes) / 64;
  return {};
}

Region* copy_of(const Region* regions, Region* room, int count) { return std::copy_n(regions, count, room) - count; }

// A launch takes regions whose positions lie evenly. These cut a piece into such parts.
class EvenParts {
 public:
  explicit EvenParts(const Piece& piece)
      : piece_(piece), pass_(static_cast<const Pass&>(piece.source)), cursors_(piece.stage.cursors) {}

  // Each phase of a repeat on an outer slot is one.
  void by_phases(const Box& box, const Region* regions, int slot) const {
    if (slot >= box.rank) return by_rows(box, regions);
    Index period = 1;
    for (const Input& input : piece_.stage.inputs) {
      if (const Reach* const reach = input.reach_on(slot)) period = std::lcm(period, reach->down);
    }
    if (period == 1) return by_phases(box, regions, slot + 1);
    Region* const part = WEFT_STACK_ARRAY(Region, cursors_);
    for (Index phase = 0; phase < std::min(period, box[slot].length); ++phase) {
      copy_of(regions, part, cursors_);
      for (int i = 0; i < pass_.outputs; ++i) part[i].move(slot, phase, period);
      for (const Input& input : piece_.stage.inputs) {
        const Reach* const reach = input.reach_on(slot);
        reach == nullptr ? part[input.cursor].move(slot, phase, period)
                         : part[input.cursor].move(slot, reach->first_for(box[slot].at(phase)), period / reach->down);
      }
      by_phases(box.with(slot, {box[slot].at(phase), divide_up(box[slot].length - phase, period), period}), part,
                slot + 1);
    }
  }

 private:
  // So is each row of a scattered port, whose region counts from an address of 0.
  void by_rows(const Box& box, const Region* regions) const {
    const auto ports = std::span(pass_.ports, pass_.operands + pass_.operand_count);
    const auto is_scattered = [&](const Port& port) {
      return regions[&port - pass_.ports].bytes > 0 && port.is_scattered;
    };
    if (std::ranges::none_of(ports, is_scattered)) return by_columns(box, regions);
    Region* const row = WEFT_STACK_ARRAY(Region, cursors_);
    for (Index i = 0; i < box[1].length; ++i) {
      for (Region& region : std::span(copy_of(regions, row, cursors_), static_cast<std::size_t>(cursors_))) {
        if (region.bytes > 0) region.move(1, i);
      }
      for (const Port& port : ports) {
        if (!is_scattered(port)) continue;
        std::byte*& data = row[&port - pass_.ports].data;
        data = moved_by(row_of(port, port.shape[0] == 1 ? 0 : box[1].at(i)).data, reinterpret_cast<std::intptr_t>(data),
                        1);
      }
      by_columns(box.with(1, box[1].part(i, 1)), row);
    }
  }

  // So is each column, if a stencil's only result along slot 0 is broadcast along it.
  void by_columns(const Box& box, const Region* regions) const {
    if (is_copy(pass_)) {
      if (regions[0].data != regions[1].data) copy(piece_.routines, regions[0], regions[1], box);
      return;
    }
    const auto is_still = [](const Input& input) { return input.reach_on(0) != nullptr && input.reach_on(0)->up == 0; };
    const Index width = std::ranges::any_of(piece_.stage.inputs, is_still) ? 1 : box[0].length;
    Region* const part = WEFT_STACK_ARRAY(Region, cursors_);
    for (Index first = 0; first < box[0].length; first += width) {
      copy_of(regions, part, cursors_);
      for (int i = 0; i < pass_.outputs; ++i) part[i].move(0, first);
      for (const Input& input : piece_.stage.inputs) {
        if (input.reach_on(0) == nullptr) part[input.cursor].move(0, first);
      }
      // Less than a lone kernel's tiles, since the buffers share the stack.
      launch({piece_.routines, pass_, box.with(0, box[0].part(first, width)), piece_.may_stream, lone_staging_bytes / 2,
              piece_.stage.inputs, piece_.loops},
             part);
    }
  }

  const Piece& piece_;
  const Pass& pass_;
  const int cursors_;
};

// The usual piece of a sweep: some long rows that the kernel takes where they lie. False, with nothing done, if not.
bool run_rows(const Piece& piece, const Pass& pass) {
  const Box& box = piece.box;
  int rows = 1;
  while (rows + 1 < box.rank && box[rows].length == 1) ++rows;
  const Index count = rows < box.rank ? box[rows].length : 1;
  // Short rows might be merged, which many would repay.
  if (pass.kernel == nullptr || (box[0].length < 2 * max_step && count > 16) || box.volume() != count * box[0].length ||
      (piece.may_stream && size_of(pass) * piece.outputs[0].bytes >= streaming_bytes))
    return false;
  const Launch launch = {piece.routines, pass, box, false, 0};
  Cursor* const cursors = WEFT_STACK_ARRAY(Cursor, piece.stage.cursors);
  std::fill_n(cursors, piece.stage.cursors, Cursor{nullptr, 1, 0});
  const auto aim = [&](int i, const Input* input) {
    const Region& region = piece.outputs[i];
    const bool is_port = i < pass.outputs + pass.operand_count;
    const Reach* const reach = input == nullptr ? nullptr : input->reach_on(0);
    const CursorUse use = {is_port && region.bytes > 0 ? pass.ports[i].access
                           : region.bytes > 0          ? Access::Elements
                                                       : Access::Shared,
                           Passage::Direct, input, reach,
                           reach != nullptr && reach->down > 1 ? box[0].begin % reach->down : 0};
    cursors[i] = {
        reach == nullptr ? region.data : moved_by(region.data, reach->first_for(box[0].begin), region.stride[0]),
        cursor_step(use, region.stride[0]), region.stride[rows]};
    return !(is_port && pass.ports[i].is_scattered) && (reach == nullptr || reach->up != 0) &&
           takes_step(launch, static_cast<std::size_t>(i), use, region, region.stride[0], box[0].length);
  };
  for (int i = 0; i < pass.outputs; ++i) {
    if (!aim(i, nullptr)) return false;
  }
  for (const Input& input : piece.stage.inputs) {
    if (input.reaching > 1 || !aim(input.cursor, &input)) return false;
  }
  pass.kernel(cursors, pass.params, box[0].length, count, piece.loops);
  return true;
}

}  // namespace

void runtime::compute_pass(const Piece& piece) {
  if (compute_thinned(piece) || run_rows(piece, static_cast<const Pass&>(piece.source))) return;
  EvenParts(piece).by_phases(piece.box, piece.outputs, 1);
}

constinit const SourceKind pass_kind = {.shape = shape, .type = type};

}  // namespace weft::detail
