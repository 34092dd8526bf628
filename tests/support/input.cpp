#include "support/input.hpp"

#include <utility>

namespace harness {

Input elements_input(const exact::Type& type, Pool pool, int rank, Index channels, weft::Quantization quantization) {
  return {.type = &type, .quantization = quantization, .pool = std::move(pool), .rank = rank, .channels = channels};
}

Input scalar_input(const exact::Type& type, const void* values, std::size_t count) {
  std::vector<exact::Array> choices;
  const exact::Array all = array_of(type, values, {static_cast<Index>(count)});
  for (const exact::Number& value : all.values) choices.emplace_back(type.kind, value);
  return arrays_input(type, std::move(choices), true);
}

Input arrays_input(const exact::Type& type, std::vector<exact::Array> choices, bool contiguous) {
  return {.role = Input::Role::Choice, .type = &type, .choices = std::move(choices), .contiguous = contiguous};
}

Input position_input(int axis, int rank) {
  return {.role = Input::Role::Position, .type = &exact::type_of<i32>, .rank = rank, .axis = axis};
}

exact::Array array_of(const exact::Type& type, const void* values, const Dims& shape) {
  exact::Array array(type.kind, shape);
  for (Index i = 0; i < array.size(); ++i) array[i] = type.load(static_cast<const std::byte*>(values) + i * type.bytes);
  return array;
}

exact::Array random_array(const exact::Type& type, const Pool& pool, const Dims& shape) {
  exact::Array array(type.kind, shape);
  Random random(static_cast<u64>(array.size()));
  for (exact::Number& value : array.values) value = draw(pool, random);
  return array;
}

}  // namespace harness
