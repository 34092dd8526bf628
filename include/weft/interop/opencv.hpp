// Views of cv::Mat, and cv::Mat headers for weft's tensors. Nothing is copied.
#pragma once

#include <concepts>
#include <cstddef>
#include <opencv2/core.hpp>
#include <type_traits>
#include <weft/tensor/borrow.hpp>

namespace weft {
namespace detail {

template <class T>
consteval int opencv_depth() {
  using Plain = std::remove_const_t<T>;
  static_assert(OneOf<Plain, u8, i8, u16, i16, i32, float, double, half>,
                "weft: a cv::Mat holds uint8_t, int8_t, uint16_t, int16_t, int32_t, float, double or half");
  if constexpr (std::same_as<Plain, half>) {
    return CV_16F;
  } else {
    return cv::traits::Depth<Plain>::value;
  }
}

WEFT_INLINE const char* wrong_depth_text(int depth) {
  switch (depth) {
    case CV_8U:
      return "wrong element type: the cv::Mat is CV_8U, which is uint8_t";
    case CV_8S:
      return "wrong element type: the cv::Mat is CV_8S, which is int8_t";
    case CV_16U:
      return "wrong element type: the cv::Mat is CV_16U, which is uint16_t";
    case CV_16S:
      return "wrong element type: the cv::Mat is CV_16S, which is int16_t";
    case CV_32S:
      return "wrong element type: the cv::Mat is CV_32S, which is int32_t";
    case CV_32F:
      return "wrong element type: the cv::Mat is CV_32F, which is float";
    case CV_64F:
      return "wrong element type: the cv::Mat is CV_64F, which is double";
    case CV_16F:
      return "wrong element type: the cv::Mat is CV_16F, which is half";
    default:
      return "wrong element type: the cv::Mat has a depth that weft cannot view";
  }
}

}  // namespace detail

// The channels are the last axis, which a Mat of one channel may go without. A const Mat gives const elements.
template <class T, int Rank = 2, class Mat>
  requires std::derived_from<std::remove_cvref_t<Mat>, cv::Mat>
WEFT_INLINE auto view(Mat&& source WEFT_LIFETIMEBOUND) {
  const cv::Mat& mat = source;
  if (mat.dims == 0) detail::refuse("the cv::Mat is empty; read or create it first");
  if (mat.depth() != detail::opencv_depth<T>()) detail::refuse(detail::wrong_depth_text(mat.depth()));
  if (Rank != mat.dims + 1 && (Rank != mat.dims || mat.channels() != 1)) {
    detail::raise(detail::failure(ErrorCode::ShapeMismatch, "a cv::Mat of %d channels needs a view of rank %d",
                                  mat.channels(), mat.channels() == 1 ? mat.dims : mat.dims + 1));
  }
  // A temporary region of interest passes, though its parent may be a temporary too. Only Clang can warn of that.
  if (!std::is_lvalue_reference_v<Mat> && mat.u != nullptr &&
      __atomic_load_n(&mat.u->refcount, __ATOMIC_RELAXED) == 1) {
    detail::refuse("a view of a temporary cv::Mat would dangle; give the Mat a name first");
  }

  Shape<Rank> shape;
  Strides<Rank> strides;
  for (int k = 0; k < Rank; ++k) {
    shape[k] = k < mat.dims ? mat.size[k] : mat.channels();
    strides[k] = k < mat.dims ? static_cast<std::ptrdiff_t>(mat.step[k] / sizeof(T)) : 1;
  }
  return weft::view(reinterpret_cast<detail::ConstLike<std::remove_reference_t<Mat>, T>*>(mat.data), shape, strides);
}

// Rank 2 gives one channel, and rank 3 takes its last axis as the channels. Rows may be padded. cv::Mat has no
// read-only form, so that of const elements is for reading only.
template <detail::Stored Source>
WEFT_INLINE cv::Mat as_mat(Source&& source) {
  const auto whole = weft::view(static_cast<Source&&>(source));
  using T = typename decltype(whole)::value_type;
  constexpr int rank = decltype(whole)::rank();
  static_assert(rank == 2 || rank == 3, "weft: as_mat takes rows x columns, or rows x columns x channels");

  const std::ptrdiff_t rows = whole.shape()[0];
  const std::ptrdiff_t columns = whole.shape()[1];
  const std::ptrdiff_t depth = rank == 3 ? whole.shape()[rank - 1] : 1;
  if (rows > detail::highest<int> || columns > detail::highest<int> || depth < 1 || depth > CV_CN_MAX) {
    detail::refuse("a cv::Mat cannot have the shape %s: lengths must fit int, and channels run from 1 to %d",
                   detail::extents_of(whole.shape()), detail::Extents{1, {CV_CN_MAX}});
  }
  const cv::Size size(static_cast<int>(columns), static_cast<int>(rows));
  const int type = CV_MAKETYPE(detail::opencv_depth<T>(), static_cast<int>(depth));
  if (whole.empty()) return cv::Mat(size, type);

  const std::ptrdiff_t pitch = rows == 1 ? columns * depth : whole.strides()[0];
  const bool dense_rows =
      (columns == 1 || whole.strides()[1] == depth) && (depth == 1 || whole.strides()[rank - 1] == 1);
  if (!dense_rows || pitch < columns * depth) {
    detail::refuse("a cv::Mat needs dense rows in rising order, but the shape %s has strides %s; assign it to a Tensor",
                   detail::extents_of(whole.shape()), detail::extents_of(whole.strides()));
  }
  return cv::Mat(size, type, const_cast<T*>(whole.data()), static_cast<std::size_t>(pitch) * sizeof(T));
}

}  // namespace weft
