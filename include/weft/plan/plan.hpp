// Plans: trees of primitives in fixed lanes. A kernel builds one from its params, then calls eval() for each step.
#pragma once

#include <weft/core/notes.hpp>
#include <weft/plan/term.hpp>
#include <weft/simd/int24.hpp>
#include <weft/simd/repeats.hpp>

namespace weft::detail::inline WEFT_ISA {

// The bytes of a plan's narrowest and widest lanes, and its count of operations.
struct Weight {
  int narrowest = sizeof(Big);
  int widest = 1;
  int cost = 0;
  int loop_registers = 0;  // that a step should fill, if it holds a loop

  friend consteval Weight operator+(Weight a, Weight b) {
    return {smaller(a.narrowest, b.narrowest), larger(a.widest, b.widest), a.cost + b.cost,
            larger(a.loop_registers, b.loop_registers)};
  }
};

template <class L>
consteval Weight weight_of(int cost) {
  if constexpr (OneOf<L, void, int24>) {
    return {.cost = cost};
  } else if constexpr (ComplexElement<L>) {
    return {sizeof(L) / 2, smaller<int>(sizeof(L), 8), 2 * cost};
  } else {
    return {sizeof(L), sizeof(L), cost};
  }
}

template <class L>
void note_lane(Notes& notes) {
  if constexpr (ComplexElement<L> && !std::same_as<L, c32>) {
    note_lane<typename L::value_type>(notes);
  } else if constexpr (!std::is_void_v<L>) {
    notes.add_lane(lane_type_of<L>());
  }
}

// The lane in which an element arrives.
template <class Stored>
using LoadedAs = std::conditional_t<std::same_as<Stored, int24>, i32, Stored>;

template <class L, class Stored, int N, int Count, int K>
WEFT_FUSED simd::Pack<L, N> load_elements(auto from) {
  if constexpr (requires { from.template load<L, N>(); }) {
    return from.template load<L, N>();
  } else if constexpr (ComplexElement<L>) {
    return simd::load_complex<typename L::value_type, N>(from);
  } else if constexpr (std::same_as<Stored, int24>) {
    return simd::load_int24<N, Count, K>(from);
  } else if constexpr (Count > 1) {
    return simd::load_channel_as<L, N, Count, K>(from);
  } else {
    return simd::load_as<L, N>(from);
  }
}

// The elements of an Input, as lanes of L.
template <class L, class Source, class Stored = typename Source::Stored>
struct Load {
  using Lane = L;
  static constexpr Weight weight =
      weight_of<L>(1) + (Source::spacing > 1 || sizeof(Stored) > sizeof(L) ? weight_of<Stored>(1) : Weight{});

  WEFT_INLINE explicit Load(const Param* /*params*/) {}

  template <int N>
  WEFT_FUSED simd::Pack<L, N> eval(const auto& at) const {
    if constexpr (Source::is_mapped) {
      return eval_mapped<N>(at.in_row());
    } else {
      return load_elements<L, Stored, N, Source::channels, Source::channel>(
          at.template address<Stored, Source::port, Source::channels>());
    }
  }

  void explain(Notes& notes) const {
    note_lane<L>(notes);
    if (Source::channels > 1) notes.add_idiom("interleaved load");
    if constexpr (Source::is_mapped) {
      constexpr AxisMap map = along_row(Source::place);
      if (Source::place.map.unpacked().has_halo()) notes.add_idiom("neighbours in registers");
      if (map.step > 1) notes.add_idiom("decimation in registers");
      if (map.repeat > 1) notes.add_idiom("repeats in registers");
    }
  }

 private:
  template <int N>
  WEFT_FUSED static simd::Pack<L, N> eval_mapped(const auto& at) {
    constexpr AxisMap map = along_row(Source::place);
    constexpr int count = Source::channels;
    const auto pixels = [&](int offset) WEFT_FUSED_LAMBDA { return at.template mapped<Stored, Source>(offset); };
    if constexpr (N == 1 && count == 1) {
      return load_elements<L, Stored, N, 1, 0>(pixels(map.offset));
    } else if constexpr (map.repeat == 1) {
      // The elements of one step are the channels of a longer pixel, which starts where it stays within reach.
      constexpr int start = smaller(map.offset / map.step * map.step, larger(map.halo - map.step + 1, 0));
      return load_elements<L, Stored, N, count * map.step, (map.offset - start) * count + Source::channel>(
          pixels(start));
    } else if constexpr (N < map.repeat && count > 1) {
      return simd::convert<L>(simd::generate<N>([&](int /*register*/) WEFT_FUSED_LAMBDA {
        simd::Reg<Stored> values = {};
        for (int i = 0; i < N; ++i) values[i] = simd::load_register<Stored, count>(pixels(i))[Source::channel];
        return values;
      }));
    } else {
      return simd::convert<L>(
          simd::load_in_turns<Stored, N, smaller<int>(map.repeat, N), count, Source::channel>(pixels));
    }
  }
};

// A scalar in every lane. A Hidden constant is kept from the compiler, which would multiply by shifting and adding.
template <class L, class Source, bool Hidden = false>
struct Splat {
  using Lane = L;
  static constexpr Weight weight = weight_of<L>(0);

  WEFT_FUSED explicit Splat(const Param* params) : value(simd::splat(static_cast<L>(Source::value(params)))) {
    if constexpr (Hidden) value = simd::opaque(value);
  }

  template <int N>
  WEFT_FUSED simd::Pack<L, N> eval(const auto& /*at*/) const {
    return simd::repeated<N>(value);
  }
  void explain(Notes& /*notes*/) const {}

  simd::Reg<L> value;
};

template <class Primitive>
WEFT_INLINE Primitive primitive_from(const Param* params) {
  if constexpr (std::is_empty_v<Primitive>) {
    return {};
  } else {
    return Primitive(params);
  }
}

// Unlike a lambda, it is one type wherever the primitive is used, so all those places share the code.
template <class Primitive>
struct Applying {
  const Primitive& primitive;

  WEFT_FUSED auto operator()(auto... registers) const { return primitive.apply(registers...); }
};

// A primitive is a descriptor, or a struct like one. It may hold state that it works out from the params, and name
// itself as an `idiom` or a `slow_path`, or `explain` itself.
template <class L, class Primitive, class Indices, class... Args>
struct CallOf;
template <class L, class Primitive, std::size_t... I, class... Args>
struct CallOf<L, Primitive, std::index_sequence<I...>, Args...> : Slot<I, Args>... {
  using Lane = L;
  static constexpr Weight weight = (weight_of<L>(cost_of<Primitive>) + ... + Args::weight);

  WEFT_PLAN_LEVEL explicit CallOf(const Param* params)
      : Slot<I, Args>{Args(params)}..., primitive(primitive_from<Primitive>(params)) {}

  template <int N>
  WEFT_LEVEL auto eval(const auto& at) const {
    if constexpr (std::derived_from<Primitive, OnPacks>) {
      return primitive.apply(this->Slot<I, Args>::item.template eval<N>(at)...);
    } else {
      return simd::map(Applying<Primitive>{primitive}, this->Slot<I, Args>::item.template eval<N>(at)...);
    }
  }

  void explain(Notes& notes) const {
    (this->Slot<I, Args>::item.explain(notes), ...);
    note_lane<L>(notes);
    if constexpr (requires { Primitive::idiom; }) notes.add_idiom(Primitive::idiom);
    if constexpr (requires { Primitive::slow_path; }) notes.add_slow_path(Primitive::slow_path);
    if constexpr (requires { primitive.explain(notes); }) primitive.explain(notes);
  }

  Primitive primitive;
};
template <class L, class Primitive, class... Args>
using Call = CallOf<L, Primitive, std::index_sequence_for<Args...>, Args...>;

// Starts one side of a branch. Without it, GCC computes much of both sides before it tests which is wanted.
WEFT_FUSED void only_if_reached() { asm volatile("" ::: "memory"); }

// One of two plans, by a condition on the params. Beneath the root, the branch stays in the loop, where it costs less
// than it would to compile a loop for each combination.
template <class Condition, class Then, class Else>
struct Branch {
  using Lane = typename Then::Lane;
  static constexpr Weight weight =
      Then::weight + Weight{Else::weight.narrowest, Else::weight.widest, 0, Else::weight.loop_registers};

  WEFT_LEVEL explicit Branch(const Param* params) : taken(Condition::holds(params)), then(params), otherwise(params) {}

  template <int N>
  WEFT_LEVEL auto eval(const auto& at) const {
    if (__builtin_expect_with_probability(taken, true, 0.6)) {
      only_if_reached();
      return then.template eval<N>(at);
    }
    only_if_reached();
    return otherwise.template eval<N>(at);
  }
  void explain(Notes& notes) const {
    taken ? then.explain(notes) : otherwise.explain(notes);
    // The step suits both plans, whichever is taken.
    if constexpr (requires { requires std::same_as<typename Condition::F, double>; } && weight.narrowest == 1) {
      notes.add_slow_path(
          "a double scale leaves room for double lanes, so bytes fill part of a register; write it as 0.5f");
    }
  }

  bool taken;
  Then then;
  Else otherwise;
};

// A place in the row, and a shared value there.
template <class Tag, class Value, class Outer>
struct PlaceWith {
  const Outer& outer;
  Value value;

  [[nodiscard]] WEFT_FUSED const auto& in_row() const { return outer.in_row(); }
  template <class T, int At, int Count>
  [[nodiscard]] WEFT_FUSED auto address() const {
    return outer.template address<T, At, Count>();
  }
  template <class Wanted>
  [[nodiscard]] WEFT_FUSED auto shared() const {
    if constexpr (std::same_as<Wanted, Tag>) {
      return value;
    } else {
      return outer.template shared<Wanted>();
    }
  }
};

template <class Tag, class Definition, class Body>
struct Share {
  using Lane = typename Body::Lane;
  static constexpr Weight weight = Definition::weight + Body::weight;

  WEFT_LEVEL explicit Share(const Param* params) : definition(params), body(params) {}

  template <int N, class Place>
  WEFT_LEVEL auto eval(const Place& at) const {
    using Value = simd::Pack<typename Definition::Lane, N>;
    return body.template eval<N>(PlaceWith<Tag, Value, Place>{at, definition.template eval<N>(at)});
  }
  void explain(Notes& notes) const {
    definition.explain(notes);
    body.explain(notes);
  }

  Definition definition;
  Body body;
};

template <class L, class Tag>
struct Recall {
  using Lane = L;
  static constexpr Weight weight = weight_of<L>(0);

  WEFT_INLINE explicit Recall(const Param* /*params*/) {}

  template <int N>
  WEFT_FUSED simd::Pack<L, N> eval(const auto& at) const {
    return at.template shared<Tag>();
  }
  void explain(Notes& /*notes*/) const {}
};

}  // namespace weft::detail::inline WEFT_ISA
