// `long` has 32 bits on Windows, and int64_t is `long long` there and on macOS. <windows.h> may come first.
#ifdef _WIN32
#include <windows.h>
#endif

#include <limits>
#include <weft/npy.hpp>
#include <weft/ops.hpp>
#include <weft/stream.hpp>
#include <weft/weft.hpp>

#include "support/expect.hpp"

TEST_CASE_TEMPLATE("each of the language's long integers is an element and a scalar", T, long, unsigned long, long long,
                   unsigned long long) {
  constexpr T most = std::numeric_limits<T>::max();
  const weft::Tensor<T> x = {3, most / 2 + 1, 7};
  weft::Tensor<T> out;
  out = x * T{2};
  CHECK(out(0) == 6);
  CHECK(out(1) == most);
  out = weft::cast<T>(x.slice(weft::range(T{0}, T{3})) * 4 + 5, weft::wrap);
  CHECK(out(0) == 17);
  CHECK(out(1) == 5);
  CHECK(weft::reduce_max(x) == most / 2 + 1);
}

TEST_CASE("a shape holds more elements than a 32-bit long counts") {
  const unsigned char one = 1;
  const auto huge = weft::view(&one, weft::Shape{1LL << 33, 3L}, weft::Strides{0, 0});
  CHECK(huge.size() == 3LL << 33);
  harness::expect(huge.slice((1LL << 33) - 1), {1, 1, 1});
  weft::Tensor<int, 2> out(2, 3);
  harness::expect_failure(weft::try_assign(out, huge), weft::ErrorCode::ShapeMismatch, {"8589934592"});
}
