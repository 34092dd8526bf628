#include "shortcut.hpp"

#include <cstdint>
#include <weft/eval/runtime.hpp>

#include "ports.hpp"
#include "taps.hpp"

namespace weft::detail::runtime {
namespace {

constexpr int most_ports = most_shortcut_ports;
constexpr Index scratch_bytes = 8 << 10;

struct ByteRange {
  std::uintptr_t begin;
  std::uintptr_t end;

  ByteRange() = default;
  ByteRange(const std::byte* data, Index bytes)
      : begin(reinterpret_cast<std::uintptr_t>(data)), end(begin + static_cast<std::uintptr_t>(bytes)) {}
  [[nodiscard]] bool meets(const ByteRange& other) const { return begin < other.end && other.begin < end; }
};

// A decimation by 1 is its operand.
const Source& effective_source(const Port& port) {
  const Source& source = *port.source;
  if (source.kind != SourceKind::Decimate || source.factor != 1 || source.operand->kernel != nullptr) return source;
  const Source* const inner = source.operand->ports[0].source;
  return inner != nullptr ? *inner : source;
}

// Whether one call of a routine computes a source, from memory that lies clear of the output.
bool is_plain_filter(const Port& port, const ByteRange& output) {
  const Source& source = effective_source(port);
  if (source.kind != SourceKind::Correlate || source.operand->kernel != nullptr) return false;
  const Port& samples = source.operand->ports[0];
  const Port& taps = source.taps;
  return is_dense_row(samples) && taps.strides[0] == 1 && taps.shape[0] <= most_taps &&
         same_bytes(samples.lane, source.samples) && same_bytes(taps.lane, tap_lane(source)) &&
         same_bytes(port.lane, source.accumulator) && !output.meets({samples.data, samples.shape[0] * samples.bytes}) &&
         !output.meets({taps.data, taps.shape[0] * taps.bytes});
}

void run_plain_filter(const Routines& routines, const Port& port, std::byte* out, Index first, Index length) {
  const Source& source = effective_source(port);
  const Port& samples = source.operand->ports[0];
  const Index count = source.taps.shape[0];
  Index offsets[most_taps];
  for (Index k = 0; k < count; ++k) offsets[k] = k * samples.bytes;
  filter_routine(routines, source)({source.taps.data, offsets, static_cast<int>(count), false}, {out, 0, 0},
                                   {samples.data + first * samples.bytes, 0, 0}, length * real_parts(port.lane), 1);
}

// Rank 1, with one output: a block of audio through filters.
[[gnu::noinline]] bool run_filters(const Pass& pass) {
  const Port& output = pass.ports[0];
  const Index length = pass.shape.length[0];
  if (pass.outputs != 1 || !is_dense_row(output) || output.access != Access::Elements) return false;
  const ByteRange written(output.data, length * output.bytes);
  Index bytes = 0;  // of the scratch, for each element
  for (const Port& port : inputs_of(pass)) {
    if (is_position(port) || port.access != Access::Elements || port.shape[0] != length) return false;
    if (port.source != nullptr) {
      if (!is_plain_filter(port, written)) return false;
      bytes += port.bytes;
    } else if (!is_dense_row(port) || (written.meets({port.data, length * port.bytes}) &&
                                       (port.data != output.data || port.bytes != output.bytes))) {
      return false;
    }
  }
  if (pass.kernel == nullptr) {
    run_plain_filter(routines_for(pass), pass.ports[1], output.data, 0, length);
    return true;
  }
  const Index piece = scratch_bytes / bytes / max_step * max_step;
  if (piece < 2 * max_step || length < pass.step || length * output.bytes >= streaming_bytes) return false;

  alignas(cache_line) std::byte scratch[scratch_bytes];
  Cursor cursors[most_ports];
  for (Index first = 0, count = 0; first < length; first += count) {
    // The last piece too must be at least a step.
    const Index rest = length - first;
    count = rest <= piece ? rest : rest < piece + max_step ? piece - max_step : piece;
    std::byte* next = scratch;
    for (int i = 0; i <= pass.inputs; ++i) {
      const Port& port = pass.ports[i];
      cursors[i] = {port.source == nullptr ? port.data + first * port.bytes : next, 0, false};
      if (port.source == nullptr) continue;
      run_plain_filter(routines_for(pass), port, next, first, count);
      next += piece * port.bytes;
    }
    pass.kernel(cursors, pass.params, count, 1);
  }
  return true;
}

// What one cursor walks over. An unused cursor's items have no bytes.
struct Sheet {
  Plane plane;
  Index bytes;
};

void copy_sheet(const CopyRoutines& routines, const Plane& to, const Plane& from, Index length, Index rows,
                Index bytes) {
  if (to.step != bytes || from.step != bytes) return routines.copy(to, from, length, rows, bytes);
  routines.copy({to.data, to.row_bytes, 0}, {from.data, from.row_bytes, 0}, rows, 1, length * bytes);
}

// Packs a small job into one row, for the kernel that cannot take it where it lies.
[[gnu::noinline]] bool run_packed(const Pass& pass, const Sheet* sheets, Index length, Index rows) {
  const Index size = length * rows;
  const Index room = larger<Index>(size, pass.step);
  if (size > scratch_bytes) return false;
  const CopyRoutines& routines = routines_for(pass).copies;
  alignas(cache_line) std::byte scratch[scratch_bytes];
  Cursor cursors[most_ports];
  Index used = 0;
  for (int i = 0; i < pass.outputs + pass.inputs; ++i) {
    const auto& [plane, bytes] = sheets[i];
    const bool dense = plane.step == bytes && (rows == 1 || plane.row_bytes == length * bytes);
    cursors[i] = {plane.data, 0, false};
    if (bytes == 0 || (dense && size == room)) continue;
    std::byte* const tile = cursors[i].data = scratch + used;
    used += whole_lines(room * bytes);
    if (used > scratch_bytes) return false;
    if (i < pass.outputs) continue;
    if (dense || size < room) routines.copy_short(tile, plane.data, dense ? size * bytes : 0, room * bytes);
    if (!dense) copy_sheet(routines, {tile, bytes, length * bytes}, plane, length, rows, bytes);
  }
  pass.kernel(cursors, pass.params, size, 1);
  for (int i = 0; i < pass.outputs; ++i) {
    const auto& [plane, bytes] = sheets[i];
    if (cursors[i].data == plane.data) continue;
    if (rows == 1 && plane.step == bytes) {
      routines.copy_short(plane.data, cursors[i].data, size * bytes, 0);
    } else {
      copy_sheet(routines, plane, {cursors[i].data, bytes, length * bytes}, length, rows, bytes);
    }
  }
  return true;
}

// Takes all axes but the last as one run of rows. False if the port's rows are not evenly spaced.
bool find_row_bytes(const Port& port, const Extents& shape, Index& row_bytes) {
  Index rows = 1;
  for (int k = shape.rank - 2, own = port.rank - 2; k >= 0; --k, --own) {
    if (shape.length[k] == 1) continue;
    const Index stride = own < 0 || port.shape[own] == 1 ? 0 : port.strides[own] * port.bytes;
    if (rows == 1) row_bytes = stride;
    if (Index even = 0; __builtin_mul_overflow(rows, row_bytes, &even) || stride != even) return false;
    rows *= shape.length[k];
  }
  return true;
}

// Rank 3 stands for any higher one too.
template <int Rank>
bool run_sheets(const Pass& pass) {
  const int outputs = pass.outputs;
  const int count = outputs + pass.inputs;
  const int rank = Rank > 2 ? pass.rank : Rank;
  Index length = pass.shape.length[rank - 1];
  Index rows = 1;
  for (int k = 0; k + 1 < rank; ++k) rows *= pass.shape.length[k];
  if (length == 0 || rows == 0) return false;

  Sheet sheets[most_ports];
  Cursor cursors[most_ports];
  ByteRange written[most_ports];
  bool merges = true;
  bool direct = true;
  for (int i = 0; i < count; ++i) {
    const Port& port = pass.ports[i];
    if (port.source != nullptr) return Rank == 1 && run_filters(pass);
    const int last = Rank == 1 ? 0 : port.rank - 1;
    Index bytes = port.bytes;
    Plane plane{port.data, port.shape[last] == 1 ? 0 : port.strides[last] * bytes, 0};
    if (Rank == 2 && last == 1 && port.shape[0] != 1) plane.row_bytes = port.strides[0] * bytes;
    if (Rank > 2 && !find_row_bytes(port, pass.shape, plane.row_bytes)) return false;
    if (port.access != Access::Elements) [[unlikely]] {
      if (port.access == Access::Table || pass.kernel == nullptr) return false;
      if (port.access == Access::Shared) {
        sheets[i] = {};
        cursors[i] = {};
        written[i] = {};
        continue;
      }
      plane.data -= port.channel * bytes;
      bytes *= port.channels;
    }
    if (length == 1) plane.step = bytes;
    if ((plane.step | plane.row_bytes) < 0) return false;

    const Index row_span = (length - 1) * plane.step + bytes;
    const Index span = (rows - 1) * plane.row_bytes + row_span;
    const ByteRange range(plane.data, span);
    for (int out = 0; out < smaller(i, outputs); ++out) {
      if (!range.meets(written[out])) [[likely]]
        continue;
      const Sheet& other = sheets[out];
      const bool in_place = plane.data == other.plane.data && plane.step == other.plane.step &&
                            plane.row_bytes == other.plane.row_bytes && bytes == other.bytes;
      if (i < outputs || !in_place) return false;
    }
    if (i < outputs) {
      if (plane.step < bytes || (rows > 1 && plane.row_bytes < row_span) || span >= streaming_bytes) return false;
      written[i] = range;
    }
    if (plane.step != bytes)
      direct = direct && plane.step == 0 && kernel_takes_broadcasts(pass.has_rows, pass.inputs) &&
               port.access == Access::Elements;
    if (Rank > 1) merges = merges && plane.row_bytes == length * plane.step;
    sheets[i] = {plane, bytes};
    cursors[i] = {plane.data, plane.row_bytes, plane.step == 0};
  }

  if (Rank > 1 && merges) {
    length *= rows;
    rows = 1;
  }
  if (pass.kernel == nullptr) {
    if (sheets[0].plane.data == sheets[1].plane.data) return true;
    copy_sheet(routines_for(pass).copies, sheets[0].plane, sheets[1].plane, length, rows, sheets[0].bytes);
    return true;
  }
  if (!direct || length < pass.step) return run_packed(pass, sheets, length, rows);
  pass.kernel(cursors, pass.params, length, rows);
  return true;
}

}  // namespace

bool run_by_shortcut(const Pass& pass) {
  if (pass.outputs + pass.inputs > most_ports) return false;
  return pass.rank == 1 ? run_sheets<1>(pass) : pass.rank == 2 ? run_sheets<2>(pass) : run_sheets<3>(pass);
}

}  // namespace weft::detail::runtime
