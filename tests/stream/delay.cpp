#include <cmath>
#include <limits>

#include "signals.hpp"

using namespace weft;
using namespace signals;

namespace {

// Frame i of a channel, `wanted` frames late.
template <class Out>
Out between(const auto& sample, Index i, double wanted, Index longest, Interpolation interpolation) {
  const double delay = std::isnan(wanted) ? 0 : std::clamp(wanted, 0., static_cast<double>(longest));
  const auto late = [&](double by) -> Out {
    const Index at = i - std::clamp<Index>(static_cast<Index>(by), 0, longest);
    return at < 0 ? Out() : static_cast<Out>(sample(at));
  };
  if (interpolation == Interpolation::Nearest) return late(std::floor(delay + .5));
  const double n = std::floor(delay);
  const double t = delay - n;
  if (interpolation == Interpolation::Linear) return late(n) * (1 - t) + late(n + 1) * t;
  return (late(n - 1) * (-t * (1 - t) * (1 - t)) + late(n) * (2 - 5 * t * t + 3 * t * t * t) +
          late(n + 1) * (t + 4 * t * t - 3 * t * t * t) + late(n + 2) * (t * t * (t - 1))) /
         2.;
}

// Exact is a type that holds T's values, and Result that of the tap.
template <class T, class Result, class Exact, class Delays>
void check_interpolated_taps(double tolerance) {
  Random random(6);
  constexpr Index frames = 900;
  const auto x = drawn<T>(2, frames, random);
  constexpr Delays infinity = std::numeric_limits<Delays>::infinity();
  for (const Index longest : {0, 1, 2, 300}) {
    auto delays = drawn<Delays>(2, frames, random);
    const auto most = static_cast<Delays>(longest);
    const Delays special[] = {NAN, infinity, -infinity, 1e30F, -1e30F, -0.F, .5F, 1, most, most - .5F, most - 1.5F};
    for (Delays& d : delays)
      d = random.one_in(3) ? special[random.between(0, 10)] : (d * Delays{.6F} + Delays{.5}) * most;
    for (const auto interpolation : {Interpolation::Nearest, Interpolation::Linear, Interpolation::Cubic}) {
      INFO("up to ", longest, ", interpolation ", static_cast<int>(interpolation));
      Delay<T, 2> line(longest, Shape{2, 70});
      Rows<Result> got[2];
      for (Rows<Result>& rows : got) {
        line.reset();
        for (const Range block : cuts(0, frames, 70, random)) {
          line.push(x.slice(all, block));
          append(rows, Tensor<Result, 2>(line.tap(delays.slice(all, block), interpolation)));
        }
      }
      CHECK(got[0] == got[1]);
      Index wrong = 0;
      for (Index k = 0; k < 2 * frames; ++k) {
        const Index c = k / frames;
        const auto expected = between<Exact>([&](Index at) { return x(c, at); }, k % frames, delays(c, k % frames),
                                             longest, interpolation);
        wrong += !(std::abs(static_cast<Exact>(got[0][c][k % frames]) - expected) <= tolerance);
      }
      CHECK(wrong == 0);
    }
  }
}

}  // namespace

TEST_CASE("a Delay's taps and recent frames give the past, wherever the blocks are cut") {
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
          // Now and then, so that the line has more than a block to catch up on.
          if (!random.one_in(3)) continue;
          const Index before = random.one_in(2) ? max_delay : random.between(0, max_delay);
          const auto recent = line.recent(before);
          wrong += recent.shape() != Shape{2, before + block.end - block.begin};
          for (Index i = block.begin - before; i < block.end; ++i) {
            for (const Index c : {0, 1}) wrong += recent(c, i - block.begin + before) != (i < 0 ? 0 : x(c, i));
          }
        }
        CHECK_MESSAGE(wrong == 0, "delay ", max_delay, ", block ", max_block);
      }
    }
  }
}

TEST_CASE("a Delay feeds back what lies ahead, in blocks of any length up to the delay") {
  Random random(4);
  const auto x = drawn<float>(2, 3000, random);
  for (const Index delay : {1, 48, 700}) {
    Rows<float> expected = {row(x, 0), row(x, 1)};
    for (std::vector<float>& y : expected) {
      for (Index i = delay; i < std::ssize(y); ++i) y[i] += 0.5F * y[i - delay];
    }
    Delay<float, 2> line(delay, Shape{2, 100});
    Rows<float> got;
    for (const Range block : cuts(0, 3000, std::min<Index>(delay, 100), random)) {
      REQUIRE(line.try_push(x.slice(all, block) + 0.5F * line.ahead(delay, block.end - block.begin)).ok());
      append(got, Tensor<float, 2>(line.tap(0)));
    }
    CHECK(got == expected);
  }
}

TEST_CASE("a Delay's block may read the taps of the block before") {
  Delay<float, 2> line(1, Shape{2, 2});
  line.push(Tensor<float, 2>(2, 2) + Tensor<float>{2, 4});
  REQUIRE(line.try_push(line.output() + line.tap(0.5F, Interpolation::Linear)).ok());
  CHECK(floats(line.tap(0).slice(1)) == std::vector<float>{1, 5});
}

TEST_CASE("feedback without subnormals ends at zero") {
  Delay<float> line(2, 2);
  line.push(Tensor<float>{1, -1e-30F});
  for (int i = 0; i < 1000; ++i) line.push(without_subnormals(0.9F * line.ahead(2, 2)));
  CHECK(floats(line.tap(0)) == std::vector<float>{0, 0});
  const Tensor<c128> z = without_subnormals(Tensor<c128>{c128(1e-308, 3e-308)});
  CHECK(z(0) == c128(0, 3e-308));
}

TEST_CASE("a tap interpolates at any delays, and reads nothing outside its line") {
  check_interpolated_taps<float, float, double, float>(2e-6);
  check_interpolated_taps<double, double, double, double>(1e-14);
  check_interpolated_taps<i16, float, double, double>(0.06);
  check_interpolated_taps<c64, c64, c128, float>(3e-6);
}

TEST_CASE("a whole delay gives its frame, whatever lies beside it") {
  Delay<float> line(3, 4);
  line.push(Tensor<float>{INFINITY, 5, NAN, 7});
  const std::vector<float> y = floats(line.tap(Tensor<float>{0, 0, 1, 2}, Interpolation::Cubic));
  CHECK(y == std::vector<float>{INFINITY, 5, 5, 5});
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
  CHECK(line.try_ahead(1, 2, late).message() == "a Delay can look from 0 to the delay's 1 frames ahead, not 2");
  for (const auto& [delay, frames] : {std::pair{3, 1}, {2, -1}, {-1, 0}})
    CHECK(line.try_ahead(delay, frames, late).code() == ErrorCode::BadArgument);
  CHECK(Delay<float>(9, 3).try_ahead(9, 4, late).code() == ErrorCode::BadArgument);
  CHECK(line.try_recent(3, late).code() == ErrorCode::BadArgument);
  CHECK(floats(late) == std::vector<float>{0, 1, 2});
  Tensor<float> out(3);
  CHECK(try_assign(out, line.tap(x, Interpolation::Area)).message() ==
        "a tap's Interpolation is Nearest, Linear or Cubic");
  CHECK(try_assign(out, line.tap(x.slice(range(0, 2)), Interpolation::Linear)).code() == ErrorCode::ShapeMismatch);
  CHECK(floats(line.push(x)) == std::vector<float>{2, 3, 1});

  CHECK(refusal([] { Delay<float>(-1, 8); }) == "a Delay's max_delay must be at least 0, not -1");
  CHECK(refusal([] { Delay<float>(PTRDIFF_MAX, 8); }).starts_with("there is not enough memory"));
}

TEST_CASE("the extremes of long windows stream through a Delay's recent frames") {
  Random random(10);
  constexpr Index frames = 700;
  auto x = drawn<float>(2, frames, random);
  x(1, 650) = NAN;
  for (const Index size : {3, 12, 28, 29, 113, 240}) {
    Delay<float, 2> line(size - 1, Shape{2, 90});
    Index wrong = 0;
    for (const Range block : cuts(0, frames, 90, random)) {
      line.push(x.slice(all, block));
      const auto recent = line.recent(size - 1);
      Tensor<float> peaks(line.output_size());
      Tensor<float, 2> troughs(2, line.output_size());
      if (peaks.size() == 0) continue;
      peaks = reduce_max(windows(reduce_max(abs(recent), axis<0>, drop), size), axis<-1>, drop);
      troughs = reduce_min(windows(recent, size), axis<-1>, drop) * 2;
      for (Index i = block.begin; i < block.end; ++i) {
        float peak = 0;
        float trough = INFINITY;
        for (Index k = i - size + 1; k <= i; ++k) {
          peak = k < 0 ? peak : std::max({peak, std::abs(x(0, k)), std::abs(x(1, k))});
          trough = std::min(trough, k < 0 ? 0 : x(0, k));
        }
        const bool meets_nan = i >= 650 && i < 650 + size;
        wrong += meets_nan ? !std::isnan(peaks(i - block.begin)) : peaks(i - block.begin) != peak;
        wrong += troughs(0, i - block.begin) != 2 * trough || std::isnan(troughs(1, i - block.begin)) != meets_nan;
      }
    }
    CHECK_MESSAGE(wrong == 0, "windows of ", size);
  }
}
