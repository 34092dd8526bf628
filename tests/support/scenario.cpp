#include "support/scenario.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <string>

#include "support/trials.hpp"

namespace harness {
namespace {

using exact::Array;
using exact::describe;
using weft::ErrorCode;

Array meaning_of(const Input& input, const Array& stored) {
  if (input.role == Input::Role::Elements && input.type->quantized)
    return promote(stored - input.quantization.zero_point, exact::Kind::Float) * input.quantization.scale;
  Array meaning = stored;
  meaning.form = form_of(*input.type);
  return meaning;
}

std::string describe(ErrorCode code) { return "ErrorCode " + std::to_string(static_cast<int>(code)); }

// One trial: what the reference expects of it, and how weft does.
class Run {
 public:
  Run(const Scenario& scenario, const Subject& subject, const Trial& trial, Random& random)
      : scenario_(scenario), subject_(subject), trial_(trial) {
    std::vector<Array> meanings;
    for (std::size_t k = 0; k < trial.values.size(); ++k)
      meanings.push_back(meaning_of(scenario.inputs[k], trial.values[k]));
    try {
      const Array result = subject.reference(meanings.data());
      choose_destination(result.shape, random);
      expected_ = exact::assigned(result, subject.type, scenario.output_quantization).broadcast(shape_);
    } catch (const exact::Refusal& refusal) {
      expected_code_ = refusal.code;
      choose_destination(trial.shape, random);
    }
  }

  [[nodiscard]] bool is_refused() const { return !expected_; }

  // What went wrong, or nothing.
  [[nodiscard]] std::string problem(Guard guard) const {
    std::deque<Placement> placements;
    std::vector<Memory> inputs;
    for (std::size_t k = 0; k < trial_.values.size(); ++k) {
      const Input& input = scenario_.inputs[k];
      if (input.role == Input::Role::Position) {
        inputs.emplace_back();
        continue;
      }
      placements.emplace_back(*input.type, trial_.values[k].shape, trial_.strides[k], guard).write(trial_.values[k]);
      inputs.push_back(memory_of(placements.back(), input.quantization));
    }
    const Placement destination(subject_.type, shape_, strides_, guard);

    ErrorCode code = ErrorCode::Ok;
    std::string message;
    const bool faulted = faults([&] {
      try {
        subject_.assign(memory_of(destination, scenario_.output_quantization), inputs.data());
      } catch (const weft::Error& error) {
        code = error.code();
        message = error.what();
      }
    });
    if (faulted) return guard == Guard::Before ? "a fault, with guard pages before" : "a fault, with guard pages after";
    if (code != expected_code_)
      return "expected " + describe(expected_code_) + ", found " + describe(code) + " " + message;
    if (std::ranges::any_of(placements, &Placement::changed)) return "an input was written";
    if (is_refused()) return destination.changed() ? "the destination was written before the error" : "";
    if (destination.changed_outside_its_elements()) return "memory around the destination's elements was written";
    return difference(destination.read());
  }

  [[nodiscard]] std::string setting() const {
    std::string text =
        std::string("\n  into ") + subject_.type.name + describe(shape_) + " strides " + describe(strides_);
    for (std::size_t k = 0; k < trial_.values.size(); ++k) {
      const Array& values = trial_.values[k];
      text += std::string("\n  from ") + scenario_.inputs[k].type->name;
      if (!values.is_scalar()) text += describe(values.shape) + " strides " + describe(trial_.strides[k]);
      for (Index i = 0; values.size() <= 16 && i < values.size(); ++i) text += " " + describe(values[i], values.kind);
    }
    return text;
  }

 private:
  static Memory memory_of(const Placement& placement, weft::Quantization quantization) {
    return {placement.data(), placement.shape().data(), placement.strides().data(), quantization};
  }

  void choose_destination(const Dims& result_shape, Random& random) {
    shape_ = result_shape;
    shape_.insert(shape_.begin(), static_cast<std::size_t>(subject_.rank), 1);
    shape_.erase(shape_.begin(), shape_.end() - subject_.rank);
    for (Index& length : shape_) {
      if (length == 1 && trial_.stretches && random.one_in(2))
        length = random.between(0, &length == &shape_.back() ? 70 : 3);
    }
    strides_ = trial_.choose_strides(shape_, random);
  }

  [[nodiscard]] std::string difference(const Array& found) const {
    const Index at = first_difference(found, *expected_);
    if (at < 0) return "";
    std::string text = "element " + std::to_string(at) + " is " + describe(found[at], found.kind) + ", not " +
                       describe(expected_->low[at], found.kind) + "; the inputs there:";
    for (const Array& values : trial_.values) {
      try {
        text += " " + describe(exact::broadcast(values, shape_)[at], values.kind);
      } catch (const exact::Refusal&) {
        text += " (several)";
      }
    }
    return text;
  }

  const Scenario& scenario_;
  const Subject& subject_;
  const Trial& trial_;
  std::optional<exact::Stored> expected_;
  ErrorCode expected_code_ = ErrorCode::Ok;
  Dims shape_;
  Dims strides_;
};

}  // namespace

long count_in_environment(const char* name, long otherwise) {
  const char* const asked = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return asked == nullptr ? otherwise : std::max(std::strtol(asked, nullptr, 10), 1L);
}

Scenario::Scenario(std::initializer_list<const Input*> parameters) {
  for (const Input* input : parameters) inputs.push_back(*input);
}

Scenario::Scenario(const Scenario& other) = default;
Scenario::~Scenario() = default;

void verify(const Scenario& scenario, const Subject& subject) {
  Random random(static_cast<u64>(subject.line));
  Index trials_with_a_result = 0;
  bool passed = true;
  const auto attempt = [&](const Trial& trial) {
    const Run run(scenario, subject, trial, random);
    // Without elements, which of several errors comes first is not specified.
    if (run.is_refused() && exact::element_count(trial.shape) == 0) return true;
    if (!run.is_refused()) ++trials_with_a_result;
    for (const Guard guard : trial.guards) {
      const std::string problem = run.problem(guard);
      if (problem.empty()) continue;
      ADD_FAIL_CHECK_AT(subject.file, subject.line, (problem + run.setting()));
      return passed = false;
    }
    return true;
  };
  const long rounds = count_in_environment("WEFT_ROUNDS", 1);
  for (long round = 0; round < rounds && passed; ++round) for_each_trial(scenario, random, attempt);
  if (rounds > 1) MESSAGE(trials_with_a_result, " cases");
  if (passed) CHECK_MESSAGE(trials_with_a_result > 0, "every trial was refused, at line ", subject.line);
}

}  // namespace harness
