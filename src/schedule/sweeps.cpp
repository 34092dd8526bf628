#include "sweeps.hpp"

#include <algorithm>

#include "needs.hpp"
#include "stages.hpp"

namespace weft::detail::runtime {
namespace {

// What a band's buffers should come to, so that they stay in the first-level cache.
constexpr Index cached_bytes = 24 << 10;
// Enough to repay the set-up of a band, and few enough that what one stage has read is still near for the next.
constexpr Index most_band_elements = 16 << 10;
// Fewer rows would spend too long moving the rows that they share, or transposing.
constexpr Index least_sliding_rows = 4;
constexpr Index least_transposed_rows = 16;
constexpr Index least_row = 64;
constexpr Index inner_sweep_bytes = 16 << 10;
// In vector instructions, for each stage of each band.
constexpr double interpreted_overhead = 500;
constexpr double replayed_overhead = 60;

// The length of near-equal pieces of `whole`, none above `most`, and in whole vectors if they are long.
Index even_piece(Index whole, Index most) {
  if (most >= whole) return whole;
  const Index unit = most >= 2 * max_step ? max_step : 1;
  const Index pieces = divide_up(whole, most & -unit);
  return (divide_up(whole, pieces) + unit - 1) & -unit;
}

Index volume_of(const Lengths& lengths) {
  Index product = 1;
  for (const Index length : lengths.values) product *= length;
  return product;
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

// One box to be swept.
struct Job {
  int root;
  Box box;
  Order layout;
  bool ordered;   // bands must follow the layout exactly
  bool buffered;  // the root's values go to a buffer
  Index room;
  double repeats;  // how often it is swept
  int transposed;  // the slot that is innermost in the destination, if that is another one; or -1
};

// What one stage does in a sweep.
struct Share {
  bool used;
  bool kept;
  bool in_place;  // it is read where it lies, but for the ends of rows
  Kept buffer;
  Index bytes;    // of its buffer if it is kept, and else of the temporary that its reader makes
  Index beneath;  // of the temporaries that last while it is computed
  double computed;
  double presence = 0;  // the share of the bands that reach it
};

// The outcome of one choice of band.
struct Estimate {
  Index kept_bytes = 0;
  Index temporary_bytes = 0;
  Index least_rows = 1;  // of a band along its walk, for what slides
  double bands = 1;
  double bands_in_strip = 1;
  bool reuses = false;    // something is kept from band to band
  bool leads_in = false;  // a stage goes back to the head of its axis, so none beneath it can resume
  double memo_load = 0;   // the most that a stage would like for its memo, over what it has

  [[nodiscard]] Index bytes() const { return kept_bytes + temporary_bytes; }
};

class Planner {
 public:
  Planner(std::span<Stage> stages, const Tables& tables, Box* boxes, Share* shares, Index most_whole_bytes)
      : most_whole_bytes_(most_whole_bytes),
        stages_(stages),
        spare_(tables.kept, tables.kept + tables.size),
        first_(boxes),
        second_(boxes + stages.size()),
        shares_(shares) {}

  Sweep plan(const Job& job) {
    Estimate estimate;
    Sweep sweep = best_sweep(job, estimate);
    sweep.kept = list_kept(job);
    for (int index = 0; index <= job.root; ++index) {
      if (shares_[index].used) stage(index).computed += shares_[index].computed * job.repeats;
    }
    note_overhead(job, estimate);
    plan_inner_sweeps(job, job.room - estimate.kept_bytes);
    return sweep;
  }

 private:
  [[nodiscard]] Stage& stage(int index) const { return stages_[static_cast<std::size_t>(index)]; }

  // Charges the set-up of the bands to the stage that crowds them most: the last one kept, or else the last one
  // buffered.
  void note_overhead(const Job& job, const Estimate& estimate) const {
    int count = 0;
    int crowding = -1;
    bool replays = !job.buffered && estimate.bands_in_strip >= 16;
    for (int index = 0; index <= job.root; ++index) {
      const Stage& each = stage(index);
      if (!shares_[index].used || each.traits.is_view) continue;
      ++count;
      replays = replays && each.traits.replays;
      const bool has_buffer = !each.in_memory && (!each.direct || job.buffered) && (index < job.root || job.buffered);
      if (shares_[index].kept || (has_buffer && (crowding < 0 || !shares_[crowding].kept))) crowding = index;
    }
    if (crowding < 0 || count < 2) return;
    stage(crowding).overhead +=
        job.repeats * estimate.bands * count * (replays ? replayed_overhead : interpreted_overhead);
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
      if (!shares_[index].used) continue;
      const Stage& each = stage(index);
      const auto size = static_cast<double>(size_of(*each.source));
      const double bytes = size * static_cast<double>(bytes_of(each.source->lane));
      double waste = (shares_[index].computed * boxes / size - 1) * each.work;
      if (!each.traits.sequential && bytes <= static_cast<double>(most_whole_bytes_))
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
      const double share = std::min(static_cast<double>(size_of(*each.source)) / size, 2.0);
      bytes += share * static_cast<double>(bytes_of(each.source->lane));
    }
    const auto elements = static_cast<Index>(static_cast<double>(std::min(cached_bytes, job.room / 2)) / bytes);
    // A whole row that nearly fits is better than two strips, which the processor does not foresee.
    const int outermost = job.layout[job.box.rank - 1];
    const Index row = job.box.volume() / job.box[outermost].length;
    return std::clamp<Index>(elements < row && row <= 2 * elements ? row : elements, 1, most_band_elements);
  }

  // The largest band whose buffers fit, for a walk along a slot, or with -1 in the order of the layout.
  Sweep fit(const Job& job, int walk, Estimate& estimate) {
    Lengths seed = single;
    if (job.transposed >= 0) seed[job.transposed] = std::min(job.box[job.transposed].length, least_transposed_rows);
    Lengths preferred = grown(job.box, job.layout, seed, band_elements(job));
    // Bands of repeated rows are alike, and can be replayed, only if the factor divides their height.
    if (walk >= 0 && uneven_ && preferred[walk] + 3 < job.box[walk].length)
      preferred[walk] = (preferred[walk] + 3) & -4;
    Sweep sweep = {job.root, preferred, job.layout, job.layout, {}};
    const auto try_band = [&](Index most_each) {
      int slot = walk;
      for (int place = job.box.rank - 1; walk < 0 && place >= 0; --place) {
        if (slot < 0 || sweep.band[job.layout[place]] < job.box[job.layout[place]].length) slot = job.layout[place];
      }
      sweep.walk = walk < 0 ? job.layout : job.layout.with(walk, 0);
      estimate = assess(job, sweep.band, slot, most_each);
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
    // The rest is for the tape, for conversions, and for the least that each stage needs.
    const Index limit = job.room - job.room / 8 - stage(job.root).reserve;
    while (estimate.bytes() > limit || estimate.memo_load > 1) {
      const double load = static_cast<double>(estimate.bytes()) / static_cast<double>(std::max<Index>(limit, 1));
      if (!shrink(job, sweep.band, walk, least_rows, 0.95 / std::max({load, estimate.memo_load, 1.0}))) {
        if (estimate.bytes() <= limit) break;
        sweep.band = preferred;
        try_band(job.room / (2 * job.root + 2));
        break;
      }
      try_band(job.room);
    }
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

  // Follows two bands in a row through the stages, from the middle of the box, where borders cut nothing off.
  Estimate assess(const Job& job, const Lengths& lengths, int walk, Index most_each) {
    Box band = job.box;
    double strips = 1;
    for (int slot = 0; slot < band.rank; ++slot) {
      const Index spare = band[slot].length - (slot == walk ? 2 : 1) * lengths[slot];
      band[slot] = band[slot].part(std::max<Index>(spare, 0) / 2, lengths[slot]);
      if (slot != walk) strips *= static_cast<double>(divide_up(job.box[slot].length, lengths[slot]));
    }
    const Span& along = job.box[walk];
    const Index next = along.count_below(band[walk].last()) + 1;
    const Index next_length = std::min(lengths[walk], along.length - next);
    const double later_bands =
        next_length == 0 ? 0 : static_cast<double>(along.length - lengths[walk]) / static_cast<double>(next_length);

    for (int index = 0; index <= job.root; ++index) shares_[index].used = false;
    propagate_needs<Purpose::Planning>(stages_, job.root, band, first_, [&](int index, const Box& box) {
      const bool in_place = stage(index).bordered && slot_to_split(box, stage(index).traits.order) >= 0;
      const bool shared = stage(index).readers > 1 && index != job.root && !stage(index).traits.is_view && !in_place;
      shares_[index] = {
          true, shared, in_place, {index, -1, 0, lengths_of(box)}, 0, 0, static_cast<double>(box.volume())};
      shares_[index].computed += lead_in(index, box);
      return true;
    });
    Estimate estimate;
    estimate.bands_in_strip = later_bands + 1;
    estimate.bands = strips * static_cast<double>(divide_up(along.length, lengths[walk]));
    const auto earlier_bands = static_cast<double>(next - lengths[walk]) / static_cast<double>(lengths[walk]);
    if (next_length > 0) {
      band[walk] = along.part(next, next_length);
      propagate_needs<Purpose::Planning>(stages_, job.root, band, second_, [&](int index, Box& box) {
        const bool computes = follow(index, index == job.root, box, next_length, later_bands < 3, most_each, estimate);
        if (!computes) return false;
        shares_[index].computed += later_bands * static_cast<double>(box.volume());
        follow_memo(index, box, earlier_bands, later_bands, estimate);
        return true;
      });
    }
    note_presence(job);
    for (int index = 0; index <= job.root; ++index) {
      if (!shares_[index].used) continue;
      add_bytes(job, index, most_each, estimate);
      shares_[index].computed *= strips * shares_[index].presence;
    }
    estimate.temporary_bytes += job.buffered ? shares_[job.root].bytes : 0;
    return estimate;
  }

  void note_presence(const Job& job) const {
    shares_[job.root].presence = 1;
    for (int index = job.root; index > 0; --index) {
      const Source& source = *stage(index).source;
      for (const Port& port : operands_of(source)) {
        if (!shares_[index].used || port.source == nullptr || !shares_[port.source->stage].used) continue;
        const double part =
            stage(index).traits.seamed ? static_cast<double>(size_of(port)) / static_cast<double>(size_of(source)) : 1;
        double& presence = shares_[port.source->stage].presence;
        presence = std::min(presence + part * shares_[index].presence, 1.0);
      }
    }
  }

  // The elements outside a box that a sequential stage passes on its way from the head of its axis.
  [[nodiscard]] double lead_in(int index, const Box& box) const {
    if (!stage(index).traits.sequential) return 0;
    const Span& span = box[slot_of(*stage(index).source)];
    return static_cast<double>(box.volume()) *
           (static_cast<double>(span.last() + 1) / static_cast<double>(span.length) - 1);
  }

  // `box` is what a stage computes for the second band. If it resumes the first, only a strip's first band leads in.
  void follow_memo(int index, const Box& box, double earlier_bands, double later_bands, Estimate& estimate) const {
    const Stage& each = stage(index);
    if (each.memo_bytes == 0) return;
    const Box& before = first_[index];
    const int slot = slot_of(*each.source);
    bool resumes = box[slot].begin > before[slot].last() && !estimate.leads_in;
    for (int other = 0; other < box.rank; ++other) resumes = resumes && (other == slot || box[other] == before[other]);
    if (each.traits.sequential) {
      const double advance =
          lead_in(index, box) + static_cast<double>(box.volume() - before.volume()) - lead_in(index, before);
      shares_[index].computed +=
          resumes ? -std::min(lead_in(index, before), earlier_bands * advance) : later_bands * lead_in(index, box);
      estimate.leads_in = estimate.leads_in || (!resumes && box[slot].length < whole(*each.source)[slot].length);
    }
    const Index bytes = each.source->kind->memo(*each.source, each.traits, box);
    if (bytes == 0 || (each.traits.sequential && !resumes)) return;
    estimate.reuses = true;
    estimate.memo_load =
        std::max(estimate.memo_load, static_cast<double>(bytes) / static_cast<double>(each.memo_bytes));
  }

  [[nodiscard]] Index buffer_bytes(int index, const Lengths& lengths) const {
    const Source& source = *stage(index).source;
    Index bytes = 0;
    dense(source.shape.rank, lengths, stage(index).traits.order, source.lane, bytes_of(source.lane), bytes);
    return bytes;
  }

  // Decides from its second band whether a stage is kept, and narrows the box to what is then computed.
  bool follow(int index, bool is_root, Box& box, Index rows, bool near_an_end, Index most_each,
              Estimate& estimate) const {
    Share& share = shares_[index];
    if (!share.used) {
      first_[index] = box;
      share = {true, false, false, {index, -1, 0, lengths_of(box)}, 0, 0, 0};
      return true;
    }
    for (int slot = 0; slot < box.rank; ++slot) {
      Index& capacity = share.buffer.capacity[slot];
      capacity = near_an_end ? std::max(capacity, box[slot].length) : box[slot].length;
    }
    const Slide slide = slide_between(first_[index], box);
    if (is_root || stage(index).traits.is_view || slide.kind == Slide::Apart) return true;
    if (share.in_place || slide.kind == Slide::Forward) {
      // A band moves the positions that it shares with the last. Twice as many as are new is tolerable.
      const Index moved = share.in_place ? 0 : slide.shared * rows / (box[slide.slot].length - slide.shared);
      estimate.least_rows = std::max(estimate.least_rows, std::clamp<Index>(moved / 2, least_sliding_rows, 32));
    }
    if (share.in_place) return estimate.reuses = true;
    if (buffer_bytes(index, share.buffer.capacity) > most_each) return true;
    share.kept = estimate.reuses = true;
    if (slide.kind == Slide::Held) return false;
    box[slide.slot] = box[slide.slot].part(slide.shared, box[slide.slot].length - slide.shared);
    share.buffer.slot = slide.slot;
    share.buffer.advance = near_an_end ? share.buffer.capacity[slide.slot] - slide.shared : box[slide.slot].length;
    return true;
  }

  // Operands come first.
  void add_bytes(const Job& job, int index, Index most_each, Estimate& estimate) const {
    Share& share = shares_[index];
    const Stage& reader = stage(index);
    const Source& source = *reader.source;
    for (int slot = 0; slot < source.shape.rank && uneven_ && share.kept; ++slot) {
      Index& capacity = share.buffer.capacity[slot];
      if (capacity < source.shape.length[source.shape.rank - 1 - slot]) ++capacity;
    }
    const Source* const viewed = reader.traits.is_view ? source.operands[0].source : nullptr;
    share.bytes = buffer_bytes(index, share.buffer.capacity);
    // Overlapping windows need no more room than what they look at, and none if that is at hand.
    if (reader.traits.is_view) {
      const Share* const seen = viewed == nullptr ? nullptr : &shares_[viewed->stage];
      share.bytes = seen == nullptr || !seen->used || seen->kept ? 0 : std::min(share.bytes, seen->bytes);
    }
    if (share.in_place) share.bytes /= least_split_row / edge_elements;
    share.kept = share.kept && share.bytes <= most_each;
    if (share.kept) estimate.kept_bytes += share.bytes + bytes_for_each_kept;

    Index operands = reader.traits.working_bytes;
    Index deepest = 0;
    for (const Port& port : operands_of(source)) {
      if (port.source == nullptr) continue;
      const Share& operand = shares_[port.source->stage];
      // A kernel that reads another lane gets a converted copy, and what it is converted from needs room twice.
      if (source.kind == &pass_kind && !reader.traits.passes_on && port.bytes != bytes_of(port.source->lane)) {
        const Index elements = std::min(volume_of(share.buffer.capacity), size_of(port));
        operands += elements * port.bytes;
        deepest = std::max(deepest, operand.used && !operand.kept ? operand.bytes : 0);
      }
      if (stage(port.source->stage).whole) continue;
      if (!operand.used) {
        deepest = std::max(deepest, std::min(inner_sweep_bytes, job.room / 2));
      } else if (!operand.kept) {
        operands += reader.traits.passes_on ? 0 : operand.bytes;
        deepest = std::max(deepest, operand.beneath);
      }
    }
    share.beneath = operands + deepest;
    estimate.temporary_bytes = std::max(estimate.temporary_bytes, share.beneath);
  }

  std::span<Kept> list_kept(const Job& job) {
    std::size_t count = 0;
    for (int index = 0; index < job.root && count < spare_.size(); ++index) {
      if (shares_[index].used && shares_[index].kept) spare_[count++] = shares_[index].buffer;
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
      const Source* const operand = shares_[index].used ? source.operands[0].source : nullptr;
      if (operand == nullptr || stage(operand->stage).whole) return Need::Nothing;
      return source.kind->need(source, stage(index).traits, first_[index], 0, needed);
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
      const double repeats = outer.repeats * shares_[index].computed / static_cast<double>(first_[index].volume());
      const Index left = room - stage(index).traits.working_bytes - (index == outer.root ? 0 : shares_[index].bytes);
      *end++ = {index, {root, needed, layout, ordered, true, std::max(left, room / 4), repeats, -1}};
    }
    for (const Inner& inner : std::span(inners, end)) {
      if (inner.job.box.volume() == 0) continue;
      stage(inner.reader).inner = plan(inner.job);
      stage(inner.reader).has_inner = true;
    }
  }

  Index most_whole_bytes_;
  std::span<Stage> stages_;
  std::span<Kept> spare_;
  Box* first_;  // each stage's need in the first of two bands
  Box* second_;
  Share* shares_;
  const bool uneven_ = std::ranges::any_of(stages_, [](const Stage& each) { return each.traits.uneven; });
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

void plan_sweeps(Schedule& schedule, const Tables& tables, Index most_whole_bytes) {
  const Folding folding = schedule.folding;
  const auto count = static_cast<int>(schedule.stages.size());
  Planner planner(schedule.stages, tables, WEFT_STACK_ARRAY(Box, 2 * count), WEFT_STACK_ARRAY(Share, count),
                  most_whole_bytes);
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
