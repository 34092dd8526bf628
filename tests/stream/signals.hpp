// Random signals, and a way to stream them in blocks that are cut at random.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <complex>
#include <string>
#include <vector>
#include <weft/weft.hpp>

#include "support/values.hpp"

namespace signals {

using harness::Index;
using harness::Random;

// One vector for each channel.
template <class T>
using Rows = std::vector<std::vector<T>>;

// Integers take any value, and floats all their digits, so that a wrong order of additions shows.
template <class T>
T draw(Random& random) {
  if constexpr (std::integral<T>) {
    return static_cast<T>(random.bits());
  } else if constexpr (std::floating_point<T>) {
    return static_cast<T>(static_cast<double>(static_cast<i64>(random.bits())) * 0x1p-63);
  } else {
    return {draw<typename T::value_type>(random), draw<typename T::value_type>(random)};
  }
}

template <class T>
std::vector<T> drawn(Index count, Random& random) {
  std::vector<T> values(static_cast<std::size_t>(count));
  for (T& value : values) value = draw<T>(random);
  return values;
}

template <class T>
weft::Tensor<T, 2> drawn(Index channels, Index frames, Random& random) {
  weft::Tensor<T, 2> values(channels, frames);
  for (T& value : values) value = draw<T>(random);
  return values;
}

template <class T>
std::vector<T> row(const weft::Tensor<T, 2>& x, Index channel) {
  const T* const first = x.data() + channel * x.shape()[1];
  return {first, first + x.shape()[1]};
}

template <class T>
void append(Rows<T>& rows, const weft::Tensor<T, 2>& block) {
  rows.resize(static_cast<std::size_t>(block.shape()[0]));
  for (Index channel = 0; channel < block.shape()[0]; ++channel) {
    for (const T& value : row(block, channel)) rows[channel].push_back(value);
  }
}

// Blocks that cover a stretch. A third of them are empty or have one or two frames, and some are as long as may be.
inline std::vector<weft::Range> cuts(Index begin, Index end, Index max_block, Random& random) {
  std::vector<weft::Range> blocks;
  while (begin < end) {
    const Index wanted = random.one_in(3) ? random.between(0, 2) : random.between(0, max_block + max_block / 4);
    blocks.push_back(weft::range(begin, std::min(end, begin + std::min(wanted, max_block))));
    begin = blocks.back().end;
  }
  return blocks;
}

template <class Action>
std::string refusal(const Action& action) {
  try {
    static_cast<void>(action());
  } catch (const weft::Error& error) {
    return error.what();
  }
  return "no error";
}

template <class Values>
std::vector<float> floats(const Values& values) {
  const weft::Tensor<float> copy = values;
  return {copy.begin(), copy.end()};
}

}  // namespace signals
