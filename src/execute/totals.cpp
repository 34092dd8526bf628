// The entries that take all the values of a pass to one result.
#include <optional>

#include "../geometry/nest.hpp"
#include "execute.hpp"
#include "histogram.hpp"
#include "reducer.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

// Hands a pass's values, in runs of adjacent ones, to a Total that it makes once their lane is known.
template <class Total, class Make>
class RunConsumer final : public Consumer {
 public:
  RunConsumer(Reduction reduction, const Make& make) : reduction_(reduction), make_(make) {}

  void prepare(const Pass& pass, Traits& traits) override {
    make_(total);
    traits.reads = pass.lane;
    traits.cost = static_cast<float>(bytes_of(pass.lane)) / 16;
    traits.is_row_major = is_ordered(reduction_, pass.lane);
    if (traits.is_row_major) traits.order = Order();
  }

  void take(const Piece& piece) override {
    const Region& values = piece.inputs[0];
    const Order order = piece.stage.traits.order;
    for_each_tile(piece.box, tile_of(piece.box, order, run_length(values, piece.box, order)), order,
                  [&](const Box& run) { total->add(values.within(piece.box, run).data, run.volume()); });
    is_decided = total->is_decided();
  }

  std::optional<Total> total;

 private:
  const Reduction reduction_;
  const Make& make_;
};

// Volatile, since GCC 12 drops a pair of these round trips when it vectorises them.
double rounded_to_float(double value) {
  const volatile auto rounded = static_cast<float>(value);
  return rounded;
}

}  // namespace

Result reduce(Pass& pass, Reduction reduction, bool may_allocate, Number& result) {
  const auto make = [&](std::optional<Reducer>& total) {
    total.emplace(Routines(pass.register_bytes), reduction, pass.lane);
  };
  RunConsumer<Reducer, decltype(make)> consumer(reduction, make);
  const Request request = {.may_allocate = may_allocate, .takes_scratch = false};
  return with_program(pass, request, &consumer, [&](const Program& program) {
    if (program.route == Route::Nothing) {
      if (const char* const refusal = refusal_of_nothing(reduction))
        return failure(ErrorCode::BadArgument, refusal, pass.shape);
      make(consumer.total);
    }
    const Result outcome = execute(program, &consumer);
    result = consumer.total->result();
    if (real_lane(pass.lane) == LaneType::F32) {
      result.real = rounded_to_float(result.real);
      result.imaginary = rounded_to_float(result.imaginary);
    }
    return outcome;
  });
}

Result count_values(Pass& pass, u64* totals, Index bins, u64 most) {
  constexpr Reduction in_any_order = Reduction::Sum;
  const auto make = [&](std::optional<Histogram>& total) { total.emplace(pass.lane, totals, bins); };
  RunConsumer<Histogram, decltype(make)> consumer(in_any_order, make);
  return with_program(pass, {.may_allocate = true}, &consumer, [&](const Program& program) {
    const Result outcome = execute(program, &consumer);
    return outcome.ok() && consumer.total ? consumer.total->finish(most) : outcome;
  });
}

}  // namespace weft::detail
