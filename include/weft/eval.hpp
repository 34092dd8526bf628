// A new tensor from an expression, without spelling its type.
#pragma once

#include <weft/eval/fit.hpp>

namespace weft {

namespace detail::inline WEFT_ISA {

template <class Node>
[[deprecated("weft: this may not fit int64_t, and would saturate; say eval(x), which checks, or name the type")]]  //
decltype(value_type_of<Node>())
deduced_with_a_warning();

// A constructor cannot tell that its type was deduced, so it saturates as it does for any other.
template <class Node, bool MaySaturate = std::same_as<typename Node::Value, Whole> && Node::needs.sources == 0>
struct Deduced {
  using type = decltype(value_type_of<Node>());
};
template <class Node>
  requires(!fits_bits(LikelyTerm<Node>::likely, 80))
struct Deduced<Node, true> {
  using type = decltype(deduced_with_a_warning<Node>());
};

}  // namespace detail::inline WEFT_ISA

// `Tensor t = u` copies a Tensor, as it does any class.
template <Expression X>
  requires(!detail::is_tensor<std::remove_cvref_t<X>>)
Tensor(X&&) -> Tensor<typename detail::Deduced<detail::NodeOf<X&>>::type, rank_v<X>>;
template <Expression X>
  requires(!detail::is_tensor<X>)
Tensor(std::initializer_list<X>) -> Tensor<value_type_t<X>, rank_v<X>>;

inline namespace WEFT_ISA {

template <Element T, Expression X>
[[nodiscard]] WEFT_FUSED Tensor<T, rank_v<X>> eval(X&& x) {
  constexpr bool has_quantization =
      requires { requires detail::Stored<X> && std::same_as<T, typename std::remove_cvref_t<X>::value_type>; };
  static_assert(!detail::Quantized<T> || has_quantization,
                "weft: give a Quantization, as in eval<qasymm8>(x, Quantization{scale, zero})");
  return Tensor<T, rank_v<X>>(static_cast<X&&>(x));
}

template <Expression X>
[[nodiscard]] WEFT_FUSED auto eval(X&& x) {
  if constexpr (detail::may_not_fit<detail::NodeOf<X&>>()) {
    auto values = weft::eval<value_type_t<X>>(x);
    detail::require_fit(values, x);
    return values;
  } else {
    return weft::eval<value_type_t<X>>(static_cast<X&&>(x));
  }
}

template <detail::Quantized Q, Expression X>
[[nodiscard]] WEFT_FUSED Tensor<Q, rank_v<X>> eval(X&& x, Quantization quantization) {
  Tensor<Q, rank_v<X>> result(shape_of(x), quantization);
  detail::assign_or_raise(result, static_cast<X&&>(x));
  return result;
}

}  // namespace WEFT_ISA
}  // namespace weft
