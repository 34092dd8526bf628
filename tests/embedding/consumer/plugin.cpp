#include <cstdint>
#include <weft/weft.hpp>

extern "C" [[gnu::visibility("default")]] bool amplify(std::int16_t* samples, int count, int gain) {
  const auto block = weft::view(samples, weft::Shape{count});
  return weft::try_assign(block, block * gain).ok();
}
