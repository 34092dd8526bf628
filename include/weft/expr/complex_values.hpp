// How nodes become complex, and how complex nodes come apart.
#pragma once

#include <weft/expr/node.hpp>

namespace weft::detail::inline WEFT_ISA {

// An operand's implicit conversion to a floating or complex type.
struct Promote {};

// (real, imaginary) of one shape, so that either may stand alone.
struct Twin {};

template <class V, class Re, class Im>
inline constexpr bool is_uniform<Apply<Twin, V, Re, Im>> = is_uniform<Re> && is_uniform<Im>;

template <class Node>
concept ComplexNode = ComplexValue<typename Node::Value>;
template <class Node>
concept WholeComplexNode = std::same_as<typename Node::Value, WholeComplex>;

// The Value of a complex Value's parts, and the reverse.
template <class V>
using PartValue = ValueOf<typename V::value_type>;
template <class V>
using ComplexOf = std::complex<std::conditional_t<Exact<V>, i64, V>>;

// The Value of a node's real part.
template <class Node>
struct ValueOfRealPart : std::type_identity<typename Node::Value> {};
template <ComplexNode Node>
struct ValueOfRealPart<Node> : std::type_identity<PartValue<typename Node::Value>> {};
template <class Node>
using RealValue = typename ValueOfRealPart<Node>::type;

template <class Re, class Im>
WEFT_FUSED auto twin(const Re& real, const Im& imaginary) {
  return apply_node<Twin, ComplexOf<typename Re::Value>>(real, imaginary);
}

// K is 0 for the real part and 1 for the imaginary one.
template <int K>
struct Part {};

template <int K, class Z>
WEFT_FUSED auto part_of(const Z& z) {
  if constexpr (is_uniform<Z>) {
    return Given<float>{__builtin_bit_cast(PartsOf<float>, z.value).part[K]};
  } else {
    return apply_node<Part<K>, PartValue<typename Z::Value>>(z);
  }
}
template <int K, class V, class Re, class Im>
WEFT_FUSED auto part_of(const Apply<Twin, V, Re, Im>& z) {
  return item<K>(z.args);
}
template <int K, class Z, class Extra>
WEFT_FUSED auto part_of(const With<Z, Extra>& z) {
  return With<decltype(part_of<K>(z.node)), Extra>{part_of<K>(z.node), z.extra};
}

template <class T>
WEFT_FUSED auto complex_scalar(const std::complex<T>& value) {
  if constexpr (std::same_as<T, float>) {
    return Given<c32>{value};
  } else {
    const auto parts = __builtin_bit_cast(PartsOf<T>, value);
    return twin(Given<T>{parts.part[0]}, Given<T>{parts.part[1]});
  }
}

template <class V, class Node>
WEFT_FUSED auto promoted(const Node& node);

// An operand of complex arithmetic in F, which stays real if it is.
template <class F, class Node>
WEFT_FUSED auto complex_operand(const Node& node) {
  return promoted<std::conditional_t<ComplexNode<Node>, ComplexOf<F>, F>>(node);
}

template <class V, class Re, class Im>
WEFT_FUSED auto scalar_of_parts(const Re& real, const Im& imaginary) {
  if constexpr (std::same_as<V, c32>) {
    const PartsOf<float> parts = {static_cast<float>(real.value), static_cast<float>(imaginary.value)};
    return Given<c32>{__builtin_bit_cast(c32, parts)};
  } else {
    return twin(promoted<PartValue<V>>(real), promoted<PartValue<V>>(imaginary));
  }
}

// For a node whose Value is not V yet. A scalar stays a scalar.
template <ComplexValue V, class Node>
WEFT_FUSED auto as_complex(const Node& node) {
  if constexpr (is_uniform<Node> && ComplexNode<Node>) {
    return scalar_of_parts<V>(part_of<0>(node), part_of<1>(node));
  } else if constexpr (is_uniform<Node>) {
    return scalar_of_parts<V>(node, Fixed<0>{});
  } else if constexpr (ComplexNode<Node>) {
    return apply_node<Promote, V>(node);
  } else {
    return apply_node<Promote, V>(promoted<PartValue<V>>(node));
  }
}

// Stands for each part in turn, in the formula of an EachPart.
template <class V>
using Hole = Variable<Twin, V, 0>;

// (z, formula): a complex integer. The formula's first operand is a Hole, or a formula like it.
struct EachPart {};

template <class Z>
WEFT_FUSED auto each_part(const Z& z, const auto& make_formula) {
  return apply_node<EachPart, WholeComplex>(z, make_formula(Hole<PartValue<typename Z::Value>>{}));
}

}  // namespace weft::detail::inline WEFT_ISA
