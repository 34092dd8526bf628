// A tensor over borrowed memory.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <weft/core/element.hpp>
#include <weft/tensor/iterator.hpp>
#include <weft/tensor/operand.hpp>
#include <weft/tensor/slicing.hpp>

// Whether t(i, j) checks its indices. It is always inlined, so the files of one program may differ.
#ifndef WEFT_CHECK_INDICES
#if defined(_GLIBCXX_ASSERTIONS) || \
    (defined(_LIBCPP_HARDENING_MODE) && _LIBCPP_HARDENING_MODE != _LIBCPP_HARDENING_MODE_NONE)
#define WEFT_CHECK_INDICES 1
#else
#define WEFT_CHECK_INDICES 0
#endif
#endif

namespace weft {
namespace detail {

struct ViewAccess;

struct NoQuantization {};
template <class T>
using QuantizationOf = std::conditional_t<Quantized<T>, Quantization, NoQuantization>;

}  // namespace detail

template <class T, int Rank = 1>
class View {
  static_assert(Element<std::remove_const_t<T>>,
                "weft: elements are integers, bool, float, double, half, bfloat16, complex or quantized");

 public:
  using weft_expression = void;
  using element_type = T;
  using value_type = std::remove_const_t<T>;

  WEFT_INLINE View() = default;
  View(const View&) = default;
  ~View() = default;

  // Trusts its arguments; view() checks them.
  WEFT_INLINE View(T* data, const Shape<Rank>& shape, const Strides<Rank>& strides,
                   detail::QuantizationOf<T> quantization = {})
      : data_(data), shape_(shape), strides_(strides), quantization_(quantization) {}

  template <class Mutable>
    requires(std::same_as<const Mutable, T> && !std::same_as<Mutable, T>)
  WEFT_INLINE View(const View<Mutable, Rank>& other)
      : data_(other.data_),
        shape_(other.shape_),
        strides_(other.strides_),
        quantization_(other.quantization_),
        rigid_axes_(other.rigid_axes_) {}

  template <Operand Source>
    requires(!std::same_as<std::remove_cvref_t<Source>, View>)
  WEFT_INLINE const View& operator=(Source&& source) const {
    detail::assign_or_raise(*this, static_cast<Source&&>(source));
    return *this;
  }
  // Const as above, or a source that converts to a View would make the choice ambiguous.
  WEFT_INLINE const View& operator=(const View& source) const&& {
    detail::assign_or_raise(*this, source);
    return *this;
  }
  __attribute__((unavailable("weft: say assign(v, w) to write the elements, or v.rebind(w) to repoint the view")))  //
  const View&
  operator=(const View&) const&;

  WEFT_INLINE void rebind(const View& other) {
    data_ = other.data_;
    shape_ = other.shape_;
    strides_ = other.strides_;
    quantization_ = other.quantization_;
    rigid_axes_ = other.rigid_axes_;
  }

  WEFT_INLINE static constexpr int rank() { return Rank; }
  [[nodiscard]] WEFT_INLINE T* data() const { return data_; }
  [[nodiscard]] WEFT_INLINE const Shape<Rank>& shape() const { return shape_; }
  [[nodiscard]] WEFT_INLINE const Strides<Rank>& strides() const { return strides_; }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t size() const { return shape_.size(); }
  [[nodiscard]] WEFT_INLINE bool empty() const { return size() == 0; }
  [[nodiscard]] WEFT_INLINE Quantization quantization() const
    requires detail::Quantized<T>
  {
    return quantization_;
  }

  template <std::integral... Indices>
  WEFT_INLINE T& operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank, "weft: give one index for each axis, or use slice");
#if WEFT_CHECK_INDICES
    const Shape<Rank> position(indices...);
    for (int a = 0; a < Rank; ++a) {
      if (position[a] >= 0 && position[a] < shape_[a]) continue;
      detail::refuse("the index %s is outside the shape %s", detail::extents_of(position), detail::extents_of(shape_));
    }
#endif
    std::ptrdiff_t offset = 0;
    int k = 0;
    ((offset += static_cast<std::ptrdiff_t>(indices) * strides_[k++]), ...);
    return data_[offset];
  }

  [[nodiscard]] WEFT_INLINE detail::StridedIterator<T, Rank> begin() const { return {data_, shape_, strides_, 0}; }
  [[nodiscard]] WEFT_INLINE detail::StridedIterator<T, Rank> end() const { return {data_, shape_, strides_, size()}; }

  [[nodiscard]] WEFT_INLINE auto slice(detail::Slicer auto... slicers) const {
    return arranged(detail::sliced(shape_, strides_, rigid_axes_, slicers...));
  }
  template <std::integral... Axes>
  [[nodiscard]] WEFT_INLINE View permute(Axes... order) const {
    static_assert(sizeof...(Axes) == Rank, "weft: permute takes each axis once");
    return arranged(detail::permuted(shape_, strides_, rigid_axes_, Shape<Rank>(order...)));
  }
  template <int NewRank>
  [[nodiscard]] WEFT_INLINE View<T, NewRank> reshape(const Shape<NewRank>& new_shape) const {
    detail::check_shape(new_shape, sizeof(T));
    return arranged(detail::reshaped(shape_, strides_, new_shape));
  }

 private:
  template <class, int>
  friend class View;
  friend detail::ViewAccess;

  template <int NewRank>
  [[nodiscard]] WEFT_INLINE View<T, NewRank> arranged(const detail::Layout<NewRank>& layout) const {
    View<T, NewRank> result(data_ + layout.offset, layout.shape, layout.strides, quantization_);
    result.rigid_axes_ = layout.rigid_axes;
    return result;
  }

  T* data_ = nullptr;
  Shape<Rank> shape_;
  Strides<Rank> strides_;
  [[no_unique_address]] detail::QuantizationOf<T> quantization_ = {};
  // Those along which it does not broadcast even at length 1: the frames of a stream.
  detail::AxisBits rigid_axes_ = 0;
};

namespace detail {

struct ViewAccess {
  WEFT_INLINE static auto arranged(const auto& view, const auto& layout) { return view.arranged(layout); }
  WEFT_INLINE static auto quantization(const auto& view) { return view.quantization_; }
  WEFT_INLINE static void set_quantization(auto& view, const auto& quantization) { view.quantization_ = quantization; }
  template <class T, int Rank>
  WEFT_INLINE static AxisBits rigid_axes(const View<T, Rank>& view) {
    return view.rigid_axes_;
  }
  template <class T, int Rank>
  WEFT_INLINE static View<T, Rank> made_rigid(const View<T, Rank>& view, AxisBits axes) {
    return view.arranged(Layout<Rank>{0, view.shape_, view.strides_, axes});
  }
};

// The view as frames of a stream: neither it nor what is computed from it broadcasts along its last axis.
template <class T, int Rank>
WEFT_INLINE View<T, Rank> as_frames(const View<T, Rank>& view) {
  return ViewAccess::made_rigid(view, bit_of_axis(Rank - 1, Rank));
}

}  // namespace detail
}  // namespace weft
