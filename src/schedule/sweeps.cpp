#include "sweeps.hpp"

#include "../geometry/nest.hpp"
#include "program.hpp"
#include "tracks.hpp"

namespace weft::detail::runtime {
namespace {

// What the buffers of a step should come to. Steps that fit the first-level cache lose more to their calls than they
// gain.
constexpr Index cached_bytes = 256 << 10;
// A job whose buffers take no more is one step.
constexpr Index most_bytes_at_once = 40 << 10;
// Enough to repay a step's calls.
constexpr Index least_step_elements = 512;
// Fewer would spend too long transposing.
constexpr Index least_transposed = 32;
// The share of a sweep's work that may go to computing stages again.
constexpr double tolerated_waste = 0.35;

// The length of near-equal pieces of `whole`, none above `most`, and in whole vectors if they are long.
Index even_piece(Index whole, Index most) {
  if (most >= whole) return whole;
  const Index unit = most >= 2 * max_step ? max_step : 1;
  const Index pieces = divide_up(whole, most & -unit);
  return (divide_up(whole, pieces) + unit - 1) & -unit;
}

class Planner {
 public:
  Planner(Stage& root, const Limits& limits) : root_(root), sweep_(*root.sweep), limits_(limits) {
    const Pass* const pass = root.pass();
    if (pass != nullptr && pass->has_destinations && pass->ports[0].data != nullptr)
      transposed_ = memory_order(pass->ports[0])[0];
    if (root.traits.takes_rows_together) transposed_ = 1;
    for_each_in_sweep(root_, [this](const Stage& stage) {
      has_borders_ = has_borders_ || stage.traits.repeats_rows;
      if (stages_++ > 0 && !stage.traits.folds)
        largest_buffer_ =
            std::max(largest_buffer_, std::min(stage.box.volume(), heap_room_bytes) * stage.element_bytes());
    });
  }

  // Returns a stage that must be whole, or else null, and then the sweep is laid out.
  Stage* plan() {
    sweep_ = {lengths_of(root_.box), root_.traits.order[root_.box.rank - 1], 1, 1, 0, false, 0};
    if (!may_be_one_step() || !fits(std::min(limits_.room, stages_ == 1 ? limits_.room : most_bytes_at_once))) {
      if (Stage* const culprit = choose_walk()) return culprit;
    }
    if (limits_.threads > 1 || limits_.splits_small_jobs) share_out();
    return nullptr;
  }

 private:
  [[nodiscard]] bool may_be_one_step() const {
    return stages_ == 1 || std::max(root_.box.volume(), largest_buffer_) <= most_bytes_at_once;
  }

  bool fits(Index room) {
    effort_ = lay_out(root_);
    return sweep_.bytes <= room;
  }

  [[nodiscard]] Index length(int slot) const { return root_.box[slot].length; }
  [[nodiscard]] Index tile_volume() const {
    Index product = 1;
    for (int slot = 0; slot < root_.box.rank; ++slot) product *= sweep_.tile[slot];
    return product;
  }
  [[nodiscard]] bool is_sequence(int slot) const { return root_.traits.is_sequential && slot == root_.own_slot(); }
  [[nodiscard]] bool is_line(int slot) const { return slot == root_.traits.line_slot; }

  // Tries each slot, from the outermost, until one costs little beyond the useful work.
  Stage* choose_walk() {
    Sweep best = {};
    double least = 0;
    for (int place = root_.box.rank - 1; place >= 0; --place) {
      if (length(root_.traits.order[place]) == 1 && (place > 0 || least > 0)) continue;
      if (!shape_tiles(place) || (!limits_.bears_halos && starts_too_early() != nullptr)) continue;
      // Buffers beyond the second-level cache slow each stage down.
      const double cost = effort_.total() * (sweep_.bytes > cached_bytes ? 1.15 : 1);
      if (cost <= 1.3 * effort_.useful && computed_too_often() == nullptr) return nullptr;
      if (least == 0 || cost < least) best = sweep_;
      least = least == 0 ? cost : std::min(least, cost);
    }
    if (least == 0) return largest_stage();
    sweep_ = best;
    fits(limits_.room);
    return computed_too_often();
  }

  // For a walk along the slot at a place in the root's order. False if no tile is small enough.
  bool shape_tiles(int walk_place) {
    return shape_tiles(walk_place, limits_.wholes_are_free ? 2 : 1) ||
           (!limits_.wholes_are_free && shape_tiles(walk_place, 0));
  }

  bool shape_tiles(int walk_place, int spare_rows) {
    sweep_.spare_rows = spare_rows;
    sweep_.is_walked = has_borders_ && walk_place > 0;
    const Order order = root_.traits.order;
    const int walk = sweep_.walk = order[walk_place];
    Lengths& tile = sweep_.tile;
    const auto least_on = [&](int slot) {
      if (is_line(slot)) return length(slot);
      return std::min(length(slot), slot == transposed_ || slot == order[0] ? least_transposed : 1);
    };
    for (int place = 0; place < root_.box.rank; ++place) {
      const int slot = order[place];
      const bool is_uncut = place < walk_place || (place > walk_place && is_sequence(slot));
      tile[slot] = is_uncut ? length(slot) : root_.traits.is_row_major && place > walk_place ? 1 : least_on(slot);
    }
    if (tile_volume() < least_step_elements)
      tile[walk] = even_piece(length(walk), tile[walk] * divide_up(least_step_elements, tile_volume()));

    // Where there is room to spare, the longest steps mostly fit.
    if (limits_.room > cached_bytes) {
      const Index least = std::exchange(tile[walk], longest_step());
      if (fits(cached_bytes)) return true;
      tile[walk] = least;
    }

    // Outer slots shrink first, and then the walk.
    const auto shrink = [&](int slot, Index least) {
      if (tile[slot] <= least || is_line(slot) || (slot != walk && (is_sequence(slot) || root_.traits.is_row_major)))
        return false;
      const double part = 0.95 * static_cast<double>(limits_.room) / static_cast<double>(sweep_.bytes);
      tile[slot] =
          even_piece(length(slot), std::max(round_down(static_cast<double>(tile[slot]) * std::min(part, 0.8)), least));
      return true;
    };
    const auto shrink_one = [&] {
      for (int place = walk_place - 1; place >= 0; --place) {
        if (shrink(order[place], least_on(order[place]))) return true;
      }
      if (shrink(walk, 1)) return true;
      // A root alone has only its working memory to fit, and must.
      for (int slot = 0; slot < root_.box.rank && (stages_ == 1 || limits_.bears_halos); ++slot) {
        if (shrink(slot, 1)) return true;
      }
      return false;
    };
    while (!fits(limits_.room)) {
      if (!shrink_one()) return false;
    }
    lengthen_steps();
    return true;
  }

  [[nodiscard]] Index longest_step() const {
    const Index rows = sweep_.tile[sweep_.walk];
    const Index most = stages_ == 1 ? highest<i32> : most_step_elements / (tile_volume() / rows);
    return most <= rows ? rows : even_piece(length(sweep_.walk), most);
  }

  void lengthen_steps() {
    Index& rows = sweep_.tile[sweep_.walk];
    const Index least = rows;
    const Index bytes = sweep_.bytes;
    const Index room = std::min(limits_.room, std::max(cached_bytes, 2 * bytes));
    rows = std::max(longest_step(), least);
    if (rows == least) return;
    // Bytes grow about evenly with rows.
    while (!fits(room) && rows > least) {
      const double part = static_cast<double>(room - bytes) / static_cast<double>(sweep_.bytes - bytes);
      const Index more = round_down(static_cast<double>(rows - least) * std::min(part, 0.9));
      rows = std::max(even_piece(length(sweep_.walk), least + more), least);
    }
  }

  // One that is read far along its sequence, at a slow rate, would be reached only after countless idle steps.
  [[nodiscard]] Stage* starts_too_early() const {
    Stage* found = nullptr;
    for_each_in_sweep(root_, [&](Stage& stage) {
      const Index steps = stage.walk < 0 ? 0 : stage.box[stage.walk].length + tiles_on(root_, sweep_.walk);
      if (-first_step_of(stage) > 4 * static_cast<double>(steps) + 4096) found = &stage;
    });
    return found;
  }

  // The one nearest the root. A copy of memory costs no more than reading it does.
  [[nodiscard]] Stage* computed_too_often() const {
    if (limits_.bears_halos) return nullptr;
    const bool is_wasteful = effort_.repeated > tolerated_waste * effort_.useful;
    Stage* found = nullptr;
    for_each_in_sweep(root_, [&](Stage& stage) {
      const bool is_copy = stage.traits.writes_anywhere && stage.pass() == nullptr && !stage.traits.folds &&
                           std::ranges::all_of(stage.inputs, [this](const Input& input) {
                             return input.stage() == nullptr || input.stage()->root != &root_;
                           });
      const double most = is_wasteful ? 1 + tolerated_waste : limits_.wholes_are_free ? 2 : 0x1p60;
      if (found == nullptr && stage.redundancy > (is_copy ? std::max(most, 4.0) : most)) found = &stage;
    });
    return found;
  }

  // That of the largest buffer, or the reduction for which it is so large: as a root, that takes its axis in steps.
  [[nodiscard]] Stage* largest_stage() {
    int place = root_.box.rank - 1;
    while (place > 0 && length(root_.traits.order[place]) == 1) --place;
    if (shape_tiles(place)) return starts_too_early();
    Stage* largest = nullptr;
    double most = -1;
    for_each_in_sweep(root_, [&](Stage& stage) {
      double bytes =
          stage.keeping < Keeping::Pointers ? static_cast<double>(stage.element_bytes() * stage.outputs()) : 0;
      for (int slot = 0; slot < stage.box.rank; ++slot) {
        if (!stage.traits.folds || slot != stage.own_slot()) bytes *= static_cast<double>(stage.capacity[slot]);
      }
      bytes += static_cast<double>(stage.working_bytes);
      if (&stage != &root_ && bytes > 1.5 * most) largest = &stage;
      if (largest == &stage) most = bytes;
    });
    Stage* fold = nullptr;
    for_each_in_sweep(root_, [&](Stage& stage) {
      if (&stage != &root_ && stage.traits.folds && stage.box[stage.own_slot()].length > partial_sums &&
          reads(stage, *largest, 4))
        fold = &stage;
    });
    return fold != nullptr ? fold : largest;
  }

  [[nodiscard]] bool reads(const Stage& reader, const Stage& stage, int depth) const {
    return depth > 0 && std::ranges::any_of(reader.inputs, [&](const Input& input) {
             const Stage* const base = input.stage();
             return base == &stage || (base != nullptr && base->root == &root_ && reads(*base, stage, depth - 1));
           });
  }

  // Threads take segments of the walk, or else narrower strips, whichever computes little twice.
  void share_out() {
    const double worthwhile = effort_.useful / least_work_of_part;
    if (worthwhile < 2 && !limits_.splits_small_jobs) return;
    // More parts than threads even out a thread that starts late.
    const int threads = limits_.threads;
    const int most =
        worthwhile >= 16.0 * threads ? 4 * threads : static_cast<int>(std::min<double>(worthwhile, threads));
    const Sweep alone = sweep_;
    const double work = effort_.useful + effort_.repeated;
    for (int parts = std::max(most, 2); parts >= 2; parts = parts > threads ? threads : parts / 2) {
      for (int place = root_.box.rank; place >= 0; --place) {
        const int slot = place == root_.box.rank ? alone.walk : root_.traits.order[place];
        sweep_ = alone;
        if (cut_into(parts, slot) && fits(limits_.room) && effort_.useful + effort_.repeated <= 1.25 * work) return;
      }
    }
    sweep_ = alone;
    fits(limits_.room);
  }

  bool cut_into(int parts, int slot) {
    Index strips = 1;
    for (int each = 0; each < root_.box.rank; ++each)
      strips *= each == sweep_.walk || each == slot ? 1 : tiles_on(root_, each);
    const Index pieces = std::min(divide_up(parts, strips), length(slot));
    if (pieces > 1 && (is_sequence(slot) || is_line(slot))) return false;
    sweep_.tile[slot] = std::min(sweep_.tile[slot], even_piece(length(slot), divide_up(length(slot), pieces)));
    if (slot == sweep_.walk) sweep_.segments = std::min(pieces, tiles_on(root_, slot));
    sweep_.parts = static_cast<int>(
        std::min<Index>(parts, strips * (slot == sweep_.walk ? sweep_.segments : tiles_on(root_, slot))));
    return sweep_.parts > 1;
  }

  Stage& root_;
  Sweep& sweep_;
  const Limits& limits_;
  int transposed_ = -1;  // the slot along which the result is wanted, whatever the root's order
  int stages_ = 0;
  bool has_borders_ = false;
  Index largest_buffer_ = 0;  // in one step
  Effort effort_;
};

// A stage belongs to the sweep of its readers. If they lie in several, it is whole.
void assign_sweeps(Stage& root, Sweep* sweeps) {
  for (Stage* stage = &root; stage != nullptr; stage = stage->earlier) stage->root = nullptr;
  for (Stage* stage = &root; stage != nullptr; stage = stage->earlier) {
    if (!stage->is_needed()) continue;
    if (stage->keeping == Keeping::Whole) {
      stage->root = stage;
      stage->sweep = sweeps++;
    }
    for (const Input& input : stage->inputs) {
      Stage* const base = input.stage();
      if (base == nullptr) continue;
      if (base->root != nullptr && base->root != stage->root) base->keeping = Keeping::Whole;
      base->root = stage->root;
    }
  }
}

}  // namespace

Index plan_sweeps(Stage& root, Sweep* sweeps, const Limits& limits) {
  root.keeping = Keeping::Whole;
  for (Stage* culprit = &root; culprit != nullptr;) {
    std::exchange(culprit, nullptr)->keeping = Keeping::Whole;
    assign_sweeps(root, sweeps);
    for (Stage* stage = &root; stage != nullptr && culprit == nullptr; stage = stage->earlier) {
      if (stage->root == stage) culprit = Planner(*stage, limits).plan();
    }
  }
  for (Stage* whole = &root; whole != nullptr; whole = whole->earlier) {
    int calls = 0;
    if (whole->root == whole) for_each_in_sweep(*whole, [&](const Stage& /*stage*/) { ++calls; });
    if (whole->root == whole) for_each_in_sweep(*whole, [&](Stage& stage) { stage.call = --calls; });
  }
  // More than any memory.
  constexpr Index too_many = Index{1} << 50;
  Index bytes = 0;
  for (Stage* stage = root.earlier; stage != nullptr; stage = stage->earlier) {
    if (stage->root != stage) continue;
    stage->capacity = lengths_of(stage->box);
    stage->offset = bytes;
    const Index results = stage->box.volume() / (stage->traits.folds ? stage->box[stage->own_slot()].length : 1);
    bytes += results > too_many / 64 ? too_many : buffer_bytes(*stage);
  }
  return bytes;
}

}  // namespace weft::detail::runtime
