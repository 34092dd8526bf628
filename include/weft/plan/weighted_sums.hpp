// Spells a filter with constant taps out as steps. Integers are regrouped so that they multiply least and stay narrow
// longest. Floats keep their row-major order.
#pragma once

#include <weft/expr/stencil.hpp>
#include <weft/plan/product_sums.hpp>

namespace weft::detail::inline WEFT_ISA {

// Steps, each of which refers to earlier ones. The last is the result.
struct Recipe {
  enum class Kind : u8 { Neighbour, Add, Subtract, Negate, Scale, InBlocks };
  struct Entry {
    Kind kind = Kind::Neighbour;
    int first = 0;   // of a Neighbour, its number
    int second = 0;  // of a floating Scale, the number of its tap
    i128 factor = 0;
  };

  constexpr int put(Entry entry) {
    entries[count] = entry;
    return count++;
  }

  Entry entries[4 * most_taps_in_kernel + 2] = {};
  int count = 0;
};

class IntegerRecipe {
  using Kind = Recipe::Kind;

  // The value of a step, or its negative. One that is absent is 0.
  struct Sum {
    int step = -1;
    Interval range = {0, 0};
    bool negated = false;

    [[nodiscard]] constexpr bool is_absent() const { return step < 0; }
  };

 public:
  // `pairs_bytes` says that two neighbours are weighed and added by one instruction.
  consteval IntegerRecipe(const auto& taps, Interval operand, bool pairs_bytes) : operand_(operand) {
    Interval all = {0, 0};
    // Opposite neighbours come together: they often weigh the same, and other masks then have the same pairs.
    for (int i = 0; i < taps.count; ++i) {
      const int k = i % 2 == 0 ? i / 2 : taps.count - 1 - i / 2;
      if (taps.is_zero(k)) continue;
      neighbours_[count_] = k;
      weights_[count_++] = +taps[k];
      const Big weight = Big(+taps[k]);
      all = Add::range(all, product_of(operand, Interval{weight, weight}));
      pairs_bytes = pairs_bytes && weight >= -127 && weight <= 127;
    }
    total_bits_ = lane_bits(all);
    in_blocks_ = pairs_bytes && count_ > 1;
    if (count_ == 0) {
      scaled(neighbour(0), 0);
      return;
    }
    in_blocks_ ? take_byte_pairs() : take_equal_weights();
    end_run();
    if (total_.negated) recipe.put({Kind::Negate, total_.step});
  }

  Recipe recipe;

 private:
  static constexpr i128 size_of(i128 weight) { return weight < 0 ? -weight : weight; }
  static constexpr Interval range_of_sum(const Sum& a, const Sum& b) {
    if (a.negated == b.negated) return Add::range(a.range, b.range);
    return b.negated ? Subtract::range(a.range, b.range) : Subtract::range(b.range, a.range);
  }

  constexpr Sum neighbour(int k, bool negated = false) { return {recipe.put({Kind::Neighbour, k}), operand_, negated}; }
  constexpr Sum scaled(const Sum& x, i128 factor) {
    return {recipe.put({Kind::Scale, x.step, 0, factor}), product_of(x.range, Interval{factor, factor}), x.negated};
  }
  constexpr Sum weighed(const Sum& x, i128 size) { return size == 1 ? x : scaled(x, size); }
  constexpr Sum added(const Sum& a, const Sum& b) {
    if (a.is_absent() || b.is_absent()) return a.is_absent() ? b : a;
    const int step = a.negated == b.negated ? recipe.put({Kind::Add, a.step, b.step})
                     : b.negated            ? recipe.put({Kind::Subtract, a.step, b.step})
                                            : recipe.put({Kind::Subtract, b.step, a.step});
    return {step, range_of_sum(a, b), a.negated && b.negated};
  }

  // Sums run in 16 bits for as long as they fit, and only then join the total.
  constexpr void take(const Sum& x) {
    if (!fits_bits(x.range, 16)) {
      total_ = added(total_, x);
      return;
    }
    if (!run_.is_absent() && !fits_bits(range_of_sum(run_, x), 16)) end_run();
    run_ = added(run_, x);
  }
  constexpr void end_run() {
    if (in_blocks_) run_.step = recipe.put({Kind::InBlocks, run_.step});
    total_ = added(total_, run_);
    run_ = {};
  }

  // The instruction saturates, so the weights of a pair add up to no more than 128.
  constexpr void take_byte_pairs() {
    const auto product = [this](int i) {
      const i128 weight = std::exchange(weights_[i], 0);
      const Sum x = neighbour(neighbours_[i]);
      return weight == 1 ? x : scaled(x, weight);
    };
    for (int i = 0; i < count_; ++i) {
      if (weights_[i] == 0) continue;
      int other = i + 1;
      while (other < count_ && (weights_[other] == 0 || size_of(weights_[i] + weights_[other]) > 128)) ++other;
      const Sum first = product(i);
      take(other < count_ ? added(first, product(other)) : first);
    }
  }

  // Neighbours whose weights have one size are added first, unless that would widen a factor of 16 bits.
  constexpr void take_equal_weights() {
    const auto is_short = [](Interval range) {
      return simd::on_x86 ? within(range, values_of<i16>) : fits_bits(range, 16);
    };
    const bool keeps_short = total_bits_ > 16 && is_short(operand_);
    Sum unpaired;
    i128 unpaired_size = 0;
    for (int i = 0; i < count_; ++i) {
      const i128 size = size_of(weights_[i]);
      if (size == 0) continue;
      Sum group;
      for (int k = i; k < count_; ++k) {
        if (size_of(weights_[k]) != size) continue;
        const auto fits = [&](const Sum& a, const Sum& b) {
          return !keeps_short || a.is_absent() || is_short(range_of_sum(a, b));
        };
        Sum next = {0, operand_, weights_[k] < 0};
        if (!fits(group, next)) break;
        next = neighbour(neighbours_[k], std::exchange(weights_[k], 0) < 0);
        if (k + 1 < count_ && size_of(weights_[k + 1]) == size) {
          // The first of a pair keeps its sign, so that the pair is the same step in each mask.
          const Sum second = {0, operand_, (weights_[k + 1] < 0) != next.negated};
          const Sum pair = {0, range_of_sum({0, operand_}, second), next.negated};
          if (fits({0, operand_}, second) && fits(group, pair)) {
            weights_[k + 1] = 0;
            next.step = added({next.step, operand_}, neighbour(neighbours_[k + 1], second.negated)).step;
            next.range = pair.range;
          }
        }
        group = added(group, next);
      }
      const bool pairs = simd::on_x86 && keeps_short && total_bits_ == 32 && size <= highest<i16> &&
                         !fits_bits(product_of(group.range, Interval{2 * size, 2 * size}), 16);
      if (!pairs) {
        take(weighed(group, size));
      } else if (unpaired.is_absent()) {
        unpaired = group;
        unpaired_size = size;
      } else {
        const Sum first = signed_product(std::exchange(unpaired, {}), unpaired_size);
        take(added(first, signed_product(group, size)));
      }
    }
    if (!unpaired.is_absent()) take(weighed(unpaired, unpaired_size));
  }
  // x86 multiplies and adds two products of int16 at once.
  constexpr Sum signed_product(const Sum& x, i128 size) { return scaled({x.step, x.range}, x.negated ? -size : size); }

  Interval operand_;
  int neighbours_[most_taps_in_kernel] = {};
  i128 weights_[most_taps_in_kernel] = {};  // 0 once taken
  int count_ = 0;
  int total_bits_ = 0;
  bool in_blocks_ = false;
  Sum run_;
  Sum total_;
};

template <Real F>
consteval Recipe floating_recipe(const auto& taps) {
  using Kind = Recipe::Kind;
  Recipe recipe;
  int total = -1;
  for (int k = 0; k < taps.count; ++k) {
    if (taps.is_zero(k)) continue;
    const auto tap = static_cast<F>(taps[k]);
    int x = recipe.put({Kind::Neighbour, k});
    if (tap != 1 && tap != -1) x = recipe.put({Kind::Scale, x, k});
    if (total >= 0) {
      total = recipe.put({tap == -1 ? Kind::Subtract : Kind::Add, total, x});
    } else {
      total = tap == -1 ? recipe.put({Kind::Negate, x}) : x;
    }
  }
  return recipe;
}

// It is not `uniform`, so that no product with it is taken for an exact scaling.
template <Real F, u64 Bits>
struct FloatingTap : Plain {
  using Value = F;
  static constexpr Interval range = {0, 1};
  static constexpr Interval likely = range;

  WEFT_FUSED static F value(const Param* /*params*/) { return __builtin_bit_cast(F, static_cast<UnsignedOf<F>>(Bits)); }
};
template <Real F, u64 Bits>
consteval auto lower_floating(FloatingTap<F, Bits> tap) {
  return use<Splat<F, decltype(tap)>>;
}

// A sum of weighed bytes that fits 16 bits. It is taken in block order, whatever becomes of it.
struct InBlocks : Modular {
  template <class B>
  static constexpr Between<B> range(Between<B> sum) {
    return sum;
  }
};

struct RestoreOrder : OnPacks {
  template <class L, int N>
  WEFT_FUSED static auto apply(const simd::Pack<L, N>& x) {
    if constexpr (N >= simd::register_bytes) {
      return simd::blocks_in_order(x);
    } else {
      return x;
    }
  }
};
template <class L, class Plan>
struct ReorderCall<1, L, RestoreOrder, Plan> : std::type_identity<Plan> {};

template <class L, class T, class Sum>
consteval auto integer_rule(InBlocks /*op*/, Into<L> /*target*/, T /*term*/, Sum /*sum*/) {
  using W = ModularLane<L, T>;
  if constexpr (sizeof(W) == 2) {
    using Plan = Reordered<1, Wrapped<W, Sum>>;
    if constexpr (std::same_as<Plan, NoPlan>) {
      return use<Wrapped<L, Sum>>;
    } else {
      return finish<Into<L>, T, Call<W, RestoreOrder, Plan>>();
    }
  } else {
    return use<Wrapped<L, Sum>>;
  }
}

template <class T>
concept AdjacentBytes = requires { requires std::same_as<typename T::Stored, u8> && T::spacing == 1; } && is_load<T>;

// The term for step I of a Filter's recipe.
template <class Filter, int I>
consteval auto step_of_recipe() {
  using Kind = Recipe::Kind;
  using V = typename Filter::Value;
  using C = typename Filter::Within;
  constexpr Recipe::Entry entry = Filter::recipe.entries[I];
  if constexpr (entry.kind == Kind::Neighbour) {
    return use<typename Filter::template Neighbour<entry.first>>;
  } else {
    using First = typename decltype(step_of_recipe<Filter, entry.first>())::type;
    if constexpr (entry.kind == Kind::Negate || entry.kind == Kind::InBlocks) {
      return use<typename Combine<std::conditional_t<entry.kind == Kind::Negate, Negate, InBlocks>, V, C, First>::type>;
    } else if constexpr (entry.kind != Kind::Scale) {
      using Second = typename decltype(step_of_recipe<Filter, entry.second>())::type;
      return use<
          typename Combine<std::conditional_t<entry.kind == Kind::Add, Add, Subtract>, V, C, First, Second>::type>;
    } else if constexpr (Real<V>) {
      return use<Term<Multiply, V, no_limit, First, FloatingTap<V, Filter::bits_of_tap(entry.second)>>>;
    } else {
      return use<typename Combine<Multiply, V, C, First, Known<decltype(constant_of<entry.factor>())::value>>::type>;
    }
  }
}

template <class Op, auto Weights, class V, class X, class C, int AtPort, int AtParam>
struct SpeltFilter {
  using Value = V;
  using Within = C;
  template <int K>
  using Neighbour = Bound<X, typename C::template Reading<Mapping<Op::around.of(K)>>, AtPort, AtParam>;

  static consteval u64 bits_of_tap(int k) { return __builtin_bit_cast(UnsignedOf<V>, static_cast<V>(Weights[k])); }

  static constexpr Recipe recipe = []() consteval {
    if constexpr (Real<V>) {
      return floating_recipe<V>(Weights);
    } else {
      Recipe made = IntegerRecipe(Weights, Neighbour<0>::range, simd::has_blocks && AdjacentBytes<Neighbour<0>>).recipe;
      // A mask alone would not be an integer.
      if (made.count == 1) made.put({Recipe::Kind::Scale, 0, 0, 1});
      return made;
    }
  }();
};

template <auto Weights, int LastSlot, class V, class X, class C, int AtPort, int AtParam>
struct Bind<Apply<Weighing<Weights, LastSlot>, V, X>, C, AtPort, AtParam> {
  using Filter = SpeltFilter<Weighing<Weights, LastSlot>, Weights, V, X, C, AtPort, AtParam>;

  static consteval auto spelt() {
    if constexpr (Filter::recipe.count == 0) {
      // Nothing is read, but the operand still gives the shape.
      return use<Sharing<Filter, typename Filter::template Neighbour<0>, FloatingTap<V, 0>>>;
    } else {
      return step_of_recipe<Filter, Filter::recipe.count - 1>();
    }
  }
  using type = typename decltype(spelt())::type;
};

}  // namespace weft::detail::inline WEFT_ISA
