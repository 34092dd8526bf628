#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>
#include <numbers>

#include "signals.hpp"

using namespace weft;
using namespace signals;

namespace {

// Stable, with a0 from 1 to 3.
template <class T>
Tensor<T, 2> drawn_sections(Index count, Random& random) {
  Tensor<T, 2> sections = drawn<T>(count, 6, random);
  for (Index k = 0; k < count; ++k) {
    sections(k, 3) += 2;
    sections(k, 4) /= 2;
    sections(k, 5) /= 2;
  }
  return sections;
}

template <class T>
struct PlainCascade {
  std::vector<T> s1, s2;
  Index frames = 0;

  T step(T x, const Tensor<T, 2>& sections) {
    s1.resize(sections.shape()[0]);
    s2.resize(sections.shape()[0]);
    ++frames;
    for (Index k = 0; k < sections.shape()[0]; ++k) {
      const T* const q = sections.data() + 6 * k;
      const T y = q[0] / q[3] * x + s1[k];
      s1[k] = q[1] / q[3] * x - q[4] / q[3] * y + s2[k];
      s2[k] = q[2] / q[3] * x - q[5] / q[3] * y;
      constexpr T least = std::numeric_limits<T>::min();
      if ((frames + k) % 256 == 0 && std::abs(s1[k]) < least && std::abs(s2[k]) < least) s1[k] = s2[k] = 0;
      x = y;
    }
    return x;
  }
};

// The sections change halfway, and the stream runs twice: from where it lies, then as an expression.
template <class T, class Section>
void check_cascade(Index count, Index channels, Random& random, T amplitude = 1) {
  INFO(count, " sections, ", channels, " channels");
  constexpr Index frames = 540;
  constexpr Index change = 90;
  Tensor<Section, 2> sections[] = {drawn_sections<Section>(count, random), drawn_sections<Section>(count, random)};
  auto x = drawn<T>(channels, frames, random);
  if (amplitude != 1) {
    // With a gain near 1, some states of every section are subnormal and others are not.
    for (auto& each : sections) {
      for (Index k = 0; k < count; ++k) each(k, 0) = each(k, 3);
    }
    for (T& sample : x) sample *= amplitude;
  }
  Rows<T> expected(channels);
  for (Index channel = 0; channel < channels; ++channel) {
    PlainCascade<Section> plain;
    for (Index i = 0; i < frames; ++i)
      expected[channel].push_back(static_cast<T>(plain.step(x(channel, i), sections[i >= change])));
  }

  Iir<T, 2> iir(sections[0], Shape{channels, 50});
  for (int stream = 0; stream < 2; ++stream, iir.reset()) {
    Rows<T> got;
    for (const int half : {0, 1}) {
      if (stream + half > 0) iir.set_sections(sections[half]);
      for (const Range cut : cuts(half * change, half == 0 ? change : frames, iir.max_block(), random)) {
        const auto block = x.slice(all, cut);
        append(got, Tensor<T, 2>(stream == 0 ? iir.push(block) : iir.push(+block)));
      }
    }
    CHECK(got == expected);
  }
}

// A low-pass filter of an even order, with all its gain in the first section, as SciPy lays it out.
Tensor<double, 2> butterworth(int order, double cycles_per_frame) {
  const double k = std::tan(std::numbers::pi * cycles_per_frame);
  Tensor<double, 2> sections(order / 2, 6);
  double gain = 1;
  for (int i = 0; i < order / 2; ++i) {
    const double damping = 2 * std::cos(std::numbers::pi * (2 * i + 1) / (2 * order));
    const double a0 = 1 + damping * k + k * k;
    const double section[] = {1, 2, 1, 1, 2 * (k * k - 1) / a0, (1 - damping * k + k * k) / a0};
    std::ranges::copy(section, &sections(i, 0));
    gain *= k * k / a0;
  }
  for (int j = 0; j < 3; ++j) sections(0, j) *= gain;
  return sections;
}

// The last output, after so many blocks of a constant.
template <class T>
T settled(Iir<T>& iir, T level, int blocks) {
  const std::vector<T> x(iir.max_block(), level);
  for (int i = 0; i < blocks; ++i) iir.push(view(x));
  return iir.output()(iir.max_block() - 1);
}

// y[n] = x[n] + y[n - 1] / 2
Tensor<float, 2> halving(float a0 = 1, float b0 = 1) {
  Tensor<float, 2> section(1, 6);
  section(0, 0) = b0;
  section(0, 3) = a0;
  section(0, 4) = -0.5F;
  return section;
}

}  // namespace

TEST_CASE_TEMPLATE("an Iir rounds as documented, wherever the blocks are cut", T, float, double) {
  Random random(2);
  for (const Index sections : {1, 2, 3, 4, 5, 8, 11, 16, 17, 23}) {
    for (const Index channels : {1, 2, 3, 5, 8, 19}) check_cascade<T, T>(sections, channels, random);
  }
}

TEST_CASE("an Iir of floats with sections of doubles rounds only its output to float") {
  Random random(6);
  for (const Index sections : {1, 2, 3, 4, 5, 8, 9, 12, 13, 16, 17, 35}) {
    for (const Index channels : {1, 2, 3, 5, 19}) check_cascade<float, double>(sections, channels, random);
  }
}

TEST_CASE_TEMPLATE("an Iir clears subnormal states where it is documented to, wherever the blocks are cut", T, float,
                   double) {
  Random random(7);
  for (const Index sections : {1, 2, 3, 5, 8, 11, 17, 35}) {
    for (const Index channels : {1, 2, 9})
      check_cascade<T, T>(sections, channels, random, 2 * std::numeric_limits<T>::min());
  }
}

TEST_CASE("a narrow low-pass filter of floats passes a constant") {
  for (const auto& [order, cutoff] : {std::pair{20, 60.0}, {2, 5.0}}) {
    Iir<float> iir(butterworth(order, cutoff / 48000), 4800);
    CHECK(std::abs(settled(iir, 1.F, 20) - 1) < 1e-6F);
  }
}

TEST_CASE("an Iir's precision is fixed when it is made") {
  // A gain of 1 + 3 / 2^26, which is 1 as a float. It takes 1.5 more than halfway to the next float.
  Tensor<double, 2> gain(1, 6);
  gain(0, 0) = 1 + 0x1.8p-25;
  gain(0, 3) = 1;
  Tensor<i32, 2> whole_gain(1, 6);
  whole_gain(0, 0) = (1 << 26) + 3;
  whole_gain(0, 3) = 1 << 26;
  const Tensor<float> x = {1.5F};
  Iir<float> in_float(halving(), 1);
  in_float.set_sections(gain);
  CHECK(in_float.push(x)(0) == 1.5F);
  Iir<float> in_double(whole_gain, 1);
  CHECK(in_double.push(x)(0) == 1.5F + 0x1p-23F);
  in_double.set_sections(halving());
  in_double.set_sections(gain);
  CHECK(in_double.push(x)(0) == 1.5F + 0x1p-23F);
}

TEST_CASE("an Iir whose input falls silent ends at zero") {
  const auto check_silence = []<class T>(Iir<T> iir) {
    CHECK(settled(iir, T{1}, 1) > T{0.9F});
    CHECK(settled(iir, T{0}, 20) == 0);
    const auto last = iir.output();
    CHECK(std::all_of(last.begin(), last.end(), [](T y) { return y == 0; }));
  };
  for (const int order : {2, 6}) {
    const Tensor<double, 2> sections = butterworth(order, 0.01);
    check_silence(Iir<float>(Tensor<float, 2>(sections), 4800));
    check_silence(Iir<float>(sections, 4800));
    check_silence(Iir<double>(sections, 4800));
  }
}

TEST_CASE("an Iir takes strided blocks and its own output, and a copy has its own state") {
  Iir<float> iir(halving(), 2);
  const Tensor<float> x = {4, 9, 2};
  CHECK(floats(iir.push(x.slice(range(0, 3, 2)))) == std::vector<float>{4, 4});
  Iir<float> copy = iir;
  CHECK(floats(iir.push(iir.output())) == std::vector<float>{6, 7});
  CHECK(floats(copy.push(x.slice(range(0, 1)))) == std::vector<float>{6});
  CHECK(copy.output_size() == 1);
}

TEST_CASE("a channel that is not finite leaves the others alone") {
  Iir<float, 2> iir(halving(), Shape{3, 9});
  Tensor<float, 2> x(3, 9);
  x(1, 4) = std::numeric_limits<float>::quiet_NaN();
  const auto y = iir.push(x);
  for (Index i = 0; i < 9; ++i) CHECK((y(0, i) == 0 && y(2, i) == 0 && std::isnan(y(1, i)) == (i >= 4)));
}

TEST_CASE("a refused block or section leaves an Iir as it was") {
  Iir<float> iir(halving(), 2);
  const Tensor<float> x = {4, 2};
  iir.push(x);
  CHECK(iir.try_push(Tensor<float>(3)).message() == "a block of 3 samples is longer than the Iir's limit of 2");
  CHECK(iir.try_set_sections(halving(0)).message() == "section 0 of an Iir has an a0 of zero");
  CHECK(iir.try_set_sections(halving(1, NAN)).message() == "section 0 of an Iir holds a value that is not finite");
  CHECK(iir.try_set_sections(halving(INFINITY)).code() == ErrorCode::BadArgument);
  CHECK(iir.try_set_sections(halving(1e-30F, 1e30F)).message() ==
        "section 0 of an Iir is not finite once it is divided by its a0");
  CHECK(iir.try_set_sections(Tensor<float, 2>(2, 6)).message() ==
        "the Iir's sections have the shape {1, 6}, not {2, 6}");
  CHECK(floats(iir.output()) == std::vector<float>{4, 4});
  CHECK(floats(iir.push(x)) == std::vector<float>{6, 5});
}

TEST_CASE("an Iir refuses bad arguments") {
  const auto made = [](const Tensor<float, 2>& sections, Index channels, Index max_block) {
    return refusal([&] { const Iir<float, 2> iir(sections, Shape{channels, max_block}); });
  };
  CHECK(made(halving(), 1, 1) == "no error");
  CHECK(made(halving(0), 1, 1) == "section 0 of an Iir has an a0 of zero");
  CHECK(made(Tensor<float, 2>(2, 5), 1, 1) == "an Iir needs one or more sections of 6 values, not the shape {2, 5}");
  CHECK(made(Tensor<float, 2>(0, 6), 1, 1) == "an Iir needs one or more sections of 6 values, not the shape {0, 6}");
  CHECK(made(halving(), 0, 1) == "a stream needs at least one channel, not 0");
  CHECK(made(halving(), Index{1} << 40, Index{1} << 40).starts_with("there is not enough memory"));
}

TEST_CASE("FlushToZero ends a decay at zero, and then puts the mode back") {
  Tensor<float> impulse(140);
  impulse(0) = 1;
  const auto last = [&] {
    Iir<float> iir(halving(), 140);
    return std::bit_cast<u32>(iir.push(impulse)(139));
  };
  constexpr u32 subnormal = std::bit_cast<u32>(0x1p-139F);
  CHECK(last() == subnormal);
  {
    const FlushToZero outer;
    {
      const FlushToZero inner;
      CHECK(last() == 0);
    }
    CHECK(last() == 0);
    std::feclearexcept(FE_ALL_EXCEPT);
    std::feraiseexcept(FE_INVALID);
  }
  CHECK(std::fetestexcept(FE_INVALID) != 0);
  CHECK(last() == subnormal);
}

TEST_CASE("an Iir's channels may have their own sections, and complex samples") {
  Random random(9);
  for (const auto& [channels, count] : {std::pair<Index, Index>{1, 1}, {3, 2}, {9, 5}, {18, 3}}) {
    constexpr Index frames = 200;
    Tensor<float, 3> sections(channels, count, 6);
    const auto x = drawn<c64>(channels, frames, random);
    Rows<c64> expected(channels);
    Rows<float> expected_reals(channels);
    for (Index c = 0; c < channels; ++c) {
      const auto own = drawn_sections<float>(count, random);
      sections.slice(c) = own;
      PlainCascade<float> parts[2];
      for (const c64 z : row(x, c)) {
        expected[c].emplace_back(parts[0].step(z.real(), own), parts[1].step(z.imag(), own));
        expected_reals[c].push_back(expected[c].back().real());
      }
    }
    Iir<c64, 2> iir(sections, Shape{channels, 50});
    Iir<float, 2> of_reals(sections, Shape{channels, 50});
    Rows<c64> got;
    Rows<float> got_reals;
    for (const Range block : cuts(0, frames, 50, random)) {
      append(got, Tensor<c64, 2>(iir.push(x.slice(all, block))));
      append(got_reals, Tensor<float, 2>(of_reals.push(real(x.slice(all, block)))));
    }
    CHECK(got == expected);
    CHECK(got_reals == expected_reals);
    CHECK(iir.try_set_sections(sections.slice(0)).ok() == (channels == 1));
  }
  CHECK(refusal([] { return Iir<float, 2>(Tensor<float, 3>(3, 1, 6) + 1, Shape{2, 8}); }) ==
        "there are coefficients for 3 channels, but the stream has 2");
  Iir<c128> one(halving(), 2);
  CHECK(one.push(Tensor<c128>{c128(2, 4), c128()})(1) == c128(1, 2));
}
