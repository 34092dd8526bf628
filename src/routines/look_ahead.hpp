// Fetches the next band's memory during this one's arithmetic, as a single fused loop would by its own loads and
// stores.
#pragma once

#include "rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// Keeps a filter's upcoming addresses in registers while it lasts. It is for x86 alone, where the gain was timed.
class LookAhead {
 public:
  WEFT_FUSED explicit LookAhead(const Filter& filter) : shared_(simd::on_x86 ? filter.upcoming : nullptr) {
    if (shared_ != nullptr) left_ = *shared_;
  }
  LookAhead(const LookAhead&) = delete;
  LookAhead& operator=(const LookAhead&) = delete;
  WEFT_FUSED ~LookAhead() {
    if (shared_ != nullptr) shared_->next = left_.next;
  }

  // A hint reads nothing, so it may point past an operand.
  template <int Lines>
  WEFT_FUSED void fetch() {
    if (!simd::on_x86 || left_.next >= left_.end) return;
    WEFT_UNROLL
    for (int k = 0; k < Lines; ++k)
      __builtin_prefetch(reinterpret_cast<const void*>(left_.next + k * cache_line), 0, 2);
    left_.next += Lines * cache_line;
  }

 private:
  Upcoming* shared_;
  Upcoming left_;
};

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
