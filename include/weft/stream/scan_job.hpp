// A scan's operands without their types, and the compiled code that checks them and moves them through tiles.
#pragma once

#include <weft/runtime/request.hpp>

namespace weft::detail {

// Elements in memory, of any type and rank. Strides count elements.
struct Strided {
  std::byte* data;
  void* const* rows;  // of planes that are not evenly spaced, or null
  Index bytes;        // of an element, or 0 for a table
  int rank;
  bool holds_one_box;  // densely, where the shape and strides do not count
  Index shape[max_rank];
  Index strides[max_rank];
};

// A scan's operands are its states, its inputs, whatever its function has captured, and its outputs, in that order.
// Inputs have the outputs' shape. What is captured broadcasts to the first state.
struct ScanCounts {
  int states;
  int inputs;
  int captured;
  int outputs;

  [[nodiscard]] WEFT_INLINE constexpr int ports() const { return states + inputs + captured; }
  [[nodiscard]] WEFT_INLINE constexpr int all() const { return ports() + outputs; }
  [[nodiscard]] WEFT_INLINE constexpr bool is_input(int at) const { return at >= states && at < states + inputs; }
  // Whether it has an element for each step.
  [[nodiscard]] WEFT_INLINE constexpr bool moves(int at) const { return is_input(at) || at >= ports(); }
};

// Some rows, counted in row-major order, and a stretch of their steps.
struct ScanBox {
  Index first_row;
  Index rows;
  Index first_step;
  Index steps;
};

// Checks all but the inputs: their shapes, and that no state or captured operand shares memory with an output.
Result check_scan(const Strided* operands, ScanCounts counts) noexcept;
// The element that goes with one of the state's, in row-major order.
std::byte* element_for(const Strided& operand, const Strided& state, Index position) noexcept;

// Stores a box of a pass, whose one destination has only a shape and a type, in dense rows.
Result stage_box(Pass& pass, const ScanBox& box, std::byte* to, Index element_bytes) noexcept;

inline constexpr int most_scan_lanes = 16;
// A kernel transposes so many steps at once.
inline constexpr Index steps_transposed = 4;
inline constexpr Index most_transposed_bytes = 512;

// What moves an operand's elements between its rows and a tile. The kernel does so while its steps wait for each other.
enum class ScanMover : u8 {
  Library,
  KernelTransposing,  // the steps are adjacent
  KernelCopying,      // the rows are adjacent, and only the first is listed
};

// An operand's elements with the rows side by side: one step of them, or if it moves, a tile's steps.
struct ScanTile {
  std::byte* lanes;
  ScanMover mover;
  Index step_bytes;
  std::byte* rows[most_scan_lanes];
};

// Takes a box through tiles: as many rows as a kernel has lanes, and some of their steps. If the kernel can copy every
// operand, a tile is wide instead: a few steps of many such groups of rows, so that no group waits for another.
class ScanTiles {
 public:
  WEFT_INLINE ScanTiles(const Strided* operands, ScanTile* tiles, ScanCounts counts, const ScanBox& box, int lanes,
                        Index most_steps)
      : operands_(operands), tiles_(tiles), counts_(counts), box_(box), lanes_(lanes), most_steps_(most_steps) {}

  // Puts away the last tile's results, and fills the next one. False once the states are stored too.
  bool next() noexcept;

  [[nodiscard]] WEFT_INLINE Index rows() const { return rows_; }
  [[nodiscard]] WEFT_INLINE Index steps() const { return steps_; }

 private:
  bool begin_wide_rows();
  void begin_rows();
  void end_rows() const;
  void aim(int at);
  void move(int at) const;

  const Strided* operands_;
  ScanTile* tiles_;
  ScanCounts counts_;
  ScanBox box_;
  int lanes_;
  Index most_steps_;
  // Of the tile, within the box.
  Index row_ = 0;
  Index rows_ = 0;
  Index step_ = 0;
  Index steps_ = 0;
  // For the results of lanes that hold no row.
  alignas(64) std::byte discarded_[most_transposed_bytes];
};

}  // namespace weft::detail
