#include "signals.hpp"

using namespace weft;
using namespace signals;

TEST_CASE("a Delay's taps give the past, wherever the blocks are cut") {
  Random random(3);
  constexpr Index frames = 5000;
  const auto x = drawn<i16>(2, frames, random);
  for (const Index max_delay : {0, 1, 63, 1000}) {
    for (const Index max_block : {1, 64, 700}) {
      Delay<i16, 2> line(max_delay, Shape{2, max_block});
      for (int stream = 0; stream < 2; ++stream, line.reset()) {
        Index wrong = 0;
        for (const Range block : cuts(0, frames, max_block, random)) {
          const auto compare = [&](View<const i16, 2> got, Index delay) {
            wrong += got.shape() != Shape{2, block.end - block.begin};
            for (Index i = block.begin; i < block.end; ++i) {
              for (const Index c : {0, 1}) wrong += got(c, i - block.begin) != (i < delay ? 0 : x(c, i - delay));
            }
          };
          compare(line.push(x.slice(all, block)), max_delay);
          for (const Index delay : {Index{0}, random.between(0, max_delay)}) compare(line.tap(delay), delay);
        }
        CHECK_MESSAGE(wrong == 0, "delay ", max_delay, ", block ", max_block);
      }
    }
  }
}

TEST_CASE("a Delay's block may read its taps, which then lie one block further back") {
  constexpr Index block = 48;
  constexpr Index delay = 100;
  Random random(4);
  const auto x = drawn<float>(2, 60 * block, random);
  Rows<float> expected = {row(x, 0), row(x, 1)};
  for (std::vector<float>& y : expected) {
    for (Index i = delay; i < std::ssize(y); ++i) y[i] += 0.5F * y[i - delay];
  }
  Delay<float, 2> line(delay - block, Shape{2, block});
  line.push(Tensor<float, 2>(2, block));
  Rows<float> got;
  for (Index i = 0; i < x.shape()[1]; i += block) {
    REQUIRE(line.try_push(x.slice(all, range(i, i + block)) + 0.5F * line.output()).ok());
    append(got, Tensor<float, 2>(line.tap(0)));
  }
  CHECK(got == expected);
}

TEST_CASE("a Delay names what it refuses, and stays as it was") {
  Delay<float> line(2, 3);
  const Tensor<float> x = {1, 2, 3};
  line.push(x);
  CHECK(line.try_push(Tensor<float>(4)).message() == "a block of 4 samples is longer than the Delay's limit of 3");
  CHECK(refusal([&] { return line.tap(3); }) == "a delay of 3 frames is not from 0 to the Delay's maximum of 2");
  View<const float> late;
  CHECK(line.try_tap(-1, late).code() == ErrorCode::BadArgument);
  REQUIRE(line.try_tap(1, late).ok());
  CHECK(floats(late) == std::vector<float>{0, 1, 2});
  CHECK(floats(line.push(x)) == std::vector<float>{2, 3, 1});

  CHECK(refusal([] { Delay<float>(-1, 8); }) == "a Delay's max_delay must be at least 0, not -1");
  CHECK(refusal([] { Delay<float>(PTRDIFF_MAX, 8); }).starts_with("there is not enough memory"));
}
