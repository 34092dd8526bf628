// The entries to the compiled part of the library. Each makes a program, and then runs it or reads it.
#include "execute.hpp"

namespace weft::detail {

using namespace runtime;

Result run(Pass& pass, const Request& request) {
  return with_program(pass, request, nullptr, [&](const Program& program) { return execute(program); });
}

Result run_alone(Pass& pass, const Request& request) {
  if (request.executor != nullptr) return request.executor->run_job(pass, request);
  Program program(pass, request);
  const Result result = plan_lone_kernel(program);
  return result.ok() ? execute_lone_kernel(program) : result;
}

bool run_move(const Source& source, const Move& move, int register_bytes) noexcept {
  return source.kind->move(source, move, Routines(register_bytes));
}

Result hand_over_bands(Pass& pass, const Request& request, void (*take)(const void* self, const Band& band),
                       const void* self) {
  struct Taker final : Consumer {
    Taker(void (*function)(const void*, const Band&), const void* its_self) : take_band(function), object(its_self) {}

    void prepare(const Pass& values, Traits& traits) override { traits.takes_rows_together = values.shape.rank > 1; }
    void take(const Piece& piece) override {
      Band band = {piece.inputs[0].data, {}, {}, {}};
      for (int slot = 0, k = piece.box.rank - 1; k >= 0; ++slot, --k) {
        band.begin[k] = piece.box[slot].begin;
        band.shape[k] = piece.box[slot].length;
        band.strides[k] = piece.inputs[0].stride[slot];
      }
      take_band(object, band);
    }

    void (*take_band)(const void*, const Band&);
    const void* object;
  } taker(take, self);
  return with_program(pass, request, &taker, [&](const Program& program) { return execute(program, &taker); });
}

Result explain_schedule(Pass& pass, const Request& request, std::string& text) {
  Request predicting = request;
  predicting.writes = false;
  return with_program(pass, predicting, nullptr, [&](const Program& program) {
    text = text_of(program);
    return Result();
  });
}

Result find_scratch_bytes(Pass& pass, const Unsized* unsized, std::size_t& bytes) noexcept {
  return with_program(pass, {.writes = false, .unsized = unsized, .only_measures = true}, nullptr,
                      [&](const Program& program) {
                        bytes = program.scratch_bytes();
                        return Result();
                      });
}

}  // namespace weft::detail
