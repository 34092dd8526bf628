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

// The lanes are in order of size.
static_assert(LaneType::S32 < LaneType::S64 && LaneType::S64 < LaneType::Wide);

// The lane that holds a step's value, and its operands unless it is modular.
LaneType own_lane(const Interpreted& found, const Instruction& step) {
  const u64 bit = bit_of(step, found.code);
  return (found.past_64_bits & bit) != 0   ? LaneType::Wide
         : (found.past_32_bits & bit) != 0 ? LaneType::S64
                                           : LaneType::S32;
}

// The lane in which a step runs, if its low bits are wanted in some lane.
LaneType lane_of(const Interpreted& found, const Instruction& step, LaneType wanted) {
  switch (step.opcode) {
    case Opcode::Read:
    case Opcode::Scalar:
    case Opcode::Constant:
    case Opcode::Let:
    case Opcode::Either:
      return wanted;
    case Opcode::Operation: {
      const int modular = modular_operands(step);
      LaneType lane = modular > 0 ? std::min(wanted, own_lane(found, step)) : own_lane(found, step);
      for (int k = modular; k < step.operands; ++k) lane = std::max(lane, own_lane(found, operand_of(step, k)));
      return lane;
    }
    default:
      return own_lane(found, step);
  }
}

// The lane that an operand of a step is wanted in.
LaneType lane_for_operand(const Interpreted& found, const Instruction& step, LaneType own, int k) {
  if (step.opcode == Opcode::Wrap) return std::min(own, bytes_of(step.lane) > 4 ? LaneType::S64 : LaneType::S32);
  const bool is_whole = step.opcode == Opcode::Outputs || (step.opcode == Opcode::Let && k == 0);
  return is_whole ? own_lane(found, operand_of(step, k)) : own;
}

LaneType widest_beneath(const Pass& pass, const Instruction& step, LaneType wanted) {
  if (step.opcode == Opcode::Either) return widest_beneath(pass, chosen_side(pass, step), wanted);
  const LaneType own = lane_of(pass.bytecode, step, wanted);
  LaneType widest = std::max(own, wanted);
  for (int k = 0; k < step.operands; ++k)
    widest = std::max(widest, widest_beneath(pass, operand_of(step, k), lane_for_operand(pass.bytecode, step, own, k)));
  return widest;
}

// A scalar has a step of 0, and a few copies.
struct Values : Cursor {
  LaneType lane;
};

class Interpreter {
 public:
  Interpreter(const Routines& routines, const Pass& pass, const Cursor* cursors, Index length)
      : routines_(routines),
        pass_(pass),
        found_(pass.bytecode),
        cursors_(cursors),
        block_bytes_(block_bytes_for(found_.levels, length * bytes_of(found_.lane))) {}

  [[gnu::noinline]] void run(Index length, Index rows) {
    const Index bytes = found_.levels * block_bytes_ + most_kept_scalars * widest_operation_bytes;
    kept_scalars_ = WEFT_STACK_BYTES(bytes);
    // The last step of a loop takes lanes past a short block.
    std::memset(kept_scalars_, 0, static_cast<std::size_t>(bytes));
    buffers_ = WEFT_STACK_ARRAY(std::byte*, found_.levels);
    for (int level = 0; level < found_.levels; ++level)
      buffers_[level] = kept_scalars_ + bytes - (level + 1) * block_bytes_;
    for (row_ = 0; row_ < rows; ++row_) {
      for (column_ = 0; column_ < length; column_ += count_) {
        count_ = std::min(block_bytes_ / bytes_of(found_.lane), length - column_);
        scalars_ = 0;
        const Values values = evaluate(*found_.code, own_lane(found_, *found_.code), nullptr, 0);
        if (!pass_.has_destinations) pass_.ports[0].access == Access::Total ? add_up(values) : store(0, values);
      }
    }
  }

 private:
  static constexpr Index most_kept_scalars = 12;

  [[nodiscard]] Values buffer(int level, LaneType lane) const { return {{buffers_[level], bytes_of(lane), 0}, lane}; }
  // Results go to the next buffer, which then takes this one's place.
  Values from_next(int level, LaneType lane) {
    std::swap(buffers_[level], buffers_[level + 1]);
    return buffer(level, lane);
  }

  [[nodiscard]] Values block_of(std::size_t port, LaneType lane) const {
    const Cursor& cursor = cursors_[port];
    return {{cursor.data + row_ * cursor.row_bytes + column_ * cursor.step, cursor.step, 0}, lane};
  }

  void convert(const Values& to, const Values& from) const {
    if (same_bytes(to.lane, from.lane)) return routines_.copies().copy(to, from, count_, 1, bytes_of(to.lane));
    routines_.conversions().convert[index_of(from.lane)][size_class(to.lane)](to, from, count_, 1);
  }

  // To the buffer at `level`, which may hold them.
  Values converted(const Values& from, LaneType lane, int level) {
    if (from.step == 0) return copies_of(load_number(from.lane, from.data).integer, lane, buffers_[level]);
    convert(buffer(level + 1, lane), from);
    return from_next(level, lane);
  }

  static Values copies_of(const Big& value, LaneType lane, std::byte* copies) {
    const auto fill = [copies]<class L>(L each) {
      simd::store(copies, simd::repeated<widest_operation_bytes / sizeof(L)>(simd::splat(each)));
    };
    if (lane == LaneType::S32) fill(static_cast<i32>(value));
    if (lane == LaneType::S64) fill(static_cast<i64>(value));
    if (lane == LaneType::Wide) vector_routines::put(copies, value);
    return {{copies, 0, 0}, lane};
  }

  // Each block meets the same scalars in the same order, so the first few are copied out only once.
  Values scalar(const auto& value, LaneType lane, int level) {
    if (scalars_ == most_kept_scalars) return copies_of(value(), lane, buffers_[level]);
    std::byte* const copies = kept_scalars_ + scalars_++ * widest_operation_bytes;
    return row_ == 0 && column_ == 0 ? copies_of(value(), lane, copies) : Values{{copies, 0, 0}, lane};
  }

  Values read(std::size_t port, LaneType lane, int level) {
    if (pass_.ports[port].access != Access::Position)
      return converted(block_of(port, pass_.ports[port].lane), lane, level);
    const Cursor& cursor = cursors_[port];
    Values counted = buffer(level, LaneType::S32);
    if (cursor.step == positions_in_memory) {
      counted.data = cursor.data + row_ * cursor.row_bytes + column_ * counted.step;
    } else {
      const Index first = reinterpret_cast<std::intptr_t>(cursor.data) - position_zero + row_ * cursor.row_bytes;
      routines_.copies().count(counted.data, count_, first + column_ * cursor.step, cursor.step);
    }
    return converted(counted, lane, level);
  }

  void store(std::size_t port, const Values& values) const {
    convert(block_of(port, pass_.has_destinations ? pass_.ports[port].lane : pass_.lane), values);
  }

  void add_up(const Values& values) const {
    std::byte* const total = cursors_[0].data + row_ * cursors_[0].row_bytes;
    const auto sum = routines_.reductions().along[index_of(values.lane)].sum;
    put(total, value_at<Big>(total) + (values.step == 0 ? sum(values.data, 1) * count_ : sum(values.data, count_)));
  }

  static bool is_positive_word(const Cursor& scalar, LaneType lane) {
    const Big value = load_number(lane, scalar.data).integer;
    return value > 0 && value <= highest<i64>;
  }

  // An argument may be a scalar in the buffer at `level`, so the results go to the one at `spare` first.
  Values apply(u64 place, const Cursor (&arguments)[3], LaneType lane, int level, int spare) {
    const OperationTable& table =
        lane == LaneType::Wide ? wide_operations : routines_.operations().in_lane[lane == LaneType::S64 ? 1 : 0];
    const OperationRoutines& operation = table.at[place];
    // The first is a count or a divisor, and the second a rounding policy.
    const Param params[] = {value_at<Param>(arguments[1].data), value_at<u8>(arguments[2].data)};
    const bool by_scalar =
        operation.by_scalar != nullptr && arguments[1].step == 0 && is_positive_word(arguments[1], lane);
    if (arguments[0].step == 0) std::swap(buffers_[level], buffers_[spare]);
    (by_scalar ? operation.by_scalar : operation.by_elements)(buffers_[level], arguments, params, count_);
    return buffer(level, lane);
  }

  template <class Op>
  Values apply_with(const Values& x, const Big& value, int level) {
    const Values second = scalar([&] { return value; }, x.lane, level + 1);
    return apply(place_in<Op>(InterpretedOps{}), {x, second, x}, x.lane, level, level + 2);
  }

  Values saturated(const Values& x, LaneType to, int level) {
    const Interval bounds = x.lane == LaneType::Wide ? values_in(to) : clamped(values_in(to), values_in(x.lane));
    return apply_with<Min>(apply_with<Max>(x, bounds.low, level), bounds.high, level);
  }

  // The low bits of a step in a lane. They lie in the buffer at `level`, in that of an enclosing let, or with the kept
  // scalars.
  Values evaluate(const Instruction& step, LaneType wanted, const Definitions<Values>* scope, int level) {
    const Values values = evaluate_in(step, lane_of(found_, step, wanted), scope, level);
    return values.lane == wanted ? values : converted(values, wanted, level);
  }

  Values evaluate_in(const Instruction& step, LaneType lane, const Definitions<Values>* scope, int level) {
    const auto operand = [&](int k) {
      return evaluate(operand_of(step, k), lane_for_operand(found_, step, lane, k), scope, level + k);
    };
    switch (step.opcode) {
      case Opcode::Read:
        return read(port_of(pass_, step), lane, level);
      case Opcode::Scalar:
      case Opcode::Constant:
        return scalar([&] { return value_of(pass_, step); }, lane, level);
      case Opcode::Let: {
        const Definitions<Values> inner = {operand(0), scope};
        const Values values = evaluate(operand_of(step, 1), lane, &inner, level + 1);
        if (values.data == buffers_[level + 1]) std::swap(buffers_[level], buffers_[level + 1]);
        return values;
      }
      case Opcode::Recall:
        return scope->recalled_by(step);
      case Opcode::Either:
        return evaluate(chosen_side(pass_, step), lane, scope, level);
      case Opcode::Saturate:
        return saturated(operand(0), step.lane, level);
      case Opcode::Wrap:
        return wrapped(operand(0), step.lane, lane, level);
      case Opcode::Invert:
        return apply_with<Xor>(operand(0), 1, level);
      case Opcode::Outputs:
        store_outputs(step, 0, scope, level);
        return buffer(level, lane);
      default:
        Cursor arguments[] = {buffer(level, lane), buffer(level, lane), buffer(level, lane)};
        for (int k = 0; k < step.operands; ++k) arguments[k] = operand(k);
        return apply(step.value, arguments, lane, level, level + step.operands);
    }
  }

  // In the type itself, from which its reader widens it.
  Values wrapped(Values x, LaneType to, LaneType own, int level) {
    if (bytes_of(to) > bytes_of(x.lane)) return x;
    if (x.step != 0 && bytes_of(to) < bytes_of(x.lane)) return converted(x, to, level);
    x.lane = to;
    return x.step == 0 ? converted(x, own, level) : x;
  }

  // All are computed before any is stored, since a destination may be an operand.
  void store_outputs(const Instruction& outputs, int k, const Definitions<Values>* scope, int level) {
    const Instruction& output = operand_of(outputs, k);
    const Values values = evaluate(output, own_lane(found_, output), scope, level + k);
    if (k + 1 < outputs.operands) store_outputs(outputs, k + 1, scope, level);
    store(static_cast<std::size_t>(k), values);
  }

  const Routines routines_;
  const Pass& pass_;
  const Interpreted& found_;
  const Cursor* const cursors_;
  const Index block_bytes_;
  std::byte* kept_scalars_ = nullptr;
  std::byte** buffers_ = nullptr;
  Index scalars_ = 0;  // met so far in this block
  Index row_ = 0;
  Index column_ = 0;
  Index count_ = 0;
};

}  // namespace

LaneType widest_lane(const Pass& pass) {
  const Instruction& root = *pass.bytecode.code;
  return widest_beneath(pass, root, own_lane(pass.bytecode, root));
}

void interpret(const Pass& pass, const Cursor* cursors, Index length, Index rows) {
  Interpreter(Routines(pass.register_bytes), pass, cursors, length).run(length, rows);
}

}  // namespace weft::detail::runtime
