// Copies that exchange rows and columns, for a scan's tiles.
#include <cstring>
#include <weft/simd/quads.hpp>
#include <weft/stream/plans.hpp>

namespace weft::detail {
namespace {

struct Transposition {
  std::byte* to;
  Index to_pitch;
  const std::byte* from;
  Index from_pitch;
};

template <Index Bytes>
void move_items(Transposition job, Index first_row, Index rows, Index first_column, Index columns) {
  for (Index row = first_row; row < rows; ++row) {
    for (Index column = first_column; column < columns; ++column) {
      std::memcpy(job.to + column * job.to_pitch + row * Bytes, job.from + row * job.from_pitch + column * Bytes,
                  Bytes);
    }
  }
}

// In squares of quads, and then the edges.
template <class T>
void move_squares(Transposition job, Index rows, Index columns) {
  constexpr int side = simd::quad_width<T>;
  constexpr Index bytes = sizeof(T);
  const Index whole_rows = rows - rows % side;
  const Index whole_columns = columns - columns % side;
  const auto move_line = [&](const std::byte* from, Index from_step, std::byte* to, Index to_step, Index length) {
    for (Index i = 0; i < length; i += side) {
      simd::Quad<T> square[side];
      WEFT_UNROLL
      for (int k = 0; k < side; ++k) std::memcpy(&square[k], from + i * from_step + k * job.from_pitch, 16);
      simd::transpose_quads(square);
      WEFT_UNROLL
      for (int k = 0; k < side; ++k) std::memcpy(to + i * to_step + k * job.to_pitch, &square[k], 16);
    }
  };
  // The inner loop takes the longer way.
  if (rows > columns) {
    for (Index column = 0; column < whole_columns; column += side) {
      move_line(job.from + column * bytes, job.from_pitch, job.to + column * job.to_pitch, bytes, whole_rows);
    }
  } else {
    for (Index row = 0; row < whole_rows; row += side) {
      move_line(job.from + row * job.from_pitch, bytes, job.to + row * bytes, job.to_pitch, whole_columns);
    }
  }
  if (whole_columns < columns) move_items<bytes>(job, 0, whole_rows, whole_columns, columns);
  move_items<bytes>(job, whole_rows, rows, 0, columns);
}

}  // namespace

void copy_transposed(void* to, Index to_pitch, const void* from, Index from_pitch, Index rows, Index columns,
                     Index item_bytes) noexcept {
  const Transposition job = {static_cast<std::byte*>(to), to_pitch, static_cast<const std::byte*>(from), from_pitch};
  if ((rows == 1 && to_pitch == item_bytes) || (columns == 1 && from_pitch == item_bytes)) {
    std::memcpy(to, from, static_cast<std::size_t>(rows * columns * item_bytes));
  } else if (item_bytes == 8) {
    move_squares<double>(job, rows, columns);
  } else if (item_bytes == 4) {
    move_squares<float>(job, rows, columns);
  } else {
    constexpr decltype(&move_items<1>) small[] = {move_items<1>, move_items<2>, move_items<3>};
    (item_bytes == 16 ? move_items<16> : small[item_bytes - 1])(job, 0, rows, 0, columns);
  }
}

}  // namespace weft::detail
