// Filters, delays and recurrences for signals that arrive in blocks.
#pragma once

#include <weft/stream/delay.hpp>
#include <weft/stream/fir.hpp>
#include <weft/stream/flush_to_zero.hpp>
#include <weft/stream/iir.hpp>
#include <weft/stream/resampler.hpp>
#include <weft/stream/scan.hpp>
