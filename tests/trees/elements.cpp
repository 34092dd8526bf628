#include "elements.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace trees {
namespace {

using weft::detail::Big;

template <class Visitor>
void visit_lane(LaneType lane, const Visitor& visit) {
  // In the order of LaneType.
  [&]<class... T>(T... each) {
    int index = 0;
    ((index++ == static_cast<int>(lane) ? visit(each) : void()), ...);
  }(std::uint8_t{}, std::int8_t{}, std::uint16_t{}, std::int16_t{}, std::uint32_t{}, std::int32_t{}, std::uint64_t{},
    std::int64_t{}, Big{}, float{}, double{});
}

template <class T>
using Signed = std::conditional_t<std::is_floating_point_v<T>, T, std::int64_t>;

template <class T>
double element_at(const std::byte* address) {
  T element;
  std::memcpy(&element, address, sizeof element);
  return static_cast<double>(static_cast<Signed<T>>(element));
}

template <class T>
void set_element(std::byte* address, double value) {
  const auto element = static_cast<T>(static_cast<Signed<T>>(value));
  std::memcpy(address, &element, sizeof element);
}

bool has_sign(LaneType lane) { return lane == LaneType::Wide || static_cast<int>(lane) % 2 == 1; }

}  // namespace

Index bytes_of(LaneType lane) {
  Index bytes = 0;
  visit_lane(lane, [&](auto element) { bytes = sizeof element; });
  return bytes;
}

double highest_in(LaneType lane) {
  if (bytes_of(lane) > 4) return largest_integer;
  return static_cast<double>((Index{1} << (8 * bytes_of(lane) - (has_sign(lane) ? 1 : 0))) - 1);
}

double lowest_in(LaneType lane) { return has_sign(lane) ? -highest_in(lane) - 1 : 0; }

Index size_of(const Dims& shape) {
  Index size = 1;
  for (const Index length : shape) size *= length;
  return size;
}

Dims dense_strides(const Dims& shape) {
  Dims strides = Dims::of(shape.count(), 1);
  for (Index k = shape.count() - 1; k > 0; --k) strides[k - 1] = strides[k] * shape[k];
  return strides;
}

Dims offsets_of(const Dims& shape, const Dims& strides, Index first) {
  Dims offsets = Dims::of(size_of(shape));
  if (offsets.empty()) return offsets;
  offsets[0] = first;
  for (Index k = shape.count() - 1, inner = 1; k >= 0; inner *= shape[k--]) {
    for (Index i = 1, stride = strides[k]; i < shape[k]; ++i) {
      for (Index j = 0; j < inner; ++j) offsets[i * inner + j] = offsets[j] + i * stride;
    }
  }
  return offsets;
}

void load(LaneType lane, const std::byte* from, Index step, Index count, double* to) {
  visit_lane(lane, [=]<class T>(T) {
    for (Index i = 0; i < count; ++i) to[i] = element_at<T>(from + i * step);
  });
}

void load(LaneType lane, const std::byte* from, const Dims& offsets, double* to) {
  visit_lane(lane, [&]<class T>(T) {
    for (const Index offset : offsets) *to++ = element_at<T>(from + offset);
  });
}

void store(LaneType lane, const double* from, Index count, std::byte* to) {
  visit_lane(lane, [=]<class T>(T) {
    for (Index i = 0; i < count; ++i) set_element<T>(to + i * Index{sizeof(T)}, from[i]);
  });
}

void store(LaneType lane, const double* from, const Dims& offsets, std::byte* to) {
  visit_lane(lane, [&offsets, from, to]<class T>(T) {
    const double* next = from;
    for (const Index offset : offsets) set_element<T>(to + offset, *next++);
  });
}

void narrow(LaneType lane, double* values, Index count) {
  if (lane == LaneType::F32) {
    for (Index i = 0; i < count; ++i) values[i] = static_cast<float>(values[i]);
  } else if (is_integer(lane)) {
    // A double of this size has no fraction.
    constexpr double whole = 0x1.8p52;
    const double low = lowest_in(lane);
    const double high = highest_in(lane);
    for (Index i = 0; i < count; ++i) values[i] = std::min(high, std::max(low, values[i])) + whole - whole;
  }
}

void combine(Operation operation, double* left, const double* right, Index count) {
  const auto each = [=](auto function) {
    for (Index i = 0; i < count; ++i) left[i] = function(left[i], right[i]);
  };
  switch (operation) {
    case Operation::Add:
      return each([](double a, double b) { return a + b; });
    case Operation::Subtract:
      return each([](double a, double b) { return a - b; });
    case Operation::Multiply:
      return each([](double a, double b) { return a * b; });
    case Operation::Max:
      return each([](double a, double b) { return std::max(a, b); });
    case Operation::Greater:
      return each([](double a, double b) { return static_cast<double>(a > b); });
  }
}

double sum_in_partials(const double* values, Index count) {
  constexpr Index ways = 32;
  constexpr Index block = 16384;
  double totals[ways] = {};
  for (Index start = 0; start < count; start += block) {
    double partials[ways] = {};
    for (Index i = start; i < std::min(start + block, count); ++i) partials[i % ways] += values[i];
    for (Index j = 0; j < ways; ++j) totals[j] += partials[j];
  }
  for (Index half = ways / 2; half > 0; half /= 2) {
    for (Index j = 0; j < half; ++j) totals[j] += totals[j + half];
  }
  return totals[0];
}

}  // namespace trees
