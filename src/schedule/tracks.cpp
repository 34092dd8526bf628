#include "tracks.hpp"

#include <cmath>

#include "inputs.hpp"

namespace weft::detail::runtime {
namespace {

constexpr int unset = -2;
// Covers the rounding of a track whose advance is a fraction. Tracks count from a stage's own box, so they stay small.
constexpr double margin = 0x1p-10;
// A ring's readers mostly take one row to a call, which shorter rows would not repay.
constexpr Index least_ring_row_bytes = 1024;
constexpr double work_of_a_call = 150;
constexpr double work_of_a_row = 12;

bool is_whole_number(double value) { return static_cast<double>(round_down(value)) == value; }

// The part of a stage's track that one step computes.
Track fresh_part(Track track) {
  const double others = std::abs(track.advance) - (is_whole_number(track.advance) ? 1 : 0);
  (track.advance > 0 ? track.low : track.high) = track.advance > 0 ? track.high - others : track.low + others;
  return track;
}

// A stage that rolls along its rows runs a little ahead, so that what each step stores starts on a cache line.
void end_on_whole_vectors(Track& track) {
  if (track.advance > 0 && is_whole_number(track.advance / max_step))
    track.high = static_cast<double>(round_down(track.high) | (max_step - 1));
}

// The track that an input asks of one slot of its base.
Track asked_by(const Stage& reader, const Input& input, int slot) {
  const Span& span = input.stage()->box[slot];
  Index low = input.lens.origin[slot] - span.begin;
  Index high = low;
  int driven = -1;
  for (int axis = 0; axis < reader.axes(); ++axis) {
    if (!input.lens.moves(axis, slot)) continue;
    const Reach* const reach = axis < max_rank ? input.reach_on(axis) : nullptr;
    if (axis < max_rank && reader.tracks[axis].driver != Track::fixed && (reach == nullptr || reach->up != 0)) {
      if (std::exchange(driven, axis) >= 0) return {Track::fixed, 0, 0, 0, 0, 0};
      continue;
    }
    const Span all = reached(reader, input, axis);
    const Index factor = input.lens.factor[axis];
    low += factor * (factor > 0 ? all.begin : all.last());
    high += factor * (factor > 0 ? all.last() : all.begin);
  }
  if (driven < 0) return {Track::fixed, 0, 0, 0, 0, 0};

  const bool keeps_rows = driven != reader.walk || reader.keeping == Keeping::Pointers;
  Track track = keeps_rows ? reader.tracks[driven] : fresh_part(reader.tracks[driven]);
  const Reach reach = input.reach_on(driven) == nullptr ? Reach() : *input.reach_on(driven);
  const Span& own = reader.box[driven];
  const Index factor = input.lens.factor[driven];
  // Large positions cancel in integers, and only what is left goes into doubles.
  const Index first = reach.first_for(own.begin);
  const auto down = static_cast<double>(reach.down);
  const double slope = static_cast<double>(own.step * reach.up) / down;
  const double blur = reach.down == 1 ? 0 : margin;
  const auto rest = static_cast<double>(own.begin * reach.up + reach.low - first * reach.down);
  const double below = (rest - (down - 1)) / down - blur;
  const double above = (rest + static_cast<double>(reach.high - reach.low)) / down + blur;
  const auto map = [&](double& least, double& most) {
    const double ends[] = {slope * least + below, slope * most + above};
    const double slack = span.step == 1 ? 0 : margin;
    const auto index = [&](Index offset, double end) {
      return (static_cast<double>(offset + factor * first) + static_cast<double>(factor) * end) /
             static_cast<double>(span.step);
    };
    least = index(low, ends[factor > 0 ? 0 : 1]) - slack;
    most = index(high, ends[factor > 0 ? 1 : 0]) + slack;
  };
  map(track.low, track.high);
  map(track.first_low, track.first_high);
  track.advance = track.advance * slope * static_cast<double>(factor) / static_cast<double>(span.step);
  return track;
}

// Readers that move apart need all that lies between them.
void merge(Track& track, const Track& other) {
  if (track.driver == unset) return void(track = other);
  if (track.driver != other.driver || std::abs(track.advance - other.advance) > 1e-15 * std::abs(track.advance))
    track.driver = Track::fixed;
  const double slack = track.advance == other.advance ? 0 : margin;
  track.low = std::min(track.low, other.low - slack);
  track.high = std::max(track.high, other.high + slack);
  track.first_low = std::min(track.first_low, other.first_low - slack);
  track.first_high = std::max(track.first_high, other.first_high + slack);
}

// Whether one row of its base serves each row of the reader.
bool takes_rows(const Stage& reader, const Input& input) {
  if (reader.walk < 0 || input.lens.factor[reader.walk] == 0) return false;
  if (input.reach_on(reader.walk) != nullptr && reader.keeping != Keeping::Pointers) return false;
  for (int axis = 0; axis < reader.axes(); ++axis) {
    if (axis != reader.walk && input.lens.moves(axis, input.lens.slot[reader.walk])) return false;
  }
  return true;
}

class Layouter {
 public:
  explicit Layouter(Stage& root) : root_(root), sweep_(*root.sweep) {}

  Effort lay_out() {
    for_each_in_sweep(root_, [](Stage& stage) {
      for (Track& track : std::span(stage.tracks, static_cast<std::size_t>(stage.box.rank))) track.driver = unset;
      stage.only_reader = nullptr;
      stage.is_read_by_rows = true;
    });
    for (int slot = 0; slot < root_.box.rank; ++slot) {
      const auto tile = static_cast<double>(sweep_.tile[slot]);
      tiles_[slot] = static_cast<double>(tiles_on(root_, slot));
      const bool drives = tiles_[slot] > 1 || (slot == sweep_.walk && sweep_.is_walked);
      root_.tracks[slot] = {drives ? slot : Track::fixed, tile, 0, tile - 1, 0, tile - 1};
      is_one_step_ = is_one_step_ && !drives;
    }
    sweep_.bytes = 0;
    for_each_in_sweep(root_, [this](Stage& stage) {
      settle_tracks(stage);
      if (&stage != &root_) choose_keeping(stage);
      take_memory(stage);
      add_effort(stage);
      for (const Input& input : stage.inputs) pass_on(stage, input);
    });
    return effort_;
  }

 private:
  void settle_tracks(Stage& stage) const {
    stage.walk = -1;
    for (int slot = 0; slot < stage.box.rank; ++slot) {
      Track& track = stage.tracks[slot];
      const bool in_order = track.driver == sweep_.walk && track.advance > 0;
      const bool starts_over = stage.traits.is_sequential && slot == stage.own_slot() && !in_order;
      if (track.driver == unset || starts_over || slot == stage.traits.line_slot) track.driver = Track::fixed;
      stage.capacity[slot] = stage.box[slot].length;
      if (track.driver == Track::fixed) continue;
      if (is_whole_number(track.advance)) {
        track.low = static_cast<double>(round_up(track.low));
        track.high = static_cast<double>(round_down(track.high));
      }
      if (track.driver == sweep_.walk) {
        stage.walk = slot;
        if (slot == stage.traits.order[0]) end_on_whole_vectors(track);
        const Track fresh = fresh_part(track);
        track.low = std::min(track.low, fresh.low);
        track.high = std::max(track.high, fresh.high);
        // A sequence starts from its head, wherever the sweep does.
        if (stage.traits.is_sequential && slot == stage.own_slot())
          track.first_low = std::min(track.first_low, 0.0) - track.advance * tiles_[sweep_.walk];
      }
      stage.capacity[slot] =
          std::clamp<Index>(round_down(track.high - track.low + margin) + 1, 1, stage.box[slot].length);
    }
  }

  static bool may_be_pointers(const Stage& stage) {
    return stage.traits.repeats_rows && stage.walk == stage.own_slot() && stage.is_read_by_rows &&
           stage.only_reader == nullptr && stage.inputs.size() == 1 && stage.walk != stage.traits.order[0] &&
           stage.inputs[0].port->bytes == bytes_of(stage.source->lane) && reads_long_runs(stage, stage.inputs[0]);
  }

  [[nodiscard]] bool fits_margins(const Stage& stage, const Stage& border) const {
    if (border.kind().run_at == nullptr || &border == &root_ || host_of(border).keeping >= Keeping::Pointers)
      return false;
    // It starts from its head in each segment, before the rows that the border has room for.
    if (stage.traits.is_sequential && sweep_.segments > 1) return false;
    const int slot = border.own_slot();
    const Span inside = {stage.box[slot].begin + border.traits.margin, stage.box[slot].length, stage.box[slot].step};
    if (stage.source != border.operands[0].source || stage.readers > 1 || stage.outputs() > 1 || stage.traits.folds ||
        !same_bytes(stage.source->lane, border.source->lane) || border.tracks[slot].driver != Track::fixed ||
        !border.box[slot].holds(inside) || !stage.box.equals_but_on(slot, border.box))
      return false;
    for (int each = 0; each < stage.box.rank; ++each) {
      if (stage.tracks[each].driver != border.tracks[each].driver) return false;
    }
    return stage.traits.order.digits == border.traits.order.digits && has_long_rows(stage);
  }

  static bool has_long_rows(const Stage& stage) { return stage.capacity[stage.traits.order[0]] >= max_step; }

  void choose_keeping(Stage& stage) const {
    const Stage* const reader = stage.only_reader;
    if (reader != nullptr && fits_margins(stage, *reader)) return void(stage.keeping = Keeping::Margins);
    if (reader != nullptr && reader->keeping != Keeping::Pointers) stage.only_reader = nullptr;
    stage.keeping = Keeping::OnDemand;
    if (stage.walk < 0) return;
    if (may_be_pointers(stage)) return void(stage.keeping = Keeping::Pointers);
    Index& rows = stage.capacity[stage.walk];
    const Index fresh = round_up(std::abs(stage.tracks[stage.walk].advance));
    const Index kept = rows - fresh;
    if (kept <= 0) return;
    Index row_bytes = stage.element_bytes();
    for (int place = 0; stage.traits.order[place] != stage.walk; ++place)
      row_bytes *= std::min(stage.capacity[stage.traits.order[place]], least_ring_row_bytes);
    stage.keeping = stage.is_read_by_rows && row_bytes >= least_ring_row_bytes ? Keeping::Ring : Keeping::Sliding;
    if (stage.keeping == Keeping::Sliding && 2 * kept > fresh)
      rows = std::min(rows + sweep_.spare_rows * kept, stage.box[stage.walk].length);
  }

  void take_memory(Stage& stage) {
    // Beyond any room, and small enough to be added up.
    constexpr Index too_much = Index{1} << 48;
    const auto take = [this](Index bytes) { return std::exchange(sweep_.bytes, sweep_.bytes + whole_lines(bytes)); };
    const bool is_huge = elements_in(stage.capacity, stage.box.rank) > 0x1p40;
    const auto working = stage.kind().working_bytes;
    stage.working_bytes = working == nullptr ? 0 : is_huge ? too_much : working(stage, stage.capacity);
    stage.working_offset = take(stage.working_bytes);
    if (stage.keeping < Keeping::Pointers) stage.offset = take(is_huge ? too_much : buffer_bytes(stage));
  }

  static double elements_in(const Lengths& lengths, int rank) {
    double product = 1;
    for (int slot = 0; slot < rank; ++slot) product *= static_cast<double>(lengths[slot]);
    return product;
  }

  void add_effort(Stage& stage) {
    stage.redundancy = 1;
    if (is_one_step_) return void(effort_.useful += static_cast<double>(stage.box.volume()) * stage.traits.cost);
    // Each strip that drives no slot of the stage computes all of it again.
    double again[max_rank];
    double calls = 1;
    for (int slot = 0; slot < root_.box.rank; ++slot) {
      again[slot] = slot == sweep_.walk ? static_cast<double>(sweep_.segments) : tiles_[slot];
      calls *= slot == sweep_.walk && stage.walk < 0 ? 1 : tiles_[slot];
    }
    for (int slot = 0; slot < stage.box.rank; ++slot) {
      const Track& track = stage.tracks[slot];
      if (track.driver == Track::fixed) continue;
      const auto length = static_cast<double>(stage.box[slot].length);
      const double advance = std::abs(track.advance);
      double& times = again[track.driver];
      if (slot == stage.walk) {
        const double halo = track.first_high - track.first_low + 1 - advance;
        times = 1 + (times - 1) * std::clamp(halo / length, 0.0, 1.0);
      } else {
        const auto width = static_cast<double>(stage.capacity[slot]);
        times = std::max(std::min(times * width / length, width / advance), 1.0);
      }
    }
    for (int slot = 0; slot < root_.box.rank; ++slot) stage.redundancy *= again[slot];
    if (stage.keeping == Keeping::Pointers) return void(stage.redundancy = 1);

    const double elements = elements_in(lengths_of(stage.box), stage.box.rank);
    double run = 1;
    for (int place = 0; place < stage.box.rank; ++place) {
      const int slot = stage.traits.order[place];
      run *= static_cast<double>(stage.capacity[slot]);
      if (stage.tracks[slot].driver != Track::fixed) break;
    }
    effort_.useful += elements * stage.traits.cost;
    effort_.repeated += elements * stage.traits.cost * (stage.redundancy - 1);
    effort_.calls += calls * work_of_a_call + elements * stage.redundancy / run * work_of_a_row;
  }

  void pass_on(Stage& reader, const Input& input) const {
    Stage* const base = input.stage();
    if (base == nullptr || base->root != &root_) return;
    for (int slot = 0; slot < base->box.rank; ++slot) {
      is_one_step_ ? void(base->tracks[slot].driver = Track::fixed)
                   : merge(base->tracks[slot], asked_by(reader, input, slot));
    }
    base->is_read_by_rows = base->is_read_by_rows && takes_rows(reader, input);
    if (base->readers == 1 || reader.keeping == Keeping::Pointers) base->only_reader = &reader;
  }

  Stage& root_;
  Sweep& sweep_;
  double tiles_[max_rank] = {};
  bool is_one_step_ = true;
  Effort effort_;
};

}  // namespace

Effort lay_out(Stage& root) { return Layouter(root).lay_out(); }

double first_step_of(const Stage& stage) {
  if (stage.walk < 0) return 0;
  const Track& track = stage.tracks[stage.walk];
  const double ahead =
      track.advance > 0 ? track.high : static_cast<double>(stage.box[stage.walk].length - 1) - track.low;
  return std::min(-ahead / std::abs(track.advance), 0.0);
}

}  // namespace weft::detail::runtime
