// Keeping the elements that a mask chooses.
#pragma once

#include <weft/eval/fit.hpp>

namespace weft::inline WEFT_ISA {

// A tensor or view keeps its element type, and any other expression gives value_type_t.
template <Expression Mask, Expression X>
[[nodiscard]] auto compress(const Mask& mask, const X& x) {
  using namespace detail;
  const auto shape = weft::shape_of(expression(apply_node<Together, Together>(node_of(mask), node_of(x))));
  constexpr int rank = larger(rank_v<const Mask&>, rank_v<const X&>);
  const Tensor<bool, rank> chosen = [&] {
    Tensor<bool, rank> flags(shape);
    weft::assign(flags, mask);
    return flags;
  }();
  const auto made = [&]<int Rank>(const Shape<Rank>& size) {
    if constexpr (!Stored<const X&>) {
      return Tensor<value_type_t<const X&>, Rank>(size);
    } else if constexpr (Quantized<typename X::value_type>) {
      return Tensor<typename X::value_type, Rank>(size, x.quantization());
    } else {
      return Tensor<typename X::value_type, Rank>(size);
    }
  };
  auto values = made(shape);
  if constexpr (Quantized<typename decltype(values)::value_type>) {
    weft::assign(codes(values), codes(x));
  } else {
    weft::assign(values, x);
  }
  auto kept = made(Shape{weft::sum(chosen)});
  copy_chosen(kept.data(), kept.size(), values.data(), chosen.data(), sizeof *kept.data());
  if constexpr (may_not_fit<NodeOf<const X&>>()) require_fit(kept, select(chosen, x, constant<0>));
  return kept;
}

}  // namespace weft::inline WEFT_ISA
