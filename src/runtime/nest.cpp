#include "nest.hpp"

#include <algorithm>
#include <utility>

namespace weft::detail::runtime {
namespace {

using Track = Nest::Track;

// Shorter rows would be mostly partial cache lines, which are slow to stream.
constexpr Index least_streamed_row_bytes = 1024;

// The destination, or else the input that broadcasts least.
const Stream& lead_of(std::span<const Stream> streams) {
  const Stream* lead = streams.data();
  int most = -1;
  for (const Stream& stream : streams) {
    if (is_output(stream.role)) return stream;
    int varying = 0;
    for (const Index stride : stream.block.stride) varying += stride != 0 ? 1 : 0;
    if (varying > most) lead = &stream;
    most = larger(most, varying);
  }
  return *lead;
}

// Lists the slots that are longer than 1 by the lead's strides, with those it broadcasts on last. Returns their count.
int sort_slots(const Axes& stride, const Axes& length, Order& order) {
  const auto key = [&stride](int slot) { return static_cast<std::size_t>(magnitude(stride[slot]) - 1); };
  int count = 0;
  for (int slot = max_rank - 1; slot >= 0; --slot) {
    if (length[slot] == 1) continue;
    int k = count++;
    for (; k > 0 && key(order[k - 1]) > key(slot); --k) order[k] = order[k - 1];
    order[k] = slot;
  }
  return count;
}

void merge_loops(Nest& nest, std::span<const Stream> streams, const Axes& length) {
  const Axes& lead = lead_of(streams).block.stride;
  Order order;
  const int count = sort_slots(lead, length, order);
  for (int k = 0; k < count; ++k) {
    const int slot = order[k];
    const int loop = nest.depth;
    bool merges = loop > 0;
    Track* track = nest.tracks.data();
    for (const Stream& stream : streams) {
      Index stride = stream.block.stride[slot];
      if (lead[slot] < 0) {
        track->data += (length[slot] - 1) * stride;
        stride = -stride;
      }
      merges = merges && stride == track->stride[loop - 1] * nest.length[loop - 1];
      (track++)->stride[loop] = stride;
    }
    nest.length[merges ? loop - 1 : nest.depth++] *= length[slot];
  }
}

// Whether the kernel can take a track's rows where they lie.
bool is_direct(const Nest& nest, const Track& track, bool may_broadcast) {
  const bool broadcasts = may_broadcast && track.role == Role::Input && track.stride[0] == 0;
  Index expected = broadcasts ? 0 : track.bytes;
  for (int loop = 0; loop <= nest.row_loop; ++loop) {
    if (track.stride[loop] != expected) return false;
    expected *= nest.length[loop];
  }
  return true;
}

// If a staged track has near neighbours in an outer loop, makes that loop the kernel's rows.
bool cross_rows(Nest& nest, const Track& track) {
  const int rows = nest.row_loop + 1;
  int nearest = nest.row_loop;
  for (int loop = rows; loop < nest.depth; ++loop) {
    if (track.stride[loop] != 0 && magnitude(track.stride[loop]) < magnitude(track.stride[nearest])) nearest = loop;
  }
  if (nearest == nest.row_loop) return false;
  std::swap(nest.length[rows], nest.length[nearest]);
  for (Track& each : nest.tracks) std::swap(each.stride[rows], each.stride[nearest]);
  return true;
}

}  // namespace

Nest plan_nest(const Pass& pass, std::span<const Stream> streams, const Axes& length, Track* tracks) {
  Nest nest{{tracks, streams.size()}, 0, {1, 1, 1, 1, 1, 1, 1}, 0, 1, false, false};
  for (const Stream& stream : streams) *tracks++ = {stream.block.data, {}, stream.bytes, stream.role, false};
  merge_loops(nest, streams, length);

  while (nest.inner * nest.length[nest.row_loop] < pass.step && nest.row_loop + 1 < nest.depth) {
    nest.inner *= nest.length[nest.row_loop++];
  }
  const Index row = nest.inner * nest.length[nest.row_loop];
  for (Track& track : nest.tracks) {
    if (track.role == Role::Unused) continue;
    track.staged = row < pass.step || !is_direct(nest, track, kernel_takes_broadcasts(pass.has_rows, pass.inputs));
    if (track.staged && !nest.crossed) nest.crossed = cross_rows(nest, track);
  }
  // Streaming needs tiles so small that staging anything else through them would cost more than it saves.
  const bool stages = std::ranges::any_of(nest.tracks, &Track::staged);
  for (Track& track : nest.tracks) {
    if (track.role == Role::FarOutput) {
      if (stages || row * track.bytes < least_streamed_row_bytes) track.role = Role::Output;
      track.staged |= track.role == Role::FarOutput;
    }
    nest.staged |= track.staged;
  }
  return nest;
}

}  // namespace weft::detail::runtime
