// Slices, flips, permutations and windows. Each position of the operand is an affine function of the result's, so the
// values are found where the operand's lie, and only those that are kept are computed.
#include "remap.hpp"

#include <algorithm>
#include <numeric>
#include <weft/runtime/remap.hpp>
#include <weft/tensor/channels.hpp>

#include "../execute/copy.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

// Keeps the first complaint about an argument.
struct FirstRefusal {
  Result& result;

  void operator()(const char* text, const auto&... facts) const {
    if (result.ok()) result = failure(ErrorCode::BadArgument, text, facts...);
  }
};

Result cut_into_windows(const RemapSettings& remap, Index& length) {
  if (remap.end < 1) return failure(ErrorCode::BadArgument, "windows needs a size of at least 1, not %d", remap.end);
  if (remap.step < 1) return failure(ErrorCode::BadArgument, "windows needs a step of at least 1, not %d", remap.step);
  if (remap.end > length) {
    return failure(ErrorCode::BadArgument, "a window of size %d is longer than its axis, of length %d", remap.end,
                   length);
  }
  length = (length - remap.end) / remap.step + 1;
  return {};
}

Result cut(const RemapSettings& remap, Extents& shape, int along) {
  Result result;
  const FirstRefusal refusal{result};
  Index& length = shape.length[along];
  if (remap.cut == Cut::Range) {
    RelativeRange kept = range(from_end(remap.begin), from_end(remap.end), remap.step);
    kept.begin.from_end = remap.begin_from_end != 0;
    kept.end.from_end = remap.end_from_end != 0;
    length = resolved(kept, length, refusal).count;
  } else if (remap.cut == Cut::Single) {
    length = remap.begin_from_end != 0 ? resolved(from_end(remap.begin), length, refusal).count
                                       : resolved(remap.begin, length, refusal).count;
  } else if (remap.cut == Cut::Channel) {
    if (length != remap.end) return failure(ErrorCode::ShapeMismatch, wrong_channel_count, {1, {remap.end}}, shape);
    length = 1;
  } else if (remap.cut == Cut::Windows) {
    return cut_into_windows(remap, length);
  } else if (remap.cut == Cut::Permute) {
    Extents order{remap.rank, {}};
    std::copy_n(remap.origin, remap.rank, order.length);
    constexpr Index each_once[] = {0, 1, 2, 3, 4, 5};
    if (!std::is_permutation(order.length, order.length + order.rank, each_once)) refusal(bad_permutation, order);
  }
  return result;
}

Result shape(Source& source) {
  const auto remap = settings_of<RemapSettings>(source);
  Extents before = source.shape;
  if (const Result result = cut(remap, before, source.axis); !result.ok()) return result;
  source.shape = {remap.rank, {}};
  for (int k = 0; k < remap.rank; ++k) {
    source.shape.length[k] = remap.origin[k] == RemapSettings::no_origin ? 1 : before.length[remap.origin[k]];
  }
  if (remap.cut == Cut::Windows) source.shape.length[remap.rank - 1] = remap.end;
  return {};
}

// A box of the source, and the least box of the operand that holds its values.
class Mapped {
 public:
  Mapped(const Source& source, const Box& box) : box_(box) {
    const auto remap = settings_of<RemapSettings>(source);
    const Port& operand = source.operands[0];
    const int along = slot_of(source);
    const Index length = operand.shape[source.axis];
    hull.rank = operand.rank;
    for (int slot = 0; slot < hull.rank; ++slot) hull[slot] = {0, 0, 0};
    hull[along].begin = remap.cut == Cut::Flip      ? length - 1
                        : remap.begin_from_end != 0 ? length - remap.begin
                                                    : remap.begin;
    // Until the end, a span's length is the distance from its first position to its last.
    for (int slot = 0; slot < box.rank; ++slot) {
      const int origin = remap.origin[box.rank - 1 - slot];
      origin_[slot] = origin == RemapSettings::no_origin ? 0 : operand.rank - 1 - origin;
      const bool is_cut = origin == source.axis && !(remap.cut == Cut::Windows && slot == 0);
      const Index factor = !is_cut ? 1 : remap.cut == Cut::Flip ? -1 : remap.step;
      Span& span = hull[origin_[slot]];
      span.begin += factor * (factor < 0 ? box[slot].last() : box[slot].begin);
      step_[slot] = box[slot].length == 1 ? 0 : factor * box[slot].step;
      if (step_[slot] == 0) continue;
      span.length += magnitude(step_[slot]) * (box[slot].length - 1);
      if (span.step != 0) doubled_ = slot;
      span.step = span.step == 0 ? magnitude(step_[slot]) : std::gcd(span.step, step_[slot]);
    }
    for (int slot = 0; slot < hull.rank; ++slot) {
      Span& span = hull[slot];
      span.step = std::max<Index>(span.step, 1);
      span.length = (span.step == 1 ? span.length : span.length / span.step) + 1;
    }
  }

  // The slot that counts windows, if the box has several of several elements. Else the box is its hull, rearranged.
  [[nodiscard]] int doubled() const { return doubled_; }

  // Where the box lies, given where the hull does.
  [[nodiscard]] Region of_box(const Region& operand) const {
    Region region{operand.data, {}, operand.bytes, operand.lane};
    for (int slot = 0; slot < box_.rank; ++slot) {
      const Index hull_step = hull[origin_[slot]].step;
      region.stride[slot] = (hull_step == 1 ? step_[slot] : step_[slot] / hull_step) * operand.stride[origin_[slot]];
      if (step_[slot] < 0) region.data -= (box_[slot].length - 1) * region.stride[slot];
    }
    return region;
  }

  // The reverse, if no slot is doubled.
  [[nodiscard]] Region of_hull(const Region& result) const {
    Region region{result.data, {}, result.bytes, result.lane};
    for (int slot = 0; slot < box_.rank; ++slot) {
      if (step_[slot] == 0) continue;
      region.stride[origin_[slot]] = step_[slot] < 0 ? -result.stride[slot] : result.stride[slot];
      if (step_[slot] < 0) region.data += (box_[slot].length - 1) * result.stride[slot];
    }
    return region;
  }

  Box hull;

 private:
  const Box& box_;
  int origin_[max_rank];  // for each slot, the operand's
  Index step_[max_rank];  // ... and how far a step within the box goes there
  int doubled_ = -1;
};

// Slots follow their origins. New ones come last.
Result type(Source& source, Traits& traits) {
  const auto remap = settings_of<RemapSettings>(source);
  const int operand_rank = source.operands[0].rank;
  const Order inner = source.shape.rank > 1 ? traits.order : Order();
  int place = 0;
  for (int from = 0; from <= operand_rank; ++from) {
    const int origin = from < operand_rank ? operand_rank - 1 - inner[from] : RemapSettings::no_origin;
    for (int slot = 0; slot < remap.rank; ++slot) {
      if (remap.origin[remap.rank - 1 - slot] == origin) traits.order.set(place++, slot);
    }
  }
  for (; place < max_rank; ++place) traits.order.set(place, place);
  traits.is_view = traits.passes_on = traits.reads_once = true;
  return {};
}

Need need(const Source& source, const Traits& /*traits*/, const Box& box, int /*operand*/, Box& needed) {
  needed = Mapped(source, box).hull;
  return Need::AtOnce;
}

bool find(const Worker& worker, const Source& source, const Box& box, Region& found) {
  const Mapped mapped(source, box);
  if (!worker.find(source.operands[0], mapped.hull, found)) return false;
  found = mapped.of_box(found);
  return true;
}

bool compute(Worker& worker, const Source& source, const Box& box, const Region& out) {
  const Port& operand = source.operands[0];
  const Mapped mapped(source, box);
  if (mapped.doubled() < 0) {
    worker.write(operand, mapped.hull, mapped.of_hull(out));
  } else if (mapped.hull.volume() / 2 > box.volume()) {
    // Windows far apart go one by one, or element by element if that is fewer.
    const int slot = box[0].length < box[mapped.doubled()].length ? 0 : mapped.doubled();
    for (Index i = 0; i < box[slot].length; ++i)
      compute(worker, source, box.with(slot, box[slot].part(i, 1)), out.at(slot, i));
  } else {
    const Order order = worker.order_of(operand);
    if (!worker.has_room(source, box, dense_bytes(mapped.hull, order, operand.bytes))) return false;
    copy(worker.routines, out, mapped.of_box(worker.read(operand, mapped.hull, operand.lane, order)), box);
  }
  return true;
}

std::string name(const Source& source) {
  const auto remap = settings_of<RemapSettings>(source);
  switch (remap.cut) {
    case Cut::Whole:
      return "a change of rank";
    case Cut::Permute:
      return "permute";
    case Cut::Flip:
      return "flip" + along(source);
    case Cut::Windows:
      return "windows of " + std::to_string(remap.end) + " by " + std::to_string(remap.step) + along(source);
    default:
      return "slice" + along(source);
  }
}

}  // namespace

constinit const SourceKind remap_kind = {shape, type, need, find, compute, name};

Index runtime::overlap_of_windows(const Source* source) {
  if (source == nullptr || source->kind != &remap_kind) return 1;
  const auto remap = settings_of<RemapSettings>(*source);
  if (remap.cut != Cut::Windows) return 1;
  return std::min(divide_up(remap.end, remap.step), source->shape.length[source->axis]);
}

bool runtime::find_or_read_beneath(Worker& worker, const Source& reader, const Port& port, const Box& box,
                                   LaneType lane, Region& values) {
  if (worker.find(port, box, values) && same_bytes(values.lane, lane) &&
      std::count(values.stride, values.stride + box.rank, values.bytes) > 0)
    return true;
  if (port.source == nullptr || port.source->kind != &remap_kind) return false;
  const Port& operand = port.source->operands[0];
  const Mapped mapped(*port.source, box);
  if (!find_or_read_beneath(worker, reader, operand, mapped.hull, lane, values)) {
    const Order order = worker.order_of(operand);
    if (mapped.hull.volume() >= box.volume() ||
        !worker.has_room(reader, box, 2 * dense_bytes(mapped.hull, order, bytes_of(lane))))
      return false;
    values = worker.read(operand, mapped.hull, lane, order);
  }
  values = mapped.of_box(values);
  return true;
}

}  // namespace weft::detail
