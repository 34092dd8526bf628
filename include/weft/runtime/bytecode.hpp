// An integer expression as data, for the library's interpreter: what runs when no compiled tier holds its scalars.
#pragma once

#include <weft/runtime/pass.hpp>

namespace weft::detail {

enum class Opcode : u8 {
  Read,      // the elements or positions of the port `value`
  Scalar,    // the param `value`, in `lane`
  Constant,  // `value` itself, in `lane`
  Let,       // (definition, body)
  Recall,    // the definition of the Let that lies `value` further out than the nearest
  Either,    // (saturating, wrapping), by the ConvertPolicy in the param `value`
  Saturate,  // (x) to `lane`
  Wrap,      // (x) to `lane`
  Invert,    // (mask)
  Outputs,   // (a value for each destination)
  Operation  // (its operands), for the descriptor at the place `value` in InterpretedOps
};

// The instructions of its operands follow it.
struct Instruction {
  Opcode opcode;
  LaneType lane = LaneType::Other;
  u8 operands = 0;
  bool is_square = false;   // a product that is not negative, whatever its operands' ranges
  bool is_limited = false;  // an error, if it may not fit 128 bits
  int size = 1;             // of it and all its operands
  u64 value = 0;
};

// Makes the interpreter run a pass whose shapes and ranges are known. False if a step may not fit 128 bits.
bool adopt_bytecode(Pass& pass, const Instruction* bytecode) noexcept;

}  // namespace weft::detail
