// Until evaluate.hpp includes its successor.
#pragma once

#include <weft/eval/dense_loops.hpp>
