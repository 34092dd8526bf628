// All of weft but ops.hpp, npy.hpp, dispatch.hpp and interop/.
#pragma once

#include <weft/core/config.hpp>
// After the check of the platform, which must come first.
#include <weft/eval.hpp>
#include <weft/eval/assign.hpp>
#include <weft/eval/compress.hpp>
#include <weft/eval/histogram.hpp>
#include <weft/eval/inspect.hpp>
#include <weft/eval/order.hpp>
#include <weft/eval/parallel.hpp>
#include <weft/eval/reduce.hpp>
#include <weft/eval/scatter.hpp>
#include <weft/expr/compound.hpp>
#include <weft/expr/custom.hpp>
#include <weft/expr/stencil.hpp>
#include <weft/print.hpp>
#include <weft/stream.hpp>
#include <weft/tensor/as_complex.hpp>
#include <weft/tensor/flip.hpp>
