// Another name for <weft/stream/fir.hpp>.
#pragma once

#include <weft/stream/fir.hpp>
