// What explain() collects from a plan.
#pragma once

#include <string>
#include <weft/core/interval.hpp>
#include <weft/core/shape.hpp>

namespace weft::detail {

class Notes {
 public:
  Notes();
  Notes(const Notes&) = delete;
  Notes& operator=(const Notes&) = delete;
  ~Notes();

  void add_lane(LaneType lane);
  void add_idiom(const char* name);
  void add_slow_path(const char* advice);
  // Returns the step.
  int add_interpreter(LaneType lane);
  // For a job of that shape which needs a schedule.
  void add_set_up(const Extents& shape);
  // Of the kernel of a stage, which counts from 0.
  void add_slow_paths(const Notes& kernel, int stage);

  // `step` is the elements in one step of the loop, or 0 for a plain copy.
  [[nodiscard]] std::string text(const char* back_end, int step, const std::string& traversal) const;

 private:
  unsigned lanes_ = 0;
  std::string idioms_;
  std::string slow_paths_;
  bool is_mostly_set_up_ = false;
};

}  // namespace weft::detail
