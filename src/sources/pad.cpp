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

// Of a border that repeats or reflects an operand of that size, or 0 if it only replicates.
Index period_of(Border border, Index size) {
  if (border == Border::Replicate || size == 1) return 0;
  return border == Border::Periodic ? size : 2 * (border == Border::Reflect ? size - 1 : size);
}

[[gnu::always_inline]] inline Run run_in(const PadSettings& pad, Index size, Index first, Index step) {
  const Index position = first - pad.before;
  // How many steps stay between two positions.
  const auto within = [&](Index at, Index low, Index high) {
    return step == 0 ? highest<Index> : exact_quotient(step > 0 ? high - at : at - low, magnitude(step)) + 1;
  };
  if (position >= 0 && position < size) return {position, step, within(position, 0, size - 1)};
  const Index period = period_of(pad.border, size);
  if (period == 0) {
    return position < 0 ? Run{0, 0, within(position, -pad.before, -1)}
                        : Run{size - 1, 0, within(position, size, size + pad.after - 1)};
  }
  const Index turns = position < -period || position >= period ? divide_down(position, period) : position < 0 ? -1 : 0;
  const Index phase = position - turns * period;
  if (phase < size) return {phase, step, within(phase, 0, size - 1)};
  return {period - phase - (pad.border == Border::Symmetric ? 1 : 0), -step, within(phase, size, period - 1)};
}

Run run_at(const Source& source, Index first, Index step) {
  return run_in(settings_of<PadSettings>(source), source.operands[0].shape[source.axis], first, step);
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
  const Index period = period_of(settings_of<PadSettings>(source).border, length_on(source.operands[0], slot));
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

// Whole rows with a few items at their ends, which would not repay the set-up of a copy. False if it is not that.
bool pad_rows(const Source& source, const Move& job, const Routines& routines) {
  constexpr Index most = 32;
  const auto pad = settings_of<PadSettings>(source);
  const MovedRows &out = job.out, &in = job.operands[0];
  if (source.operand_count > 1 || pad.before + pad.after > most ||
      (out.length * job.item_bytes < cache_line && job.rows > most))
    return false;
  const Index element_bytes = bytes_of(job.lane);
  alignas(Big) std::byte constant[sizeof(Big)];
  if (pad.border == Border::Constant) store_number(job.lane, constant, fill_of(source));
  for_each_band(job, [&](Index first, Index rows) {
    const Cursor to = from_row(out, first);
    const Cursor from = from_row(in, first);
    // An operand that lies in the margins has written the inside itself.
    if (std::byte* const inside = to.data + pad.before * to.step; inside != from.data)
      copy_rows(routines, {inside, to.step, to.row_bytes}, from, in.length, rows, job.item_bytes);
    if (pad.border == Border::Constant && job.item_bytes > element_bytes) {
      for (Index k = 0; k < pad.before + pad.after; ++k) {
        copy_rows(routines, {to.data + (k < pad.before ? k : k + in.length) * to.step, element_bytes, to.row_bytes},
                  {constant, 0, 0}, job.item_bytes / element_bytes, rows, element_bytes);
      }
      return;
    }
    with_mover(static_cast<std::size_t>(job.item_bytes), [&, size = in.length](auto move) {
      const bool is_constant = pad.border == Border::Constant;
      const Index down = is_constant ? 0 : from.row_bytes;
      for (Index k = 0; k < pad.before + pad.after; ++k) {
        const Index i = k < pad.before ? k : k + size;
        std::byte* place = to.data + i * to.step;
        const std::byte* value = is_constant ? constant : from.data + run_in(pad, size, i, 0).first * from.step;
        for (Index left = rows; move(place, value), --left > 0; value += down) place += to.row_bytes;
      }
    });
  });
  return true;
}

bool move(const Source& source, const Move& job, Routines routines) {
  const auto pad = settings_of<PadSettings>(source);
  if (pad.before < 0 || pad.before > job.out.length || pad.after < 0 ||
      pad.after != job.out.length - pad.before - job.operands[0].length)
    return false;
  if (pad.border == Border::Constant && is_integer(job.lane)) {
    const Big fill = fill_of(source).integer;
    if (!within(Interval{fill, fill}, values_in(job.lane))) return false;
  }
  return pad_rows(source, job, routines);
}

// The same for a piece that has all of its axis.
bool pad_whole_axis(const Piece& piece, int slot) {
  const Box& box = piece.box;
  const Region &out = piece.outputs[0], &in = piece.inputs[0];
  const Index items = slot == 1 ? box[0].length : 1;
  const Index rows = slot + 1 < box.rank ? box[slot + 1].length : 1;
  const MovedRows operand = {{in.data, in.stride[slot], in.stride[slot + 1]},
                             length_on(piece.source.operands[0], slot)};
  if (slot > 1 || box[slot].length != piece.source.shape.length[piece.source.axis] || operand.length == 0 ||
      in.bytes != out.bytes || out.bytes != bytes_of(out.lane) || box.volume() != items * box[slot].length * rows ||
      out.stride[0] != out.bytes || (slot == 1 && in.stride[0] != out.bytes))
    return false;
  return pad_rows(piece.source,
                  {rows,
                   items * out.bytes,
                   out.lane,
                   {{out.data, out.stride[slot], out.stride[slot + 1]}, box[slot].length},
                   &operand},
                  piece.routines);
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
  const int slot = slot_of(piece.source);
  if (pad_whole_axis(piece, slot) || pad_pixels(piece)) return;
  const Span span = {piece.box[slot].begin - piece.stage.traits.margin, piece.box[slot].length, 1};
  const Index begin = span.count_below(0);
  const Index end = span.count_below(length_on(piece.source.operands[0], slot));
  if (begin < end) {
    const Region to = piece.outputs[0].at(slot, begin);
    const Region from = piece.inputs[0].at(slot, span.at(begin));
    if (to.data != from.data) copy(piece.routines, to, from, piece.box.with(slot, {0, end - begin, 1}));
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
    .shape = shape, .type = type, .reach = reach, .compute = compute, .name = name, .run_at = run_at, .move = move};

}  // namespace weft::detail
