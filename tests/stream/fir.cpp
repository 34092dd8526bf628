#include <array>
#include <cmath>
#include <limits>

#include "signals.hpp"

using namespace weft;
using namespace signals;

namespace {

template <class Out, class Sample, class Tap>
Out product(Sample x, Tap tap) {
  if constexpr (requires { x.imag() + tap.imag(); }) {
    return {x.real() * tap.real() - x.imag() * tap.imag(), x.real() * tap.imag() + x.imag() * tap.real()};
  } else if constexpr (std::same_as<Out, c64>) {
    return x * tap;
  } else {
    return static_cast<Out>(x) * static_cast<Out>(tap);
  }
}

// Output m, in the manual's order: partial sums by the age of the sample, each from the oldest, and then folded.
template <class Out, class Sample, class Tap>
Out output_at(Index m, const std::vector<Sample>& x, const std::vector<Tap>& taps, Rate rate) {
  const Index partials = rate.up == 1 ? 1 : 32 / sizeof(Out);
  const Index newest = m * rate.down / rate.up;
  const Index phase = m * rate.down % rate.up;
  std::array<Out, 8> sums = {};
  for (Index age = (std::ssize(taps) - 1) / rate.up; age >= 0; --age) {
    if (age > newest || phase + age * rate.up >= std::ssize(taps)) continue;
    sums[age % partials] += product<Out>(x[newest - age], taps[phase + age * rate.up]);
  }
  for (Index j = 0; partials > 2 && j < partials / 2; ++j) sums[j] += sums[j + partials / 2];
  return partials == 8 ? (sums[0] + sums[1]) + (sums[2] + sums[3]) : sums[0] + sums[1];
}

Index outputs_after(Index inputs, Rate rate) { return (inputs * rate.up + rate.down - 1) / rate.down; }

// The taps change halfway, and the stream runs twice.
template <class Sample, class Tap, class Out>
void check_stream(Index tap_count, Rate rate, Index max_block, Index channels, Random& random) {
  INFO(tap_count, " taps, rate ", rate.up, " / ", rate.down, ", blocks of ", channels, " x ", max_block);
  const Index frames = rate.up > rate.down ? 300 : 1500;
  const Index change = random.between(frames / 3, frames / 2);
  const Index sets = random.one_in(2) ? channels : 1;
  Tensor<Tap, 2> taps[] = {drawn<Tap>(sets, tap_count, random), drawn<Tap>(sets, tap_count, random)};
  auto x = drawn<Sample>(channels, frames, random);
  if constexpr (std::integral<Sample> && std::integral<Tap>) {
    // Sums that must fit their usual lane, that happen to, or that sometimes do not.
    const auto quieter = static_cast<Tap>(tap_count / rate.up + 1);
    for (Tap& tap : taps[0]) tap = static_cast<Tap>(tap / quieter);
    for (Sample& sample : x) sample = static_cast<Sample>(random.one_in(8) ? sample : sample / 64);
  }
  Rows<Out> expected(channels);
  for (Index channel = 0; channel < channels; ++channel) {
    const std::vector<Sample> samples = row(x, channel);
    const std::vector<Tap> own[] = {row(taps[0], channel % sets), row(taps[1], channel % sets)};
    for (Index m = 0; m < outputs_after(frames, rate); ++m) {
      expected[channel].push_back(output_at<Out>(m, samples, own[m >= outputs_after(change, rate)], rate));
    }
  }

  using Filter = Fir<Sample, Tap, 2>;
  const Shape limit{channels, max_block};
  Filter fir = sets > 1 ? Filter(view(taps[0]), limit, rate) : Filter(taps[0].slice(0), limit, rate);
  for (int stream = 0; stream < 2; ++stream, fir.reset()) {
    Rows<Out> got;
    for (const int half : {0, 1}) {
      if (stream + half > 0) sets > 1 ? fir.set_taps(view(taps[half])) : fir.set_taps(taps[half].slice(0));
      for (const Range block : cuts(half * change, half == 0 ? change : frames, max_block, random)) {
        append(got, Tensor<Out, 2>(fir.push(x.slice(all, block))));
        REQUIRE(fir.output_size() == outputs_after(block.end, rate) - outputs_after(block.begin, rate));
        REQUIRE(fir.output_size() <= fir.max_output());
      }
    }
    CHECK(got == expected);
  }
}

template <class Sample, class Tap, class Out>
void check_streams() {
  Random random(1);
  constexpr Rate rates[] = {{1, 1},  {1, 2}, {1, 5},   {1, 9}, {1, 33}, {1, 147}, {2, 1}, {3, 2},
                            {2, 37}, {4, 6}, {20, 19}, {3, 1}, {4, 1},  {6, 1},   {8, 1}};
  for (const Rate rate : rates) {
    for (const Index taps : {Index{1}, Index{2}, 16 * rate.up, random.between(3, 60), random.between(61, 330)}) {
      check_stream<Sample, Tap, Out>(taps, rate, random.one_in(2) ? 40 : 300, random.between(1, 3), random);
    }
  }
}

template <class Tap, class Given>
std::string made_with(std::initializer_list<Given> taps) {
  return refusal([&] { const Fir<i16, Tap> fir(taps, 8); });
}

}  // namespace

TEST_CASE("a Fir gives the convolution in the documented order, wherever the blocks are cut") {
  check_streams<float, float, float>();
  check_streams<double, double, double>();
  check_streams<c64, float, c64>();
  check_streams<float, c64, c64>();
  check_streams<c64, c64, c64>();
  check_streams<c128, c128, c128>();
  check_streams<i16, i16, i64>();
  check_streams<i8, i32, i64>();
}

TEST_CASE("a Fir's samples and taps may differ in type") {
  Fir<i16, float> fir({0.5F, 0.25F}, 4);
  const Tensor<float> x = {2.5F, 1e9F};
  CHECK(floats(fir.push(x)) == std::vector<float>{1, 16384});
  Fir<float, int> whole({2, 3}, 4);
  CHECK(floats(whole.push(x)) == std::vector<float>{5, 2e9F});
}

TEST_CASE("a Fir of complex integers is exact") {
  using Q15 = std::complex<i16>;
  using Wide = std::complex<i64>;
  const Tensor<Q15> x = {Q15(-32768, -32768), Q15(1, 2)};
  Fir<Q15, Q15> fir({Q15(-32768, 32767), Q15(0, 3), Q15(5, 0)}, 2, Rate{2, 1});
  const Tensor<Wide> y = fir.push(x);
  CHECK(std::ranges::equal(y, std::vector<Wide>{{2147450880, 32768}, {98304, -98304}, {-262142, -196609}, {-6, 3}}));
}

TEST_CASE("an integer Fir's sums are exact at the ends of their lane, and through a schedule") {
  for (const Rate rate : {Rate{1, 1}, Rate{1, 2}}) {
    const Tensor<i16> x = {-32768, -32768, -32768, 0, 0};
    for (const i16 second : {i16{-32768}, i16{-32767}, i16{32767}}) {
      Fir<i16> fir({i16{-32768}, second}, 5, rate);
      const Tensor<i64> y = flip(fir.push(x), axis<0>);
      CHECK(y(y.size() - 1 - 2 / rate.down) == (i64{1} << 30) - i64{second} * 32768);
    }
  }
  Fir<i32> q31({INT32_MIN, INT32_MIN / 2}, 2);
  const Tensor<i32> x = {INT32_MIN, INT32_MIN};
  CHECK(floats(q31.push(x) >> 60) == std::vector<float>{4, 6});
  q31.set_taps({INT32_MIN, INT32_MIN});
  CHECK(floats(q31.push(x) >> 60) == std::vector<float>{8, 8});
}

TEST_CASE("a sample that is not finite reaches only the outputs whose taps meet it") {
  for (const Rate rate : {Rate{1, 1}, Rate{1, 3}, Rate{1, 40}, Rate{3, 2}, Rate{200, 7}, Rate{3, 1}, Rate{8, 1}}) {
    const std::vector<float> taps(100, 1);
    Tensor<float> x(400);
    x(120) = std::numeric_limits<float>::infinity();
    Fir<float> fir(view(taps), 400, rate);
    const std::vector<float> y = floats(fir.push(x));
    for (Index m = 0; m < std::ssize(y); ++m) {
      const Index tap = m * rate.down - 120 * rate.up;
      REQUIRE(y[m] == (tap >= 0 && tap < 100 ? x(120) : 0));
    }
  }
}

TEST_CASE("decimation keeps the sign of a zero") {
  for (const Index decimation : {1, 2, 40}) {
    const std::vector<float> taps(50, -1);
    Fir<float> fir(view(taps), 100, decimation);
    for (const float y : floats(fir.push(Tensor<float>(100)))) REQUIRE(std::signbit(y));
  }
}

TEST_CASE("a Fir's memory does not grow with the terms of its rate") {
  const Tensor<float> x = {1, 2, 3};
  Fir<float> close({1, 10, 100}, 3, Rate{Index{1} << 40, (Index{1} << 40) + 1});
  CHECK(floats(close.push(x)) == std::vector<float>{1, 20, 300});
  Fir<float> once({1, 10}, 3, PTRDIFF_MAX);
  CHECK(floats(once.push(x)) == std::vector<float>{1});
  CHECK(floats(once.push(x)).empty());
}

TEST_CASE("a refused block or set of taps leaves a Fir as it was") {
  Fir<float> fir({1, 10, 100}, 3);
  const Tensor<float> x = {1, 2};
  REQUIRE(fir.try_push(x).ok());
  CHECK(fir.try_push(Tensor<float>(4)).message() == "a block of 4 samples is longer than the Fir's limit of 3");
  CHECK(fir.try_push(x + Tensor<float>(3)).code() == ErrorCode::ShapeMismatch);
  CHECK(fir.try_set_taps({1, 2}).message() == "the Fir has 3 taps, not 2");
  CHECK_THROWS_AS(fir.push(Tensor<float>(4)), Error);
  static_assert(noexcept(fir.try_push(x)));
  CHECK(floats(fir.output()) == std::vector<float>{1, 12});
  CHECK(floats(fir.push(x)) == std::vector<float>{121, 212});

  Fir<float, float, 2> stereo({1}, Shape{2, 8});
  CHECK(stereo.try_push(Tensor<float, 2>(1, 8)).message() == "a block has 1 channels, but its stream has 2");
  CHECK(stereo.try_set_taps(Tensor<float, 2>(2, 1)).message() == "the Fir's taps have the shape {1}, not {2, 1}");
  CHECK(refusal([] { return Fir<float, float, 2>(Tensor<float, 2>(3, 5), Shape{2, 8}); }) ==
        "there are coefficients for 3 channels, but the stream has 2");
}

TEST_CASE_TEMPLATE("a copy of a Fir has its own history, and the output holds until the next block", T, float, i16) {
  Fir<T> fir({1, 10}, 2);
  const Tensor<T> x = {1, 2};
  REQUIRE(fir.try_push(x).ok());
  Fir<T> copy = fir;
  CHECK(floats(fir.push(fir.output())) == std::vector<float>{21, 22});
  copy.set_taps({0, 0});
  copy.set_taps({2, 10});
  CHECK(floats(copy.output()) == std::vector<float>{1, 12});
  CHECK(floats(copy.push(x)) == std::vector<float>{22, 14});
}

TEST_CASE("a Fir takes its taps and sizes in any usual form") {
  enum { block = 64 };
  std::vector<float> taps = {.5F, .5F};
  const Tensor<float> x = {2, 4, 6};
  Fir<float> from_mutable(view(taps), block, taps.size());
  CHECK(floats(from_mutable.push(x)) == std::vector<float>{1, 5});
  Fir<float> from_expression(view(taps) * 2, Shape{3}, Rate{.up = 2});
  CHECK(floats(from_expression.push(x)) == std::vector<float>{2, 2, 4, 4, 6, 6});
}

TEST_CASE("a Fir refuses bad arguments") {
  const auto made = [](View<const float> taps, Index max_block, Rate rate) {
    return refusal([&] { const Fir<float> fir(taps, max_block, rate); });
  };
  const Tensor<float> taps = {0.25F, 0.5F, 0.25F};
  CHECK(made(taps, 1, {1, 1}) == "no error");
  CHECK(made({}, 8, {1, 1}) == "a Fir needs at least one tap");
  CHECK(made(taps, 0, {1, 1}) == "a stream's max_block must be at least 1, not 0");
  CHECK(made(taps, 8, {0, 1}) == "a Fir's rate needs both terms at least 1, not 0 / 1");
  CHECK(made(taps, 8, {1, -1}) == "a Fir's rate needs both terms at least 1, not 1 / -1");
  CHECK(made(taps, 8, {PTRDIFF_MAX, 1}).starts_with("a Fir cannot raise blocks of 8 samples"));
  CHECK(made(taps, PTRDIFF_MAX, {1, 1}).starts_with("there is not enough memory"));
  CHECK(refusal([&] { const Fir<float> fir(taps, 8, 0); }) == "a Fir's decimation must be at least 1, not 0");
  CHECK(refusal([&] {
          const Fir<float> fir(taps, 8, 48000 / 44100.0);
        }).starts_with("a Fir's decimation must be a whole"));
  CHECK(refusal([&] { const Fir<float> fir(taps, 8, 48000 / 16000.0); }) == "no error");
}

TEST_CASE("a Fir refuses taps that its type cannot hold") {
  const auto moves = [](const std::string& text, int tap) {
    return text.find("moves tap " + std::to_string(tap)) != text.npos;
  };
  const auto saturates = [](const std::string& text) { return text.starts_with("a tap is outside the range"); };
  CHECK(moves(made_with<i16>({.25F, .6F, .25F}), 1));
  CHECK(moves(made_with<i16>({.25F, .5F, .25F}), 1));
  CHECK(moves(made_with<i16>({-9.F, 1.F, 2.5F}), 2));
  CHECK(made_with<i16>({-10.F, 1.F, 2.5F}) == "no error");
  CHECK(made_with<i16>({0.F, 0.F}) == "no error");
  CHECK(made_with<i16>({100.F, NAN}) == "tap 1 of a Fir of integer taps is NaN");
  CHECK(made_with<i16>({32767.4F, -32768.5F}) == "no error");
  for (const float tap : {32767.5F, -32768.6F, 40000.F, INFINITY}) CHECK(saturates(made_with<i16>({1.F, tap})));
  CHECK(made_with<i16>({32767, -32768}) == "no error");
  for (const int tap : {32768, -32769, 40000}) CHECK(saturates(made_with<i16>({tap})));
  CHECK(saturates(made_with<u8>({100, -1})));
  CHECK(made_with<int24>({8388607.0}) == "no error");
  CHECK(saturates(made_with<int24>({8388608.0})));
  CHECK(made_with<i64>({-0x1p63}) == "no error");
  CHECK(saturates(made_with<i64>({0x1p63})));

  using Q15 = std::complex<i16>;
  CHECK(made_with<Q15>({c64(.4F, 100)}) == "no error");
  CHECK(moves(made_with<Q15>({c64(1, 1), c64(1, .4F)}), 1));
  CHECK(saturates(made_with<Q15>({c64(1, 40000)})));
  CHECK(saturates(made_with<Q15>({std::complex<i32>(1, 40000)})));
  CHECK(made_with<Q15>({c64(1, NAN)}) == "tap 0 of a Fir of integer taps is NaN");

  CHECK(made_with<float>({0.1, 1e-60}) == "no error");
  CHECK(moves(made_with<float>({1e-60}), 0));
  CHECK(saturates(made_with<float>({1e60})));

  Fir<i16> fir({1, 10}, 2);
  CHECK(fir.try_set_taps({.25F, .6F}).code() == ErrorCode::BadArgument);
  CHECK(saturates(refusal([&] { fir.set_taps({1, 40000}); })));
  CHECK(floats(fir.push(Tensor<i16>{1, 2})) == std::vector<float>{1, 12});
  fir.set_taps({20.4F, 99.6F});
  CHECK(floats(fir.push(Tensor<i16>{1, 0})) == std::vector<float>{220, 100});
}

TEST_CASE("an integer Fir converts the rate of long blocks and of many channels") {
  Random random(8);
  for (const auto& [up, channels, frames] : {std::array<Index, 3>{160, 24, 4096}, {320, 1, 16384}}) {
    for (const Index width : {4, 32}) {
      const Rate rate{up, 147};
      const std::vector<i16> taps = drawn<i16>(width * up, random);
      const auto x = drawn<i16>(channels, frames, random);
      Rows<i64> expected(channels);
      for (Index channel = 0; channel < channels; ++channel) {
        const std::vector<i16> samples = row(x, channel);
        for (Index m = 0; m < outputs_after(frames, rate); ++m)
          expected[channel].push_back(output_at<i64>(m, samples, taps, rate));
      }
      Fir<i16, i16, 2> fir(view(taps), x.shape(), rate);
      const auto y = fir.push(x);
      Tensor<i64, 2> assigned(channels, fir.output_size());
      Tensor<i64, 2> tried(assigned.shape());
      assigned = y;
      REQUIRE(try_assign(tried, y).ok());
      for (Index channel = 0; channel < channels; ++channel) {
        CHECK(row(assigned, channel) == expected[channel]);
        CHECK(row(tried, channel) == expected[channel]);
      }
    }
  }
}
