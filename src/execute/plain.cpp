// Runs an assignment whose operands all lie in memory, with no schedule.
#include "plain.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../routines/routines.hpp"

namespace weft::detail {
namespace runtime {
namespace {

constexpr Index no_steps[most_rearranged_ports] = {};

// One or more axes, and the bytes that each port moves along them.
struct Loop {
  Index length;
  const Index* steps;
};

// An assignment as up to three loops, in the order of the destination's memory. Its time counts, so it is compiled for
// each count of slots and ports, and then stays in registers.
template <int Slots, int Ports>
class Loops {
  static constexpr int most_loops = smaller(Slots, 3);
  static constexpr Loop once = {1, no_steps};

 public:
  Loops(const PlainAssignment& assignment, const u8* bytes) : assignment_(assignment), bytes_(bytes) {}

  // False if there are more, if the destination runs backward, or if anything may overlap it.
  [[gnu::always_inline]] bool find() {
    at_[2] = once;
    WEFT_UNROLL
    for (int slot = 0; slot < Slots; ++slot) {
      if (assignment_.lengths[slot] == 0) return false;
      at_[slot] = {assignment_.lengths[slot], assignment_.steps[slot]};
      WEFT_UNROLL
      for (int k = slot; k > 0; --k) {
        if (place_of(at_[k]) < place_of(at_[k - 1])) std::swap(at_[k], at_[k - 1]);
      }
    }
    if (at_[0].steps[0] < bytes_[0]) return false;
    if (assignment_.has_planes) return Slots == 2 && at_[1].length > 1 && planes_are_apart();
    WEFT_UNROLL
    for (int k = Slots - 1; k > 0; --k) {
      if (at_[k].length == 1) continue;
      if (!follows(at_[k - 1], at_[k])) return false;
      merge_inward(k);
    }
    if constexpr (Slots > 3) {
      if (at_[3].length > 1) return false;
    }
    const Span written = span_of(0, assignment_.data[0]);
    WEFT_UNROLL
    for (int i = 1; i < Ports; ++i) {
      const std::byte* const read = assignment_.data[i];
      if (meet(span_of(i, read), written) && !is_in_place(i, read, assignment_.data[0])) return false;
    }
    return true;
  }

  // The two loops of a call should hold an operand's nearest neighbours, so that it uses whole cache lines.
  [[gnu::always_inline]] void bring_neighbours_in() {
    for (int i = 1; Slots > 2 && at_[2].length > 1 && i < Ports; ++i) {
      const auto distance = [&](int k) { return larger(at_[k].steps[i], -at_[k].steps[i]); };
      if (distance(2) != 0 && distance(2) < smaller(distance(0), distance(1))) return std::swap(at_[1], at_[2]);
    }
  }

  const Loop& operator[](int k) const { return at_[k]; }

  // Along a loop and the next, at an index of the last.
  [[nodiscard]] Cursor cursor(int i, int loop, Index outer) const {
    return {assignment_.data[i] + outer * at_[2].steps[i], at_[loop].steps[i], at_[loop + 1].steps[i]};
  }

 private:
  struct Span {
    std::intptr_t begin;
    std::intptr_t end;
  };
  static bool meet(Span a, Span b) { return a.begin < b.end && b.begin < a.end; }

  // Whether the destination moves clear of one loop with each index of another.
  static bool follows(const Loop& inner, const Loop& outer) {
    return outer.steps[0] > 0 && outer.steps[0] >= inner.length * inner.steps[0];
  }

  // As numbers without a sign, scattered_planes and then 0 come after every step that runs forward.
  static u64 place_of(const Loop& loop) { return static_cast<u64>(loop.steps[0]) - 1; }

  // Makes a loop part of the one inside it, if every port allows that.
  [[gnu::always_inline]] void merge_inward(int outer) {
    Loop& inner = at_[outer - 1];
    WEFT_UNROLL
    for (int i = 0; i < Ports; ++i) {
      if (at_[outer].steps[i] != inner.length * inner.steps[i]) return;
    }
    inner.length *= at_[outer].length;
    WEFT_UNROLL
    for (int k = outer; k + 1 < Slots; ++k) at_[k] = at_[k + 1];
    at_[Slots - 1] = once;
  }

  // Of one plane, if they are scattered.
  [[gnu::always_inline]] Span span_of(int i, const std::byte* first) const {
    Span span = {reinterpret_cast<std::intptr_t>(first), reinterpret_cast<std::intptr_t>(first) + bytes_[i]};
    WEFT_UNROLL
    for (int k = 0; k < most_loops; ++k) {
      const Index step = at_[k].steps[i];
      if (step >= 0) {
        span.end += (at_[k].length - 1) * step;
      } else if (step != scattered_planes) {
        span.begin += (at_[k].length - 1) * step;
      }
    }
    return span;
  }

  [[nodiscard, gnu::always_inline]] bool is_in_place(int i, const std::byte* read, const std::byte* written) const {
    bool same = read == written && bytes_[i] == bytes_[0];
    WEFT_UNROLL
    for (int k = 0; k < 3; ++k) same = same && at_[k].steps[i] == at_[k].steps[0];
    return same;
  }

  [[nodiscard]] Index planes_of(int i) const {
    return assignment_.steps[1][i] == scattered_planes ? assignment_.lengths[1] : 1;
  }
  [[nodiscard]] const std::byte* plane(int i, Index row) const {
    const std::byte* first = assignment_.data[i];
    if (planes_of(i) > 1) std::memcpy(static_cast<void*>(&first), first + row * Index{sizeof first}, sizeof first);
    return first;
  }

  // Each is compared with every other, so only a few are taken.
  [[nodiscard, gnu::always_inline]] bool planes_are_apart() const {
    if (planes_of(0) > longest_period || (planes_of(0) == 1 && !follows(at_[0], at_[1]))) return false;
    for (Index row = 0; row < planes_of(0); ++row) {
      const Span written = span_of(0, plane(0, row));
      for (int i = 0; i < Ports; ++i) {
        for (Index other = 0; other < planes_of(i); ++other) {
          if (meet(span_of(i, plane(i, other)), written) &&
              (other != row || !is_in_place(i, plane(i, other), plane(0, row))))
            return false;
        }
      }
    }
    return true;
  }

  const PlainAssignment& assignment_;
  const u8* const bytes_;
  Loop at_[larger(Slots, 3)];
};

template <int Slots, int Ports>
bool rearrange_loops(const PlainAssignment& assignment, const Rearranger& rearranger, const Param* params) {
  Loops<Slots, Ports> loops(assignment, rearranger.bytes);
  if (!loops.find()) return false;
  if (loops[0].length > longest_period) loops.bring_neighbours_in();
  // The kernel takes every plane or none.
  for (Index outer = 0; outer < loops[2].length; ++outer) {
    Cursor cursors[Ports];
    WEFT_UNROLL
    for (int i = 0; i < Ports; ++i) cursors[i] = loops.cursor(i, 0, outer);
    if (!rearrange(cursors, params, loops[0].length, loops[1].length, rearranger)) return false;
  }
  return true;
}

template <int Slots>
bool rearrange_slots(const PlainAssignment& assignment, const Rearranger& rearranger, const Param* params) {
  static constexpr decltype(&rearrange_loops<Slots, 2>) by_ports[most_rearranged_ports - 1] = {
      rearrange_loops<Slots, 2>, rearrange_loops<Slots, 3>, rearrange_loops<Slots, 4>, rearrange_loops<Slots, 5>};
  return by_ports[rearranger.ports - 2](assignment, rearranger, params);
}

template <int Slots>
[[gnu::noinline]] bool copy_slots(const PlainAssignment& assignment, int element_bytes, int register_bytes) {
  const auto copy = Routines(register_bytes).copies().copy;
  const u8 bytes[] = {static_cast<u8>(element_bytes), static_cast<u8>(element_bytes)};
  Loops<Slots, 2> loops(assignment, bytes);
  if (!loops.find()) return false;
  if (assignment.data[0] == assignment.data[1]) return true;
  // A run that is adjacent on both sides moves as one item.
  if (loops[0].steps[0] == element_bytes && loops[0].steps[1] == element_bytes) {
    copy(loops.cursor(0, 1, 0), loops.cursor(1, 1, 0), loops[1].length, loops[2].length,
         element_bytes * loops[0].length);
    return true;
  }
  loops.bring_neighbours_in();
  for (Index outer = 0; outer < loops[2].length; ++outer)
    copy(loops.cursor(0, 0, outer), loops.cursor(1, 0, outer), loops[0].length, loops[1].length, element_bytes);
  return true;
}

template <int Slots, int Ports>
bool run_rows(const PlainAssignment& assignment, const u8* bytes, Kernel kernel, int step, const Param* params) {
  Loops<Slots, Ports> loops(assignment, bytes);
  if (!loops.find() || loops[0].length < step || !std::equal(bytes, bytes + Ports, loops[0].steps)) return false;
  for (Index outer = 0; outer < loops[2].length; ++outer) {
    Cursor cursors[Ports];
    for (int i = 0; i < Ports; ++i) cursors[i] = loops.cursor(i, 0, outer);
    kernel(cursors, params, loops[0].length, loops[1].length, nullptr);
  }
  return true;
}

}  // namespace

bool run_plain_rows(const PlainAssignment& assignment, int ports, const u8* bytes, Kernel kernel, int step,
                    const Param* params) {
  const auto run = assignment.slots == 2 ? (ports == 2 ? run_rows<2, 2> : run_rows<2, 3>)
                                         : (ports == 2 ? run_rows<max_rank, 2> : run_rows<max_rank, 3>);
  return run(assignment, bytes, kernel, step, params);
}

}  // namespace runtime

bool run_rearranged(const PlainAssignment& assignment, const Rearranger& rearranger, const Param* params) noexcept {
  if (assignment.slots == 2) return runtime::rearrange_slots<2>(assignment, rearranger, params);
  if (assignment.slots == 3) return runtime::rearrange_slots<3>(assignment, rearranger, params);
  return runtime::rearrange_slots<max_rank>(assignment, rearranger, params);
}

bool run_copy(const PlainAssignment& assignment, int element_bytes, int register_bytes) noexcept {
  if (assignment.slots == 2) return runtime::copy_slots<2>(assignment, element_bytes, register_bytes);
  if (assignment.slots == 3) return runtime::copy_slots<3>(assignment, element_bytes, register_bytes);
  return runtime::copy_slots<max_rank>(assignment, element_bytes, register_bytes);
}

}  // namespace weft::detail
