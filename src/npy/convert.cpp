#include "convert.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <type_traits>
#include <weft/core/float16.hpp>

namespace weft::detail {
namespace {

int parts_of(NpyType type) { return type.kind == 'c' ? 2 : 1; }

// Calls visit(T{}) with the type of an element, or of each part of a complex one. Returns false if there is none.
bool with_part_type(NpyType type, const auto& visit) {
  const auto among = [&](auto... parts) {
    return ((sizeof parts * static_cast<std::size_t>(parts_of(type)) == type.bytes && (visit(parts), true)) || ...);
  };
  switch (type.kind) {
    case 'b':
      return among(bool{});
    case 'i':
      return among(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{});
    case 'u':
      return among(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{});
    case 'f':
      return among(half{}, float{}, double{});
    case 'c':
      return among(float{}, double{});
    default:
      return false;
  }
}

// It holds every value of T, so going through it rounds nothing.
template <class T>
using Widest = std::conditional_t<!std::is_integral_v<T>, double,
                                  std::conditional_t<std::is_same_v<T, std::uint64_t>, T, std::int64_t>>;

template <class T>
Widest<T> widened(const std::byte* part) {
  T value;
  std::memcpy(&value, part, sizeof value);
  return static_cast<Widest<T>>(value);
}

template <class T, class Wide>
bool takes(Wide value) {
  if constexpr (std::is_integral_v<T>) {
    constexpr auto least = std::numeric_limits<T>::min();
    if constexpr (std::is_integral_v<Wide>) {
      return value >= __int128_t{least} && value <= __int128_t{std::numeric_limits<T>::max()};
    } else {
      // A power of two, which a double holds exactly.
      constexpr auto beyond = static_cast<double>(__int128_t{std::numeric_limits<T>::max()} + 1);
      return value >= static_cast<double>(least) && value < beyond &&
             static_cast<double>(static_cast<T>(value)) == value;
    }
  }
  return true;
}

// Each step is the bytes from one value to the next.
template <class T, class Wide>
std::size_t narrow_each(const Wide* values, std::byte* to, std::size_t step, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    if (!takes<T>(values[i])) return i;
    const auto value = static_cast<T>(values[i]);
    std::memcpy(to + i * step, &value, sizeof value);
  }
  return count;
}

template <class Wide>
[[gnu::noinline]] std::size_t narrow(const Wide* values, NpyType type, std::byte* to, std::size_t count) {
  with_part_type(type, [&]<class T>(T) { count = narrow_each<T>(values, to, type.bytes, count); });
  return count;
}

constexpr std::size_t batch = 512;

// One part of each of up to `batch` elements.
std::size_t convert_parts(NpyType from_type, const std::byte* from, NpyType to_type, std::byte* to, std::size_t count) {
  with_part_type(from_type, [&]<class T>(T) {
    Widest<T> values[batch];
    for (std::size_t i = 0; i < count; ++i) values[i] = widened<T>(from + i * from_type.bytes);
    count = narrow(values, to_type, to, count);
  });
  return count;
}

double imaginary_part(NpyType type, const std::byte* element) {
  return type.bytes == 8 ? widened<float>(element + 4) : widened<double>(element + 8);
}

std::size_t convert_batch(NpyType from_type, const std::byte* from, NpyType to_type, std::byte* to, std::size_t count) {
  if (from_type.kind == 'c' && to_type.kind == 'c') {
    convert_parts(from_type, from + from_type.bytes / 2, to_type, to + to_type.bytes / 2, count);
  } else if (from_type.kind == 'c') {
    for (std::size_t i = 0; i < count; ++i) {
      if (imaginary_part(from_type, from + i * from_type.bytes) != 0) count = i;
    }
  } else if (to_type.kind == 'c') {
    std::memset(to, 0, count * to_type.bytes);
  }
  return convert_parts(from_type, from, to_type, to, count);
}

template <class T>
std::string part_text(const std::byte* part) {
  const auto value = widened<T>(part);
  if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else {
    // Not to_chars, which older systems lack for floats.
    char text[32];
    for (int digits = std::numeric_limits<T>::digits10; digits <= std::numeric_limits<T>::max_digits10; ++digits) {
      static_cast<void>(std::snprintf(text, sizeof text, "%.*g", digits, value));
      if (static_cast<T>(std::strtod(text, nullptr)) == value) break;
    }
    return text;
  }
}

}  // namespace

bool has_element_for(NpyType type) {
  return with_part_type(type, [](auto) {});
}

std::size_t convert_elements(NpyType from_type, const std::byte* from, NpyType to_type, std::byte* to,
                             std::size_t count) {
  // Batches start small, since a caller may resume after each element that is refused.
  for (std::size_t done = 0, wanted = 0; done < count; done += wanted) {
    wanted = std::min({2 * wanted + 1, batch, count - done});
    const std::size_t taken =
        convert_batch(from_type, from + done * from_type.bytes, to_type, to + done * to_type.bytes, wanted);
    if (taken < wanted) return done + taken;
  }
  return count;
}

std::string element_text(NpyType type, const std::byte* element) {
  std::string text;
  with_part_type(type, [&]<class T>(T) {
    text = part_text<T>(element);
    if (type.kind != 'c') return;
    const std::string imaginary = part_text<T>(element + sizeof(T));
    text += (imaginary.starts_with('-') ? "" : "+") + imaginary + "j";
  });
  return text;
}

}  // namespace weft::detail
