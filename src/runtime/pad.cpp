// The Pad source.
#include <algorithm>

#include "evaluate.hpp"
#include "lanes.hpp"
#include "loops.hpp"

namespace weft::detail::runtime {
namespace {

// Indices here count along the box on the padded slot, and positions along the operand.
class Padder {
 public:
  Padder(const Context& context, const Port& port, const Box& box, const Block& out)
      : context_(context),
        port_(port),
        source_(*port.source),
        box_(box),
        out_(out),
        slot_(slot_of(source_)),
        size_(source_.operand->shape.length[source_.axis]),
        step_(box.step[slot_]),
        inside_begin_(first_index_from(0)),
        inside_end_(first_index_from(size_)) {}

  void run() const {
    if (inside_begin_ < inside_end_) {
      compute(position(inside_begin_), inside_end_ - inside_begin_, at(out_, slot_, inside_begin_));
    }
    if (inside_begin_ > 0) write_border(0, inside_begin_, 0);
    if (inside_end_ < box_.length[slot_]) write_border(inside_end_, box_.length[slot_], size_ - 1);
  }

 private:
  [[nodiscard]] Index position(Index index) const { return box_.begin[slot_] + index * step_ - source_.before; }
  [[nodiscard]] Index first_index_from(Index least_position) const {
    return std::clamp<Index>(divide_up(least_position - position(0), step_), 0, box_.length[slot_]);
  }

  void compute(Index first, Index count, const Block& to) const {
    Box part = box_;
    part.begin[slot_] = first;
    part.length[slot_] = count;
    write(context_, *source_.operand, part, port_.lane, to);
  }

  void copy_along(const Block& to, const Block& from, Index count) const {
    Axes length = box_.length;
    length[slot_] = count;
    copy(context_.routines, to, from, length, port_.bytes);
  }

  // Finds positions among those already written, which is cheaper than computing them again.
  bool find_written(Index first, Index count, Block& found) const {
    const Index index = first - position(0);
    if (step_ != 1 || index < inside_begin_ || index + count > inside_end_) return false;
    found = at(out_, slot_, index);
    return true;
  }

  void write_border(Index begin, Index end, Index edge) const {
    if (source_.border == Border::Constant) {
      std::byte value[sizeof(Big)];
      store_number(port_.lane, value, source_.fill);
      copy_along(at(out_, slot_, begin), {value, {}}, end - begin);
    } else if (source_.border == Border::Replicate || size_ == 1) {
      replicate(begin, end, edge);
    } else {
      while (begin < end) begin += reflect(begin, end - begin);
    }
  }

  void replicate(Index begin, Index end, Index edge) const {
    Block from;
    if (!find_written(edge, 1, from)) {
      from = at(out_, slot_, begin++);
      compute(edge, 1, from);
    }
    from.stride[slot_] = 0;
    if (begin < end) copy_along(at(out_, slot_, begin), from, end - begin);
  }

  // Writes up to the next bounce, and returns how many that was.
  [[nodiscard]] Index reflect(Index begin, Index most) const {
    const Index last = size_ - 1;
    const Index distance = magnitude(position(begin));
    const bool mirrored = distance / last % 2 == 1;
    const Index start = mirrored ? last - distance % last : distance % last;
    const bool descends = start == last || (start != 0 && mirrored != (position(begin) < 0));
    const Index count = std::min(most, (descends ? start : last - start) / step_ + 1);

    Block to = at(out_, slot_, descends ? begin + count - 1 : begin);
    if (descends) to.stride[slot_] = -to.stride[slot_];
    const Index first = descends ? start - (count - 1) * step_ : start;
    if (Block from; find_written(first, count, from)) {
      copy_along(to, from, count);
    } else {
      compute(first, count, to);
    }
    return count;
  }

  const Context& context_;
  const Port& port_;
  const Source& source_;
  const Box& box_;
  const Block& out_;
  const int slot_;
  const Index size_;
  const Index step_;
  const Index inside_begin_;
  const Index inside_end_;
};

}  // namespace

void write_pad(const Context& context, const Port& port, const Box& box, const Block& out) {
  Padder(context, port, box, out).run();
}

}  // namespace weft::detail::runtime
