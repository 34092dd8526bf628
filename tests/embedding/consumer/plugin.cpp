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

// Blurs a ramp on one thread and on three, which takes a workspace and the pool, and gives a pixel of each.
extern "C" EXPORT float blur_ramp() {
  using namespace weft;
  Tensor<float, 2> ramp(600, 2000), alone, shared;
  ramp = index<0>();
  const Tensor<float> taps = {1, 2, 1};
  const auto blurred = correlate(pad(ramp * 2, 1, 1, replicate, axis<0>), taps, axis<0>);
  alone = blurred;
  set_parallel_threads(3);
  assign(shared, blurred, parallel);
  return alone(10, 0) + shared(500, 1999);
}
