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

  detail::Apply<detail::Dequantize, float, detail::Leaf<std::remove_const_t<Code>, Rank>, ZeroPoints, Scales> node;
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
