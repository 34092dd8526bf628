#include <cmath>
#include <numbers>

#include "signals.hpp"

using namespace weft;
using namespace signals;

namespace {

template <class T>
Rows<T> resampled(Resampler<T, 2>& resampler, const Tensor<T, 2>& x, Index begin, Index end, Random& random) {
  Rows<T> y(x.shape()[0]);
  for (const Range block : cuts(begin, end, resampler.max_block(), random)) {
    append(y, Tensor<T, 2>(resampler.push(x.slice(all, block))));
    REQUIRE(resampler.output_size() <= resampler.max_output());
  }
  return y;
}

struct ToneErrors {
  double gain = 0;  // in decibels
  double rest = 0;  // of all else, as a part of the tone
};

// A complex tone, of so many input Nyquist frequencies, shows its gain at every output.
ToneErrors errors_of(Resampler<c64>& resampler, double frequency, bool passes) {
  const double ratio = resampler.ratio();
  const Index settling = 2 * resampler.latency();
  const auto tone = [&](double time) { return std::polar(1., std::numbers::pi * frequency * time); };
  std::vector<c64> x(settling + static_cast<Index>(40 / ratio) + 4);
  for (Index i = 0; i < std::ssize(x); ++i) x[i] = tone(static_cast<double>(i));
  resampler.reset();
  const auto y = resampler.push(view(x));
  std::vector<c128> gains;
  for (auto k = static_cast<Index>(static_cast<double>(settling) * ratio) + 1; k < y.size(); ++k)
    gains.push_back(c128(y(k)) / tone(static_cast<double>(k) / ratio - static_cast<double>(resampler.latency())));
  c128 mean = 0;
  for (const c128 gain : gains) mean += passes ? gain / static_cast<double>(gains.size()) : 0;
  double power = 0;
  for (const c128 gain : gains) power += std::norm(gain - mean) / static_cast<double>(gains.size());
  return {passes ? 20 * std::log10(1 + std::abs(mean - 1.)) : 0, std::sqrt(power)};
}

}  // namespace

TEST_CASE("a Resampler passes its band on time, and stops aliases, at every ratio that it accepts") {
  for (const double first : {48000. / 44100, 44100. / 48000, 1., 0.5, 1 / 6.1, 7.3, 1 / 256., 256.}) {
    Resampler<c64> resampler(first, first < 0.01 ? 40'000 : 1000);
    for (const double change : {0.9, 0.9368, 0.937, 1., 1.0568, 1.1}) {
      if (first < 0.01 && change != 0.9) continue;
      resampler.set_ratio(first * change);
      const double nyquist = std::min(first * change, 1.);
      for (const double part : {0., 0.41, 0.87, 0.89, 0.9, 1.1, 1.11, 1.125, 1.7}) {
        if (part * nyquist > 1) continue;
        INFO(first, " times ", change, ", at ", part);
        const ToneErrors errors = errors_of(resampler, part * nyquist, part < 1);
        CHECK(errors.gain < 0.001);
        CHECK(errors.rest < (part < 1 ? 1.5e-5 : 1e-5));
      }
    }
  }
}

TEST_CASE_TEMPLATE("neither blocks nor channels change a Resampler's bits", T, float, double) {
  Random random(12);
  const auto x = drawn<T>(3, 700, random);
  for (const double ratio : {1.0883, 0.3, 5.}) {
    const auto run = [&](const Tensor<T, 2>& channels, Index max_block) {
      Resampler<T, 2> resampler(ratio, Shape{channels.shape()[0], max_block});
      resampled(resampler, channels, 0, 300, random);
      resampler.set_ratio(ratio * 1.1);
      return resampled(resampler, channels, 300, 700, random);
    };
    const Rows<T> together = run(x, 97);
    for (const Index channel : {0, 1, 2})
      CHECK(run(x.slice(range(channel, channel + 1)), 2 + 200 * channel)[0] == together[channel]);
  }
}

TEST_CASE("a Resampler gives each output as soon as its input is in") {
  for (const auto& [up, down] : {std::pair<Index, Index>{3, 1}, {1, 4}, {5, 4}, {3, 8}, {1, 1}}) {
    Resampler<float> resampler(static_cast<double>(up) / static_cast<double>(down), 1);
    const Tensor<float> frame(1);
    Index outputs = 0;
    for (Index inputs = 1; inputs < 200; ++inputs) {
      outputs += resampler.push(frame).size();
      REQUIRE(outputs == (inputs * up + down - 1) / down);
    }
  }
}

TEST_CASE("a Resampler's clock gains under 2^-16 of a frame in 2^40") {
  Random random(13);
  for (int trial = 0; trial < 100; ++trial) {
    // The ratio is digits / 2^k, so the exact step is a ratio of integers.
    const u64 digits = random.bits() >> 11 | u64{1} << 52;
    const int k = static_cast<int>(random.between(45, 60));
    detail::ResamplerPlan plan = {};
    plan.ratio = std::ldexp(static_cast<double>(digits), -k);
    detail::Tuning tuning = {};
    REQUIRE(detail::tune(plan, plan.ratio, tuning).ok());
    // At most 2^48 steps each gain less than 2^-64.
    CHECK(tuning.step * digits - (__uint128_t{1} << (64 + k)) < digits);
  }
}

TEST_CASE("a Resampler names what it refuses, and stays as it was") {
  for (const double ratio : {0., -1., 0.0039, 256.1, double{NAN}, double{INFINITY}})
    CHECK(refusal([&] { return Resampler<float>(ratio, 8); }).starts_with("a Resampler's ratio, of outputs to inputs"));
  CHECK(refusal([] { return Resampler<float>(256, PTRDIFF_MAX); }).starts_with("there is not enough memory"));
  Resampler<float> resampler(2, 3);
  const Tensor<float> x = {1, 2, 3};
  resampler.push(x);
  Resampler<float> untouched = resampler;
  for (const double ratio : {1.79, 2.21, double{NAN}})
    CHECK(resampler.try_set_ratio(ratio).code() == ErrorCode::BadArgument);
  CHECK(resampler.try_push(Tensor<float>(4)).message() ==
        "a block of 4 samples is longer than the Resampler's limit of 3");
  CHECK(floats(resampler.push(x)) == floats(untouched.push(x)));

  const Resampler<float> taken = std::move(resampler);
  // NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  CHECK(resampler.max_output() + resampler.output_size() == 0);
  CHECK(resampler.try_push(x).code() == ErrorCode::BadArgument);
  CHECK(resampler.try_set_ratio(2).code() == ErrorCode::BadArgument);
  // NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
}
