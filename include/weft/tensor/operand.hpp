// What may stand on the right of `=`, and the hook through which tensors reach the evaluator.
#pragma once

#include <concepts>
#include <type_traits>
#include <weft/core/constant.hpp>
#include <weft/core/element.hpp>

namespace weft {
namespace detail {

template <class T>
concept PlainScalar =
    (std::is_arithmetic_v<T> && !OneOf<T, i128, u128>) || ShortFloat<T> || ComplexElement<T> || std::same_as<T, int24>;
template <class T>
concept Scalar = PlainScalar<std::remove_cvref_t<T>> || is_constant<std::remove_cvref_t<T>>;

}  // namespace detail

// A Tensor, a View, a channel, or a lazy combination of them.
template <class T>
concept Expression = requires { typename std::remove_cvref_t<T>::weft_expression; };

template <class T>
concept Operand = Expression<T> || detail::Scalar<T>;

namespace detail::inline WEFT_ISA {

// Defined in eval/assign.hpp.
template <class Destination, class Source>
WEFT_FUSED void assign_or_raise(Destination& destination, Source&& source);

}  // namespace detail::inline WEFT_ISA
}  // namespace weft
