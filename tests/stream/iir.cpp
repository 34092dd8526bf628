#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>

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

  T step(T x, const Tensor<T, 2>& sections) {
    s1.resize(sections.shape()[0]);
    s2.resize(sections.shape()[0]);
    for (Index k = 0; k < sections.shape()[0]; ++k) {
      const T* const q = sections.data() + 6 * k;
      const T y = q[0] / q[3] * x + s1[k];
      s1[k] = q[1] / q[3] * x - q[4] / q[3] * y + s2[k];
      s2[k] = q[2] / q[3] * x - q[5] / q[3] * y;
      x = y;
    }
    return x;
  }
};

// The sections change halfway, and the stream runs twice: from where it lies, then as an expression.
template <class T>
void check_cascade(Index count, Index channels, Random& random) {
  INFO(count, " sections, ", channels, " channels");
  constexpr Index frames = 200;
  constexpr Index change = 90;
  const Tensor<T, 2> sections[] = {drawn_sections<T>(count, random), drawn_sections<T>(count, random)};
  const auto x = drawn<T>(channels, frames, random);
  Rows<T> expected(channels);
  for (Index channel = 0; channel < channels; ++channel) {
    PlainCascade<T> plain;
    for (Index i = 0; i < frames; ++i) expected[channel].push_back(plain.step(x(channel, i), sections[i >= change]));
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
    for (const Index channels : {1, 2, 3, 5, 8, 19}) check_cascade<T>(sections, channels, random);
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
