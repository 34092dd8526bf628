// The reduction of a whole pass.
#include <algorithm>
#include <weft/eval/runtime.hpp>

#include "caches.hpp"
#include "lanes.hpp"
#include "reducer.hpp"
#include "shortcut.hpp"

namespace weft::detail {
namespace runtime {
namespace {

// Volatile, since GCC 12 drops a pair of these round trips when it vectorises them.
double rounded_to_float(double value) {
  const volatile auto rounded = static_cast<float>(value);
  return rounded;
}

// Whole rows in memory need no traversal, so a short one costs little more than its arithmetic.
[[gnu::noinline]] bool add_dense_rows(Reducer& reducer, const Pass& pass) {
  const Index length = pass.shape.length[0];
  if (pass.rank != 1 || pass.inputs >= most_shortcut_ports || length < (pass.kernel == nullptr ? 1 : pass.step))
    return false;
  for (const Port& port : inputs_of(pass)) {
    if (!is_dense_row(port) || port.shape[0] != length || port.access != Access::Elements) return false;
  }
  if (pass.kernel == nullptr) {
    reducer.add(pass.ports[0].data, length);
    return true;
  }
  alignas(cache_line) std::byte buffer[convert_tile_bytes];
  Cursor cursors[most_shortcut_ports];
  cursors[0] = {buffer, 0, false};
  const Index most = convert_tile_bytes / bytes_of(pass.lane);
  for (Index done = 0, count = 0; done < length && !reducer.is_decided(); done += count) {
    count = length - done <= most ? length - done : most - max_step;
    for (int i = 0; i < pass.inputs; ++i) cursors[i + 1] = {pass.ports[i].data + done * pass.ports[i].bytes, 0, false};
    pass.kernel(cursors, pass.params, count, 1);
    reducer.add(buffer, count);
  }
  return true;
}

[[gnu::noinline]] void add_tiles(Reducer& reducer, const Pass& pass, Reduction reduction) {
  const Order order = is_ordered(reduction, pass.lane) ? row_major : memory_order(pass);
  with_context(pass, order, false, [&](const Context& context) {
    alignas(cache_line) std::byte buffer[convert_tile_bytes];
    reducer.add(context, pass, whole(pass), buffer);
  });
}

}  // namespace
}  // namespace runtime

Result reduce(const Pass& pass, Reduction reduction, Number& result) noexcept {
  using namespace runtime;
  Reducer reducer(routines_for(pass), reduction, pass.lane);
  if (!add_dense_rows(reducer, pass)) {
    if (!is_empty(whole(pass).length)) {
      add_tiles(reducer, pass, reduction);
    } else if (const char* const refusal = refusal_of_nothing(reduction)) {
      return failure(ErrorCode::BadArgument, refusal, pass.shape);
    }
  }
  result = reducer.result();
  if (pass.lane == LaneType::F32 || pass.lane == LaneType::C32) {
    result.real = rounded_to_float(result.real);
    result.imaginary = rounded_to_float(result.imaginary);
  }
  return {};
}

}  // namespace weft::detail
