// Walks a strided view in row-major order.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <weft/core/shape.hpp>

namespace weft::detail {

template <class T, int Rank>
class StridedIterator {
 public:
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;
  using iterator_category = std::forward_iterator_tag;

  WEFT_INLINE StridedIterator() = default;
  WEFT_INLINE StridedIterator(T* data, const Shape<Rank>& shape, const Strides<Rank>& strides, std::ptrdiff_t passed)
      : data_(data), shape_(shape), strides_(strides), passed_(passed) {}

  WEFT_INLINE T& operator*() const { return data_[offset_]; }
  WEFT_INLINE T* operator->() const { return data_ + offset_; }

  WEFT_INLINE StridedIterator& operator++() {
    ++passed_;
    for (int k = Rank - 1; k >= 0; --k) {
      offset_ += strides_[k];
      if (++position_[k] < shape_[k]) break;
      offset_ -= strides_[k] * shape_[k];
      position_[k] = 0;
    }
    return *this;
  }
  WEFT_INLINE StridedIterator operator++(int) {
    const StridedIterator before = *this;
    ++*this;
    return before;
  }

  WEFT_INLINE bool operator==(const StridedIterator& other) const { return passed_ == other.passed_; }

 private:
  T* data_ = nullptr;
  Shape<Rank> shape_;
  Strides<Rank> strides_;
  Shape<Rank> position_;
  std::ptrdiff_t offset_ = 0;
  std::ptrdiff_t passed_ = 0;
};

}  // namespace weft::detail
