// Which way up a picture is. Cameras store the sensor's rows as they are, and say in an EXIF tag how to turn them.
#pragma once

#include <cstdint>
#include <string>
#include <weft/tensor/view.hpp>

// The pixels that were read from a JPEG or PNG file, as a viewer would show them.
weft::View<const std::uint8_t, 3> upright(weft::View<const std::uint8_t, 3> pixels, const std::string& path);
