// The expression for each combination of types that ops::multiply accepts.
#pragma once

#include "row_loop.hpp"

namespace weft::detail::inline WEFT_ISA {

struct ParamWriter : Walker {
  WEFT_FUSED void leaf(const auto& /*stand_in*/) {}
};

// `value` is an expression of the stand-ins of `a` and then `b`.
template <class Out>
Result store_product(const MultiplyJob& job, const FullRankRef& a, const FullRankRef& b, const auto& value) {
  const auto out = job.out.stand_in<Out>();
  auto root = root_of(value, out);
  using Root = decltype(root);
  Param params[Root::needs.params + 1];
  ParamWriter writer = {{params}};
  walk(root, writer);
  return run_row_loop(row_loop_of(only_variant<Root>(), {params, writer.param}), {&job.out, &a, &b}, job.window);
}

template <class Out, class A, class B>
Result multiply_integers(const MultiplyJob& job, const FullRankRef& a, const FullRankRef& b) {
  const auto product = a.stand_in<const A>() * b.stand_in<const B>();
  if constexpr (std::same_as<Out, u8>) {
    // An odd divisor has no ties, and the quotient fits, so one idiom serves most policies.
    if (job.scale == one_in_255 && job.rounding != RoundingPolicy::ToZero && job.rounding != RoundingPolicy::Down)
      return store_product<Out>(job, a, b, divide(product, constant<255>, nearest_up));
  }
  if constexpr (sizeof(Out) < 4) {
    if (job.scale == one_in_255)
      return store_product<Out>(job, a, b, cast<Out>(divide(product, constant<255>, job.rounding), job.overflow));
  }
  return store_product<Out>(job, a, b, cast<Out>(product * job.scale, job.overflow, job.rounding));
}

template <class T>
Result multiply_reals(const MultiplyJob& job) {
  return store_product<T>(job, job.a, job.b, job.a.stand_in<const T>() * job.b.stand_in<const T>() * job.scale);
}

inline Result multiply_by_types(const MultiplyJob& job) {
  using enum ops::DataType;
  const FullRankRef& a = job.a;
  const FullRankRef& b = job.b;
  switch (job.out.type) {
    case U8:
      return multiply_integers<u8, u8, u8>(job, a, b);
    case S16:
      if (a.type == U8 && b.type == U8) return multiply_integers<i16, u8, u8>(job, a, b);
      if (a.type == S16 && b.type == S16) return multiply_integers<i16, i16, i16>(job, a, b);
      return multiply_integers<i16, u8, i16>(job, a.type == U8 ? a : b, a.type == U8 ? b : a);
    case S32:
      if (a.type == S32) return multiply_integers<i32, i32, i32>(job, a, b);
      return store_product<i32>(job, a, b, a.stand_in<const i16>() * b.stand_in<const i16>());
    case F16:
      return multiply_reals<half>(job);
    case F32:
      return multiply_reals<float>(job);
    case QASYMM8:
      return multiply_reals<qasymm8>(job);
    case QASYMM8_SIGNED:
      return multiply_reals<qasymm8_signed>(job);
    default:
      return multiply_reals<qsymm16>(job);
  }
}

}  // namespace weft::detail::inline WEFT_ISA
