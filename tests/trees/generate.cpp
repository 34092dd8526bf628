// Grows a tree from a leaf, one random operation at a time.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "support/values.hpp"
#include "tree.hpp"

namespace trees {
namespace {

// What the generator must know of a node to keep a tree exact, legal and quick.
struct Bounds {
  double value;   // the largest magnitude that it has
  double range;   // ... and that its types allow
  Index sources;  // in its description, which repeats a shared node
};

// An operation that would pass a limit is undone.
struct TooLarge {};

enum class Growth {
  Pad,
  Correlate,
  Arithmetic,
  Windows,
  Reduce,
  Cumsum,
  Rate,
  Take,
  Concat,
  Resize,
  Sample,
  Interleave,
  Reshape,
  Cut,
  Matmul,
  Median,
  Axes
};

// Each as often as it is to be chosen.
constexpr std::initializer_list<Growth> all_growths = {
    Growth::Pad,        Growth::Pad,       Growth::Pad,        Growth::Pad,        Growth::Correlate,
    Growth::Correlate,  Growth::Correlate, Growth::Arithmetic, Growth::Arithmetic, Growth::Arithmetic,
    Growth::Arithmetic, Growth::Windows,   Growth::Windows,    Growth::Reduce,     Growth::Reduce,
    Growth::Cumsum,     Growth::Rate,      Growth::Rate,       Growth::Rate,       Growth::Take,
    Growth::Concat,     Growth::Resize,    Growth::Resize,     Growth::Cut,        Growth::Cut,
    Growth::Matmul,     Growth::Median,    Growth::Axes,       Growth::Sample,     Growth::Interleave,
    Growth::Interleave, Growth::Reshape};

Dims with(Dims shape, Index axis, Index length) {
  shape[axis] = length;
  return shape;
}

LaneType computed(LaneType lane) { return is_integer(lane) ? LaneType::Wide : lane; }

// A random number is drawn only where the order of evaluation is fixed, so never twice in one call's arguments.
class Generator {
 public:
  explicit Generator(Index number) : random_(static_cast<std::uint64_t>(number) * 0xd1342543de82ef95) {}

  Tree make() {
    budget_ = choose_budget();
    choose_style();
    const bool has_long_rows = one_in(12);
    Index x = has_long_rows ? long_rows() : first_node();
    Index steps = up_to(has_long_rows ? 3 : 7);
    if (one_in(8)) --steps;
    if (!has_long_rows && one_in(40)) steps = between(7, 14);
    for (; steps > 0; --steps) {
      x = unless_too_large(x, [&] { return grown(x); });
    }
    request(x);
    return tree_;
  }

 private:
  Index between(Index low, Index high) { return random_.between(low, high); }
  bool one_in(Index count) { return random_.one_in(count); }
  // From 1, with every magnitude about as likely.
  Index up_to(Index most) {
    most = std::max<Index>(most, 1);
    const Index top = Index{1} << between(1, static_cast<Index>(std::bit_width(static_cast<std::uint64_t>(most))));
    return between(top / 2, std::min(top - 1, most));
  }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }
  Dims shuffled(Index count) {
    Dims order = Dims::of(count);
    std::iota(order.begin(), order.end(), 0);
    for (Index i = 1; i < count; ++i) std::swap(order[i], order[between(0, i)]);
    return order;
  }

  // The most elements in a node. The larger sizes outgrow the stack's buffers, the heap's, and the cache.
  Index choose_budget() {
    if (one_in(20'000)) return 6'000'000;
    if (one_in(100)) return between(200'000, 700'000);
    if (one_in(10)) return between(20'000, 130'000);
    return one_in(3) ? between(2'000, 20'000) : between(10, 2'000);
  }

  // Faults hide in long, regular runs, which a tree that has some of everything seldom makes.
  void choose_style() {
    is_dense_ = one_in(2);
    favourite_axis_ = one_of({-1, -1, 0, 0, 0, 1});
    if (one_in(3)) return;
    growths_.clear();
    for (Index count = between(1, 3); count > 0; --count) growths_.push_back(one_of(all_growths));
  }

  // It leaves room to grow.
  Index first_node() {
    const Dims shape = choose_shape(std::max<Index>(budget_ / (one_in(3) ? up_to(40) : between(1, 3)), 1));
    return one_in(16) ? polyphase(shape) : leaf(shape, choose_lane());
  }

  // Rows so long that a buffer holds about one, for a few operations that go mostly across them.
  Index long_rows() {
    const LaneType lane = one_of({LaneType::F32, LaneType::F32, LaneType::F64, LaneType::F64, LaneType::S32});
    const Index most_rows = between(10, 26);
    const Index columns = between(20'000, 70'000) / bytes_of(lane);
    budget_ = most_rows * columns;
    favourite_axis_ = 0;
    if (one_in(2)) growths_ = {Growth::Pad, Growth::Pad, Growth::Correlate, Growth::Rate};
    if (one_in(6)) return polyphase({most_rows, columns / between(1, 3)});
    return leaf({up_to(most_rows / 2), columns}, lane);
  }

  Dims choose_shape(Index size) {
    Dims shape = Dims::of(one_of({1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, one_in(4) ? 5 : 2}), 1);
    const Dims order = shuffled(shape.count());
    for (Index i = 0; i < order.count(); ++i) {
      const auto side = static_cast<Index>(std::sqrt(static_cast<double>(size)));
      Index length = i + 1 == order.count() ? size : one_in(3) ? std::min(between(2, 4), size) : up_to(2 * side);
      if (one_in(6)) length = static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(length)));
      shape[order[i]] = length = std::min(length, size);
      size /= length;
    }
    return shape;
  }

  LaneType choose_integers() {
    using enum LaneType;
    return one_of({U8, U8, U8, U8, S8, U16, S16, S16, S16, U32, S32, S32, U64, S64});
  }
  LaneType choose_lane() { return one_in(2) ? choose_integers() : one_in(4) ? LaneType::F64 : LaneType::F32; }
  // Of a leaf that may meet a node beneath a source.
  LaneType lane_like(Index x) { return is_integer(at(x).lane) ? choose_integers() : at(x).lane; }

  Layout choose_layout(const Dims& shape, LaneType lane, bool is_read, bool may_be_planes = true) {
    Layout layout{lane, dense_strides(shape), {}};
    if (is_dense_ || one_in(4) || size_of(shape) == 0) return layout;
    if (may_be_planes && shape.count() == 2 && shape[0] >= 3 && shape[0] <= 64 && one_in(2)) {
      constexpr Index slack = 9;
      for (const Index row : shuffled(shape[0]))
        layout.row_starts.push_back(row * (shape[1] + slack) + between(0, slack));
      return layout;
    }
    if (one_in(6)) {
      layout.channels = between(2, 4);
      layout.channel = between(0, layout.channels - 1);
    }
    Dims order = shuffled(shape.count());
    if (!one_in(3)) std::sort(order.rbegin(), order.rend());
    Index stride = layout.channels * (one_in(6) ? between(2, 5) : 1);
    for (const Index k : order) {
      layout.strides[k] = one_in(5) ? -stride : stride;
      if (is_read && one_in(10)) {
        // Broadcast, or the overlapping rows of a sliding window.
        if (!one_in(3)) layout.strides[k] = 0;
        continue;
      }
      stride *= shape[k];
      if (one_in(3)) stride += layout.channels * up_to(std::min<Index>(stride, 70));
    }
    return layout;
  }

  [[nodiscard]] const Node& at(Index x) const { return tree_.nodes[x]; }
  [[nodiscard]] Index length(Index x, Index axis) const { return at(x).shape[axis]; }
  Index axis_of(Index x) {
    const Index last = at(x).rank() - 1;
    return favourite_axis_ < 0 || one_in(6) ? between(0, last) : std::min(favourite_axis_, last);
  }
  // The longest that an axis may become.
  [[nodiscard]] Index room(Index x, Index axis) const {
    return std::max<Index>(budget_ / size_of(with(at(x).shape, axis, 1)), 1);
  }

  Index add(const Node& node, double value, double range) {
    Index sources = node.operands.empty() ? 0 : 1;
    for (const Index operand : node.operands) sources += bounds_[operand].sources;
    const bool exact = is_integer(node.lane) ? value < largest_integer && range < 0x1p85 : value < 1e25;
    // A repeat is cheap, and is often decimated again.
    const Index most =
        std::holds_alternative<Repeat>(node.settings) && budget_ < 1'000'000 ? 4 * budget_ : budget_ + 64;
    if (!finishing_ && (!exact || sources > 40 || node.rank() > weft::max_rank || size_of(node.shape) > most))
      throw TooLarge();
    tree_.nodes.push_back(node);
    bounds_.push_back({value, range, sources});
    return tree_.nodes.count() - 1;
  }

  Index unless_too_large(Index otherwise, const auto& grow) {
    const std::size_t count = tree_.nodes.size();
    for (int tries = 0; tries < 4; ++tries) {
      try {
        return grow();
      } catch (const TooLarge&) {
        tree_.nodes.erase(tree_.nodes.begin() + static_cast<Index>(count), tree_.nodes.end());
        bounds_.resize(count);
      }
    }
    return otherwise;
  }

  Index leaf_within(const Dims& shape, const Layout& layout, double low, double high) {
    const LaneType lane = layout.lane;
    if (is_integer(lane)) {
      low = std::max(low, lowest_in(lane));
      high = std::min(high, highest_in(lane));
    }
    const bool is_mask = lane == LaneType::U8 && high == 1;
    const double range = is_integer(lane) ? std::ldexp(1, 8 * static_cast<int>(bytes_of(lane))) : 0;
    return add({Leaf{layout, low, high}, {}, shape, lane, is_mask}, std::max(-low, high), range);
  }

  Index leaf(const Dims& shape, LaneType lane, bool may_be_planes = true) {
    const double size = !is_integer(lane) ? 4 : one_in(12) ? 1 : one_in(4) ? 100 : 0x1p34;
    return leaf_within(shape, choose_layout(shape, lane, true, may_be_planes), -size, size);
  }

  Index elementwise(Operation operation, const Dims& operands, LaneType lane) {
    Dims shape;
    Bounds all = bounds_[operands[0]];
    for (Index i = 0; i < operands.count(); ++i) {
      const Dims& other = at(operands[i]).shape;
      shape.insert(shape.begin(), static_cast<std::size_t>(std::max<Index>(other.count() - shape.count(), 0)), 1);
      for (Index k = 0; k < other.count(); ++k) {
        if (other[k] != 1) shape[shape.count() - other.count() + k] = other[k];
      }
      if (i == 0) continue;
      const Operation growth = operation == Operation::Multiply ? operation : Operation::Add;
      combine(growth, &all.value, &bounds_[operands[i]].value, 1);
      combine(growth, &all.range, &bounds_[operands[i]].range, 1);
    }
    const bool is_mask = operation == Operation::Greater;
    if (is_mask) lane = LaneType::U8;
    if (lane < LaneType::Wide) all.value = all.range = is_mask ? 1 : highest_in(lane) + 1;
    const Elementwise pass{operation, one_of({1, 4, 8, 16, 16, 32, 64}), one_of({1, 1, 1, 2, 4, 8}), one_in(2)};
    return add({pass, operands, shape, lane, is_mask}, all.value, all.range);
  }

  Index converted(Index x, LaneType lane) { return elementwise(Operation::Add, {x}, lane); }
  // Another operand of the source that reads x.
  Index like(Index x, Index other) {
    if (computed(at(other).lane) == computed(at(x).lane)) return other;
    return converted(other, is_integer(at(x).lane) ? LaneType::S16 : at(x).lane);
  }
  Index mask_of(Index x) {
    return at(x).is_mask ? x : elementwise(Operation::Greater, {x, leaf({1}, lane_like(x))}, LaneType::U8);
  }

  // A source, whose values are at most `gain` times those of its operands. As in weft, it reads planes through a pass.
  Index source(const Settings& settings, Dims operands, const Dims& shape, double gain = 1) {
    double value = 0;
    double range = 0;
    for (Index& operand : operands) {
      const Leaf* const memory = std::get_if<Leaf>(&at(operand).settings);
      if (memory != nullptr && !memory->layout.row_starts.empty())
        operand = converted(operand, computed(at(operand).lane));
      value = std::max(value, bounds_[operand].value);
      range = std::max(range, bounds_[operand].range);
    }
    return add({settings, operands, shape, computed(at(operands[0]).lane)}, value * gain, range * gain);
  }

  Index pad(Index x, Index axis, Index before, Index after) {
    const auto border = static_cast<Border>(between(0, 4));
    const Dims shape = with(at(x).shape, axis, before + length(x, axis) + after);
    Dims operands = {x};
    if (border == Border::Constant && one_in(3)) {
      const Dims colour = thinned(one_in(4) ? shape : with(shape, axis, 1));
      const Index value = one_in(4) ? reduce(x, {axis}) : leaf(colour, lane_like(x));
      operands.push_back(like(x, value));
    }
    const double fill = static_cast<double>(one_in(2) ? 0 : between(-300, 300)) / (is_integer(at(x).lane) ? 1 : 4);
    const Index padded = source(Pad{axis, before, after, border, fill}, operands, shape);
    bounds_[padded].value += 300;
    bounds_[padded].range += 300;
    return padded;
  }
  Index pad(Index x) {
    const Index axis = axis_of(x);
    const Index most = one_in(3) ? 4 : std::min(room(x, axis) - length(x, axis), 400 + 3 * length(x, axis));
    const auto width = [&](Index limit) { return one_in(2) ? between(0, std::max<Index>(limit, 0)) : up_to(limit); };
    const Index before = width(most / 2);
    const Index after = one_in(3) ? before : width(most - before);
    return pad(x, axis, before, after);
  }

  LaneType lane_of_taps(Index x) {
    using enum LaneType;
    return is_integer(at(x).lane) ? one_of({U8, S8, S16, S16, S16, S32, S32, S64})
                                  : one_of({at(x).lane, at(x).lane, F32, S16});
  }

  Index taps(const Dims& shape, const Layout& layout) {
    const double size = is_integer(layout.lane) ? one_of({1., 4., 4., 100., 30'000., 100'000.}) : 1;
    return leaf_within(shape, layout, one_in(2) ? 0 : -size, size);
  }

  Index filter(const Settings& settings, Index x, Index weights, const Dims& shape) {
    // The library bounds a polyphase filter by the taps of all its phases together.
    const Index products = size_of(at(weights).shape);
    const Index filtered = source(settings, {x}, shape, static_cast<double>(products) * bounds_[weights].value);
    tree_.nodes[filtered].operands.push_back(weights);
    return filtered;
  }

  Index correlate(Index x) {
    const Index axis = axis_of(x);
    const Index most = one_in(4) ? std::min<Index>(300, 24 * budget_ / size_of(at(x).shape)) : 9;
    const bool keeps_shape = one_in(2);
    Dims counts = Dims::of(axis + 1 < at(x).rank() && one_in(4) ? 2 : 1);
    for (Index k = 0, left = most; k < counts.count(); left = std::max<Index>(left / counts[k++], 3)) {
      counts[k] = between(1, std::max<Index>(keeps_shape ? left : std::min(left, length(x, axis + k)), 1));
      if (keeps_shape) x = pad(x, axis + k, counts[k] / 2, (counts[k] - 1) / 2);
    }
    Dims shape = at(x).shape;
    for (Index k = 0; k < counts.count(); ++k) shape[axis + k] -= counts[k] - 1;
    const Index weights = taps(counts, choose_layout(counts, lane_of_taps(x), true, false));
    return filter(Correlate{axis}, x, weights, shape);
  }

  // As a Fir makes it: of one block of integers in memory.
  Index polyphase(const Dims& outputs) {
    const bool is_audio = one_in(2);
    const Index up = is_audio ? one_of({160, 147, 320}) : between(2, 7);
    const Index down = is_audio || one_in(8) ? one_of({160, 147, 147, 441}) : between(1, 7);
    const Polyphase phases{up, down, up_to(40), between(0, down - 1)};
    const Index wanted = std::min(outputs.back() * down / up, outputs.back());
    const Index frames = std::max(wanted, down / up + 1);
    Dims shape = {phases.width - 1 + frames};
    if (outputs.count() > 1) shape.insert(shape.begin(), std::min<Index>(size_of(outputs) / outputs.back(), 40));
    budget_ = std::max({budget_, size_of(shape) * (up / down + 1), up * phases.width});
    const bool in_shorts = !one_in(3);
    const Index x = leaf(shape, in_shorts ? LaneType::S16 : one_of({LaneType::U8, LaneType::S8, LaneType::S16}), false);
    const Dims count = {(one_in(4) ? between(1, up) : up) * phases.width};
    const Index weights = taps(count, {in_shorts ? LaneType::S16 : lane_of_taps(x), {1}, {}});
    shape.back() = (frames * up - phases.first - 1) / down + 1;
    return filter(phases, x, weights, shape);
  }

  Index change_rate(Index x, Index axis) {
    const Index n = length(x, axis);
    const bool both = one_in(2);
    const bool rises = both || one_in(2);
    Index up = 1;
    if (rises) {
      up = between(1, both ? 12 : std::clamp<Index>(room(x, axis) / n, 2, one_in(8) ? 200 : 12));
      x = source(Repeat{axis, up}, {x}, with(at(x).shape, axis, n * up));
      if (!both) return x;
    }
    const Index down = one_in(8) ? up_to(n * up + 2) : between(1, 12);
    return source(Decimate{axis, down}, {x}, with(at(x).shape, axis, (n * up + down - 1) / down));
  }

  Index slice(Index x, Index axis, Index count) {
    const Index n = length(x, axis);
    const Index step = count > 1 && one_in(3) ? between(1, (n - 1) / (count - 1)) : 1;
    const Index reach = count == 0 ? 0 : (count - 1) * step + 1;
    const Index begin = between(0, n - reach);
    return source(Slice{axis, begin, begin + reach, step}, {x}, with(at(x).shape, axis, count));
  }

  Index pick(Index x, Index axis) {
    if (at(x).rank() == 1) return x;
    Dims shape = at(x).shape;
    shape.erase(shape.begin() + axis);
    return source(Pick{axis, between(0, length(x, axis) - 1)}, {x}, shape);
  }

  Index new_axis(Index x) {
    const Index axis = between(0, at(x).rank());
    Dims shape = at(x).shape;
    shape.insert(shape.begin() + axis, 1);
    return source(NewAxis{axis}, {x}, shape);
  }

  Index permute(Index x) {
    const Dims order = shuffled(at(x).rank());
    Dims shape;
    for (const Index k : order) shape.push_back(length(x, k));
    return source(Permute{order}, {x}, shape);
  }

  Index reduce(Index x, const Dims& axes) {
    const auto reduction = static_cast<Reduction>(one_of({0, 0, 0, 1, 1, 2, 3, 3, axes.count() == 1 ? 4 : 0, 5, 6}));
    if (reduction >= Reduction::Any) x = mask_of(x);
    Dims shape = at(x).shape;
    for (const Index axis : axes) shape[axis] = 1;
    const auto count = static_cast<double>(size_of(at(x).shape)) / static_cast<double>(size_of(shape));
    const bool counts = reduction <= Reduction::Mean || reduction == Reduction::ArgMax;
    const Index reduced = source(Reduce{reduction, axes, !one_in(4)}, {x}, shape, counts ? count : 1);
    Node& node = tree_.nodes[reduced];
    if (reduction == Reduction::Mean && is_integer(node.lane)) node.lane = LaneType::F64;
    if (reduction == Reduction::ArgMax) {
      node.lane = LaneType::Wide;
      bounds_[reduced].value = bounds_[reduced].range = count;
    }
    node.is_mask = reduction >= Reduction::Any;
    return reduced;
  }
  Index reduce(Index x) {
    Dims axes = shuffled(at(x).rank());
    axes.resize(static_cast<std::size_t>(one_in(4) ? between(1, axes.count()) : 1));
    std::ranges::sort(axes);
    return reduce(x, axes);
  }

  Index windows(Index x) {
    const Index axis = axis_of(x);
    const Index size = up_to(std::min<Index>(length(x, axis), one_in(3) ? 200 : 7));
    const Index step = one_in(2) ? 1 : one_in(2) ? size : up_to(3 * size);
    Dims shape = with(at(x).shape, axis, (length(x, axis) - size) / step + 1);
    shape.push_back(size);
    const Index each = source(Windows{axis, size, step}, {x}, shape);
    if (one_in(4)) return each;
    const Index last = shape.count() - 1;
    return pick(reduce(one_in(4) ? arithmetic(each) : each, {last}), last);
  }

  // The node is either operand.
  Index matmul(Index x) {
    if (at(x).rank() == 1) x = new_axis(x);
    const Index last = at(x).rank() - 1;
    const bool is_left = !one_in(3);
    const Index along = is_left ? last : last - 1;
    const Index depth = length(x, along);
    const Index count = up_to(std::min({room(x, along), 8 * budget_ / size_of(at(x).shape), Index{150}}));
    Dims shape = with(at(x).shape, along, count);
    Dims other_shape = with(shape, is_left ? last - 1 : last, depth);
    if (one_in(2)) other_shape.erase(other_shape.begin(), other_shape.end() - 2);
    const Index other = like(x, partner(x, other_shape));
    const Bounds a = bounds_[x];
    const Bounds b = bounds_[other];
    const auto products = static_cast<double>(depth);
    if (a.range * b.range * products > 0x1p84) throw TooLarge();
    const Index product =
        source(Matmul{}, is_left ? Dims{x, other} : Dims{other, x}, shape, std::min(a.value, b.value) * products);
    bounds_[product].range = a.range * b.range * products;
    return product;
  }

  Index median(Index x) {
    Dims axes = {axis_of(x)};
    const Index side = one_of({3, 5});
    if (at(x).rank() > 1 && std::min(length(x, 0), length(x, 1)) >= side && one_in(2)) {
      axes = {at(x).rank(), at(x).rank() + 1};
      for (const Index axis : {0, 1}) {
        Dims shape = with(at(x).shape, axis, length(x, axis) - side + 1);
        shape.push_back(side);
        x = source(Windows{axis, side, 1}, {x}, shape);
      }
    } else if (is_integer(at(x).lane) && length(x, axes[0]) % 2 == 0) {
      x = slice(x, axes[0], length(x, axes[0]) - 1);
    }
    Dims shape = at(x).shape;
    for (const Index axis : axes) shape[axis] = 1;
    return source(Median{axes}, {x}, shape);
  }

  Index take(Index x) {
    const Index axis = axis_of(x);
    const Dims count = {one_in(2) ? up_to(room(x, axis)) : length(x, axis)};
    const Layout layout = choose_layout(count, choose_integers(), true);
    Index positions = leaf_within(count, layout, -2, static_cast<double>(length(x, axis) + 1));
    if (one_in(3)) positions = elementwise(Operation::Max, {positions, position(count, 0)}, LaneType::Wide);
    if (one_in(5)) positions = source(Flip{0}, {positions}, count);
    const Index taken = source(Take{axis}, {x}, with(at(x).shape, axis, count[0]));
    tree_.nodes[taken].operands.push_back(positions);
    bounds_[taken].sources += bounds_[positions].sources;
    return taken;
  }

  Index concat(Index x) {
    const Index axis = axis_of(x);
    Dims operands = {x};
    Dims shape = at(x).shape;
    for (Index more = between(1, 3); more > 0; --more) {
      const Index count = one_in(15) ? 0 : one_in(3) ? length(x, axis) : up_to(room(x, axis) - shape[axis]);
      const Dims part = with(shape, axis, count);
      const Index other = like(x, count == 0 ? leaf(part, lane_like(x)) : partner(x, part));
      operands.insert(operands.begin() + between(0, operands.count()), other);
      shape[axis] += count;
    }
    return source(Concat{axis}, operands, shape);
  }

  Index resize(Index x) {
    Resize settings{shuffled(at(x).rank()), static_cast<Interpolation>(between(0, 3))};
    if (one_in(2)) std::ranges::sort(settings.axes);
    settings.axes.resize(static_cast<std::size_t>(between(1, std::min<Index>(at(x).rank(), 3))));
    std::ranges::sort(settings.axes);
    Dims shape = at(x).shape;
    for (const Index k : settings.axes) {
      const Index most = std::max<Index>(budget_ / size_of(with(shape, k, 1)), 1);
      if (!one_in(6)) shape[k] = one_in(3) ? up_to(most) : between(1, std::min(most, 2 * shape[k]));
    }
    return source(settings, {x}, shape, settings.interpolation == Interpolation::Cubic ? 2 : 1);
  }

  Index sample(Index x) {
    using enum Interpolation;
    const Index count = between(1, std::min<Index>(at(x).rank(), 3));
    const Sample settings{count, one_of({Nearest, Linear, Linear, Cubic}),
                          static_cast<Border>(one_of({0, 1, 1, 2, 3, 4})), 2.5};
    const Dims items(at(x).shape.begin() + count, at(x).shape.end());
    Dims shape = choose_shape(up_to(budget_ / size_of(items) / (settings.interpolation == Cubic ? count * count : 1)));
    Dims operands = {x};
    const double margin = one_in(2) ? 0 : one_in(2) ? 2 : 3 * static_cast<double>(length(x, 0));
    for (Index k = 0; k < count; ++k) {
      const Dims own = k > 0 && one_in(3) ? thinned(shape) : shape;
      const Layout layout = choose_layout(own, one_in(4) ? LaneType::F64 : LaneType::F32, true);
      const Index coordinate = leaf_within(own, layout, -margin, static_cast<double>(length(x, k) - 1) + margin);
      operands.push_back(one_in(2) ? coordinate : converted(coordinate, layout.lane));
    }
    while (shape.count() < count) shape.insert(shape.begin(), 1);
    shape.insert(shape.end(), items.begin(), items.end());
    if (shape.count() > weft::max_rank) throw TooLarge();
    const LaneType lane = std::max(at(x).lane, LaneType::F32);
    if (settings.border == Border::Constant && one_in(2)) operands.push_back(broadcast_leaf(shape, lane));
    const Index sampled = source(settings, operands, shape, 4);
    tree_.nodes[sampled].lane = lane;
    return sampled;
  }

  Index interleave(Index x) {
    const Dims each = at(x).shape;
    Interleave turns = {Dims::of(each.count(), 1), Dims::of(each.count(), 0)};
    Dims shape = each;
    const Index stacked = one_in(2) ? -1 : one_in(2) ? each.count() : between(0, each.count());
    for (Index k = 0; k < each.count(); ++k) {
      if (one_in(2) && size_of(turns.counts) <= 2) shape[k] *= turns.counts[k] = one_of({2, 2, 2, 3, 4, 5});
    }
    if (stacked >= 0) {
      const Index count = between(1, std::min<Index>(12 / size_of(turns.counts), 8));
      shape.insert(shape.begin() + stacked, count);
      turns.counts.insert(turns.counts.begin() + stacked, count);
      turns.is_new.insert(turns.is_new.begin() + stacked, 1);
    }
    if (size_of(shape) > budget_) throw TooLarge();
    Dims operands = {x};
    while (operands.count() < size_of(turns.counts)) {
      const Index other = like(x, one_in(2) ? leaf(each, lane_like(x)) : partner(x, each));
      operands.insert(operands.begin() + between(0, operands.count()), other);
    }
    return source(turns, operands, shape);
  }

  // Deals out the factors of its lengths: mostly in their order, which leaves some axes as they are.
  Index reshape(Index x) {
    Dims shape = {1};
    for (Index left : Dims(at(x).shape)) {
      for (Index factor = 2; left > 1; factor += left % factor == 0 ? 0 : 1) {
        if (factor * factor > left) factor = left;
        if (left % factor != 0) continue;
        if (one_in(6)) shape.push_back(1);
        shape[one_in(8) ? between(0, shape.count() - 1) : shape.count() - 1] *= factor;
        left /= factor;
      }
      if (one_in(3)) shape.push_back(1);
    }
    return source(Reshape{}, {x}, shape);
  }

  // For a pass of this shape. An index of length 1 would not broadcast, so a leaf stands in for that.
  Index position(const Dims& shape, Index axis) {
    if (shape[axis] == 1) return leaf({1}, LaneType::U8);
    const auto most = static_cast<double>(shape[axis]);
    return add({Position{axis}, {}, with(Dims::of(shape.count(), 1), axis, shape[axis]), LaneType::Wide}, most, most);
  }

  Index fitted(Index x, const Dims& shape) {
    for (Index k = 0; k < shape.count(); ++k) {
      if (length(x, k) > shape[k]) x = slice(x, k, shape[k]);
    }
    for (Index k = 0; k < shape.count(); ++k) {
      if (length(x, k) == shape[k]) continue;
      const Index before = between(0, shape[k] - length(x, k));
      x = pad(x, k, before, shape[k] - length(x, k) - before);
    }
    return x;
  }

  // A node of a shape: a new leaf, or something made of an earlier node, which is then shared.
  Index partner(Index x, const Dims& shape) {
    Index other = one_in(2) ? x : between(0, x);
    const bool usable = size_of(at(other).shape) > 0 && !std::holds_alternative<Position>(at(other).settings);
    if (!usable || one_in(3)) other = leaf(shape, lane_like(x));
    if (one_in(3)) other = grown(other);
    return at(other).rank() == shape.count() ? fitted(other, shape) : leaf(shape, lane_like(x));
  }

  // A shape that broadcasts to another.
  Dims thinned(Dims shape) {
    for (Index& each : shape) each = one_in(2) ? 1 : each;
    shape.erase(shape.begin(), shape.begin() + (one_in(2) ? between(0, shape.count() - 1) : 0));
    return shape;
  }

  Index broadcast_leaf(const Dims& shape, LaneType lane) { return leaf(thinned(shape), lane); }

  Index arithmetic(Index x) {
    const Dims shape = at(x).shape;
    Dims operands = {x};
    for (Index more = one_in(30) ? 7 : one_in(4) ? 2 : 1; more > 0; --more) {
      const Index other = one_in(5)    ? reduce(x)
                          : one_in(10) ? position(shape, axis_of(x))
                          : one_in(2)  ? broadcast_leaf(shape, lane_like(x))
                                       : partner(x, shape);
      operands.insert(operands.begin() + between(0, operands.count()), other);
    }
    LaneType lane = LaneType::Wide;
    for (const Index operand : operands) lane = std::max(lane, at(operand).lane);
    if (one_in(8)) lane = one_of({LaneType::F32, LaneType::F64, LaneType::U8, LaneType::S16, LaneType::S32});
    using enum Operation;
    return elementwise(one_of({Add, Add, Subtract, Subtract, Multiply, Max, one_in(3) ? Greater : Add}), operands,
                       lane);
  }

  Index grown(Index x) {
    const Dims shape = at(x).shape;
    const Index axis = axis_of(x);
    const Index n = shape[axis];
    switch (growths_[between(0, growths_.count() - 1)]) {
      case Growth::Pad:
        return pad(x);
      case Growth::Correlate:
        return correlate(x);
      case Growth::Arithmetic:
        return arithmetic(x);
      case Growth::Windows:
        return windows(x);
      case Growth::Reduce:
        return one_in(3) ? pick(reduce(x, {axis}), axis) : reduce(x);
      case Growth::Cumsum:
        return source(Cumsum{axis}, {x}, shape, static_cast<double>(n));
      case Growth::Rate:
        return change_rate(x, axis);
      case Growth::Take:
        return take(x);
      case Growth::Concat:
        return concat(x);
      case Growth::Resize:
        return resize(x);
      case Growth::Sample:
        return sample(x);
      case Growth::Interleave:
        return interleave(x);
      case Growth::Reshape:
        return reshape(x);
      case Growth::Cut:
        return one_in(2) ? slice(x, axis, between(1, n)) : source(Flip{axis}, {x}, shape);
      case Growth::Matmul:
        return matmul(x);
      case Growth::Median:
        return median(x);
      case Growth::Axes:
        break;
    }
    return one_in(2) ? permute(x) : one_in(2) ? pick(x, axis) : new_axis(x);
  }

  // The root: a pass that is already there, or else one that copies.
  void end_with(Index x) {
    finishing_ = true;
    if (x + 1 < tree_.nodes.count() || !std::holds_alternative<Elementwise>(at(x).settings))
      converted(x, computed(at(x).lane));
    tree_.shape = tree_.nodes.back().shape;
  }

  void request_reduction(Index x) {
    const auto count = static_cast<double>(size_of(at(x).shape));
    tree_.reduction = static_cast<Reduction>(one_of({0, 0, 0, 1, 1, 2, 3, 4, 5, 6}));
    const bool integers = is_integer(at(x).lane);
    if (integers && bounds_[x].value * count >= largest_integer) tree_.reduction = Reduction::Max;
    tree_.form = integers && tree_.reduction == Reduction::Sum ? Form::IntegerSum : Form::Reduce;
    if (integers && one_in(5)) {
      tree_.form = Form::Histogram;
      tree_.bins = up_to(2000);
      tree_.may_allocate = true;
    }
    finishing_ = true;
    if (tree_.form == Form::Histogram && bounds_[x].range > 0x1p62) x = converted(x, LaneType::S64);
    end_with(tree_.form == Form::Reduce && tree_.reduction >= Reduction::Any ? mask_of(x) : x);
  }

  // Mostly one that holds every value, since saturation would hide a wrong one.
  LaneType lane_of_destination(Index x) {
    using enum LaneType;
    if (!is_integer(at(x).lane)) return one_in(10) ? one_of({S16, S32, F32, F64}) : at(x).lane;
    if (one_in(6)) return choose_lane();
    if (at(x).lane < Wide) return at(x).lane;
    return bounds_[x].value < 0x1p15 && one_in(2) ? S16 : bounds_[x].value < 0x1p31 && !one_in(4) ? S32 : S64;
  }

  // Makes a leaf the destination too: a new one that the root adds, or the first, which sources may read.
  Index request_in_place(Index x) {
    const bool is_new = one_in(2) || at(x).rank() != at(0).rank();
    Index shared = 0;
    if (is_new) {
      const Dims shape = at(x).shape;
      shared = leaf_within(shape, choose_layout(shape, lane_of_destination(x), false), -100, 100);
      x = elementwise(Operation::Add, {shared, x}, std::max({LaneType::Wide, at(x).lane, at(shared).lane}));
    } else {
      x = fitted(x, Dims(at(0).shape));
      Layout& layout = std::get<Leaf>(tree_.nodes[0].settings).layout;
      if (layout.row_starts.empty()) layout = choose_layout(at(0).shape, layout.lane, false, false);
    }
    const Layout& layout = std::get<Leaf>(at(shared).settings).layout;
    const bool flips = layout.row_starts.empty() && one_in(5);
    tree_.destinations.push_back({layout, shared, flips ? axis_of(x) : -1});
    return x;
  }

  void request_window() {
    const bool is_whole = tree_.form == Form::Windows && one_in(2);
    for (const Index n : tree_.shape) {
      const bool cuts = !is_whole && !one_in(3);
      const Index begin = cuts ? between(0, n / 2) : 0;
      tree_.window.push_back({begin, cuts ? between(begin, n) : n});
    }
    if (tree_.form == Form::Windows) tree_.parts = between(1, 5);
  }

  void request(Index x) {
    tree_.may_allocate = one_in(2);
    if (one_in(8)) return request_reduction(x);
    using enum Form;
    tree_.form = one_of({Assign, Assign, Assign, Assign, Assign, Assign, Assign, Assign, Assign, Windows, Windows,
                         Windows, Unsized, Bands, Parallel, Executor, Executor});
    if (tree_.form != Assign && tree_.form != Windows && tree_.form != Bands) tree_.may_allocate = true;
    tree_.lends_scratch = !tree_.may_allocate && tree_.form != Bands && one_in(2);
    const bool is_given = tree_.form != Unsized && tree_.form != Bands;
    if (is_given && one_in(7)) {
      x = unless_too_large(x, [&] { return request_in_place(x); });
    } else if (one_in(100)) {
      x = unless_too_large(x, [&] { return slice(x, axis_of(x), 0); });
    }
    end_with(x);
    if (tree_.destinations.empty()) {
      for (Index& n : tree_.shape) {
        if (n == 1 && tree_.form != Unsized && !counts_positions() && one_in(3))
          n = up_to(budget_ / std::max<Index>(size_of(tree_.shape), 1));
      }
    }
    if (tree_.form == Windows) request_window();
    for (const Index count = is_given && one_in(10) ? 2 : 1; tree_.destinations.count() < count;) {
      const LaneType lane = lane_of_destination(x);
      const Dims& shape = tree_.shape;
      tree_.destinations.push_back({tree_.form == Unsized ? Layout{lane, dense_strides(shape), {}}
                                                          : choose_layout(shape, lane, false, is_given)});
    }
  }

  // Then the root's values would change with the destination's shape.
  [[nodiscard]] bool counts_positions() const {
    return std::ranges::any_of(tree_.nodes.back().operands,
                               [&](Index operand) { return std::holds_alternative<Position>(at(operand).settings); });
  }

  harness::Random random_;
  Tree tree_;
  List<Bounds> bounds_;
  Index budget_ = 0;
  List<Growth> growths_ = all_growths;
  Index favourite_axis_ = -1;
  bool is_dense_ = false;   // whether all memory is
  bool finishing_ = false;  // the last passes cannot be undone, and do not grow
};

}  // namespace

Tree generate(Index number) { return Generator(number).make(); }

}  // namespace trees
