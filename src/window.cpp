#include <algorithm>
#include <weft/core/element.hpp>
#include <weft/core/window.hpp>

namespace weft {
namespace {

using detail::Index;

Index share(Index length, Index part, Index parts) { return static_cast<Index>(detail::i128{length} * part / parts); }

// Whether the longest of the parts is within a sixteenth of their mean.
bool divides_well(Index length, Index parts) { return length % parts == 0 || length / parts >= 16; }

}  // namespace

std::ptrdiff_t Window::size() const noexcept {
  std::size_t product = 1;
  for (int k = 0; k < rank_; ++k) product *= static_cast<std::size_t>(std::max<Index>(end_[k] - begin_[k], 0));
  return static_cast<Index>(product);
}

Window Window::part_of(Index part, Index parts) const noexcept {
  Window box = *this;
  const auto length = [&box](int k) { return box.end_[k] - box.begin_[k]; };
  const auto keep = [&](int k, Index from, Index to) {
    box.end_[k] = box.begin_[k] + to;
    box.begin_[k] += from;
  };
  while (parts > 1 && box.size() > 0) {
    int longest = 0;
    for (int k = 0; k < rank_; ++k) {
      // Outer axes come first, since cutting them keeps rows whole.
      if (divides_well(length(k), parts)) {
        keep(k, share(length(k), part, parts), share(length(k), part + 1, parts));
        return box;
      }
      if (length(k) > length(longest)) longest = k;
    }
    // No axis will do alone: cut the longest in two, and give each side its share of the parts.
    const Index whole = length(longest);
    const Index cut = std::max<Index>(share(whole, parts / 2, parts), 1);
    const Index first_parts = std::clamp<Index>((share(2 * parts, cut, whole) + 1) / 2, 1, parts - 1);
    if (part < first_parts) {
      keep(longest, 0, cut);
      parts = first_parts;
    } else {
      keep(longest, cut, whole);
      part -= first_parts;
      parts -= first_parts;
    }
  }
  return box;
}

}  // namespace weft
