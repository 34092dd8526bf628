// Every source but the reductions.
#pragma once

#include <weft/expr/sources/correlate.hpp>
#include <weft/expr/sources/index.hpp>
#include <weft/expr/sources/pad.hpp>
#include <weft/expr/sources/resample.hpp>
