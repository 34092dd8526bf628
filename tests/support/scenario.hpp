// What an expression is checked on, and the code that checks it. None of this is a template, so it is compiled once.
#pragma once

#include <initializer_list>
#include <vector>

#include "support/exact/arithmetic.hpp"
#include "support/input.hpp"

namespace harness {

struct Scenario {
  std::vector<Input> inputs;
  weft::Quantization output_quantization = {};
  // Tries every combination of the operands' values, rather than edges and samples.
  bool exhaustive = false;
  // Tries a sample of the row lengths, where the point is the values.
  bool brief = false;
  // Added to the length of every axis, for a filter to consume.
  Index margin = 0;
  std::vector<Dims> more_shapes = {};

  explicit Scenario(std::initializer_list<const Input*> parameters);
  Scenario(const Scenario& other);
  Scenario& operator=(const Scenario&) = delete;
  ~Scenario();
};

// An input, or the destination, as weft is given it.
struct Memory {
  std::byte* data;
  const Index* shape;
  const Index* strides;
  weft::Quantization quantization;
};

// One formula, compiled for weft and for the reference.
struct Subject {
  const exact::Type& type;
  int rank;
  void (*assign)(const Memory& destination, const Memory* inputs);
  exact::Array (*reference)(const exact::Array* inputs);
  const char* file;
  int line;
};

// Reports the first trial that fails to doctest.
void verify(const Scenario& scenario, const Subject& subject);

// The positive number that a variable of the environment holds.
long count_in_environment(const char* name, long otherwise);

}  // namespace harness
