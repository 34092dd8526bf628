// The Correlate source.
#include <algorithm>

#include "evaluate.hpp"
#include "loops.hpp"
#include "taps.hpp"
#include "tiles.hpp"

namespace weft::detail::runtime {
namespace {

// A run of taps along one slot.
struct Stretch {
  int slot;
  Index first;
  Index count;
};

// The taps that one call of a routine applies. Rank-1 taps have a single outer one.
struct Group {
  Stretch outer;
  Stretch inner;
};

// The samples that a group reads for a box of results. A single tap skips those that a stepping box does not need.
Box window_of(Box box, const Group& group) {
  for (const Stretch& taps : {group.outer, group.inner}) {
    box.begin[taps.slot] += taps.first;
    if (taps.count == 1) continue;
    box.length[taps.slot] = (box.length[taps.slot] - 1) * box.step[taps.slot] + taps.count;
    box.step[taps.slot] = 1;
  }
  return box;
}

// Writes in the accumulator's lane, to a block with long runs.
class Correlator {
 public:
  Correlator(const Context& context, const Source& source, const Box& box)
      : context_(context),
        source_(source),
        box_(box),
        sample_bytes_(bytes_of(source.samples)),
        capacity_(operand_tile_bytes / sample_bytes_) {
    const int last = source.taps.rank - 1;
    all_ = {{slot_of(source), 0, last == 0 ? 1 : source.taps.shape[0]},
            {slot_of(source) + last, 0, source.taps.shape[last]}};
    for (const Stretch& taps : {all_.outer, all_.inner}) {
      if (taps.count > 1 && box.step[taps.slot] > 1 && elements_inside(taps.slot) < max_step) phased_ = true;
    }
    const Box window = window_of(box, all_);
    Block found;
    in_place_ = !phased_ && same_bytes(source.samples, source.operand->lane) &&
                find_in_memory(*source.operand, window, found) &&
                has_long_runs(found, window.length, context.order, sample_bytes_);
    choose_group();
  }

  void run(const Block& out) const {
    const Axes tile = in_place_ ? box_.length : choose_tile();
    std::byte* const buffer = WEFT_STACK_TILE(in_place_ ? 0 : footprint(tile) * sample_bytes_);
    for_each_tile(box_, tile, context_.order, [&](const Box& part, const Axes& index) {
      Group group = all_;
      for (group.outer.first = 0; group.outer.first < all_.outer.count; group.outer.first += group.outer.count) {
        group.outer.count = std::min(most_.outer.count, all_.outer.count - group.outer.first);
        for (group.inner.first = 0; group.inner.first < all_.inner.count; group.inner.first += group.inner.count) {
          group.inner.count = std::min(most_.inner.count, all_.inner.count - group.inner.first);
          const Box window = window_of(part, group);
          Block samples;
          if (!in_place_ || !find_in_memory(*source_.operand, window, samples)) {
            samples = read(context_, *source_.operand, window, source_.samples, buffer);
          }
          apply(group, part, window, samples, at(out, index));
        }
      }
    });
  }

 private:
  // How many results lie between two neighbours on a slot.
  [[nodiscard]] Index elements_inside(int slot) const {
    Index elements = 1;
    for (int k = 0; context_.order[k] != slot; ++k) elements *= box_.length[context_.order[k]];
    return elements;
  }

  void choose_group() {
    const auto limit = [this](const Stretch& taps, Index most) {
      if (taps.count == 1) return taps.count;
      // Leaves room in the window for rows of a useful length.
      if (!in_place_) most = std::min(most, capacity_ / (4 * std::min<Index>(elements_inside(taps.slot), max_step)));
      const Index count = std::min(taps.count, most);
      return box_.step[taps.slot] > count && !in_place_ ? 1 : count;
    };
    const Index most = std::min(most_taps, tap_buffer_bytes / bytes_of(tap_lane(source_)));
    most_ = all_;
    most_.inner.count = limit(all_.inner, most);
    // Floats add in row-major order, so a group that spans several rows of taps must span them whole.
    most_.outer.count = most_.inner.count < all_.inner.count ? 1 : limit(all_.outer, most / most_.inner.count);
  }

  // The samples of a tile's window, rounded up to whole phases.
  [[nodiscard]] Index footprint(Axes tile) const {
    for (const Stretch& taps : {most_.outer, most_.inner}) {
      if (taps.count > 1) tile[taps.slot] = tile[taps.slot] * box_.step[taps.slot] + taps.count - 1;
    }
    return volume(tile);
  }

  [[nodiscard]] Axes choose_tile() const {
    Axes seed = tile_seed(*source_.operand);
    for (const Stretch& taps : {most_.outer, most_.inner}) {
      seed[taps.slot] = std::max(seed[taps.slot], 4 * std::min<Index>(taps.count - 1, 8));
    }
    Index row = 1;
    for (const int slot : context_.order) {
      if (row >= max_step) break;
      seed[slot] = std::max(seed[slot], divide_up(max_step, row));
      row *= box_.length[slot];
    }
    return largest_tile(box_.length, context_.order, seed, capacity_,
                        [this](const Axes& tile) { return footprint(tile); });
  }

  // How taps and results advance through the samples on one slot. Tap k lies in phase k % phases.
  struct Spacing {
    Index stride;
    Index phases = 1;
    Index phase_bytes = 0;

    void list_offsets(Index* offsets, Index count, Index start) const {
      for (Index phase = 0; phase < phases; ++phase) {
        Index offset = start + phase * phase_bytes;
        for (Index k = phase; k < count; k += phases, offset += stride) offsets[k] = offset;
      }
    }
  };

  // Sorts samples by their position modulo the step, so that each tap of a decimating filter reads adjacent ones.
  Spacing split_phases(int slot, const Axes& window, Block& samples, std::byte* buffer) const {
    const Index phases = box_.step[slot];
    Axes length = window;
    length[slot] = divide_up(window[slot], phases);
    const Block sorted = dense(buffer, length, context_.order, sample_bytes_);
    const Index phase_bytes = volume(length) * sample_bytes_;
    const auto move = [&](Index first, Index count, Index present) {
      if (count == 0 || present == 0) return;
      Block from = at(samples, slot, first * phases);
      from.stride[slot] *= phases;
      length[slot] = count;
      Loops loops(at(sorted, slot, first), from, length);
      loops.add(present, phase_bytes, samples.stride[slot]);
      loops.copy(context_.routines, sample_bytes_);
    };
    move(0, window[slot] / phases, phases);
    move(window[slot] / phases, 1, window[slot] % phases);
    samples = sorted;
    return {sorted.stride[slot], phases, phase_bytes};
  }

  const void* taps_of(const Group& group, std::byte* buffer) const {
    const Port& taps = source_.taps;
    const Index stride = taps.strides[taps.rank - 1] * taps.bytes;
    const Index row_stride = taps.strides[0] * taps.bytes;
    std::byte* const first = taps.data + group.outer.first * row_stride + group.inner.first * stride;
    const Index row_bytes = group.inner.count * bytes_of(tap_lane(source_));
    if (same_bytes(taps.lane, tap_lane(source_)) && stride == taps.bytes &&
        (group.outer.count == 1 || row_stride == row_bytes)) {
      return first;
    }
    for (Index row = 0; row < group.outer.count; ++row) {
      convert_taps(context_.routines, source_, buffer + row * row_bytes, first + row * row_stride, group.inner.count,
                   stride);
    }
    return buffer;
  }

  // Never inlined, so that its buffers are not on the stack while the operand is computed.
  [[gnu::noinline]] void apply(const Group& group, const Box& part, const Box& window, Block samples,
                               const Block& out) const {
    const auto steps = [&](const Stretch& taps) { return taps.count > 1 && part.step[taps.slot] > 1; };
    const bool outer_is_nearer = steps(group.outer) && (!steps(group.inner) || elements_inside(group.outer.slot) <
                                                                                   elements_inside(group.inner.slot));
    const Stretch& nearest = outer_is_nearer ? group.outer : group.inner;
    const bool splits = phased_ && steps(nearest);
    std::byte* const sorted = WEFT_STACK_TILE(splits ? footprint(part.length) * sample_bytes_ : 0);
    const Spacing split = splits ? split_phases(nearest.slot, window.length, samples, sorted) : Spacing{};
    const auto spacing_of = [&](const Stretch& taps) {
      if (splits && &taps == &nearest) return split;
      const Spacing spacing{samples.stride[taps.slot]};
      if (steps(taps)) samples.stride[taps.slot] *= part.step[taps.slot];
      return spacing;
    };
    const Spacing outer = spacing_of(group.outer);
    const Spacing inner = spacing_of(group.inner);

    Index offsets[most_taps];
    outer.list_offsets(offsets, group.outer.count, 0);
    for (Index row = group.outer.count - 1; row >= 0; --row) {
      inner.list_offsets(offsets + row * group.inner.count, group.inner.count, offsets[row]);
    }
    alignas(Big) std::byte converted[tap_buffer_bytes];
    const Filter filter{taps_of(group, converted), offsets, static_cast<int>(group.outer.count * group.inner.count),
                        group.outer.first + group.inner.first > 0};

    Loops loops(out, samples, part.length);
    const Index parts = real_parts(source_.samples);
    loops.add(parts, sizeof(float), sizeof(float));
    const FilterRoutines::Apply routine = filter_routine(context_.routines, source_);
    loops.for_each_adjacent_plane(
        bytes_of(source_.accumulator) / parts, sample_bytes_ / parts,
        [&](const Plane& to, const Plane& from, Index length, Index rows) { routine(filter, to, from, length, rows); });
  }

  const Context& context_;
  const Source& source_;
  const Box& box_;
  const Index sample_bytes_;
  const Index capacity_;  // of a window, in samples
  Group all_{};
  Group most_{};
  bool phased_ = false;
  bool in_place_ = false;
};

[[gnu::noinline]] void write_converted(const Context& context, const Port& port, const Box& box, const Block& out) {
  const Source& source = *port.source;
  const Index bytes = bytes_of(source.accumulator);
  alignas(cache_line) std::byte buffer[convert_tile_bytes];
  Axes seed = ones;
  for (int k = 0; k < source.taps.rank; ++k) seed[slot_of(source) + k] = 8;
  const Axes tile = largest_tile(box.length, context.order, seed, convert_tile_bytes / bytes);
  for_each_tile(box, tile, context.order, [&](const Box& part, const Axes& index) {
    const Block sums = dense(buffer, part.length, context.order, bytes);
    Correlator(context, source, part).run(sums);
    convert(context.routines, at(out, index), port.lane, sums, source.accumulator, part.length);
  });
}

}  // namespace

void write_correlate(const Context& context, const Port& port, const Box& box, const Block& out) {
  if (same_bytes(port.lane, port.source->accumulator) && has_long_runs(out, box.length, context.order, port.bytes)) {
    return Correlator(context, *port.source, box).run(out);
  }
  write_converted(context, port, box, out);
}

}  // namespace weft::detail::runtime
