// A tensor that owns its elements.
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <weft/tensor/buffer.hpp>
#include <weft/tensor/view.hpp>

namespace weft {
namespace detail {
struct TensorAccess;
}

#define WEFT_NOT_ON_A_TEMPORARY \
  __attribute__((unavailable("weft: a view of a temporary Tensor would dangle; give the Tensor a name first")))

template <class T, int Rank = 1>
class Tensor {
  static_assert(!std::is_const_v<T>, "weft: say const Tensor<T> or View<const T>, not Tensor<const T>");

 public:
  using weft_expression = void;
  using element_type = T;
  using value_type = T;

  // Takes the shape of the first expression assigned to it.
  WEFT_INLINE Tensor() = default;

  WEFT_INLINE explicit Tensor(const Shape<Rank>& shape, detail::QuantizationOf<T> quantization = {}) {
    detail::check_shape(shape, sizeof(T));
    buffer_ = detail::Buffer(static_cast<std::size_t>(shape.size()) * sizeof(T));
    if (buffer_.data() == nullptr) {
      detail::refuse("there is not enough memory for a tensor of shape %s", detail::extents_of(shape));
    }
    view_.rebind({reinterpret_cast<T*>(buffer_.data()), shape, detail::dense_strides(shape), quantization});
  }

  template <std::integral... Lengths>
    requires(sizeof...(Lengths) == Rank)
  WEFT_INLINE explicit Tensor(Lengths... lengths) : Tensor(Shape<Rank>(lengths...)) {}

  WEFT_INLINE Tensor(std::initializer_list<T> elements)
    requires(Rank == 1)
      : Tensor(Shape{elements.size()}) {
    copy_elements(elements.begin());
  }

  template <Expression Source>
    requires(!std::same_as<std::remove_cvref_t<Source>, Tensor> && !detail::Quantized<T>)
  WEFT_INLINE Tensor(Source&& source) {
    detail::assign_or_raise(*this, static_cast<Source&&>(source));
  }
  template <Expression Source>
    requires(!std::same_as<std::remove_cvref_t<Source>, Tensor> && detail::Quantized<T>)
  [[deprecated("weft: this has scale 1 and zero point 0; give a Quantization, as in eval<qasymm8>(x, quantization)")]]
  WEFT_INLINE Tensor(Source&& source) {
    detail::assign_or_raise(*this, static_cast<Source&&>(source));
  }

  WEFT_INLINE Tensor(const Tensor& other) { *this = other; }
  WEFT_INLINE Tensor(Tensor&& other) noexcept { *this = static_cast<Tensor&&>(other); }
  WEFT_INLINE ~Tensor() = default;

  WEFT_INLINE Tensor& operator=(const Tensor& other) {
    if (this == &other) return *this;
    if (!other.sized()) return *this = Tensor();
    if (!sized() || shape() != other.shape()) *this = Tensor(other.shape());
    copy_elements(other.data());
    if constexpr (detail::Quantized<T>) view_.rebind({data(), shape(), strides(), other.quantization()});
    return *this;
  }
  WEFT_INLINE Tensor& operator=(Tensor&& other) noexcept {
    const View<T, Rank> taken = other.view_;
    other.view_.rebind({});
    view_.rebind(taken);
    buffer_ = static_cast<detail::Buffer&&>(other.buffer_);
    return *this;
  }
  template <Operand Source>
    requires(!std::same_as<std::remove_cvref_t<Source>, Tensor>)
  WEFT_INLINE Tensor& operator=(Source&& source) {
    detail::assign_or_raise(*this, static_cast<Source&&>(source));
    return *this;
  }

  // Zeroes the elements and keeps the quantization. Allocates only if their number changes.
  WEFT_INLINE void resize(Shape<Rank> new_shape) {
    detail::check_shape(new_shape, sizeof(T));
    const auto kept = detail::ViewAccess::quantization(view_);
    if (sized() && new_shape.size() == size()) {
      __builtin_memset(static_cast<void*>(data()), 0, static_cast<std::size_t>(size()) * sizeof(T));
      view_.rebind({data(), new_shape, detail::dense_strides(new_shape), kept});
    } else {
      *this = Tensor(new_shape, kept);
    }
  }

  WEFT_INLINE operator View<T, Rank>() & WEFT_LIFETIMEBOUND { return view_; }
  WEFT_INLINE operator View<const T, Rank>() const& WEFT_LIFETIMEBOUND { return view_; }
  WEFT_NOT_ON_A_TEMPORARY operator View<const T, Rank>() const&&;

  WEFT_INLINE static constexpr int rank() { return Rank; }
  [[nodiscard]] WEFT_INLINE T* data() WEFT_LIFETIMEBOUND { return view_.data(); }
  [[nodiscard]] WEFT_INLINE const T* data() const WEFT_LIFETIMEBOUND { return view_.data(); }
  [[nodiscard]] WEFT_INLINE const Shape<Rank>& shape() const WEFT_LIFETIMEBOUND { return view_.shape(); }
  [[nodiscard]] WEFT_INLINE const Strides<Rank>& strides() const WEFT_LIFETIMEBOUND { return view_.strides(); }
  [[nodiscard]] WEFT_INLINE std::ptrdiff_t size() const { return view_.size(); }
  [[nodiscard]] WEFT_INLINE bool empty() const { return view_.empty(); }
  [[nodiscard]] WEFT_INLINE Quantization quantization() const
    requires detail::Quantized<T>
  {
    return view_.quantization();
  }

  WEFT_INLINE T& operator()(std::integral auto... indices) WEFT_LIFETIMEBOUND { return view_(indices...); }
  WEFT_INLINE const T& operator()(std::integral auto... indices) const WEFT_LIFETIMEBOUND { return view_(indices...); }

  [[nodiscard]] WEFT_INLINE T* begin() WEFT_LIFETIMEBOUND { return data(); }
  [[nodiscard]] WEFT_INLINE T* end() WEFT_LIFETIMEBOUND { return data() + size(); }
  [[nodiscard]] WEFT_INLINE const T* begin() const WEFT_LIFETIMEBOUND { return data(); }
  [[nodiscard]] WEFT_INLINE const T* end() const WEFT_LIFETIMEBOUND { return data() + size(); }

  [[nodiscard]] WEFT_INLINE auto slice(detail::Slicer auto... slicers) & WEFT_LIFETIMEBOUND {
    return view_.slice(slicers...);
  }
  [[nodiscard]] WEFT_INLINE auto slice(detail::Slicer auto... slicers) const& WEFT_LIFETIMEBOUND {
    return reader().slice(slicers...);
  }
  WEFT_NOT_ON_A_TEMPORARY View<T, Rank> slice(detail::Slicer auto...) const&&;

  [[nodiscard]] WEFT_INLINE auto permute(std::integral auto... order) & WEFT_LIFETIMEBOUND {
    return view_.permute(order...);
  }
  [[nodiscard]] WEFT_INLINE auto permute(std::integral auto... order) const& WEFT_LIFETIMEBOUND {
    return reader().permute(order...);
  }
  WEFT_NOT_ON_A_TEMPORARY View<T, Rank> permute(std::integral auto...) const&&;

  template <int NewRank>
      [[nodiscard]] WEFT_INLINE View<T, NewRank> reshape(const Shape<NewRank>& new_shape) & WEFT_LIFETIMEBOUND {
    return view_.reshape(new_shape);
  }
  template <int NewRank>
  [[nodiscard]] WEFT_INLINE View<const T, NewRank> reshape(const Shape<NewRank>& new_shape) const& WEFT_LIFETIMEBOUND {
    return reader().reshape(new_shape);
  }
  template <int NewRank>
  WEFT_NOT_ON_A_TEMPORARY View<T, Rank> reshape(const Shape<NewRank>&) const&&;

 private:
  friend detail::TensorAccess;

  [[nodiscard]] WEFT_INLINE bool sized() const { return buffer_.data() != nullptr; }
  [[nodiscard]] WEFT_INLINE View<const T, Rank> reader() const { return view_; }
  WEFT_INLINE void copy_elements(const T* from) {
    if (!empty()) __builtin_memcpy(static_cast<void*>(data()), from, static_cast<std::size_t>(size()) * sizeof(T));
  }

  detail::Buffer buffer_;
  View<T, Rank> view_;
};

namespace detail {

// A Tensor, a View or a channel.
template <class T>
concept Stored = Expression<T> && requires(T& stored) { stored.data(); };

template <class T>
inline constexpr bool is_tensor = false;
template <class T, int Rank>
inline constexpr bool is_tensor<Tensor<T, Rank>> = true;

// A Tensor that a view or an expression borrows. Overloads for it differ only in WEFT_LIFETIMEBOUND, which would
// wrongly warn of a temporary view or expression.
template <class T>
concept NamedTensor = Stored<T> && std::is_lvalue_reference_v<T> && is_tensor<std::remove_cvref_t<T>>;

struct TensorAccess {
  WEFT_INLINE static bool sized(const auto& tensor) { return tensor.sized(); }
  template <class T, int Rank>
  WEFT_INLINE static Buffer take_buffer(Tensor<T, Rank>& tensor) {
    tensor.view_.rebind({});
    return static_cast<Buffer&&>(tensor.buffer_);
  }
  WEFT_INLINE static Buffer take_buffer(const auto& tensor) { return tensor.buffer_; }
};

}  // namespace detail
}  // namespace weft
