// A way to assign that takes an expression through a stream, in blocks that are cut at random.
#pragma once

#include "support/check.hpp"

namespace harness {

struct ThroughDelay : AtOnce {
  template <class T, int Rank, class Source>
  static void write(const View<T, Rank>& destination, const Source& source) {
    if constexpr (Rank <= 2 && rank_v<Source> == Rank) {
      if (destination.size() > 0 && shape_of(source) == destination.shape()) return in_blocks(destination, source);
    }
    destination = source;
  }

 private:
  template <class T, int Rank>
  static void in_blocks(const View<T, Rank>& destination, const auto& source) {
    constexpr Index longest = 150;
    const Index frames = destination.shape()[Rank - 1];
    Random random(static_cast<u64>(destination.size()));
    Delay<T, Rank> line = [&] {
      if constexpr (Rank == 1) {
        return Delay<T>(3, longest);
      } else {
        return Delay<T, 2>(3, Shape{destination.shape()[0], longest});
      }
    }();
    for (Index begin = 0, end = 0; begin < frames; begin = end) {
      end = std::min(frames, begin + random.between(0, random.one_in(3) ? 2 : longest));
      const auto block = [&](const auto& x) {
        if constexpr (Rank == 1) {
          return x.slice(range(begin, end));
        } else {
          return x.slice(all, range(begin, end));
        }
      };
      line.push(block(source));
      block(destination) = line.tap(0);
    }
  }
};

}  // namespace harness
