#include "tape.hpp"

#include <algorithm>

#include "prefetch.hpp"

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

void Tape::replay(Index bands, bool only_strip) {
  const auto for_each_entry = [this](const auto& visit) {
    for (std::byte* next = begin_; next != end_; next += reinterpret_cast<Entry*>(next)->bytes()) {
      visit(*reinterpret_cast<Entry*>(next));
    }
  };
  StripPrefetcher prefetcher;
  Stretches stretches;
  Index calls = 0;
  for_each_entry([&](Entry& entry) {
    calls += entry.length >= cache_line ? 1 : 0;
    for (u32 i = 0; i < entry.cursor_count; ++i) {
      if (!only_strip || !stretches.add(entry.cursors()[i], entry.moves()[i], entry.length, entry.rows))
        prefetcher.add(entry.cursors()[i], entry.moves()[i], entry.length, entry.rows);
    }
  });
  for (; bands > 0; --bands) {
    prefetcher.start_band();
    stretches.start_band(upcoming_);
    for_each_entry([&](Entry& entry) {
      if (entry.length >= cache_line && calls > 1) prefetcher.ask_for_a_share(calls);
      for (u32 i = 0; i < entry.cursor_count; ++i) entry.cursors()[i].data += entry.moves()[i];
      stretches.refill(upcoming_);
      entry.function(entry.cursors(), entry.params(), entry.length, entry.rows);
    });
  }
  upcoming_ = {};
}

}  // namespace weft::detail::runtime
