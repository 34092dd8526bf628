// Slices, flips, permutations and windows. Each position of the operand is an affine function of the result's, so the
// values are found where the operand's lie, and only those that are kept are computed.
#include <algorithm>
#include <weft/runtime/remap.hpp>
#include <weft/tensor/channels.hpp>

#include "source_kind.hpp"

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
    return window_too_long(remap.end, length);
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

Lens lens(const Source& source) {
  const auto remap = settings_of<RemapSettings>(source);
  const Port& operand = source.operands[0];
  const Index length = operand.shape[source.axis];
  Lens lens;
  lens.origin[slot_of(source)] = remap.cut == Cut::Flip      ? length - 1
                                 : remap.begin_from_end != 0 ? length - remap.begin
                                                             : remap.begin;
  for (int slot = 0, k = remap.rank - 1; k >= 0; ++slot, --k) {
    if (source.shape.length[k] == 1) continue;
    const bool is_cut = remap.origin[k] == source.axis && !(remap.cut == Cut::Windows && slot == 0);
    lens.aim(slot, operand.rank - 1 - remap.origin[k], !is_cut ? 1 : remap.cut == Cut::Flip ? -1 : remap.step);
  }
  return lens;
}

AxisBits rigid_axes(const Source& source, AxisBits Port::* which) {
  const auto remap = settings_of<RemapSettings>(source);
  const Port& operand = source.operands[0];
  const bool picks =
      remap.cut == Cut::Single || remap.cut == Cut::Channel ||
      (remap.cut == Cut::Range && picks_one(source.shape.length[source.axis], remap.step, operand.shape[source.axis]));
  // The last axis of windows has the length that was asked for.
  const int inherited = remap.cut == Cut::Windows ? remap.rank - 1 : remap.rank;
  AxisBits result = 0;
  for (int k = 0; k < inherited; ++k) {
    if (remap.origin[k] == RemapSettings::no_origin || (picks && remap.origin[k] == source.axis)) continue;
    result |= carried_bit(operand.*which, bit_of_axis(remap.origin[k], operand.rank), bit_of_axis(k, remap.rank));
  }
  return result;
}

}  // namespace

constinit const SourceKind remap_kind = {.shape = shape, .lens = lens, .rigid_axes = rigid_axes};

}  // namespace weft::detail
