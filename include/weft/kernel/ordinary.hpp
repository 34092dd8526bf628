// A kernel that runs in the lanes which ordinary data needs, and leaves each step that they do not hold to exact ones.
#pragma once

#include <weft/kernel/store.hpp>
#include <weft/plan/ordinary.hpp>
#include <weft/runtime/ordinary.hpp>

namespace weft::detail::inline WEFT_ISA {

// Not a PlaceWith: behind a second reference, GCC keeps the row's addresses in memory.
template <class At>
struct DoubtingPlace : At {
  simd::Reg<i32>* doubts;

  template <std::same_as<Doubts> Tag>
  [[nodiscard]] WEFT_FUSED simd::Reg<i32>* shared() const {
    return doubts;
  }
};

// The two sinks go through each row from a given column, and count what they store.
template <class Sink>
class ExactSink;
template <class Values, class... Outputs>
class ExactSink<StoreSink<Values, Outputs...>> : StoreSink<Values, Outputs...> {
 public:
  WEFT_INLINE ExactSink(const Param* params, Index begin) : ExactSink::StoreSink(params), begin_(begin) {}

  template <Pace P>
  WEFT_LEVEL void take_row(const auto& row, Index length) {
    ExactSink::StoreSink::template take_row<P>(row, length, begin_);
    stored += length - begin_;
  }

  Index stored = 0;

 private:
  Index begin_;
};

template <class Sink>
class OrdinarySink;
template <class Values, class... Outputs>
class OrdinarySink<StoreSink<Values, Outputs...>> : StoreSink<Values, Outputs...> {
 public:
  WEFT_INLINE OrdinarySink(const Param* params, Index begin) : OrdinarySink::StoreSink(params), begin_(begin) {}

  template <Pace P>
  WEFT_LEVEL void take_row(const auto& row, Index length) {
    const Index end = take_while_ordinary<P>(row, length);
    stored += end - begin_;
    has_stopped = end < length;
  }

  Index stored = 0;
  bool has_stopped = false;

 private:
  template <int N, class At>
  WEFT_FUSED auto values_at(const At& at, simd::Reg<i32>& doubts) const {
    return this->values_.template eval<N>(DoubtingPlace<At>{at, &doubts});
  }
  template <int N>
  WEFT_LEVEL bool take(const auto& at) const {
    simd::Reg<i32> doubts = {};
    auto values = values_at<N>(at, doubts);
    if (simd::any_bit(doubts)) [[unlikely]]
      return false;
    this->store(at, values);
    return true;
  }

  // As StoreSink goes. Returns the first column that it has not stored.
  template <Pace P, class Layout>
  WEFT_LEVEL Index take_while_ordinary(const Row<Layout>& row, Index length) const {
    using At = Place<Layout>;
    Index i = begin_;
    if constexpr (P.turn > 0) {
      const Index end = (P.masked || (length - i) % P.step == 0 ? length : length - P.step) - P.turn;
      for (; i <= end; i += P.turn) {
        if (!take<P.turn>(At{row, i})) return i;
      }
    }
    if constexpr (P.masked) {
      for (; i < length; i = unforeseen(i + P.step)) {
        if (!take<P.step>(Place<Layout, true>{row, i, smaller<Index>(length - i, P.step)})) return i;
      }
    } else if (i < length) {
      const Index last = larger<Index>(length - P.step, 0);
      simd::Reg<i32> doubts = {};
      decltype(values_at<P.step>(At{row, i}, doubts)) waiting = {};
      for (Index waiting_at = -1;; i = smaller(i + P.step, last)) {
        auto fresh = values_at<P.step>(At{row, i}, doubts);
        if (simd::any_bit(doubts)) [[unlikely]]
          return waiting_at >= 0 ? waiting_at : i;
        if (waiting_at >= 0) this->store(At{row, waiting_at}, waiting);
        waiting = fresh;
        waiting_at = i;
        if (i == last) break;
      }
      this->store(At{row, last}, waiting);
    }
    return length;
  }

  Index begin_;
};

template <class Sink, class Layout, Pace P>
[[gnu::noinline, gnu::flatten]] Index partial_kernel(const Cursor* cursors, const Param* params, Index begin,
                                                     Index length, Index rows) {
  Sink sink(params, begin);
  run_rows<Sink, Layout, P>(sink, cursors, length, rows, nullptr);
  return sink.stored;
}

// The ports whose operands have a lower rank than the result, from the node's first.
template <class Node, int Rank>
inline constexpr unsigned small_ports =
    Node::needs.rank < Rank ? (1U << smaller(Node::needs.ports, Limits::ports)) - 1 : 0;
template <class Op, class V, class... Args, int Rank>
inline constexpr unsigned small_ports<Apply<Op, V, Args...>, Rank> = [] {
  unsigned bits = 0;
  int port = 0;
  ((bits |= small_ports<Args, Rank> << smaller(port, Limits::ports), port += Args::needs.ports), ...);
  return bits;
}();
template <class Node, class Extra, int Rank>
inline constexpr unsigned small_ports<With<Node, Extra>, Rank> = small_ports<Node, Rank>;
template <class Tag, class X, class Body, int Rank>
inline constexpr unsigned small_ports<Let<Tag, X, Body>, Rank> =
    small_ports<X, Rank> | small_ports<Body, Rank> << smaller(X::needs.ports, Limits::ports);

template <class First, class Second>
inline constexpr bool store_alike = false;
template <class A, class B, class... Outputs>
inline constexpr bool store_alike<StoreSink<A, Outputs...>, StoreSink<B, Outputs...>> = true;

template <class OrdinaryValues, Limits Measures>
struct DataGuess {
  using Sink = OrdinaryValues;
  WEFT_LOCAL static constexpr Limits limits = Measures;
};

consteval bool gains(Weight guessed, Weight exact, int bits) {
  return 8 * guessed.widest <= bits && (exact.widest > 4 || guessed.cost < exact.cost);
}

// The guess that is worth making for a term, or void. All in 32 bits is best; else 64, with
// products of 32. SinkOf gives the sink of any term.
template <class T, template <class> class SinkOf, unsigned SmallPorts, int Bits = 32>
consteval auto best_guess() {
  using Guessed = Ordinary<T, Outlook{Bits, SmallPorts}>;
  constexpr auto next = [] {
    if constexpr (Bits == 32) {
      return best_guess<T, SinkOf, SmallPorts, 64>();
    } else {
      return use<void>;
    }
  };
  if constexpr (std::same_as<typename Guessed::type, T>) {
    return next();
  } else if constexpr (!store_alike<SinkOf<typename Guessed::type>, SinkOf<T>>) {
    return next();
  } else if constexpr (!gains(SinkOf<typename Guessed::type>::weight, SinkOf<T>::weight, Bits)) {
    return next();
  } else {
    return use<DataGuess<SinkOf<typename Guessed::type>, Guessed::limits>>;
  }
}

// `Uses` has the lanes of the ports. The exact sink takes no longer steps than the ordinary one leaves it.
template <class Guessed, class Exact, class Layout, Pace OrdinaryPace, Pace ExactPace, const auto& Uses>
void guessing_kernel(const Cursor* cursors, const Param* params, Index length, Index rows, const LoopSteps* /*loops*/) {
  constexpr Pace exact_pace = {smaller(ExactPace.step, OrdinaryPace.step), ExactPace.turn, ExactPace.masked};
  constexpr GuessingKernel both = {partial_kernel<OrdinarySink<typename Guessed::Sink>, Layout, OrdinaryPace>,
                                   partial_kernel<ExactSink<Exact>, Layout, exact_pace>, Layout::cursors};
  if (!Layout::has_rows) rows = 1;
  const auto is_small = [&]<int Port>(std::integral_constant<int, Port> /*port*/) WEFT_FUSED_LAMBDA {
    if constexpr (constexpr i32 limit = Guessed::limits.of[Port]; limit != 0)
      return is_small_operand(cursors[Port], Uses[Port].lane, length, rows, limit, simd::register_bytes);
    return true;
  };
  const bool are_small = [&]<int... Ports>(std::integer_sequence<int, Ports...> /*ports*/) WEFT_FUSED_LAMBDA {
    return (is_small(std::integral_constant<int, Ports>()) && ...);
  }(simd::Upto<smaller(Layout::ports, Limits::ports)>());
  const Index done = (are_small ? both.ordinary : both.exact)(cursors, params, 0, length, rows);
  if (done < length * rows) [[unlikely]]
    finish_rows(GuessingKernel{both}, cursors, params, length, rows, done);
}

}  // namespace weft::detail::inline WEFT_ISA
