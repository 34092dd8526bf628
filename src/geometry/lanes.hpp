// Lane types that are known only at run time.
#pragma once

#include <cstring>
#include <weft/runtime/reduction.hpp>

namespace weft::detail::runtime {

constexpr int index_of(LaneType lane) { return static_cast<int>(lane); }
constexpr bool is_integer(LaneType lane) { return lane <= LaneType::Wide; }

constexpr Index bytes_of(LaneType lane) {
  constexpr u8 bytes[] = {1, 1, 2, 2, 4, 4, 8, 8, sizeof(Big), 4, 8, 8, 16, 0};
  return bytes[index_of(lane)];
}

// Routines take complex numbers as pairs of floats.
constexpr LaneType real_lane(LaneType lane) { return lane == LaneType::C32 ? LaneType::F32 : lane; }
constexpr Index real_parts(LaneType lane) { return lane == LaneType::C32 ? 2 : 1; }

// Of an integer lane: 0 for 8 bits, up to 4 for Wide.
constexpr int size_class(LaneType lane) { return index_of(lane) / 2; }

// Whether a value that both lanes hold has the same bytes in both.
constexpr bool same_bytes(LaneType a, LaneType b) {
  return a == b || (is_integer(a) && is_integer(b) && size_class(a) == size_class(b));
}

// The narrowest lane of at least `least_bytes` that holds a range.
constexpr LaneType lane_holding(const Interval& range, unsigned least_bytes = 1) {
  const bool negative = range.low < 0;
  const Big largest = negative ? larger(~range.low, range.high) << 1 : range.high;
  if (largest.high != 0 || largest.low >> 64 != 0) return LaneType::Wide;
  int size = __builtin_ctz(least_bytes);
  while (size < 3 && static_cast<u64>(largest) >> (8 << size) != 0) ++size;
  return static_cast<LaneType>(2 * size + (negative ? 1 : 0));
}

// Of an integer lane of up to 64 bits.
constexpr Interval values_in(LaneType lane) {
  constexpr Interval values[] = {values_of<u8>,  values_of<i8>,  values_of<u16>, values_of<i16>,
                                 values_of<u32>, values_of<i32>, values_of<u64>, values_of<i64>};
  return values[index_of(lane)];
}

constexpr bool fits_128_bits(const Interval& range) {
  if (range.low >= 0) return range.high.high == 0;
  return range.low >= Big(lowest<i128>) && range.high <= Big(highest<i128>);
}

constexpr const char* name_of(LaneType lane) {
  constexpr const char* names[] = {"uint8", "int8",     "uint16", "int16",  "uint32",  "int32",          "uint64",
                                   "int64", "192 bits", "float",  "double", "complex", "complex double", "other"};
  return names[index_of(lane)];
}

// Whether a reduction depends on the order of the values.
constexpr bool is_ordered(Reduction reduction, LaneType lane) {
  return reduction == Reduction::ArgMax || (reduction <= Reduction::Mean && lane > LaneType::Wide);
}

// Calls visitor(T{}) with the type of a real lane.
template <class Visitor>
decltype(auto) visit_lane(LaneType lane, Visitor visitor) {
  switch (lane) {
    case LaneType::U8:
      return visitor(u8{});
    case LaneType::S8:
      return visitor(i8{});
    case LaneType::U16:
      return visitor(u16{});
    case LaneType::S16:
      return visitor(i16{});
    case LaneType::U32:
      return visitor(u32{});
    case LaneType::S32:
      return visitor(i32{});
    case LaneType::U64:
      return visitor(u64{});
    case LaneType::S64:
      return visitor(i64{});
    case LaneType::Wide:
      return visitor(Big{});
    case LaneType::F32:
      return visitor(float{});
    default:
      return visitor(double{});
  }
}

template <class T>
T value_at(const std::byte* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
void put(std::byte* address, T value) {
  std::memcpy(address, &value, sizeof value);
}

// Of a real lane.
inline Number load_number(LaneType lane, const std::byte* address) {
  return visit_lane(lane, [address]<class T>(T) -> Number {
    if constexpr (Real<T>) {
      return {0, value_at<T>(address), 0};
    } else {
      return {value_at<T>(address), 0, 0};
    }
  });
}

inline void store_number(LaneType lane, std::byte* address, const Number& number) {
  if (lane == LaneType::C32) {
    put(address, static_cast<float>(number.real));
    return put(address + sizeof(float), static_cast<float>(number.imaginary));
  }
  visit_lane(lane, [&]<class T>(T) {
    if constexpr (Real<T>) {
      put(address, static_cast<T>(number.real));
    } else {
      put(address, static_cast<T>(number.integer));
    }
  });
}

}  // namespace weft::detail::runtime
