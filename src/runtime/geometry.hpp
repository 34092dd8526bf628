// Boxes of positions and the memory that holds them.
//
// Broadcasting aligns shapes at their last axis, so the runtime pads every shape in front to max_rank axes, called
// slots. A slot then means the same in a pass and in all passes beneath it.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <weft/core/job.hpp>

// Scratch whose size depends on the expression, never on the data. It lasts until the function returns.
#define WEFT_STACK_ARRAY(Type, count) \
  static_cast<Type*>(__builtin_alloca(sizeof(Type) * static_cast<std::size_t>(count)))
#define WEFT_STACK_TILE(bytes) \
  static_cast<std::byte*>(__builtin_alloca_with_align(static_cast<std::size_t>(bytes), 8 * cache_line))

namespace weft::detail::runtime {

inline constexpr Index cache_line = 64;

template <class T>
struct PerSlot {
  T values[max_rank];

  constexpr T& operator[](int slot) { return values[slot]; }
  constexpr const T& operator[](int slot) const { return values[slot]; }
  [[nodiscard]] constexpr const T* begin() const { return values; }
  [[nodiscard]] constexpr const T* end() const { return values + max_rank; }
};
using Axes = PerSlot<Index>;
using Order = PerSlot<int>;  // slots, from the one that varies fastest
using SlotSet = unsigned;

inline constexpr Axes ones = {1, 1, 1, 1, 1, 1};
inline constexpr Order row_major = {5, 4, 3, 2, 1, 0};

constexpr SlotSet only(int slot) { return 1U << slot; }
constexpr bool has(SlotSet slots, int slot) { return (slots & only(slot)) != 0; }
constexpr Index magnitude(Index value) { return value < 0 ? -value : value; }
constexpr Index divide_up(Index value, Index divisor) { return value / divisor + (value % divisor > 0 ? 1 : 0); }
constexpr Index whole_lines(Index bytes) { return (bytes + cache_line - 1) & -cache_line; }

// On each slot, the positions begin, begin + step, ...; `length` of them, and at least one.
struct Box {
  Axes begin;
  Axes length;
  Axes step;
};

// The values of a box: the address of the first, and strides in bytes.
struct Block {
  std::byte* data;
  Axes stride;
};

inline Axes slots_of(int rank, const Index* shape) {
  Axes length = ones;
  for (int k = 0; k < rank; ++k) length[max_rank - rank + k] = shape[k];
  return length;
}
inline Box whole(const Port& port) { return {{}, slots_of(port.rank, port.shape), ones}; }
inline Box whole(const Pass& pass) { return {{}, slots_of(pass.rank, pass.shape.length), ones}; }

inline bool is_empty(const Axes& length) {
  bool empty = false;
  WEFT_UNROLL
  for (const Index n : length) empty |= n == 0;
  return empty;
}

inline bool size_overflows(const Index* shape, int rank) {
  Index size = 1;
  bool overflows = false;
  for (int k = 0; k < rank; ++k) {
    if (shape[k] == 0) return false;
    overflows |= __builtin_mul_overflow(size, shape[k], &size);
  }
  return overflows;
}

inline Index volume(const Axes& length) {
  std::size_t product = 1;
  WEFT_UNROLL
  for (const Index n : length) product *= static_cast<std::size_t>(n);
  return static_cast<Index>(product);
}

inline Block at(Block block, int slot, Index index) {
  block.data += index * block.stride[slot];
  return block;
}

inline Block at(Block block, const Axes& index) {
  WEFT_UNROLL
  for (int slot = 0; slot < max_rank; ++slot) block.data += index[slot] * block.stride[slot];
  return block;
}

inline Block dense(std::byte* data, const Axes& length, const Order& order, Index bytes) {
  Block block{data, {}};
  WEFT_UNROLL
  for (const int slot : order) {
    block.stride[slot] = bytes;
    bytes *= length[slot];
  }
  return block;
}

// How many elements are adjacent in memory, walking in `order` from the first.
inline Index run_length(const Block& block, const Axes& length, const Order& order, Index bytes) {
  Index run = 1;
  for (const int slot : order) {
    if (length[slot] == 1) continue;
    if (block.stride[slot] != run * bytes) break;
    run *= length[slot];
  }
  return run;
}

// Whether vector routines can work on a block where it lies.
inline bool has_long_runs(const Block& block, const Axes& length, const Order& order, Index bytes) {
  const Index run = run_length(block, length, order, bytes);
  return run >= 16 || run == volume(length);
}

// Where a box lies in a port's memory. Slots on which the port has one element broadcast.
inline Block memory_of(const Port& port, const Box& box) {
  Block block{port.data, {}};
  for (int k = 0; k < port.rank; ++k) {
    if (port.shape[k] == 1) continue;
    const int slot = max_rank - port.rank + k;
    const Index stride = port.strides[k] * port.bytes;
    block.data += box.begin[slot] * stride;
    block.stride[slot] = box.step[slot] * stride;
  }
  return block;
}

// Moves some slots to the front or the back of an order, and keeps the order otherwise.
inline Order with_first(const Order& order, SlotSet slots) {
  Order moved{};
  int next = 0;
  for (const bool chosen : {true, false}) {
    for (const int slot : order) {
      if (has(slots, slot) == chosen) moved[next++] = slot;
    }
  }
  return moved;
}
inline Order with_last(const Order& order, SlotSet slots) { return with_first(order, ~slots); }

}  // namespace weft::detail::runtime
