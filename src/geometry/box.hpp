// Boxes of positions.
//
// Broadcasting aligns shapes at their last axis, so the runtime counts axes from there, and calls them slots. A slot
// then means the same in a pass and in its operands.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <numeric>
#include <weft/runtime/pass.hpp>

// Scratch whose size depends on the expression, never on the data. It lasts until the function returns.
#define WEFT_STACK_ARRAY(Type, count) \
  static_cast<Type*>(__builtin_alloca(sizeof(Type) * static_cast<std::size_t>(count)))
#define WEFT_STACK_BYTES(bytes) \
  static_cast<std::byte*>(__builtin_alloca_with_align(static_cast<std::size_t>(bytes), 8 * cache_line))

namespace weft::detail::runtime {

inline constexpr Index cache_line = 64;

constexpr Index magnitude(Index value) { return value < 0 ? -value : value; }
constexpr Index divide_up(Index value, Index divisor) { return value / divisor + (value % divisor > 0 ? 1 : 0); }
constexpr Index whole_lines(Index bytes) { return (bytes + cache_line - 1) & -cache_line; }

// Most divisors here are 1, and a division is slow.
constexpr Index exact_quotient(Index value, Index divisor) { return divisor == 1 ? value : value / divisor; }
constexpr Index gcd(Index a, Index b) { return a == 0 || b == 1 ? b : b == 0 || a == 1 ? a : std::gcd(a, b); }

// The positions begin, begin + step, ...; `length` of them. One position has a step of 1.
struct Span {
  Index begin;
  Index length;
  Index step;

  [[nodiscard]] Index at(Index index) const { return begin + index * step; }
  [[nodiscard]] Index last() const { return at(length - 1); }
  // How many of its positions come before this one, which may lie outside it.
  [[nodiscard]] Index count_below(Index position) const {
    return std::clamp<Index>(step == 1 ? position - begin : divide_up(position - begin, step), 0, length);
  }
  [[nodiscard]] Span part(Index first, Index count) const { return {at(first), count, count == 1 ? 1 : step}; }
  [[nodiscard]] bool holds(const Span& inner) const {
    return inner.begin >= begin && inner.last() <= last() &&
           (step == 1 || ((inner.begin - begin) % step == 0 && (inner.length == 1 || inner.step % step == 0)));
  }
  bool operator==(const Span&) const = default;
};

inline Span span_between(Index first, Index last) { return {first, last - first + 1, 1}; }

// A span on each of `rank` slots. A rank of 0 stands for no box.
struct Box {
  int rank = 0;
  Span spans[max_rank];

  Span& operator[](int slot) { return spans[slot]; }
  const Span& operator[](int slot) const { return spans[slot]; }

  [[nodiscard]] Index volume() const {
    Index product = 1;
    for (int slot = 0; slot < rank; ++slot) product *= spans[slot].length;
    return product;
  }
  [[nodiscard]] bool equals_but_on(int slot, const Box& other) const {
    for (int each = 0; each < rank; ++each) {
      if (each != slot && spans[each] != other[each]) return false;
    }
    return true;
  }
  [[nodiscard]] Box with(int slot, Span span) const {
    Box changed = *this;
    changed[slot] = span;
    return changed;
  }
};

// As `to = make()`, with no copy: one in vectors would wait for the fields that have just been stored one by one.
template <class T>
void make_in_place(T& to, const auto& make) {
  new (&to) T(make());
}

inline Box whole(int rank, const Index* shape) {
  Box box;
  box.rank = rank;
  for (int slot = 0; slot < rank; ++slot) box[slot] = {0, shape[rank - 1 - slot], 1};
  return box;
}
inline Box whole(const Port& port) { return whole(port.rank, port.shape); }
inline Box whole(const Source& source) { return whole(source.shape.rank, source.shape.length); }

// Slots, from the one that varies fastest. Those of a box come before the rest.
struct Order {
  u32 digits = 0x543210;  // one for each place

  int operator[](int place) const { return static_cast<int>(digits >> 4 * place & 15); }
  void set(int place, int slot) { digits ^= static_cast<u32>((*this)[place] ^ slot) << 4 * place; }

  // Moves one slot to a place, and keeps the order otherwise.
  [[nodiscard]] Order with(int slot, int place) const {
    Order moved;
    for (int from = 0, to = 0; to < max_rank; ++to) {
      if (to != place && (*this)[from] == slot) ++from;
      moved.set(to, to == place ? slot : (*this)[from++]);
    }
    return moved;
  }
};

// A length on each slot.
struct Lengths {
  Index values[max_rank];

  Index& operator[](int slot) { return values[slot]; }
  Index operator[](int slot) const { return values[slot]; }
};

inline Lengths lengths_of(const Box& box) {
  Lengths lengths = {{1, 1, 1, 1, 1, 1}};
  for (int slot = 0; slot < box.rank; ++slot) lengths[slot] = box[slot].length;
  return lengths;
}

// How many elements lie between two neighbours on a slot.
inline Index elements_inside(const Box& box, Order order, int slot) {
  Index elements = 1;
  for (int place = 0; order[place] != slot; ++place) elements *= box[order[place]].length;
  return elements;
}

// The lengths of a tile of up to so many elements, which grows slot by slot in `order`.
inline Lengths tile_of(const Box& box, Order order, Index elements) {
  Lengths tile = {{1, 1, 1, 1, 1, 1}};
  for (int place = 0; place < box.rank && elements > 1; ++place) {
    tile[order[place]] = std::min(box[order[place]].length, elements);
    elements /= tile[order[place]];
  }
  return tile;
}

// Calls visit(part) for each tile of a box, in `order`.
template <class Visitor>
void for_each_tile(const Box& box, const Lengths& tile, Order order, const Visitor& visit) {
  Box part = box;
  Lengths index = {};
  const auto move_to = [&](int slot) {
    part[slot] = box[slot].part(index[slot], std::min(tile[slot], box[slot].length - index[slot]));
  };
  for (int slot = 0; slot < box.rank; ++slot) move_to(slot);
  for (int place = 0; place < box.rank;) {
    visit(part);
    for (place = 0; place < box.rank; ++place) {
      const int slot = order[place];
      index[slot] += part[slot].length;
      if (index[slot] == box[slot].length) index[slot] = 0;
      move_to(slot);
      if (index[slot] != 0) break;
    }
  }
}

}  // namespace weft::detail::runtime
