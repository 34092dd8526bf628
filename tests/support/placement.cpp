#include "support/placement.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace harness {
namespace {

// From the innermost outward.
std::vector<std::size_t> axis_order(std::size_t rank, Layout layout, Random& random) {
  std::vector<std::size_t> order(rank);
  std::iota(order.rbegin(), order.rend(), std::size_t{0});
  if (layout == Layout::Transposed) std::ranges::reverse(order);
  if (layout == Layout::Planar) std::ranges::rotate(order, order.begin() + 1);
  for (Index i = 1; layout == Layout::Scrambled && i < std::ssize(order); ++i) {
    std::iter_swap(order.begin() + i, order.begin() + random.between(0, i));
  }
  return order;
}

Index lowest_of(const Dims& offsets) { return offsets.empty() ? 0 : std::ranges::min(offsets); }
Index span_of(const Dims& offsets) { return offsets.empty() ? 0 : std::ranges::max(offsets) - lowest_of(offsets) + 1; }

bool differ(std::span<const std::byte> a, std::span<const std::byte> b) {
  return std::memcmp(a.data(), b.data(), a.size()) != 0;
}

bool same_real(double a, double b, bool zero_has_sign) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) && std::isnan(b);
  return a == b && (!zero_has_sign || std::signbit(a) == std::signbit(b));
}

bool matches(const exact::Number& found, const exact::Array& expected, Index i) {
  if (part_kind(expected.kind) == exact::Kind::Whole)
    return found.whole == expected[i].whole && found.whole_imag == expected[i].whole_imag;
  return same_real(found.real, expected[i].real, expected.zero_has_sign) &&
         (!is_complex(expected.kind) || same_real(found.imag, expected[i].imag, expected.zero_has_sign));
}

}  // namespace

Dims strides_for(const Dims& shape, Layout layout, Random& random) {
  const auto scrambles = [&] { return layout == Layout::Scrambled && random.one_in(3); };
  Dims strides(shape.size());
  Index extent = layout == Layout::Stepped || scrambles() ? random.between(2, 5) : 1;
  for (const std::size_t axis : axis_order(shape.size(), layout, random)) {
    const bool first = axis == 0;
    const bool last = axis + 1 == shape.size();
    if ((layout == Layout::PaddedRows && first && !last) || scrambles()) extent += random.between(1, 9);
    const bool backward =
        (layout == Layout::Mirrored && last) || (layout == Layout::UpsideDown && first) || scrambles();
    strides[axis] = backward ? -extent : extent;
    extent *= std::max<Index>(shape[axis], 1);
  }
  return strides;
}

Placement::Placement(const exact::Type& type, Dims shape, Dims strides, Guard guard)
    : type_(type),
      shape_(std::move(shape)),
      strides_(std::move(strides)),
      offsets_(exact::offsets(shape_, strides_)),
      lowest_offset_(lowest_of(offsets_)),
      memory_(static_cast<std::size_t>(span_of(offsets_) * type.bytes), guard),
      snapshot_(memory_.with_margin().begin(), memory_.with_margin().end()) {}

void Placement::write(const exact::Array& values) {
  Index i = 0;
  for (const Index offset : offsets_) type_.store(values[i++], data() + offset * type_.bytes);
  std::ranges::copy(memory_.with_margin(), snapshot_.begin());
}

exact::Array Placement::read() const {
  exact::Array values(type_.kind, shape_);
  Index i = 0;
  for (const Index offset : offsets_) values[i++] = type_.load(data() + offset * type_.bytes);
  return values;
}

bool Placement::changed() const { return differ(memory_.with_margin(), snapshot_); }

bool Placement::changed_outside_its_elements() const {
  std::vector<std::byte> expected = snapshot_;
  const Index origin = data() - memory_.with_margin().data();
  for (const Index offset : offsets_) {
    std::copy_n(data() + offset * type_.bytes, type_.bytes, expected.begin() + (origin + offset * type_.bytes));
  }
  return differ(memory_.with_margin(), expected);
}

Index first_difference(const exact::Array& found, const exact::Stored& expected) {
  for (Index i = 0; i < found.size(); ++i) {
    if (!matches(found[i], expected.low, i) && !(expected.high && matches(found[i], *expected.high, i))) return i;
  }
  return -1;
}

}  // namespace harness
