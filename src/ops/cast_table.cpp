// The expression for each pair of types. Pairs that move the same bits share one, since every user compiles them.
#include <weft/dispatch.hpp>
#include <weft/weft.hpp>

#include "job.hpp"

namespace weft::detail {
namespace {

template <class To, class From, Overflow Policy>
[[gnu::noinline]] Result convert(const CastJob& job) {
  return try_assign(job.out.as<To>(), cast<To>(job.x.as<const From>(), Policy()), job.window);
}

using Saturate = std::remove_const_t<decltype(saturate)>;
using Wrap = std::remove_const_t<decltype(wrap)>;

// Wrapping ignores the destination's sign, and the source's too unless it widens.
template <class To, class From>
Result convert_wrapping(const CastJob& job) {
  return convert<UnsignedOf<To>, std::conditional_t<(sizeof(To) > sizeof(From)), From, UnsignedOf<From>>, Wrap>(job);
}

template <class To, class From>
Result convert_pair(const CastJob& job) {
  if constexpr (std::same_as<To, From>) {
    return convert_wrapping<To, UnsignedOf<From>>(job);
  } else if constexpr (!Integer<To> || !Integer<From>) {
    return convert<To, From, Saturate>(job);
  } else if constexpr (i128{lowest<To>} <= lowest<From> && i128{highest<To>} >= highest<From>) {
    return convert_wrapping<To, From>(job);
  } else {
    return job.overflow == ConvertPolicy::Wrap ? convert_wrapping<To, From>(job) : convert<To, From, Saturate>(job);
  }
}

}  // namespace

Result WEFT_DISPATCH(run_cast, (const CastJob& job) noexcept, (job)) {
  return with_type(job.out.type, [&job]<class To>(TypeTag<To>) {
    return with_type(job.x.type,
                     [&job]<class From>(TypeTag<From>) { return convert_pair<StorageOf<To>, StorageOf<From>>(job); });
  });
}

}  // namespace weft::detail
