// Nested sources on shapes that need strips, bands and line buffers. Each formula is compiled once, and then run with
// random shapes, layouts, taps and ways to assign. WEFT_CHAIN_TRIALS asks for more of them than the suite's few.
#include <cstring>
#include <vector>

#include "support/check.hpp"

namespace {

// An operand in a random layout, beside its exact values.
template <class T, int Rank>
struct Sample {
  Sample(Random& random, const Shape<Rank>& shape, Index lowest, Index highest, bool plain = false)
      : values(exact::type_of<T>.kind, Dims(shape.begin(), shape.end())) {
    int order[Rank];
    for (int k = 0; k < Rank; ++k) order[k] = Rank - 1 - k;
    if (!plain && random.one_in(5)) std::swap(order[random.between(0, Rank - 1)], order[random.between(0, Rank - 1)]);
    Strides<Rank> strides;
    Index size = !plain && random.one_in(8) ? 2 : 1;
    Index first = 0;
    for (const int k : order) {
      const bool mirrored = !plain && random.one_in(12);
      strides[k] = mirrored ? -size : size;
      first += mirrored ? std::max<Index>(shape[k] - 1, 0) * size : 0;
      size = size * shape[k] + (!plain && random.one_in(4) ? random.between(1, 9) : 0);
    }
    memory.resize(static_cast<std::size_t>(size) + 1);
    elements.rebind(view(memory.data() + first, shape, strides));
    Index i = 0;
    for (T& element : elements) {
      element = static_cast<T>(random.between(lowest, highest));
      if constexpr (std::floating_point<T>) element /= 37;
      values[i++] = exact::number_of(element);
    }
  }

  std::vector<T> memory;
  View<T, Rank> elements;
  exact::Array values;
};

template <class T, int Rank>
View<T, Rank> lazily(const Sample<T, Rank>& sample) {
  return sample.elements;
}
template <class T, int Rank>
const exact::Array& exactly(const Sample<T, Rank>& sample) {
  return sample.values;
}
Index lazily(Index number) { return number; }
Index exactly(Index number) { return number; }

template <class T, int Rank>
void assign_somehow(Random& random, const View<T, Rank>& out, const auto& x) {
  const Index parts = random.between(2, 5);
  std::vector<std::byte> room(scratch_bytes(out, x));
  switch (random.between(0, 3)) {
    case 0:
      return assign(out, x);
    case 1:
      REQUIRE(try_assign(out, x, Scratch{room}).ok());
      return;
    case 2:
      for (Index i = 0; i < parts; ++i)
        REQUIRE(try_assign(out, x, Window(out.shape()).split(i, parts), Scratch{room}).ok());
      return;
    default:
      return assign(out, x, [](int count, const auto& task) {
        while (count > 0) task(--count);
      });
  }
}

template <class T>
void compare(Random& random, const auto& formula, const auto&... operands) {
  const auto x = formula(lazily(operands)...);
  const exact::Array expected = cast<T>(formula(exactly(operands)...), saturate, nearest_even);
  const auto shape = shape_of(x);
  REQUIRE(Dims(shape.begin(), shape.end()) == expected.shape);
  const Sample<T, rank_v<decltype(x)>> out(random, shape, 0, 0);
  assign_somehow(random, out.elements, x);
  Index wrong = 0;
  Index i = 0;
  for (const T& found : out.elements) {
    T right;
    exact::type_of<T>.store(expected[i++], reinterpret_cast<std::byte*>(&right));
    wrong += found == right ? 0 : 1;
  }
  if (wrong > 0) FAIL(wrong, " elements are wrong under\n", explain(out.elements, x));
}

// Calls trial(random, shape) with rows x columns x channels: tall, wide and in between.
void for_each_trial(const auto& trial) {
  const long count = harness::count_in_environment("WEFT_CHAIN_TRIALS", 5);
  for (long seed = 0; seed < count; ++seed) {
    INFO("trial ", seed);
    Random random(static_cast<u64>(seed));
    const Index channels = random.one_in(3) ? random.between(2, 4) : 1;
    const Index elements = random.between(20000, 90000) / channels;
    const Index rows = seed % 4 == 0   ? random.between(9, 16)
                       : seed % 4 == 1 ? random.between(300, 900)
                                       : random.between(30, 90);
    trial(random, Shape{rows, elements / rows, channels});
  }
}

}  // namespace

TEST_CASE("a separable blur of bytes, with borders, decimated") {
  for_each_trial([](Random& random, const Shape<3>& shape) {
    compare<u8>(
        random,
        [](auto x, auto down, auto across, Index border, Index rows, Index columns) {
          auto padded = pad(pad(x, border, 2, reflect, axis<0>), 1, border, replicate, axis<1>);
          auto blurred = correlate(correlate(padded, down, axis<0>), across, axis<1>) >> 7_c;
          return decimate(decimate(blurred, rows, axis<0>), columns, axis<1>);
        },
        Sample<u8, 3>(random, shape, 0, 255),
        Sample<i16, 1>(random, Shape{random.between(1, 7)}, -random.between(0, 2), 6),
        Sample<i16, 1>(random, Shape{random.between(1, 11)}, 0, 4), random.between(0, 40),
        random.one_in(2) ? 1 : random.between(2, 4), random.one_in(2) ? 1 : random.between(2, 9));
  });
}

TEST_CASE("filters of floats that share their gradients") {
  for_each_trial([](Random& random, const Shape<3>& shape) {
    const auto small = [&](Index side) { return Shape{random.between(1, side), random.between(1, side)}; };
    // Such taps are often 0, 1 and -1.
    Sample<float, 2> box(random, random.one_in(2) ? Shape{3, 3} : small(3), -1, 2, true);
    for (Index i = 0; i < box.values.size(); ++i) {
      box.memory[static_cast<std::size_t>(i)] =
          static_cast<float>(box.values[i].real = static_cast<double>(random.between(-1, i % 2 + 1)));
    }
    compare<float>(
        random,
        [](auto x, auto slope, auto sum, Index border) {
          auto gradient = correlate(pad(x, border, border, 0.5F, axis<0>), slope, axis<0>);
          auto energy = correlate(gradient * gradient, sum, axis<0>);
          return energy * energy - correlate(gradient, sum, axis<0>);
        },
        Sample<float, 3>(random, shape, -99, 99), Sample<float, 2>(random, small(4), -9, 9), box,
        random.between(0, 20));
  });
}

TEST_CASE("a filter of repeated values") {
  for_each_trial([](Random& random, const Shape<3>& shape) {
    const Index rows = random.between(1, 5);
    const Index columns = random.between(1, 3);
    const Shape small{shape[0] / rows + 3, shape[1] / columns + 3, shape[2]};
    compare<i32>(
        random,
        [](auto x, auto taps, Index down, Index across, Index kept) {
          auto large = repeat(repeat(x * 3_c, down, axis<0>), across, axis<1>);
          return decimate(correlate(pad(large, 5, 0, -7, axis<1>), taps, axis<0>), kept, axis<0>);
        },
        Sample<i8, 3>(random, small, -128, 127), Sample<i8, 2>(random, Shape{random.between(1, 3), 2}, -128, 127), rows,
        columns, random.between(1, 3));
  });
}

TEST_CASE("reductions that broadcast back, beneath and above a filter") {
  for_each_trial([](Random& random, const Shape<3>& shape) {
    const Sample<float, 2> x(random, Shape{shape[0], shape[1] * shape[2]}, -99, 99);
    const Sample<float, 1> taps(random, Shape{random.between(1, 4)}, -9, 9);
    compare<float>(
        random,
        [](auto v, auto t) {
          auto centred = correlate(v - mean(v, axis<0>), t, axis<0>);
          return centred / (sum(centred * centred, axis<1>) + 1) - reduce_max(centred, axis<0>);
        },
        x, taps);
    compare<float>(
        random, [](auto v, auto t) { return sum(correlate(correlate(v, t, axis<0>), t) - mean(v), axis<0>); }, x, taps);
  });
}

TEST_CASE("running sums beneath filters, slices and other readers") {
  for_each_trial([](Random& random, const Shape<3>& shape) {
    const Sample<u8, 3> x(random, shape, 0, 255);
    compare<i32>(
        random,
        [](auto v, Index side) {
          auto totals = pad(cumsum(cumsum(v, axis<1>), axis<0>), 1, 0, 0, axis<0>);
          return trimmed(totals, side, 0, 1, axis<0>) - trimmed(totals, 0, side, 1, axis<0>);
        },
        x, random.between(0, 8));
    compare<i32>(
        random,
        [](auto v, auto taps, Index step) {
          return decimate(correlate(cumsum(cumsum(v - 9_c, axis<0>), axis<1>), taps, axis<0>), step, axis<1>);
        },
        x, Sample<i8, 1>(random, Shape{random.between(1, 4)}, -2, 2), random.between(1, 3));
  });
}

TEST_CASE("windows, joins and gathers of computed values") {
  for_each_trial([](Random& random, const Shape<3>& shape) {
    compare<i32>(
        random,
        [](auto v, auto rows, Index size, Index step, Index height) {
          auto pooled = summed_away(windows(concat(axis<1>, v * 3_c, flip(v, axis<0>)), size, step, axis<1>));
          return take(nearest_rows(summed_away(windows(pooled, 3, 1, axis<0>)), height), rows, axis<0>);
        },
        Sample<i16, 3>(random, shape, -999, 999), Sample<i16, 1>(random, Shape{random.between(1, 50)}, -2, 60),
        random.between(1, 9), random.between(1, 4), random.between(1, 60));
  });
}
