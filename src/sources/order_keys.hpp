// Keys: integers that are in the order of the values that they stand for. Both zeros have one key, and every NaN has
// the largest. A key has no more bits than its value, and that of a Big is itself.
#pragma once

#include <algorithm>

#include "../geometry/region.hpp"

namespace weft::detail::runtime {

template <class T>
inline constexpr auto top_bit = static_cast<UnsignedOf<T>>(UnsignedOf<T>{1} << (bits_of<T> - 1));

template <class T>
u64 key_of(T value) {
  using Bits = UnsignedOf<T>;
  if constexpr (Real<T>) {
    const auto bits = __builtin_bit_cast(Bits, value + T{0});
    const Bits negative = Bits{0} - (bits >> (bits_of<T> - 1));
    return __builtin_isnan(value) ? highest<Bits> : bits ^ (negative | top_bit<T>);
  } else {
    return static_cast<Bits>(static_cast<Bits>(value) ^ (is_signed<T> ? top_bit<T> : 0));
  }
}

template <class T>
T value_of_key(u64 key) {
  using Bits = UnsignedOf<T>;
  const auto bits = static_cast<Bits>(key);
  if constexpr (Real<T>) return __builtin_bit_cast(T, bits >= top_bit<T> ? bits ^ top_bit<T> : ~bits);
  return static_cast<T>(bits ^ (is_signed<T> ? top_bit<T> : 0));
}

// The keys of values that lie `step` bytes apart.
inline void find_keys(u64* keys, const std::byte* values, Index step, Index count, LaneType lane) {
  visit_lane(lane, [=]<class T>(T) {
    if constexpr (!std::same_as<T, Big>) {
      for (Index i = 0; i < count; ++i) keys[i] = key_of(value_at<T>(values + i * step));
    }
  });
}
inline void find_keys(Big* keys, const std::byte* values, Index step, Index count, LaneType /*lane*/) {
  for (Index i = 0; i < count; ++i) keys[i] = value_at<Big>(values + i * step);
}

inline void put_value_of_key(std::byte* to, u64 key, LaneType lane) {
  visit_lane(lane, [=]<class T>(T) {
    if constexpr (!std::same_as<T, Big>) put(to, value_of_key<T>(key));
  });
}
inline void put_value_of_key(std::byte* to, Big key, LaneType /*lane*/) { put(to, key); }

inline bool is_key_of_nan(Big key, LaneType lane) {
  return !is_integer(lane) && key == (lane == LaneType::F32 ? highest<u32> : highest<u64>);
}

// std::nth_element, in n log n at worst, which libc++'s does not keep to.
template <class T>
void place_nth(T* first, T* nth, T* end) {
#ifdef __GLIBCXX__
  std::nth_element(first, nth, end);
#else
  std::partial_sort(first, nth + 1, end);
#endif
}

}  // namespace weft::detail::runtime
