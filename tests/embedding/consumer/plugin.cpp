#include <cstdint>
#include <weft/weft.hpp>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT [[gnu::visibility("default")]]
#endif

extern "C" EXPORT bool amplify(std::int16_t* samples, int count, int gain) {
  const auto block = weft::view(samples, weft::Shape{count});
  return weft::try_assign(block, block * gain).ok();
}
