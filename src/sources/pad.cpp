// pad: its operand, and at the ends copies of that or of a constant. A second operand takes the place of a constant.
#include <algorithm>
#include <bit>
#include <cstring>
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../execute/items.hpp"
#include "../geometry/nest.hpp"
#include "../schedule/stage.hpp"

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
  traits.writes_anywhere = true;
  traits.repeats_rows = settings_of<PadSettings>(source).border != Border::Constant;
  traits.margin = settings_of<PadSettings>(source).before;
  traits.cost = static_cast<float>(bytes_of(source.lane)) / 32;
  return {};
}

Reach reach(const Stage& stage, int operand, int slot) {
  if (operand == 1 || slot != stage.own_slot()) return Reach::same_position();
  const auto [before, after, border, fill] = settings_of<PadSettings>(*stage.source);
  if (border == Border::Constant) return Reach::between(-before, -before);
  const Index length = length_on(stage.operands[0], slot);
  if ((border == Border::Periodic && before + after > 0) || before + after >= length) return Reach::all(length);
  return border == Border::Replicate ? Reach::between(-before - after, 0) : Reach::between(-before - 2 * after, before);
}

// Of a border that repeats or reflects, or 0 if it only replicates.
Index period_of(const Source& source) {
  const Index size = source.operands[0].shape[source.axis];
  const Border border = settings_of<PadSettings>(source).border;
  if (border == Border::Replicate || size == 1) return 0;
  return border == Border::Periodic ? size : 2 * (border == Border::Reflect ? size - 1 : size);
}

Run run_at(const Source& source, Index first, Index step) {
  const auto pad = settings_of<PadSettings>(source);
  const Index size = source.operands[0].shape[source.axis];
  const Index position = first - pad.before;
  // How many steps stay between two positions.
  const auto within = [&](Index at, Index low, Index high) {
    return step == 0 ? highest<Index> : exact_quotient(step > 0 ? high - at : at - low, magnitude(step)) + 1;
  };
  if (position >= 0 && position < size) return {position, step, within(position, 0, size - 1)};
  if (pad.border == Border::Replicate || size == 1) {
    return position < 0 ? Run{0, 0, within(position, -pad.before, -1)}
                        : Run{size - 1, 0, within(position, size, size + pad.after - 1)};
  }
  const Index period = period_of(source);
  const Index phase = position - divide_down(position, period) * period;
  if (phase < size) return {phase, step, within(phase, 0, size - 1)};
  return {period - phase - (pad.border == Border::Symmetric ? 1 : 0), -step, within(phase, size, period - 1)};
}

// One side of the border, as indices of the box.
void fill_side(const Piece& piece, Index begin, Index end) {
  const Source& source = piece.source;
  const int slot = slot_of(source);
  const Region& out = piece.outputs[0];
  if (settings_of<PadSettings>(source).border == Border::Constant) {
    alignas(Big) std::byte constant[sizeof(Big)];
    if (source.operand_count == 1) store_number(out.lane, constant, fill_of(source));
    const Region fill = source.operand_count == 1 ? Region{constant, {}, out.bytes, out.lane} : piece.inputs[1];
    return copy(piece.routines, out.at(slot, begin), fill.at(slot, begin), piece.box.with(slot, {0, end - begin, 1}));
  }
  // A pattern is built once, and then doubled.
  const Index period = period_of(source);
  const Index built = period == 0 ? end : std::min(end, begin + period);
  for (Index at = begin; at < built;) {
    Run run = run_at(source, piece.box[slot].at(at), 1);
    run.count = std::min(run.count, built - at);
    Region from = piece.inputs[0];
    from.move(slot, run.first, run.step);
    copy(piece.routines, out.at(slot, at), from, piece.box.with(slot, {0, run.count, 1}));
    at += run.count;
  }
  // A few rows would not repay the set-up of a copy.
  const Index rows = piece.box.rank > 1 ? piece.box[1].length : 1;
  const bool is_few_rows =
      slot == 0 && out.stride[0] == out.bytes && rows <= 8 && piece.box.volume() == rows * piece.box[0].length;
  for (Index at = built; at < end; at += at - begin) {
    const Index count = std::min(at - begin, end - at);
    if (!is_few_rows) copy(piece.routines, out.at(slot, at), out.at(slot, begin), piece.box.with(slot, {0, count, 1}));
    for (Index row = 0; is_few_rows && row < rows; ++row) {
      std::byte* const first = moved_by(out.data, row, rows > 1 ? out.stride[1] : 0);
      std::memcpy(first + at * out.bytes, first + begin * out.bytes, static_cast<std::size_t>(count * out.bytes));
    }
  }
}

// A few elements at the ends of some rows, which would not repay the set-up of a copy. False if it is more than that.
bool fill_margins(const Piece& piece, Index inside_begin, Index inside_end) {
  constexpr Index most = 32;
  const Source& source = piece.source;
  const Region& out = piece.outputs[0];
  const Region& in = piece.inputs[0];
  const Span& span = piece.box[0];
  const Index rows = piece.box.rank > 1 ? piece.box[1].length : 1;
  if (slot_of(source) != 0 || source.operand_count > 1 || span.length - (inside_end - inside_begin) > most ||
      span.length < max_step || piece.box.volume() != rows * span.length || in.bytes != out.bytes)
    return false;
  const bool is_constant = settings_of<PadSettings>(source).border == Border::Constant;
  alignas(Big) std::byte constant[sizeof(Big)];
  if (is_constant) store_number(out.lane, constant, fill_of(source));
  with_mover(static_cast<std::size_t>(out.bytes), [&](auto move) {
    for (Index i = inside_begin > 0 ? 0 : inside_end; i < span.length; i = i + 1 == inside_begin ? inside_end : i + 1) {
      std::byte* to = out.data + i * out.stride[0];
      const std::byte* from =
          is_constant ? constant : moved_by(in.data, run_at(source, span.at(i), 0).first, in.stride[0]);
      const Index down = out.stride[1];
      const Index source_down = is_constant ? 0 : in.stride[1];
      for (Index left = rows; move(to, from), --left > 0; from += source_down) to += down;
    }
  });
  return true;
}

// A border around the channels of small pixels, each of which one shuffle makes. False if it is not that.
bool pad_pixels(const Piece& piece) {
  const Source& source = piece.source;
  const int slot = slot_of(source);
  const Span& span = piece.box[slot];
  Region regions[] = {piece.outputs[0], piece.inputs[0]};
  const Index bytes = regions[0].bytes;
  const Index length = length_on(source.operands[0], slot);
  PixelPattern pattern = {span.length * bytes, length * bytes};
  if (span.length != source.shape.length[source.axis] || pattern.bytes > PixelPattern::most_bytes || length == 0 ||
      source.operand_count > 1 || regions[1].bytes != bytes || regions[0].stride[slot] != bytes ||
      (length > 1 && regions[1].stride[slot] != bytes))
    return false;
  if (regions[1].data == regions[0].at(slot, piece.stage.traits.margin).data) return false;
  const bool is_constant = settings_of<PadSettings>(source).border == Border::Constant;
  for (Index i = 0; i < span.length; ++i) {
    const Index inside = i - piece.stage.traits.margin;
    const bool is_filled = is_constant && (inside < 0 || inside >= length);
    const Index first = is_filled ? 0 : run_at(source, i, 0).first * bytes;
    for (Index k = 0; k < bytes; ++k)
      pattern.places[i * bytes + k] = is_filled ? PixelPattern::filled : static_cast<u8>(first + k);
    if (is_filled)
      store_number(regions[0].lane, reinterpret_cast<std::byte*>(pattern.fill + i * bytes), fill_of(source));
  }
  const Nest nest(piece.box.with(slot, {0, 1, 1}), regions);
  const Index pitch = regions[1].stride[0];
  if (regions[0].stride[0] != pattern.bytes || nest.length[0] < 4 * max_step || pitch == 0 ||
      piece.routines.copies().shuffle_pixels == nullptr)
    return false;
  nest.for_each_index(1, [&] {
    std::byte* const to = regions[0].data;
    const std::byte* const from = regions[1].data;
    for (Index i = piece.routines.copies().shuffle_pixels(to, from, nest.length[0], pitch, pattern); i < nest.length[0];
         ++i) {
      for (Index k = 0; k < pattern.bytes; ++k) {
        const u8 place = pattern.places[k];
        to[i * pattern.bytes + k] =
            place == PixelPattern::filled ? std::byte{pattern.fill[k]} : from[i * pitch + place];
      }
    }
  });
  return true;
}

void compute(const Piece& piece) {
  if (pad_pixels(piece)) return;
  const int slot = slot_of(piece.source);
  const Span span = {piece.box[slot].begin - piece.stage.traits.margin, piece.box[slot].length, 1};
  const Index begin = span.count_below(0);
  const Index end = span.count_below(length_on(piece.source.operands[0], slot));
  if (begin < end) {
    const Region to = piece.outputs[0].at(slot, begin);
    const Region from = piece.inputs[0].at(slot, span.at(begin));
    // An operand that lies in the margins has written the inside itself.
    if (to.data != from.data) copy(piece.routines, to, from, piece.box.with(slot, {0, end - begin, 1}));
    if (fill_margins(piece, begin, end)) return;
  }
  if (begin > 0) fill_side(piece, 0, begin);
  if (end < span.length) fill_side(piece, end, span.length);
}

std::string name(const Source& source) {
  constexpr const char* borders[] = {"a constant", "replicate", "reflect", "symmetric", "periodic"};
  const auto pad = settings_of<PadSettings>(source);
  return "pad by " + std::to_string(pad.before) + " and " + std::to_string(pad.after) + " with " +
         (source.operand_count > 1 ? "a value" : borders[static_cast<int>(pad.border)]) + along(source);
}

}  // namespace

constinit const SourceKind pad_kind = {
    .shape = shape, .type = type, .reach = reach, .compute = compute, .name = name, .run_at = run_at};

}  // namespace weft::detail
