// Copies of single items.
#pragma once

#include <span>
#include <utility>

#include "../geometry/region.hpp"

namespace weft::detail::runtime {

// Calls use(move), where move(to, from) copies one item with as few instructions as its size allows.
void with_mover(std::size_t bytes, const auto& use) {
  const auto exactly = [&]<std::size_t Size>(std::integral_constant<std::size_t, Size> /*size*/) {
    if (bytes == Size) use([](std::byte* to, const std::byte* from) { std::memcpy(to, from, Size); });
    return bytes == Size;
  };
  const auto any_of = [&]<std::size_t... Sizes>(std::index_sequence<Sizes...>) {
    return (exactly(std::integral_constant<std::size_t, Sizes>()) || ...);
  };
  if (any_of(std::index_sequence<1, 2, 3, 4, 6, 8, 12, 16>())) return;
  use([bytes](std::byte* to, const std::byte* from) { std::memcpy(to, from, bytes); });
}

// Index i of a slot of `to` gets index positions[i] of `from`. The box gives the other slots' lengths.
void gather(const Region& to, const Region& from, const Box& box, int slot, std::span<const Index> positions);

}  // namespace weft::detail::runtime
