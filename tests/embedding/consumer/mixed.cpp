// Compiled for several instruction sets, each time with another name for ENTRY.
#include <cstdint>
#include <weft/weft.hpp>

using namespace weft;

bool ENTRY() {
  Tensor<uint8_t, 2> bytes(3, 100);
  Tensor<float, 2> reals(3, 100);
  Tensor<half, 2> halves(100, 3);
  bytes = index<1>() * 3;
  reals = sqrt(bytes * bytes * 0.25F) + exp(reals);
  halves = reals.permute(1, 0);
  // 85 values of 3x, and 15 that saturate.
  return sum(bytes) == 3 * (3 * 84 * 85 / 2 + 15 * 255) && float(halves(10, 2)) == 16.F;
}
