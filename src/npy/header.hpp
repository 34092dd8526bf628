// The text at the start of a .npy file, such as {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>
#include <weft/npy/file.hpp>

namespace weft::detail {

// Then come two bytes of version, and the header's length: two bytes in version 1, and four in 2 and 3.
inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  NpyType type;           // empty unless a Tensor can have it
  std::string type_name;  // for messages
  bool big_endian = false;
  bool column_major = false;
  std::vector<std::int64_t> shape;
};

// Returns what is wrong with the text, or nothing.
std::string parse_npy_header(std::string_view text, NpyHeader& header);

// All that precedes the elements, in format version 1.
std::string npy_preamble(const NpyHeader& header);

// As NumPy prints them: float32, and (2, 3).
std::string npy_type_name(NpyType type);
std::string npy_shape_text(const std::vector<std::int64_t>& shape);

}  // namespace weft::detail
