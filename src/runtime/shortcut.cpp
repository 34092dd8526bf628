#include "shortcut.hpp"

#include <cstdint>
#include <cstring>
#include <weft/eval/runtime.hpp>

#include "ports.hpp"
#include "taps.hpp"

namespace weft::detail::runtime {
namespace {

constexpr int most_ports = 12;
constexpr Index scratch_bytes = 8 << 10;

struct ByteRange {
  std::uintptr_t begin;
  std::uintptr_t end;

  ByteRange() = default;
  ByteRange(const std::byte* data, Index bytes)
      : begin(reinterpret_cast<std::uintptr_t>(data)), end(begin + static_cast<std::uintptr_t>(bytes)) {}
  [[nodiscard]] bool meets(const ByteRange& other) const { return begin < other.end && other.begin < end; }
};

bool is_dense_row(const Port& port) { return port.source == nullptr && port.rank == 1 && port.strides[0] == 1; }

// Whether one call of a routine computes a source, from memory that lies clear of the output.
bool is_plain_filter(const Port& port, const ByteRange& output) {
  const Source& source = *port.source;
  if (source.kind != SourceKind::Correlate || source.operand->kernel != nullptr) return false;
  const Port& samples = source.operand->ports[0];
  const Port& taps = source.taps;
  return is_dense_row(samples) && taps.strides[0] == 1 && taps.shape[0] <= most_taps &&
         same_bytes(samples.lane, source.samples) && same_bytes(taps.lane, tap_lane(source)) &&
         same_bytes(port.lane, source.accumulator) && !output.meets({samples.data, samples.shape[0] * samples.bytes}) &&
         !output.meets({taps.data, taps.shape[0] * taps.bytes});
}

void run_plain_filter(const Routines& routines, const Port& port, std::byte* out) {
  const Source& source = *port.source;
  const Port& samples = source.operand->ports[0];
  const Index count = source.taps.shape[0];
  Index offsets[most_taps];
  for (Index k = 0; k < count; ++k) offsets[k] = k * samples.bytes;
  filter_routine(routines, source)({source.taps.data, offsets, static_cast<int>(count), false}, {out, 0, 0},
                                   {samples.data, 0, 0}, port.shape[0] * (port.lane == LaneType::C32 ? 2 : 1), 1);
}

// Rank 1, with one output: a block of audio through filters.
[[gnu::noinline]] bool run_filters(const Pass& pass) {
  const Port& output = pass.ports[0];
  const Index length = pass.shape.length[0];
  if (pass.rank != 1 || pass.outputs != 1 || !is_dense_row(output) || output.access != Access::Elements) return false;
  const ByteRange written(output.data, length * output.bytes);
  Index bytes = 0;
  for (const Port& port : inputs_of(pass)) {
    if (is_position(port) || port.access != Access::Elements || port.shape[0] != length) return false;
    if (port.source != nullptr) {
      if (!is_plain_filter(port, written)) return false;
      bytes += whole_lines(length * port.bytes);
    } else if (!is_dense_row(port) || (written.meets({port.data, length * port.bytes}) &&
                                       (port.data != output.data || port.bytes != output.bytes))) {
      return false;
    }
  }
  if (pass.kernel == nullptr) {
    run_plain_filter(routines_for(pass), pass.ports[1], output.data);
    return true;
  }
  if (bytes > scratch_bytes || length < pass.step) return false;

  alignas(cache_line) std::byte scratch[scratch_bytes];
  std::byte* next = scratch;
  Cursor cursors[most_ports];
  for (int i = 0; i <= pass.inputs; ++i) {
    const Port& port = pass.ports[i];
    cursors[i] = {port.source == nullptr ? port.data : next, 0, false};
    if (port.source == nullptr) continue;
    run_plain_filter(routines_for(pass), port, next);
    next += whole_lines(length * port.bytes);
  }
  pass.kernel(cursors, pass.params, length, 1);
  return true;
}

// One row that is shorter than the kernel's step. Elements have at most 8 bytes.
[[gnu::noinline]] void run_short_row(const Pass& pass, Cursor* cursors, Index length) {
  alignas(cache_line) std::byte tiles[most_ports][max_step * 8];
  std::byte* homes[most_ports];
  const CopyRoutines& routines = routines_for(pass).copies;
  for (int i = 0; i < pass.outputs + pass.inputs; ++i) {
    if (cursors[i].broadcast) continue;
    const Index bytes = pass.ports[i].bytes;
    homes[i] = cursors[i].data;
    cursors[i].data = tiles[i];
    if (i >= pass.outputs) routines.copy_short(tiles[i], homes[i], length * bytes, pass.step * bytes);
  }
  pass.kernel(cursors, pass.params, length, 1);
  for (int i = 0; i < pass.outputs; ++i) routines.copy_short(homes[i], tiles[i], length * pass.ports[i].bytes, 0);
}

}  // namespace

bool run_by_shortcut(const Pass& pass) {
  const int count = pass.outputs + pass.inputs;
  if (pass.rank > 2 || count > most_ports) return false;
  const Index length = pass.shape.length[pass.rank - 1];
  const Index rows = pass.rank == 2 ? pass.shape.length[0] : 1;
  if (length == 0 || rows == 0) return false;

  Cursor cursors[most_ports];
  ByteRange spans[most_ports];
  bool merges = true;
  for (int i = 0; i < count; ++i) {
    const Port& port = pass.ports[i];
    if (port.source != nullptr) return run_filters(pass);
    if (port.access != Access::Elements) return false;
    const bool is_output = i < pass.outputs;
    const Index stride = length == 1 ? 1 : port.shape[port.rank - 1] == 1 ? 0 : port.strides[port.rank - 1];
    if (stride != 1 && (stride != 0 || is_output || !pass.has_rows)) return false;
    const Index pitch = port.rank == 2 && port.shape[0] != 1 ? port.strides[0] : 0;
    if (rows > 1 && pitch < (is_output ? length : 0)) return false;
    merges &= pitch == length * stride;

    const Index bytes = ((rows - 1) * pitch + (length - 1) * stride + 1) * port.bytes;
    if (is_output && bytes >= streaming_bytes) return false;
    cursors[i] = {port.data, pitch * port.bytes, stride == 0};
    spans[i] = {port.data, bytes};
    for (int out = 0; out < i && out < pass.outputs; ++out) {
      if (!spans[i].meets(spans[out])) continue;
      const bool in_place = !is_output && port.data == cursors[out].data && stride == 1 &&
                            cursors[i].row_bytes == cursors[out].row_bytes && port.bytes == pass.ports[out].bytes;
      if (!in_place) return false;
    }
  }

  const bool one_row = merges || rows == 1;
  const Index row_length = one_row ? length * rows : length;
  if (pass.kernel == nullptr) {
    if (!one_row || cursors[1].broadcast) return false;
    std::memmove(cursors[0].data, cursors[1].data, static_cast<std::size_t>(row_length * pass.ports[0].bytes));
  } else if (row_length >= pass.step) {
    pass.kernel(cursors, pass.params, row_length, one_row ? 1 : rows);
  } else if (one_row) {
    run_short_row(pass, cursors, row_length);
  } else {
    return false;
  }
  return true;
}

}  // namespace weft::detail::runtime
