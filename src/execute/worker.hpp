// One thread's part in a job: it computes any box of any stage on demand, in a fixed room.
//
// What is kept only saves work. A box that no buffer holds is computed again, and one that does not fit is halved.
#pragma once

#include <utility>

#include "../routines/routines.hpp"
#include "../schedule/needs.hpp"
#include "../schedule/stages.hpp"

namespace weft::detail::runtime {

// A reference to a function of a box, which returns false if it has no room for so large a one.
class BoxVisitor {
 public:
  template <class Function>
  BoxVisitor(const Function& function)  // NOLINT(google-explicit-constructor)
      : function_(&function),
        call_([](const void* self, const Box& box) { return (*static_cast<const Function*>(self))(box); }) {}

  bool operator()(const Box& box) const { return call_(function_, box); }

 private:
  const void* function_;
  bool (*call_)(const void*, const Box&);
};

// The buffer of a kept stage.
struct Store {
  const Kept* kept;
  Store* outer;  // of the same stage, in an enclosing sweep
  Region buffer;
  Box held;
  Box wanted;  // for the coming band, if that needs more than is held
};

class Worker {
 public:
  // `room` is for the memos and then the buffers, and `stores` one entry for each stage.
  Worker(const Schedule& schedule, const Routines& vector_routines, std::byte* whole_stages, std::span<std::byte> room,
         Store** stores);

  // Finds values that lie in memory or in a buffer, in any lane. They stay until the band ends.
  bool find(const Port& port, const Box& box, Region& found) const;

  // The same, in a lane, and in runs that suit vector routines.
  bool find_runs(const Port& port, const Box& box, LaneType lane, Order order, Region& found) const {
    return find(port, box, found) && same_bytes(found.lane, lane) && has_long_runs(found, box, order);
  }

  // The region's lane is the port's own, or any integer lane for integers.
  void write(const Port& port, const Box& box, const Region& out);
  void compute(const Source& source, const Box& box, const Region& out);

  // Visits a box of a source in parts that fit the room. The middle of its rows is a part, if only their ends touch a
  // border: it can then be read where it lies.
  void visit_in_parts(const Source& source, const Box& box, Order layout, BoxVisitor visit);

  // Whether a source may take so many bytes for a box. For one element it may: a line for each operand, or three.
  [[nodiscard]] bool has_room(const Source& source, const Box& box, Index bytes) const {
    return bytes + stage_of(source).reserve <= end_ - top_ || box.volume() == 1;
  }
  [[nodiscard]] Index room_for(const Source& source) const { return end_ - top_ - stage_of(source).reserve; }

  // Memory that lasts until the source's compute(), or the visit of a band, returns.
  Region take(const Box& box, Order order, LaneType lane, Index long_row = 512);
  std::byte* take_bytes(Index bytes) { return std::exchange(top_, top_ + whole_lines(bytes)); }

  // For a stage that asked for one.
  [[nodiscard]] Memo& memo_of(const Source& source) const {
    return *reinterpret_cast<Memo*>(begin_ + stage_of(source).memo_offset);
  }

  // Gives back what is taken while it lasts.
  class Loan {
   public:
    explicit Loan(Worker& worker) : worker_(worker), top_(worker.top_) {}
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() { worker_.top_ = top_; }

   private:
    Worker& worker_;
    std::byte* top_;
  };

  // Writes to memory that it takes.
  Region read(const Port& port, const Box& box, LaneType lane, Order order) {
    const Region values = take(box, order, lane);
    write(port, box, values);
    return values;
  }

  // Visits a box band by band. Before each, it brings the sweep's kept stages up to date.
  void sweep(const Sweep& sweep, const Box& box, BoxVisitor visit);

  [[nodiscard]] const Stage& stage_of(const Source& source) const { return stage(source.stage); }
  [[nodiscard]] Order order_of(const Port& port) const { return runtime::order_of(schedule_.stages, port); }
  [[nodiscard]] Region whole_region(const Stage& stage) const;

  // Less under sources, whose buffers share the stack.
  [[nodiscard]] Index staging_bytes() const { return schedule_.stages.size() == 1 ? 16 << 10 : 8 << 10; }

  const Routines& routines;

 private:
  [[nodiscard]] const Stage& stage(int index) const { return schedule_.stages[static_cast<std::size_t>(index)]; }
  [[nodiscard]] const Store* store_holding(int stage, const Box& box) const;
  [[nodiscard]] bool finds_bordered_operands(const Source& source, const Box& box, Region& found) const;
  [[nodiscard]] Span middle_of(const Source& source, const Box& box, int slot, Index edge) const;
  bool try_compute(const Source& source, const Box& box, const Region& out);
  void visit_in_room(const Box& box, Order layout, BoxVisitor visit);

  std::span<Store> open_stores(const Sweep& sweep);
  void close_stores(std::span<const Store> stores);
  void update_stores(std::span<Store> stores, int root, const Box& band);
  Store* note_needs(std::span<Store> stores, int root, const Box& band) const;
  void catch_up(std::span<Store> stores, Store& store);
  void fill(Store& store);

  const Schedule& schedule_;
  std::byte* whole_stages_;
  std::byte* begin_;
  std::byte* top_;
  std::byte* end_;
  Store** stores_;  // the innermost of each stage
};

}  // namespace weft::detail::runtime
