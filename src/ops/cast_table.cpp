// The expression for each pair of types. Every user compiles these, so pairs that move the same bits share one, and
// only its row loop is compiled: a cast has no scalars, so one description of the operands serves them all.
#include <weft/dispatch.hpp>
#include <weft/weft.hpp>

#include "job.hpp"

namespace weft::detail {
namespace {

template <class To, class From, Overflow Policy>
const Variant& convert() {
  using Root = decltype(root_of(cast<To>(std::declval<View<const From, 2>>(), Policy()), std::declval<View<To, 2>&>()));
  using Kernels = Variants<Root, ToDestinations<1>, false>;
  static_assert(Root::needs.params == 0 && Kernels::count == 1);
  return Kernels::at(0);
}

using Saturate = std::remove_const_t<decltype(saturate)>;
using Wrap = std::remove_const_t<decltype(wrap)>;

// Wrapping ignores the destination's sign, and the source's too unless it widens.
template <class To, class From>
const Variant& convert_wrapping() {
  return convert<UnsignedOf<To>, std::conditional_t<(sizeof(To) > sizeof(From)), From, UnsignedOf<From>>, Wrap>();
}

template <class To, class From>
const Variant& convert_pair(ConvertPolicy overflow) {
  if constexpr (std::same_as<To, From>) {
    return convert_wrapping<To, UnsignedOf<From>>();
  } else if constexpr (!Integer<To> || !Integer<From>) {
    return convert<To, From, Saturate>();
  } else if constexpr (i128{lowest<To>} <= lowest<From> && i128{highest<To>} >= highest<From>) {
    return convert_wrapping<To, From>();
  } else {
    return overflow == ConvertPolicy::Wrap ? convert_wrapping<To, From>() : convert<To, From, Saturate>();
  }
}

}  // namespace

Result WEFT_DISPATCH(run_cast, (const CastJob& job) noexcept, (job)) {
  const Variant* const variant = with_type(job.out.type, [&job]<class To>(TypeTag<To>) {
    return with_type(job.x.type, [&job]<class From>(TypeTag<From>) {
      return &convert_pair<StorageOf<To>, StorageOf<From>>(job.overflow);
    });
  });
  PairPass pair(job.out, job.x);
  pair.pass.register_bytes = simd::register_bytes;
  adopt(pair.pass, *variant);
  return run(pair.pass, {.window = &job.window});
}

}  // namespace weft::detail
