#include <doctest/doctest.h>

#include <cstdint>
#include <type_traits>
#include <vector>
#include <weft/interop/opencv.hpp>
#include <weft/weft.hpp>

using namespace weft;
using doctest::Contains;

static_assert(std::is_same_v<decltype(view<float>(std::declval<const cv::Mat&>())), View<const float, 2>>);
static_assert(std::is_same_v<decltype(view<uint8_t, 3>(std::declval<cv::Mat3b&>())), View<uint8_t, 3>>);

TEST_CASE("a region of interest with channels is operand and destination") {
  cv::Mat bgr(48, 64, CV_8UC3, cv::Scalar(10, 100, 200));
  Tensor<uint8_t, 2> grey(20, 30);

  cv::Mat roi = bgr(cv::Rect(8, 4, 30, 20));
  auto region = view<uint8_t, 3>(roi);  // rows x columns x channels
  region = region * 2;
  auto [b, g, r] = channels<3>(region);
  grey = (29 * b + 150 * g + 77 * r) >> 8;
  cv::Mat for_opencv = as_mat(grey);

  int wrong = 0;
  for (int y = 0; y < 48; ++y) {
    for (int x = 0; x < 64; ++x) {
      const bool inside = cv::Rect(8, 4, 30, 20).contains({x, y});
      wrong += bgr.at<cv::Vec3b>(y, x) != (inside ? cv::Vec3b(20, 200, 255) : cv::Vec3b(10, 100, 200));
    }
  }
  CHECK(wrong == 0);
  CHECK(for_opencv.size() == cv::Size(30, 20));
  CHECK(cv::countNonZero(for_opencv != ((29 * 20 + 150 * 200 + 77 * 255) >> 8)) == 0);
}

TEST_CASE("a view addresses a Mat's own elements") {
  cv::Mat plane(5, 7, CV_16SC1);
  CHECK(&view<int16_t>(plane)(3, 4) == &plane.at<int16_t>(3, 4));
  CHECK(&view<int16_t, 3>(plane)(3, 4, 0) == &plane.at<int16_t>(3, 4));
  CHECK(&view<int16_t>(plane.col(2))(3, 0) == &plane.at<int16_t>(3, 2));
  CHECK(&view<const int16_t>(plane.diag())(3, 0) == &plane.at<int16_t>(3, 3));

  cv::Mat blob(std::vector<int>{2, 3, 4}, CV_32FC2);
  CHECK((view<float, 4>(blob).shape() == Shape{2, 3, 4, 2}));
  CHECK(&view<float, 4>(blob)(1, 2, 3, 1) == &blob.at<cv::Vec2f>(1, 2, 3)[1]);

  cv::Mat halves;
  cv::Mat(2, 2, CV_32FC1, cv::Scalar(1.5)).convertTo(halves, CV_16F);
  CHECK(float(view<half>(halves)(1, 1)) == 1.5F);

  cv::Mat no_rows(0, 4, CV_8UC1);
  CHECK(view<uint8_t>(no_rows).empty());
}

TEST_CASE("a Mat that does not fit the view is refused") {
  cv::Mat colour(4, 4, CV_8UC3);
  cv::Mat unread;
  CHECK_THROWS_WITH_AS((view<int8_t, 3>(colour)), Contains("CV_8U, which is uint8_t"), Error);
  CHECK_THROWS_WITH_AS(view<uint8_t>(colour), Contains("3 channels needs a view of rank 3"), Error);
  CHECK_THROWS_WITH_AS((view<uint8_t, 4>(colour)), Contains("rank 3"), Error);
  CHECK_THROWS_WITH_AS(view<uint8_t>(unread), Contains("empty"), Error);
  CHECK_THROWS_WITH_AS((view<uint8_t, 3>(colour.clone())), Contains("would dangle"), Error);
}

TEST_CASE("as_mat addresses a tensor's own elements") {
  Tensor<float, 3> pixels(6, 8, 3);
  const cv::Mat region = as_mat(pixels.slice(range(1, 6, 2), range(2, 7)));
  CHECK(region.type() == CV_32FC3);
  CHECK(region.size() == cv::Size(5, 3));
  CHECK(&region.at<cv::Vec3f>(2, 4)[1] == &pixels(5, 6, 1));

  Tensor<uint16_t, 2> plane(4, 5);
  CHECK(&as_mat(plane.slice(all, range(2, 3))).at<uint16_t>(3, 0) == &plane(3, 2));
  CHECK(as_mat(plane.slice(range(0, 0))).empty());
}

TEST_CASE("a layout that no Mat can have is refused") {
  Tensor<uint8_t, 3> pixels(4, 5, 3);
  CHECK_THROWS_WITH_AS(as_mat(pixels.slice(all, all, 1)), Contains("dense rows"), Error);
  CHECK_THROWS_WITH_AS(as_mat(pixels.permute(1, 0, 2)), Contains("dense rows"), Error);
  CHECK_THROWS_WITH_AS(as_mat(view(&pixels(3, 0, 0), Shape{4, 15}, Strides{-15, 1})), Contains("rising order"), Error);
  CHECK_THROWS_WITH_AS(as_mat(view(pixels.data(), Shape{1, 0, 513})), Contains("1 to 512"), Error);
  CHECK_THROWS_WITH_AS(as_mat(view(pixels.data(), Shape{int64_t{1} << 31, 0})), Contains("fit int"), Error);
}
