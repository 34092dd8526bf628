// median: short ones go through sorting networks, many at once, and long ones are found one by one.
#include <weft/runtime/products.hpp>

#include "../execute/copy.hpp"
#include "../routines/products/table.hpp"
#include "../schedule/stage.hpp"
#include "long_median.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

constexpr Index most_in_network = 256;
constexpr Index network_bytes = most_in_network * 64;
constexpr Index most_gathered_bytes = 1 << 10;
// Squares go down columns, whose lines should still be near for the next.
constexpr Index most_rows_of_squares = 48;

bool reduces(const Source& source, int slot) { return (source.settings[0] >> (source.shape.rank - 1 - slot) & 1) != 0; }

// The positions that make one result.
Box reduced_box(const Source& source) {
  Box box = whole(source.operands[0]);
  for (int slot = 0; slot < box.rank; ++slot) box[slot].length = reduces(source, slot) ? box[slot].length : 1;
  return box;
}

Result shape(Source& source) {
  for (int slot = 0; slot < source.shape.rank; ++slot) {
    if (!reduces(source, slot)) continue;
    if (std::exchange(source.shape.length[source.shape.rank - 1 - slot], 1) == 0) {
      return failure(ErrorCode::BadArgument, "a median needs at least one element, but its operand has shape %s",
                     shape_of(source.operands[0]));
    }
  }
  return {};
}

Result type(Source& source, Traits& traits) {
  Index count = 1;
  bool is_even = false;
  const Box box = reduced_box(source);
  for (int slot = 0; slot < box.rank; ++slot) {
    is_even = is_even || box[slot].length % 2 == 0;
    // Only an empty result can overflow.
    if (__builtin_mul_overflow(count, box[slot].length, &count)) count = 1;
  }
  if (is_integer(source.lane) && is_even) {
    return failure(ErrorCode::BadArgument,
                   "the median of %d integers, an even count, may lie between two; cast them to float or double first",
                   count);
  }
  traits.steps = true;
  traits.frame_bytes = 10 << 10;
  traits.cost =
      static_cast<float>(count) * (count <= most_in_network ? static_cast<float>(bytes_of(source.lane)) / 4 : 20);
  return {};
}

Reach reach(const Stage& stage, int /*operand*/, int slot) {
  return reduces(*stage.source, slot) ? Reach::all(length_on(stage.operands[0], slot)) : Reach::same_position();
}

class ShortMedians {
 public:
  explicit ShortMedians(const Piece& piece)
      : piece_(piece),
        routines_(piece.routines.table<OrderRoutines>().in_lane[index_of(piece.source.lane)]),
        reduced_(reduced_box(piece.source)),
        count_(reduced_.volume()),
        bytes_(piece.inputs[0].bytes),
        register_bytes_(piece.routines.register_bytes()) {}

  // `each` goes through the values of one result.
  void run(const Nest& results, const Nest& each) {
    const bool are_adjacent = results.cursor(0).step == bytes_ && results.cursor(1).step == bytes_;
    if (!are_adjacent || results.length[0] * bytes_ < register_bytes_) return gathered();
    if (!in_squares(results, each)) where_they_lie(results, each);
  }

 private:
  // Any 9 or 25 values that lie as a square. Results share rows if they are the rows of windows.
  [[nodiscard]] bool in_squares(const Nest& results, const Nest& each) const {
    const Index side = count_ == 9 ? 3 : 5;
    const auto find = routines_.of_squares[side / 5];
    if (count_ != side * side || find == nullptr) return false;
    Index step = each.regions[0].stride[0];
    Index pitch = each.depth == 1 ? side * step : each.regions[0].stride[1];
    const Region& to = results.regions[0];
    const Region& from = results.regions[1];
    if (from.stride[1] == step) std::swap(step, pitch);
    const Index rows = from.stride[1] == pitch ? results.length[1] : 1;
    const Index band = divide_up(rows, 2 * divide_up(rows, most_rows_of_squares)) * 2;
    results.for_each_index(rows > 1 ? 2 : 1, [&] {
      for (Index top = 0; top < rows; top += band) {
        find({{to.data + top * to.stride[1], bytes_, to.stride[1]},
              {from.data + top * pitch, step, pitch},
              results.length[0],
              std::min(band, rows - top)});
      }
    });
    return true;
  }

  void where_they_lie(const Nest& results, const Nest& each) {
    Index* offset = offsets_;
    each.for_each_index(0,
                        [&, first = each.regions[0].data] { *offset++ = bytes_between(first, each.regions[0].data); });
    results.for_each_index(1, [&] {
      routines_.of_rows({results.regions[0].data, results.regions[1].data, offsets_, count_, results.length[0], room_});
    });
  }

  // Copies the values of some results into rows, which are as long as the room allows.
  void gathered() {
    const Box& box = piece_.box;
    const Order order = piece_.stage.traits.order;
    const Index beside_network = (network_bytes / count_ - register_bytes_) & -register_bytes_;
    const Index pitch =
        std::clamp(beside_network, register_bytes_, std::min(most_gathered_bytes, whole_lines(box.volume() * bytes_)));
    std::byte* const rows = pitch == register_bytes_ ? room_ : room_ + count_ * register_bytes_;
    for (Index k = 0; k < count_; ++k) offsets_[k] = k * pitch;
    for_each_tile(box, tile_of(box, order, pitch / bytes_), order, [&](const Box& part) {
      Index size = 0;
      Lengths lengths = lengths_of(part);
      Region medians = dense(box.rank, lengths, order, piece_.source.lane, bytes_, size, highest<Index>);
      Region values = medians;
      values.data = rows;
      for (Index place = 0, stride = pitch; place < box.rank; ++place) {
        const int slot = order[static_cast<int>(place)];
        if (!reduces(piece_.source, slot)) continue;
        lengths[slot] = reduced_[slot].length;
        values.stride[slot] = std::exchange(stride, stride * lengths[slot]);
      }
      const Index length = std::max(part.volume(), register_bytes_ / bytes_);
      // Spare lanes might hold subnormals, which are slow.
      for (Index k = 0; k < count_ && length > part.volume(); ++k)
        std::fill_n(rows + k * pitch, register_bytes_, std::byte{});
      copy(piece_.routines, values, piece_.inputs[0].within(box, part), box.rank, lengths.values);
      alignas(cache_line) std::byte found[most_gathered_bytes];
      medians.data = found;
      routines_.of_rows({found, rows, offsets_, count_, length, room_});
      copy(piece_.routines, piece_.outputs[0].within(box, part), medians, part);
    });
  }

  alignas(cache_line) std::byte room_[network_bytes];
  Index offsets_[most_in_network];
  const Piece& piece_;
  const OrderRoutines::InLane& routines_;
  const Box reduced_;
  const Index count_;
  const Index bytes_;
  const Index register_bytes_;
};

// Not inlined, so that its room is not on the stack beneath a long median's.
[[gnu::noinline]] void find_short(const Piece& piece, const Nest& results, const Nest& each) {
  ShortMedians(piece).run(results, each);
}

void compute(const Piece& piece) {
  const Box reduced = reduced_box(piece.source);
  Region values = piece.inputs[0];
  values.lane = piece.source.lane;
  const Nest each(reduced, {&values, 1});
  Region regions[] = {piece.outputs[0], piece.inputs[0]};
  regions[1].data = values.data;
  const Nest results(piece.box, regions);
  if (reduced.volume() <= most_in_network && values.lane != LaneType::Wide) return find_short(piece, results, each);
  results.for_each_index(0, [&] {
    values.data = regions[1].data;
    put_long_median(regions[0].data, each, reduced.volume());
  });
}

AxisBits rigid_axes(const Source& source, AxisBits Port::* which) {
  unsigned axes = source.operands[0].*which;
  for (int slot = 0; slot < source.shape.rank; ++slot) axes &= reduces(source, slot) ? ~(1U << slot) : ~0U;
  return static_cast<AxisBits>(axes);
}

std::string name(const Source& source) { return "median of " + std::to_string(reduced_box(source).volume()); }

}  // namespace

constinit const SourceKind median_kind = {
    .shape = shape, .type = type, .reach = reach, .compute = compute, .name = name, .rigid_axes = rigid_axes};

}  // namespace weft::detail
