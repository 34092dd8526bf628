// One pixel of a 3 x 3 filter, for the plain loops: from rows a, b and c, and columns left, x and right.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "harness/loops.hpp"

namespace bench {
namespace {

inline constexpr auto edge_at = [](const u8* a, const u8* b, const u8* c, Index left, Index x, Index right) {
  const auto gx = i16(a[right] - a[left] + 2 * (b[right] - b[left]) + c[right] - c[left]);
  const auto gy = i16(c[left] - a[left] + 2 * (c[x] - a[x]) + c[right] - a[right]);
  return u8(std::min<i16>(i16(std::abs(gx) + std::abs(gy)), 255));
};

inline constexpr auto median_at = [](const u8* a, const u8* b, const u8* c, Index left, Index x, Index right) {
  auto low = [](u8 p, u8 q, u8 r) { return least(p, q, r); };
  auto high = [](u8 p, u8 q, u8 r) { return most(p, q, r); };
  auto middle = [](u8 p, u8 q, u8 r) { return most(least(p, q), least(most(p, q), r)); };
  auto columns = [&](auto across, auto down) {
    return across(down(a[left], b[left], c[left]), down(a[x], b[x], c[x]), down(a[right], b[right], c[right]));
  };
  return middle(columns(high, low), columns(middle, middle), columns(low, high));
};

}  // namespace
}  // namespace bench
