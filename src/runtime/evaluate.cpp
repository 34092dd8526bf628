#include "evaluate.hpp"

#include <algorithm>

#include "caches.hpp"
#include "lanes.hpp"
#include "loops.hpp"
#include "tiles.hpp"

namespace weft::detail::runtime {
namespace {

// The part of a box that a port which varies only on some slots must supply.
Box collapsed(Box box, SlotSet varying) {
  WEFT_UNROLL
  for (int slot = 0; slot < max_rank; ++slot) {
    if (has(varying, slot)) continue;
    box.begin[slot] = 0;
    box.length[slot] = box.step[slot] = 1;
  }
  return box;
}

Index volume_on(const Axes& length, SlotSet slots) {
  Index product = 1;
  for (; slots != 0; slots &= slots - 1) product *= length[__builtin_ctz(slots)];
  return product;
}

Box before_decimation(const Source& source, Box box) {
  const int slot = slot_of(source);
  box.begin[slot] *= source.factor;
  box.step[slot] = box.length[slot] == 1 ? 1 : box.step[slot] * source.factor;
  return box;
}

bool find_in_memory(const Port& port, const Box& box, Block& found) {
  if (port.source == nullptr) {
    found = memory_of(port, box);
    return true;
  }
  const Source& source = *port.source;
  if (source.kind != SourceKind::Decimate && source.kind != SourceKind::Pad) return false;
  const Pass& operand = *source.operand;
  if (!same_bytes(port.lane, operand.lane)) return false;
  if (source.kind == SourceKind::Decimate) return find_in_memory(operand, before_decimation(source, box), found);

  const int slot = slot_of(source);
  Box inside = box;
  inside.begin[slot] -= source.before;
  const Index last = inside.begin[slot] + (box.length[slot] - 1) * box.step[slot];
  return inside.begin[slot] >= 0 && last < operand.shape.length[source.axis] && find_in_memory(operand, inside, found);
}

// Whether a pass is just its only input, with nothing to broadcast.
bool is_its_input(const Pass& pass, const Box& box) {
  const Port& input = inputs_of(pass)[0];
  return pass.kernel == nullptr && !is_position(input) &&
         volume_on(box.length, varying_slots(input, pass)) == volume(box.length);
}

// In the port's lane. Not for a Position.
void compute_source(const Context& context, const Port& port, const Box& box, const Block& out) {
  const Source& source = *port.source;
  switch (source.kind) {
    case SourceKind::Pad:
      return write_pad(context, port, box, out);
    case SourceKind::Repeat:
      return write_repeat(context, port, box, out);
    case SourceKind::Correlate:
      return write_correlate(context, port, box, out);
    case SourceKind::Decimate:
      return write(context, *source.operand, before_decimation(source, box), port.lane, out);
    default:
      return write_reduce(context, port, box, out);
  }
}

void write_source(const Context& context, const Port& port, const Box& box, const Block& out) {
  if (Block found; context.caches.find(context, port, box, found)) {
    return copy(context.routines, out, found, box.length, port.bytes);
  }
  compute_source(context, port, box, out);
}

// One source that a kernel reads, and its share of the tile.
struct Feed {
  const Port* port;
  Stream* stream;
  SlotSet varying;
  std::byte* buffer;
};

Block read_source(const Context& context, const Pass& reader, const Feed& feed, const Box& tile) {
  const Port& port = *feed.port;
  const Box box = collapsed(tile, feed.varying);
  Block block{feed.buffer, {}};
  if (is_position(port)) {
    const int slot = position_slot(*port.source, reader);
    context.routines.conversions.count[size_class(port.lane)](block.data, box.length[slot], box.begin[slot],
                                                              box.step[slot]);
    block.stride[slot] = port.bytes;
  } else if (!find_in_memory(port, box, block) && !context.caches.find(context, port, box, block)) {
    block = dense(feed.buffer, box.length, context.order, port.bytes);
    compute_source(context, port, box, block);
  }
  WEFT_UNROLL
  for (int slot = 0; slot < max_rank; ++slot) block.stride[slot] = has(feed.varying, slot) ? block.stride[slot] : 0;
  return block;
}

// `streams` covers the whole box, but for the sources.
void run_in_tiles(const Context& context, const Pass& pass, const Box& box, std::span<Stream> streams,
                  std::span<Feed> feeds) {
  Index element_bytes = 0;
  for (const Feed& feed : feeds) element_bytes += feed.port->bytes;
  // A reduction that broadcasts back has just read the tile's operands, which should still be in the cache.
  const Index weight_of_memory = context.caches.reused_slots() != 0 ? 1 : 0;
  const Index budget = std::max(source_tile_bytes, element_bytes * max_step);
  const Axes tile = largest_tile(box.length, context.order, tile_seed(pass), 2 * budget, [&](const Axes& length) {
    Index bytes = 0;
    for (const Feed& feed : feeds) bytes += feed.port->bytes * volume_on(length, feed.varying);
    return 2 * bytes + weight_of_memory * volume(length);
  });

  const auto share = [&tile](const Feed& feed) {
    return whole_lines(feed.port->bytes * volume_on(tile, feed.varying));
  };
  Index bytes = 0;
  for (const Feed& feed : feeds) bytes += share(feed);
  std::byte* next = WEFT_STACK_TILE(bytes);
  for (Feed& feed : feeds) next = (feed.buffer = next) + share(feed);

  std::byte** const origins = WEFT_STACK_ARRAY(std::byte*, streams.size());
  for (std::size_t i = 0; i < streams.size(); ++i) origins[i] = streams[i].block.data;
  const SlotSet reused = context.caches.reused_slots();
  const Order order = reused == 0 ? context.order : with_first(context.order, reused);
  for_each_tile(box, tile, order, [&](const Box& part, const Axes& index) {
    for (std::size_t i = 0; i < streams.size(); ++i) {
      if (origins[i] != nullptr) streams[i].block.data = at({origins[i], streams[i].block.stride}, index).data;
    }
    for (const Feed& feed : feeds) feed.stream->block = read_source(context, pass, feed, part);
    walk(context.routines, pass, streams, part.length);
  });
}

[[gnu::noinline]] void write_converted(const Context& context, const Pass& pass, const Box& box, LaneType lane,
                                       const Block& out) {
  const Index bytes = bytes_of(pass.lane);
  if (Block found; find_in_memory(pass, box, found) && has_long_runs(found, box.length, context.order, bytes)) {
    return convert(context.routines, out, lane, found, pass.lane, box.length);
  }
  alignas(cache_line) std::byte buffer[convert_tile_bytes];
  const Axes tile = largest_tile(box.length, context.order, tile_seed(pass), convert_tile_bytes / bytes);
  for_each_tile(box, tile, context.order, [&](const Box& part, const Axes& index) {
    convert(context.routines, at(out, index), lane, read(context, pass, part, pass.lane, buffer), pass.lane,
            part.length);
  });
}

void raise_seed(const Pass& pass, Axes& seed) {
  constexpr Index transposed_rows = 16;
  constexpr Index most_rows = 32;
  for (const Port& port : inputs_of(pass)) {
    if (const Pass* const operand = operand_of(port)) {
      const Source& source = *port.source;
      if (source.kind != SourceKind::Reduce) raise_seed(*operand, seed);
      if (source.kind != SourceKind::Correlate) continue;
      const bool in_place = operand->kernel == nullptr && operand->ports[0].source == nullptr &&
                            same_bytes(operand->lane, source.samples);
      // The overlap between tiles is computed twice, so it should be a small part of them.
      for (int k = 0; k < source.taps.rank && !in_place; ++k) {
        Index& rows = seed[slot_of(source) + k];
        rows = std::max(rows, 4 * std::min(source.taps.shape[k] - 1, most_rows / 4));
      }
    } else if (port.source == nullptr && port.access != Access::Table) {
      for (int k = 0; k + 1 < port.rank; ++k) {
        if (magnitude(port.strides[k]) != 1 || magnitude(port.strides[port.rank - 1]) <= 1) continue;
        Index& rows = seed[max_rank - port.rank + k];
        rows = std::max(rows, transposed_rows);
      }
    }
  }
}

}  // namespace

Axes tile_seed(const Pass& pass) {
  Axes seed = ones;
  if (pass.rank > 1) raise_seed(pass, seed);
  return seed;
}

Stream stream_of(const Pass& pass, const Port& port, const Box& box, bool output) {
  const Access access = pass.kernel == nullptr ? Access::Elements : port.access;
  if (access == Access::Shared || access == Access::Table) return {{}, 0, Role::Unused};
  Stream stream{memory_of(port, box), port.bytes, output ? Role::Output : Role::Input};
  if (access == Access::Pixels) {
    stream.block.data -= Index{port.channel} * port.bytes;
    stream.bytes *= port.channels;
    if (!output) stream.role = Role::Pixels;
  }
  return stream;
}

void run_pass(const Context& context, const Pass& pass, const Box& box, std::span<const Stream> outputs) {
  const std::span<const Port> inputs = inputs_of(pass);
  if (pass.kernel == nullptr && inputs[0].source != nullptr && is_its_input(pass, box)) {
    return write_source(context, inputs[0], collapsed(box, varying_slots(inputs[0], pass)), outputs[0].block);
  }
  const std::size_t count = outputs.size() + inputs.size();
  Stream* const streams = WEFT_STACK_ARRAY(Stream, count);
  Feed* const feeds = WEFT_STACK_ARRAY(Feed, inputs.size());
  Stream* stream = streams;
  Feed* feed = feeds;
  for (const Stream& output : outputs) *stream++ = output;
  for (const Port& port : inputs) {
    if (port.source == nullptr) {
      *stream++ = stream_of(pass, port, box, false);
    } else {
      *feed++ = {&port, stream, varying_slots(port, pass), nullptr};
      *stream++ = {{}, port.bytes, Role::Input};
    }
  }
  if (feed == feeds) return walk(context.routines, pass, {streams, count}, box.length);
  run_in_tiles(context, pass, box, {streams, count}, {feeds, feed});
}

bool find_in_memory(const Pass& pass, const Box& box, Block& found) {
  return pass.kernel == nullptr && find_in_memory(pass.ports[0], box, found);
}

void write(const Context& context, const Pass& pass, const Box& box, LaneType lane, const Block& out) {
  if (!same_bytes(lane, pass.lane)) return write_converted(context, pass, box, lane, out);
  const Stream output{out, bytes_of(lane), Role::Output};
  run_pass(context, pass, box, {&output, 1});
}

Block read(const Context& context, const Pass& pass, const Box& box, LaneType lane, std::byte* buffer) {
  Block block;
  if (same_bytes(lane, pass.lane) && find_in_memory(pass, box, block) &&
      has_long_runs(block, box.length, context.order, bytes_of(lane))) {
    return block;
  }
  block = dense(buffer, box.length, context.order, bytes_of(lane));
  write(context, pass, box, lane, block);
  return block;
}

}  // namespace weft::detail::runtime
