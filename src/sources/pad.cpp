// pad: inside, its operand where that lies; at the ends, copies. A second operand takes the place of a constant.
#include <algorithm>
#include <bit>
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../execute/worker.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

Number fill_of(const Source& source) {
  const auto [first, second] = settings_of<PadSettings>(source).fill;
  if (is_integer(source.lane)) return {second == 0 ? Big(first) : Big(static_cast<i64>(first)), 0, 0};
  return {0, std::bit_cast<double>(first), std::bit_cast<double>(second)};
}

Result check_value(const Source& source) {
  const Port& value = source.operands[1];
  for (int slot = 0; slot < value.rank; ++slot) {
    const Index length = length_on(value, slot);
    if (length == 1 || length == source.shape.length[source.shape.rank - 1 - slot]) continue;
    return failure(ErrorCode::ShapeMismatch, "pad's value of shape %s does not broadcast to its result of shape %s",
                   shape_of(value), source.shape);
  }
  return {};
}

Result shape(Source& source) {
  const auto pad = settings_of<PadSettings>(source);
  Index& length = source.shape.length[source.axis];
  if (pad.before < 0 || pad.after < 0) {
    return failure(ErrorCode::BadArgument, "pad cannot add a negative count: %d before and %d after", pad.before,
                   pad.after);
  }
  if (length == 0 && pad.border != Border::Constant && (pad.before > 0 || pad.after > 0)) {
    return failure(ErrorCode::BadArgument, "pad has nothing to replicate or reflect on axis %d of the shape %s",
                   Extents{1, {source.axis}}, source.shape);
  }
  if (__builtin_add_overflow(length, pad.before, &length) || __builtin_add_overflow(length, pad.after, &length)) {
    return failure(ErrorCode::BadArgument, "pad by %d and %d makes an axis too long", pad.before, pad.after);
  }
  return source.operand_count > 1 ? check_value(source) : Result();
}

Result type(Source& source, Traits& traits) {
  if (settings_of<PadSettings>(source).border == Border::Constant && is_integer(source.lane)) {
    const Big fill = fill_of(source).integer;
    source.range = hull(source.range, source.operand_count > 1 ? range_of(source.operands[1]) : Interval{fill, fill});
    if (!fits_128_bits(source.range)) return too_wide();
    source.lane = lane_holding(source.range);
  }
  traits.passes_on = traits.reads_once = true;
  traits.cost = static_cast<double>(bytes_of(source.lane)) / 32;
  return {};
}

// Some neighbouring indices of a box, and the operand's positions that they copy.
struct Run {
  Index count;
  Span read;  // rising; one position serves the whole run
  bool mirrored;
};

// A box's span on the padded slot, in the operand's positions.
class Padded {
 public:
  Padded(const Source& source, const Box& box)
      : slot(slot_of(source)),
        border(settings_of<PadSettings>(source).border),
        size_(source.operands[0].shape[source.axis]),
        span_{box[slot].begin - settings_of<PadSettings>(source).before, box[slot].length, box[slot].step},
        inside_begin(span_.count_below(0)),
        inside_end(span_.count_below(size_)) {}

  [[nodiscard]] Index length() const { return span_.length; }
  [[nodiscard]] bool has_inside() const { return inside_begin < inside_end; }
  [[nodiscard]] Span inside() const { return span_.part(inside_begin, inside_end - inside_begin); }

  // The run of a border that starts at an index, and ends by `end`.
  [[nodiscard]] Run run_at(Index index, Index end) const {
    const Index position = span_.at(index);
    if (border == Border::Replicate || size_ == 1) return {end - index, {position < 0 ? 0 : size_ - 1, 1, 1}, false};
    const Index period = border == Border::Periodic ? size_ : 2 * (border == Border::Reflect ? size_ - 1 : size_);
    const Index phase = (position % period + period) % period;
    const bool mirrored = phase >= size_;
    const Index count = std::min(end - index, ((mirrored ? period : size_) - 1 - phase) / span_.step + 1);
    const Index highest = period - phase - (border == Border::Symmetric ? 1 : 0);
    const Index lowest = mirrored ? highest - (count - 1) * span_.step : phase;
    return {count, {lowest, count, count == 1 ? 1 : span_.step}, mirrored};
  }

  const int slot;
  const Border border;

 private:
  const Index size_;
  const Span span_;

 public:
  const Index inside_begin;
  const Index inside_end;
};

Need need(const Source& source, const Traits& /*traits*/, const Box& box, int operand, Box& needed) {
  if (operand == 1) {
    collapse(box, source.operands[1], needed);
    return Need::AtOnce;
  }
  const Padded padded(source, box);
  if (padded.border == Border::Constant && !padded.has_inside()) return Need::Nothing;
  needed = box.with(padded.slot, padded.has_inside() ? padded.inside() : padded.run_at(0, padded.length()).read);
  if (padded.border == Border::Constant || !padded.has_inside()) return Need::AtOnce;
  // The runs beside the inside reach furthest, unless the border is wider than the operand.
  if (padded.inside_begin > 0) merge_need(needed, box.with(padded.slot, padded.run_at(0, padded.inside_begin).read));
  if (padded.inside_end < padded.length()) {
    merge_need(needed, box.with(padded.slot, padded.run_at(padded.inside_end, padded.length()).read));
  }
  return Need::AtOnce;
}

bool find(const Worker& worker, const Source& source, const Box& box, Region& found) {
  const Padded padded(source, box);
  return padded.inside_end - padded.inside_begin == padded.length() &&
         worker.find(source.operands[0], box.with(padded.slot, padded.inside()), found);
}

// Borders copy what is written already where they can, which is cheaper than computing it again.
void write_border(Worker& worker, const Source& source, const Padded& padded, Box box, const Region& out, Index begin,
                  Index end) {
  const int slot = padded.slot;
  while (begin < end) {
    const Run run = padded.run_at(begin, end);
    Region to = out.at(slot, run.mirrored ? begin + run.count - 1 : begin);
    if (run.mirrored) to.stride[slot] = -to.stride[slot];
    begin += run.count;
    box[slot] = run.read;
    Region from = to;
    Index copies = run.count;
    if (padded.has_inside() && padded.inside().holds(run.read)) {
      from = out.at(slot, padded.inside_begin + padded.inside().count_below(run.read.begin));
    } else {
      worker.write(source.operands[0], box, to);
      to = to.at(slot, 1);
      copies -= run.read.length;
    }
    if (run.read.length == 1) from.stride[slot] = 0;
    box[slot].length = copies;
    if (copies > 0) copy(worker.routines, to, from, box);
  }
}

// False if there is no room for it.
bool read_value(Worker& worker, const Source& source, const Box& box, Region& values) {
  const Port& value = source.operands[1];
  Box part;
  collapse(box, value, part);
  if (!worker.find(value, part, values)) {
    if (!worker.has_room(source, box, dense_bytes(part, worker.order_of(value), value.bytes))) return false;
    values = worker.read(value, part, value.lane, worker.order_of(value));
  }
  broadcast(values, value);
  return true;
}

[[gnu::noinline]] bool fill_borders(Worker& worker, const Source& source, const Padded& padded, const Box& box,
                                    const Region& out) {
  const Worker::Loan loan(worker);
  alignas(Big) std::byte constant[sizeof(Big)];
  Region fill = {constant, {}, out.bytes, out.lane};
  if (source.operand_count == 1) {
    store_number(out.lane, constant, fill_of(source));
  } else if (!read_value(worker, source, box, fill)) {
    return false;
  }
  const int slot = padded.slot;
  for (const Span& border : {Span{0, padded.inside_begin, 1}, span_between(padded.inside_end, padded.length() - 1)}) {
    if (border.length == 0) continue;
    copy(worker.routines, out.at(slot, border.begin), fill.at(slot, border.begin), box.with(slot, border));
  }
  return true;
}

bool compute(Worker& worker, const Source& source, const Box& box, const Region& out) {
  const Padded padded(source, box);
  const bool fills = padded.border == Border::Constant;
  if (fills && padded.inside().length < padded.length() && !fill_borders(worker, source, padded, box, out))
    return false;
  if (padded.has_inside()) {
    worker.write(source.operands[0], box.with(padded.slot, padded.inside()), out.at(padded.slot, padded.inside_begin));
  }
  if (fills) return true;
  if (padded.inside_begin > 0) write_border(worker, source, padded, box, out, 0, padded.inside_begin);
  if (padded.inside_end < padded.length())
    write_border(worker, source, padded, box, out, padded.inside_end, padded.length());
  return true;
}

std::string name(const Source& source) {
  constexpr const char* borders[] = {"a constant", "replicate", "reflect", "symmetric", "periodic"};
  const auto pad = settings_of<PadSettings>(source);
  return "pad by " + std::to_string(pad.before) + " and " + std::to_string(pad.after) + " with " +
         (source.operand_count > 1 ? "a value" : borders[static_cast<int>(pad.border)]) + along(source);
}

}  // namespace

constinit const SourceKind pad_kind = {shape, type, need, find, compute, name};

}  // namespace weft::detail
