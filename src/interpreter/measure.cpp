// Finds the true range of each step of some bytecode, and from those the lane in which it runs.
#include <algorithm>
#include <weft/plan/bytecode.hpp>

#include "instructions.hpp"
#include "interpret.hpp"

namespace weft::detail {
namespace runtime {
namespace {

struct Rule {
  Interval (*range)(const Interval* operands);
  int modular_operands;
};

template <class Op>
Interval range_by(const Interval* operands) {
  if constexpr (std::derived_from<Op, Comparison>) {
    return values_of<bool>;
  } else if constexpr (requires { Op::range(operands[0]); }) {
    return range_rule<Op, Whole, Big>(operands[0]);
  } else if constexpr (requires { Op::range(operands[0], operands[1]); }) {
    return range_rule<Op, Whole, Big>(operands[0], operands[1]);
  } else {
    return range_rule<Op, Whole, Big>(operands[0], operands[1], operands[2]);
  }
}

template <class... Ops>
const Rule& rule_at(u64 place, List<Ops...> /*ops*/) {
  static constexpr Rule rules[] = {{range_by<Ops>, std::derived_from<Ops, Modular> ? 2
                                                   : keeps_low_bits<Ops>           ? 1
                                                                                   : 0}...};
  return rules[place];
}

class Measurement {
 public:
  Measurement(const Pass& pass, Interpreted& found) : pass_(pass), found_(found) {}

  // The step's values go to the buffer at `level`, and it may use those above.
  Interval measure(const Instruction& step, const Definitions<Interval>* scope, int level) {
    // Two more, for the scalars that casts add and for values that change their lane.
    found_.levels = std::max(found_.levels, level + 3);
    return held(step, range_of_step(step, scope, level));
  }

  [[nodiscard]] bool is_too_wide() const { return too_wide_; }

 private:
  // Gives the step a lane that holds the range.
  Interval held(const Instruction& step, const Interval& range) {
    const Big size = largest_magnitude(range);
    if (size > highest<i32>) found_.past_32_bits |= bit_of(step, found_.code);
    if (size > highest<i64>) found_.past_64_bits |= bit_of(step, found_.code);
    return range;
  }

  Interval range_of_step(const Instruction& step, const Definitions<Interval>* scope, int level) {
    switch (step.opcode) {
      case Opcode::Read: {
        const Port& port = pass_.ports[port_of(pass_, step)];
        return port.access == Access::Position ? Interval{0, std::max<Index>(size_of(port) - 1, 0)} : range_of(port);
      }
      case Opcode::Scalar:
      case Opcode::Constant:
        return {value_of(pass_, step), value_of(pass_, step)};
      case Opcode::Let: {
        const Definitions<Interval> inner = {measure(operand_of(step, 0), scope, level), scope};
        return measure(operand_of(step, 1), &inner, level + 1);
      }
      case Opcode::Recall:
        return scope->recalled_by(step);
      case Opcode::Either:
        return measure(chosen_side(pass_, step), scope, level);
      case Opcode::Saturate:
        return clamped(held(step, measure(operand_of(step, 0), scope, level)), values_in(step.lane));
      case Opcode::Wrap: {
        const Interval range = measure(operand_of(step, 0), scope, level);
        return within(range, values_in(step.lane)) ? range : values_in(step.lane);
      }
      case Opcode::Invert:
        measure(operand_of(step, 0), scope, level);
        return values_of<bool>;
      case Opcode::Outputs:
        for (int k = 0; k < step.operands; ++k) measure(operand_of(step, k), scope, level + k);
        return {0, 0};
      default:
        return measure_operation(step, scope, level);
    }
  }

  Interval measure_operation(const Instruction& step, const Definitions<Interval>* scope, int level) {
    const Rule& rule = rule_at(step.value, InterpretedOps{});
    Interval operands[3] = {};
    for (int k = 0; k < step.operands; ++k) {
      operands[k] = measure(operand_of(step, k), scope, level + k);
      if (k >= rule.modular_operands) held(step, operands[k]);
    }
    Interval range = rule.range(operands);
    if (step.is_square) range.low = larger<Big>(range.low, 0);
    too_wide_ = too_wide_ || (step.is_limited && !fits_bits(range, 128));
    return range;
  }

  const Pass& pass_;
  Interpreted& found_;
  bool too_wide_ = false;
};

}  // namespace

int modular_operands(const Instruction& operation) {
  return rule_at(operation.value, InterpretedOps{}).modular_operands;
}

}  // namespace runtime

bool adopt_bytecode(Pass& pass, const Instruction* bytecode) noexcept {
  Interpreted& found = pass.bytecode = {bytecode, LaneType::S32, 0, 0, 0, runtime::interpret};
  runtime::Measurement measurement(pass, found);
  const Interval range = measurement.measure(*bytecode, nullptr, 0);
  found.lane = runtime::widest_lane(pass);
  pass.kernel = nullptr;
  pass.rearranging = nullptr;
  pass.reads = {};
  pass.takes_broadcasts = true;
  pass.step = max_step;
  pass.cost = bytecode->size * static_cast<int>(runtime::bytes_of(found.lane)) * 64 / pass.register_bytes;
  pass.lane = runtime::lane_holding(range);
  return !measurement.is_too_wide();
}

}  // namespace weft::detail
