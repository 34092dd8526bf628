#include "tape.hpp"

#include <algorithm>
#include <cstdint>

namespace weft::detail::runtime {

// Its cursors follow it, then how far each moves from band to band, then its params.
struct Tape::Entry {
  Kernel function;
  Index length;
  Index rows;
  u32 cursor_count;
  u32 param_count;

  static Index bytes_for(std::size_t cursors, std::size_t params) {
    return static_cast<Index>(sizeof(Entry) + cursors * (sizeof(Cursor) + sizeof(Index)) + params * sizeof(Param));
  }
  [[nodiscard]] Index bytes() const { return bytes_for(cursor_count, param_count); }
  Cursor* cursors() { return reinterpret_cast<Cursor*>(this + 1); }
  Index* moves() { return reinterpret_cast<Index*>(cursors() + cursor_count); }
  Param* params() { return reinterpret_cast<Param*>(moves() + cursor_count); }
};

namespace {

std::intptr_t address_of(const std::byte* data) { return reinterpret_cast<std::intptr_t>(data); }

// The processor does not foresee the short rows of a strip. A hint reads nothing, so it may point past an operand.
void prefetch_rows(const Cursor& cursor, Index move, Index length, Index rows) {
  const Index bytes = length * cursor.step;
  if (bytes <= 0 || bytes >= magnitude(cursor.row_bytes)) return;
  for (Index row = 0; row < rows; ++row) {
    const std::intptr_t first = address_of(cursor.data) + move + row * cursor.row_bytes;
    for (std::intptr_t line = first & -cache_line; line < first + bytes; line += cache_line) {
      __builtin_prefetch(reinterpret_cast<const void*>(line), 0, 2);
    }
  }
}

}  // namespace

void Tape::start_recording() {
  next_ = end_ = begin_;
  comparing_ = spoiled_ = false;
}

void Tape::start_comparing() {
  next_ = begin_;
  comparing_ = true;
}

void Tape::note(const Call& call) {
  const Index size = Entry::bytes_for(call.cursors.size(), call.params.size());
  spoiled_ = spoiled_ || size > (comparing_ ? end_ : begin_ + bytes) - next_;
  if (spoiled_) return;
  auto& entry = *reinterpret_cast<Entry*>(next_);
  next_ += size;
  if (!comparing_) {
    entry = {call.function, call.length, call.rows, static_cast<u32>(call.cursors.size()),
             static_cast<u32>(call.params.size())};
    std::ranges::copy(call.cursors, entry.cursors());
    std::ranges::copy(call.params, entry.params());
    end_ = next_;
    return;
  }
  spoiled_ = entry.function != call.function || entry.length != call.length || entry.rows != call.rows ||
             entry.cursor_count != call.cursors.size() ||
             !std::ranges::equal(call.params, std::span(entry.params(), entry.param_count));
  for (std::size_t i = 0; i < call.cursors.size() && !spoiled_; ++i) {
    const Cursor& now = call.cursors[i];
    Cursor& before = entry.cursors()[i];
    entry.moves()[i] = address_of(now.data) - address_of(before.data);
    const bool in_buffers =
        static_cast<std::size_t>(address_of(now.data) - address_of(buffers_.data())) < buffers_.size();
    const bool was = static_cast<std::size_t>(address_of(before.data) - address_of(buffers_.data())) < buffers_.size();
    spoiled_ =
        now.step != before.step || now.row_bytes != before.row_bytes || ((in_buffers || was) && entry.moves()[i] != 0);
    before.data = now.data;
  }
}

void Tape::replay(Index bands) const {
  for (; bands > 0; --bands) {
    for (std::byte* next = begin_; next != end_;) {
      auto& entry = *reinterpret_cast<Entry*>(next);
      next += entry.bytes();
      for (u32 i = 0; i < entry.cursor_count; ++i) {
        const Index move = entry.moves()[i];
        if (move == 0) continue;
        entry.cursors()[i].data += move;
        prefetch_rows(entry.cursors()[i], move, entry.length, entry.rows);
      }
      entry.function(entry.cursors(), entry.params(), entry.length, entry.rows);
    }
  }
}

}  // namespace weft::detail::runtime
