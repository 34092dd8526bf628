// The sink that stores values to one or more destinations.
#pragma once

#include <weft/expr/let.hpp>
#include <weft/kernel/kernel.hpp>
#include <weft/plan/complex_integers.hpp>
#include <weft/plan/slides.hpp>

namespace weft::detail::inline WEFT_ISA {

struct Bundle : OnPacks {
  static constexpr int cost = 0;

  template <class... Packs>
  WEFT_FUSED static Slots<Packs...> apply(const Packs&... packs) {
    return {{packs}...};
  }
};

// Values gives a Bundle, and each of Outputs is the Input term of a destination.
template <class Values, class... Outputs>
class StoreSink {
  using First = typename FirstTwo<Outputs...>::First;

 public:
  static constexpr Weight weight = Values::weight + Weight{.cost = sizeof...(Outputs)};

  WEFT_PLAN_LEVEL explicit StoreSink(const Param* params) : values_(params) {}

  template <Pace P, class Layout>
  WEFT_LEVEL void take_row(const Row<Layout>& row, Index length, Index begin = 0) const {
    using At = Place<Layout>;
    Index i = begin;
    if constexpr (P.turn > 0) {
      // Without masks, this leaves nothing or at least a whole step.
      const Index end = (P.masked || (length - begin) % P.step == 0 ? length : length - P.step) - P.turn;
      for (; i <= end; i += P.turn) store(At{row, i}, values_.template eval<P.turn>(At{row, i}));
    }
    if constexpr (P.masked) {
      for (; i < length; i = P.turn == P.step ? length : unforeseen(i + P.step)) {
        Place<Layout, true> at = {row, i, smaller<Index>(length - i, P.step)};
        store(at, values_.template eval<P.step>(at));
      }
    } else if (i < length) {
      take_overlapping<P.step>(row, i, larger<Index>(length - P.step, 0));
    }
  }

  void explain(Notes& notes) const {
    values_.explain(notes);
    if (First::channels > 1) notes.add_idiom("interleaved store");
  }

 protected:
  // The last step ends with the row, so it overlaps the one before. Each is stored only after the next has been read,
  // since the destination may be an operand.
  template <int N, class Layout>
  WEFT_LEVEL void take_overlapping(const Row<Layout>& row, Index i, Index last) const {
    using At = Place<Layout>;
    decltype(values_.template eval<N>(At{row, i})) waiting = {};
    for (Index waiting_at = -1;; i = smaller(i + N, last)) {
      auto fresh = values_.template eval<N>(At{row, i});
      if (waiting_at >= 0) store(At{row, waiting_at}, waiting);
      waiting = fresh;
      waiting_at = i;
      if (i == last) break;
    }
    store(At{row, last}, waiting);
  }

  static consteval std::size_t output_for(std::size_t channel) {
    const int channels[] = {Outputs::channel...};
    std::size_t output = 0;
    while (channels[output] != static_cast<int>(channel)) ++output;
    return output;
  }

  template <std::size_t... I, class... Packs>
  WEFT_FUSED static void store(const auto& at, const SlotsOf<std::index_sequence<I...>, Packs...>& packs) {
    if constexpr (First::channels > 1) {
      simd::store_pixels(at.template address<typename First::Stored, 0, First::channels>(),
                         item<output_for(I)>(packs)...);
    } else {
      (simd::store(at.template address<typename Outputs::Stored, Outputs::port, 1>(), item<I>(packs)), ...);
    }
  }

  Values values_;
};

template <class If, class A, class B, class Output>
struct Sides<StoreSink<Call<void, Bundle, Branch<If, A, B>>, Output>> {
  using Condition = If;
  using Then = StoreSink<Call<void, Bundle, A>, Output>;
  using Else = StoreSink<Call<void, Bundle, B>, Output>;
};

template <class Values, class... Outputs>
struct Sliding<StoreSink<Values, Outputs...>> : std::type_identity<StoreSink<WithSlides<Values>, Outputs...>> {};

template <class L, class T>
using LoweredTo = typename std::conditional_t<Exact<typename T::Value>, LowerWrapped<L, T>, LowerFloating<T>>::type;

template <class T, class... Outputs>
struct LowerBundle;
template <class... Values, class... Outputs>
struct LowerBundle<Term<Together, Together, no_limit, Values...>, Outputs...>
    : std::type_identity<Call<void, Bundle, LoweredTo<typename Outputs::Stored, Values>...>> {};
template <class Tag, class X, class Body, class... Outputs>
struct LowerBundle<Sharing<Tag, X, Body>, Outputs...>
    : std::type_identity<Share<Tag, Natural<X>, typename LowerBundle<Body, Outputs...>::type>> {};

// Rounds floats to int32 lanes that saturate to the right int16. x86 gives the lowest int32 for whatever is too low.
template <Mode M>
struct RoundTowardsShort {
  static constexpr const char* idiom = "rounding conversion";
  static constexpr int cost = 2;

  WEFT_FUSED static auto apply(auto x) {
    return simd::to_int32(simd::ModeTag<M>{}, simd::number_at_most(x, simd::splat(float{highest<i16>})));
  }
};

// A cast to int16 from lanes of 32 bits, short of its narrowing.
template <class T>
struct BeforeNarrowing {};
template <int Limit, class X, class Policy>
  requires(sizeof(LaneFor<X>) == 4)
struct BeforeNarrowing<Term<SaturateTo<i16>, Whole, Limit, X, Policy>> : LowerSaturated<i32, X> {};
template <int Limit, class X, class Policy>
  requires(std::same_as<typename X::Value, float> && Policy::known && !ScaledInteger<X>)
struct BeforeNarrowing<Term<RoundTo<i16, ConvertPolicy::Saturate>, Whole, Limit, X, Policy>>
    : std::type_identity<Call<i32, RoundTowardsShort<mode_in<Policy>>, Floating<X>>> {};

struct PackChannelPairs : PackPairs {
  void explain(Notes& notes) const { notes.add_idiom("interleaved store"); }
};

template <class Values, class... Outputs>
struct SinkFor : std::type_identity<StoreSink<typename LowerBundle<Values, Outputs...>::type, Outputs...>> {};
// Two channels of int16 are interleaved as they narrow, which takes no moves between blocks.
template <class A, class B>
  requires(simd::has_blocks &&
           requires {
             typename BeforeNarrowing<A>::type;
             typename BeforeNarrowing<B>::type;
           })
struct SinkFor<Term<Together, Together, no_limit, A, B>, Input<0, i16, 2, 0>, Input<0, i16, 2, 1>>
    : std::type_identity<StoreSink<
          Call<void, Bundle,
               Call<i32, PackChannelPairs, typename BeforeNarrowing<A>::type, typename BeforeNarrowing<B>::type>>,
          Input<0, i32>>> {};

// The root of an assignment: (the destinations' leaves Together, their values Together).
struct Store {};

template <class T>
inline constexpr bool is_plain_input = false;
template <int At, class T>
inline constexpr bool is_plain_input<Input<At, T>> = true;
template <int At, class T, class Bounds>
inline constexpr bool is_plain_input<Tile<At, T, Bounds>> = true;

// The sink of an assignment. Clang misses a member template's specialisations in other files, so this is no member.
template <class T>
struct Storing;
template <class... Out, class Values>
struct Storing<Term<Store, void, no_limit, Term<Together, Together, no_limit, Out...>, Values>> {
  using Sink = typename SinkFor<Values, Out...>::type;
  using Lane = void;
};
template <class T>
struct Storing<Term<Store, void, no_limit, Term<Together, Together, no_limit, Input<0, T>>,
                    Term<Together, Together, no_limit, Input<1, T>>>> {
  using Sink = void;
  using Lane = T;
};
// A source whose values fit the destination writes them there itself.
template <std::integral T, class L, class Bounds>
struct Storing<Term<Store, void, no_limit, Term<Together, Together, no_limit, Input<0, T>>,
                    Term<Together, Together, no_limit, Tile<1, L, Bounds>>>> {
  using Sink = void;
  using Lane = T;
};

// A purpose says how many cursors are outputs, which of those come before the term's ports, and which sink a term
// gets: void if the library can do without a kernel.
template <int Outputs>
struct ToDestinations {
  static constexpr int outputs = Outputs;
  static constexpr int unlisted_outputs = 0;

  template <class T>
  using For = Storing<T>;
};

// The operand of a source or reduction, in the lane that suits it.
struct ToTile {
  static constexpr int outputs = 1;
  static constexpr int unlisted_outputs = 1;
  static constexpr Access output_access = Access::Elements;

  template <class T>
  struct For {
    using Lane = typename Natural<T>::Lane;
    using Sink = StoreSink<Call<void, Bundle, Natural<T>>, Input<0, Lane>>;
  };
  template <class T>
    requires is_plain_input<T>
  struct For<T> {
    using Lane = typename T::Stored;
    using Sink = void;
  };
};

}  // namespace weft::detail::inline WEFT_ISA
