#include "estimate.hpp"

#include <algorithm>

#include "needs.hpp"
#include "sweeps.hpp"

namespace weft::detail::runtime {
namespace {

// Fewer rows would spend too long moving the rows that they share.
constexpr Index least_sliding_rows = 4;
constexpr Index inner_sweep_bytes = 16 << 10;

}  // namespace

Estimate Estimator::assess(const Job& job, const Lengths& lengths, int walk, Index most_each) {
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
  propagate_needs<Band::Typical>(stages_, job.root, band, first_, [&](int index, const Box& box) {
    const bool in_place = stage(index).bordered && slot_to_split(box, stage(index).traits.order) >= 0;
    const bool shared = stage(index).readers > 1 && index != job.root && !stage(index).traits.is_view && !in_place;
    shares_[index] = {true, shared, in_place, {index, -1, 0, lengths_of(box)}, 0, 0, static_cast<double>(box.volume())};
    shares_[index].computed += lead_in(index, box);
    return true;
  });
  Estimate estimate;
  estimate.bands = strips * static_cast<double>(divide_up(along.length, lengths[walk]));
  const auto earlier_bands = static_cast<double>(next - lengths[walk]) / static_cast<double>(lengths[walk]);
  if (next_length > 0) {
    band[walk] = along.part(next, next_length);
    propagate_needs<Band::Typical>(stages_, job.root, band, second_, [&](int index, Box& box) {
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

void Estimator::note_presence(const Job& job) const {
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
double Estimator::lead_in(int index, const Box& box) const {
  if (!stage(index).traits.sequential) return 0;
  const Span& span = box[slot_of(*stage(index).source)];
  return static_cast<double>(box.volume()) *
         (static_cast<double>(span.last() + 1) / static_cast<double>(span.length) - 1);
}

// `box` is what a stage computes for the second band. If it resumes the first, only a strip's first band leads in.
void Estimator::follow_memo(int index, const Box& box, double earlier_bands, double later_bands,
                            Estimate& estimate) const {
  const Stage& each = stage(index);
  if (each.memo_bytes == 0) return;
  const Box& before = first_[index];
  const int slot = slot_of(*each.source);
  const bool resumes = box[slot].begin > before[slot].last() && !estimate.leads_in && box.equals_but_on(slot, before);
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
  estimate.memo_load = std::max(estimate.memo_load, static_cast<double>(bytes) / static_cast<double>(each.memo_bytes));
}

Index Estimator::buffer_bytes(int index, const Lengths& lengths) const {
  const Source& source = *stage(index).source;
  Index bytes = 0;
  dense(source.shape.rank, lengths, stage(index).traits.order, source.lane, bytes_of(source.lane), bytes);
  return bytes;
}

// Decides from its second band whether a stage is kept, and narrows the box to what is then computed.
bool Estimator::follow(int index, bool is_root, Box& box, Index rows, bool near_an_end, Index most_each,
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
void Estimator::add_bytes(const Job& job, int index, Index most_each, Estimate& estimate) const {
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

}  // namespace weft::detail::runtime
