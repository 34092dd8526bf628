// check<T>(given(inputs...), formula) compares weft with the exact reference. The formula is a generic lambda, called
// once with views and once with the reference's Arrays. It is compiled once and run on many values, shapes and layouts.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <source_location>
#include <tuple>
#include <utility>
#include <weft/weft.hpp>

#include "support/exact/stencil.hpp"
#include "support/expect.hpp"
#include "support/given.hpp"

namespace exact {

inline Array pad(const Array& x, Index before, Index after, decltype(weft::replicate) /*border*/, Axis axis = {}) {
  return pad_replicating(x, before, after, axis);
}

inline Array pad(const Array& x, Index before, Index after, decltype(weft::reflect) /*border*/, Axis axis = {}) {
  return pad_reflecting(x, before, after, axis);
}

inline Array pad(const Array& x, Index before, Index after, decltype(weft::symmetric) /*border*/, Axis axis = {}) {
  return pad_symmetric(x, before, after, axis);
}

inline Array pad(const Array& x, Index before, Index after, decltype(weft::periodic) /*border*/, Axis axis = {}) {
  return pad_periodic(x, before, after, axis);
}

Array pad(const Array& x, Index before, Index after, const auto& border, const Axes& axes) {
  Array padded = x;
  for (const int number : axes.numbers) padded = pad(padded, before, after, border, Axis(number));
  return padded;
}

// The reference's side of the harness's functions of the same names.
inline Array trimmed(const Array& x, Index head, Index tail, Index step, Axis axis) {
  const Index length =
      x.shape[static_cast<std::size_t>(axis.number < 0 ? std::ssize(x.shape) + axis.number : axis.number)];
  if (head + tail > length) throw Refusal{weft::ErrorCode::BadArgument};
  return slice(x, axis, head, length - tail, step);
}
inline Array transposed(const Array& x) { return permute(x, {1, 0}); }
inline Array summed_away(const Array& x) { return pick(sum(x, Axis()), {}, 0); }
inline Index length_of_axis(const Array& x, int axis) { return x.shape[static_cast<std::size_t>(axis)]; }
inline Array nearest_rows(const Array& x, Index rows) { return resize_nearest(x, rows, Axis(0)); }

}  // namespace exact

namespace harness {

// Member functions and shapes of an expression, as functions that the reference has too.
template <weft::Expression X, int K>
auto trimmed(const X& x, Index head, Index tail, Index step, weft::detail::Axis<K> /*axis*/) {
  const auto kept = weft::range(head, weft::from_end(tail), step);
  if constexpr (K == 0 || weft::rank_v<X> == 1) {
    return x.slice(kept);
  } else {
    static_assert(K == 1 || (K == -1 && weft::rank_v<X> == 2));
    return x.slice(weft::all, kept);
  }
}
auto transposed(const weft::Expression auto& x) { return x.permute(1, 0); }
auto summed_away(const weft::Expression auto& x) { return weft::sum(x, weft::axis<-1>, weft::drop); }
Index length_of_axis(const weft::Expression auto& x, int axis) { return weft::shape_of(x)[axis]; }
auto nearest_rows(const weft::Expression auto& x, Index rows) {
  return weft::resize(x, weft::Shape{rows}, weft::Interpolation::Nearest);
}

// The ways to assign. Each gives the rank of the destination that it needs.
struct AtOnce {
  template <class Source>
  static constexpr int rank = std::max(1, weft::rank_v<Source>);

  static void write(const auto& destination, const auto& source) { destination = source; }
};

template <int Rank>
struct IntoRank : AtOnce {
  template <class Source>
  static constexpr int rank = Rank;
};

struct WithoutThrowing : AtOnce {
  static void write(const auto& destination, const auto& source) {
    const weft::Result result = try_assign(destination, source);
    if (!result.ok()) throw weft::Error(result);
  }
};

// A window leaves out the short way that an assignment inlines, which takes a third of the time to compile.
struct AsOneWindow : AtOnce {
  static void write(const auto& destination, const auto& source) {
    assign(destination, source, weft::Window(destination.shape()));
  }
};

struct InWindows : AtOnce {
  static void write(const auto& destination, const auto& source) {
    for (const int part : {2, 0, 4, 1, 3})
      assign(destination, source, weft::Window(destination.shape()).split(part, 5));
  }
};

struct ByExecutor : AtOnce {
  static void write(const auto& destination, const auto& source) {
    assign(destination, source, [](auto count, auto&& task) {
      while (count > 0) task(--count);
    });
  }
};

// A tuple of sources, one to each channel of the destination.
struct IntoChannels {
  template <class Source>
  static constexpr int rank = weft::rank_v<std::tuple_element_t<0, Source>> + 1;

  template <class... Sources>
  static void write(const auto& destination, const std::tuple<Sources...>& sources) {
    auto planes = weft::channels<sizeof...(Sources)>(destination);
    std::apply([&](auto&... plane) { assign(std::tie(plane...), sources); }, planes);
  }
};

inline exact::Array as_array(exact::Array result) { return result; }

template <class... Planes>
exact::Array as_array(const std::tuple<Planes...>& planes) {
  return std::apply([](const auto&... plane) { return exact::interleave({plane...}); }, planes);
}

template <class Out, class How, class Formula, class Indices, class... Parameters>
struct Compiled;

template <class Out, class How, class Formula, std::size_t... K, class... Parameters>
struct Compiled<Out, How, Formula, std::index_sequence<K...>, Parameters...> {
  static constexpr int rank = How::template rank<decltype(Formula()(Parameters::for_weft(Memory())...))>;

  static void assign(const Memory& destination, const Memory* inputs) {
    How::write(view_of<Out, rank>(destination), Formula()(Parameters::for_weft(inputs[K])...));
  }
  static exact::Array reference(const exact::Array* inputs) {
    return as_array(Formula()(Parameters::for_reference(inputs[K])...));
  }
};

template <class Out, class How = AtOnce, class... Parameters, class Formula>
void check([[maybe_unused]] const Given<Parameters...>& given, Formula /*formula*/,
           [[maybe_unused]] std::source_location where = std::source_location::current()) {
  // clang-tidy reads each formula as it is written, and would take minutes to go through what they all instantiate.
#ifndef __clang_analyzer__
  using Both = Compiled<Out, How, Formula, std::index_sequence_for<Parameters...>, Parameters...>;
  verify(given.scenario, {exact::type_of<Out>, Both::rank, Both::assign, Both::reference, where.file_name(),
                          static_cast<int>(where.line())});
#endif
}

// For a formula whose point is its arithmetic: the kernels are the same whichever way leads to them.
template <class Out, class... Parameters, class Formula>
void check_values(const Given<Parameters...>& given, Formula formula,
                  std::source_location where = std::source_location::current()) {
  check<Out, AsOneWindow>(given, formula, where);
}

}  // namespace harness

using namespace harness;
using namespace weft;
using namespace weft::literals;
