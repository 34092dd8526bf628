// The loop of a scan that has one or two rows, on single numbers.
#pragma once

#include <weft/stream/recurrence.hpp>
#include <weft/stream/scalar_terms.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class Form>
consteval bool has_scalar_form() {
  bool exists = Scalar<WidestTerm<typename Form::Step>>::exists;
  if constexpr (Form::emits) exists = exists && Scalar<WidestTerm<typename Form::Emit>>::exists;
  return exists && []<int... At>(std::integer_sequence<int, At...>) {
    return (PlainNumber<typename Form::template Type<At>> && ...);
  }(simd::Upto<Form::counts.all()>());
}

// For outputs of rank 1 or 2.
template <class Form, int Rows>
class ScalarRecurrence {
  static constexpr ScanCounts counts = Form::counts;
  using Term = WidestTerm<typename Form::Step>;
  template <int At>
  using Type = typename Form::template Type<At>;
  template <int At>
  using Kept = std::conditional_t<Real<Type<At>>, Type<At>, i64>;

  template <int... At>
  static Slots<Kept<At>...> ports_for(std::integer_sequence<int, At...>);
  using Ports = decltype(ports_for(simd::Upto<counts.ports()>()));

 public:
  // `first` has a cursor for each operand.
  WEFT_FUSED static void run(const Cursor* first, Index steps, const Param* params) {
    Ports ports[Rows] = {};
    std::byte* next[Rows][counts.all()];
    for_each_from<0, Rows>([&](auto row) WEFT_FUSED_LAMBDA {
      for_each_from<0, counts.all()>([&](auto at) WEFT_FUSED_LAMBDA {
        next[row][at] = first[at].data + row * first[at].row_bytes;
        if constexpr (!counts.moves(at)) item<at>(ports[row]) = element<at>(next[row][at]);
      });
    });
    for (Index left = steps; left > 0; --left) {
      for_each_from<0, Rows>([&](auto row) WEFT_FUSED_LAMBDA {
        take_step(ports[row], next[row], params);
        for_each_from<0, counts.all()>([&](auto at) WEFT_FUSED_LAMBDA {
          if constexpr (counts.moves(at)) next[row][at] += first[at].step;
        });
      });
    }
    for_each_from<0, Rows>([&](auto row) WEFT_FUSED_LAMBDA {
      for_each_from<0, counts.states>([&](auto at) WEFT_FUSED_LAMBDA { put<at>(next[row][at], item<at>(ports[row])); });
    });
  }

 private:
  template <int At>
  WEFT_FUSED static Kept<At> element(const std::byte* address) {
    return *reinterpret_cast<const Type<At>*>(address);
  }
  template <int At>
  WEFT_FUSED static void put(std::byte* address, auto value) {
    *reinterpret_cast<Type<At>*>(address) = static_cast<Type<At>>(value);
  }

  // It takes copies, so that the loop's own values need not lie in memory.
  struct Params {
    Param at[Form::Step::needs.params + 1];
  };
  [[gnu::noinline, gnu::cold]] static auto exactly(Ports ports, Params params) {
    return ScalarStep<Big, Ports>{{}, ports, params.at}.template value<Term>();
  }

  WEFT_FUSED static void take_step(Ports& ports, std::byte* const* next, const Param* params) {
    for_each_from<counts.states, counts.states + counts.inputs>(
        [&](auto at) WEFT_FUSED_LAMBDA { item<at>(ports) = element<at>(next[at]); });
    // A second row hides the wait for a choice, and has no wrong guesses to pay for.
    ScalarStep<i64, Ports, (Rows == 1 ? counts.states : 0)> step = {{}, ports, params};
    auto results = step.template value<Term>();
    if (__builtin_expect(step.overflowed, false)) {
      Params copies = {};
      for_each_from<0, Form::Step::needs.params>([&](auto at) WEFT_FUSED_LAMBDA { copies.at[at] = params[at]; });
      results = exactly(copy_of(ports), copies);
    }
    for_each_from<0, counts.states>(
        [&](auto at) WEFT_FUSED_LAMBDA { item<at>(ports) = unless_faded(item<at>(results), item<at>(ports)); });
    for_each_from<counts.ports(), counts.all()>([&](auto at) WEFT_FUSED_LAMBDA {
      if constexpr (Form::emits) {
        ScalarStep<i64, Ports> emit = {{}, ports, params + Form::Step::needs.params};
        put<at>(next[at], emit.template value<WidestTerm<typename Form::Emit>>());
      } else {
        put<at>(next[at], item<at - counts.ports() + counts.states>(results));
      }
    });
  }

  template <class T>
  WEFT_FUSED static T unless_faded(T now, T before) {
    if constexpr (Real<T>) {
      using Bits = UnsignedOf<T>;
      const auto bits = __builtin_bit_cast(Bits, simd::opaque(now));
      if (__builtin_expect(2 * bits - 1 < 2 * least_normal<Bits> - 1, false)) {
        keep_the_branch();
        if (without_faded<Bits>(bits, __builtin_bit_cast(Bits, before)) == 0) return 0;
      }
    }
    return now;
  }
};

}  // namespace weft::detail::inline WEFT_ISA
