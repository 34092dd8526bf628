// The operations that are not element-wise: filters, borders, resamplers and positions.
#pragma once

#include <weft/expr/sources/concat.hpp>
#include <weft/expr/sources/correlate.hpp>
#include <weft/expr/sources/cumsum.hpp>
#include <weft/expr/sources/index.hpp>
#include <weft/expr/sources/interleave.hpp>
#include <weft/expr/sources/matmul.hpp>
#include <weft/expr/sources/pad.hpp>
#include <weft/expr/sources/reindex.hpp>
#include <weft/expr/sources/resample.hpp>
#include <weft/expr/sources/reshape.hpp>
#include <weft/expr/sources/resize.hpp>
#include <weft/expr/sources/sample.hpp>
#include <weft/expr/sources/take.hpp>
