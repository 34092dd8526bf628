// Windows aligns the stack to 16 bytes, whatever the vectors need, and musl gives a thread 128 KiB of it.
#include <doctest/doctest.h>
#include <pthread.h>

#include <algorithm>
#include <cmath>
#include <thread>
#include <weft/weft.hpp>

namespace {

// Each level leaves a constant plane as it is.
template <int Levels>
auto smoothed(const auto& x) {
  using namespace weft;
  static constexpr float taps[] = {0.25F, 0.5F, 0.25F};
  if constexpr (Levels == 0) {
    return x;
  } else {
    return smoothed<Levels - 1>(correlate(pad(x, 1, 1, reflect, axis<Levels % 2>), view(taps), axis<Levels % 2>));
  }
}

// The library's routines and maths take vectors on the stack, as does all of this file when it is not optimised.
[[gnu::noinline]] bool is_right(auto... how) {
  weft::Tensor<float, 2> in(200, 1001);
  weft::Tensor<float, 2> out(200, 1001);
  in = 3;
  weft::assign(out, smoothed<8>(weft::exp2(in)) + in, how...);
  weft::Fir<float, float, 2> through({1.F, 0.F, 0.F}, out.shape());
  const weft::Tensor<double> section = {1, 0, 0, 1, 0, 0};
  weft::Iir<float, 2> onward(section.reshape(weft::Shape{1, 6}), out.shape());
  in = onward.push(through.push(out));
  return std::ranges::count(in, 11.F) == in.size();
}

[[gnu::noinline]] bool is_right_deeper_by(std::size_t bytes) {
  asm volatile("" : : "r"(__builtin_alloca(bytes)) : "memory");
  return is_right();
}

}  // namespace

TEST_CASE("the stack may start at any multiple of 16 bytes") {
  for (const std::size_t bytes : {16U, 32U, 48U, 64U}) CHECK(is_right_deeper_by(bytes));
}

TEST_CASE("sixteen nested sources fit the stack of a new thread, and of the pool's") {
  std::thread([] {
#ifdef THREAD_STACK_BYTES
    // The linker may have asked for more, which would leave nothing to test.
    pthread_attr_t attributes;
    std::size_t bytes = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, &bytes);
    CHECK(bytes <= THREAD_STACK_BYTES + 4096);
#endif
    CHECK(is_right());
    weft::set_parallel_threads(4);
    CHECK(is_right(weft::parallel));
  }).join();
}
