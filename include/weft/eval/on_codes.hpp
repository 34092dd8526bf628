// An assignment that only chooses among quantized values works on their codes, if they have its own quantization.
//
// Storing such a value gives its code back, and storing keeps order, so it may as well come first.
#pragma once

#include <weft/eval/destination.hpp>

namespace weft::detail::inline WEFT_ISA {

// What a node's codes say of its values: nothing, what they would be stored as, or all.
enum class Coding : u8 { Absent, Rounded, Faithful };

consteval Coding weakest(auto... each) {
  Coding found = Coding::Faithful;
  ((found = smaller(found, each)), ...);
  return found;
}

// Within a let, whose variables become codes, nothing may keep its floats.
template <class Node, class Code, bool InLet>
inline constexpr Coding coding = std::same_as<Node, Given<float>> ? Coding::Rounded : Coding::Absent;

template <class Raw, class ZeroPoint, class Code>
using PerTensorNode = Apply<Dequantize, float, Raw, ZeroPoint, With<Given<float>, QuantizationCheck<Code>>>;

template <class Raw, class ZeroPoint, class Code, bool InLet>
inline constexpr Coding coding<PerTensorNode<Raw, ZeroPoint, Code>, Code, InLet> =
    InLet && !requires { typename Raw::Stored; } ? Coding::Absent : Coding::Faithful;
template <OneOf<Min, Max> Op, class A, class B, class Code, bool InLet>
inline constexpr Coding coding<Apply<Op, float, A, B>, Code, InLet> =
    weakest(coding<A, Code, InLet>, coding<B, Code, InLet>);
template <PackedMap M, class X, class Code, bool InLet>
inline constexpr Coding coding<Apply<Mapping<M>, float, X>, Code, InLet> = coding<X, Code, InLet>;
template <class Node, class Code, bool InLet>
inline constexpr Coding coding<With<Node, Buffer>, Code, InLet> = coding<Node, Code, InLet>;
template <class Tag, int Rank, class Code>
inline constexpr Coding coding<Variable<Tag, float, Rank>, Code, true> = Coding::Faithful;
template <class Tag, class X, class Body, class Code, bool InLet>
inline constexpr Coding coding<Let<Tag, X, Body>, Code, InLet> =
    coding<X, Code, InLet> == Coding::Faithful ? coding<Body, Code, true> : Coding::Absent;

// The positions of a take are the one operand that is no float.
template <class... Each, class Code, bool InLet>
inline constexpr Coding coding<Apply<Several, Several, Each...>, Code, InLet> =
    weakest((AllExact<Each> && !InLet ? Coding::Faithful : coding<Each, Code, InLet>)...);

template <class Settings>
inline constexpr Coding coding_through = rearranges<Settings> ? Coding::Faithful : Coding::Absent;
template <int Axis>
inline constexpr Coding coding_through<Padding<Given<float>, Axis>> = Coding::Rounded;
template <Reduction R, ReducedAxes Axes>
inline constexpr Coding coding_through<Reducing<R, Axes>> =
    R == Reduction::Min || R == Reduction::Max ? Coding::Faithful : Coding::Absent;

template <class Settings, class Operand, class Code, bool InLet>
inline constexpr Coding coding<Sourced<Settings, float, Operand>, Code, InLet> =
    weakest(coding_through<Settings>, coding<Operand, Code, InLet>);

// Whether a mask can be found from codes.
template <class Node, class Code, bool InLet>
inline constexpr bool compares_codes = false;
template <class Op, class... Args, class Code, bool InLet>
inline constexpr bool compares_codes<Apply<Op, bool, Args...>, Code, InLet> =
    std::derived_from<Op, Comparison>
        ? ((coding<Args, Code, InLet> == Coding::Faithful || std::same_as<Args, Given<float>>) && ...)
        : OneOf<Op, And, Or, Xor, Not> && (compares_codes<Args, Code, InLet> && ...);

template <class Mask, class A, class B, class Code, bool InLet>
inline constexpr Coding coding<Apply<Select, float, Mask, A, B>, Code, InLet> =
    InLet && !compares_codes<Mask, Code, true> ? Coding::Absent
                                               : weakest(coding<A, Code, InLet>, coding<B, Code, InLet>);

// The quantization that some operands must share, once one of them or the destination has given it.
struct SharedQuantization {
  Quantization quantization = {};
  bool is_known = false;
};

// A rule for rebuilt(). The result has the node's codes only if `holds` stays true.
template <class Code, bool InLet = false>
struct OnCodes {
  SharedQuantization& shared;
  bool& holds;

  // With such a scale, no value on the way leaves the normal floats. It compares bits, as scale_fault does.
  WEFT_FUSED void meet(Quantization own) const {
    if (!std::exchange(shared.is_known, true)) shared.quantization = own;
    const auto bits = __builtin_bit_cast(u32, own.scale);
    holds = holds && bits == __builtin_bit_cast(u32, shared.quantization.scale) && bits >> 23 > 127 - 100 &&
            bits >> 23 < 127 + 100 && own.zero_point == shared.quantization.zero_point &&
            zero_point_fault<Code>(own.zero_point) == nullptr;
  }

  // What a kernel would store.
  [[nodiscard]] WEFT_FUSED Given<Code> of_scalar(float value) const {
    holds = holds && __builtin_bit_cast(u32, value) << 1 <= 0xff000000;
    if (!holds) return {};
    const float steps = smaller(larger(value * (1 / shared.quantization.scale), -0x1p17F), 0x1p17F);
    const auto whole = static_cast<i32>(simd::round(simd::ModeTag<Mode::NearestEven>{}, simd::splat(steps))[0]);
    return {static_cast<Code>(
        smaller<i32>(larger<i32>(whole + shared.quantization.zero_point, lowest<Code>), highest<Code>))};
  }

  WEFT_FUSED auto operator()(const Given<float>& scalar) const { return of_scalar(scalar.value); }
  template <class Raw, class ZeroPoint>
  WEFT_FUSED auto operator()(const PerTensorNode<Raw, ZeroPoint, Code>& node) const {
    meet(item<2>(node.args).extra.quantization);
    return item<0>(node.args);
  }
  template <class Op, class... Args>
  WEFT_FUSED auto operator()(const Apply<Op, float, Args...>& node) const {
    return [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
      return apply_node<Op, Whole>((*this)(item<I>(node.args))...);
    }(std::index_sequence_for<Args...>());
  }
  template <class Tag, int Rank>
  WEFT_FUSED Variable<Tag, Whole, Rank> operator()(const Variable<Tag, float, Rank>& /*variable*/) const {
    return {};
  }
  template <class Tag, class X, class Body>
    requires std::same_as<typename Body::Value, float>
  WEFT_FUSED auto operator()(const Let<Tag, X, Body>& node) const {
    auto definition = (*this)(node.shared);
    auto body = OnCodes<Code, true>{shared, holds}(node.body);
    return Let<Tag, decltype(definition), decltype(body)>{definition, body};
  }
  template <class Settings, class Operand>
  WEFT_FUSED auto operator()(const Sourced<Settings, float, Operand>& node) const {
    auto operand = (*this)(node.operand);
    if constexpr (std::same_as<Settings, OwnStage> && requires { typename decltype(operand)::Stored; }) {
      return operand;
    } else {
      return sourced<Whole>(with_fill_cast(node.settings, *this), operand);
    }
  }
  // Masks and positions stay as they are, unless they compare codes.
  template <class Node>
  WEFT_FUSED auto operator()(const Node& node) const {
    if constexpr (compares_codes<Node, Code, InLet>) {
      return compared(node);
    } else if constexpr (AllExact<Node>) {
      return node;
    } else {
      return rebuilt(node, *this);
    }
  }

 private:
  WEFT_FUSED auto compared(const auto& logic) const { return rebuilt(logic, *this); }

  // Its operands may have a quantization of their own.
  template <std::derived_from<Comparison> Op, class A, class B>
  WEFT_FUSED auto compared(const Apply<Op, bool, A, B>& node) const {
    SharedQuantization own = InLet ? shared : SharedQuantization();
    const OnCodes rule = {own, holds};
    constexpr int side = std::same_as<Op, Equal> ? 0 : std::same_as<Op, Less> ? 1 : -1;
    if constexpr (is_uniform<A>) {
      auto b = rule(item<1>(node.args));
      return apply_node<Op, bool>(rule.threshold(item<0>(node.args).value, -side), b);
    } else if constexpr (is_uniform<B>) {
      auto a = rule(item<0>(node.args));
      return apply_node<Op, bool>(a, rule.threshold(item<1>(node.args).value, side));
    } else {
      return rebuilt(node, rule);
    }
  }

  // The nearest code whose value is at least the scalar for a `side` of 1, at most for -1, and equal for 0.
  [[nodiscard]] WEFT_FUSED Given<Code> threshold(float value, int side) const {
    const i32 nearest = of_scalar(value).value;
    if (!holds) return {};
    const float back = static_cast<float>(nearest - shared.quantization.zero_point) * shared.quantization.scale;
    const int toward = back < value ? 1 : back > value ? -1 : 0;
    const i32 code = nearest + (toward == side ? side : 0);
    holds = code == static_cast<Code>(code) && (side != 0 || toward == 0);
    return {static_cast<Code>(code)};
  }
};

template <class Source, class D>
concept MayKeepCodes = Quantized<typename D::value_type> && !Tuple<Source> && (NodeOf<Source>::needs.ports > 0) &&
                       coding<NodeOf<Source>, RawOf<typename D::value_type>, false> != Coding::Absent;

// Calls use(root) with the root of an assignment.
template <class Source, class... D>
WEFT_FUSED auto with_root(const auto& use, Source&& source, D&... destinations) {
  return use(root_of(static_cast<Source&&>(source), destinations...));
}
template <class Source, class D>
  requires MayKeepCodes<Source, D>
WEFT_FUSED auto with_root(const auto& use, Source&& source, D& destination) {
  using Code = RawOf<typename D::value_type>;
  auto values = expression(node_of(static_cast<Source&&>(source)));
  SharedQuantization shared;
  bool holds = true;
  const OnCodes<Code> rule = {shared, holds};
  rule.meet(destination.quantization());
  auto codes = rule(values.node);
  if constexpr (rank_v<Source> <= rank_v<D&>) {
    if (holds) {
      return use(apply_node<Store, void>(apply_node<Together, Together>(output_of(destination)),
                                         apply_node<Together, Together>(cast_node<Code>(codes, saturate, to_zero))));
    }
  }
  return use(root_of(values, destination));
}

}  // namespace weft::detail::inline WEFT_ISA
