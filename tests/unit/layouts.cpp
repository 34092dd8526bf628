// Ranks, broadcasting and interleaved data. Every check tries strided and broadcast operands; these aim at them.
#include <cstring>
#include <optional>
#include <tuple>
#include <vector>
#include <weft/eval/plain.hpp>

#include "support/check.hpp"
#include "support/guarded_memory.hpp"

TEST_CASE_TEMPLATE("a copy between any two layouts", T, u8, i16, float, i64) {
  check<T>(given(any<T>()).also_on({{64, 64}, {129, 70}, {17, 451}}), [](auto x) { return x; });
}

TEST_CASE("operands of different ranks broadcast") {
  const auto formula = [](auto a, auto b, auto c) { return a * b - c; };
  check<i32>(given(any<u8, 3>(), any<i16, 1>(), any<i8, 2>()), formula);
  check<i32>(given(any<u8, 4>(), any<i16, 6>(), any<i8, 5>()).briefly().also_on({{2, 3, 2, 3, 2, 3}}), formula);
  check<float, IntoRank<4>>(given(any<u8, 1>(), any<float, 2>(), any<i8, 1>()).briefly(), formula);
}

TEST_CASE("a short last axis against one gain for each channel") {
  const auto scaled = [](auto image, auto gain) { return image * gain; };
  for (const Index count : {2, 3, 4, 5}) {
    check<u8>(given(pixels<u8>(count), each_array<float>({drawn<float>({count}, 0.5, 1.5)})), scaled);
    // The longer ones repeat a tile of gains, and leave less than a step, a step, or nothing over.
    const auto frames = given(pixels<i16, 1>(count), each_array<i8>({drawn<i8>({count})}));
    check<i32>(frames.also_on({{16384}, {16385}, {16383}, {16384 + 33}}), scaled);
  }
}

TEST_CASE_TEMPLATE("channels are read and written", T, u8, i16, float, i64) {
  check<T, IntoChannels>(given(pixels<T>(2)), [](auto image) {
    auto [a, b] = channels<2>(image);
    return std::tuple(b, a);
  });
  check<T, IntoChannels>(given(pixels<T>(3)), [](auto image) {
    auto [a, b, c] = channels<3>(image);
    return std::tuple(c, a, b);
  });
  check<T, IntoChannels>(given(pixels<T>(4)), [](auto image) {
    auto [a, b, c, d] = channels<4>(image);
    return std::tuple(b, d, a, c);
  });
}

TEST_CASE("channels mix with planes, and with the channels of another image") {
  check<i32>(given(pixels<u8>(3), pixels<u8>(3), any<i16>()), [](auto first, auto second, auto plane) {
    auto [r, g, b] = channels<3>(first);
    auto [x, y, z] = channels<3>(second);
    return r * y - b * plane + x;
  });
  check<u8, IntoChannels>(given(any<u8>(), any<i16>()), [](auto a, auto b) { return std::tuple(a + b, a - b, a * 2); });
}

TEST_CASE("assigning to one channel leaves the others alone") {
  Tensor<u8, 2> image(70, 3);
  image = 5;
  auto [r, g, b] = channels<3>(image);
  g = r + b;
  const View<const u8> blue = b;
  for (Index i = 0; i < 70; ++i) expect(image.slice(i), {5, 10, 5});
  CHECK(blue.data() == image.data() + 2);
  CHECK(blue.strides()[0] == 3);
}

TEST_CASE("several outputs of different types in one pass") {
  const Tensor<i16> x = {-300, 5, 400};
  Tensor<u8> narrow(3);
  Tensor<float> halved(3);
  assign(std::tie(narrow, halved), std::tuple(view(x), x * 0.5F));
  expect(narrow, {0, 5, 255});
  expect(halved, {-150, 2.5, 200});
}

TEST_CASE("an output that is streamed past the cache, unaligned and with padded rows") {
  constexpr Index rows = 3;
  constexpr Index length = detail::streaming_bytes / rows / Index{sizeof(i32)} + 77;
  constexpr Index pitch = length + 5;
  std::vector<u8> samples(length);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = static_cast<u8>(i % 251);
  const std::vector<i16> gains = {1, -300, 7};
  std::vector<i32> buffer(1 + rows * pitch, -1);

  view(buffer.data() + 1, Shape{rows, length}, Strides{pitch, 1}) = view(samples) * view(gains.data(), Shape{rows, 1});
  Index wrong = buffer[0] != -1;
  for (Index y = 0; y < rows; ++y) {
    const i32* const row = buffer.data() + 1 + y * pitch;
    for (Index x = 0; x < pitch; ++x) wrong += row[x] != (x < length ? x % 251 * gains.data()[y] : -1);
  }
  CHECK(wrong == 0);
}

namespace {

// Elements at any strides, of which the lowest or the highest lies against a guard page.
template <class T>
class Fenced {
 public:
  Fenced(Shape<2> shape, Strides<2> strides, harness::Guard guard) : shape_(shape), strides_(strides) {
    Index before = 0;
    Index count = 1;
    for (int k = 0; k < 2; ++k) {
      const Index reach = (shape[k] - 1) * strides[k];
      before += std::max<Index>(-reach, 0);
      count += std::abs(reach);
    }
    memory_.emplace(static_cast<std::size_t>(count) * sizeof(T), guard);
    first_ = reinterpret_cast<T*>(memory_->data()) + before;
  }

  [[nodiscard]] View<T, 2> all() const { return view(first_, shape_, strides_); }
  [[nodiscard]] T& at(Index row, Index column) const { return first_[row * strides_[0] + column * strides_[1]]; }
  [[nodiscard]] std::span<std::byte> bytes() const { return memory_->with_margin(); }

  // With whole numbers from `low` to `high`.
  void fill(i64 low, i64 high, u64& state) const {
    for (Index row = 0; row < shape_[0]; ++row) {
      for (Index column = 0; column < shape_[1]; ++column) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        at(row, column) = element(low + static_cast<i64>((state >> 11) % static_cast<u64>(high - low + 1)));
      }
    }
  }

  static T element(i64 value) {
    if constexpr (std::same_as<T, int24>)
      return int24(static_cast<i32>(value));
    else if constexpr (std::same_as<T, half>)
      return half(static_cast<float>(value));
    else
      return static_cast<T>(value);
  }
  [[nodiscard]] i64 value(Index row, Index column) const {
    if constexpr (std::same_as<T, int24>)
      return static_cast<i32>(at(row, column));
    else if constexpr (std::same_as<T, half>)
      return static_cast<i64>(static_cast<float>(at(row, column)));
    else
      return static_cast<i64>(at(row, column));
  }

 private:
  Shape<2> shape_;
  Strides<2> strides_;
  std::optional<harness::GuardedMemory> memory_;
  T* first_;
};

// The layouts of frames x channels that a kernel takes beside a destination that is interleaved, or planar.
std::vector<Strides<2>> layouts_beside(bool interleaved, Index frames, Index channels) {
  std::vector<Strides<2>> layouts = {{1, frames + 3}, {1, 0}, {0, 1}, {0, 0}};
  for (const Index step : {1, 2, 3, 4, -1})
    layouts.push_back(interleaved ? Strides{step * channels, step} : Strides{step, step < 2 ? frames : 1});
  return layouts;
}

// False if a job was to go with no schedule, and could not. It is done either way.
template <class Out, class Values>
bool assign_by(bool schedule, const View<Out, 2>& out, const Values& values) {
  if (!schedule && detail::run_plain<1>(detail::root_of(values, out))) return true;
  assign(out, values, parallel);
  return schedule;
}

// Every pair of layouts meets at some length, and each layout is tried at every length, a quarter of them by a
// schedule.
template <class In, class Out>
void check_small_steps(i64 low, i64 high) {
  u64 state = 1;
  std::size_t turn = 0;
  for (Index frames = 1; frames < 150; frames += frames < 67 ? 1 : 31) {
    for (Index shape = 0; shape < 8; ++shape) {
      const bool interleaved = shape < 3;
      const Index channels = interleaved ? shape + 2 : shape - 2;
      const auto layouts = layouts_beside(interleaved, frames, channels);
      ++turn;
      for (const Strides<2>& strides : layouts) {
        const Strides<2> others = layouts[turn % layouts.size()];
        const auto guard = state >> 40 & 1 ? harness::Guard::Before : harness::Guard::After;
        const Shape<2> size = {frames, channels};
        const Fenced<Out> out(size, interleaved ? Strides{channels, 1} : Strides{1, frames + 5}, guard);
        const Fenced<In> a(size, strides, guard), apart(size, others, guard), offsets(size, {0, 1}, guard);
        const Fenced<In>* b = &apart;
        if constexpr (std::same_as<In, Out>) b = state >> 41 & 1 ? &out : b;
        for (const Fenced<In>* each : {&a, b, &offsets}) each->fill(low, high, state);

        std::vector<std::byte> expected(out.bytes().begin(), out.bytes().end());
        for (Index row = 0; row < frames; ++row) {
          for (Index k = 0; k < channels; ++k) {
            const Out sum = out.element(a.value(row, k) + b->value(row, k) + offsets.value(row, k));
            const auto at = reinterpret_cast<std::byte*>(&out.at(row, k)) - out.bytes().data();
            std::memcpy(expected.data() + at, &sum, sizeof sum);
          }
        }
        const bool went_its_way =
            assign_by((state >> 42 & 3) == 0, out.all(), a.all() + b->all() + offsets.all().slice(0));
        INFO(frames, " x ", channels, interleaved ? " interleaved, from " : " planar, from ", strides[0], ", ",
             strides[1], " and ", others[0], ", ", others[1], b == &apart ? "" : " in place");
        REQUIRE(std::memcmp(expected.data(), out.bytes().data(), expected.size()) == 0);
        if (detail::simd::has_permutes && frames >= detail::max_step && (interleaved || strides[0] > 1))
          REQUIRE(went_its_way);
      }
    }
  }
}

}  // namespace

TEST_CASE("operands with a small step or period are rearranged in registers") {
  check_small_steps<u8, u8>(0, 85);
  check_small_steps<u8, float>(0, 255);
  check_small_steps<i16, i16>(-10000, 10000);
  check_small_steps<half, float>(-600, 600);
  check_small_steps<int24, int24>(-2700000, 2700000);
  check_small_steps<float, u8>(0, 85);
  check_small_steps<float, float>(-2700000, 2700000);
  check_small_steps<double, double>(-(i64{1} << 50), i64{1} << 50);
}

TEST_CASE("a job with no schedule has the shapes and overlaps of any other") {
  constexpr Index frames = 100;
  Tensor<float, 2> stereo(frames + 1, 2);
  stereo = index<0>() * 2 + index<1>();
  const Tensor<float> gains = {1, -1};
  const auto early = stereo.slice(range(0, frames));
  const auto late = stereo.slice(range(1, frames + 1));
  expect_failure(try_assign(late, early * gains), ErrorCode::Overlap);
  expect_failure(try_assign(early, early * stereo.slice(frames - 1)), ErrorCode::Overlap);
  expect_failure(try_assign(early, stereo * gains), ErrorCode::ShapeMismatch);
  expect_failure(try_assign(view(stereo.data(), Shape{frames, 2}, Strides{1, 1}), Tensor<float, 2>(frames, 2) * gains),
                 ErrorCode::Overlap);
  const auto thrice = view(stereo.data(), Shape{3, 1, frames}, Strides{0, 0, 1});
  expect_failure(try_assign(thrice, Tensor<float, 3>(3, 1, frames)), ErrorCode::Overlap);
  late = early * gains;
  expect(stereo.slice(frames), {198, -199});

  // It takes the shape of each result, though that broadcasts to the one it has.
  Tensor<float, 2> unsized;
  unsized = late * gains;
  unsized = late.slice(range(0, 1)) * gains;
  expect(unsized, {0, 1});
}

TEST_CASE("cropped images of a higher rank, to pixels and to planes") {
  Tensor<u8, 4> images(2, 5, 90, 3);
  images = index<0>() * 100 + index<1>() * 10 + index<2>() % 7 + index<3>();
  const auto cropped = images.slice(all, all, range(3, 80));
  const Tensor<float> gains = {1, 2, 3};
  Tensor<float, 4> interleaved(2, 5, 77, 3), planar(3, 2, 5, 77);
  Tensor<u8, 4> copied(3, 2, 5, 77);
  interleaved = cropped * gains;
  planar.permute(1, 2, 3, 0) = cropped * gains;
  copied.permute(1, 2, 3, 0) = cropped;
  Index wrong = 0;
  for (Index i = 0; i < interleaved.size(); ++i) {
    const Index n = i / 1155, y = i / 231 % 5, x = i / 3 % 77, k = i % 3;
    const Index value = n * 100 + y * 10 + (x + 3) % 7 + k;
    wrong += interleaved(n, y, x, k) != static_cast<float>(value * (k + 1));
    wrong += planar(k, n, y, x) != static_cast<float>(value * (k + 1));
    wrong += copied(k, n, y, x) != value;
  }
  CHECK(wrong == 0);
}
