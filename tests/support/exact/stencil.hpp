// Stencils, and filters whose taps are known when compiling, on Arrays.
#pragma once

#include <iterator>
#include <type_traits>
#include <utility>

#include "support/exact/along_axis.hpp"

namespace exact {

template <class Taps>
Array array_of_taps(const Taps& taps) {
  using Item = std::remove_cvref_t<decltype(taps[0])>;
  if constexpr (std::is_arithmetic_v<Item>) {
    Array row(type_of<Item>.kind, Dims{std::ssize(taps)});
    for (Index k = 0; k < row.size(); ++k)
      row[k] = type_of<Item>.load(reinterpret_cast<const std::byte*>(std::data(taps) + k));
    return row;
  } else {
    std::vector<Array> rows;
    rows.reserve(std::size(taps));
    for (const Item& row : taps) rows.push_back(array_of_taps(row));
    return permute(interleave(rows), {1, 0});
  }
}

template <const auto& Taps>
Array correlate(const Array& x, Axis axis) {
  return correlate_without_zeros(x, array_of_taps(Taps), axis);
}

template <const auto& Taps>
Array correlate(const Array& x) {
  const Array taps = array_of_taps(Taps);
  return correlate_without_zeros(x, taps, Axis(-static_cast<int>(taps.shape.size())));
}

// One length, or a height and a width.
template <Index... Lengths>
auto stencil(const Array& x, const auto& function, Axis axis = Axis(-static_cast<int>(sizeof...(Lengths)))) {
  const std::vector<Array> each = neighbours(x, {Lengths...}, axis);
  return [&]<std::size_t... K>(std::index_sequence<K...>) {
    return function(each[K]...);
  }(std::make_index_sequence<static_cast<std::size_t>((Lengths * ...))>());
}

}  // namespace exact
