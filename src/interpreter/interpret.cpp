// Runs bytecode on a block of a row at a time: each instruction is one vector loop over small buffers.
#include "interpret.hpp"

#include <algorithm>
#include <cstdint>

#include "../routines/operations.hpp"
#include "instructions.hpp"

namespace weft::detail::runtime {
namespace {

constexpr Index room_bytes = 8 << 10;

// Whole steps of any loop, and no more than a row needs.
Index block_bytes_for(int levels, Index row_bytes) {
  const Index steps =
      std::min(room_bytes / levels / widest_operation_bytes, divide_up(row_bytes, widest_operation_bytes));
  return std::max<Index>(steps, 2) * widest_operation_bytes;
}

// No register width makes a difference to these.
constinit const OperationTable wide_operations = vector_routines::operations_in<Big>(InterpretedOps{});

// Values are cursors over the one lane. A scalar has a step of 0, and lies after its buffer's block.
class Interpreter {
 public:
  Interpreter(const Routines& routines, const Pass& pass, const Cursor* cursors, Index length)
      : routines_(routines),
        pass_(pass),
        cursors_(cursors),
        lane_(pass.bytecode.lane),
        bytes_(bytes_of(lane_)),
        operations_(lane_ == LaneType::Wide ? wide_operations
                                            : routines.operations().in_lane[lane_ == LaneType::S64 ? 1 : 0]),
        block_bytes_(block_bytes_for(pass.bytecode.levels, length * bytes_)) {}

  [[gnu::noinline]] void run(Index length, Index rows) {
    const Index bytes = pass_.bytecode.levels * (block_bytes_ + widest_operation_bytes);
    room_ = WEFT_STACK_BYTES(bytes);
    // The last step of a loop takes lanes past a short block.
    std::memset(room_, 0, static_cast<std::size_t>(bytes));
    for (row_ = 0; row_ < rows; ++row_) {
      for (column_ = 0; column_ < length; column_ += count_) {
        count_ = std::min(block_bytes_ / bytes_, length - column_);
        const Cursor values = evaluate(*pass_.bytecode.code, nullptr, 0);
        if (!pass_.has_destinations) pass_.ports[0].access == Access::Total ? add_up(values) : store(0, values);
      }
    }
  }

 private:
  [[nodiscard]] Cursor buffer(int level) const {
    return {room_ + level * (block_bytes_ + widest_operation_bytes), bytes_, 0};
  }

  [[nodiscard]] Cursor block_of(std::size_t port) const {
    const Cursor& cursor = cursors_[port];
    return {cursor.data + row_ * cursor.row_bytes + column_ * cursor.step, cursor.step, 0};
  }

  void convert(const Cursor& to, LaneType to_lane, const Cursor& from, LaneType from_lane, Index count) const {
    if (same_bytes(to_lane, from_lane)) return routines_.copies().copy(to, from, count, 1, bytes_of(to_lane));
    routines_.conversions().convert[index_of(from_lane)][size_class(to_lane)](to, from, count, 1);
  }

  [[nodiscard]] Cursor scalar(const Big& value, int level) const {
    std::byte* const copies = buffer(level).data + block_bytes_;
    const auto fill = [copies]<class L>(L each) {
      simd::store(copies, simd::repeated<widest_operation_bytes / sizeof(L)>(simd::splat(each)));
    };
    if (lane_ == LaneType::S32) fill(static_cast<i32>(value));
    if (lane_ == LaneType::S64) fill(static_cast<i64>(value));
    if (lane_ == LaneType::Wide) vector_routines::put(copies, value);
    return {copies, 0, 0};
  }

  [[nodiscard]] Cursor read(std::size_t port, int level) const {
    if (pass_.ports[port].access == Access::Position) return positions(cursors_[port], level);
    const Cursor from = block_of(port);
    if (from.step == 0) return scalar(load_number(pass_.ports[port].lane, from.data).integer, level);
    convert(buffer(level), lane_, from, pass_.ports[port].lane, count_);
    return buffer(level);
  }

  [[nodiscard]] Cursor positions(const Cursor& cursor, int level) const {
    Cursor counted = {buffer(level + 1).data, sizeof(i32), 0};
    if (cursor.step == positions_in_memory) {
      counted.data = cursor.data + row_ * cursor.row_bytes + column_ * counted.step;
    } else {
      const Index first = reinterpret_cast<std::intptr_t>(cursor.data) - position_zero + row_ * cursor.row_bytes;
      routines_.conversions().count(counted.data, count_, first + column_ * cursor.step, cursor.step);
    }
    convert(buffer(level), lane_, counted, LaneType::S32, count_);
    return buffer(level);
  }

  void store(std::size_t port, const Cursor& values) const {
    convert(block_of(port), pass_.has_destinations ? pass_.ports[port].lane : pass_.lane, values, lane_, count_);
  }

  void add_up(const Cursor& values) const {
    std::byte* const total = cursors_[0].data + row_ * cursors_[0].row_bytes;
    const auto sum = routines_.reductions().along[index_of(lane_)].sum;
    put(total, value_at<Big>(total) + (values.step == 0 ? sum(values.data, 1) * count_ : sum(values.data, count_)));
  }

  [[nodiscard]] bool is_positive_word(const Cursor& scalar) const {
    const Big value = load_number(lane_, scalar.data).integer;
    return value > 0 && value <= highest<i64>;
  }

  [[nodiscard]] Cursor apply(u64 place, const Cursor (&arguments)[3], int level) const {
    const OperationRoutines& operation = operations_.at[place];
    // The first is a count or a divisor, and the second a rounding policy.
    const Param params[] = {value_at<Param>(arguments[1].data), value_at<u8>(arguments[2].data)};
    const bool by_scalar = operation.by_scalar != nullptr && arguments[1].step == 0 && is_positive_word(arguments[1]);
    (by_scalar ? operation.by_scalar : operation.by_elements)(buffer(level).data, arguments, params, count_);
    return buffer(level);
  }

  template <class Op>
  [[nodiscard]] Cursor apply_with(const Cursor& x, const Big& value, int level) const {
    return apply(place_in<Op>(InterpretedOps{}), {x, scalar(value, level + 1), x}, level);
  }

  [[nodiscard]] Cursor saturated(const Cursor& x, LaneType to, int level) const {
    const Interval bounds = lane_ == LaneType::Wide ? values_in(to) : clamped(values_in(to), values_in(lane_));
    return apply_with<Min>(apply_with<Max>(x, bounds.low, level), bounds.high, level);
  }

  [[nodiscard]] Cursor wrapped(const Cursor& x, LaneType to, int level) const {
    if (bytes_of(to) >= bytes_) return x;
    const Cursor narrow = {buffer(level + 1).data, bytes_of(to), 0};
    convert(narrow, to, x, lane_, count_);
    convert(buffer(level), lane_, narrow, to, count_);
    return buffer(level);
  }

  // The result lies in the buffer at `level`, or in that of an enclosing let.
  Cursor evaluate(const Instruction& step, const Definitions<Cursor>* scope, int level) const {
    switch (step.opcode) {
      case Opcode::Read:
        return read(port_of(pass_, step), level);
      case Opcode::Scalar:
      case Opcode::Constant:
        return scalar(value_of(pass_, step), level);
      case Opcode::Let:
        return evaluate_let(step, scope, level);
      case Opcode::Recall:
        return scope->recalled_by(step);
      case Opcode::Either:
        return evaluate(chosen_side(pass_, step), scope, level);
      case Opcode::Saturate:
        return saturated(evaluate(operand_of(step, 0), scope, level), step.lane, level);
      case Opcode::Wrap:
        return wrapped(evaluate(operand_of(step, 0), scope, level), step.lane, level);
      case Opcode::Invert:
        return apply_with<Xor>(evaluate(operand_of(step, 0), scope, level), 1, level);
      case Opcode::Outputs:
        store_outputs(step, 0, scope, level);
        return buffer(level);
      default:
        Cursor arguments[] = {buffer(level), buffer(level), buffer(level)};
        for (int k = 0; k < step.operands; ++k) arguments[k] = evaluate(operand_of(step, k), scope, level + k);
        return apply(step.value, arguments, level);
    }
  }

  Cursor evaluate_let(const Instruction& let, const Definitions<Cursor>* scope, int level) const {
    const Definitions<Cursor> inner = {evaluate(operand_of(let, 0), scope, level), scope};
    const Cursor values = evaluate(operand_of(let, 1), &inner, level + 1);
    if (values.data != buffer(level).data) convert(buffer(level), lane_, values, lane_, count_);
    return buffer(level);
  }

  // All are computed before any is stored, since a destination may be an operand.
  void store_outputs(const Instruction& outputs, int k, const Definitions<Cursor>* scope, int level) const {
    const Cursor values = evaluate(operand_of(outputs, k), scope, level + k);
    if (k + 1 < outputs.operands) store_outputs(outputs, k + 1, scope, level);
    store(static_cast<std::size_t>(k), values);
  }

  const Routines routines_;
  const Pass& pass_;
  const Cursor* const cursors_;
  const LaneType lane_;
  const Index bytes_;
  const OperationTable& operations_;
  const Index block_bytes_;
  std::byte* room_ = nullptr;
  Index row_ = 0;
  Index column_ = 0;
  Index count_ = 0;
};

}  // namespace

void interpret(const Pass& pass, const Cursor* cursors, Index length, Index rows) {
  Interpreter(Routines(pass.register_bytes), pass, cursors, length).run(length, rows);
}

}  // namespace weft::detail::runtime
