// Reads at fixed offsets and constant rates, and the identity of operands. The reference is plain loops over doubles,
// which hold every value here exactly.
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <random>
#include <vector>
#include <weft/weft.hpp>

#include "support/expect.hpp"
#include "support/guarded_memory.hpp"

using namespace weft;
using namespace weft::literals;
using harness::expect;
using harness::expect_failure;
using harness::Guard;
using harness::GuardedMemory;
using harness::mentions;

namespace {

using Index = std::ptrdiff_t;
using u8 = std::uint8_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using u16 = std::uint16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

struct Image {
  Image(Index height, Index width, const std::function<double(Index, Index)>& value) : rows(height), columns(width) {
    for (Index i = 0; i < rows * columns; ++i) values.push_back(value(i / columns, i % columns));
  }
  double operator()(Index y, Index x) const { return values.at(static_cast<std::size_t>(y * columns + x)); }

  Index rows;
  Index columns;
  std::vector<double> values;
};

using Mask = std::vector<std::vector<double>>;

// Each step rounds to `Sum`.
template <class Sum = double>
Image filtered(const Image& in, const Mask& mask) {
  return {in.rows - std::ssize(mask) + 1, in.columns - std::ssize(mask[0]) + 1, [&](Index y, Index x) {
            Sum total = 0;
            for (const auto& row : mask) {
              Index at = x;
              for (const double tap : row) {
                const volatile Sum product = static_cast<Sum>(in(y, at++)) * static_cast<Sum>(tap);
                total += product;
              }
              ++y;
            }
            return static_cast<double>(total);
          }};
}

template <class T, std::size_t N>
Mask across(const T (&taps)[N]) {
  return {{taps, taps + N}};
}
template <class T, std::size_t N>
Mask downward(const T (&taps)[N]) {
  Mask mask;
  for (const T tap : taps) mask.push_back({static_cast<double>(tap)});
  return mask;
}
template <class T, std::size_t Rows, std::size_t Columns>
Mask mask_of(const T (&taps)[Rows][Columns]) {
  Mask mask;
  for (const auto& row : taps) mask.push_back(across(row)[0]);
  return mask;
}

Image replicated(const Image& in, Index by) {
  return {in.rows + 2 * by, in.columns + 2 * by, [&](Index y, Index x) {
            return in(std::clamp<Index>(y - by, 0, in.rows - 1), std::clamp<Index>(x - by, 0, in.columns - 1));
          }};
}
Image thinned(const Image& in, Index down, Index along) {
  return {(in.rows + down - 1) / down, (in.columns + along - 1) / along,
          [&](Index y, Index x) { return in(y * down, x * along); }};
}
Image repeated(const Image& in, Index down, Index along) {
  return {in.rows * down, in.columns * along, [&](Index y, Index x) { return in(y / down, x / along); }};
}
Image combined(const Image& a, const Image& b, const std::function<double(double, double)>& function) {
  return {a.rows, a.columns, [&](Index y, Index x) { return function(a(y, x), b(y, x)); }};
}

// A third of the values lie at the ends of the type's range, or of 24 bits.
template <class T>
Image noise_of(Index rows, Index columns) {
  std::mt19937 random(static_cast<unsigned>(rows * 1000 + columns));
  const double high = std::min<double>(static_cast<double>(std::numeric_limits<T>::max()), (1 << 24) - 1);
  const double low = std::is_signed_v<T> ? -high - 1 : 0;
  return {rows, columns, [&](Index, Index) {
            const auto kind = random() % 6;
            return kind == 0 ? low : kind == 1 ? high : low + std::fmod(static_cast<double>(random()), high - low + 1);
          }};
}

enum class Way { Plainly, InWindows, Strided };

// The operand and the result each end at a page that faults.
template <class In, class Out>
void run_trials(const std::function<void(View<Out, 2>, View<const In, 2>, const Window*)>& assign_to,
                const std::function<Image(const Image&)>& reference) {
  const std::pair<Index, Index> sizes[] = {{8, 8}, {9, 13}, {12, 70}, {10, 144}, {9, 263}, {16, 600}, {70, 1500}};
  for (const auto& [rows, columns] : sizes) {
    const Image input = noise_of<In>(rows, columns);
    const Image wanted = reference(input);
    for (const Way way : {Way::Plainly, Way::InWindows, Way::Strided}) {
      for (const Guard guard : {Guard::After, Guard::Before}) {
        const Index step = way == Way::Strided ? 3 : 1;
        const GuardedMemory in_memory(static_cast<std::size_t>(rows * columns * step) * sizeof(In), guard);
        const GuardedMemory out_memory(wanted.values.size() * sizeof(Out), guard);
        const View<In, 2> in(reinterpret_cast<In*>(in_memory.data()), Shape{rows, columns},
                             Strides{columns * step, step});
        const auto out = view(reinterpret_cast<Out*>(out_memory.data()), Shape{wanted.rows, wanted.columns});
        for (Index i = 0; i < rows * columns; ++i)
          in(i / columns, i % columns) = static_cast<In>(input(i / columns, i % columns));
        if (way == Way::InWindows) {
          // An odd cut starts in the middle of a repeat.
          const Index y = wanted.rows / 2 | 1;
          const Index x = wanted.columns / 2 | 1;
          for (const Window& window : {Window{range(0, y), range(0, x)}, Window{range(0, y), range(x, wanted.columns)},
                                       Window{range(y, wanted.rows), range(0, wanted.columns)}})
            assign_to(out, in, &window);
        } else {
          assign_to(out, in, nullptr);
        }
        Index wrong = 0;
        for (Index y = 0; y < wanted.rows; ++y) {
          for (Index x = 0; x < wanted.columns; ++x) {
            const double kept = std::clamp(wanted(y, x), static_cast<double>(std::numeric_limits<Out>::lowest()),
                                           static_cast<double>(std::numeric_limits<Out>::max()));
            wrong += out(y, x) == static_cast<Out>(kept) ? 0 : 1;
          }
        }
        INFO(input.rows, " x ", input.columns, ", way ", static_cast<int>(way));
        REQUIRE(wrong == 0);
      }
    }
  }
}

template <class In, class Out>
void agree(const auto& formula, const std::function<Image(const Image&)>& reference) {
  run_trials<In, Out>(
      [&](View<Out, 2> out, View<const In, 2> in, const Window* window) {
        window == nullptr ? assign(out, formula(in)) : assign(out, formula(in), *window);
      },
      reference);
}

constexpr int binomial[] = {1, 4, 6, 4, 1};
constexpr int ones[] = {1, 1, 1};
constexpr int sobel_x[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
constexpr int sobel_y[3][3] = {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}};
// Its pairs pass the limit of one instruction, and its sums that of 16 bits.
constexpr int heavy[3][4] = {{127, 127, 2, -127}, {-127, -127, 100, 0}, {64, 65, -1, 127}};
constexpr int separable[4][5] = {{-2, -8, 12, 0, -2}, {3, 12, -18, 0, 3}, {1, 4, -6, 0, 1}, {5, 20, -30, 0, 5}};
constexpr int wide[] = {-32768, 32767, 300, -300, 300, 1, -1};
constexpr int negative[] = {-1, -3, -1};

template <class In, class Out, const auto& Taps>
void agree_on_mask() {
  agree<In, Out>([](auto x) { return correlate<Taps>(x); }, [](const Image& x) { return filtered(x, mask_of(Taps)); });
}
template <class In, class Out, const auto& Taps>
void agree_on_row() {
  agree<In, Out>([](auto x) { return correlate<Taps>(x); }, [](const Image& x) { return filtered(x, across(Taps)); });
}

Image edges_of(const Image& x) {
  return combined(filtered(x, mask_of(sobel_x)), filtered(x, mask_of(sobel_y)),
                  [](double a, double b) { return std::abs(a) + std::abs(b); });
}

}  // namespace

TEST_CASE("constant integer taps are exact, however their sum is regrouped") {
  agree<u8, u8>([](auto x) { return abs(correlate<sobel_x>(x)) + abs(correlate<sobel_y>(x)); }, edges_of);
  agree<u8, u16>([](auto x) { return correlate<binomial>(x, axis<0>); },
                 [](const Image& x) { return filtered(x, downward(binomial)); });
  agree<u8, i16>([](auto x) { return correlate<negative>(correlate<std::array{1, -2}>(x), axis<0>); },
                 [](const Image& x) { return filtered(x, {{-1, 2}, {-3, 6}, {-1, 2}}); });
  agree_on_mask<u8, i32, heavy>();
  agree_on_mask<i8, i16, heavy>();
  agree_on_row<u8, i16, negative>();
  agree_on_row<i16, i64, wide>();
  agree_on_mask<i16, i32, heavy>();
  agree_on_row<u16, i32, negative>();
  agree_on_row<i64, i64, wide>();
}

TEST_CASE("floating taps add in row-major order, and a zero tap is absent") {
  static constexpr float uneven[2][3] = {{-1, .1f, 0}, {1, -1, -.37f}};
  agree<float, float>([](auto x) { return correlate<uneven>(x); },
                      [](const Image& x) { return filtered<float>(x, mask_of(uneven)); });
  Tensor<float> x = {1, NAN, 4, INFINITY, 9};
  expect(eval(decimate(correlate<std::array{-1, 0, 1}>(x), 2_c)), {3, 5});
}

TEST_CASE("a stencil gets its neighbours in row-major order") {
  agree<u8, i16>(
      [](auto x) {
        return stencil<2, 3>(x, [](auto a, auto, auto c, auto d, auto e, auto) { return max(a, e) * 3_c - min(c, d); });
      },
      [](const Image& in) {
        return Image(in.rows - 1, in.columns - 2, [&](Index y, Index x) {
          return std::max(in(y, x), in(y + 1, x + 1)) * 3 - std::min(in(y, x + 2), in(y + 1, x));
        });
      });
  agree<u8, u16>(
      [](auto x) { return stencil<3>(x, [](auto a, auto b, auto c) { return (a < b) << 7_c | (c < b) << 8_c; }); },
      [](const Image& in) {
        return Image(in.rows, in.columns - 2, [&](Index y, Index x) {
          return (in(y, x) < in(y, x + 1) ? 128 : 0) + (in(y, x + 2) < in(y, x + 1) ? 256 : 0);
        });
      });
  const auto difference = [](auto a, auto b) { return b - a; };
  agree<i16, i32>([&](auto x) { return stencil<2>(stencil<2>(x + 7, difference, axis<0>), difference); },
                  [](const Image& x) { return filtered(x, {{1, -1}, {-1, 1}}); });
}

TEST_CASE("constant factors are done in registers") {
  agree<u8, u8>([](auto x) { return decimate(x, 2_c, axes<0, 1>); }, [](const Image& x) { return thinned(x, 2, 2); });
  agree<i16, i32>([](auto x) { return decimate(x, 3_c); }, [](const Image& x) { return thinned(x, 1, 3); });
  agree<float, float>([](auto x) { return decimate(correlate<negative>(x), 4_c); },
                      [](const Image& x) { return thinned(filtered<float>(x, across(negative)), 1, 4); });
  agree<u8, u16>([](auto x) { return correlate<ones>(decimate(x, 2_c)); },
                 [](const Image& x) { return filtered(thinned(x, 1, 2), across(ones)); });
  agree<u8, u8>([](auto x) { return repeat(x, 2_c, axes<0, 1>); }, [](const Image& x) { return repeated(x, 2, 2); });
  agree<i8, i32>([](auto x) { return repeat(repeat(x, 3_c, axis<0>), 4_c); },
                 [](const Image& x) { return repeated(x, 3, 4); });
  agree<double, double>([](auto x) { return repeat(x, 4_c); }, [](const Image& x) { return repeated(x, 1, 4); });
}
TEST_CASE("an image of pixels, and frames of channels, are filtered as long rows") {
  for (const Index channels : {2, 3}) {
    Tensor<u8, 3> image(6, 70, channels);
    for (Index i = 0; i < image.size(); ++i) image.data()[i] = static_cast<u8>(i * i % 251);
    Tensor<i16, 3> sums(2, 68, channels);
    sums = decimate(correlate<sobel_y>(image, axis<0>), 2_c, axis<0>);
    Tensor<i16, 2> frames(68, channels);
    frames = correlate<negative>(image.slice(1), axis<0>);
    for (Index x = 0; x < 68; ++x) {
      for (Index c = 0; c < channels; ++c) {
        const auto row = [&](Index y) { return image(y, x, c) + 2 * image(y, x + 1, c) + image(y, x + 2, c); };
        REQUIRE(sums(0, x, c) == row(2) - row(0));
        REQUIRE(sums(1, x, c) == row(4) - row(2));
        REQUIRE(frames(x, c) == -row(1) - image(1, x + 1, c));
      }
    }
  }
}

TEST_CASE("pixels are filtered and thinned out, with a border at the sides of long rows") {
  for (const auto& [columns, channels] : {std::pair<Index, Index>{130, 2}, {701, 3}, {3001, 4}}) {
    Tensor<u8, 3> image(41, columns, channels);
    for (Index i = 0; i < image.size(); ++i) image.data()[i] = static_cast<u8>(i * i % 251);
    const Tensor<i16, 3> sums =
        decimate(correlate<sobel_x>(pad(image, 1, 1, replicate, axes<0, 1>), axis<0>), 2_c, axes<0, 1>);
    REQUIRE(sums.shape() == Shape{21, (columns + 1) / 2, channels});
    for (Index c = 0; c < channels; ++c) {
      const Image plane(41, columns, [&](Index y, Index x) { return image(y, x, c); });
      const Image got(21, sums.shape()[1], [&](Index y, Index x) { return sums(y, x, c); });
      CHECK(got.values == thinned(filtered(replicated(plane, 1), mask_of(sobel_x)), 2, 2).values);
    }
  }
}

TEST_CASE("a long sum of products of neighbours is exact") {
  agree<i16, i32>(
      [](auto x) {
        return stencil<2, 3>(x >> 2_c, [](auto a, auto b, auto c, auto d, auto e, auto f) {
          return a * b + f + b * c + c * d + d * e + e * f;
        });
      },
      [](const Image& in) {
        return Image(in.rows - 1, in.columns - 2, [&](Index y, Index x) {
          const auto at = [&](Index k) { return std::floor(in(y + k / 3, x + k % 3) / 4); };
          double total = at(5);
          for (Index k = 0; k < 5; ++k) total += at(k) * at(k + 1);
          return total;
        });
      });
}

TEST_CASE("other factors, and operands that a map cannot pass through, give the same values") {
  agree<u8, u8>([](auto x) { return repeat(decimate(x, 5_c), 3_c); },
                [](const Image& x) { return repeated(thinned(x, 1, 5), 1, 3); });
  agree<i16, i32>(
      [](auto x) { return correlate<negative>(repeat(x * x, 2_c)); },
      [](const Image& x) { return filtered(repeated(combined(x, x, std::multiplies()), 1, 2), across(negative)); });
  const u8 values[] = {1, 2, 3, 4, 5, 6};
  const auto x = view(values, Shape{2, 3});
  expect(eval(decimate(x * (x.slice(0) + 1), 2_c, axis<0>)), {2, 6, 12});
  expect(eval(repeat(decimate(x, 2, axes<0, 1>), 2, axes<1, 0>)), {1, 1, 3, 3, 1, 1, 3, 3});
}

TEST_CASE("filters of borders and of other filters") {
  const auto blurred = [](auto x) {
    return correlate<binomial>(correlate<binomial>(pad(x, 2, 2, replicate, axes<0, 1>), axis<0>), axis<1>);
  };
  const auto reference = [](const Image& x) {
    return filtered(filtered(replicated(x, 2), downward(binomial)), across(binomial));
  };
  agree<u8, u16>(blurred, reference);
  agree<u8, u16>([&](auto x) { return decimate(blurred(x), 2_c, axes<0, 1>); },
                 [&](const Image& x) { return thinned(reference(x), 2, 2); });
  agree<u8, u8>(
      [](auto x) {
        auto bordered = pad(x, 1, 1, replicate, axes<0, 1>);
        return abs(correlate<sobel_x>(bordered)) + abs(correlate<sobel_y>(bordered));
      },
      [](const Image& x) { return edges_of(replicated(x, 1)); });
  agree_on_mask<u8, i32, separable>();
  const Tensor<float> row = {1, 2, 4, 8, 16, 32, 64, 128, 256};
  Tensor<float> out(9);
  out = correlate<ones>(pad(row, 1, 1, reflect));
  expect(out, {5, 7, 14, 28, 56, 112, 224, 448, 512});
}

TEST_CASE("many taps, and complex ones, go to the library") {
  static constexpr auto many = [] {
    std::array<float, 100> taps = {};
    for (std::size_t k = 0; k < taps.size(); ++k) taps[k] = k == 1 ? 0 : 1;
    return taps;
  }();
  Tensor<float> x(100);
  x = 2;
  x(1) = NAN;
  expect(eval(correlate<many>(x)), {198});

  using Complex = std::complex<float>;
  static constexpr Complex turning[] = {{0, 1}, {0, 0}, {2, 0}};
  const Tensor<Complex> z = {Complex(1, 2), Complex(NAN, 0), Complex(3, 4)};
  CHECK(eval(correlate<turning>(z))(0) == Complex(4, 9));
  using Short = std::complex<i16>;
  const Tensor<Short> whole = {Short(1, 2), Short(3, 4), Short(5, 7)};
  CHECK(eval(correlate<negative>(whole))(0) == std::complex<i64>(-15, -21));
  expect(eval(imag(stencil<2>(whole, [](auto a, auto b) { return b * conj(a); }))), {-2, 1});
}

TEST_CASE("sibling stages share a kernel") {
  const auto box = [](auto x) { return correlate<ones>(correlate<ones>(x, axis<0>), axis<1>); };
  agree<u8, i64>(
      [&](auto x) {
        auto gx = correlate<sobel_x>(x);
        auto gy = correlate<sobel_y>(x);
        return let(box(gx * gx), box(abs(gy) + gy), box(gx * gy), [](auto a, auto b, auto c) { return a * b - c * c; });
      },
      [](const Image& x) {
        const Image gx = filtered(x, mask_of(sobel_x));
        const Image gy = filtered(x, mask_of(sobel_y));
        const Mask square(3, {1, 1, 1});
        const Image a = filtered(combined(gx, gx, std::multiplies()), square);
        const Image b = filtered(combined(gy, gy, [](double p, double) { return std::abs(p) + p; }), square);
        const Image c = filtered(combined(gx, gy, std::multiplies()), square);
        return combined(combined(a, b, std::multiplies()), combined(c, c, std::multiplies()), std::minus());
      });

  // They need not have one shape, or one set of operands.
  const Tensor<i16> a = {1, 2, 3, 4, 5};
  const Tensor<i16> b = {2, 0, 1, 1, 7};
  const Tensor<i16> c = {3, 1, 4, 1};
  expect(eval(correlate<ones>(a * b) + correlate<std::array{1, -1}>(c + c) + correlate<ones>(a * a)), {23, 30, 98});
}

TEST_CASE("parts of one type are computed once only if they are equal") {
  Tensor<u8, 2> a(5, 130);
  Tensor<u8, 2> b(5, 130);
  a = index<1>();
  b = index<0>() * 3;
  Tensor<i16, 2> out(3, 128);
  const auto gradients = [](const auto& x, const auto& y) { return correlate<sobel_x>(x) + correlate<sobel_y>(y); };
  CHECK(mentions(explain(out, gradients(a, a)), "equal parts"));
  CHECK_FALSE(mentions(explain(out, gradients(a, b)), "equal parts"));
  for (const bool in_parallel : {false, true}) {
    in_parallel ? assign(out, gradients(a, a), parallel) : assign(out, gradients(a, a));
    CHECK(all_of(out == 8));
    in_parallel ? assign(out, gradients(a, b), parallel) : assign(out, gradients(a, b));
    CHECK(all_of(out == 32));
  }

  Tensor<float> x(100);
  x = index<0>() * .01f;
  Tensor<float> both(100);
  for (const float second : {2.f, 3.f}) {
    both = exp(x * 2.f) + exp(x * second);
    const Tensor<float> first = exp(x * 2.f);
    const Tensor<float> last = exp(x * second);
    CHECK(all_of(both == first + last));
  }
}

TEST_CASE("channels are repeated and thinned out from whole pixels") {
  for (const Index width : {3, 64, 101}) {
    Tensor<u8, 3> pairs(2, width, 2);
    for (Index i = 0; i < pairs.size(); ++i) pairs.data()[i] = static_cast<u8>(i * i % 251);
    const auto [u, v] = channels<2>(pairs);
    Tensor<i16, 2> wider(4, 2 * width);
    wider = repeat(u, 2_c, axes<0, 1>) * 3_c - repeat(v, 2_c, axes<0, 1>);
    Tensor<i16, 2> narrower(2, (width + 1) / 2);
    narrower = decimate(u, 2_c) * 3_c - decimate(v, 2_c);
    for (Index y = 0; y < 4; ++y) {
      for (Index x = 0; x < 2 * width; ++x) REQUIRE(wider(y, x) == u(y / 2, x / 2) * 3 - v(y / 2, x / 2));
      for (Index x = 0; x < width; x += 2) REQUIRE(narrower(y / 2, x / 2) == u(y / 2, x) * 3 - v(y / 2, x));
    }
  }
}

TEST_CASE("outputs share the steps on a plain operand only if it is the same") {
  Tensor<u8> a(200);
  Tensor<u8> b(200);
  Tensor<u8> coarse(100);
  a = index<0>();
  b = 7;
  coarse = index<0>();
  Tensor<i16> sums(200);
  Tensor<i16> differences(200);
  for (const Tensor<u8>* second : {&a, &b}) {
    auto fine = repeat(coarse, 2_c);
    assign(tie(sums, differences), tuple((a - 16_c) * 3_c + fine, (*second - 16_c) * 3_c - fine));
    for (Index i = 0; i < 200; ++i) {
      REQUIRE(sums(i) == (i - 16) * 3 + i / 2);
      REQUIRE(differences(i) == ((*second)(i)-16) * 3 - i / 2);
    }
  }
}

TEST_CASE("two channels of int16 saturate as they are interleaved") {
  constexpr float inputs[] = {NAN, INFINITY, -INFINITY, 3e9f, -3e9f, 32767.5f, -32768.6f, 2.5f, -3.5f};
  constexpr i16 rounded[] = {0, 32767, -32768, 32767, -32768, 32767, -32768, 2, -4};
  Tensor<float> x(99);
  Tensor<i32> n(99);
  for (Index i = 0; i < 99; ++i) x(i) = inputs[i % 9];
  n = (index<0>() - 49) * 1000;
  Tensor<i16, 2> frames(99, 2);
  auto [left, right] = channels<2>(frames);
  assign(tie(left, right), tuple(x, n));
  for (Index i = 0; i < 99; ++i) {
    REQUIRE(frames(i, 0) == rounded[i % 9]);
    REQUIRE(frames(i, 1) == std::clamp(n(i), -32768, 32767));
  }
}

TEST_CASE("a let value that only stencils and reductions use need not broadcast") {
  const Tensor<i16> x = {1, 2, 4, 8, 16};
  const Tensor<i16> y = {10, 20, 30};
  expect(eval(let(x, y, [](auto a, auto b) { return correlate<negative>(a) + b; })), {-1, -2, -14});
  expect(eval(let(x * x, y, [](auto a, auto b) { return correlate<ones>(a) + sum(a + a, axis<0>) * b; })),
         {6841, 13724, 20796});
  CHECK(shape_of(stencil<3>(x, [&](auto, auto, auto) { return y.slice(range(0, 1)); }))[0] == 3);
  Tensor<i16> sums;
  Tensor<i16> steps;
  assign(tie(sums, steps), stencil<2>(x, [](auto a, auto b) { return tuple(a + b, b - a); }));
  expect(sums, {3, 6, 12, 24});
  expect(steps, {1, 2, 4, 8});
}

TEST_CASE("a stencil has the shapes and the overlap rules of correlate") {
  Tensor<i16> x(200);
  x = index<0>();
  CHECK(shape_of(correlate<binomial>(x.slice(range(0, 4))))[0] == 0);
  CHECK(shape_of(decimate(correlate<binomial>(x), 3_c))[0] == 66);
  CHECK(shape_of(correlate<std::array{0.f, 0.f}>(x))[0] == 199);
  Tensor<i16> out;
  expect_failure(validate(out, correlate<binomial>(x.slice(range(0, 3)))), ErrorCode::ShapeMismatch);
  expect_failure(try_assign(x.slice(range(0, 199)), correlate<ones>(x)), ErrorCode::ShapeMismatch);
  const auto inside = x.slice(range(0, 198));
  expect_failure(try_assign(inside, correlate<ones>(x)), ErrorCode::Overlap);
  expect_failure(try_assign(inside, correlate<ones>(x + x)), ErrorCode::Overlap);
  inside = correlate<ones>(x);
  CHECK(all_of(inside == 3 * index<0>() + 3));
}

TEST_CASE("a power of two scales exactly through a constant rate") {
  const Tensor<i32> x = {(1 << 30) + 2, 0, (1 << 30) + 6};
  expect(eval<i32>(decimate(x * .5f, 2_c)), {(1 << 29) + 1, (1 << 29) + 3});
  expect(eval<i32>(repeat(x.slice(range(0, 1)) * .5f, 2_c)), {(1 << 29) + 1, (1 << 29) + 1});
}
