#include <cstring>
#include <weft/stream/fading.hpp>

namespace weft::detail {
namespace {

template <class Bits>
void clear_faded_as(std::byte* state, const std::byte* before, Index bytes) {
  const auto magnitude = [](const std::byte* number) {
    Bits bits = 0;
    std::memcpy(&bits, number, sizeof bits);
    return static_cast<Bits>(bits & Bits{highest<SignedOf<Bits>>});
  };
  for (Index at = 0; at < bytes; at += Index{sizeof(Bits)}) {
    const Bits now = magnitude(state + at);
    if (now != 0 && now < least_normal<Bits> && now <= magnitude(before + at)) std::memset(state + at, 0, sizeof now);
  }
}

}  // namespace

void clear_faded(std::byte* state, const std::byte* before, Index bytes, Index number_bytes) noexcept {
  constexpr decltype(&clear_faded_as<u16>) by_size[] = {clear_faded_as<u16>, clear_faded_as<u32>, clear_faded_as<u64>};
  by_size[number_bytes / 4](state, before, bytes);
}

}  // namespace weft::detail
