// What the library asks of each kind of source. A file in src/sources answers for one kind.
#pragma once

#include <string>
#include <weft/core/result.hpp>
#include <weft/runtime/moves.hpp>

#include "../geometry/lens.hpp"
#include "../routines/routines.hpp"

namespace weft::detail {
namespace runtime {

struct Stage;
class StageList;

// What a source says of itself, beside its shape and its reach.
struct Traits {
  Order order;     // of its slots in memory: that of its largest operand, unless it changes that
  float cost = 0;  // roughly the vector instructions for one element
  LaneType reads =
      LaneType::Other;            // the lane in which it wants its operands, in long runs; Other takes them as they lie
  bool gathers = false;           // ... though it takes them as they lie
  bool writes_anywhere = false;   // in any layout and any integer lane; else it gets long runs in its own lane
  bool steps = false;             // it can skip positions of its own axis, as every source can of the others
  bool is_sequential = false;     // it goes along its axis in order, from the head
  bool folds = false;             // ... over its operand's positions, and writes only at their end
  bool is_identity = false;       // its values are those of its operand, so it is a view
  bool repeats_rows = false;      // a border, all of whose positions are its operand's
  Index margin = 0;               // of a border: its positions before its operand's
  int line_slot = -1;             // if not -1, it makes all of that slot at once
  Index line_bytes = 0;           // about the room that such a line takes, if it may need some of its own
  Index frame_bytes = 0;          // of stack that a piece takes, beyond what a kernel's tiles do
  bool leads = false;             // it takes its operands in any layout, and goes through all of them in step
  const Stage* leader = nullptr;  // such a stage, that alone reads this pass or has had this copy made
  bool is_row_major = false;      // a root that takes its values in that order
  bool takes_rows_together = false;  // a root that is quicker with many rows at once
};

// One call of a source.
struct Piece {
  const Stage& stage;
  const Source& source;
  const Box& box;
  // Each starts at the box's first position. But on a slot where it has a reach, an input counts from its operand's
  // position 0, and holds only what the box reaches.
  const Region* outputs;
  const Region* inputs;
  std::span<std::byte> working;  // the same for each piece of a sweep; its first cache line starts as zeros
  Routines routines;
  const LoopSteps* loops;
  bool may_stream;
};

// pass_kind does not name this, so that a program with only lone kernels does not link it.
void compute_pass(const Piece& piece);

// Where some positions of a source lie in its operand.
struct Run {
  Index first;
  Index step;
  Index count;
};

inline Result too_wide() {
  return failure(ErrorCode::TooWide,
                 "a filter, border or sum may not fit 128 bits; cast its operand to a narrower type");
}

inline Result window_too_long(Index size, Index length) {
  return failure(ErrorCode::BadArgument, "a window of size %d is longer than its axis, of length %d", size, length);
}

// For a source that gives its axis a length of its own.
inline AxisBits all_but_own_axis(const Source& source, AxisBits Port::* which) {
  return static_cast<AxisBits>(source.operands[0].*which & ~bit_of_axis(source.axis, source.shape.rank));
}

inline Cursor from_row(const Cursor& rows, Index row) {
  return {rows.data + row * rows.row_bytes, rows.step, rows.row_bytes};
}

// Calls visit(first, rows) for bands of a move that fit the first-level cache.
void for_each_band(const Move& move, const auto& visit) {
  constexpr Index band_bytes = 16 << 10;
  const Index pitch = magnitude(move.out.row_bytes);
  const Index band = move.rows * pitch <= band_bytes ? move.rows : std::max<Index>(band_bytes / pitch, 4);
  for (Index first = 0; first < move.rows; first += band) visit(first, std::min(band, move.rows - first));
}

// For names.
inline std::string along(const Source& source) { return " along axis " + std::to_string(source.axis); }

}  // namespace runtime

struct SourceKind {
  // Checks the settings, and changes source.shape, which starts as that of the first operand.
  Result (*shape)(Source& source) = nullptr;

  // A view has only this, and costs nothing: its readers look through it.
  runtime::Lens (*lens)(const Source& source) = nullptr;

  // Changes the lane and range, which start as those of the first operand, and sets the traits.
  Result (*type)(Source& source, runtime::Traits& traits) = nullptr;
  // Null if each position reads the same one of each operand.
  runtime::Reach (*reach)(const runtime::Stage& stage, int operand, int slot) = nullptr;
  void (*compute)(const runtime::Piece& piece) = nullptr;
  // For explain().
  std::string (*name)(const Source& source) = nullptr;

  // The rest are for the few kinds that need them.

  // The working memory for boxes of up to these lengths.
  Index (*working_bytes)(const runtime::Stage& stage, const runtime::Lengths& most) = nullptr;
  // Of a border: where its operand holds the positions `first`, first + step, ... Its rows may then be pointers.
  runtime::Run (*run_at)(const Source& source, Index first, Index step) = nullptr;
  // Does all of a job that only moves elements in memory. False, with nothing written, if it has an error or is not
  // quick that way.
  bool (*move)(const Source& source, const Move& move, Routines routines) = nullptr;
  // Adds stages that give the same values with less work, and makes the stage read those.
  void (*shorten)(runtime::Stage& stage, runtime::StageList& list) = nullptr;
  // The axes of the result that must not broadcast, if not just those of its operands.
  AxisBits (*rigid_axes)(const Source& source, AxisBits Port::* which) = nullptr;
  // For explain(): what it does slowly and the remedy, to follow "stage 1", or null.
  const char* (*slow_path)(const runtime::Stage& stage) = nullptr;
};

// Its operand, in another lane or layout.
extern const SourceKind copy_kind;

}  // namespace weft::detail
