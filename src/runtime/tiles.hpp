// Cutting a box into tiles that fit a buffer.
#pragma once

#include <algorithm>

#include "geometry.hpp"

namespace weft::detail::runtime {

// The length of near-equal pieces of `whole`, none above `most`, and in whole vectors if they are long.
inline Index even_piece(Index whole, Index most) {
  const Index unit = most >= 2 * max_step ? max_step : 1;
  const Index pieces = divide_up(whole, most & -unit);
  return (divide_up(whole, pieces) + unit - 1) & -unit;
}

// Grows a tile from `seed`, slot by slot in `order`, while footprint(tile) stays within the budget. The footprint must
// be linear in each length, and a single element must fit. From a seed of ones, tiles follow `order` exactly.
template <class Footprint>
Axes largest_tile(const Axes& whole, const Order& order, const Axes& seed, Index budget, Footprint footprint) {
  Axes tile{};
  for (int slot = 0; slot < max_rank; ++slot) tile[slot] = std::min(seed[slot], whole[slot]);
  Index used = footprint(tile);
  for (int k = max_rank - 1; used > budget;) {
    if (tile[order[k]] == 1) {
      --k;
    } else {
      tile[order[k]] /= 2;
      used = footprint(tile);
    }
  }
  for (const int slot : order) {
    const Index start = tile[slot];
    if (start == whole[slot]) continue;
    ++tile[slot];
    const Index growth = footprint(tile) - used;
    const Index room = growth == 0 ? whole[slot] : (budget - used) / growth;
    if (room < whole[slot] - start) {
      tile[slot] = even_piece(whole[slot], start + room);
      break;
    }
    tile[slot] = whole[slot];
    used += (whole[slot] - start) * growth;
  }
  return tile;
}

inline Axes largest_tile(const Axes& whole, const Order& order, const Axes& seed, Index elements) {
  return volume(whole) <= elements ? whole : largest_tile(whole, order, seed, elements, volume);
}

// Calls visit(part, index) for each tile of a box, where `index` counts the part's start from the box's.
template <class Visitor>
void for_each_tile(const Box& box, const Axes& tile, const Order& order, Visitor visit) {
  Box part{box.begin, tile, box.step};
  Axes index{};
  for (int k = 0; k < max_rank;) {
    visit(part, index);
    for (k = 0; k < max_rank; ++k) {
      const int slot = order[k];
      if (tile[slot] == box.length[slot]) continue;
      index[slot] += part.length[slot];
      if (index[slot] == box.length[slot]) index[slot] = 0;
      part.begin[slot] = box.begin[slot] + index[slot] * box.step[slot];
      part.length[slot] = std::min(tile[slot], box.length[slot] - index[slot]);
      if (index[slot] != 0) break;
    }
  }
}

}  // namespace weft::detail::runtime
