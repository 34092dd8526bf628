// The ways to make a View.
#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <weft/tensor/tensor.hpp>
#include <weft/tensor/view.hpp>

namespace weft {
namespace detail {

// Memory that may be read as codes of Q.
template <class T, class Q>
concept CodesOf = Quantized<Q> && OneOf<std::remove_const_t<T>, StorageOf<Q>, std::remove_const_t<Q>>;

// For a range that another overload of view() takes.
template <class T>
inline constexpr bool has_own_view = false;

template <class T>
concept ForeignRange = !Expression<T> && !has_own_view<std::remove_cvref_t<T>> && std::ranges::range<T>;
template <class T>
concept ViewableRange = ForeignRange<T> && std::ranges::contiguous_range<T> && Element<std::ranges::range_value_t<T>>;

// A range that holds its elements, unlike a span: an array, a std::array or a container with an allocator.
template <class T>
concept Container =
    std::is_array_v<T> || requires { typename T::allocator_type; } || requires(T& array) { array.fill(*array.data()); };

}  // namespace detail

template <class T, int Rank>
WEFT_INLINE View<T, Rank> view(T* data, const Shape<Rank>& shape) {
  detail::check_shape(shape, sizeof(T));
  return {data, shape, detail::dense_strides(shape)};
}

template <class T>
WEFT_INLINE View<T> view(T* data, std::integral auto length) {
  return view(data, Shape{length});
}

template <class T, int Rank>
WEFT_INLINE View<T, Rank> view(T* data, const Shape<Rank>& shape, const Strides<Rank>& strides) {
  detail::check_shape(shape, sizeof(T));
  detail::check_strides(shape, strides, sizeof(T));
  return {data, shape, strides};
}

template <class T, int Rank>
  requires(Rank >= 2)
WEFT_INLINE View<T, Rank> view(T* data, const Shape<Rank>& shape, BytePitch pitch) {
  constexpr std::ptrdiff_t bytes = sizeof(T);
  if (pitch.bytes % bytes != 0) {
    detail::refuse("a pitch of %d bytes is not a whole number of %d-byte elements", pitch.bytes, bytes);
  }
  Strides<Rank> strides = detail::dense_strides(shape);
  strides[0] = pitch.bytes / bytes;
  return view(data, shape, strides);
}

// `spacing` is Strides or a BytePitch.
template <detail::Quantized Q, detail::CodesOf<Q> Code, int Rank>
WEFT_INLINE View<detail::ConstLike<Code, Q>, Rank> view(Code* data, const Shape<Rank>& shape,
                                                        detail::OneOf<Strides<Rank>, BytePitch> auto spacing,
                                                        Quantization quantization) {
  return {reinterpret_cast<detail::ConstLike<Code, Q>*>(data), shape, view(data, shape, spacing).strides(),
          quantization};
}

template <detail::Quantized Q, detail::CodesOf<Q> Code, int Rank>
WEFT_INLINE View<detail::ConstLike<Code, Q>, Rank> view(Code* data, const Shape<Rank>& shape,
                                                        Quantization quantization) {
  return {reinterpret_cast<detail::ConstLike<Code, Q>*>(data), shape, view(data, shape).strides(), quantization};
}

template <detail::Quantized Q, detail::CodesOf<Q> Code>
WEFT_INLINE View<detail::ConstLike<Code, Q>> view(Code* data, std::integral auto length, Quantization quantization) {
  return view<Q>(data, Shape{length}, quantization);
}

template <detail::ViewableRange Contiguous>
WEFT_INLINE auto view(Contiguous&& elements) {
  static_assert(std::ranges::borrowed_range<Contiguous>,
                "weft: a view of a temporary container would dangle; give the container a name first");
  return view(std::ranges::data(elements), Shape{std::ranges::size(elements)});
}
template <detail::ViewableRange Contiguous>
  requires(std::is_lvalue_reference_v<Contiguous> && detail::Container<std::remove_cvref_t<Contiguous>>)
WEFT_INLINE auto view(Contiguous&& container WEFT_LIFETIMEBOUND) {
  return view(std::ranges::data(container), Shape{std::ranges::size(container)});
}

template <detail::ForeignRange Other>
  requires(!detail::ViewableRange<Other&>)
WEFT_INLINE View<bool> view(const Other& /*elements*/) {
  if constexpr (std::ranges::contiguous_range<Other>) {
    static_assert(detail::never<Other>,
                  "weft: view needs a range of numbers; for structs or arrays of them, give it "
                  "the address of the first number and a Shape");
  } else {
    static_assert(detail::never<Other>,
                  "weft: view needs elements side by side in memory, which a std::vector<bool>, "
                  "deque or list does not have; copy them to a Tensor, or use uint8_t for flags");
  }
  return {};
}

template <class T, int Rank>
WEFT_INLINE View<T, Rank> view(const View<T, Rank>& other) {
  return other;
}
template <class T, int Rank>
WEFT_INLINE View<T, Rank> view(Tensor<T, Rank>& tensor WEFT_LIFETIMEBOUND) {
  return tensor;
}
template <class T, int Rank>
WEFT_INLINE View<const T, Rank> view(const Tensor<T, Rank>& tensor WEFT_LIFETIMEBOUND) {
  return tensor;
}
template <class T, int Rank>
View<const T, Rank> view(const Tensor<T, Rank>&& temporary) {
  static_assert(detail::never<T>, "weft: a view of a temporary Tensor would dangle; give the Tensor a name first");
  return view(temporary);
}

// The integers that a quantized tensor stores.
template <detail::Stored Source>
WEFT_INLINE auto codes(Source&& source) {
  auto whole = view(static_cast<Source&&>(source));
  using Q = typename decltype(whole)::element_type;
  static_assert(detail::Quantized<Q>, "weft: codes takes a quantized tensor; any other already holds its values");
  using Code = detail::ConstLike<Q, detail::StorageOf<Q>>;
  return View<Code, decltype(whole)::rank()>(reinterpret_cast<Code*>(whole.data()), whole.shape(), whole.strides());
}
template <detail::NamedTensor Source>
WEFT_INLINE auto codes(Source&& tensor WEFT_LIFETIMEBOUND) {
  return weft::codes(view(tensor));
}

}  // namespace weft
