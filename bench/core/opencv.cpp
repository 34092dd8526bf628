// The core workloads in OpenCV, on one thread. Making the Mat headers, and what OpenCV allocates, is part of the time.
#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "harness/kernel.hpp"

namespace bench {
namespace {
using cv::Mat;

const bool one_thread = (cv::setNumThreads(1), true);

Mat mat(const Args& args, const void* data, int type, int border = 0) {
  return {int(args.height) + border, int(args.width) + border, type, const_cast<void*>(data)};
}
Mat bytes(const Args& args, int k) { return mat(args, args.in<u8>(k), CV_8U); }
Mat shorts(const Args& args, int k) { return mat(args, args.in<i16>(k), CV_16S); }
Mat floats(const Args& args, int k) { return mat(args, args.in<float>(k), CV_32F); }
Mat out(const Args& args, int type) { return mat(args, args.output, type); }
Mat scratch(const Args& args, int k, int type) { return mat(args, args.scratch[k], type); }

Mat convert(const Mat& from, Mat to, double scale = 1, double shift = 0) {
  from.convertTo(to, to.type(), scale, shift);
  return to;
}

KERNEL(mul_u8_255) { cv::multiply(bytes(args, 0), bytes(args, 1), out(args, CV_8U), 1 / 255.); }

KERNEL(mul_q15) { cv::multiply(shorts(args, 0), shorts(args, 1), out(args, CV_16S), 1 / 32768.); }

KERNEL(cast_mul) {
  const Mat result = convert(bytes(args, 0), out(args, CV_16S));
  cv::multiply(result, shorts(args, 1), result, args.params.power_of_two);
}

KERNEL(cast_mul_f32) {
  const Mat result = convert(bytes(args, 0), out(args, CV_32F));
  cv::multiply(result, floats(args, 1), result, args.params.scale);
}

VARIANT(cast_mul_f32, mixed) {
  cv::multiply(bytes(args, 0), floats(args, 1), out(args, CV_32F), args.params.scale, CV_32F);
}

KERNEL(qmul) {
  auto real = [&](int k, Quant q) {
    return convert(bytes(args, k), scratch(args, k, CV_32F), q.scale, -q.zero * q.scale);
  };
  const Mat a = real(0, args.params.quant_a);
  cv::multiply(a, real(1, args.params.quant_b), a);
  convert(a, out(args, CV_8U), 1 / args.params.quant_out.scale, args.params.quant_out.zero);
}

KERNEL(f32_to_u8) { convert(floats(args, 0), out(args, CV_8U)); }

KERNEL(mul_f16) {
  auto widened = [&](int k) { return convert(mat(args, args.in<f16>(k), CV_16F), scratch(args, k, CV_32F)); };
  const Mat a = widened(0);
  cv::multiply(a, widened(1), a, args.params.scale);
  convert(a, out(args, CV_16F));
}

KERNEL(blend) {
  const Mat mask = bytes(args, 2), result = out(args, CV_8U), rest = scratch(args, 0, CV_8U);
  cv::bitwise_not(mask, rest);
  cv::multiply(bytes(args, 1), rest, rest, 1 / 255.);
  cv::multiply(bytes(args, 0), mask, result, 1 / 255.);
  cv::add(result, rest, result);
}

KERNEL(mix4) {
  const Mat sum = convert(shorts(args, 0), scratch(args, 0, CV_32F), args.params.gain[0]);
  for (int k = 1; k < 4; ++k) {
    cv::scaleAdd(convert(shorts(args, k), scratch(args, 1, CV_32F)), args.params.gain[k], sum, sum);
  }
  convert(sum, out(args, CV_16S));
}

KERNEL(normalize) {
  const Params& p = args.params;
  for (Index c = 0; c < 3; ++c) {
    convert(mat(args, args.in<u8>(0) + c * args.n, CV_8U), mat(args, args.out<float>() + c * args.n, CV_32F),
            p.inv_std[c], -p.mean[c] * p.inv_std[c]);
  }
}

KERNEL(motion) {
  const Mat result = out(args, CV_8U);
  cv::absdiff(bytes(args, 0), bytes(args, 1), result);
  cv::threshold(result, result, args.params.threshold, 255, cv::THRESH_BINARY);
}

KERNEL(axpby) {
  cv::addWeighted(floats(args, 0), args.params.gain[0], floats(args, 1), args.params.gain[1], 0, out(args, CV_32F));
}

VARIANT(axpby, scale_add) {
  const Mat result = convert(floats(args, 1), out(args, CV_32F), args.params.gain[1]);
  cv::scaleAdd(floats(args, 0), args.params.gain[0], result, result);
}

KERNEL(luma) { cv::cvtColor(mat(args, args.in<u8>(0), CV_8UC3), out(args, CV_8U), cv::COLOR_RGB2GRAY); }

KERNEL(sobel) {
  const Mat gx = mat(args, args.scratch[0], CV_16S, 2), gy = mat(args, args.scratch[1], CV_16S, 2);
  const Mat result = out(args, CV_8U), vertical = scratch(args, 2, CV_8U);
  const cv::Rect interior(1, 1, result.cols, result.rows);
  cv::spatialGradient(mat(args, args.in<u8>(0), CV_8U, 2), gx, gy);
  cv::convertScaleAbs(gx(interior), result);
  cv::convertScaleAbs(gy(interior), vertical);
  cv::add(result, vertical, result);
}

// In pieces, because the filter engine allocates several rows' worth of buffers.
template <class Filter>
void filter_in_pieces(const Args& args, Filter filter) {
  cv::Matx<float, 1, 16> taps;
  for (int k = 0; k < 16; ++k) taps(k) = args.params.taps[k] / 32768.f;
  for (Index start = 0; start < args.n; start += 8192) {
    const int n = int(std::min<Index>(8192, args.n - start));
    const Mat samples(1, n + 15, CV_16S, const_cast<i16*>(args.in<i16>(0) + start));
    filter(samples.colRange(0, n), Mat(1, n, CV_16S, args.out<i16>() + start), taps);
  }
}

KERNEL(fir16) {
  filter_in_pieces(args,
                   [](const Mat& from, const Mat& to, auto taps) { cv::filter2D(from, to, CV_16S, taps, {0, 0}); });
}

VARIANT(fir16, separable) {
  filter_in_pieces(args, [](const Mat& from, const Mat& to, auto taps) {
    cv::sepFilter2D(from, to, CV_16S, taps, cv::Matx<float, 1, 1>(1.f), {0, 0});
  });
}

KERNEL(iq_power) {
  Mat parts[] = {scratch(args, 0, CV_16S), scratch(args, 1, CV_16S)};
  cv::split(mat(args, args.in<i16>(0), CV_16SC2), parts);
  const Mat i = convert(parts[0], out(args, CV_32F), std::sqrt(args.params.scale));
  const Mat q = convert(parts[1], scratch(args, 2, CV_32F), std::sqrt(args.params.scale));
  cv::multiply(i, i, i);
  cv::accumulateSquare(q, i);
}

// Not Mat::dot, which overflows on neighbouring samples of -32768.
KERNEL(energy) { *args.out<i64>() = i64(cv::norm(shorts(args, 0), cv::NORM_L2SQR)); }

KERNEL(sad) { *args.out<i64>() = i64(cv::norm(bytes(args, 0), bytes(args, 1), cv::NORM_L1)); }

VARIANT(sad, absdiff) {
  cv::absdiff(bytes(args, 0), bytes(args, 1), scratch(args, 0, CV_8U));
  *args.out<i64>() = i64(cv::sum(scratch(args, 0, CV_8U))[0]);
}

}  // namespace
}  // namespace bench
