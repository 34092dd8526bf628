// median, top_k and argsort.
#include <numeric>
#include <span>

#include "samples.hpp"

namespace {

// Of the values in each result, which are the last two axes.
template <class T>
std::vector<T> plain_medians(View<const T, 4> x) {
  std::vector<T> medians;
  const auto [rows, columns, height, width] = x.shape();
  const Strides<4> strides = x.strides();
  const Index step[] = {strides[0], strides[1], strides[2], strides[3]};
  std::vector<T> values(static_cast<std::size_t>(height * width));
  for (Index i = 0; i < rows * columns; ++i) {
    const T* const first = x.data() + i / columns * step[0] + i % columns * step[1];
    T* const all = values.data();
    const Index count = height * width;
    for (Index k = 0; k < count; ++k) all[k] = first[k / width * step[2] + k % width * step[3]];
    const T* const nan = std::find_if(all, all + count, [](T value) { return std::isnan(value); });
    if (nan == all + count) std::sort(all, all + count);
    medians.push_back(nan < all + count ? *nan : std::midpoint(all[(count - 1) / 2], all[count / 2]));
  }
  return medians;
}

template <class T>
void check_medians() {
  std::mt19937_64 random(sizeof(T));
  struct Case {
    Index rows, columns, height, width, step;
  };
  std::vector<Case> cases = {{6, 70, 5, 5, 1},   {51, 66, 3, 3, 1}, {1, 65, 5, 5, 1},  {2, 67, 5, 5, 2},
                             {2, 64, 1, 9, 1},   {1, 90, 25, 1, 1}, {2, 131, 3, 1, 1}, {1, 70, 1, 5, 1},
                             {1, 70, 7, 1, 1},   {3, 3, 3, 5, 1},   {1, 300, 1, 3, 3}, {1, 70, 7, 7, 1},
                             {1, 20, 15, 17, 1}, {2, 1, 1, 257, 1}, {1, 2, 41, 39, 1}, {2, 70, 1, 1, 1}};
  if (std::floating_point<T>) cases.insert(cases.end(), {{2, 40, 2, 2, 1}, {1, 3, 16, 16, 2}, {1, 2, 30, 30, 1}});
  for (const auto& [rows, columns, height, width, step] : cases) {
    INFO(rows, " x ", columns, " of ", height, " x ", width);
    const Index pitch = (columns - 1) * step + width;
    auto image = random_tensor<T>(Shape{(rows - 1) * step + height, pitch}, random);
    if constexpr (std::floating_point<T>) image.data()[image.size() - 1] = std::numeric_limits<T>::quiet_NaN();
    const View<const T, 4> each =
        view(std::as_const(image).data(), Shape{rows, columns, height, width}, Strides{step * pitch, step, pitch, 1});
    Tensor<T, 2> out(rows, columns);
    CHECK(try_assign(out, median(each, axes<2, 3>, drop)).ok());
    CHECK(have_same_values(out, plain_medians(each)));
  }
}

template <class T>
void check_ranks(const Tensor<T>& x) {
  const T* const values = x.data();
  const auto is_below = [=](Index a, Index b) { return !std::isnan(values[a]) && !(values[a] >= values[b]); };
  std::vector<Index> rising(static_cast<std::size_t>(x.size()));
  std::iota(rising.begin(), rising.end(), 0);
  std::vector<Index> falling = rising;
  std::stable_sort(rising.data(), rising.data() + x.size(), is_below);
  std::stable_sort(falling.data(), falling.data() + x.size(), [&](Index a, Index b) { return is_below(b, a); });
  CHECK(have_same_values(argsort(x), rising));
  for (const Index wanted : {0, 1, 7, 50, 700, 3000}) {
    const Index k = std::min(wanted, x.size());
    CHECK(have_same_values(top_k(x, k), std::span(falling.data(), static_cast<std::size_t>(k))));
  }
}

template <class T>
void check_ranks() {
  std::mt19937_64 random(sizeof(T));
  for (const Index size : {0, 1, 70, 1500}) {
    auto x = random_tensor<T>(Shape{size}, random);
    check_ranks(x);
    std::sort(x.data(), x.data() + size);
    check_ranks(x);
    if constexpr (std::floating_point<T>) {
      using Limits = std::numeric_limits<T>;
      const T odd[] = {Limits::quiet_NaN(), -Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), 0, -T{0}};
      for (Index i = 0; i < size; i += 11) x.data()[i] = odd[random() % 6];
      check_ranks(x);
    }
  }
}

}  // namespace

TEST_CASE("median is the middle of any window, in any lane") {
  check_medians<u8>();
  check_medians<i8>();
  check_medians<u16>();
  check_medians<i16>();
  check_medians<i32>();
  check_medians<u64>();
  check_medians<float>();
  check_medians<double>();
}

TEST_CASE("median takes any layout and expression") {
  const auto squares = [](auto x) {
    return median(windows(pad(x, 1, 1, replicate, axes<0, 1>), 3, 1, axes<0, 1>), axes<2, 3>, drop);
  };
  check<u8, InWindows>(given(pixels<u8>(3)).briefly(), [](auto x) {
    return median(windows(pad(x, 2, 2, 9, axes<0, 1>), 5, 1, axes<0, 1>), axes<3, 4>, drop);
  });
  check<i16, ByExecutor>(given(any<i16>()).briefly(), squares);
  check<float>(given(any<float>()), [](auto x) { return x - median(x, axis<-1>); });
  check_values<double>(given(any<i64>()).briefly(), [](auto x) { return median(x * 3_c, axis<0>); });
}

TEST_CASE("the median of everything is a value") {
  CHECK(median(Tensor<u8>{9, 200, 3}) == 9);
  CHECK(median(Tensor<float>{3e38F, 1, 3e38F, 3.2e38F}) == 3e38F);
  CHECK(!std::signbit(median(Tensor<float>{-0.F})));
  // Values that no one histogram tells apart.
  Tensor<double> clustered(4000);
  for (Index i = 0; i < 4000; ++i)
    clustered(i) = i == 0 ? -1e300 : i == 1 ? 1e300 : 1 + static_cast<double>(i * 7 % 4000) * 0x1p-50;
  CHECK(median(clustered) == 1 + 2000.5 * 0x1p-50);
  std::fill(clustered.begin(), clustered.end(), 1.5e308);
  CHECK(median(clustered) == 1.5e308);
}

TEST_CASE("the complement of a median keeps its low bits, as that of an extreme does") {
  expect(eval<u8>(~median(Tensor<u8>{9, 200, 3}, axis<0>)), {246});
}

TEST_CASE("median refuses nothing, and an even count of integers") {
  expect_throw([] { (void)median(Tensor<u8>{1, 2}); }, ErrorCode::BadArgument, {"even", "cast"});
  expect_throw([] { (void)median(Tensor<float>(0)); }, ErrorCode::BadArgument, {"at least one"});
}

TEST_CASE("top_k and argsort break ties by position, and take NaN for the largest") {
  check_ranks<u8>();
  check_ranks<i16>();
  check_ranks<u32>();
  check_ranks<i64>();
  check_ranks<float>();
  check_ranks<double>();
}

TEST_CASE("top_k and argsort take expressions") {
  const Tensor<i64> x = {5, -(i64{1} << 62), 3, i64{1} << 62, 5};
  expect(argsort(x * 9_c), {1, 2, 0, 4, 3});
  expect(top_k(x * 9_c, 3), {3, 0, 4});
  expect(top_k(flip(x, axis<0>) == 5_c, 3), {0, 4, 1});
  // In several pieces.
  expect(top_k(-abs(linspace(0, 299999, 300000) - 200000.25), 3), {200000, 200001, 199999});
  expect_throw([&] { (void)top_k(x, 6); }, ErrorCode::BadArgument, {"6 of 5"});
  expect_throw([&] { (void)top_k(x, -1); }, ErrorCode::BadArgument, {"-1"});
}
