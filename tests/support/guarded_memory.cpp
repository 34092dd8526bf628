#include "support/guarded_memory.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace harness {
namespace {

constexpr std::size_t margin = 512;  // eight of the widest registers

std::multimap<std::size_t, std::byte*> spare_blocks;

std::span<std::byte> pages_between_guards(std::size_t at_least) {
  const std::size_t bytes = std::bit_ceil(std::max(at_least, page_size()));
  if (const auto spare = spare_blocks.extract(bytes)) return {spare.mapped(), bytes};
  return {map_between_guards(bytes), bytes};
}

}  // namespace

GuardedMemory::GuardedMemory(std::size_t bytes, Guard guard)
    : pages_(pages_between_guards(bytes + margin)),
      with_margin_(guard == Guard::Before ? pages_.first(bytes + margin) : pages_.last(bytes + margin)),
      data_(with_margin_.data() + (guard == Guard::Before ? 0 : margin)) {
  static unsigned char noise = 0;
  std::ranges::generate(with_margin_, [next = ++noise]() mutable { return std::byte{next += 157}; });
}

GuardedMemory::~GuardedMemory() { spare_blocks.emplace(pages_.size(), pages_.data()); }

}  // namespace harness
