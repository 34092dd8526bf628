#include "sweeps.hpp"

#include <algorithm>

#include "estimate.hpp"
#include "stages.hpp"

namespace weft::detail::runtime {
namespace {

// What a band's buffers should come to, so that they stay in the first-level cache. A wide arena has fewer and
// longer bands, which gain more than the second level loses.
constexpr Index cached_bytes = 24 << 10;
// Enough to repay the set-up of a band, and few enough that what one stage has read is still near for the next.
constexpr Index most_band_elements = 16 << 10;
// Fewer rows would spend too long transposing.
constexpr Index least_transposed_rows = 16;
constexpr Index least_row = 64;
// In vector instructions, for each stage of each band.
constexpr double band_overhead = 500;

// The length of near-equal pieces of `whole`, none above `most`, and in whole vectors if they are long.
Index even_piece(Index whole, Index most) {
  if (most >= whole) return whole;
  const Index unit = most >= 2 * max_step ? max_step : 1;
  const Index pieces = divide_up(whole, most & -unit);
  return (divide_up(whole, pieces) + unit - 1) & -unit;
}

// Grows a band from `seed`, slot by slot in order.
Lengths grown(const Box& box, Order layout, Lengths seed, Index elements) {
  for (int place = 0; place < box.rank; ++place) {
    const int slot = layout[place];
    const Index others = volume_of(seed) / seed[slot];
    seed[slot] = even_piece(box[slot].length, std::max(seed[slot], elements / others));
    if (seed[slot] < box[slot].length) break;
  }
  return seed;
}

constexpr Lengths single = {{1, 1, 1, 1, 1, 1}};

class Planner {
 public:
  Planner(const Schedule& schedule, const Tables& tables, Box* boxes, Share* shares)
      : schedule_(schedule),
        estimator_(schedule.stages, boxes, shares),
        spare_(tables.kept, tables.kept + tables.size) {}

  Sweep plan(const Job& job) {
    Estimate estimate;
    Sweep sweep = best_sweep(job, estimate);
    sweep.kept = list_kept(job);
    for (int index = 0; index <= job.root; ++index) {
      if (share(index).used) stage(index).computed += share(index).computed * job.repeats;
    }
    note_overhead(job, estimate);
    plan_inner_sweeps(job, job.room - estimate.kept_bytes);
    return sweep;
  }

 private:
  [[nodiscard]] Stage& stage(int index) const { return schedule_.stages[static_cast<std::size_t>(index)]; }
  [[nodiscard]] const Share& share(int index) const { return estimator_.share(index); }

  // Charges the set-up of the bands to the stage that crowds them most: the last one kept, or else the last one
  // buffered.
  void note_overhead(const Job& job, const Estimate& estimate) const {
    int count = 0;
    int crowding = -1;
    for (int index = 0; index <= job.root; ++index) {
      const Stage& each = stage(index);
      if (!share(index).used || each.traits.is_view) continue;
      ++count;
      const bool has_buffer = !each.in_memory && (!each.direct || job.buffered) && (index < job.root || job.buffered);
      if (share(index).kept || (has_buffer && (crowding < 0 || !share(crowding).kept))) crowding = index;
    }
    if (crowding < 0 || count < 2) return;
    stage(crowding).overhead += job.repeats * estimate.bands * count * band_overhead;
  }

  // Walks down the rows, unless another way computes much less.
  Sweep best_sweep(const Job& job, Estimate& estimate) {
    int rows = 0;
    while (rows + 1 < job.box.rank && elements_inside(job.box, job.layout, job.layout[rows]) < 2 * least_row) ++rows;
    while (rows > 0 && job.box[job.layout[rows]].length == 1) --rows;
    if (const Stage& root = stage(job.root); root.whole && root.traits.sequential) {
      const int slot = slot_of(*root.source);
      if (job.box[slot].length > 1) return fit(job, slot, estimate);
    }
    Sweep best = fit(job, job.ordered ? -1 : job.layout[rows], estimate);
    if (job.ordered) return best;

    const auto is_cut = [&](int slot) { return best.band[slot] < job.box[slot].length; };
    for (int place = 0; place < rows && !estimate.reuses; ++place) {
      if (!is_cut(job.layout[place])) continue;
      best = fit(job, -1, estimate);
      break;
    }
    double least = excess_work(job);
    if (least <= 0.1 * stage(job.root).work) return best;
    int chosen = best.walk[0];
    for (int slot = 0, tried = chosen; slot < job.box.rank; ++slot) {
      if (slot == tried || job.box[slot].length == 1) continue;
      fit(job, slot, estimate);
      if (const double excess = excess_work(job); excess < 0.9 * least) {
        least = excess;
        chosen = slot;
      }
    }
    return fit(job, chosen, estimate);
  }

  // The work beyond computing each stage once, or for storing it whole, if the whole root were swept in this way.
  [[nodiscard]] double excess_work(const Job& job) const {
    const auto boxes = static_cast<double>(size_of(*stage(job.root).source)) / static_cast<double>(job.box.volume());
    double excess = 0;
    for (int index = 0; index < job.root; ++index) {
      if (!share(index).used) continue;
      const Stage& each = stage(index);
      const auto size = static_cast<double>(size_of(*each.source));
      const double bytes = size * static_cast<double>(bytes_of(each.source->lane));
      double waste = (share(index).computed * boxes / size - 1) * each.work;
      if (!each.traits.sequential && place_for_whole(schedule_, static_cast<Index>(std::min(bytes, 0x1p56))))
        waste = std::min(waste, bytes * work_of_whole_byte);
      excess = std::max(excess, waste);
    }
    return excess;
  }

  // So many elements of the root that the buffers of all stages stay in the cache.
  [[nodiscard]] Index band_elements(const Job& job) const {
    const auto size = static_cast<double>(size_of(*stage(job.root).source));
    double bytes = 0.5;
    for (int index = 0; index < job.root + (job.buffered ? 1 : 0); ++index) {
      const Stage& each = stage(index);
      if (each.traits.is_view || each.whole || each.bordered || (each.in_memory && each.readers == 1)) continue;
      if (each.direct && !job.buffered) continue;
      const double part = std::min(static_cast<double>(size_of(*each.source)) / size, 2.0);
      bytes += part * static_cast<double>(bytes_of(each.source->lane));
    }
    const Index budget = std::max(std::min(cached_bytes, job.room / 2), job.room / 5);
    const auto elements = static_cast<Index>(static_cast<double>(budget) / bytes);
    // A whole row that nearly fits is better than two strips, which the processor does not foresee.
    const int outermost = job.layout[job.box.rank - 1];
    const Index row = job.box.volume() / job.box[outermost].length;
    return std::clamp<Index>(elements < row && row <= 2 * elements ? row : elements, 1, most_band_elements);
  }

  // The largest band whose buffers fit, for a walk along a slot, or with -1 in the order of the layout.
  Sweep fit(const Job& job, int walk, Estimate& estimate) {
    Lengths seed = single;
    if (job.transposed >= 0) seed[job.transposed] = std::min(job.box[job.transposed].length, least_transposed_rows);
    const Lengths preferred = grown(job.box, job.layout, seed, band_elements(job));
    Sweep sweep = {job.root, preferred, job.layout, job.layout, {}};
    const auto try_band = [&](Index most_each) {
      int slot = walk;
      for (int place = job.box.rank - 1; walk < 0 && place >= 0; --place) {
        if (slot < 0 || sweep.band[job.layout[place]] < job.box[job.layout[place]].length) slot = job.layout[place];
      }
      sweep.walk = walk < 0 ? job.layout : job.layout.with(walk, 0);
      estimate = estimator_.assess(job, sweep.band, slot, most_each);
    };
    try_band(job.room);
    Index least_rows = 1;
    if (walk >= 0) {
      least_rows = std::min(job.box[walk].length, estimate.least_rows);
      if (sweep.band[walk] < least_rows) {
        sweep.band[walk] = least_rows;
        try_band(job.room);
      }
    }
    // The rest is for conversions, and for the least that each stage needs.
    const Index limit = job.room - job.room / 8 - stage(job.root).reserve;
    const auto shrink_to_fit = [&](bool memos_too) {
      for (;;) {
        const double buffers = static_cast<double>(estimate.bytes()) / static_cast<double>(std::max<Index>(limit, 1));
        const double load = std::max(buffers, memos_too ? estimate.memo_load : 0);
        if (load <= 1) return true;
        if (!shrink(job, sweep.band, walk, least_rows, 0.95 / load)) return false;
        try_band(job.room);
      }
    };
    const Lengths first_band = sweep.band;
    if (shrink_to_fit(true)) return sweep;
    if (estimate.bytes() <= limit) {
      // No band suits the memos, so only the buffers count.
      sweep.band = first_band;
      try_band(job.room);
      if (shrink_to_fit(false)) return sweep;
    }
    // No band suits the buffers, so only small ones are kept.
    sweep.band = preferred;
    try_band(job.room / (2 * job.root + 2));
    return sweep;
  }

  // Shrinks outer slots first. Rows come down to their least, then columns, and only then rows again.
  static bool shrink(const Job& job, Lengths& band, int walk, Index least_rows, double factor) {
    const auto reduce = [&](int slot, Index least) {
      if (band[slot] <= least) return false;
      const auto most = static_cast<Index>(static_cast<double>(band[slot]) * factor);
      band[slot] = even_piece(job.box[slot].length, std::max(most, least));
      return true;
    };
    for (int place = job.box.rank - 1; place >= 0; --place) {
      const int slot = job.layout[place];
      const Index least = divide_up(least_row, elements_inside(job.box, job.layout, slot));
      if (reduce(slot, slot == walk ? std::max(least, least_rows) : least)) return true;
    }
    return walk >= 0 && walk != job.layout[0] && reduce(walk, 1);
  }

  std::span<Kept> list_kept(const Job& job) {
    std::size_t count = 0;
    for (int index = 0; index < job.root && count < spare_.size(); ++index) {
      if (share(index).used && share(index).kept) spare_[count++] = share(index).buffer;
    }
    const std::span<Kept> kept = spare_.first(count);
    spare_ = spare_.subspan(count);
    return kept;
  }

  void plan_inner_sweeps(const Job& outer, Index room) {
    struct Inner {
      int reader;
      Job job;
    };
    const auto sweeps = [&](int index, Box& needed) {
      const Source& source = *stage(index).source;
      const Source* const operand = share(index).used ? source.operands[0].source : nullptr;
      if (operand == nullptr || stage(operand->stage).whole) return Need::Nothing;
      return source.kind->need(source, stage(index).traits, estimator_.first_need(index), 0, needed);
    };
    // Planning one overwrites the shares, so all are listed first.
    Box needed;
    int count = 0;
    for (int index = 0; index <= outer.root; ++index) count += sweeps(index, needed) >= Need::Swept ? 1 : 0;
    Inner* const inners = WEFT_STACK_ARRAY(Inner, count);
    Inner* end = inners;
    for (int index = 0; index <= outer.root && end != inners + count; ++index) {
      const Need need = sweeps(index, needed);
      if (need < Need::Swept) continue;
      const Source& source = *stage(index).source;
      const int root = source.operands[0].source->stage;
      const bool ordered = need == Need::SweptInOrder;
      const Order layout = ordered ? stage(root).traits.order.with(slot_of(source), 0) : stage(root).traits.order;
      const double repeats =
          outer.repeats * share(index).computed / static_cast<double>(estimator_.first_need(index).volume());
      const Index left = room - stage(index).traits.working_bytes - (index == outer.root ? 0 : share(index).bytes);
      *end++ = {index, {root, needed, layout, ordered, true, std::max(left, room / 4), repeats, -1}};
    }
    for (const Inner& inner : std::span(inners, end)) {
      if (inner.job.box.volume() == 0) continue;
      stage(inner.reader).inner = plan(inner.job);
      stage(inner.reader).has_inner = true;
    }
  }

  const Schedule& schedule_;
  Estimator estimator_;
  std::span<Kept> spare_;
};

}  // namespace

Sweep plain_sweep(int root, const Box& box, Order layout, Index elements) {
  return {root, box.volume() <= elements ? lengths_of(box) : grown(box, layout, single, elements), layout, layout, {}};
}

Box part_of(const Box& box, Order layout, int part, int parts) {
  if (parts == 1) return box;
  const auto along = [&](int place) { return range(0, place < box.rank ? box[layout[place]].length : 1); };
  const Window window = Window(along(5), along(4), along(3), along(2), along(1), along(0)).split(part, parts);
  Box cut = box;
  for (int place = 0; place < box.rank; ++place) {
    const int k = max_rank - 1 - place;
    cut[layout[place]] = box[layout[place]].part(window.begin(k), window.end(k) - window.begin(k));
  }
  if (window.size() == 0) cut[0].length = 0;
  return cut;
}

void plan_sweeps(Schedule& schedule, const Tables& tables) {
  const Folding folding = schedule.folding;
  const auto count = static_cast<int>(schedule.stages.size());
  Planner planner(schedule, tables, WEFT_STACK_ARRAY(Box, 2 * count), WEFT_STACK_ARRAY(Share, count));
  for (Stage& stage : schedule.stages) {
    stage.computed = stage.overhead = 0;
    stage.has_inner = false;
  }
  for (int index = count - 1; index >= 0; --index) {
    Stage& stage = schedule.stages[static_cast<std::size_t>(index)];
    const bool is_root = index == count - 1;
    if (!is_root && !stage.whole) continue;
    const bool ordered = is_root && folding == Folding::RowMajor;
    const Order layout = ordered ? Order() : stage.traits.order;
    const Box box = is_root ? schedule.box : whole(*stage.source);
    const Box part = part_of(box, layout, stage.parts / 2, stage.parts);
    int transposed = -1;
    if (is_root && schedule.pass->has_destinations) {
      const int nearest = memory_order(schedule.pass->ports[0])[0];
      if (nearest != layout[0]) transposed = nearest;
    }
    stage.own =
        planner.plan({index, part.volume() == 0 ? box : part, layout, ordered, is_root && folding != Folding::None,
                      schedule.room, static_cast<double>(stage.parts), transposed});
  }
}

}  // namespace weft::detail::runtime
