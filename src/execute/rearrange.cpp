// Recognises operands with a small step or period, and lays out the feeds through which a kernel takes them.
#include <cstdint>
#include <cstring>

#include "patterns.hpp"

namespace weft::detail {
namespace runtime {
namespace {

constexpr Index line_bytes = 64;
// Of one phase of a step: four of the widest registers.
constexpr Index most_phase_bytes = 4 * line_bytes;
// That a repetition is written in. The last may reach past its end.
constexpr Index piece_bytes = 32;

// Of a column or a row, whose distance may be scattered_planes.
[[gnu::always_inline]] inline std::byte* address_of(const Cursor& cursor, Index distance, Index i) {
  if (distance != scattered_planes) return cursor.data + i * distance;
  std::byte* plane = nullptr;
  std::memcpy(static_cast<void*>(&plane), cursor.data + i * Index{sizeof plane}, sizeof plane);
  return plane;
}

// Writes `count` elements, which are those of a short row again and again.
template <int Period, int Size>
void repeat_elements(std::byte* to, Index count, std::byte* const* row) {
  using Element = std::conditional_t<Size == 3, std::byte[3], IntegerOf<Size == 3 ? 8 : 8 * Size, false>>;
  constexpr Index in_piece = piece_bytes / Size / Period * Period;
  Element piece[(piece_bytes + Size - 1) / Size] = {};
  for (Index i = 0; i < Period; ++i) std::memcpy(&piece[i], row[i], Size);
  WEFT_UNROLL
  for (Index i = Period; i < in_piece; ++i) std::memcpy(&piece[i], &piece[i % Period], Size);
  for (Index i = 0; i < count; i += in_piece) std::memcpy(to + i * Size, piece, piece_bytes);
}

template <int Period>
[[gnu::always_inline]] inline void repeat_row(std::byte* to, Index count, std::byte* const* row, Index element_bytes) {
  if (element_bytes == 4) return repeat_elements<Period, 4>(to, count, row);
  if (element_bytes == 2) return repeat_elements<Period, 2>(to, count, row);
  if (element_bytes == 1) return repeat_elements<Period, 1>(to, count, row);
  if (element_bytes == 8) return repeat_elements<Period, 8>(to, count, row);
  repeat_elements<Period, 3>(to, count, row);
}

// One call of a RearrangingKernel. Each step takes `Phases` rows or columns.
template <int Phases>
class Job {
 public:
  Job(const Rearranger& kernel, const Cursor* cursors, const Param* params)
      : kernel_(kernel), cursors_(cursors), params_(params) {}

  // Rows of `Phases` elements, which lie side by side in the destination. A position is a row.
  bool run_short_rows(Index rows) {
    if (cursors_[0].row_bytes != Phases * bytes(0)) return false;
    bool all_are_planes = true;
    for (int port = 1; port < kernel_.ports; ++port) {
      const Index row_bytes = cursors_[port].row_bytes;
      all_are_planes = all_are_planes && (row_bytes == 0 || row_bytes == bytes(port));
    }
    return all_are_planes ? interleave(rows) : run_across_rows(rows);
  }

  // The rows are the phases, if there are several. A position is a column.
  bool run_long_rows(Index length, Index rows) {
    for (Index row = 0; row < rows; row += Phases) {
      for (int port = 0; port < kernel_.ports; ++port) {
        const Cursor& cursor = cursors_[port];
        feed_lines(port, cursor.step, kernel_.permuting_step,
                   [&](Index k) { return address_of(cursor, cursor.row_bytes, row + k); });
        if (cursor.step != 0 && cursor.step != bytes(port) && !permute_steps(port)) return false;
      }
      permute(length);
    }
    return true;
  }

 private:
  [[nodiscard]] Index bytes(int port) const { return kernel_.bytes[port]; }
  // An int24 counts as its lane.
  [[nodiscard]] Index elements_in_line(int port) const {
    return line_bytes >> (bytes(port) == 3 ? 2 : __builtin_ctz(kernel_.bytes[port]));
  }
  [[nodiscard]] bool has_full_rank(int port) const { return (kernel_.full_rank_ports >> port & 1U) != 0; }
  // Null if the kernel cannot permute the port.
  [[nodiscard]] const Patterns* patterns(int port) const {
    return has_full_rank(port) ? &patterns_for(kernel_.permutes[port], kernel_.bytes[port]) : nullptr;
  }

  // Each column is computed from planes or from one element, so only the results need to move.
  bool interleave(Index rows) {
    if (rows < kernel_.interleaving_step) return false;
    feeds_[0].phases[0].first = cursors_[0].data;
    for (int port = 1; port < kernel_.ports; ++port) {
      const Cursor& cursor = cursors_[port];
      feed_lines(port, cursor.row_bytes, kernel_.interleaving_step,
                 [&](Index k) { return address_of(cursor, cursor.step, k); });
    }
    if (params_ != nullptr) kernel_.interleaving(feeds_, Phases, rows, params_);
    return true;
  }

  // Lanes follow the destination's memory, and each phase goes on where the one before ends.
  bool run_across_rows(Index rows) {
    const Index step = kernel_.permuting_step;
    if (rows < step) return false;
    for (int port = 0; port < kernel_.ports; ++port) {
      const Cursor& cursor = cursors_[port];
      if (cursor.row_bytes == 0) {
        feed_period(port);
      } else if (cursor.row_bytes == bytes(port)) {
        if (!permute_planes(port)) return false;
      } else {
        if (cursor.step == scattered_planes || cursor.row_bytes != Phases * cursor.step) return false;
        feed_lines(port, cursor.row_bytes, step, [&](Index k) { return cursor.data + k * step * cursor.step; });
        if (cursor.step != bytes(port) && !permute_steps(port)) return false;
      }
    }
    permute(rows);
    return true;
  }

  // For phases of `count` elements that are adjacent, or all one if they do not move with the position.
  [[gnu::always_inline]] void feed_lines(int port, Index position_bytes, Index count, const auto& first_of) {
    Feed& feed = feeds_[port];
    feed.step = position_bytes;
    feed.is_uniform = position_bytes == 0 && kernel_.uniform_lanes > 0 && !has_full_rank(port);
    if (feed.is_uniform) count = smaller(count, elements_in_line(port));
    feed.loads = 0;
    WEFT_UNROLL
    for (Index k = 0; k < Phases; ++k) {
      std::byte* const first = first_of(k);
      feed.phases[k].first = position_bytes != 0 ? first : repetitions_[port - 1] + k * most_phase_bytes;
      if (position_bytes == 0) repeat_row<1>(feed.phases[k].first, count, &first, bytes(port));
    }
  }

  // Every row is the same.
  void feed_period(int port) {
    const Cursor& cursor = cursors_[port];
    const Index step = kernel_.permuting_step;
    // Loads are faster from the start of a cache line. With a period of 3, a phase finds its own in one of the first 3.
    constexpr Index starts = Phases == 3 ? 3 : 1;
    const Index apart = elements_in_line(port);
    Feed& feed = feeds_[port];
    feed.step = 0;
    feed.is_uniform = Phases != 3 && Phases <= kernel_.uniform_lanes;
    feed.loads = 0;
    std::byte* row[Phases];
    WEFT_UNROLL
    for (Index k = 0; k < Phases; ++k) {
      row[k] = address_of(cursor, cursor.step, k);
      feed.phases[k].first = repetitions_[port - 1] + k * step * apart % starts * apart * bytes(port);
    }
    repeat_row<Phases>(repetitions_[port - 1], step + (starts - 1) * apart, row, bytes(port));
  }

  // For lines whose elements are the cursor's step apart. False if no pattern has that step.
  bool permute_steps(int port) {
    const Index step = cursors_[port].step;
    const Patterns* const known = patterns(port);
    if (known == nullptr) return false;
    Index count = longest_period;
    while (count >= 2 && step != count * bytes(port)) --count;
    if (count < 2 && step != -bytes(port)) return false;
    const Pattern& pattern = step < 0 ? known->reversed : known->stepped[count - 2];
    Feed& feed = feeds_[port];
    feed.loads = pattern.loads;
    feed.widening = step < 0 ? nullptr : known->widening[count - 2];
    const Index apart = step < 0 ? 0 : (known->block_lanes - 1) * bytes(port);
    for (Index k = 1; k < longest_period; ++k) feed.apart[k] = k * apart;
    for (Index k = 0; k < Phases; ++k) {
      feed.phases[k].blocks = pattern.blocks;
      feed.phases[k].indices = pattern.indices;
    }
    return true;
  }

  // Each column is a plane, and they may all be the same one.
  bool permute_planes(int port) {
    const Cursor& cursor = cursors_[port];
    const Patterns* const known = patterns(port);
    if (known == nullptr) return false;
    const Pattern& pattern = (cursor.step == 0 ? known->repeated : known->interleaved)[Phases - 2];
    const Index blocks = kernel_.permuting_step / known->block_lanes;
    std::byte* const first = address_of(cursor, cursor.step, 0);
    Feed& feed = feeds_[port];
    feed.step = cursor.row_bytes;
    feed.loads = pattern.loads;
    feed.widening = nullptr;
    for (Index k = 0; k < Phases; ++k) {
      feed.apart[k] =
          reinterpret_cast<std::intptr_t>(address_of(cursor, cursor.step, k)) - reinterpret_cast<std::intptr_t>(first);
      const Index into_period = k * blocks % Phases;
      feed.phases[k] = {first + k * blocks / Phases * known->block_lanes * bytes(port), pattern.blocks + into_period,
                        pattern.indices + into_period * known->block_bytes};
    }
    return true;
  }

  [[nodiscard]] bool is_in_place() const {
    for (int port = 1; port < kernel_.ports; ++port) {
      for (Index k = 0; k < Phases; ++k) {
        if (feeds_[port].phases[k].first == feeds_[0].phases[k].first) return true;
      }
    }
    return false;
  }

  void permute(Index length) {
    if (params_ == nullptr) return;
    if ((length & (kernel_.permuting_step - 1)) != 0 && is_in_place()) return permute_in_place(length);
    kernel_.permuting(feeds_, Phases, length, params_);
  }

  // The last step reads what the one before writes, so it is computed first, and stored last.
  [[gnu::noinline]] void permute_in_place(Index length) {
    const Index step = kernel_.permuting_step;
    const Index last = length - step;
    alignas(line_bytes) std::byte results[Phases][most_phase_bytes];
    Feed moved[most_rearranged_ports];
    std::memcpy(moved, feeds_, static_cast<std::size_t>(kernel_.ports) * sizeof(Feed));
    for (Index k = 0; k < Phases; ++k) {
      moved[0].phases[k].first = results[k];
      for (int port = 1; port < kernel_.ports; ++port) moved[port].phases[k].first += last * moved[port].step;
    }
    kernel_.permuting(moved, Phases, step, params_);
    kernel_.permuting(feeds_, Phases, length & -step, params_);
    for (Index k = 0; k < Phases; ++k) {
      std::memcpy(feeds_[0].phases[k].first + last * feeds_[0].step, results[k],
                  static_cast<std::size_t>(step * bytes(0)));
    }
  }

  const Rearranger& kernel_;
  const Cursor* const cursors_;
  const Param* const params_;
  Feed feeds_[most_rearranged_ports];
  // For each input that does not move with the position.
  alignas(line_bytes) std::byte repetitions_[most_rearranged_ports - 1][Phases * most_phase_bytes + line_bytes];
};

// The plain kernel is faster for what it can take.
bool needs_rearranging(const Rearranger& kernel, const Cursor* cursors) {
  for (int port = 0; port < kernel.ports; ++port) {
    const Cursor& cursor = cursors[port];
    if ((cursor.step != 0 && cursor.step != kernel.bytes[port]) || cursor.row_bytes == scattered_planes) return true;
  }
  return false;
}

}  // namespace
}  // namespace runtime

bool rearrange(const Cursor* cursors, const Param* params, Index length, Index rows,
               const Rearranger& rearranger) noexcept {
  using runtime::Job;
  if (cursors[0].step != rearranger.bytes[0]) return false;
  if (length == 2) return Job<2>(rearranger, cursors, params).run_short_rows(rows);
  if (length == 3) return Job<3>(rearranger, cursors, params).run_short_rows(rows);
  if (length == 4) return Job<4>(rearranger, cursors, params).run_short_rows(rows);
  if (length < rearranger.permuting_step || !runtime::needs_rearranging(rearranger, cursors)) return false;
  // A few rows may be the channels of one operand, whose lines are then read just once.
  if (rows == 2) return Job<2>(rearranger, cursors, params).run_long_rows(length, rows);
  if (rows == 3) return Job<3>(rearranger, cursors, params).run_long_rows(length, rows);
  if (rows == 4) return Job<4>(rearranger, cursors, params).run_long_rows(length, rows);
  return Job<1>(rearranger, cursors, params).run_long_rows(length, rows);
}

}  // namespace weft::detail
