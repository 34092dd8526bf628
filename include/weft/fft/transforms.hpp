// A plan, and the four transforms as sources.
#pragma once

#include <weft/eval/inspect.hpp>
#include <weft/fft/plans.hpp>

namespace weft {
namespace detail {

struct FftAccess;

}  // namespace detail

// The tables for every transform of one length. They are never written to, so copies and threads share them.
template <class T>
class Fft {
  static_assert(detail::Real<T>, "weft: an Fft is of float or double, and serves complex numbers of that type too");

 public:
  using value_type = T;

  WEFT_INLINE explicit Fft(std::ptrdiff_t length) : memory_(detail::plan_fft<T>(length, detail::Transforms::Both)) {}
  WEFT_INLINE Fft(const Fft&) = default;
  WEFT_INLINE Fft& operator=(const Fft&) = default;
  WEFT_INLINE ~Fft() = default;

  [[nodiscard]] WEFT_INLINE std::ptrdiff_t size() const noexcept { return detail::plan_in(memory_).length; }

 private:
  friend detail::FftAccess;

  detail::Buffer memory_;
};

namespace detail {

struct FftAccess {
  WEFT_INLINE static const Buffer& memory(const auto& plan) { return plan.memory_; }
};

template <class P>
concept AnyFft = OneOf<std::remove_cvref_t<P>, Fft<float>, Fft<double>>;

inline namespace WEFT_ISA {

template <Transform Kind, int Axis>
struct Transforming {
  const FftPlan* plan;

  WEFT_FUSED void describe(Source& source) const {
    set_kind(source, transform_kind, Axis, TransformSettings{plan, Kind, {}});
  }
};

// Its operand is converted to T, or to complex numbers of T, as by assignment.
template <Transform Kind, int K, class T, class Node>
WEFT_FUSED auto transformed(const Node& node, const Buffer& plan) {
  using In = std::conditional_t<Kind == Transform::Rfft, T, std::complex<T>>;
  using Out = std::conditional_t<Kind == Transform::Irfft, T, std::complex<T>>;
  static_assert(Kind != Transform::Rfft || !ComplexNode<Node>,
                "weft: rfft takes real numbers; use fft for complex ones");
  using Settings = Transforming<Kind, axis_from_front<K, Node::needs.rank>()>;
  if constexpr (Kind == Transform::Rfft && ComplexNode<Node>) {
    return stand_in<Node>().node;
  } else {
    return Sourced<Settings, Out, decltype(as_assigned<In>(node))>{{&plan_in(plan)}, as_assigned<In>(node)};
  }
}

template <Transform Kind, int K, class T, class Node>
WEFT_FUSED auto owning_its_plan(const Node& node, const Buffer& plan) {
  return expression(
      With<decltype(transformed<Kind, K, T>(node, plan)), Buffer>{transformed<Kind, K, T>(node, plan), plan});
}

// A named plan is borrowed, as a named Tensor is.
template <Transform Kind, int K, class Node, class P>
WEFT_FUSED auto with_plan(const Node& node, P&& plan) {
  using T = typename std::remove_cvref_t<P>::value_type;
  if constexpr (std::is_lvalue_reference_v<P>) {
    return expression(transformed<Kind, K, T>(node, FftAccess::memory(plan)));
  } else {
    return owning_its_plan<Kind, K, T>(node, FftAccess::memory(plan));
  }
}

template <class Node>
using PlanTypeFor = std::conditional_t<std::same_as<RealValue<Node>, double>, double, float>;

template <Transform Kind, int K, class Node>
auto with_new_plan(const Node& node, Index length) {
  using T = PlanTypeFor<Node>;
  return owning_its_plan<Kind, K, T>(node,
                                     plan_fft<T>(length, is_real(Kind) ? Transforms::OfReals : Transforms::OfComplex));
}

// Whether a tree uses the value of a `let` that lies outside it, and so has no shape yet.
template <class Node, class... Bound>
inline constexpr bool awaits_a_let = false;
template <class F, class Definition, class V, int Rank, class... Bound>
inline constexpr bool awaits_a_let<Variable<LetTag<F, Definition>, V, Rank>, Bound...> =
    !OneOf<LetTag<F, Definition>, Bound...>;
template <class Op, class V, class... Args, class... Bound>
inline constexpr bool awaits_a_let<Apply<Op, V, Args...>, Bound...> = (awaits_a_let<Args, Bound...> || ...);
template <class Node, class Extra, class... Bound>
inline constexpr bool awaits_a_let<With<Node, Extra>, Bound...> = awaits_a_let<Node, Bound...>;
template <class Tag, class X, class Body, class... Bound>
inline constexpr bool awaits_a_let<Let<Tag, X, Body>, Bound...> =
    awaits_a_let<X, Bound...> || awaits_a_let<Body, Tag, Bound...>;
template <class Settings, class V, class Operand, class... Bound>
inline constexpr bool awaits_a_let<Sourced<Settings, V, Operand>, Bound...> = awaits_a_let<Operand, Bound...>;

// The settings of a transform of such a tree. It is planned when the `let` puts its value beneath it.
template <Transform Kind, int K>
struct Unplanned {};

template <Transform Kind, int K, class Node>
auto with_new_plan(const Node& node) {
  if constexpr (awaits_a_let<Node>) {
    return expression(Sourced<Unplanned<Kind, K>, std::complex<PlanTypeFor<Node>>, Node>{{}, node});
  } else {
    Shape<Node::needs.rank> shape;
    raise_unless_ok(measure_shape(node, shape));
    return with_new_plan<Kind, K>(node, shape[axis_from_front<K, Node::needs.rank>()]);
  }
}

template <Transform Kind, int K, class V, class Operand>
auto rebuilt(const Sourced<Unplanned<Kind, K>, V, Operand>& node, const auto& rule) {
  return with_new_plan<Kind, K>(rule.operand(node.operand)).node;
}

}  // namespace WEFT_ISA
}  // namespace detail

inline namespace WEFT_ISA {

template <Expression X, detail::AnyFft Plan, int K = -1>
WEFT_FUSED auto fft(X&& z, Plan&& plan, detail::Axis<K> /*axis*/ = {}) {
  return detail::with_plan<detail::Transform::Fft, K>(detail::node_of(static_cast<X&&>(z)), static_cast<Plan&&>(plan));
}
template <Expression X, detail::AnyFft Plan, int K = -1>
WEFT_FUSED auto ifft(X&& z, Plan&& plan, detail::Axis<K> /*axis*/ = {}) {
  return detail::with_plan<detail::Transform::Ifft, K>(detail::node_of(static_cast<X&&>(z)), static_cast<Plan&&>(plan));
}
template <Expression X, detail::AnyFft Plan, int K = -1>
WEFT_FUSED auto rfft(X&& x, Plan&& plan, detail::Axis<K> /*axis*/ = {}) {
  return detail::with_plan<detail::Transform::Rfft, K>(detail::node_of(static_cast<X&&>(x)), static_cast<Plan&&>(plan));
}
template <Expression X, detail::AnyFft Plan, int K = -1>
WEFT_FUSED auto irfft(X&& bins, Plan&& plan, detail::Axis<K> /*axis*/ = {}) {
  return detail::with_plan<detail::Transform::Irfft, K>(detail::node_of(static_cast<X&&>(bins)),
                                                        static_cast<Plan&&>(plan));
}

// These make a plan, which the expression owns.

template <Expression X, int K = -1>
auto fft(X&& z, detail::Axis<K> /*axis*/ = {}) {
  return detail::with_new_plan<detail::Transform::Fft, K>(detail::node_of(static_cast<X&&>(z)));
}
template <Expression X, int K = -1>
auto ifft(X&& z, detail::Axis<K> /*axis*/ = {}) {
  return detail::with_new_plan<detail::Transform::Ifft, K>(detail::node_of(static_cast<X&&>(z)));
}
template <Expression X, int K = -1>
auto rfft(X&& x, detail::Axis<K> /*axis*/ = {}) {
  return detail::with_new_plan<detail::Transform::Rfft, K>(detail::node_of(static_cast<X&&>(x)));
}
template <Expression X, int K = -1>
auto irfft(X&& bins, std::ptrdiff_t length, detail::Axis<K> /*axis*/ = {}) {
  return detail::with_new_plan<detail::Transform::Irfft, K>(detail::node_of(static_cast<X&&>(bins)), length);
}

}  // namespace WEFT_ISA
}  // namespace weft
