// Takes turns between a kernel's narrow lanes and its exact ones.
#include <algorithm>
#include <cstdint>
#include <weft/runtime/ordinary.hpp>

#include "../geometry/ports.hpp"
#include "../routines/routines.hpp"

namespace weft::detail {
namespace {

// While the narrow lanes get no further than this, the exact ones take four times as much at each turn.
constexpr Index worthwhile_run = Index{8} * max_step;
constexpr Index longest_exact_run = Index{1} << 16;

}  // namespace

void finish_rows(const GuessingKernel& kernel, const Cursor* cursors, const Param* params, Index length, Index rows,
                 Index done) noexcept {
  Cursor* const moved = WEFT_STACK_ARRAY(Cursor, kernel.cursors);
  const auto run = [&](PartialKernel part, Index end, Index count) {
    const Index row = done / length;
    for (int i = 0; row > 0 && i < kernel.cursors; ++i) {
      // As numbers, since a cursor that the kernel ignores may hold anything.
      const auto offset = static_cast<std::uintptr_t>(row) * static_cast<std::uintptr_t>(cursors[i].row_bytes);
      moved[i] = cursors[i];
      moved[i].data = reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(cursors[i].data) + offset);
    }
    done += part(row > 0 ? moved : cursors, params, done - row * length, end, count);
  };
  Index span = max_step;
  while (done < length * rows) {
    const Index column = done % length;
    if (column == 0 && span >= length) {
      run(kernel.exact, length, std::min(rows - done / length, span / length));
    } else {
      run(kernel.exact, length - column < span + max_step ? length : column + span, 1);
    }
    const Index resumed = done;
    if (done % length != 0) run(kernel.ordinary, length, 1);
    if (done % length == 0 && done < length * rows) run(kernel.ordinary, length, rows - done / length);
    span = done - resumed < worthwhile_run ? std::min(4 * span, longest_exact_run) : max_step;
  }
}

bool is_small_operand(const Cursor& cursor, LaneType lane, Index length, Index rows, i32 limit,
                      int register_bytes) noexcept {
  using namespace runtime;
  const auto& along = Routines(register_bytes).reductions().along[index_of(lane)];
  alignas(Big) std::byte least[sizeof(Big)];
  alignas(Big) std::byte most[sizeof(Big)];
  const Index count = cursor.step == 0 ? 1 : length;
  for (Index row = 0; row < (cursor.row_bytes == 0 ? 1 : rows); ++row) {
    along.min(cursor.data + row * cursor.row_bytes, count, least);
    along.max(cursor.data + row * cursor.row_bytes, count, most);
    if (load_number(lane, least).integer < -limit || load_number(lane, most).integer > limit) return false;
  }
  return true;
}

}  // namespace weft::detail
