// Reading bytecode.
#pragma once

#include <weft/core/policy.hpp>
#include <weft/runtime/bytecode.hpp>

#include "../geometry/ports.hpp"

namespace weft::detail::runtime {

inline const Instruction& operand_of(const Instruction& instruction, int k) {
  const Instruction* operand = &instruction + 1;
  for (; k > 0; --k) operand += operand->size;
  return *operand;
}

// Bytecode numbers the ports that its term has, which leaves out an output that the runtime supplies.
inline std::size_t port_of(const Pass& pass, const Instruction& read) {
  return read.value + (pass.has_destinations ? 0 : 1);
}

// Of a Scalar or a Constant.
inline Big value_of(const Pass& pass, const Instruction& scalar) {
  const Param bits = scalar.opcode == Opcode::Scalar ? pass.params[scalar.value] : scalar.value;
  const int spare_bits = 64 - 8 * static_cast<int>(bytes_of(scalar.lane));
  return values_in(scalar.lane).low < 0 ? Big(static_cast<i64>(bits << spare_bits) >> spare_bits) : Big(bits);
}

inline const Instruction& chosen_side(const Pass& pass, const Instruction& either) {
  return operand_of(either, pass.params[either.value] == static_cast<Param>(ConvertPolicy::Saturate) ? 0 : 1);
}

inline u64 bit_of(const Instruction& instruction, const Instruction* code) {
  return u64{1} << smaller<Index>(&instruction - code, 63);
}

// Of so many operands, from the first, only the low bits count.
int modular_operands(const Instruction& operation);

// What is known of the definitions of the enclosing lets.
template <class Value>
struct Definitions {
  Value nearest;
  const Definitions* outer;

  [[nodiscard]] const Value& recalled_by(const Instruction& recall) const {
    const Definitions* each = this;
    for (u64 k = 0; k < recall.value; ++k) each = each->outer;
    return each->nearest;
  }
};

}  // namespace weft::detail::runtime
