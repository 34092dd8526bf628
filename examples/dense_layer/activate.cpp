#include "activate.hpp"

#include <weft/dispatch.hpp>

using namespace weft;

void WEFT_DISPATCH(activate, (View<qasymm8, 2> out, View<const float, 2> sums, View<const float> bias),
                   (out, sums, bias)) {
  out = clamp(sums + bias, 0.F, 6.F);
}
