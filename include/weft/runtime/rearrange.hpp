// How a kernel takes operands with a small step or period. The library recognises their pattern, and gives the kernel
// the addresses to load from and the indices that move the elements into place.
#pragma once

#include <weft/runtime/pass.hpp>

namespace weft::detail {

inline constexpr int most_rearranged_ports = 5;
inline constexpr int longest_period = 4;

// The instruction that moves lanes. A block is the part of a register that it moves them within.
enum class Permute : u8 {
  Bytes,  // of one block of 16 bytes. An index with its top bit set gives 0
  Words,  // of 32 bits, in one block of 32 bytes. A negative index stands for no lane
  Pairs   // lanes of up to 32 bits, from two blocks of 64 bytes
};

WEFT_INLINE constexpr int bytes_in_block(Permute permute) {
  return permute == Permute::Bytes ? 16 : permute == Permute::Words ? 32 : 64;
}

// From the indices for one load of each block to those for the next. There are enough for a step that starts at any
// block of a period. It takes up to max_step elements, in four of the wider registers or eight of 16 bytes.
WEFT_INLINE constexpr int bytes_of_indices(Permute permute, int lane_bytes) {
  return smaller(permute == Permute::Pairs ? 256 : 128, max_step * lane_bytes) +
         (longest_period - 1) * bytes_in_block(permute);
}

// A step is taken in phases, each of which computes one row or one column.
struct Phase {
  std::byte* first;   // the elements at position p start from first + p * step
  const i16* blocks;  // where each block's first load starts, in elements
  const u8* indices;  // for each load in turn
};

// Where one port's elements lie.
struct Feed {
  Index step;
  int loads;                    // that each block is merged from, or 0 if the elements are adjacent
  bool is_uniform;              // whether every register of a phase is the same
  Index apart[longest_period];  // the bytes from a block's first load to each of them
  Phase phases[longest_period];
  // For bytes with a step, if there are loads: indices that widen them to 32 bits from one load. 64 for a load that
  // starts with a block's first element, and 64 for one that ends with its last. Otherwise null.
  const u8* widening;
};

// Takes positions from 0 to a length of at least a step. The last step ends there, so it may overlap the one before.
using FedLoop = void (*)(const Feed* feeds, Index phases, Index length, const Param* params);

// What the library needs to know of one expression. Port 0 is the destination.
struct Rearranger {
  FedLoop permuting;     // stores each phase as it is
  FedLoop interleaving;  // stores the phases as the channels of pixels, and permutes no input
  int permuting_step;
  int interleaving_step;
  int uniform_lanes;  // the fewest in a register, or 0 if the loops take no feed to be uniform
  int ports;
  // A bit for each port that has the result's rank. Only those may have loads. The others are gains and the like, of
  // which the loops read just one register if they are uniform.
  unsigned full_rank_ports;
  u8 bytes[most_rearranged_ports];  // of an element
  Permute permutes[most_rearranged_ports];
};

// As the step or the row_bytes of a cursor that a RearrangingKernel gets: its columns or its rows are planes, and
// `data` is an array of their addresses.
inline constexpr Index scattered_planes = lowest<Index>;

// The body of every RearrangingKernel. With null params it writes nothing, and only says whether it would.
bool rearrange(const Cursor* cursors, const Param* params, Index length, Index rows,
               const Rearranger& rearranger) noexcept;

// An assignment whose operands all lie in memory, and broadcast to its one destination. Slots count axes from the last.
struct PlainAssignment {
  int slots;        // as slots_for() gives; those past the rank have a length of 1
  bool has_planes;  // whether any step is scattered_planes
  Index lengths[max_rank];
  Index steps[max_rank][most_rearranged_ports];  // in bytes, and 0 for a length of 1
  std::byte* data[most_rearranged_ports];
};

WEFT_INLINE constexpr int slots_for(int rank) { return rank <= 3 ? larger(rank, 2) : max_rank; }

// These need no schedule. False, with nothing written, if the layout is not one of theirs or the operands may overlap.
bool run_rearranged(const PlainAssignment& assignment, const Rearranger& rearranger, const Param* params) noexcept;
bool run_copy(const PlainAssignment& assignment, int element_bytes, int register_bytes) noexcept;

}  // namespace weft::detail
