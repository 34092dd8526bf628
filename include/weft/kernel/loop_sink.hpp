// The sink that stores one plain destination of a plan with loops. All its steps are equally long, so their masks are
// worked out once. And what is broadcast down a few rows, as a peak over channels is, it computes once for them all.
#pragma once

#include <weft/kernel/loop.hpp>
#include <weft/kernel/store.hpp>

namespace weft::detail::inline WEFT_ISA {

// Whether a plan reads only scalars and reductions that keep their axes, a bit for each port of those, its greatest
// such Parts that have any, and the Rest of it, which recalls them.
template <class Plan>
struct Reduced {
  static constexpr bool is_all = false;
  static constexpr u64 ports = 0;
  using Parts = List<>;
  using Rest = Plan;
};
template <class L, class Source, bool Hidden>
struct Reduced<Splat<L, Source, Hidden>> : Reduced<void> {
  static constexpr bool is_all = true;
  using Rest = Splat<L, Source, Hidden>;
};
template <class Plan, u64 Ports>
struct WhollyReduced {
  static constexpr bool is_all = true;
  static constexpr u64 ports = Ports;
  using Parts = List<Plan>;
  using Rest = Recall<typename Plan::Lane, Plan>;
};
template <LoopSite Site, class Loaded, class Looped>
  requires(Site.keeps_axes && Site.port + Site.body_ports < 64)
struct Reduced<LoopOrLoad<Site, Loaded, Looped>>
    : WhollyReduced<LoopOrLoad<Site, Loaded, Looped>, ((u64{2} << Site.body_ports) - 1) << Site.port> {};

template <class Made, class... Args>
struct PartlyReduced {
  static constexpr bool is_all = false;
  static constexpr u64 ports = (Reduced<Args>::ports | ...);
  using Parts = decltype((typename Reduced<Args>::Parts{} + ...));
  using Rest = Made;
};
template <class L, class Primitive, class Indices, class... Args>
struct Reduced<CallOf<L, Primitive, Indices, Args...>>
    : PartlyReduced<CallOf<L, Primitive, Indices, typename Reduced<Args>::Rest...>, Args...> {
  static constexpr bool is_all = !std::is_void_v<L> && (Reduced<Args>::is_all && ...);
};
template <class L, class Primitive, class Indices, class... Args>
  requires(!std::is_void_v<L> && (Reduced<Args>::is_all && ...) && (Reduced<Args>::ports | ...) != 0)
struct Reduced<CallOf<L, Primitive, Indices, Args...>>
    : WhollyReduced<CallOf<L, Primitive, Indices, Args...>, (Reduced<Args>::ports | ...)> {};
template <class Tag, class Definition, class Body>
struct Reduced<Share<Tag, Definition, Body>>
    : PartlyReduced<Share<Tag, typename Reduced<Definition>::Rest, typename Reduced<Body>::Rest>, Definition, Body> {};

template <class Plan, class Parts>
struct AfterParts : std::type_identity<Plan> {};
template <class Plan, class Part, class... Others>
struct AfterParts<Plan, List<Part, Others...>>
    : AfterParts<std::conditional_t<OneOf<Part, Others...>, Plan, Share<Part, Part, Plan>>, List<Others...>> {};

// What one step stores.
struct StepDownRows {
  const Cursor* cursors;
  Index rows;
  Index stored;  // elements at its start that the step before has written over an operand
};

// The same place in a later row.
template <class InRow, class Outer>
struct PlaceBelow : InRow {
  const Outer& outer;

  template <class Tag>
  [[nodiscard]] WEFT_FUSED auto shared() const {
    return outer.template shared<Tag>();
  }
};

template <class Values, class T, bool HasRows>
struct StoreDownRows {
  using Lane = void;
  static constexpr Weight weight = Values::weight;

  WEFT_FUSED explicit StoreDownRows(const Param* params) : values(params) {}

  template <int N, class At>
  WEFT_LEVEL void eval(const At& at) const {
    const StepDownRows& step = *at.template shared<StepDownRows>();
    if constexpr (HasRows) {
      using InRow = std::remove_cvref_t<decltype(at.in_row())>;
      using Each = RowSteps<typename RowOf<InRow>::Layout, 0>;
      auto row = Each::copy_of(at.in_row().row);
      for (Index left = step.rows;; Each::next(row, step.cursors)) {
        store<N>(PlaceBelow<InRow, At>{{row, at.in_row().position, at.in_row().count}, at}, step.stored);
        if (--left == 0) return;
      }
    } else {
      store<N>(at, step.stored);
    }
  }

  Values values;

 private:
  template <int N>
  WEFT_LEVEL void store(const auto& at, Index stored) const {
    const auto to = at.template address<T, 0, 1>();
    auto pack = item<0>(values.template eval<N>(at));
    if (__builtin_expect(stored > 0, false)) pack = after<N>(simd::load<T, N>(to), stored, pack);
    simd::store(to, pack);
  }

  template <int N>
  WEFT_FUSED static simd::Pack<T, N> after(const simd::Pack<T, N>& kept, Index count, const simd::Pack<T, N>& fresh) {
    using M = simd::MaskLane<T>;
    return simd::generate<N>([&](int i) WEFT_FUSED_LAMBDA {
      const auto lanes = simd::tabulate<M>([](int lane) { return lane; });
      return simd::select(simd::less(lanes, simd::splat(static_cast<M>(count - i * simd::width<T>))), kept.reg[i],
                          fresh.reg[i]);
    });
  }
};

template <class Values, class T>
  requires(Values::weight.loop_registers > 0 && (Integer<T> || Real<T>))
class StoreSink<Values, Input<0, T>> {
  static constexpr u64 reduced_ports = Reduced<Values>::ports;
  using Plan = typename AfterParts<StoreDownRows<typename Reduced<Values>::Rest, T, reduced_ports != 0>,
                                   typename Reduced<Values>::Parts>::type;

 public:
  static constexpr Weight weight = Values::weight + Weight{.cost = 1};
  static constexpr bool takes_all_rows = true;

  WEFT_FUSED explicit StoreSink(const Param* params) : params_(params), plan_(params) {}

  template <Pace P, class Layout, std::size_t... At>
  WEFT_LEVEL void take_rows(const Cursor* cursors, Index length, Index rows, const LoopSteps* loops,
                            std::index_sequence<At...> /*cursors*/) const {
    using Each = RowSteps<Layout, Layout::takes_broadcasts ? larger(P.turn, P.step) : 0>;
    Row<Layout> row = Each::first(cursors, loops);
    [[maybe_unused]] typename Each::AllCopies copies;
    const bool broadcasts = Each::broadcast(row);
    const bool in_place =
        ((At > 0 && access_of<Layout>(At) == Access::Elements && row.start[At] == row.start[0]) || ...);
    const bool together = Layout::has_rows && reduced_ports != 0 && rows <= most_rows_together && !broadcasts &&
                          ((is_reduced<Layout>(At) ? cursors[At].row_bytes : 0) | ...) == 0;
    const Index count = smaller<Index>(length, P.step);
    const Index last = length - count;
    const Index depth = together ? rows : 1;
    for (Index y = 0;;) {
      if (broadcasts) Each::fill(copies, row, cursors, y);
      Index i = 0;
      if constexpr (P.turn > 0) {
        for (; i + P.turn <= length; i += P.turn) take<P.turn>(Place<Layout>{row, i}, {cursors, depth, 0});
      }
      // The last step ends with the row, so it overlaps the one before.
      for (; i < length; i += P.step) {
        const Index from = smaller(i, last);
        take<P.step>(Place<Layout, P.masked>{row, from, count}, {cursors, depth, in_place ? i - from : 0});
      }
      if (!Layout::has_rows || (y += depth) == rows) return;
      Each::next(row, cursors);
    }
  }

  void explain(Notes& notes) const { Values(params_).explain(notes); }

 private:
  template <class Layout>
  static consteval bool is_reduced(int cursor) {
    return cursor < 64 && (reduced_ports >> cursor & 1) != 0 && has_cursor<Layout>(cursor);
  }

  template <int N, class At>
  WEFT_FUSED void take(const At& at, const StepDownRows& step) const {
    plan_.template eval<N>(PlaceWith<StepDownRows, const StepDownRows*, At>{at, &step});
  }

  const Param* params_;
  Plan plan_;
};

template <class Sink, class Layout, Pace P>
  requires Sink::takes_all_rows
WEFT_LEVEL void run_rows(Sink& sink, const Cursor* cursors, Index length, Index rows, const LoopSteps* loops) {
  sink.template take_rows<P, Layout>(cursors, length, rows, loops, std::make_index_sequence<Layout::cursors>());
}

}  // namespace weft::detail::inline WEFT_ISA
