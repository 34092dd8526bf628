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

// Whether a Tensor's quantization was given to it, or taken from the last tensor or view assigned to it.
enum class QuantizationOrigin : u8 { Missing, Taken, Given };

}  // namespace detail

#define WEFT_NOT_ON_A_TEMPORARY \
  __attribute__((unavailable("weft: a view of a temporary Tensor would dangle; give the Tensor a name first")))

template <class T, int Rank = 1>
class Tensor {
  static_assert(!std::is_const_v<T>, "weft: say const Tensor<T> or View<const T>, not Tensor<const T>");

 public:
  using weft_expression = void;
  using element_type = T;
  using value_type = T;

  // Takes the shape of each result of its rank, until it is given a size.
  WEFT_INLINE Tensor() = default;

  WEFT_INLINE explicit Tensor(const Shape<Rank>& shape) : given_a_size_(true) {
    detail::check_shape(shape, sizeof(T));
    buffer_ = detail::Buffer(static_cast<std::size_t>(shape.size()) * sizeof(T));
    if (buffer_.data() == nullptr) {
      detail::refuse("there is not enough memory for a tensor of shape %s", detail::extents_of(shape));
    }
    view_.rebind({reinterpret_cast<T*>(buffer_.data()), shape, detail::dense_strides(shape)});
  }
  WEFT_INLINE explicit Tensor(const Shape<Rank>& shape, detail::QuantizationOf<T> quantization) : Tensor(shape) {
    detail::ViewAccess::set_quantization(view_, quantization);
    origin_ = Origin::Given;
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
    requires(!std::same_as<std::remove_cvref_t<Source>, Tensor>)
  WEFT_INLINE Tensor(Source&& source) {
    detail::assign_or_raise(*this, static_cast<Source&&>(source));
    given_a_size_ = true;
  }

  WEFT_INLINE Tensor(const Tensor& other) : given_a_size_(other.given_a_size_), origin_(other.origin_) { copy(other); }
  WEFT_INLINE Tensor(Tensor&& other) noexcept { *this = static_cast<Tensor&&>(other); }
  WEFT_INLINE ~Tensor() = default;

  // As any other assignment, it gives neither a size nor a quantization for good.
  WEFT_INLINE Tensor& operator=(const Tensor& other) {
    if (this == &other) return *this;
    if (!other.sized() && !other.given_a_size_) return *this = Tensor();
    copy(other);
    if (origin_ != Origin::Given || other.origin_ == Origin::Missing)
      origin_ = other.origin_ == Origin::Missing ? Origin::Missing : Origin::Taken;
    return *this;
  }
  WEFT_INLINE Tensor& operator=(Tensor&& other) noexcept {
    if (this == &other) return *this;
    view_.rebind(other.view_);
    given_a_size_ = other.given_a_size_;
    origin_ = other.origin_;
    buffer_ = other.take_buffer();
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
    if (sized() && new_shape.size() == size()) {
      __builtin_memset(static_cast<void*>(data()), 0, static_cast<std::size_t>(size()) * sizeof(T));
      view_.rebind({data(), new_shape, detail::dense_strides(new_shape), detail::ViewAccess::quantization(view_)});
    } else {
      take_elements(Tensor(new_shape));
    }
    given_a_size_ = true;
  }

  WEFT_INLINE operator View<T, Rank>() & WEFT_LIFETIMEBOUND { return view_; }
  WEFT_INLINE operator View<const T, Rank>() const& WEFT_LIFETIMEBOUND { return reader(); }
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
  using Origin = detail::QuantizationOrigin;

  [[nodiscard]] WEFT_INLINE bool sized() const { return buffer_.data() != nullptr; }
  // Made anew, so that the compiler sees that no axis is rigid.
  [[nodiscard]] WEFT_INLINE View<const T, Rank> reader() const {
    return {data(), shape(), strides(), detail::ViewAccess::quantization(view_)};
  }
  WEFT_INLINE void copy_elements(const T* from) {
    if (!empty()) __builtin_memcpy(static_cast<void*>(data()), from, static_cast<std::size_t>(size()) * sizeof(T));
  }
  WEFT_INLINE void copy(const Tensor& other) {
    if (shape() != other.shape() || sized() != other.sized()) take_elements(Tensor(other.shape()));
    copy_elements(other.data());
    detail::ViewAccess::set_quantization(view_, detail::ViewAccess::quantization(other.view_));
  }
  // With their shape, and nothing else.
  WEFT_INLINE void take_elements(Tensor&& other) {
    view_.rebind({other.data(), other.shape(), other.strides(), detail::ViewAccess::quantization(view_)});
    buffer_ = static_cast<Tensor&&>(other).take_buffer();
  }
  // Leaves a Tensor like a new one.
  WEFT_INLINE detail::Buffer take_buffer() {
    view_.rebind({});
    given_a_size_ = false;
    origin_ = Origin::Missing;
    return buffer_.take();
  }

  detail::Buffer buffer_;
  View<T, Rank> view_;
  bool given_a_size_ = false;
  Origin origin_ = Origin::Missing;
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
    return tensor.take_buffer();
  }
  WEFT_INLINE static Buffer take_buffer(const auto& tensor) { return tensor.buffer_; }

  WEFT_INLINE static bool follows_results(const auto& tensor) { return !tensor.given_a_size_; }
  template <class T, int Rank>
  WEFT_INLINE static View<T, Rank> as_destination(Tensor<T, Rank>& tensor) {
    return ViewAccess::made_rigid(tensor.view_, static_cast<AxisBits>(follows_results(tensor)));
  }
  template <class T, int Rank>
  WEFT_INLINE static void take_elements(Tensor<T, Rank>& tensor, Tensor<T, Rank>& from) {
    tensor.take_elements(static_cast<Tensor<T, Rank>&&>(from));
  }

  WEFT_INLINE static QuantizationOrigin quantization_origin(const auto& tensor) { return tensor.origin_; }
  WEFT_INLINE static void take_quantization(auto& tensor, Quantization quantization) {
    ViewAccess::set_quantization(tensor.view_, quantization);
    tensor.origin_ = QuantizationOrigin::Taken;
  }
};

}  // namespace detail
}  // namespace weft
