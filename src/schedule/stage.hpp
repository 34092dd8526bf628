// A stage: one source of a job, what it reads, and how its values are kept.
#pragma once

#include <bit>

#include "../sources/source_kind.hpp"

namespace weft::detail::runtime {

// Values in memory or of a stage, seen through all the views above them.
struct Base {
  const Port* port;  // beneath those views
  Lens lens;

  [[nodiscard]] Stage* stage() const { return port->source == nullptr ? nullptr : port->source->record; }
};

// One way in which a stage reads an operand.
struct Input : Base {
  const Port* operand;   // above the views
  const Reach* reaches;  // for each slot in `reaching`
  u8 reaching;
  bool takes_pixels;
  int cursor;                   // its place among the regions of a piece
  i32 counts[most_loop_depth];  // of the loops that it is read in

  // Slots come in rising order, and their reaches lie side by side.
  void add_reach(int slot, const Reach& reach) {
    if (reaching == 0) reaches = &reach;
    reaching |= static_cast<u8>(1U << slot);
  }
  [[nodiscard]] const Reach* reach_on(int slot) const {
    if ((reaching >> slot & 1) == 0) return nullptr;
    const Reach* reach = reaches;
    for (unsigned before = reaching & ((1U << slot) - 1); before != 0; before &= before - 1) ++reach;
    return reach;
  }
};

// The indices of a stage's box that tile t of its sweep needs on one slot: from advance * t + low to advance * t +
// high.
struct Track {
  static constexpr int fixed = -1;

  int driver;  // the root's slot along which t counts; or `fixed`, for all indices in every tile
  double advance;
  double low;
  double high;
  // Along the walk, low and high leave out what earlier steps have used up. A sweep that starts at t needs these too.
  double first_low;
  double first_high;
};

enum class Keeping : u8 {
  Ring,      // it rolls through rows that its readers take as pointers
  Sliding,   // it rolls through a buffer, in which the rows that are still needed move back now and then
  OnDemand,  // each step makes what it reads, and keeps nothing
  Pointers,  // a border along the walk: its rows are those of its operand
  Margins,   // it lies in the rows of the border that reads it
  Whole,     // it is the root of a sweep
};

// How a root goes through its box: in steps along the walk, one strip after another.
struct Sweep {
  Lengths tile;
  int walk;
  Index segments;  // that the walk is cut into, for threads
  int parts;
  int spare_rows;  // of a sliding buffer, for each row that it keeps, so that it moves them less often
  bool is_walked;  // even in one step, so that its borders may be pointers
  Index bytes;     // of the buffers and working memory of one thread
};

struct Stage {
  // A source, together with all that equal it. Operands come earlier than their readers.
  Source* source;
  std::span<Port> operands;
  Stage* earlier;
  Stage* later;
  Traits traits;
  const Lens* lens;  // of a view
  int named;         // by so many ports

  // What the job needs of it. A rank of 0 is nothing.
  Box box;
  std::span<Input> inputs;
  int cursors;             // its outputs, and the places for its inputs
  const LoopSteps* loops;  // the counts of its kernel's loops, or null
  int readers;             // inputs of other stages

  Region* regions;  // one for each cursor, in a job that is computed at once

  // Its part in a sweep.
  Stage* root;
  Sweep* sweep;  // of a root
  Keeping keeping;
  bool is_read_by_rows;
  const Stage* only_reader;  // if it lies in that one's margins
  int call;                  // its place among the stages of its sweep
  int walk;                  // its slot that the sweep's walk drives, or -1
  Track* tracks;
  Lengths capacity;
  Index offset;  // of its buffer, among those of its sweep or of the whole stages
  Index working_offset;
  Index working_bytes;
  double redundancy;  // how many times over its box is computed

  [[nodiscard]] const SourceKind& kind() const { return *source->kind; }
  [[nodiscard]] const Pass* pass() const {
    return source->kind == &pass_kind ? static_cast<const Pass*>(source) : nullptr;
  }
  [[nodiscard]] int outputs() const { return pass() == nullptr ? 1 : pass()->outputs; }
  // Of an element of its first output.
  [[nodiscard]] Index element_bytes() const { return outputs() > 1 ? pass()->ports[0].bytes : bytes_of(source->lane); }
  [[nodiscard]] bool is_needed() const { return box.rank > 0; }
  // Of its inputs' lenses, beyond which no factor is set.
  [[nodiscard]] int axes() const { return loops == nullptr ? box.rank : most_axes; }
  // The slot that it works along.
  [[nodiscard]] int own_slot() const { return source->shape.rank - 1 - source->axis; }
};

// The stage whose buffer holds a stage's rows.
inline const Stage& host_of(const Stage& stage) {
  return stage.keeping == Keeping::Margins ? host_of(*stage.only_reader) : stage;
}

// Whether a stage's box can go straight to memory that it has not chosen.
inline bool can_write_to(const Stage& stage, const Region& to) {
  const bool same_lane = bytes_of(stage.source->lane) == to.bytes;
  if (stage.traits.writes_anywhere && (same_lane || stage.pass() == nullptr)) return true;
  return same_lane && has_long_runs(to, stage.box, stage.traits.order);
}

// Which output of its stage a source is.
inline int output_of(const Source& source) {
  const Pass* const group = source.kind == &pass_kind ? static_cast<const Pass&>(source).group : nullptr;
  return group == nullptr ? 0 : static_cast<int>(static_cast<const Pass*>(&source) - group->siblings);
}

// The buffer of one output, whose address counts from the start of its memory. Its size is added to `bytes`.
inline Region buffer_of(const Stage& stage, int output, Index& bytes) {
  const Pass* const pass = stage.pass();
  const bool has_ports = pass != nullptr && (pass->has_destinations || pass->siblings != nullptr);
  const LaneType lane = has_ports ? pass->ports[output].lane : stage.source->lane;
  Lengths lengths = stage.capacity;
  if (stage.traits.folds) lengths[stage.own_slot()] = 1;
  Index size = 0;
  Region buffer = dense(stage.box.rank, lengths, stage.traits.order, lane,
                        has_ports ? pass->ports[output].bytes : bytes_of(lane), size);
  if (stage.traits.folds) buffer.stride[stage.own_slot()] = 0;
  if (stage.traits.margin > 0) {
    // What lies inside a border starts on a cache line, since that is what is stored.
    const int slot = stage.own_slot();
    const Index lead =
        (stage.box[slot].begin - stage.traits.margin) % cache_line * buffer.stride[slot] & (cache_line - 1);
    buffer.data = moved_by(buffer.data, lead, 1);
    size += whole_lines(lead);
  }
  bytes += size;
  return buffer;
}

inline Index buffer_bytes(const Stage& stage) {
  Index bytes = 0;
  for (int output = 0; output < stage.outputs(); ++output) buffer_of(stage, output, bytes);
  return bytes;
}

// The positions that a stage's box reaches on one of an input's axes, or none.
inline Span reached(const Stage& reader, const Input& input, int axis) {
  if (axis >= max_rank) return {0, input.counts[axis - max_rank], 1};
  const Reach* const reach = input.reach_on(axis);
  if (reach == nullptr) return reader.box[axis];
  const Index length = length_on(*input.operand, reach->onto == Reach::same_slot ? axis : reach->onto);
  return span_between(std::max<Index>(reach->first_for(reader.box[axis].begin), 0),
                      std::min(reach->last_for(reader.box[axis].last()), length - 1));
}

}  // namespace weft::detail::runtime
