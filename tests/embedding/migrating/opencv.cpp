#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <opencv2/imgproc.hpp>
#include <vector>
#include <weft/interop/opencv.hpp>
#include <weft/weft.hpp>

using namespace weft;
using namespace weft::literals;

namespace {

using Grey = Tensor<uint8_t, 2>;

// Every pair of bytes, for both libraries.
struct Pairs {
  Grey a{256, 256};
  Grey b{256, 256};
  cv::Mat cv_a = as_mat(a);
  cv::Mat cv_b = as_mat(b);
  cv::Mat result;

  Pairs() {
    for (int i = 0; i < 256 * 256; ++i) {
      a.data()[i] = static_cast<uint8_t>(i);
      b.data()[i] = static_cast<uint8_t>(i / 256);
    }
  }

  bool result_is(const Grey& out) const { return std::ranges::equal(view<uint8_t>(result), out); }
};

}  // namespace

TEST_CASE_FIXTURE(Pairs, "OpenCV scales in float, and fuses where the CPU can") {
  for (const auto [p, q, r] : {std::array{.7, .3, 0.}, {.1, .9, .5}, {1.1, -.35, 7.3}}) {
    const auto alpha = static_cast<float>(p), beta = static_cast<float>(q), gamma = static_cast<float>(r);
    cv::addWeighted(cv_a, p, cv_b, q, r, result);
    CHECK((result_is(fma(a, alpha, fma(b, beta, gamma))) || result_is(a * alpha + (b * beta + gamma))));
    cv_a.convertTo(result, CV_8U, p, r);
    CHECK((result_is(fma(a, alpha, gamma)) || result_is(a * alpha + gamma)));
  }
}

TEST_CASE_FIXTURE(Pairs, "OpenCV's element-wise rows") {
  cv::multiply(cv_a, cv_b, result, 1.0 / 255);
  CHECK(result_is(divide(a * b, 255_c, nearest_even)));
  cv::absdiff(cv_a, cv_b, result);
  CHECK(result_is(abs(a - b)));
  cv::threshold(cv_a, result, 99.5, 255, cv::THRESH_BINARY);
  CHECK(result_is(select(a > 99.5, 255, 0)));
  cv_a.copyTo(result, cv_b);
  CHECK(result_is(select(b != 0, a, select(a > 99.5, 255, 0))));
  CHECK(cv::norm(cv_a, cv_b, cv::NORM_L1) == static_cast<double>(sum(abs(a - b))));
  CHECK(cv::countNonZero(cv_a) == sum(a != 0));
}

TEST_CASE_FIXTURE(Pairs, "OpenCV's tables take an int8 by its bits") {
  const Grey table = a.slice(range(0, 1)) ^ 0x5a_c;
  cv::LUT(cv_a, as_mat(table), result);
  CHECK(result_is(lookup(table.slice(0), a)));
  const Tensor<int8_t, 2> signed_a = a - 128_c;
  cv::LUT(as_mat(signed_a), as_mat(table), result);
  CHECK(result_is(lookup(table.slice(0), cast<uint8_t>(signed_a, wrap))));
}

TEST_CASE_FIXTURE(Pairs, "OpenCV's regions and channels") {
  result = cv_a(cv::Rect(3, 5, 20, 10)).clone();
  CHECK(result_is(a.slice(range(5, 5 + 10), range(3, 3 + 20))));
  cv::flip(cv_a, result, 1);
  CHECK(result_is(flip(a, axis<1>)));
  cv::flip(cv_b, result, 0);
  CHECK(result_is(flip(b, axis<0>)));

  cv::Mat merged;
  cv::merge(std::vector{cv_a, cv_b, cv_a}, merged);
  Tensor<uint8_t, 3> pixels(256, 256, 3);
  auto [blue, green, red] = channels<3>(pixels);
  assign(tie(blue, green, red), tuple(view(a), view(b), view(a)));
  CHECK(std::ranges::equal(view<uint8_t, 3>(merged), pixels));
}

TEST_CASE_FIXTURE(Pairs, "OpenCV's filter2D and its borders") {
  Tensor<float, 2> taps(3, 3);
  std::ranges::copy(std::array{1.F, -2.F, .5F, 0.F, .25F, 1.F, -.5F, 0.F, .75F}, taps.begin());
  const auto agrees = [&](int cv_border, auto border) {
    cv::filter2D(cv_a, result, -1, as_mat(taps), {-1, -1}, 0, cv_border);
    return result_is(correlate(pad(a, 1, 1, border, axes<0, 1>), taps));
  };
  CHECK(agrees(cv::BORDER_REPLICATE, replicate));
  CHECK(agrees(cv::BORDER_REFLECT_101, reflect));
  CHECK(agrees(cv::BORDER_CONSTANT, 0));
}

TEST_CASE_FIXTURE(Pairs, "Sobel, and erode with a cross") {
  cv::randu(cv_a, 0, 256);
  const auto padded = pad(a, 1, 1, replicate, axes<0, 1>);
  static constexpr int smooth[] = {1, 2, 1};
  static constexpr int slope[] = {-1, 0, 1};
  static constexpr int both[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
  cv::Sobel(cv_a, result, CV_8U, 1, 0, 3, 1, 0, cv::BORDER_REPLICATE);
  CHECK(result_is(correlate<slope>(correlate<smooth>(padded, axis<0>), axis<1>)));
  CHECK(result_is(correlate<both>(padded)));
  cv::erode(cv_a, result, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}), {-1, -1}, 1, cv::BORDER_REPLICATE);
  CHECK(result_is(stencil<3, 3>(padded, [](auto... neighbours) {
    const std::tuple p(neighbours...);
    return min(min(min(get<1>(p), get<3>(p)), min(get<5>(p), get<7>(p))), get<4>(p));
  })));
}

TEST_CASE_FIXTURE(Pairs, "resize, integral, erode and the other borders") {
  cv::randu(cv_a, 0, 256);
  for (const cv::Size size : {cv::Size(100, 77), cv::Size(128, 128), cv::Size(301, 500), cv::Size(512, 512)}) {
    const auto differs_by = [&](int flag, Interpolation interpolation) {
      cv::resize(cv_a, result, size, 0, 0, flag);
      return reduce_max(abs(resize(a, Shape{size.height, size.width}, interpolation) - view<uint8_t>(result)));
    };
    CHECK(differs_by(cv::INTER_LINEAR, Interpolation::Linear) <= 1);
    if (size.width < 256) CHECK(differs_by(cv::INTER_AREA, Interpolation::Area) <= 1);
    // No centre then lies between two pixels.
    if (size.width == 512) CHECK(differs_by(cv::INTER_NEAREST_EXACT, Interpolation::Nearest) == 0);
  }
  cv::integral(cv_a, result, CV_32S);
  CHECK(std::ranges::equal(view<int32_t>(result), eval(pad(cumsum(cumsum(a, axis<1>), axis<0>), 1, 0, 0, axes<0, 1>))));
  cv::erode(cv_a, result, cv::Mat::ones(5, 5, CV_8U), {-1, -1}, 1, cv::BORDER_REPLICATE);
  CHECK(result_is(reduce_min(windows(pad(a, 2, 2, replicate, axes<0, 1>), 5, 1, axes<0, 1>), axes<-2, -1>, drop)));
  cv::copyMakeBorder(cv_a, result, 3, 5, 3, 5, cv::BORDER_REFLECT);
  CHECK(result_is(pad(a, 3, 5, symmetric, axes<0, 1>)));
  cv::copyMakeBorder(cv_a, result, 3, 5, 3, 5, cv::BORDER_WRAP);
  CHECK(result_is(pad(a, 3, 5, periodic, axes<0, 1>)));
}
