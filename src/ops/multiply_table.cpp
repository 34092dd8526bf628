// The expression for each combination of types that ops::multiply accepts.
#include <weft/dispatch.hpp>
#include <weft/weft.hpp>

#include "job.hpp"

namespace weft::detail {
namespace {

// Only an assignment with no window can take the short way to its kernel.
template <class Out>
Result store(const MultiplyJob& job, const auto& value) {
  const auto out = job.out.as<Out>();
  return job.window == nullptr ? try_assign(out, value) : try_assign(out, value, *job.window);
}

template <class Out, class A, class B>
Result multiply_integers(const MultiplyJob& job, const FullRankRef& a, const FullRankRef& b) {
  const auto product = a.as<const A>() * b.as<const B>();
  if constexpr (std::same_as<Out, u8>) {
    // An odd divisor has no ties, and the quotient fits, so one idiom serves most policies.
    if (job.scale == one_in_255 && job.rounding != RoundingPolicy::ToZero && job.rounding != RoundingPolicy::Down)
      return store<Out>(job, divide(product, constant<255>, nearest_up));
  }
  if constexpr (sizeof(Out) < 4) {
    if (job.scale == one_in_255)
      return store<Out>(job, cast<Out>(divide(product, constant<255>, job.rounding), job.overflow));
  }
  return store<Out>(job, cast<Out>(product * job.scale, job.overflow, job.rounding));
}

template <class T>
Result multiply_reals(const MultiplyJob& job) {
  return store<T>(job, job.a.as<const T>() * job.b.as<const T>() * job.scale);
}

}  // namespace

Result WEFT_DISPATCH(run_multiply, (const MultiplyJob& job) noexcept, (job)) {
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
      return store<i32>(job, a.as<const i16>() * b.as<const i16>());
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

}  // namespace weft::detail
