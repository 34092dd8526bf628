// The whole jobs that OpenCV has calls for. core/opencv.cpp keeps it to one thread.
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "harness/kernel.hpp"

namespace bench {
namespace {
using cv::Mat;

Mat mat(const Args& args, const void* data, int type = CV_8U) {
  return {int(args.height), int(args.width), type, const_cast<void*>(data)};
}
Mat in(const Args& args) { return mat(args, args.in<u8>(0)); }
Mat out(const Args& args) { return mat(args, args.output); }

KERNEL(gaussian5) { cv::GaussianBlur(in(args), out(args), {5, 5}, 0, 0, cv::BORDER_REPLICATE); }

KERNEL(pyr_down) {
  cv::pyrDown(in(args), Mat(int(args.height / 2), int(args.width / 2), CV_8U, args.output), {}, cv::BORDER_REPLICATE);
}

KERNEL(edges) {
  const Mat gx = mat(args, args.scratch[0], CV_16S), gy = mat(args, args.scratch[1], CV_16S);
  const Mat magnitude_x = mat(args, args.scratch[2]), result = out(args);
  cv::spatialGradient(in(args), gx, gy, 3, cv::BORDER_REPLICATE);
  cv::convertScaleAbs(gx, magnitude_x);
  cv::convertScaleAbs(gy, result);
  cv::add(magnitude_x, result, result);
}

KERNEL(median3) { cv::medianBlur(in(args), out(args), 3); }

}  // namespace
}  // namespace bench
