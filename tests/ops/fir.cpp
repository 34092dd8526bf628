#include <doctest/doctest.h>

#include <vector>
#include <weft/weft.hpp>

#include "support/exact/element.hpp"
#include "support/values.hpp"

using namespace weft;

namespace {

// Small whole numbers keep float arithmetic exact, so every order of addition agrees.
template <class T>
std::vector<T> drawn(std::size_t count, int limit, harness::Random& random) {
  std::vector<T> values(count);
  for (T& value : values) {
    value = static_cast<T>(random.between(-limit - 1, limit));
    if constexpr (std::same_as<T, c64>) value.imag(static_cast<float>(random.between(-limit, limit)));
  }
  return values;
}

template <class Sample, class Tap, class Out>
void check_against_convolution(int limit) {
  harness::Random random(1);
  for (const std::size_t tap_count : {1, 2, 16, 101}) {
    for (const std::size_t decimation : {1, 2, 5, 90}) {
      INFO(tap_count, " taps, decimation ", decimation);
      const auto taps = drawn<Tap>(tap_count, limit, random);
      const auto x = drawn<Sample>(700, limit, random);
      std::vector<Out> expected;
      for (std::size_t n = 0; n < x.size(); n += decimation) {
        Out total = 0;
        for (std::size_t k = 0; k < tap_count && k <= n; ++k) total += Out(taps[k]) * Out(x[n - k]);
        expected.push_back(total);
      }

      Fir<Sample, Tap> fir(view(taps), 70, decimation);
      for (int stream = 0; stream < 2; ++stream, fir.reset()) {
        std::vector<Out> got;
        for (std::ptrdiff_t start = 0; start < std::ssize(x);) {
          const auto end = std::min(std::ssize(x), start + random.between(0, random.one_in(3) ? 2 : 70));
          const Tensor<Out> block = fir.push(view(x).slice(range(start, end)));
          REQUIRE(block.size() == fir.output_size());
          got.insert(got.end(), block.begin(), block.end());
          start = end;
        }
        CHECK(got == expected);
      }
    }
  }
}

ErrorCode refusal(View<const float> taps, std::ptrdiff_t max_block, std::ptrdiff_t decimation) {
  try {
    const Fir<float> fir(taps, max_block, decimation);
  } catch (const Error& error) {
    return error.code();
  }
  return ErrorCode::Ok;
}

}  // namespace

TEST_CASE("a Fir gives the convolution, wherever the blocks are cut") {
  check_against_convolution<i16, i16, i64>(32767);
  check_against_convolution<float, float, float>(100);
  check_against_convolution<c64, float, c64>(100);
}

TEST_CASE("a refused block leaves a Fir as it was") {
  Fir<float> fir({1, 10, 100}, 3);
  const Tensor<float> x = {1, 2};
  REQUIRE(fir.try_push(x).ok());
  CHECK(fir.try_push(Tensor<float>(4)).message() == "a block of 4 samples is longer than the Fir's limit of 3");
  CHECK(fir.try_push(x + Tensor<float>(3)).code() == ErrorCode::ShapeMismatch);
  CHECK_THROWS_AS(static_cast<void>(fir.push(Tensor<float>(4))), Error);
  static_assert(noexcept(fir.try_push(x)));

  std::vector<float> out(2);
  REQUIRE(try_assign(view(out), fir.output()).ok());
  CHECK(out == std::vector<float>{1, 12});
  view(out) = fir.push(x);
  CHECK(out == std::vector<float>{121, 212});
}

TEST_CASE("a copy of a Fir has a history of its own, and a block may read the previous output") {
  Fir<float> fir({1, 10}, 2);
  const Tensor<float> x = {1, 2};
  REQUIRE(fir.try_push(x).ok());
  Fir<float> copy = fir;
  std::vector<float> out(2);
  view(out) = fir.push(fir.output());
  CHECK(out == std::vector<float>{21, 22});
  view(out) = copy.push(x);
  CHECK(out == std::vector<float>{21, 12});
}

TEST_CASE("a Fir refuses bad arguments") {
  const Tensor<float> taps = {1, 2};
  CHECK(refusal(taps, 1, 1) == ErrorCode::Ok);
  CHECK(refusal({}, 8, 1) == ErrorCode::BadArgument);
  CHECK(refusal(taps, 0, 1) == ErrorCode::BadArgument);
  CHECK(refusal(taps, PTRDIFF_MAX, 1) == ErrorCode::BadArgument);
  CHECK(refusal(taps, 8, 0) == ErrorCode::BadArgument);
}
