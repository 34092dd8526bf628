// The box of each stage that a band depends on. The planner and the workers find it by the same steps.
#pragma once

#include <numeric>

#include "schedule.hpp"

namespace weft::detail::runtime {

// Widens `needed` to hold another reader's box too, unless the two lie so far apart that each had better compute its
// own.
inline void merge_need(Box& needed, const Box& other) {
  Box both = needed;
  for (int slot = 0; slot < needed.rank; ++slot) {
    const Span& a = needed[slot];
    const Span& b = other[slot];
    if (a == b) continue;
    const Index begin = std::min(a.begin, b.begin);
    const Index step = a.step == 1 || b.step == 1 ? 1 : std::gcd(std::gcd(a.step, b.step), a.begin - b.begin);
    both[slot] = {begin, (std::max(a.last(), b.last()) - begin) / step + 1, step};
  }
  if (both.volume() / 2 <= std::max(needed.volume(), other.volume())) needed = both;
}

// A box of the same size, as far from the middle of an operand as `box` is from that of its seamed reader.
inline Box typical_part(const Source& source, const Box& box, int operand) {
  const Span all = {0, source.operands[operand].shape[source.axis], 1};
  Span span = box[slot_of(source)];
  span = span.part(0, std::min(span.length, divide_up(all.length, span.step)));
  span.begin = std::clamp<Index>(span.begin - (source.shape.length[source.axis] - all.length) / 2, 0,
                                 all.last() - (span.last() - span.begin));
  return box.with(slot_of(source), span);
}

// A band touches only some operands of a seamed stage, but a plan must serve them all.
enum class Band : u8 { Typical, Actual };

// Goes from the root to its operands, and fills needs[stage] on the way. visit(stage, box) gets each stage once all its
// readers have spoken. It may narrow the box to what must be computed, or return false if nothing must.
template <Band For, class Visitor>
void propagate_needs(std::span<const Stage> stages, int root, const Box& band, Box* needs, const Visitor& visit) {
  for (int stage = 0; stage < root; ++stage) needs[stage].rank = 0;
  needs[root] = band;
  for (int index = root; index >= 0; --index) {
    if (needs[index].rank == 0 || !visit(index, needs[index])) continue;
    const Stage& stage = stages[static_cast<std::size_t>(index)];
    const Source& source = *stage.source;
    for (int k = 0; k < source.operand_count; ++k) {
      const Source* const operand = source.operands[k].source;
      if (operand == nullptr || stages[static_cast<std::size_t>(operand->stage)].whole) continue;
      Box& needed = needs[operand->stage];
      Box wanted;
      if (For == Band::Typical && stage.traits.seamed && source.operands[k].shape[source.axis] > 0) {
        wanted = typical_part(source, needs[index], k);
      } else if (source.kind->need(source, stage.traits, needs[index], k, wanted) != Need::AtOnce) {
        continue;
      }
      needed.rank == 0 ? void(needed = wanted) : merge_need(needed, wanted);
    }
  }
}

// How a box that is wanted stands to one that is held.
struct Slide {
  enum Kind : u8 { Held, Forward, Apart };

  Kind kind;
  int slot;      // if it has moved forward: along which
  Index shared;  // ... and how many positions there are held already
};

inline Slide slide_between(const Box& held, const Box& wanted) {
  if (held.holds(wanted)) return {Slide::Held, -1, 0};
  Slide slide = {Slide::Apart, -1, 0};
  for (int slot = 0; slot < held.rank; ++slot) {
    const Span& from = held[slot];
    const Span& to = wanted[slot];
    if (from == to) continue;
    if (slide.slot >= 0 || from.step != to.step || !from.holds({to.begin, 1, 1})) return {Slide::Apart, -1, 0};
    slide = {Slide::Forward, slot, from.length - from.count_below(to.begin)};
  }
  return slide;
}

}  // namespace weft::detail::runtime
