// The Repeat source.
#include <algorithm>
#include <numeric>

#include "evaluate.hpp"
#include "loops.hpp"
#include "tiles.hpp"

namespace weft::detail::runtime {
namespace {

// Every `period`th position of the box takes evenly spaced elements of the operand, once each.
void write_by_phase(const Context& context, const Port& port, const Box& box, const Block& out) {
  const Source& source = *port.source;
  const int slot = slot_of(source);
  const Index common = std::gcd(box.step[slot], source.factor);
  const Index period = std::min(source.factor / common, box.length[slot]);
  for (Index phase = 0; phase < period; ++phase) {
    Box part = box;
    part.begin[slot] = (box.begin[slot] + phase * box.step[slot]) / source.factor;
    part.length[slot] = divide_up(box.length[slot] - phase, period);
    part.step[slot] /= common;
    Block to = at(out, slot, phase);
    to.stride[slot] *= period;
    write(context, *source.operand, part, port.lane, to);
  }
}

[[gnu::noinline]] void write_every_position(const Context& context, const Port& port, const Box& box,
                                            const Block& out) {
  const Source& source = *port.source;
  const int slot = slot_of(source);
  const Index factor = source.factor;
  const Index begin = box.begin[slot];
  const Index end = begin + box.length[slot];
  Box needed = box;
  needed.begin[slot] = begin / factor;
  needed.length[slot] = (end - 1) / factor + 1 - needed.begin[slot];

  alignas(cache_line) std::byte buffer[operand_tile_bytes];
  const Axes tile =
      largest_tile(needed.length, context.order, tile_seed(*source.operand), operand_tile_bytes / port.bytes);
  for_each_tile(needed, tile, context.order, [&](const Box& part, Axes index) {
    const Block values = read(context, *source.operand, part, port.lane, buffer);
    const Index stop = std::min(end, (part.begin[slot] + part.length[slot]) * factor);
    // The first and last elements may have fewer copies within the box than the rest.
    for (Index next = std::max(begin, part.begin[slot] * factor); next < stop;) {
      const Index copies = std::min(factor - next % factor, stop - next);
      Axes length = part.length;
      length[slot] = copies == factor ? (stop - next) / factor : 1;
      index[slot] = next - begin;
      Block to = at(out, index);
      if (length[slot] > 1) to.stride[slot] *= factor;
      Loops loops(to, at(values, slot, next / factor - part.begin[slot]), length);
      loops.add(copies, out.stride[slot], 0);
      loops.copy(context.routines, port.bytes);
      next += length[slot] * copies;
    }
  });
}

}  // namespace

void write_repeat(const Context& context, const Port& port, const Box& box, const Block& out) {
  const bool every_position = box.step[slot_of(*port.source)] == 1 && port.source->factor > 1;
  (every_position ? write_every_position : write_by_phase)(context, port, box, out);
}

}  // namespace weft::detail::runtime
