// From a file's element type to the one that was asked for.
#pragma once

#include <cstddef>
#include <string>
#include <weft/npy/file.hpp>

namespace weft::detail {

// Whether a Tensor can have elements of this type.
bool has_element_for(NpyType type);

// Converts elements in order, and returns how many came before the first that `to_type` cannot take. A floating type
// rounds. An integer type takes only its own values, and a real type none with an imaginary part.
std::size_t convert_elements(NpyType from_type, const std::byte* from, NpyType to_type, std::byte* to,
                             std::size_t count);

// With as many digits as tell it from its neighbours.
std::string element_text(NpyType type, const std::byte* element);

}  // namespace weft::detail
