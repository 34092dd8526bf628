// Quantization with one scale and zero point for each index of an axis.
#pragma once

#include <weft/expr/cast.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// Checks each of a rank-1 view's entries at assignment.
template <class T, auto FaultOf>
struct EntriesCheck {
  View<const T> entries;

  [[nodiscard]] const Fault* fault() const {
    for (Index i = 0; i < entries.size(); ++i) {
      if (const Fault* const found = FaultOf(entries(i))) return found;
    }
    return nullptr;
  }
};

// The entries as an operand that broadcasts along every axis but K.
template <int K, auto FaultOf, class T, int Rank>
auto along_axis(const View<const T>& entries, const Shape<Rank>& shape) {
  if (entries.size() != shape[K]) {
    raise(failure(ErrorCode::ShapeMismatch, "per_channel was given %s scales or zero points for the shape %s",
                  extents_of(entries.shape()), extents_of(shape)));
  }
  Leaf<T, Rank> leaf{entries.data(), {}, {}};
  for (int k = 0; k < Rank; ++k) leaf.shape[k] = k == K ? shape[K] : 1;
  leaf.strides[K] = entries.strides()[0];
  return With<Leaf<T, Rank>, EntriesCheck<T, FaultOf>>{leaf, {entries}};
}

// Scales or zero points, for what `arrange` makes of a view of the codes, whose shape is given.
template <class T, int Rank, auto FaultOf>
auto arranged_entries(const With<Leaf<T, Rank>, EntriesCheck<T, FaultOf>>& entries, const Shape<Rank>& codes,
                      const auto& arrange) {
  Strides<Rank> strides = entries.node.strides;
  for (int k = 0; k < Rank; ++k) strides[k] = entries.node.shape[k] == 1 ? 0 : strides[k];
  auto kept = leaf_of(arrange(View<const T, Rank>(entries.node.data, codes, strides)));
  Shape<1> count{entries.extra.entries.empty() ? 0 : 1};
  Strides<1> step{1};
  for (int k = 0; k < decltype(kept)::needs.rank; ++k) {
    if (kept.shape[k] == 1) continue;
    if (kept.strides[k] == 0) {
      kept.shape[k] = 1;
    } else {
      count[0] = kept.shape[k];
      step[0] = kept.strides[k];
    }
  }
  return With<decltype(kept), EntriesCheck<T, FaultOf>>{kept, {{kept.data, count, step}}};
}
template <class Op, class Entries, class Policy>
auto arranged_entries(const Apply<Op, Whole, Entries, Policy>& cast, const auto& codes, const auto& arrange) {
  return apply_node<Op, Whole>(arranged_entries(item<0>(cast.args), codes, arrange), item<1>(cast.args));
}
inline Fixed<0> arranged_entries(Fixed<0> none, const auto& /*codes*/, const auto& /*arrange*/) { return none; }

template <class Q, class Codes>
auto checked_codes(Codes&& codes) {
  auto whole = view(static_cast<Codes&&>(codes));
  static_assert(Quantized<Q> && std::same_as<typename decltype(whole)::value_type, StorageOf<Q>>,
                "weft: per_channel<Q> takes a quantized type, and a tensor of the integers that it stores");
  return whole;
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

// What per_channel returns. Its name and its arguments are not part of the interface: say `auto`.
template <class Code, int Rank, class ZeroPoints, class Scales>
struct PerChannel {
  using weft_expression = void;

  PerChannel(const View<Code, Rank>& codes, const ZeroPoints& zero_points, const Scales& scales)
      : node(detail::apply_node<detail::Dequantize, float>(detail::leaf_of(codes), zero_points, scales)) {}
  PerChannel(const PerChannel&) = default;
  ~PerChannel() = default;

  // It cannot be repointed, so assignment always writes.
  template <Operand Source>
  const PerChannel& operator=(Source&& source) const {
    detail::assign_or_raise(*this, static_cast<Source&&>(source));
    return *this;
  }
  const PerChannel& operator=(const PerChannel& source) const {
    detail::assign_or_raise(*this, source);
    return *this;
  }

  [[nodiscard]] auto slice(detail::Slicer auto... slicers) const {
    return arranged([&](const auto& whole) { return whole.slice(slicers...); });
  }
  [[nodiscard]] auto permute(std::integral auto... order) const {
    return arranged([&](const auto& whole) { return whole.permute(order...); });
  }

  detail::Apply<detail::Dequantize, float, detail::Leaf<std::remove_const_t<Code>, Rank>, ZeroPoints, Scales> node;

 private:
  [[nodiscard]] auto arranged(const auto& arrange) const {
    using namespace detail;
    const auto& stored = item<0>(node.args);
    const View<Code, Rank> whole(const_cast<Code*>(stored.data), stored.shape, stored.strides);
    auto kept = arrange(ViewAccess::made_rigid(whole, stored.rigid_axes));
    auto zero_points = arranged_entries(item<1>(node.args), stored.shape, arrange);
    auto scales = arranged_entries(item<2>(node.args), stored.shape, arrange);
    return PerChannel<Code, decltype(kept)::rank(), decltype(zero_points), decltype(scales)>(kept, zero_points, scales);
  }
};

template <class Q, detail::Stored Codes, int K>
auto per_channel(Codes&& codes, View<const float> scales, detail::Axis<K> /*axis*/) {
  using namespace detail;
  auto whole = checked_codes<Q>(static_cast<Codes&&>(codes));
  return PerChannel(whole, Fixed<0>{},
                    along_axis<axis_from_front<K, rank_v<Codes>>(), scale_fault>(scales, whole.shape()));
}

template <class Q, detail::Stored Codes, int K>
auto per_channel(Codes&& codes, View<const float> scales, View<const std::int32_t> zero_points,
                 detail::Axis<K> /*axis*/) {
  using namespace detail;
  constexpr int along = axis_from_front<K, rank_v<Codes>>();
  auto whole = checked_codes<Q>(static_cast<Codes&&>(codes));
  const auto points = along_axis<along, zero_point_fault<StorageOf<Q>>>(zero_points, whole.shape());
  return PerChannel(whole, cast_node<StorageOf<Q>>(points, wrap, to_zero),
                    along_axis<along, scale_fault>(scales, whole.shape()));
}

}  // namespace WEFT_ISA
}  // namespace weft
