#include "support/trials.hpp"

#include <algorithm>
#include <cmath>

#include "support/exact/along_axis.hpp"

namespace harness {
namespace {

using exact::Array;
using Role = Input::Role;

// Past two steps of 64 elements, which is one AVX-512 register of bytes.
constexpr Index every_length_up_to = 131;

class Generator {
 public:
  Generator(const Scenario& scenario, Random& random, const std::function<bool(const Trial&)>& attempt)
      : scenario_(scenario), random_(random), attempt_(attempt) {
    for (const Input& input : scenario.inputs) {
      if (input.role == Role::Choice) combinations_ *= std::ssize(input.choices);
      if (input.role == Role::Elements) pools_.insert(pools_.end(), channels_of(input), input.pool);
      if (input.role == Role::Position) has_position_ = true;
      rank_ = std::max(rank_, input.rank);
    }
  }

  void run() {
    for (Index combination = 0; combination < combinations_; ++combination) try_values(combination);
    const Index step = scenario_.brief ? 11 : count_in_environment("WEFT_LENGTH_STEP", 1);
    for (Index length = 0; length <= every_length_up_to; length += step) try_layouts(2, length);
    for (const Index length : {255, 257, 513, 1100}) try_layouts(2, length);
    for (Index rows = 0; rows <= every_length_up_to && rank_ > 1; rows += 7 * step) {
      try_layouts(rows, random_.between(1, 5));
    }
    if (rank_ > 1 && !scenario_.brief) try_layouts(67, 35);
    for (const Dims& shape : scenario_.more_shapes) try_layouts(shape);
  }

 private:
  static std::size_t channels_of(const Input& input) {
    return static_cast<std::size_t>(std::max<Index>(input.channels, 1));
  }

  // Every tuple of the first `count` values of each pool; then, unless that was all of them, samples.
  void try_values(Index combination) {
    const Index budget = std::clamp<Index>(16000 / combinations_, 400, 4000);
    const auto edges =
        static_cast<Index>(std::pow(budget, 1.0 / static_cast<double>(std::max<std::size_t>(pools_.size(), 1))));
    Dims counts;
    for (const Pool& pool : pools_)
      counts.push_back(scenario_.exhaustive ? std::ssize(*pool) : std::min(std::ssize(*pool), edges));
    const Index tuples = exact::element_count(counts);
    const Dims place_values = exact::dense_strides(counts);
    const Index total = tuples + (scenario_.exhaustive ? 0 : budget / 2);
    const Dims shape = rank_ > 1 ? shape_of(2, 250) : shape_of(1, 500);
    for (Index first = 0; first < total && passing_; first += exact::element_count(shape)) {
      Trial trial{.shape = shape, .values = {}, .strides = {}, .layout = Layout::Dense, .guards = {Guard::After}};
      std::size_t column = 0;
      for (const Input& input : scenario_.inputs) {
        Array values = input.role == Role::Elements ? Array(input.type->kind, operand_shape(input, shape)) : Array(0);
        for (Index i = 0; input.role == Role::Elements && i < values.size(); ++i) {
          const std::size_t k = column + static_cast<std::size_t>(i) % channels_of(input);
          const Index tuple = first + i / static_cast<Index>(channels_of(input));
          values[i] = tuple < tuples ? (*pools_[k])[static_cast<std::size_t>(tuple / place_values[k] % counts[k])]
                                     : draw(pools_[k], random_);
        }
        if (input.role == Role::Elements) column += channels_of(input);
        trial.strides.push_back(exact::dense_strides(values.shape));
        trial.values.push_back(std::move(values));
      }
      submit(trial, combination);
    }
  }

  void try_layouts(Index rows, Index length) { try_layouts(shape_of(rows, length)); }

  void try_layouts(const Dims& shape) {
    try_layout(shape, random_.one_in(2) ? Layout::Dense : Layout::PaddedRows, false);
    const auto shared = static_cast<Layout>(random_.between(0, layout_count - 1));
    const Index style = random_.between(0, 3);
    try_layout(shape, style == 0 ? Layout::Dense : style == 1 ? std::optional(shared) : std::nullopt, style != 1);
  }

  void try_layout(const Dims& shape, std::optional<Layout> layout, bool broadcasts) {
    // Then the first operand has to set the shape.
    bool keep_whole = has_position_ || scenario_.margin > 0;
    Trial trial{shape, {}, {}, layout, broadcasts && !has_position_, {Guard::Before, Guard::After}};
    for (const Input& input : scenario_.inputs) {
      if (input.role != Role::Elements) {
        trial.values.emplace_back(0);
        trial.strides.emplace_back();
        continue;
      }
      add_operand(trial, input, broadcasts, keep_whole);
      keep_whole = false;
    }
    submit(trial, random_.between(0, combinations_ - 1));
  }

  // An axis is broadcast either by having length 1, or by a stride of 0.
  void add_operand(Trial& trial, const Input& input, bool broadcasts, bool keep_whole) {
    Dims shape = operand_shape(input, trial.shape);
    Dims distinct = shape;
    const std::size_t rank = shape.size() - (input.channels > 0 ? 1 : 0);
    for (std::size_t axis = 0; broadcasts && axis < rank; ++axis) {
      if (!random_.one_in(4)) continue;
      distinct[axis] = 1;
      if (!keep_whole && input.lengths.empty() && !random_.one_in(3)) shape[axis] = 1;
    }
    Array values(input.type->kind, distinct);
    for (exact::Number& value : values.values) value = draw(input.pool, random_);
    Dims strides = trial.choose_strides(distinct, random_);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if (distinct[axis] != shape[axis]) strides[axis] = 0;
    }
    trial.values.push_back(exact::broadcast(values, shape));
    trial.strides.push_back(strides);
  }

  // Fills in the inputs that are not drawn from pools.
  void submit(Trial& trial, Index combination) {
    for (std::size_t k = 0; k < scenario_.inputs.size(); ++k) {
      const Input& input = scenario_.inputs[k];
      if (input.role == Role::Position) trial.values[k] = exact::positions(trial.shape, exact::Axis(input.axis));
      if (input.role != Role::Choice) continue;
      trial.values[k] = input.choices[static_cast<std::size_t>(combination) % input.choices.size()];
      combination /= std::ssize(input.choices);
      const Dims& shape = trial.values[k].shape;
      trial.strides[k] = input.contiguous ? exact::dense_strides(shape) : trial.choose_strides(shape, random_);
    }
    passing_ = passing_ && attempt_(trial);
  }

  Dims shape_of(Index rows, Index length) {
    Dims shape(static_cast<std::size_t>(rank_));
    for (Index& outer : shape) outer = random_.between(1, 2);
    if (rank_ > 1) shape.end()[-2] = rows == 2 ? random_.between(1, 3) : rows;
    shape.back() = length;
    for (Index& each : shape) each += scenario_.margin;
    return shape;
  }

  static Dims operand_shape(const Input& input, const Dims& shape) {
    Dims own(shape.end() - (input.lengths.empty() ? input.rank : 0), shape.end());
    for (const Length& length : input.lengths)
      own.push_back(
          std::max<Index>(length.per_row * shape.end()[-2] + length.per_column * shape.back() + length.plus, 0));
    if (input.channels > 0) own.push_back(input.channels);
    return own;
  }

  const Scenario& scenario_;
  Random& random_;
  const std::function<bool(const Trial&)>& attempt_;
  std::vector<Pool> pools_;  // one for each channel of each operand
  Index combinations_ = 1;
  int rank_ = 1;
  bool has_position_ = false;
  bool passing_ = true;
};

}  // namespace

Dims Trial::choose_strides(const Dims& of_shape, Random& random) const {
  if (layout) return strides_for(of_shape, *layout, random);
  return strides_for(
      of_shape, random.one_in(3) ? Layout::Dense : static_cast<Layout>(random.between(0, layout_count - 1)), random);
}

void for_each_trial(const Scenario& scenario, Random& random, const std::function<bool(const Trial&)>& attempt) {
  Generator(scenario, random, attempt).run();
}

}  // namespace harness
