// Copies of items one by one, which gain nothing from wider registers, and so are compiled once.
#pragma once

#include <weft/runtime/pass.hpp>

namespace weft::detail::runtime {

// For items of under 64 bytes.
void move_short_items(const Cursor& to, const Cursor& from, Index length, Index rows, Index bytes);

}  // namespace weft::detail::runtime
