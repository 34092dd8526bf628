// A tree of sources and the request that is made of it, as plain data.
#pragma once

#include <string>
#include <variant>
#include <weft/runtime/reduction.hpp>
#include <weft/runtime/sources.hpp>

#include "elements.hpp"

namespace trees {

using weft::Interpolation;
using weft::detail::Border;
using weft::detail::Reduction;

// How elements lie in memory. Distances count elements.
struct Layout {
  LaneType lane;
  Dims strides;
  Dims row_starts;  // of planes, in place of the first stride
  Index channels = 1;
  Index channel = 0;
};

// The operations. Each has the meaning of weft's function of that name.

struct Leaf {
  Layout layout;
  double low, high;  // of its values
};
struct Position {
  Index axis;
};
// The operation, folded over the operands and narrowed to the node's lane. The rest shapes its kernel.
struct Elementwise {
  Operation operation;
  int step;
  Index least_bytes;  // of the lanes in which it reads integer sources
  bool reads_pixels;  // of an operand that is a channel
};
// A second operand takes the place of `fill`.
struct Pad {
  Index axis, before, after;
  Border border;
  double fill;
};
struct Correlate {
  Index axis;
};
struct Polyphase {
  Index up, down, width, first;
};
struct Cumsum {
  Index axis;
};
struct Decimate {
  Index axis, factor;
};
struct Repeat {
  Index axis, factor;
};
struct Take {
  Index axis;
};
struct Concat {
  Index axis;
};
struct Resize {
  Dims axes;
  Interpolation interpolation;
};
// The operands are the table and the coordinates. One more takes the place of `fill`.
struct Sample {
  Index coordinates;
  Interpolation interpolation;
  Border border;
  double fill;
};
// On each axis of the result, so many operands take turns. They are listed in row-major order.
struct Interleave {
  Dims counts;
  Dims is_new;  // whether the operands lack an axis
};
struct Reshape {};
struct Slice {
  Index axis, begin, end, step;
};
// One position of an axis, which is dropped.
struct Pick {
  Index axis, position;
};
struct NewAxis {
  Index axis;
};
struct Flip {
  Index axis;
};
struct Permute {
  Dims order;
};
struct Windows {
  Index axis, size, step;
};
struct Reduce {
  Reduction reduction;
  Dims axes;
  bool sums_in_kernel;
};
struct Matmul {};
struct Median {
  Dims axes;
};

using Settings =
    std::variant<Leaf, Position, Elementwise, Pad, Correlate, Polyphase, Cumsum, Decimate, Repeat, Take, Concat, Resize,
                 Sample, Interleave, Reshape, Slice, Pick, NewAxis, Flip, Permute, Windows, Matmul, Median, Reduce>;

struct Node {
  Settings settings;
  Dims operands;  // earlier nodes
  Dims shape;
  LaneType lane;  // Wide for an integer of any size
  bool is_mask = false;

  [[nodiscard]] Index rank() const { return shape.count(); }
};

// The last three take no destination.
enum class Form { Assign, Unsized, Windows, Bands, Parallel, Executor, Reduce, IntegerSum, Histogram };

struct Destination {
  Layout layout;
  Index shared_leaf = -1;   // whose memory it is
  Index flipped_axis = -1;  // ... seen from the other end
};

struct Span {
  Index begin, end;
};

struct Tree {
  List<Node> nodes;  // the last is the root, an Elementwise
  Form form = Form::Assign;
  Dims shape;  // of the destinations, to which the root broadcasts
  List<Destination> destinations;
  List<Span> window;
  Index parts = 1;  // of the window
  Reduction reduction = Reduction::Sum;
  Index bins = 0;
  bool may_allocate = true;
  bool lends_scratch = false;
};

// The same on every platform.
Tree generate(Index number);

std::string text_of(const Tree& tree);
std::string text_of(const Dims& numbers);

}  // namespace trees
