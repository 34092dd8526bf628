// Moves a scan's operands into the lanes of its kernel, and back.
#include <algorithm>
#include <cstring>
#include <weft/stream/plans.hpp>
#include <weft/stream/scan_job.hpp>

#include "../routines/routines.hpp"

namespace weft::detail {
namespace {

// What lanes that hold no row read. They must not be slowed by what the stack held.
alignas(64) constexpr std::byte silence[most_transposed_bytes] = {};

constexpr Index steps_of_wide_tile = 2 * steps_transposed;

std::size_t size_of(Index count, const Strided& operand) { return static_cast<std::size_t>(count * operand.bytes); }

Index step_bytes(const Strided& operand) {
  return operand.holds_one_box ? operand.bytes : operand.strides[operand.rank - 1] * operand.bytes;
}

std::byte* start_of_row(const Strided& operand, const ScanBox& box, Index row_in_box) {
  if (operand.holds_one_box) return operand.data + row_in_box * box.steps * operand.bytes;
  Index row = box.first_row + row_in_box;
  std::byte* first = operand.rows != nullptr ? static_cast<std::byte*>(operand.rows[row]) : operand.data;
  for (int k = operand.rank - 2; k > 0; row /= operand.shape[k--])
    first += row % operand.shape[k] * operand.strides[k] * operand.bytes;
  if (operand.rows == nullptr) first += row * operand.strides[0] * operand.bytes;
  return first + box.first_step * step_bytes(operand);
}

bool is_one_dense_row(const Strided& operand, const Strided& state) {
  return operand.rank == 1 && state.rank == 1 && operand.shape[0] == state.shape[0] && operand.strides[0] == 1;
}

// The count of elements on the first so many axes if they are adjacent, in row-major order, and else 0.
Index adjacent_elements(const Strided& operand, int axes) {
  Index count = 1;
  for (int k = axes - 1; k >= 0; count *= operand.shape[k--]) {
    if (operand.shape[k] != 1 && operand.strides[k] != count) return 0;
  }
  return count;
}

bool has_adjacent_rows(const Strided& operand) {
  return !operand.holds_one_box && operand.rows == nullptr && adjacent_elements(operand, operand.rank - 1) > 1;
}

// The cursors' steps go along the rows.
void copy_rows(const Cursor& to, const Cursor& from, Index steps, Index rows, Index bytes) {
  if (from.step == bytes && to.row_bytes == bytes)
    return copy_transposed(to.data, to.step, from.data, from.row_bytes, rows, steps, bytes);
  if (to.step == bytes && from.row_bytes == bytes)
    return copy_transposed(to.data, to.row_bytes, from.data, from.step, steps, rows, bytes);
  const CopyRoutines& routines = Routines(16).copies();
  if (to.row_bytes != bytes || from.row_bytes != bytes || rows == 1) return routines.copy(to, from, steps, rows, bytes);
  routines.copy({to.data, bytes, to.step}, {from.data, bytes, from.step}, rows, steps, bytes);
}

// The rows of a band that differ only on the last axis but one go to rows of the box that are neighbours.
struct BoxFiller {
  const ScanBox& box;
  const Window& window;
  std::byte* to;
  Index bytes;

  void take(const Band& band) const {
    const int last = window.rank() - 1;
    const int across = std::max(last - 1, 0);
    const Index row = last == 0 ? 0 : band.begin[across] - window.begin(across);
    Routines(16).copies().copy(
        {to + (row * box.steps + band.begin[last] - box.first_step) * bytes, bytes, box.steps * bytes},
        {const_cast<std::byte*>(band.data), band.strides[last], band.strides[across]}, band.shape[last],
        last == 0 ? 1 : band.shape[across], bytes);
  }
};

template <std::size_t... K>
Window window_from(const Range* ranges, std::index_sequence<K...> /*axes*/) {
  return Window(ranges[K]...);
}

template <int Rank = max_rank>
Window window_from(const Range* ranges, int rank) {
  if constexpr (Rank > 1) {
    if (rank < Rank) return window_from<Rank - 1>(ranges, rank);
  }
  return window_from(ranges, std::make_index_sequence<Rank>());
}

}  // namespace

Result stage_box(Pass& pass, const ScanBox& box, std::byte* to, Index element_bytes) noexcept {
  const Port& whole = pass.ports[0];
  Range ranges[max_rank] = {};
  ranges[whole.rank - 1] = range(box.first_step, box.first_step + box.steps);
  Index row = box.first_row;
  for (int k = whole.rank - 2; k >= 0; row /= whole.shape[k--])
    ranges[k] = range(row % whole.shape[k], row % whole.shape[k] + (k == whole.rank - 2 ? box.rows : 1));
  const Window window = window_from(ranges, whole.rank);
  const BoxFiller filler = {box, window, to, element_bytes};
  const auto take = [](const void* self, const Band& band) { static_cast<const BoxFiller*>(self)->take(band); };
  return hand_over_bands(pass, {.window = &window, .takes_scratch = false}, take, &filler);
}

bool ScanTiles::next() noexcept {
  for (int at = counts_.ports(); at < counts_.all() && steps_ > 0; ++at) move(at);
  step_ += steps_;
  if (step_ == box_.steps) end_rows();
  if (step_ == box_.steps || rows_ == 0) {
    row_ += rows_;
    if (row_ == box_.rows) return false;
    begin_rows();
  }
  const Index left = box_.steps - step_;
  steps_ = std::min(rows_ > lanes_ ? steps_of_wide_tile : most_steps_,
                    lanes_ == 1 || left < steps_transposed ? left : left - left % steps_transposed);
  for (int at = counts_.states; at < counts_.all(); ++at) {
    if (counts_.moves(at)) aim(at);
    if (counts_.is_input(at)) move(at);
  }
  return true;
}

// States and captured operands that are not one value are then left to the kernel too.
bool ScanTiles::begin_wide_rows() {
  if (lanes_ == 1 || box_.rows - row_ < 2 * lanes_) return false;
  const Index all_rows = adjacent_elements(operands_[0], operands_[0].rank);
  for (int at = 0; at < counts_.all(); ++at) {
    const Strided& operand = operands_[at];
    if (operand.bytes == 0) continue;
    if (counts_.moves(at)) {
      if (!has_adjacent_rows(operand)) return false;
    } else if (const Index count = adjacent_elements(operand, operand.rank);
               count == 0 || (count != all_rows && count != 1)) {
      return false;
    }
  }
  rows_ = (box_.rows - row_) / lanes_ * lanes_;
  return true;
}

void ScanTiles::begin_rows() {
  const bool is_wide = begin_wide_rows();
  if (!is_wide) rows_ = std::min<Index>(lanes_, box_.rows - row_);
  step_ = 0;
  const Index first = box_.first_row + row_;
  for (int at = 0; at < counts_.ports(); ++at) {
    const Strided& operand = operands_[at];
    tiles_[at].mover = ScanMover::Library;
    if (counts_.is_input(at) || operand.bytes == 0) continue;
    if (is_wide && adjacent_elements(operand, operand.rank) > 1) {
      tiles_[at].mover = ScanMover::KernelCopying;
      tiles_[at].rows[0] = operand.data + first * operand.bytes;
      continue;
    }
    const Strided& state = operands_[at < counts_.states ? at : 0];
    std::byte* const lanes = tiles_[at].lanes;
    if (rows_ < lanes_) std::memset(lanes, 0, size_of(lanes_, operand));
    if (is_one_dense_row(operand, state)) {
      std::memcpy(lanes, operand.data + first * operand.bytes, size_of(rows_, operand));
      continue;
    }
    for (Index i = 0; i < std::min<Index>(rows_, lanes_); ++i)
      std::memcpy(lanes + i * operand.bytes, element_for(operand, state, first + i), size_of(1, operand));
  }
}

void ScanTiles::end_rows() const {
  const Index first = box_.first_row + row_;
  for (int at = 0; at < counts_.states && rows_ <= lanes_; ++at) {
    const Strided& state = operands_[at];
    if (is_one_dense_row(state, state)) {
      std::memcpy(state.data + first * state.bytes, tiles_[at].lanes, size_of(rows_, state));
      continue;
    }
    for (Index i = 0; i < rows_; ++i)
      std::memcpy(element_for(state, state, first + i), tiles_[at].lanes + i * state.bytes, size_of(1, state));
  }
}

void ScanTiles::aim(int at) {
  const Strided& operand = operands_[at];
  ScanTile& tile = tiles_[at];
  const Index step = step_bytes(operand);
  tile.step_bytes = step;
  tile.rows[0] = start_of_row(operand, box_, row_) + step_ * step;
  if (lanes_ > 1 && rows_ >= lanes_ && has_adjacent_rows(operand)) {
    tile.mover = ScanMover::KernelCopying;
    return;
  }
  const bool transposes = lanes_ > 1 && steps_ >= steps_transposed && step == operand.bytes && (step == 4 || step == 8);
  tile.mover = transposes ? ScanMover::KernelTransposing : ScanMover::Library;
  const bool is_even = operand.holds_one_box || (operand.rank == 2 && operand.rows == nullptr);
  const Index pitch = (operand.holds_one_box ? box_.steps : operand.strides[0]) * operand.bytes;
  const Index rows = rows_;
  if (std::byte* row = tile.rows[0]; is_even) {
    for (Index i = 1; i < rows; ++i) tile.rows[i] = row += pitch;
  } else {
    for (Index i = 1; i < rows; ++i) tile.rows[i] = start_of_row(operand, box_, row_ + i) + step_ * step;
  }
  std::fill(tile.rows + rows_, tile.rows + lanes_, counts_.is_input(at) ? const_cast<std::byte*>(silence) : discarded_);
}

void ScanTiles::move(int at) const {
  const Strided& operand = operands_[at];
  const ScanTile& tile = tiles_[at];
  if (tile.mover != ScanMover::Library) return;
  const bool is_input = counts_.is_input(at);
  if (is_input && rows_ < lanes_) std::memset(tile.lanes, 0, size_of(steps_ * lanes_, operand));
  const auto distance = [&](Index row) {
    return reinterpret_cast<std::intptr_t>(tile.rows[row]) - reinterpret_cast<std::intptr_t>(tile.rows[row - 1]);
  };
  for (Index first = 0, end = 0; first < rows_; first = end) {
    const Index pitch = first + 1 < rows_ ? distance(first + 1) : operand.bytes;
    for (end = first + 1; end < rows_ && distance(end) == pitch;) ++end;
    const Cursor in_rows = {tile.rows[first], step_bytes(operand), pitch};
    const Cursor in_lanes = {tile.lanes + first * operand.bytes, lanes_ * operand.bytes, operand.bytes};
    copy_rows(is_input ? in_lanes : in_rows, is_input ? in_rows : in_lanes, steps_, end - first, operand.bytes);
  }
}

}  // namespace weft::detail
