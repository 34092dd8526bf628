// cumsum: its memo holds the total of each line so far, so a box that resumes the last one costs no more than its size.
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../execute/worker.hpp"
#include "../geometry/nest.hpp"
#include "../schedule/sweeps.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

LaneType lane_of_totals(const Source& source) { return is_integer(source.lane) ? source.lane : LaneType::F64; }
Box lines_of(const Source& source, const Box& box) { return box.with(slot_of(source), {0, 1, 1}); }

// A wide band may come in parts, each of which needs a record of its own.
Index with_room_for_parts(Index bytes) { return bytes < 2048 ? bytes : bytes + std::max<Index>(bytes / 8, 1024); }

Result shape(Source& /*source*/) { return {}; }

Result type(Source& source, Traits& traits) {
  if (is_integer(source.lane)) {
    source.range = product_of(source.range, Interval{0, source.operands[0].shape[source.axis]});
    if (!fits_128_bits(source.range)) return too_wide();
    source.lane = lane_holding(source.range, 4);
  }
  const Index inside = elements_inside(whole(source), traits.order, slot_of(source));
  traits.memo_bytes =
      with_room_for_parts(std::clamp<Index>(inside, 128, arena_bytes) * bytes_of(lane_of_totals(source)));
  traits.sequential = true;
  traits.cost = inside > 1 ? 0.25 : 1;
  return {};
}

Need need(const Source& source, const Traits& /*traits*/, const Box& box, int /*operand*/, Box& needed) {
  needed = box.with(slot_of(source), span_between(box[slot_of(source)].begin, box[slot_of(source)].last()));
  return Need::AtOnce;
}

Index totals_bytes(const Source& source, const Box& box) {
  return lines_of(source, box).volume() * bytes_of(lane_of_totals(source));
}

Index memo(const Source& source, const Traits& /*traits*/, const Box& box) {
  return with_room_for_parts(totals_bytes(source, box));
}

// The memo is a list of records, each the last box of some lines and their totals. Finds that of a box's lines, or
// starts one. When the list is full, it is dropped.
Memo& record_for(const Worker& worker, const Source& source, const Box& box) {
  Memo* const first = &worker.memo_of(source);
  const std::byte* const end = first->data() + worker.stage_of(source).memo_bytes;
  const auto after = [&](Memo* record, const Box& held) {
    return reinterpret_cast<Memo*>(record->data() + whole_lines(totals_bytes(source, held)));
  };
  const auto bytes_from = [end](const Memo* record) {
    return end - reinterpret_cast<const std::byte*>(record) - Index{sizeof(Memo)};
  };
  Memo* record = first;
  for (; bytes_from(record) > 0 && record->box.rank > 0; record = after(record, record->box)) {
    if (box.equals_but_on(slot_of(source), record->box)) return *record;
  }
  if (bytes_from(record) < totals_bytes(source, box)) record = first;
  if (bytes_from(after(record, box)) > 0) new (after(record, box)) Memo;
  return *new (record) Memo;
}

// The running totals of so many lines as the memo holds.
class Lines {
 public:
  Lines(Worker& worker, const Source& source, const Box& box)
      : worker_(worker),
        source_(source),
        slot_(slot_of(source)),
        order_(worker.stage_of(source).traits.order),
        box_(box),
        memo_(record_for(worker, source, box)) {
    const LaneType lane = lane_of_totals(source);
    Index size = 0;
    totals_ = dense(box.rank, lengths_of(lines_of(source, box)), order_, lane, bytes_of(lane), size, highest<Index>);
    totals_.data = memo_.data();
    const bool resumes = memo_.box.rank > 0 && memo_.box[slot_].last() < box[slot_].begin;
    next_ = resumes ? memo_.box[slot_].last() + 1 : 0;
    if (!resumes) std::fill_n(totals_.data, size, std::byte{});
    memo_.box = box;
  }

  void write(const Region& out) const {
    const Span& span = box_[slot_];
    const Index direct_from = span.step == 1 ? span.begin : span.last() + 1;
    if (next_ < direct_from) pass_through(box_.with(slot_, span_between(next_, direct_from - 1)), out);
    if (span.step == 1) add(box_, out);
  }

 private:
  // Positions that are not all wanted go through a buffer.
  void pass_through(const Box& passed, const Region& out) const {
    const Index elements = std::clamp<Index>(worker_.room_for(source_) / (4 * out.bytes), 1, 4096);
    for_each_tile(passed, plain_sweep(-1, passed, order_, elements).band, order_, [&](const Box& tile) {
      const Worker::Loan loan(worker_);
      const Region values = worker_.take(tile, order_, source_.lane, highest<Index>);
      add(tile, values);
      const Index first = box_[slot_].count_below(tile[slot_].begin);
      const Index count = box_[slot_].count_below(tile[slot_].last() + 1) - first;
      if (count == 0) return;
      const Box wanted = tile.with(slot_, box_[slot_].part(first, count));
      copy(worker_.routines, out.within(box_, wanted), values.within(tile, wanted), wanted);
    });
  }

  // From where the operand lies, or else in place.
  void add(const Box& tile, const Region& out) const {
    const auto& routines = worker_.routines.running_sums[size_class_of_totals()];
    Region values;
    if (!worker_.find(source_.operands[0], tile, values) || routines[index_of(values.lane)] == nullptr ||
        !has_long_runs(values, tile, order_)) {
      worker_.write(source_.operands[0], tile, out);
      values = out;
    }
    const Box lines = lines_of(source_, tile);
    Region regions[] = {out, values, totals_.within(lines_of(source_, box_), lines)};
    const Nest nest(lines, regions);
    nest.for_each_index(1, [&] {
      const auto cursor = [&](int i, const Region& whole_region) {
        return Cursor{regions[i].data, whole_region.stride[slot_], regions[i].stride[0]};
      };
      routines[index_of(values.lane)](cursor(0, out), cursor(1, values), nest.cursor(2), tile[slot_].length,
                                      nest.length[0]);
    });
  }

  [[nodiscard]] int size_class_of_totals() const {
    return source_.lane == LaneType::Wide ? 2 : totals_.bytes == 8 ? 1 : 0;
  }

  Worker& worker_;
  const Source& source_;
  const int slot_;
  const Order order_;
  const Box& box_;
  Memo& memo_;
  Region totals_;
  Index next_;  // the first position that is not in the totals
};

bool compute(Worker& worker, const Source& source, const Box& box, const Region& out) {
  const Stage& stage = worker.stage_of(source);
  const Index most_lines = stage.memo_bytes / bytes_of(lane_of_totals(source));
  Lengths tile = plain_sweep(-1, lines_of(source, box), stage.traits.order, most_lines).band;
  tile[slot_of(source)] = box[slot_of(source)].length;
  for_each_tile(box, tile, stage.traits.order,
                [&](const Box& part) { Lines(worker, source, part).write(out.within(box, part)); });
  return true;
}

std::string name(const Source& source) { return "cumsum" + along(source); }

}  // namespace

constinit const SourceKind cumsum_kind = {shape, type, need, nullptr, compute, name, memo};

}  // namespace weft::detail
