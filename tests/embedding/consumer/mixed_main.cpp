#include <string_view>

#include "require.hpp"

bool sse2_is_right();
bool sse42_is_right();
bool avx_is_right();
bool avx2_is_right();
bool avx512_is_right();

int main(int argc, char** argv) {
  const std::string_view widest = argc > 1 ? argv[1] : "avx512";
  require(sse2_is_right(), "the SSE2 file is right");
  require(sse42_is_right(), "the SSE4.2 file is right");
  if (widest == "sse42") return 0;
  require(avx_is_right(), "the AVX file is right");
  require(avx2_is_right(), "the AVX2 file is right");
  if (widest == "avx512") require(avx512_is_right(), "the AVX-512 file is right");
}
