// The values of any box of a pass or a source, computed on demand.
//
// A box handed to a pass or port lies within its shape. Where a lane is asked for, it is the pass's own, or an integer
// lane in which the values are wanted modulo its size.
#pragma once

#include <span>

#include "nest.hpp"
#include "ports.hpp"

namespace weft::detail::runtime {

class ReductionCaches;

// What one thread carries down through the sources.
struct Context {
  const Routines& routines;
  Order order;  // of the elements in every tile
  ReductionCaches& caches;
};

// The stack buffers of one level of sources.
inline constexpr Index source_tile_bytes = 12 << 10;   // the sources that a kernel reads, together
inline constexpr Index operand_tile_bytes = 16 << 10;  // the operand of a source
inline constexpr Index convert_tile_bytes = 8 << 10;   // values on their way to another lane or layout

// The stream through which a kernel reaches a box of a port in memory.
Stream stream_of(const Pass& pass, const Port& port, const Box& box, bool output);

// Runs a pass into these streams, which are its first cursors.
void run_pass(const Context& context, const Pass& pass, const Box& box, std::span<const Stream> outputs);

// Finds values that already lie in memory, in the pass's own lane.
bool find_in_memory(const Pass& pass, const Box& box, Block& found);

void write(const Context& context, const Pass& pass, const Box& box, LaneType lane, const Block& out);

// Gives values in long runs: where they lie if possible, and else in the buffer.
Block read(const Context& context, const Pass& pass, const Box& box, LaneType lane, std::byte* buffer);

// The least tile that suits a pass: tall enough for the filters and transposes beneath it.
Axes tile_seed(const Pass& pass);

// These write in the port's lane.
void write_pad(const Context& context, const Port& port, const Box& box, const Block& out);
void write_repeat(const Context& context, const Port& port, const Box& box, const Block& out);
void write_correlate(const Context& context, const Port& port, const Box& box, const Block& out);
void write_reduce(const Context& context, const Port& port, const Box& box, const Block& out);

}  // namespace weft::detail::runtime
