// Slices, flips, permutations and windows. Each position of the operand is an affine function of the result's, so the
// values are found where the operand's lie, and only those that are kept are computed.
#include <algorithm>
#include <weft/runtime/reindex.hpp>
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

Result cut_into_windows(const ReindexSettings& reindex, Index& length) {
  if (reindex.end < 1)
    return failure(ErrorCode::BadArgument, "windows needs a size of at least 1, not %d", reindex.end);
  if (reindex.step < 1)
    return failure(ErrorCode::BadArgument, "windows needs a step of at least 1, not %d", reindex.step);
  if (reindex.end > length) {
    return window_too_long(reindex.end, length);
  }
  length = (length - reindex.end) / reindex.step + 1;
  return {};
}

Result cut(const ReindexSettings& reindex, Extents& shape, int along) {
  Result result;
  const FirstRefusal refusal{result};
  Index& length = shape.length[along];
  if (reindex.cut == Cut::Range) {
    RelativeRange kept = range(from_end(reindex.begin), from_end(reindex.end), reindex.step);
    kept.begin.from_end = reindex.begin_from_end != 0;
    kept.end.from_end = reindex.end_from_end != 0;
    length = resolved(kept, length, refusal).count;
  } else if (reindex.cut == Cut::Single) {
    length = reindex.begin_from_end != 0 ? resolved(from_end(reindex.begin), length, refusal).count
                                         : resolved(reindex.begin, length, refusal).count;
  } else if (reindex.cut == Cut::Channel) {
    if (length != reindex.end) return failure(ErrorCode::ShapeMismatch, wrong_channel_count, {1, {reindex.end}}, shape);
    length = 1;
  } else if (reindex.cut == Cut::Windows) {
    return cut_into_windows(reindex, length);
  } else if (reindex.cut == Cut::Permute) {
    Extents order{reindex.rank, {}};
    std::copy_n(reindex.origin, reindex.rank, order.length);
    constexpr Index each_once[] = {0, 1, 2, 3, 4, 5};
    if (!std::is_permutation(order.length, order.length + order.rank, each_once)) refusal(bad_permutation, order);
  }
  return result;
}

Result shape(Source& source) {
  const auto reindex = settings_of<ReindexSettings>(source);
  Extents before = source.shape;
  if (const Result result = cut(reindex, before, source.axis); !result.ok()) return result;
  source.shape = {reindex.rank, {}};
  for (int k = 0; k < reindex.rank; ++k) {
    source.shape.length[k] = reindex.origin[k] == ReindexSettings::no_origin ? 1 : before.length[reindex.origin[k]];
  }
  if (reindex.cut == Cut::Windows) source.shape.length[reindex.rank - 1] = reindex.end;
  return {};
}

Lens lens(const Source& source) {
  const auto reindex = settings_of<ReindexSettings>(source);
  const Port& operand = source.operands[0];
  const Index length = operand.shape[source.axis];
  Lens lens;
  lens.origin[slot_of(source)] = reindex.cut == Cut::Flip      ? length - 1
                                 : reindex.begin_from_end != 0 ? length - reindex.begin
                                                               : reindex.begin;
  for (int slot = 0, k = reindex.rank - 1; k >= 0; ++slot, --k) {
    if (source.shape.length[k] == 1) continue;
    const bool is_cut = reindex.origin[k] == source.axis && !(reindex.cut == Cut::Windows && slot == 0);
    lens.aim(slot, operand.rank - 1 - reindex.origin[k], !is_cut ? 1 : reindex.cut == Cut::Flip ? -1 : reindex.step);
  }
  return lens;
}

AxisBits rigid_axes(const Source& source, AxisBits Port::* which) {
  const auto reindex = settings_of<ReindexSettings>(source);
  const Port& operand = source.operands[0];
  const bool picks = reindex.cut == Cut::Single || reindex.cut == Cut::Channel ||
                     (reindex.cut == Cut::Range &&
                      picks_one(source.shape.length[source.axis], reindex.step, operand.shape[source.axis]));
  // The last axis of windows has the length that was asked for.
  const int inherited = reindex.cut == Cut::Windows ? reindex.rank - 1 : reindex.rank;
  AxisBits result = 0;
  for (int k = 0; k < inherited; ++k) {
    if (reindex.origin[k] == ReindexSettings::no_origin || (picks && reindex.origin[k] == source.axis)) continue;
    result |= carried_bit(operand.*which, bit_of_axis(reindex.origin[k], operand.rank), bit_of_axis(k, reindex.rank));
  }
  return result;
}

}  // namespace

constinit const SourceKind reindex_kind = {.shape = shape, .lens = lens, .rigid_axes = rigid_axes};

}  // namespace weft::detail
