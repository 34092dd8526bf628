#pragma once

#include <cstdint>
#include <weft/weft.hpp>

void brighten(weft::View<uint8_t, 2> image, float gain);

// The width of the vectors that the chosen copy was compiled for.
int vector_bits() noexcept;
