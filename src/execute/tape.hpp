// The calls that touch elements, and a record of one band's calls.
//
// Finding out what to call costs as much as a small band's work. In the middle of a strip every band makes the same
// calls, a constant distance further on. So two bands are recorded, and the rest are replayed.
#pragma once

#include <span>

#include "../geometry/box.hpp"
#include "../routines/routines.hpp"

namespace weft::detail::runtime {

// A kernel, or a routine in the guise of one. It reads nothing but its params and what its cursors point at.
struct Call {
  Kernel function;
  std::span<const Cursor> cursors;
  std::span<const Param> params;
  Index length;
  Index rows;
};

class Tape {
 public:
  static constexpr Index bytes = 4 << 10;

  // Addresses within `buffers` must be the same in every band.
  Tape(std::byte* memory, std::span<const std::byte> buffers) : begin_(memory), end_(memory), buffers_(buffers) {}

  // The next calls are recorded, or compared with those recorded.
  void start_recording();
  void start_comparing();
  void note(const Call& call);
  void spoil() { spoiled_ = true; }

  [[nodiscard]] bool is_good() const { return !spoiled_ && next_ == end_; }

  // Makes the calls of so many bands after the one that was compared.
  void replay(Index bands, bool only_strip);

  // During a replay, some memory of the next band that nothing has asked for yet.
  [[nodiscard]] Upcoming& upcoming() { return upcoming_; }

 private:
  struct Entry;

  std::byte* begin_;
  std::byte* end_;
  std::byte* next_ = nullptr;
  std::span<const std::byte> buffers_;
  bool comparing_ = false;
  bool spoiled_ = false;
  Upcoming upcoming_;
};

// Makes calls for one thread.
class Caller {
 public:
  explicit Caller(const Routines& vector_routines) : routines(vector_routines) {}

  void call(const Call& call) const {
    if (tape_ != nullptr) tape_->note(call);
    call.function(call.cursors.data(), call.params.data(), call.length, call.rows);
  }

  // For a band that touches elements in any other way.
  void spoil_tape() const {
    if (tape_ != nullptr) tape_->spoil();
  }

  [[nodiscard]] Upcoming* upcoming() const { return tape_ == nullptr ? nullptr : &tape_->upcoming(); }

  const Routines& routines;

 protected:
  Tape* tape_ = nullptr;
};

}  // namespace weft::detail::runtime
