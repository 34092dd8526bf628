// Carries a schedule out. It decides nothing.
#pragma once

#include "../schedule/schedule.hpp"

namespace weft::detail::runtime {

// Takes a sequence of values that arrives in runs.
class Consumer {
 public:
  // At least one adjacent value.
  virtual void add(const std::byte* values, Index count) = 0;

  // Whether no further value could change the result.
  [[nodiscard]] virtual bool is_decided() const = 0;

 protected:
  ~Consumer() = default;
};

// To the pass's outputs. It fails, before any write, only if memory runs out.
Result execute(const Schedule& schedule);

// For a request with a reduction, which says whether order matters.
Result execute(const Schedule& schedule, Consumer& consumer);

}  // namespace weft::detail::runtime
