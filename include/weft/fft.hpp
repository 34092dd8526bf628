// Fourier transforms, and the streams that are built on them: Stft and Convolver.
#pragma once

#include <weft/weft.hpp>
// After weft.hpp, whose check of the platform must come first.
#include <weft/fft/convolver.hpp>
#include <weft/fft/short_transforms.hpp>
#include <weft/fft/stft.hpp>
#include <weft/fft/transforms.hpp>
