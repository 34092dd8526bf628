// The vocabulary for saying what a formula's parameters are: given(any<u8>(), each({1, 2, 3})).
#pragma once

#include <initializer_list>
#include <type_traits>
#include <vector>
#include <weft/weft.hpp>

#include "support/scenario.hpp"

namespace harness {

template <class T, int Rank>
weft::View<T, Rank> view_of(const Memory& memory) {
  weft::Shape<Rank> shape;
  weft::Strides<Rank> strides;
  for (int k = 0; k < Rank; ++k) {
    shape[k] = memory.shape[k];
    strides[k] = memory.strides[k];
  }
  T* const data = reinterpret_cast<T*>(memory.data);
  if constexpr (exact::type_of<std::remove_const_t<T>>.quantized) {
    return weft::view<std::remove_const_t<T>>(data, shape, strides, memory.quantization);
  } else {
    return weft::view(data, shape, strides);
  }
}

// Each kind of parameter says how it reaches weft and how it reaches the reference.
struct ArrayParameter {
  Input input;
  static const exact::Array& for_reference(const exact::Array& values) { return values; }
};

template <class T, int Rank>
struct Viewed : ArrayParameter {
  static weft::View<const T, Rank> for_weft(const Memory& memory) { return view_of<const T, Rank>(memory); }
};

template <int K>
struct Position : ArrayParameter {
  static auto for_weft(const Memory& /*memory*/) { return weft::index<K>(); }
};

// The type in which a scalar or a policy is kept.
template <class T>
using Kept = std::conditional_t<std::is_enum_v<T>, u8, T>;

template <class T>
struct Scalar {
  Input input;
  static T for_weft(const Memory& memory) { return static_cast<T>(*reinterpret_cast<const Kept<T>*>(memory.data)); }
  static T for_reference(const exact::Array& value) {
    Kept<T> kept{};
    exact::type_of<Kept<T>>.store(value[0], reinterpret_cast<std::byte*>(&kept));
    return static_cast<T>(kept);
  }
};

template <class T, int Rank = 2>
Viewed<T, Rank> among(Pool pool) {
  return {{elements_input(exact::type_of<T>, std::move(pool), Rank)}};
}

template <class T, int Rank = 2>
Viewed<T, Rank> any(weft::Quantization quantization = {}) {
  return {{elements_input(exact::type_of<T>, values_of(exact::type_of<T>), Rank, 0, quantization)}};
}

template <class T, int Rank = 2>
Viewed<T, Rank> between(double lowest, double highest) {
  return among<T, Rank>(values_between(exact::type_of<T>, lowest, highest));
}

// Rank axes, then a last axis of this many channels.
template <class T, int Rank = 2>
Viewed<T, Rank + 1> pixels(Index channels) {
  return {{elements_input(exact::type_of<T>, values_of(exact::type_of<T>), Rank, channels)}};
}

// An operand whose shape follows from a trial's rows and columns. With a margin of 1, its lengths are {1, 0, 2} and
// {0, 1, 2}; {0, 0, 5} is an axis of 5. Any channels come after these.
template <class T, int Rank, std::size_t Count>
Viewed<T, Rank - 2 + int{Count}> shaped(Viewed<T, Rank> operand, const Length (&lengths)[Count]) {
  operand.input.lengths.assign(lengths, lengths + Count);
  return {{operand.input}};
}

// index<K>(), in a shape of this rank.
template <int K>
Position<K> position(int rank = 2) {
  return {{position_input(K, rank)}};
}

template <class T>
Scalar<T> each(std::initializer_list<T> values) {
  return {scalar_input(exact::type_of<Kept<T>>, values.begin(), values.size())};
}

inline Scalar<weft::ConvertPolicy> each_overflow() {
  return each({weft::ConvertPolicy::Saturate, weft::ConvertPolicy::Wrap});
}

inline Scalar<weft::RoundingPolicy> each_rounding() {
  using enum weft::RoundingPolicy;
  return each({ToZero, Down, NearestUp, NearestEven, NearestAway});
}

// Operands with shapes and values of their own, such as a filter's taps, in any layout.
template <class T, int Rank = 1>
Viewed<T, Rank> each_array(std::vector<exact::Array> choices) {
  return {{arrays_input(exact::type_of<T>, std::move(choices), false)}};
}

template <class T>
Viewed<T, 1> each_table(std::vector<exact::Array> choices) {
  return {{arrays_input(exact::type_of<T>, std::move(choices), true)}};
}

template <class T>
exact::Array listed(std::initializer_list<T> values) {
  return array_of(exact::type_of<T>, values.begin(), {std::ssize(values)});
}

template <class T>
exact::Array drawn(const Dims& shape) {
  return random_array(exact::type_of<T>, values_of(exact::type_of<T>), shape);
}

template <class T>
exact::Array drawn(const Dims& shape, double lowest, double highest) {
  return random_array(exact::type_of<T>, values_between(exact::type_of<T>, lowest, highest), shape);
}

// A Scenario that remembers the types of its parameters.
template <class... Parameters>
struct Given {
  Scenario scenario;

  [[nodiscard]] Given exhaustively() const { return with(&Scenario::exhaustive, true); }
  [[nodiscard]] Given briefly() const { return with(&Scenario::brief, true); }
  [[nodiscard]] Given with_margin(Index margin) const { return with(&Scenario::margin, margin); }
  [[nodiscard]] Given also_on(const std::vector<Dims>& shapes) const { return with(&Scenario::more_shapes, shapes); }
  [[nodiscard]] Given into(weft::Quantization output) const { return with(&Scenario::output_quantization, output); }

 private:
  template <class Setting>
  [[nodiscard]] Given with(Setting Scenario::* setting, const Setting& value) const {
    Given changed = *this;
    changed.scenario.*setting = value;
    return changed;
  }
};

template <class... Parameters>
Given<Parameters...> given(const Parameters&... parameters) {
  return {Scenario({&parameters.input...})};
}

}  // namespace harness
