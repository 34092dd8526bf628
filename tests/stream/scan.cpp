#include <cmath>
#include <limits>

#include "signals.hpp"

using namespace weft;
using namespace signals;

namespace {

// Scans random rows in random blocks. operand(block) is the expression, and plain(state, element) the reference.
template <class Out, class State, class In>
void check_scan(const auto& operand, const auto& function, const auto& plain) {
  Random random(5);
  for (const Index rows : {1, 2, 3, 8, 21}) {
    INFO(rows, " rows");
    constexpr Index frames = 700;
    const auto x = drawn<In>(rows, frames, random);
    std::vector<State> expected_state = drawn<State>(rows, random);
    std::vector<State> state = expected_state;
    Rows<Out> expected(rows);
    for (Index r = 0; r < rows; ++r) {
      for (const In value : row(x, r)) expected[r].push_back(expected_state[r] = plain(expected_state[r], value));
    }
    Tensor<Out, 2> out(rows, frames);
    for (const Range block : cuts(0, frames, 600, random)) {
      REQUIRE(try_scan(out.slice(all, block), view(state), operand(x.slice(all, block)), function).ok());
    }
    Rows<Out> got;
    append(got, out);
    CHECK(got == expected);
    CHECK(state == expected_state);
  }
}

template <class T>
T faded(T before, T next) {
  return std::abs(next) < std::numeric_limits<T>::min() && std::abs(next) <= std::abs(before) ? 0 : next;
}

constexpr auto as_is = [](auto x) { return x; };
constexpr auto total = [](auto s, auto v) { return s + v; };

}  // namespace

TEST_CASE("scan follows an envelope") {
  const float attack = 0.3F;
  const float release = 0.01F;
  check_scan<float, float, float>([](auto x) { return abs(x); },
                                  [=](auto s, auto v) { return s + select(v > s, attack, release) * (v - s); },
                                  [=](float s, float x) {
                                    const float v = std::abs(x);
                                    return s + (v > s ? attack : release) * (v - s);
                                  });
}

TEST_CASE("scan is exact on integers, and stores its state as assignment does") {
  const auto saturated = [](auto wide) { return static_cast<i16>(std::clamp<decltype(wide)>(wide, -32768, 32767)); };
  for (const int gain : {3, 2'000'000'000}) {
    check_scan<i32, i16, i16>(
        as_is, [=](auto s, auto v) { return (s * 7 + v * gain) >> 3; },
        [&](i16 s, i16 v) { return saturated((i64{s} * 7 + i64{v} * gain) >> 3); });
  }
  check_scan<i16, i16, float>([](auto x) { return x * 9000.F; }, total,
                              [&](i16 s, float x) { return saturated(std::nearbyint(s + x * 9000.F)); });
}

TEST_CASE("a scan's function may ignore the value") {
  const Tensor<std::uint8_t> x = {1, 2};
  Tensor<std::uint8_t> state = {5};
  Tensor<std::uint8_t> out(2);
  scan(out, state, x, [](auto s, auto /*v*/) { return ~s; });
  CHECK(out(0) == 250);
  CHECK(out(1) == 5);
}

TEST_CASE("a scan's function may look its next state up in tables") {
  const Tensor<i8> next = {0, 1, 2, 0, 1, 2};
  const Tensor<float> weights = {0.5F, 2, 4};
  const Tensor<i8> bits = {1, 0, 1, 1};
  Tensor<i8> remainder(1);
  Tensor<float> out;
  scan(out, tie(remainder), bits,
       [&](auto s, auto v) { return tuple(lookup(next.reshape(Shape{3, 2}), s, v), lookup(weights, s)); });
  CHECK(floats(out) == std::vector<float>{0.5F, 2, 4, 4});
  CHECK(remainder(0) == 11 % 3);
}

TEST_CASE("scan takes complex numbers") {
  check_scan<c64, c64, c64>(
      as_is, [](auto s, auto v) { return conj(s) * 0.5F + v; }, [](c64 s, c64 v) { return std::conj(s) * 0.5F + v; });
}

TEST_CASE_TEMPLATE("scan clears a subnormal state that has not grown, wherever the blocks are cut", T, float, double) {
  static constexpr T least = std::numeric_limits<T>::min();
  check_scan<T, T, T>([](auto x) { return x * least; }, [](auto s, auto v) { return s * T{-0.5} + v; },
                      [](T s, T x) { return faded(s, s * T{-0.5} + x * least); });
}

TEST_CASE("an envelope whose input falls silent ends at zero") {
  Tensor<float> x(3000);
  x(0) = 1;
  Tensor<float> envelope;
  Tensor<float> level(1);
  const auto follow = [](auto s, auto v) { return max(s * 0.9F, v); };
  scan(envelope, level, x, follow);
  CHECK(envelope(800) > 0);
  CHECK(std::ranges::none_of(envelope, [](float y) { return std::fpclassify(y) == FP_SUBNORMAL; }));
  CHECK(level(0) == 0);

  Tensor<bfloat16> short_level(1);
  scan(envelope, short_level, x, follow);
  CHECK(envelope(700) > 0);
  CHECK(short_level(0).bits() == 0);

  Tensor<c64> ringing;
  Tensor<c64> resonator(1);
  scan(ringing, resonator, x, [](auto s, auto v) { return s * c64(0.9F, 0.3F) + v; });
  CHECK(ringing(1000) != c64());
  CHECK(resonator(0) == c64());
}

TEST_CASE("scan rounds a state of half at each step") {
  Tensor<float, 2> x(3, 4);
  x = 1;
  Tensor<half> state(3);
  state = 2046;
  scan(x, state, x, total);
  CHECK(row(x, 2) == std::vector<float>{2047, 2048, 2048, 2048});
}

TEST_CASE("scan of one row carries its state, and sizes a new tensor") {
  const Tensor<float> x = {1, 2, 3};
  Tensor<double> state(1);
  Tensor<float> out;
  scan(out, state, x, total);
  CHECK(floats(out) == std::vector<float>{1, 3, 6});
  scan(out, state, out, total);
  CHECK(floats(out) == std::vector<float>{7, 10, 16});
  CHECK(state(0) == 16);

  CHECK(try_scan(out, state, x.slice(range(0, 1)), total).code() == ErrorCode::ShapeMismatch);
  scan(out, state, out.slice(range(0, 1)), total);
  CHECK(floats(out) == std::vector<float>{23});
}

TEST_CASE("scan gives an index the length of its destination, and needs a quantization") {
  Tensor<float> out(4);
  Tensor<i64> state(1);
  scan(out, state, index<0>() * 3, total);
  CHECK(floats(out) == std::vector<float>{0, 3, 9, 18});
  Tensor<qasymm8> unscaled(4);
  CHECK(try_scan(unscaled, state, out, total).code() == ErrorCode::BadQuantization);
}

TEST_CASE("scan takes sources, interleaved rows, more axes and an operand for each row") {
  constexpr Index frames = 900;
  for (const auto& [groups, each] : {std::pair<Index, Index>{2, 3}, {1, 70}, {13, 3}}) {
    Tensor<float, 3> interleaved(frames, groups, each);
    const auto out = interleaved.permute(1, 2, 0);
    Tensor<i32, 2> state(groups, each);
    Tensor<i8> steps(each);
    for (Index k = 0; k < each; ++k) steps(k) = static_cast<i8>(k * k % 7 - 2);
    const auto add = [&](auto s, auto v) { return s + v * steps; };
    const auto wrong_after = [&](Index rounds) {
      Index wrong = 0;
      for (Index row = 0; row < groups * each; ++row) {
        const Index group = row / each;
        Index sum = (rounds - 1) * steps(row % each) * (frames * (frames - 1) / 2 + frames * group);
        for (Index i = 0; i < frames; ++i) {
          sum += (i + group) * steps(row % each);
          wrong += out(group, row % each, i) != static_cast<float>(sum);
        }
        wrong += state(group, row % each) != sum;
      }
      return wrong;
    };
    REQUIRE(try_scan(out, state, index<2>() + index<0>(), add).ok());
    CHECK(wrong_after(1) == 0);
    out = index<2>() + index<0>();
    REQUIRE(try_scan(out, state, out, add).ok());
    CHECK(wrong_after(2) == 0);
  }
}

TEST_CASE("scan works in place on a host's planes") {
  Tensor<float, 2> x(4, 300);
  x = index<0>();
  float* const rows[] = {&x(3, 0), &x(0, 0), &x(1, 0)};
  const auto host = planes(rows, Shape{3, 300});
  CHECK(try_scan(host, x.slice(0, range(7, 10)), host, total).code() == ErrorCode::Overlap);
  Tensor<float> state(3);
  REQUIRE(try_scan(host, state, host, total).ok());
  CHECK(floats(state) == std::vector<float>{900, 0, 300});
  CHECK(floats(x.slice(all, 199)) == std::vector<float>{0, 200, 2, 600});
}

TEST_CASE("scan finds its errors before it writes") {
  Tensor<i32, 2> buffer(2, 5);
  buffer = 1;
  const auto out = buffer.slice(all, range(0, 4));
  const auto beside = buffer.slice(all, 4);
  const auto attempt = [&](View<i32> state, View<i32, 2> x, int divisor = 1) {
    return try_scan(out, state, x, [=](auto s, auto v) { return s + v / divisor; });
  };
  Tensor<i32> three(3);
  Tensor<i32, 2> longer(2, 6);
  CHECK(attempt(three, out).message() == "a scan's state of shape {3} is not one element for each row of {2, 4}");
  CHECK(attempt(beside, longer).code() == ErrorCode::ShapeMismatch);
  CHECK(attempt(beside, out, 0).code() == ErrorCode::DivisionByZero);
  CHECK(attempt(buffer.slice(all, 3), out).code() == ErrorCode::Overlap);
  CHECK(attempt(view(three.data(), Shape{2}, Strides{0}), out).code() == ErrorCode::Overlap);
  CHECK(attempt(beside, buffer.slice(all, range(1, 5))).code() == ErrorCode::Overlap);
  CHECK(try_scan(out, beside, buffer.slice(all, range(1, 5)) * 0.5F, total).code() == ErrorCode::Overlap);
  const Tensor<i64> huge(4);
  CHECK(try_scan(out, beside, huge + huge, total).code() == ErrorCode::TooWide);
  CHECK(std::ranges::count(buffer, 1) == 10);

  REQUIRE(attempt(beside, out).ok());
  CHECK(std::ranges::equal(buffer, std::vector{2, 3, 4, 5, 5, 2, 3, 4, 5, 5}));
}

TEST_CASE("scan reads all of an overlapping operand before it writes") {
  Tensor<i32> x(3001);
  x = 4;
  Tensor<i32> state(1);
  scan(x.slice(range(1, 3001)), state, x.slice(range(0, 3000)) * 0.5F, total);
  CHECK(x(3000) == 6000);
}

TEST_CASE("scan takes several states, inputs and outputs") {
  Random random(7);
  for (const Index rows : {1, 2, 7, 16, 37}) {
    INFO(rows, " rows");
    constexpr Index frames = 2600;
    const auto x = drawn<float>(rows, frames, random);
    const auto g = drawn<double>(1, frames, random);
    const std::vector<float> damping = drawn<float>(rows, random);
    Rows<float> expected(rows);
    Rows<i16> expected_counts(rows);
    for (Index r = 0; r < rows; ++r) {
      float low = 0;
      double band = 0;
      i16 count = 0;
      for (Index i = 0; i < frames; ++i) {
        const double next = band * (damping[r] * .5F) + std::abs(g(0, i)) * .1 * (x(r, i) - low);
        expected[r].push_back(x(r, i) - low);
        expected_counts[r].push_back(count);
        low = static_cast<float>(low * .9F + next * .1);
        band = next;
        count = static_cast<i16>(count + (x(r, i) > 0));
      }
    }
    Tensor<float> low(rows);
    Tensor<double> band(rows);
    Tensor<i16> count(rows);
    Tensor<float, 2> in_place = x;
    Tensor<i16, 2> interleaved(frames, rows);
    const auto counts = interleaved.permute(1, 0);
    for (const Range block : cuts(0, frames, 2400, random)) {
      const auto out = in_place.slice(all, block);
      const auto result =
          try_scan(tuple(out, counts.slice(all, block)), tie(low, band, count), tuple(out, abs(g.slice(0, block)) * .1),
                   [&](auto l, auto b, auto n, auto v, auto c) {
                     const auto next = b * (view(damping) * .5F) + c * (v - l);
                     return tuple(l * .9F + next * .1, next, n + (v > 0), v - l, n);
                   });
      REQUIRE(result.ok());
    }
    Rows<float> got;
    Rows<i16> got_counts;
    append(got, in_place);
    append(got_counts, Tensor<i16, 2>(counts));
    CHECK(got == expected);
    CHECK(got_counts == expected_counts);
  }
}

TEST_CASE("a Q31 biquad is exact where its sums pass 64 bits") {
  const auto saturated = [](__int128_t wide) {
    return static_cast<i32>(std::clamp<__int128_t>(wide, INT32_MIN, INT32_MAX));
  };
  Random random(2);
  const std::vector<i32> q = drawn<i32>(3, random);
  for (const Index rows : {1, 3}) {
    auto x = drawn<i32>(rows, 300, random);
    Tensor<i32> x1(rows);
    Tensor<i32> y1(rows);
    Tensor<i32, 2> y;
    scan(y, tie(x1, y1), x, [&](auto before, auto last, auto v) {
      const auto next = (v * INT32_MIN + before * INT32_MIN + before * q[0] - last * q[1] + v * q[2]) >> 32;
      return tuple(v, next, next);
    });
    Index wrong = 0;
    for (Index k = 0; k < y.size(); ++k) {
      const __int128_t v = x.data()[k];
      const __int128_t before = k % 300 == 0 ? 0 : x.data()[k - 1];
      const __int128_t last = k % 300 == 0 ? 0 : y.data()[k - 1];
      wrong += y.data()[k] != saturated(((v + before) * INT32_MIN + before * q[0] - last * q[1] + v * q[2]) >> 32);
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a scan of one row rounds, shifts and wraps as plain code does") {
  Random random(11);
  std::vector<i32> x = drawn<i32>(300, random);
  for (Index i = 0; i < 200; ++i) x[i] = static_cast<i32>(i - 100);
  for (const int d : {1, 2, 6, 7, 16, -4, -6}) {
    INFO("by ", d);
    const int k = std::abs(d);
    Tensor<i64> y[9];
    Tensor<u32> seed(1);
    scan(tie(y[0], y[1], y[2], y[3], y[4], y[5], y[6], y[7], y[8]), tie(seed), view(x), [=](auto s, auto v) {
      return tuple(cast<u32>(s * i64{6364136223846793005} * 5 + (~v ^ 9), wrap), v / d, divide(v, d, down),
                   divide(v, d, nearest_up), divide(v, d, nearest_even), divide(v, d, nearest_away), v % d,
                   shift_right(v, k, nearest_even), select(!(v < -7) && v != 3, min(abs(v), 50) << k, max(-v, 20) >> k),
                   s);
    });
    u32 s = 0;
    for (Index i = 0; i < std::ssize(x); ++i) {
      const i64 v = x[i];
      const double q = static_cast<double>(v) / d;
      const double expected[] = {
          std::trunc(q),
          std::floor(q),
          std::floor(q + .5),
          std::nearbyint(q),
          std::round(q),
          static_cast<double>(v % d),
          std::nearbyint(std::ldexp(v, -k)),
          static_cast<double>(v >= -7 && v != 3 ? std::min<i64>(std::abs(v), 50) << k : std::max<i64>(-v, 20) >> k),
          static_cast<double>(s)};
      for (int n = 0; n < 9; ++n) REQUIRE_MESSAGE(static_cast<double>(y[n](i)) == expected[n], "output ", n, " of ", v);
      s = static_cast<u32>(s * u64{6364136223846793005} * 5 + static_cast<u64>(~v ^ 9));
    }
  }
}

TEST_CASE("a scan with several states finds its errors before it writes") {
  Tensor<float, 2> memory(4, 3);
  memory = 1;
  const auto at = [&](Index row) { return memory.slice(row); };
  const auto one = [&](Index i) { return memory.slice(3, range(i, i + 1)); };
  const auto attempt = [](View<float> a, View<float> b, View<float> s, View<float> t, View<float> x, View<float> y) {
    return try_scan(tie(a, b), tie(s, t), tie(x, y),
                    [](auto u, auto v, auto p, auto q) { return tuple(u + p, u, q + v, p); })
        .code();
  };
  using enum ErrorCode;
  CHECK(attempt(at(0), at(0), one(0), one(1), at(2), at(2)) == Overlap);
  CHECK(attempt(at(0), at(1), one(0), one(0), at(2), at(2)) == Overlap);
  CHECK(attempt(at(0), at(3), one(0), one(1), at(2), at(2)) == Overlap);
  CHECK(attempt(at(0), at(1), one(0), one(1), at(2), view(&memory(0, 2), 3)) == Overlap);
  CHECK(attempt(at(0), at(1).slice(range(0, 2)), one(0), one(1), at(2), at(2)) == ShapeMismatch);
  CHECK(attempt(at(0), at(1), one(0), at(2), at(2), at(2)) == ShapeMismatch);
  CHECK(attempt(at(0), at(1), one(0), one(1), at(2), at(2).slice(range(0, 2))) == ShapeMismatch);
  CHECK(std::ranges::count(memory, 1) == 12);

  at(0) = 5;
  REQUIRE(attempt(at(0), at(1), one(0), one(1), at(0), at(1)) == Ok);
  CHECK(std::ranges::equal(memory, std::vector<float>{2, 2, 7, 5, 5, 5, 1, 1, 1, 16, 11, 1}));
}

TEST_CASE("a phase-locked loop of one row follows its tone") {
  constexpr float step = 0.3F;
  Tensor<float> x(6000);
  x = sin(cast<double>(index<0>()) * double{step});
  Tensor<float> phase(1);
  Tensor<float> rate = {0.29F};
  Tensor<float> locked;
  scan(locked, tie(phase, rate), tie(x), [](auto p, auto r, auto v) {
    const auto error = v * cos(p);
    const auto next = p + r + error * 0.02F;
    return tuple(select(next > 3.1415927F, next - 6.2831853F, next), r + error * 1e-4F, sin(p));
  });
  CHECK(std::abs(rate(0) - step) < 1e-3);
  CHECK(reduce_max(abs(locked - x).slice(range(5000, 6000))) < 0.05);
}

TEST_CASE("try_scan does not ask for a Scratch, which it cannot take") {
  const Tensor<float> x(100'000);
  Tensor<float> out(x.size());
  Tensor<float> state(1);
  const Result result = try_scan(out, state, flip(cumsum(x), axis<0>), total);
  CHECK(result.message().find("this form may not allocate") != std::string::npos);
  scan(out, tie(state), tuple(flip(cumsum(x + 1), axis<0>), view(x)),
       [](auto s, auto a, auto b) { return tuple(a, s + b); });
  CHECK(out(1) == 100'000);
}
