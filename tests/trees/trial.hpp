// One tree, run by the library and by the reference.
#pragma once

#include "tree.hpp"

namespace trees {

// What went wrong, or nothing. The number seeds the elements.
std::string find_fault(const Tree& tree, Index number);

}  // namespace trees
