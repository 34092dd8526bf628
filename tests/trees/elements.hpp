// Values of any type, held as doubles. The generator keeps integers small enough for that to be exact.
#pragma once

#include <cstddef>
#include <vector>
#include <weft/runtime/pass.hpp>

namespace trees {

using weft::detail::Index;
using weft::detail::LaneType;

// A vector that takes the signed indices that shapes are made of.
template <class T>
struct List : std::vector<T> {
  using std::vector<T>::vector;

  static List of(Index count, const T& value = {}) { return List(static_cast<std::size_t>(count), value); }

  [[nodiscard]] Index count() const { return static_cast<Index>(this->size()); }
  T& operator[](Index i) { return this->data()[i]; }
  const T& operator[](Index i) const { return this->data()[i]; }
};

using Dims = List<Index>;
using Values = List<double>;

inline constexpr double largest_integer = 0x1p50;

inline bool is_integer(LaneType lane) { return lane <= LaneType::Wide; }
Index bytes_of(LaneType lane);
// Of an integer lane, within `largest_integer`.
double lowest_in(LaneType lane);
double highest_in(LaneType lane);

Index size_of(const Dims& shape);
Dims dense_strides(const Dims& shape);
// Where each element of a strided box lies, in row-major order.
Dims offsets_of(const Dims& shape, const Dims& strides, Index first = 0);

// Elements are `step` bytes apart, or else at offsets in bytes.
void load(LaneType lane, const std::byte* from, Index step, Index count, double* to);
void load(LaneType lane, const std::byte* from, const Dims& offsets, double* to);
void store(LaneType lane, const double* from, Index count, std::byte* to);
void store(LaneType lane, const double* from, const Dims& offsets, std::byte* to);

// Rounds each value to the nearest that a lane holds.
void narrow(LaneType lane, double* values, Index count);

enum class Operation { Add, Subtract, Multiply, Max, Greater };

// Each of `left` becomes operation(left, right).
void combine(Operation operation, double* left, const double* right, Index count);

// In the manual's order for a whole reduction or a long last axis.
double sum_in_partials(const double* values, Index count);

}  // namespace trees
