// correlate: its second operand is the taps.
#include <algorithm>
#include <bit>
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../execute/worker.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

// Worked out with the source's type.
struct Method {
  LaneType samples;  // what it reads its operand as
  LaneType taps;
};

// A run of taps along one slot.
struct Stretch {
  int slot;
  Index first;
  Index count;
};

// A block of the taps. Those of rank 1 have a single outer one.
struct Group {
  Stretch outer;
  Stretch inner;
};

const Port& taps_of(const Source& source) { return source.operands[1]; }

Group all_taps(const Source& source) {
  const Port& taps = taps_of(source);
  const int last = taps.rank - 1;
  return {{slot_of(source), 0, last == 0 ? 1 : taps.shape[0]}, {slot_of(source) - last, 0, taps.shape[last]}};
}

Result shape(Source& source) {
  const Port& taps = taps_of(source);
  if (std::count(taps.shape, taps.shape + taps.rank, 0) > 0) {
    return failure(ErrorCode::BadArgument, "correlate needs at least one tap, but the taps have shape %s",
                   shape_of(taps));
  }
  for (int k = 0; k < taps.rank; ++k) {
    // One element fewer than the taps gives n - K + 1 = 0 results.
    Index& length = source.shape.length[source.axis + k];
    if (length < taps.shape[k] - 1) {
      return failure(ErrorCode::ShapeMismatch, "correlate's operand of shape %s is shorter than its taps of shape %s",
                     shape_of(source.operands[0]), shape_of(taps));
    }
    length -= taps.shape[k] - 1;
  }
  return {};
}

struct TapTotals {
  Big positive;
  Big negative;
  bool fit_16_bits;
};

template <Integer T>
TapTotals total_taps(const Port& taps) {
  using Total = std::conditional_t<sizeof(T) <= 2, i64, i128>;
  // Taps with a stride of 0 are counted, not read: there may be any number of them.
  const Box box = whole(taps);
  const Region region = memory_of(taps, box);
  const auto distinct = [&](int slot) { return region.stride[slot] == 0 ? 1 : box[slot].length; };
  Total positive = 0;
  Total all = 0;
  bool fit = true;
  for (Index row = 0; row < distinct(1); ++row) {
    for (Index k = 0; k < distinct(0); ++k) {
      const Total tap = value_at<T>(region.data + row * region.stride[1] + k * region.stride[0]);
      positive += tap > 0 ? tap : 0;
      all += tap;
      fit &= tap >= lowest<i16> && tap <= highest<i16>;
    }
  }
  if (box.volume() == distinct(0) * distinct(1)) return {positive, all - positive, fit};
  const Big copies = box.volume() / (distinct(0) * distinct(1));
  return {positive * copies, (all - positive) * copies, fit};
}

// The sums of taps times the ends of the samples' range. Bound is i64 where that is enough, which is quicker.
template <class Bound>
bool bound_sums(const Interval& samples, const TapTotals& taps, Interval& sums) {
  const auto times = [](const Big& a, const Big& b) {
    return Big(bounded_product(static_cast<Bound>(a), static_cast<Bound>(b)));
  };
  const Interval gains{times(samples.low, taps.positive), times(samples.high, taps.positive)};
  const Interval losses{times(samples.high, taps.negative), times(samples.low, taps.negative)};
  sums = {gains.low + losses.low, gains.high + losses.high};
  return std::same_as<Bound, i64> || (fits_128_bits(gains) && fits_128_bits(losses) && fits_128_bits(sums));
}

// Sums are modular, so only the result has to fit their lane.
Result choose_integer_lanes(Source& source, Method& method) {
  const TapTotals taps = visit_lane(taps_of(source).lane, [&source]<class T>(T) {
    if constexpr (Integer<T>) return total_taps<T>(taps_of(source));
    return TapTotals{};
  });
  const Interval samples = source.range;
  const bool is_short = bytes_of(source.lane) <= 2;
  const bool is_small = is_short && taps.fit_16_bits && size_of(taps_of(source)) <= highest<i16>;
  if (!(is_small ? bound_sums<i64> : bound_sums<Big>)(samples, taps, source.range)) return too_wide();

  const LaneType operand = std::exchange(source.lane, lane_holding(source.range, 2));
  const Index bytes = bytes_of(source.lane);
  method = {source.lane, source.lane};
  if ((bytes == 2 && bytes_of(operand) == 1) || (bytes == 4 && operand == LaneType::U16)) method.samples = operand;
  if ((bytes == 4 || bytes == 8) && taps.fit_16_bits && within(samples, values_of<i16>)) {
    method = {LaneType::S16, LaneType::S16};
  }
  return {};
}

Result type(Source& source, Traits& traits) {
  Method method = {source.lane, taps_of(source).lane == LaneType::C32 ? source.lane : real_lane(source.lane)};
  const Result result = is_integer(source.lane) ? choose_integer_lanes(source, method) : Result();
  traits.method = method_bytes(method);
  traits.reads_once = true;
  traits.cost = static_cast<double>(size_of(taps_of(source))) * static_cast<double>(bytes_of(source.lane)) / 16;
  return result;
}

// The samples that a group reads for a box of results. A single tap skips those that a stepping box does not need.
Box window_of(const Box& results, const Group& group) {
  Box box;
  box.rank = results.rank;
  for (int slot = 0; slot < box.rank; ++slot) {
    Span span = results[slot];
    for (const Stretch* taps : {&group.outer, &group.inner}) {
      if (taps->slot != slot) continue;
      span.begin += taps->first;
      if (taps->count > 1) span = span_between(span.begin, span.last() + taps->count - 1);
    }
    box[slot] = span;
  }
  return box;
}

// Whether so few of a window's samples are used that each tap had better read its own.
bool is_sparse(const Box& box, const Stretch& taps) { return taps.count > 1 && box[taps.slot].step > 2 * taps.count; }

Need need(const Source& source, const Traits& /*traits*/, const Box& box, int /*operand*/, Box& needed) {
  const Group all = all_taps(source);
  if (is_sparse(box, all.outer) || is_sparse(box, all.inner)) return Need::Nothing;
  needed = window_of(box, all);
  return Need::AtOnce;
}

// Calls visit(part) for the parts of a group, of at most so many taps each way. Floats add in row-major order, so a
// part that spans several rows of taps must span them whole.
template <class Visitor>
void for_each_part(const Group& group, Index most_outer, Index most_inner, const Visitor& visit) {
  if (most_inner < group.inner.count) most_outer = 1;
  Group part = group;
  for (Index row = 0; row < group.outer.count; row += most_outer) {
    part.outer = {group.outer.slot, group.outer.first + row, std::min(most_outer, group.outer.count - row)};
    for (Index k = 0; k < group.inner.count; k += most_inner) {
      part.inner = {group.inner.slot, group.inner.first + k, std::min(most_inner, group.inner.count - k)};
      visit(part);
    }
  }
}

// How taps advance through the samples on one slot. Tap k lies in phase k % phases.
struct Spacing {
  Index stride;
  Index phases = 1;
  Index phase_bytes = 0;

  [[nodiscard]] Index offset(Index k) const {
    return phases == 1 ? k * stride : k / phases * stride + k % phases * phase_bytes;
  }

  void list_offsets(Index* offsets, Index first, Index count, Index start) const {
    if (phases == 1) {
      for (Index k = 0; k < count; ++k) offsets[k] = start + (first + k) * stride;
      return;
    }
    Index phase = first % phases;
    start += first / phases * stride;
    for (Index k = 0; k < count; ++k) {
      offsets[k] = start + phase * phase_bytes;
      if (++phase < phases) continue;
      phase = 0;
      start += stride;
    }
  }
};

constexpr Index most_tap_bytes = most_taps * Index{sizeof(double)};

class Correlator {
 public:
  Correlator(Worker& worker, const Source& source, const Box& box, const Region& out)
      : worker_(worker),
        source_(source),
        box_(box),
        out_(out),
        order_(worker.stage_of(source).traits.order),
        method_(method_of<Method>(worker.stage_of(source).traits)) {}

  [[nodiscard]] bool run() const {
    const Group all = all_taps(source_);
    Region samples;
    const bool in_place =
        worker_.find_runs(source_.operands[0], window_of(box_, all), method_.samples, order_, samples);
    const int copies = (in_place ? 0 : 1) + (phased_stretch(all) != nullptr ? 1 : 0);
    if (copies == 0) {
      apply(all, samples);
      return true;
    }
    Group most = all;
    if (is_sparse(box_, most.inner)) most.inner.count = 1;
    if (is_sparse(box_, most.outer) || most.inner.count < all.inner.count) most.outer.count = 1;
    // Fewer results come first, then fewer taps at a time.
    constexpr Index enough_results = 512;
    while (!has_room(most, in_place)) {
      Index& count = most.outer.count > 1 ? most.outer.count : most.inner.count;
      if (box_.volume() > enough_results || count == 1) return false;
      count = divide_up(count, 2);
    }
    for_each_part(all, most.outer.count, most.inner.count, [&](const Group& group) {
      const Worker::Loan loan(worker_);
      const Box window = window_of(box_, group);
      if (!worker_.find_runs(source_.operands[0], window, method_.samples, order_, samples)) {
        samples = worker_.read(source_.operands[0], window, method_.samples, order_);
      }
      apply(group, samples);
    });
    return true;
  }

 private:
  [[nodiscard]] bool steps(const Stretch& taps) const { return taps.count > 1 && box_[taps.slot].step > 1; }

  // The taps along which results step over samples and lie too close together for a vector loop, if any.
  [[nodiscard]] const Stretch* phased_stretch(const Group& group) const {
    const Stretch* nearest = nullptr;
    Index least = max_step;
    for (const Stretch* taps : {&group.outer, &group.inner}) {
      if (!steps(*taps) || elements_inside(box_, order_, taps->slot) >= least) continue;
      least = elements_inside(box_, order_, taps->slot);
      nearest = taps;
    }
    return nearest;
  }

  [[nodiscard]] Box one_phase(const Box& window, int slot) const {
    return window.with(slot, {0, divide_up(window[slot].length, box_[slot].step), 1});
  }

  // A smaller group than all may not lie in long runs, and its last part may be phased along the other slot.
  [[nodiscard]] bool has_room(const Group& group, bool in_place) const {
    const Box window = window_of(box_, group);
    const Index bytes = bytes_of(method_.samples);
    Index sorted = 0;
    for (const Stretch& taps : {group.outer, group.inner}) {
      if (!steps(taps) || phased_stretch(group) == nullptr) continue;
      sorted = std::max(sorted, box_[taps.slot].step * dense_bytes(one_phase(window, taps.slot), order_, bytes));
    }
    const bool is_all = group.outer.count * group.inner.count == size_of(taps_of(source_));
    return worker_.has_room(source_, window, sorted + (in_place && is_all ? 0 : dense_bytes(window, order_, bytes)));
  }

  // Sorts samples by their position modulo the step, so that each tap of a decimating filter reads adjacent ones.
  Spacing split_phases(int slot, const Box& window, Region& samples) const {
    const Index phases = box_[slot].step;
    Index phase_bytes = 0;
    Region sorted =
        dense(window.rank, lengths_of(one_phase(window, slot)), order_, samples.lane, samples.bytes, phase_bytes);
    sorted.data = worker_.take_bytes(phases * phase_bytes);
    Index lengths[most_loops];
    std::ranges::copy(lengths_of(window).values, lengths);
    const auto move = [&](Index first, Index count, Index present) {
      if (count == 0 || present == 0) return;
      Region to = sorted.at(slot, first);
      Region from = samples.at(slot, first * phases);
      to.stride[window.rank] = phase_bytes;
      from.stride[window.rank] = from.stride[slot];
      from.stride[slot] *= phases;
      lengths[slot] = count;
      lengths[window.rank] = present;
      copy(worker_.routines, to, from, window.rank + 1, lengths);
    };
    move(0, window[slot].length / phases, phases);
    move(window[slot].length / phases, 1, window[slot].length % phases);
    samples = sorted;
    return {sorted.stride[slot], phases, phase_bytes};
  }

  // Puts a part's taps side by side, in their lane.
  void gather_taps(const Group& part, std::byte* buffer) const {
    const Port& taps = taps_of(source_);
    const Index stride = taps.strides[taps.rank - 1] * taps.bytes;
    const Index row_stride = taps.strides[0] * taps.bytes;
    std::byte* const first = taps.data + part.outer.first * row_stride + part.inner.first * stride;
    const Index bytes = bytes_of(method_.taps);
    const Index row_bytes = part.inner.count * bytes;
    if (same_bytes(taps.lane, method_.taps) && stride == bytes && (part.outer.count == 1 || row_stride == row_bytes)) {
      std::memcpy(buffer, first, static_cast<std::size_t>(part.outer.count * row_bytes));
      return;
    }
    const Cursor to = {buffer, bytes, row_bytes};
    const Cursor from = {first, stride, row_stride};
    if (same_bytes(taps.lane, method_.taps)) {
      worker_.routines.copies.copy(to, from, part.inner.count, part.outer.count, bytes);
    } else if (is_integer(method_.taps)) {
      worker_.routines.conversions.convert[index_of(taps.lane)][size_class(method_.taps)](to, from, part.inner.count,
                                                                                          part.outer.count);
    } else {
      visit_lane(taps.lane, [&]<class T>(T) {
        for (Index row = 0; row < part.outer.count; ++row) {
          for (Index k = 0; k < part.inner.count; ++k) {
            const T tap = value_at<T>(first + row * row_stride + k * stride);
            std::byte* const place = buffer + row * row_bytes + k * bytes;
            method_.taps == LaneType::F32 ? put(place, static_cast<float>(tap)) : put(place, static_cast<double>(tap));
          }
        }
      });
    }
  }

  [[nodiscard]] FilterRoutines::Apply routine() const {
    const FilterRoutines& filters = worker_.routines.filters;
    if (method_.taps == LaneType::C32) return filters.complex_taps;
    if (same_bytes(method_.samples, source_.lane)) return filters.same_lane[index_of(method_.taps)];
    if (bytes_of(method_.samples) == 1) return filters.from_bytes[index_of(method_.samples)];
    if (method_.samples == LaneType::U16) return filters.from_words;
    return bytes_of(source_.lane) == 4 ? filters.widening : filters.widening_twice;
  }

  // Never inlined, so that its buffers are not on the stack while the operand is computed.
  [[gnu::noinline]] void apply(const Group& group, Region samples) const {
    const Stretch* const phased = phased_stretch(group);
    const Spacing split = phased == nullptr ? Spacing{} : split_phases(phased->slot, window_of(box_, group), samples);
    const auto spacing_of = [&](const Stretch& taps) {
      if (&taps == phased) return split;
      const Spacing spacing{samples.stride[taps.slot]};
      if (steps(taps)) samples.stride[taps.slot] *= box_[taps.slot].step;
      return spacing;
    };
    const Spacing outer = spacing_of(group.outer);
    const Spacing inner = spacing_of(group.inner);

    Region regions[] = {out_, samples};
    Nest nest(box_, regions);
    nest.start_with_adjacent();
    const Index length = nest.length[0] * real_parts(source_.lane);
    const Index most = std::min(most_taps, most_tap_bytes / bytes_of(method_.taps));
    const FilterRoutines::Apply apply_filter = routine();
    const Index most_inner = std::min(most, group.inner.count);
    for_each_part(group, group.outer.count == 1 ? 1 : most / most_inner, most_inner, [&](const Group& part) {
      Index offsets[most_taps];
      outer.list_offsets(offsets, part.outer.first - group.outer.first, part.outer.count, 0);
      for (Index row = part.outer.count - 1; row >= 0; --row) {
        inner.list_offsets(offsets + row * part.inner.count, part.inner.first - group.inner.first, part.inner.count,
                           offsets[row]);
      }
      alignas(Big) std::byte taps[most_tap_bytes];
      gather_taps(part, taps);
      const Filter filter = {taps, offsets, static_cast<int>(part.outer.count * part.inner.count),
                             part.outer.first + part.inner.first > 0};
      nest.for_each_index(2, [&] {
        Cursor cursors[] = {nest.cursor(0), nest.cursor(1)};
        for (Cursor& cursor : cursors) cursor.step /= real_parts(source_.lane);
        apply_filter(filter, cursors[0], cursors[1], length, nest.length[1]);
      });
    });
  }

  Worker& worker_;
  const Source& source_;
  const Box& box_;
  const Region& out_;
  const Order order_;
  const Method method_;
};

bool compute(Worker& worker, const Source& source, const Box& box, const Region& out) {
  return Correlator(worker, source, box, out).run();
}

std::string name(const Source& source) {
  const Port& taps = taps_of(source);
  return "correlate with " + std::to_string(taps.shape[0]) +
         (taps.rank == 2 ? " x " + std::to_string(taps.shape[1]) : "") + " taps" + along(source);
}

}  // namespace

constinit const SourceKind correlate_kind = {shape, type, need, nullptr, compute, name};

}  // namespace weft::detail
