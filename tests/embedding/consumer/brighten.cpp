#include "brighten.hpp"

#include <weft/dispatch.hpp>

void WEFT_DISPATCH(brighten, (weft::View<uint8_t, 2> image, float gain), (image, gain)) { image = image * gain; }

int WEFT_DISPATCH(vector_bits, () noexcept, ()) {
#if defined(__AVX512F__)
  return 512;
#elif defined(__AVX2__)
  return 256;
#else
  return 128;
#endif
}
