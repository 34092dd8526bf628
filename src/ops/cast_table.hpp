// The expression for each pair of types. Every user compiles these, so pairs that move the same bits share one.
#pragma once

#include "row_loop.hpp"

namespace weft::detail::inline WEFT_ISA {

template <class To, class From, Overflow Policy>
const Variant& cast_of() {
  using Root = decltype(root_of(cast<To>(std::declval<View<const From, 2>>(), Policy()), std::declval<View<To, 2>&>()));
  static_assert(Root::needs.params == 0);
  return only_variant<Root>();
}

using Saturating = std::remove_const_t<decltype(saturate)>;
using Wrapping = std::remove_const_t<decltype(wrap)>;

// Wrapping ignores the destination's sign, and the source's too unless it widens.
template <class To, class From>
const Variant& convert_wrapping() {
  return cast_of<UnsignedOf<To>, std::conditional_t<(sizeof(To) > sizeof(From)), From, UnsignedOf<From>>, Wrapping>();
}

template <class To, class From>
const Variant& convert_pair(ConvertPolicy overflow) {
  if constexpr (std::same_as<To, From>) {
    return convert_wrapping<To, UnsignedOf<From>>();
  } else if constexpr (!Integer<To> || !Integer<From>) {
    return cast_of<To, From, Saturating>();
  } else if constexpr (i128{lowest<To>} <= lowest<From> && i128{highest<To>} >= highest<From>) {
    return convert_wrapping<To, From>();
  } else {
    return overflow == ConvertPolicy::Wrap ? convert_wrapping<To, From>() : cast_of<To, From, Saturating>();
  }
}

inline const Variant& cast_variant(const CastJob& job) {
  return *with_type(job.out.type, [&job]<class To>(TypeTag<To>) {
    return with_type(job.x.type, [&job]<class From>(TypeTag<From>) {
      return &convert_pair<StorageOf<To>, StorageOf<From>>(job.overflow);
    });
  });
}

}  // namespace weft::detail::inline WEFT_ISA
