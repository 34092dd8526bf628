// From the term that guesses nothing to bytecode. It is data alone, so it costs next to nothing to compile.
#pragma once

#include <weft/plan/position.hpp>
#include <weft/runtime/bytecode.hpp>

namespace weft::detail::inline WEFT_ISA {

// The library compiles each of these on its own, by the same rules as any expression.
using InterpretedOps =
    List<Add, Subtract, Multiply, Negate, And, Or, Xor, Not, Abs, Min, Max, Less, LessOrEqual, Equal, Select, ShiftLeft,
         ShiftRight, ShiftRightRounded, Remainder, Divide<Mode::ToZero>, Divide<Mode::Down>, Divide<Mode::AtRunTime>>;

// Counts the instructions, and writes them if it has somewhere to.
struct Assembler {
  Instruction* code = nullptr;
  int size = 0;
  bool complete = true;  // whether the interpreter has all that was asked for

  constexpr void put(const Instruction& instruction) { close(size++, instruction); }
  // Writes the instruction at `start`, once its operands follow it.
  constexpr void close(int start, Instruction instruction) const {
    instruction.size = size - start;
    if (code != nullptr) code[start] = instruction;
  }
};

template <class T>
consteval LaneType lane_of_scalar() {
  return lane_type_of<std::conditional_t<std::is_enum_v<T>, u8, T>>();
}

// Scope lists the tags of the enclosing lets, the nearest first.
template <class T, class Scope>
struct Assemble {
  static constexpr void into(Assembler& out) { out.complete = false; }
};

template <int At, std::integral T, class Scope>
struct Assemble<Input<At, T>, Scope> {
  static constexpr void into(Assembler& out) { out.put({.opcode = Opcode::Read, .value = At}); }
};
template <int At, class T, class Bounds, class Scope>
struct Assemble<Tile<At, T, Bounds>, Scope> : Assemble<Input<At, int>, Scope> {};
template <int At, int K, class Scope>
struct Assemble<Counter<At, K>, Scope> : Assemble<Input<At, int>, Scope> {};

template <int At, class T, i128 Low, i128 High, class Scope>
  requires(std::integral<T> || std::is_enum_v<T>)
struct Assemble<Parameter<At, T, Low, High>, Scope> {
  static constexpr void into(Assembler& out) {
    out.put({.opcode = Opcode::Scalar, .lane = lane_of_scalar<T>(), .value = At});
  }
};

template <auto V, class Scope>
struct Assemble<Known<V>, Scope> {
  static constexpr void into(Assembler& out) {
    out.put({.opcode = Opcode::Constant, .lane = lane_of_scalar<decltype(V)>(), .value = static_cast<u64>(V)});
  }
};

template <class Scope, class... Operands>
constexpr void assemble_over(Assembler& out, Instruction instruction) {
  const int start = out.size++;
  (Assemble<Operands, Scope>::into(out), ...);
  instruction.operands = sizeof...(Operands);
  out.close(start, instruction);
}

template <class Op, class V, int Limit, class... Args, class Scope>
  requires(Exact<V> && place_in<Op>(InterpretedOps{}) >= 0)
struct Assemble<Term<Op, V, Limit, Args...>, Scope> {
  static constexpr void into(Assembler& out) {
    constexpr bool inverts = std::same_as<Op, Not> && std::same_as<V, bool>;
    assemble_over<Scope, Args...>(out, {.opcode = inverts ? Opcode::Invert : Opcode::Operation,
                                        .is_square = is_square<Op, Args...>,
                                        .is_limited = Limit == 128,
                                        .value = place_in<Op>(InterpretedOps{})});
  }
};

// The quotients to nearest have the range of one that is rounded as told at run time.
template <Mode M, int Limit, class... Args, class Scope>
  requires(place_in<Divide<M>>(InterpretedOps{}) < 0)
struct Assemble<Term<Divide<M>, Whole, Limit, Args...>, Scope>
    : Assemble<Term<Divide<Mode::AtRunTime>, Whole, Limit, Args...>, Scope> {};

template <class T, int Limit, class X, class Policy, class Scope>
struct Assemble<Term<SaturateTo<T>, Whole, Limit, X, Policy>, Scope> {
  static constexpr void into(Assembler& out) { assemble_over<Scope, X>(out, {Opcode::Saturate, lane_type_of<T>()}); }
};
template <class T, int Limit, class X, class Policy, class Scope>
struct Assemble<Term<WrapTo<T>, Whole, Limit, X, Policy>, Scope> {
  static constexpr void into(Assembler& out) { assemble_over<Scope, X>(out, {Opcode::Wrap, lane_type_of<T>()}); }
};
template <int At, class Saturating, class Wrapping, class Scope>
struct Assemble<Either<Parameter<At, ConvertPolicy>, Saturating, Wrapping>, Scope> {
  static constexpr void into(Assembler& out) {
    assemble_over<Scope, Saturating, Wrapping>(out, {.opcode = Opcode::Either, .value = At});
  }
};

template <class... Values, class Scope>
struct Assemble<Term<Together, Together, no_limit, Values...>, Scope> {
  static constexpr void into(Assembler& out) { assemble_over<Scope, Values...>(out, {Opcode::Outputs}); }
};

template <class Tag, class X, class Body, class... Tags>
struct Assemble<Sharing<Tag, X, Body>, List<Tags...>> {
  static constexpr void into(Assembler& out) {
    const int start = out.size++;
    Assemble<X, List<Tags...>>::into(out);
    Assemble<Body, List<Tag, Tags...>>::into(out);
    out.close(start, {.opcode = Opcode::Let, .operands = 2});
  }
};
template <class Tag, class X, class Scope>
struct Assemble<Shared<Tag, X>, Scope> {
  static constexpr void into(Assembler& out) {
    out.put({.opcode = Opcode::Recall, .value = static_cast<u64>(place_in<Tag>(Scope{}))});
  }
};

template <class T>
class Bytecode {
  static constexpr Assembler counted = [] {
    Assembler counter;
    Assemble<T, List<>>::into(counter);
    return counter;
  }();
  struct Code {
    Instruction instructions[static_cast<std::size_t>(larger(counted.size, 1))];
  };

 public:
  // Floats, tables and users' own operations have none.
  static constexpr bool exists = counted.complete;

  WEFT_LOCAL static constexpr Code code = [] {
    Code written = {};
    Assembler writer = {written.instructions};
    Assemble<T, List<>>::into(writer);
    return written;
  }();
};

}  // namespace weft::detail::inline WEFT_ISA
