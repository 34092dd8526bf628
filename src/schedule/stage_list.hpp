// The stages of a job, in memory that the caller's stack lends piece by piece.
#pragma once

#include <memory>
#include <utility>

#include "../geometry/nest.hpp"
#include "stage.hpp"

namespace weft::detail::runtime {

// The most borders that move outside a reduction, as stages of their own.
inline constexpr int most_moved_borders = 3;

class StageList {
 public:
  // What add() or connect() takes at most.
  static Index bytes_to_add(const Source& source);
  static Index bytes_to_connect(const Stage& stage);

  // Whether this piece, or else what is left of the one before, has so much.
  bool find_room(Index bytes) {
    if (bytes > end_ - top_ && bytes <= other_end_ - other_top_) swap_pieces();
    return bytes <= end_ - top_;
  }
  void lend(std::byte* memory, Index bytes) {
    if (end_ - top_ > other_end_ - other_top_) swap_pieces();
    top_ = memory;
    end_ = memory + bytes;
    lent_ += bytes;
  }
  [[nodiscard]] Index lent() const { return lent_; }

  template <class T>
  T* take(Index count = 1) {
    top_ += -reinterpret_cast<std::uintptr_t>(top_) % alignof(T);
    T* const taken = reinterpret_cast<T*>(std::exchange(top_, top_ + count * Index{sizeof(T)}));
    std::uninitialized_default_construct_n(taken, count);
    return taken;
  }

  // For a source whose operands have been added. Finds an equal stage, or else its lane, range and kernel.
  Result add(Source& source);
  // For a stage whose readers have been connected. Gives it its inputs, and tells those what it needs of them.
  void connect(Stage& stage);

  // A stage that the description lacks, before another or else last. It has the shape, lane and range of its first
  // operand.
  Stage& insert(const SourceKind& kind, std::initializer_list<Port> operands, Stage* before);

  Stage* first = nullptr;
  Stage* last = nullptr;

 private:
  Stage& link(Source& source, Stage* before);
  Result add_group(Pass& group);
  Result type(Stage& stage);
  void swap_pieces() {
    std::swap(top_, other_top_);
    std::swap(end_, other_end_);
  }

  std::byte* top_ = nullptr;
  std::byte* end_ = nullptr;
  std::byte* other_top_ = nullptr;
  std::byte* other_end_ = nullptr;
  Index lent_ = 0;
};

int count_sources(const Source& source);
// Lists a source and all beneath it, operands first, with a group in place of its siblings. Returns the end.
Source** list_sources(Source& source, Source** list);

// The port that reads a stage as it is.
Port port_of(const Stage& stage);

// Follows a lens that points at a port through the views beneath that.
void look_beneath(Base& base);

inline Order order_of(const Port& port) {
  return port.source == nullptr ? memory_order(port) : port.source->record->traits.order;
}

}  // namespace weft::detail::runtime
