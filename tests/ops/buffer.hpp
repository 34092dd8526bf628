// Memory of a type chosen at run time, seen both as a TensorRef and as the exact reference's Array.
#pragma once

#include <doctest/doctest.h>

#include <cstddef>
#include <vector>
#include <weft/ops.hpp>

#include "support/exact/arithmetic.hpp"

using weft::ConvertPolicy;
using weft::ErrorCode;
using weft::RoundingPolicy;
using weft::ops::DataType;
using weft::ops::TensorRef;
using enum DataType;
using enum ConvertPolicy;
using enum RoundingPolicy;

inline constexpr DataType all_types[] = {
    U8, S8, U16, S16, U32, S32, U64, S64, F16, BF16, F32, F64, QASYMM8, QASYMM8_SIGNED, QSYMM16};

const exact::Type& exact_type(DataType type);

struct Buffer {
  // Filled with a byte that a skipped element would show.
  Buffer(DataType of_type, const exact::Dims& of_shape, weft::Quantization of_quantization = {});
  // Edge and random values of the type.
  static Buffer drawn(DataType type, const exact::Dims& shape, u64 seed, weft::Quantization quantization = {});

  [[nodiscard]] TensorRef ref() { return {bytes.data(), type, shape, quantization}; }
  // As stored, so codes for a quantized type.
  [[nodiscard]] exact::Array values() const;

  DataType type;
  exact::Dims shape;
  weft::Quantization quantization;
  std::vector<std::byte> bytes;
};

// How many elements are more than `tolerance` apart, modulo 2^n under Wrap. NaN equals NaN.
int mismatches(const Buffer& got, const exact::Array& expected, double tolerance = 0,
               ConvertPolicy overflow = Saturate);
