// Pictures as tensors of height x width x RGB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <weft/weft.hpp>

using Image = weft::Tensor<std::uint8_t, 3>;

// stb counts bytes in an int.
inline constexpr std::ptrdiff_t max_pixels = 1 << 27;

// A PNG or JPEG, upright, with any transparency laid over white. An empty path gives a built-in test picture.
Image load_image(const std::string& path);

void save_png(const std::string& path, const Image& image);
