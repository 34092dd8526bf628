// What one choice of band costs: the buffers that it needs, and how much of each stage it computes.
#pragma once

#include "schedule.hpp"

namespace weft::detail::runtime {

inline Index volume_of(const Lengths& lengths) {
  Index product = 1;
  for (const Index length : lengths.values) product *= length;
  return product;
}

// One box to be swept.
struct Job {
  int root;
  Box box;
  Order layout;
  bool ordered;   // bands must follow the layout exactly
  bool buffered;  // the root's values go to a buffer
  Index room;
  double repeats;  // how often it is swept
  int transposed;  // the slot that is innermost in the destination, if that is another one; or -1
};

// What one stage does in a sweep.
struct Share {
  bool used;
  bool kept;
  bool in_place;  // it is read where it lies, but for the ends of rows
  Kept buffer;
  Index bytes;    // of its buffer if it is kept, and else of the temporary that its reader makes
  Index beneath;  // of the temporaries that last while it is computed
  double computed;
  double presence = 0;  // the share of the bands that reach it
};

// The outcome of one choice of band.
struct Estimate {
  Index kept_bytes = 0;
  Index temporary_bytes = 0;
  Index least_rows = 1;  // of a band along its walk, for what slides
  double bands = 1;
  bool reuses = false;    // something is kept from band to band
  bool leads_in = false;  // a stage goes back to the head of its axis, so none beneath it can resume
  double memo_load = 0;   // the most that a stage would like for its memo, over what it has

  [[nodiscard]] Index bytes() const { return kept_bytes + temporary_bytes; }
};

class Estimator {
 public:
  // There are two boxes and one share for each stage.
  Estimator(std::span<const Stage> stages, Box* boxes, Share* shares)
      : stages_(stages), first_(boxes), second_(boxes + stages.size()), shares_(shares) {}

  // Follows two bands in a row through the stages, from the middle of the box, where borders cut nothing off.
  Estimate assess(const Job& job, const Lengths& lengths, int walk, Index most_each);

  // Of the last assessment.
  [[nodiscard]] const Share& share(int index) const { return shares_[index]; }
  [[nodiscard]] const Box& first_need(int index) const { return first_[index]; }

 private:
  [[nodiscard]] const Stage& stage(int index) const { return stages_[static_cast<std::size_t>(index)]; }
  void note_presence(const Job& job) const;
  [[nodiscard]] double lead_in(int index, const Box& box) const;
  void follow_memo(int index, const Box& box, double earlier_bands, double later_bands, Estimate& estimate) const;
  [[nodiscard]] Index buffer_bytes(int index, const Lengths& lengths) const;
  bool follow(int index, bool is_root, Box& box, Index rows, bool near_an_end, Index most_each,
              Estimate& estimate) const;
  void add_bytes(const Job& job, int index, Index most_each, Estimate& estimate) const;

  std::span<const Stage> stages_;
  Box* first_;  // each stage's need in the first of two bands
  Box* second_;
  Share* shares_;
  const bool uneven_ = std::ranges::any_of(stages_, [](const Stage& each) { return each.traits.uneven; });
};

}  // namespace weft::detail::runtime
