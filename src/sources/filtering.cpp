// Takes a filter's taps to the routines, a part at a time.
#include <optional>
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../geometry/nest.hpp"
#include "correlate.hpp"

namespace weft::detail::runtime {
namespace {

// Some taps for one call of a routine, side by side in their lane, and where each finds its samples.
class TapList {
 public:
  TapList(const Piece& piece, const Filtering& filtering)
      : routines_(piece.routines),
        taps_(filtering.taps),
        sums_(filtering.source.lane),
        samples_(piece.stage.traits.reads),
        lane_(samples_ == LaneType::S16 || taps_.lane == LaneType::C32 ? samples_ : real_lane(sums_)),
        bytes_(bytes_of(lane_)),
        skips_zeros_(filtering.source.kind == &correlate_kind && settings_of<Index>(filtering.source) == 1) {}

  // For the results of a box, whose first reads `samples` at each offset. They continue those in `out` if told to.
  void begin(const Box& box, const Region& out, const Region& samples, bool continues) {
    regions_[0] = out;
    regions_[1] = samples;
    nest_.emplace(box, regions_);
    nest_->start_with_adjacent();
    continues_ = continues;
  }

  // Taps from a column of a row on. offset(k) is in bytes.
  void add(Index row, Index first, Index count, auto&& offset) {
    const Index most = std::min(most_taps, Index{sizeof values_} / bytes_);
    for (Index done = 0, part = 0; done < count; done += part) {
      if (count_ == most) apply();
      part = std::min(count - done, most - count_);
      convert(row, first + done, part);
      for (Index k = 0, from = count_; k < part; ++k, ++from) {
        if (skips_zeros_ && is_zero(values_ + from * bytes_)) continue;
        if (from != count_)
          std::memcpy(values_ + count_ * bytes_, values_ + from * bytes_, static_cast<std::size_t>(bytes_));
        offsets_[count_++] = offset(done + k);
      }
    }
  }

  // Returns whether anything has been written.
  bool apply() {
    if (count_ == 0) return continues_;
    const Filter filter = {values_, offsets_, static_cast<int>(std::exchange(count_, 0)),
                           std::exchange(continues_, true)};
    const Index parts = real_parts(sums_);
    nest_->for_each_index(2, [&, apply = routine()] {
      Cursor cursors[] = {nest_->cursor(0), nest_->cursor(1)};
      for (Cursor& cursor : cursors) cursor.step /= parts;
      apply(filter, cursors[0], cursors[1], nest_->length[0] * parts, nest_->length[1]);
    });
    return true;
  }

 private:
  [[nodiscard]] bool is_zero(const std::byte* tap) const {
    if (is_integer(lane_)) return false;
    if (lane_ == LaneType::F64) return value_at<double>(tap) == 0;
    return value_at<float>(tap) == 0 && value_at<float>(tap + bytes_ - sizeof(float)) == 0;
  }

  void convert(Index row, Index first, Index count) {
    const Index stride = taps_.strides[taps_.rank - 1] * taps_.bytes;
    const Cursor from = {taps_.data + row * taps_.strides[0] * taps_.bytes + first * stride, stride, 0};
    const Cursor to = {values_ + count_ * bytes_, bytes_, 0};
    if (same_bytes(taps_.lane, lane_) && stride == bytes_) {
      std::memcpy(to.data, from.data, static_cast<std::size_t>(count * bytes_));
    } else if (same_bytes(taps_.lane, lane_)) {
      routines_.copies().copy(to, from, count, 1, bytes_);
    } else if (is_integer(lane_)) {
      routines_.conversions().convert[index_of(taps_.lane)][size_class(lane_)](to, from, count, 1);
    } else {
      visit_lane(taps_.lane, [&]<class T>(T) {
        for (Index k = 0; k < count; ++k) {
          const T tap = value_at<T>(from.data + k * stride);
          std::byte* const place = to.data + k * bytes_;
          lane_ == LaneType::F32 ? put(place, static_cast<float>(tap)) : put(place, static_cast<double>(tap));
        }
      });
    }
  }

  [[nodiscard]] FilterRoutines::Apply routine() const {
    const FilterRoutines& filters = routines_.filters();
    if (lane_ == LaneType::C32) return filters.complex_taps;
    if (same_bytes(samples_, sums_)) return filters.same_lane[index_of(lane_)];
    if (bytes_of(samples_) == 1) return filters.from_bytes[index_of(samples_)];
    if (samples_ == LaneType::U16) return filters.from_words;
    return bytes_of(sums_) == 4 ? filters.widening : filters.widening_twice;
  }

  const Routines routines_;
  const Port& taps_;
  const LaneType sums_;
  const LaneType samples_;
  const LaneType lane_;
  const Index bytes_;
  const bool skips_zeros_;
  Region regions_[2];
  std::optional<Nest> nest_;
  bool continues_ = false;
  Index count_ = 0;
  Index offsets_[most_taps];
  alignas(Big) std::byte values_[most_taps * sizeof(double)];
};

class Correlator {
 public:
  Correlator(const Piece& piece, const Filtering& filtering)
      : piece_(piece),
        job_(filtering),
        list_(piece, filtering),
        order_(piece.stage.traits.order),
        outer_(slot_of(filtering.source)),
        inner_(outer_ - (filtering.taps.rank - 1)),
        has_rows_(filtering.taps.rank == 2 || filtering.is_spread),
        rows_(has_rows_ ? filtering.taps.shape[0] : 1),
        columns_(filtering.taps.rank == 2 ? filtering.taps.shape[1]
                 : has_rows_              ? 1
                                          : filtering.taps.shape[0]) {}

  void run(std::span<std::byte> working) {
    const Box& box = job_.box;
    const auto lies_well = [&] {
      const Region first = samples_of(0);
      const bool in_phases = columns_ > 1 && box[inner_].step > 1 && elements_inside(box, order_, inner_) < max_step;
      return !in_phases && same_bytes(first.lane, piece_.stage.traits.reads) &&
             has_long_runs(stepping(first), box, order_);
    };
    bool wrote = false;
    if (working.empty() || lies_well()) {
      // The rows of a border do not advance with the others.
      const bool evenly =
          std::all_of(job_.samples, job_.samples + (job_.is_spread ? rows_ : 1),
                      [&](const Region& row) { return row.stride[outer_] == job_.samples[0].stride[outer_]; });
      const Index height = evenly ? box[outer_].length : 1;
      for (Index done = 0; done < box[outer_].length; done += height) wrote = filter_in_place(done, height);
    } else {
      wrote = filter_gathered(working);
    }
    alignas(Big) std::byte zero[sizeof(Big)] = {};
    if (!wrote) copy(piece_.routines, job_.out, {zero, {}, job_.out.bytes, job_.out.lane}, box);
  }

 private:
  // Those that a row of taps reads for the box's first result. Along `inner_`, the stride is that between taps.
  [[nodiscard]] Region samples_of(Index row) const {
    Region samples = job_.samples[job_.is_spread ? row : 0];
    const Box& box = job_.box;
    if (has_rows_ && !job_.is_spread) samples.move(outer_, box[outer_].begin + row, box[outer_].step);
    if (reaches_columns()) samples.move(inner_, box[inner_].begin);
    return samples;
  }
  [[nodiscard]] bool reaches_columns() const { return inner_ != outer_ || !has_rows_; }
  [[nodiscard]] Index step() const { return reaches_columns() ? job_.box[inner_].step : 1; }
  [[nodiscard]] Region stepping(Region samples) const {
    samples.stride[inner_] *= step();
    return samples;
  }

  void add_taps(Index row, Index first, Index count, auto&& offset) {
    job_.taps.rank == 2 ? list_.add(row, first, count, offset) : list_.add(0, row + first, count, offset);
  }

  bool filter_in_place(Index first, Index height) {
    list_.begin(job_.box.with(outer_, {0, height, 1}), job_.out.at(outer_, first),
                stepping(samples_of(0)).at(outer_, first), false);
    const Region* const samples = job_.samples;
    const auto start_of = [&](Index row) {
      if (!job_.is_spread) return row * samples->stride[outer_];
      return bytes_between(samples->data, samples[row].data) +
             first * (samples[row].stride[outer_] - samples->stride[outer_]);
    };
    if (job_.taps.rank == 1) {
      list_.add(0, 0, job_.taps.shape[0], start_of);
    } else {
      for (Index row = 0; row < rows_; ++row)
        list_.add(row, 0, columns_,
                  [start = start_of(row), step = samples->stride[inner_]](Index k) { return start + k * step; });
    }
    return list_.apply();
  }

  // Sorts samples by their position modulo the step, so that each tap of a decimating filter reads adjacent ones.
  bool filter_gathered(std::span<std::byte> working) {
    const LaneType lane = piece_.stage.traits.reads;
    const Index room = std::ssize(working) / bytes_of(lane);
    const Index columns = std::min({columns_, most_taps, room / 4});
    const Index phases = std::min(step(), columns);
    const Index halo = (columns - 1) / step();
    Lengths tile = tile_of(job_.box, order_, room / phases / (order_[0] == inner_ ? 1 : 2));
    const auto size = [&] {
      Index elements = phases;
      for (int slot = 0; slot < job_.box.rank; ++slot) elements *= tile[slot] + (slot == inner_ ? halo : 0);
      return elements;
    };
    for (int place = job_.box.rank - 1; size() > room;) {
      Index& length = tile[order_[place]];
      length == 1 ? void(--place)
                  : void(length -= place > 0               ? length / 2
                                   : length > 2 * max_step ? (length - 1) % max_step + 1
                                                           : length / 2);
    }
    bool wrote = false;
    for_each_tile(job_.box, tile, order_, [&](const Box& part) {
      Lengths lengths = lengths_of(part);
      lengths[inner_] += halo;
      Index unused = 0;
      Region sorted = dense(part.rank, lengths, order_, lane, bytes_of(lane), unused, highest<Index>);
      sorted.data = working.data();
      const Index phase_bytes = part.volume() / part[inner_].length * lengths[inner_] * sorted.bytes;
      list_.begin(part, job_.out.within(job_.box, part), sorted, false);
      for (Index row = 0; row < rows_; ++row) {
        for (Index first = 0; first < columns_; first += columns) {
          const Index count = std::min(columns, columns_ - first);
          const Region own = samples_of(row);
          Region from = stepping(own).within(job_.box, part);
          from.stride[inner_] = own.stride[inner_];
          sort_phases(sorted, phase_bytes, from.at(inner_, first), part, count);
          Index phase = 0;
          Index start = 0;
          add_taps(row, first, count, [&, at = Index{0}](Index k) mutable {
            for (; at < k; ++at) {
              if (++phase == step()) start += sorted.stride[inner_];
              phase = phase == step() ? 0 : phase;
            }
            return start + phase * phase_bytes;
          });
          wrote = list_.apply();
        }
      }
    });
    return wrote;
  }

  void sort_phases(Region to, Index phase_bytes, Region from, const Box& part, Index taps) const {
    Index lengths[most_loops];
    std::ranges::copy(lengths_of(part).values, lengths);
    to.stride[part.rank] = phase_bytes;
    from.stride[part.rank] = from.stride[inner_];
    from.stride[inner_] *= step();
    // The first phases may have one tap more.
    const Index rounds = (taps - 1) / step();
    const Index longer = (taps - 1) % step() + 1;
    const bool is_even = longer == std::min(step(), taps);
    lengths[inner_] += is_even ? rounds : rounds - 1;
    lengths[part.rank] = std::min(step(), taps);
    copy(piece_.routines, to, from, part.rank + 1, lengths);
    if (is_even) return;
    const Index done = std::exchange(lengths[inner_], 1);
    lengths[part.rank] = longer;
    copy(piece_.routines, to.at(inner_, done), from.at(inner_, done), part.rank + 1, lengths);
  }

  const Piece& piece_;
  const Filtering& job_;
  TapList list_;
  const Order order_;
  const int outer_;  // the slots of the taps' rows and columns
  const int inner_;
  const bool has_rows_;
  const Index rows_;
  const Index columns_;
};

}  // namespace

void apply_filter(const Piece& piece, const Filtering& filtering, std::span<std::byte> working) {
  Correlator(piece, filtering).run(working);
}

}  // namespace weft::detail::runtime
