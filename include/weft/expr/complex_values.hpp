// How nodes become complex, and how complex nodes come apart.
//
// Complex arithmetic on real operands is in float, even if they are doubles. Where such a result meets complex<double>,
// it is built again in double, so nodes remember what they were narrowed from.
#pragma once

#include <weft/expr/node.hpp>

namespace weft::detail::inline WEFT_ISA {

// An operand's implicit conversion to a floating or complex type.
struct Promote {};

// (real, imaginary) of one shape, so that either may stand alone.
struct Twin {};

// A scalar, and the node that it was rounded from.
template <class T, class Original>
struct Narrowed : Given<T> {
  Original original;
};
template <class T, class Original>
inline constexpr bool is_uniform<Narrowed<T, Original>> = true;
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

// A scalar in float or complex<float>.
template <class Node>
WEFT_FUSED auto narrowed(const Node& node) {
  if constexpr (ComplexNode<Node>) {
    const PartsOf<float> parts = {static_cast<float>(part_of<0>(node).value),
                                  static_cast<float>(part_of<1>(node).value)};
    return Narrowed<c32, Node>{{__builtin_bit_cast(c32, parts)}, node};
  } else {
    return Narrowed<float, Node>{{static_cast<float>(node.value)}, node};
  }
}

template <class T>
WEFT_FUSED auto complex_scalar(const std::complex<T>& value) {
  if constexpr (std::same_as<T, float>) {
    return Given<c32>{value};
  } else {
    const auto parts = __builtin_bit_cast(PartsOf<T>, value);
    auto both = twin(Given<T>{parts.part[0]}, Given<T>{parts.part[1]});
    if constexpr (Real<T>) {
      return narrowed(both);
    } else {
      return both;
    }
  }
}

// What a node was before it was promoted to float or complex<float>.
WEFT_FUSED auto unnarrowed(const auto& node) { return node; }
template <class T, class Original>
WEFT_FUSED auto unnarrowed(const Narrowed<T, Original>& node) {
  return node.original;
}
template <OneOf<float, c32> V, class X>
WEFT_FUSED auto unnarrowed(const Apply<Promote, V, X>& node) {
  return unnarrowed(item<0>(node.args));
}

// In the order in which they decide the type of real arithmetic.
enum class Precision : u8 { Integers, FloatScalar, DoubleScalar, Float, Double };

template <class Node, class V = typename Node::Value>
inline constexpr Precision precision_of =
    OneOf<V, bool, Whole, WholeComplex> ? Precision::Integers
    : OneOf<V, double, ComplexDouble>   ? (is_uniform<Node> ? Precision::DoubleScalar : Precision::Double)
                                        : (is_uniform<Node> ? Precision::FloatScalar : Precision::Float);
template <class T, class Original>
inline constexpr Precision precision_of<Narrowed<T, Original>, T> = precision_of<Original>;
template <class X>
inline constexpr Precision precision_of<Apply<Promote, float, X>, float> = precision_of<X>;
template <class Op, class... Args>
inline constexpr Precision precision_of<Apply<Op, c32, Args...>, c32> = [] {
  Precision widest = Precision::Integers;
  ((widest = larger(widest, precision_of<Args>)), ...);
  return widest;
}();

template <class Node>
concept InFloat = precision_of<Node> == Precision::Float || precision_of<Node> == Precision::FloatScalar;

// Marks a complex<float> that was asked for, and so is never built again in double.
struct AskedForFloat {};

template <class V, class Node>
WEFT_FUSED auto promoted(const Node& node);

template <class Op, std::size_t... I, class... Args>
WEFT_FUSED auto rebuilt_in_double(const SlotsOf<std::index_sequence<I...>, Args...>& args) {
  return apply_node<Op, ComplexDouble>(
      promoted<std::conditional_t<ComplexNode<Args>, ComplexDouble,
                                  std::conditional_t<Exact<typename Args::Value>, Whole, double>>>(
          [](const auto& arg) WEFT_FUSED_LAMBDA {
            if constexpr (ComplexNode<std::remove_cvref_t<decltype(arg)>>) {
              return arg;
            } else {
              return unnarrowed(arg);
            }
          }(item<I>(args)))...);
}
template <class Op, class... Args>
WEFT_FUSED auto rebuilt_in_double(const Apply<Op, c32, Args...>& node) {
  return rebuilt_in_double<Op>(node.args);
}

// An operand of complex arithmetic in F, which stays real if it is.
template <class F, class Node>
WEFT_FUSED auto complex_operand(const Node& node) {
  if constexpr (ComplexNode<Node>) {
    return promoted<ComplexOf<F>>(node);
  } else if constexpr (std::same_as<F, float> && is_uniform<Node> && !std::same_as<typename Node::Value, F>) {
    return narrowed(node);
  } else {
    return promoted<F>(node);
  }
}

// For a node whose Value is not V yet. A scalar stays a scalar.
template <ComplexValue V, class Node>
WEFT_FUSED auto as_complex(const Node& node) {
  using F = PartValue<V>;
  constexpr bool widens = std::same_as<V, ComplexDouble> && std::same_as<typename Node::Value, c32>;
  if constexpr (widens && !std::same_as<decltype(unnarrowed(node)), Node>) {
    return promoted<V>(unnarrowed(node));
  } else if constexpr (widens && !InFloat<Node>) {
    return rebuilt_in_double(node);
  } else if constexpr (is_uniform<Node> && !ComplexNode<Node>) {
    if constexpr (std::same_as<V, c32>) {
      const PartsOf<float> parts = {static_cast<float>(node.value), 0};
      return Narrowed<c32, Node>{{__builtin_bit_cast(c32, parts)}, node};
    } else {
      return twin(promoted<F>(node), promoted<F>(Fixed<0>{}));
    }
  } else if constexpr (is_uniform<Node> && std::same_as<V, c32>) {
    return narrowed(node);
  } else if constexpr (is_uniform<Node>) {
    return twin(promoted<F>(part_of<0>(node)), promoted<F>(part_of<1>(node)));
  } else if constexpr (ComplexNode<Node>) {
    return apply_node<Promote, V>(node);
  } else {
    return apply_node<Promote, V>(promoted<F>(node));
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
