#pragma once

#include <weft/weft.hpp>

// Adds each column's bias, clamps to [0, 6] and quantizes, in one pass.
void activate(weft::View<weft::qasymm8, 2> out, weft::View<const float, 2> sums, weft::View<const float> bias);
