#include "vignette.hpp"

#include <weft/dispatch.hpp>

using namespace weft;

void WEFT_DISPATCH(draw_mask, (Mask & mask, float strength), (mask, strength)) {
  const auto height = static_cast<float>(mask.shape()[0]);
  const auto width = static_cast<float>(mask.shape()[1]);
  const auto y = (cast<float>(index<0>()) + 0.5F) / height - 0.5F;
  const auto x = (cast<float>(index<1>()) + 0.5F) / width - 0.5F;
  // x * x + y * y is 0 at the centre and 1/2 in the corners.
  mask.slice(all, all, 0) = (1.F - (x * x + y * y) * (2 * strength)) * 255.F;
}

void WEFT_DISPATCH(fused, (Image & out, const Image& image, const Mask& mask, float scale), (out, image, mask, scale)) {
  out = image * mask * scale;
}

void WEFT_DISPATCH(in_passes,
                   (Image & out, const Image& image, const Mask& mask, float scale, Temporaries& temporaries),
                   (out, image, mask, scale, temporaries)) {
  temporaries.product = image * mask;
  temporaries.scaled = temporaries.product * scale;
  out = temporaries.scaled;
}

std::string WEFT_DISPATCH(fused_plan, (Image & out, const Image& image, const Mask& mask, float scale),
                          (out, image, mask, scale)) {
  return explain(out, image * mask * scale);
}
