// Long sums of short products of operands, as in a filter with weights for each channel. x86 takes two products at a
// time, wherever they stand in the sum, and keeps one running total in block order.
#pragma once

#include <weft/plan/arithmetic.hpp>
#include <weft/plan/bind.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class T>
concept ProductOfOperands = ShortProduct<T> && !T::First::uniform && !T::Second::uniform;

template <class T>
inline constexpr int products_in_sum = ProductOfOperands<T> ? 1 : 0;
template <int Limit, class A, class B>
inline constexpr int products_in_sum<Term<Add, Whole, Limit, A, B>> = products_in_sum<A> + products_in_sum<B>;

template <class T>
struct Summands {
  using Products = std::conditional_t<ProductOfOperands<T>, List<T>, List<>>;
  using Others = std::conditional_t<ProductOfOperands<T>, List<>, List<T>>;
};
template <int Limit, class A, class B>
  requires(products_in_sum<A> + products_in_sum<B> > 0)
struct Summands<Term<Add, Whole, Limit, A, B>> {
  using Products = decltype(typename Summands<A>::Products{} + typename Summands<B>::Products{});
  using Others = decltype(typename Summands<A>::Others{} + typename Summands<B>::Others{});
};

// Its operands are the two factors of each product in turn, in lanes of int16.
template <class... Factors>
struct SumOfProducts {
  using Lane = i32;
  static constexpr Weight weight = (weight_of<i32>(sizeof...(Factors) / 2) + ... + Factors::weight);

  WEFT_INLINE explicit SumOfProducts(const Param* params) : factors{{Factors(params)}...} {}

  template <int N>
  WEFT_LEVEL simd::Pack<i32, N> eval(const auto& at) const {
    const auto total = added<0, N>({}, at);
    if constexpr (N < simd::width<i16>) return total;
    if constexpr (N >= simd::width<i16>) return simd::blocks_in_order(total);
  }
  void explain(Notes& notes) const {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (item<I>(factors).explain(notes), ...);
    }(std::index_sequence_for<Factors...>());
    notes.add_lane(LaneType::S32);
    notes.add_idiom(MultiplyAddPairs::idiom);
  }

  Slots<Factors...> factors;

 private:
  // A factor, beside the same one of the next product.
  template <std::size_t I, int N>
  WEFT_LEVEL simd::Pack<i32, N> paired(const auto& at) const {
    const auto first = item<I>(factors).template eval<N>(at);
    simd::Pack<i16, N> second = {};
    if constexpr (I + 2 < sizeof...(Factors)) second = item<I + 2>(factors).template eval<N>(at);
    return N < simd::width<i16> ? simd::zip(first, second) : simd::zip_in_blocks(first, second);
  }

  template <std::size_t I, int N>
  WEFT_LEVEL simd::Pack<i32, N> added(const simd::Pack<i32, N>& total, const auto& at) const {
    if constexpr (I >= sizeof...(Factors)) {
      return total;
    } else {
      const auto accumulate = [](auto sum, auto a, auto b) WEFT_FUSED_LAMBDA {
        return I == 0 ? MultiplyAddPairs::apply(a, b) : simd::accumulate_pairs(sum, simd::as<i16>(a), simd::as<i16>(b));
      };
      return added<I + 4, N>(simd::map(accumulate, total, paired<I, N>(at), paired<I + 1, N>(at)), at);
    }
  }
};

template <class Total>
consteval auto plus_each(List<> /*terms*/) {
  return use<Total>;
}
template <class Total, class Next, class... Rest>
consteval auto plus_each(List<Next, Rest...> /*terms*/) {
  return plus_each<Call<i32, Add, Total, Wrapped<i32, Next>>>(List<Rest...>{});
}

template <class... Factors>
auto sum_of_factors(List<Factors...> /*factors*/) -> SumOfProducts<Wrapped<i16, Factors>...>;
template <class... Products>
auto sum_of_products(List<Products...> /*products*/)
    -> decltype(sum_of_factors((List<typename Products::First, typename Products::Second>{} + ...)));

template <class L, int Limit, class A, class B>
  requires(simd::has_blocks && products_in_sum<A> + products_in_sum<B> > 4 &&
           sizeof(ModularLane<L, Term<Add, Whole, Limit, A, B>>) == 4)
struct LowerWrapped<L, Term<Add, Whole, Limit, A, B>> {
  using Sum = Term<Add, Whole, Limit, A, B>;
  using Products = decltype(sum_of_products(typename Summands<Sum>::Products{}));
  using Total = typename decltype(plus_each<Products>(typename Summands<Sum>::Others{}))::type;
  using type = Finished<Into<L>, Sum, Total>;
};

}  // namespace weft::detail::inline WEFT_ISA
