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

// What run_dense does for an expression. False, with nothing done, unless both tensors are one long row, and apart.
bool run_one_row(const CastJob& job, const Variant& variant) {
  constexpr int last = max_rank - 1;
  const Index length = job.out.shape[last];
  const Cursor cursors[] = {{static_cast<std::byte*>(job.out.data), item_bytes(job.out.type), 0},
                            {static_cast<std::byte*>(job.x.data), item_bytes(job.x.type), 0}};
  const bool one_row =
      job.window == nullptr && job.out.shape.size() == length && job.out.strides[last] == 1 && job.x.strides[last] == 1;
  if (!one_row || variant.kernel == nullptr || length < variant.shortest_row ||
      length * cursors[0].step >= streaming_bytes)
    return false;
  const auto bytes = [length](const Cursor& cursor) { return static_cast<u64>(length * cursor.step); };
  if (!are_apart(bytes_after(job.x.data, job.out.data), bytes(cursors[1]), bytes(cursors[0]))) return false;
  variant.kernel(cursors, nullptr, length, 1);
  return true;
}

}  // namespace

Result WEFT_DISPATCH(run_cast, (const CastJob& job) noexcept, (job)) {
  const Variant* const variant = with_type(job.out.type, [&job]<class To>(TypeTag<To>) {
    return with_type(job.x.type, [&job]<class From>(TypeTag<From>) {
      return &convert_pair<StorageOf<To>, StorageOf<From>>(job.overflow);
    });
  });
  if (run_one_row(job, *variant)) return {};
  PairPass pair(job.out, job.x);
  pair.pass.register_bytes = simd::register_bytes;
  adopt(pair.pass, *variant);
  return run(pair.pass, {.window = job.window});
}

}  // namespace weft::detail
