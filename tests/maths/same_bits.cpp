// A result depends on its own input alone: not on the back end, the compiler, its flags, or the elements beside it.
#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <vector>
#include <weft/weft.hpp>

#include "functions.hpp"
#include "support/values.hpp"

namespace {

using weft::detail::u64;
template <class T>
using Bits = weft::detail::UnsignedOf<T>;

// Runs of any bits, of moderate values and of positive ones, so that registers with and without an unusual lane occur.
// Every step is exact, so the inputs are the same everywhere.
template <class T>
std::vector<T> inputs(u64 seed) {
  constexpr int digits = std::numeric_limits<T>::digits;
  harness::Random random(seed);
  std::vector<T> values(6144);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto any = static_cast<Bits<T>>(random.bits());
    const int exponent = static_cast<int>(random.between(-3, i / 512 % 2 == 0 ? 3 : 11));
    const T moderate = std::ldexp(static_cast<T>(any >> (8 * sizeof(T) - digits)), exponent - digits);
    const std::size_t run = i / 128 % 4;
    values[i] = run == 0 ? std::bit_cast<T>(any) : run == 1 || any % 2 == 0 ? moderate : -moderate;
    // A signalling NaN differs from a quiet one only in its payload.
    if (std::isnan(values[i])) values[i] = std::numeric_limits<T>::quiet_NaN();
  }
  return values;
}

// FNV-1a over whole values, with every NaN alike.
template <class T>
u64 hash(const std::vector<T>& values) {
  u64 total = 0xcbf29ce484222325;
  for (const T value : values) {
    total = std::rotl((total ^ (std::isnan(value) ? 1 : std::bit_cast<Bits<T>>(value))) * 0x100000001b3, 29);
  }
  return total;
}

template <class T>
u64 hash_of(const maths::Function& function, bool one_at_a_time = false) {
  const std::vector<T> x = inputs<T>(1);
  const std::vector<T> y = inputs<T>(2);
  std::vector<T> out(x.size());
  const std::size_t step = one_at_a_time ? 1 : x.size();
  for (std::size_t i = 0; i < x.size(); i += step) function({&out[i], step}, {&x[i], step}, {&y[i], step});
  return hash(out);
}

// Of floats, then of doubles. A change here changes users' results, and calls for the long run.
const std::map<std::string_view, std::pair<u64, u64>> recorded = {
    {"exp", {0xe27f608307c3a527, 0x35c92f015f845731}},   {"exp2", {0x10dd2b04785462a9, 0x7a86d85dfc9c9c38}},
    {"exp10", {0x199627fd4d292b69, 0x372c6609dab56505}}, {"log", {0x38759f34915069fc, 0x41286dbbc80ee8d4}},
    {"log2", {0x1281601aef2df7b2, 0x7ab0708d06d504eb}},  {"log10", {0x03ba3e0ea7547969, 0xe195be5f2f2f7d4e}},
    {"tanh", {0xfcc1bbe01dd65201, 0x175e83787976def6}},  {"sigmoid", {0x38ef413adef945aa, 0x3a250ed1ea3b8a90}},
    {"erf", {0x6ae07f901cf93e51, 0x3a5b1a0772064f39}},   {"sin", {0x29cc7a633b5df98b, 0x889f1c12371e1a11}},
    {"cos", {0x878124ef6d649553, 0x2323704a61551445}},   {"atan2", {0x45b8730b109091dc, 0x249c96440b85377f}},
    {"hypot", {0x2587763dd8992610, 0xa22124d478490035}}, {"pow", {0x4f39e0fbf941ef19, 0xd5c988edf641ed95}},
    {"expm1", {0x6cce385e9e02851a, 0x168b835dd2d84d69}}, {"log1p", {0x4bfd651ebd78cba9, 0xc559c1134e4e179f}},
    {"tan", {0x31d45ddb926e9426, 0xbda609c6923fb708}},   {"sinc", {0x2913e183beaac5e9, 0xe925e7980900c7aa}},
    {"%", {0xd0b22d3addcb90f5, 0xf5a5865ec5baf119}}};

void check_hashes(const maths::Function& function, bool one_at_a_time = false) {
  INFO(function.name);
  CHECK(hash_of<float>(function, one_at_a_time) == recorded.at(function.name).first);
  CHECK(hash_of<double>(function, one_at_a_time) == recorded.at(function.name).second);
}

}  // namespace

TEST_CASE("every back end gives the recorded results") {
  for (const maths::Function& function : maths::functions()) check_hashes(function);
}

TEST_CASE("so does exp inside a loop") {
  const std::vector<float> x = inputs<float>(1);
  std::vector<float> got(x.size());
  maths::inlined_exp(got, x);
  CHECK(hash(got) == recorded.at("exp").first);
}

TEST_CASE("an element gives the same result alone") {
  for (const maths::Function& function : maths::functions()) check_hashes(function, true);

  const auto first_sine = [](float beside) {
    std::vector<float> pair = {-174.969666F, beside};
    maths::function("sin")(pair, pair, pair);
    return pair[0];
  };
  CHECK(first_sine(1) == first_sine(1000));
}

#if defined(__x86_64__) && WEFT_REGISTER_BYTES < 64
namespace {

using weft::detail::Function;

template <Function F, int Arguments = 1>
maths::Function emulated(std::string_view name) {
  const auto formula = []<class T>(std::span<T> out, std::span<const T> x, std::span<const T> y) {
    weft::detail::simd::Reg<T> a;
    weft::detail::simd::Reg<T> b;
    for (std::size_t i = 0; i < out.size(); i += sizeof a / sizeof(T)) {
      __builtin_memcpy(&a, &x[i], sizeof a);
      __builtin_memcpy(&b, &y[i], sizeof b);
      if constexpr (Arguments == 1) a = weft::detail::emulated_function<F>(a);
      if constexpr (Arguments == 2) a = weft::detail::emulated_function<F>(a, b);
      __builtin_memcpy(&out[i], &a, sizeof a);
    }
  };
  return {name, formula, formula, nullptr};
}

}  // namespace

TEST_CASE("a CPU without FMA gives the recorded results") {
  using enum Function;
  for (const maths::Function& function :
       {emulated<Exp>("exp"), emulated<Exp2>("exp2"), emulated<Exp10>("exp10"), emulated<Log>("log"),
        emulated<Log2>("log2"), emulated<Log10>("log10"), emulated<Tanh>("tanh"), emulated<Sigmoid>("sigmoid"),
        emulated<Erf>("erf"), emulated<Sin>("sin"), emulated<Cos>("cos"), emulated<Atan2, 2>("atan2"),
        emulated<Hypot, 2>("hypot"), emulated<Pow, 2>("pow"), emulated<Expm1>("expm1"), emulated<Log1p>("log1p"),
        emulated<Tan>("tan"), emulated<Sinc>("sinc"), emulated<Fmod, 2>("%")}) {
    check_hashes(function);
  }
}
#endif

TEST_CASE_TEMPLATE("a scalar base gives the bits of a tensor of that base", T, float, double) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> y = inputs<T>(3);
  y.insert(y.end(), {0, -0.F, 1, 2, 3, -3, 10, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()});
  std::vector<T> got(y.size());
  std::vector<T> expected(y.size());
  for (const T base : std::vector<T>{10, 2, 0.3F, 1, -1, -2, 0, -0.F, 1 + Limits::epsilon(), Limits::denorm_min(),
                                     Limits::max(), Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()}) {
    INFO(base);
    maths::power_of_scalar(got, base, y);
    maths::function("pow")(expected, std::vector(y.size(), base), y);
    CHECK(hash(got) == hash(expected));
  }
  CHECK(explain(weft::view(got), pow(10, weft::view(y))).find("power of a scalar") != std::string::npos);
}

TEST_CASE("polar and arg are made of cos, sin and atan2") {
  const std::vector<float> x = inputs<float>(1);
  const std::vector<float> y = inputs<float>(2);
  std::vector<float> got(x.size());
  weft::view(got) = real(polar(1, weft::view(x)));
  CHECK(hash(got) == recorded.at("cos").first);
  weft::view(got) = imag(polar(1, weft::view(x)));
  CHECK(hash(got) == recorded.at("sin").first);
  weft::view(got) = arg(complex(weft::view(y), weft::view(x)));
  CHECK(hash(got) == recorded.at("atan2").first);
}
