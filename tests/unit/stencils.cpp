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
#ifdef DENSE_ONLY
      if (way != Way::Plainly || columns < 264 || columns % 12 != 0) continue;
#endif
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

#ifndef DENSE_ONLY
// MORE
#endif
