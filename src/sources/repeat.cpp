// repeat: each position several times.
#include <numeric>
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../execute/worker.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

Index factor_of(const Source& source) { return settings_of<Index>(source); }

Result shape(Source& source) {
  const Index factor = factor_of(source);
  Index& length = source.shape.length[source.axis];
  if (factor < 1) return failure(ErrorCode::BadArgument, "repeat needs a factor of at least 1, not %d", factor);
  if (__builtin_mul_overflow(length, factor, &length)) {
    return failure(ErrorCode::BadArgument, "repeat by %d makes an axis too long", factor);
  }
  return {};
}

Result type(Source& source, Traits& traits) {
  traits.cost = static_cast<double>(bytes_of(source.lane)) / 16;
  traits.any_layout = traits.uneven = traits.reads_once = true;
  return {};
}

Need need(const Source& source, const Traits& /*traits*/, const Box& box, int /*operand*/, Box& needed) {
  const Index factor = factor_of(source);
  const Span& span = box[slot_of(source)];
  needed =
      box.with(slot_of(source), span.step % factor == 0 ? Span{span.begin / factor, span.length, span.step / factor}
                                                        : span_between(span.begin / factor, span.last() / factor));
  return Need::AtOnce;
}

bool compute(Worker& worker, const Source& source, const Box& box, const Region& out) {
  const Port& operand = source.operands[0];
  const Order order = worker.order_of(operand);
  const Index factor = factor_of(source);
  const int slot = slot_of(source);
  Box needed;
  need(source, {}, box, 0, needed);
  Region values;
  if (!worker.find_runs(operand, needed, source.lane, order, values)) {
    if (!worker.has_room(source, box, dense_bytes(needed, order, out.bytes))) return false;
    values = worker.read(operand, needed, source.lane, order);
  }

  // Writes `count` groups of `copies` from `first` on. The groups are `period` apart, and take every `skip`th value.
  const Span& span = box[slot];
  const auto spread = [&](Index first, Index count, Index period, Index copies, Index skip) {
    Index lengths[most_loops];
    std::ranges::copy(lengths_of(box).values, lengths);
    lengths[slot] = count;
    lengths[box.rank] = copies;
    Region to = out.at(slot, first);
    Region from = values.at(slot, (span.at(first) / factor - needed[slot].begin) / needed[slot].step);
    to.stride[box.rank] = to.stride[slot];
    from.stride[box.rank] = 0;
    to.stride[slot] *= count == 1 ? 1 : period;
    from.stride[slot] *= count == 1 ? 1 : skip;
    copy(worker.routines, to, from, box.rank + 1, lengths);
  };
  if (span.step > 1) {
    // Every `period`th position takes evenly spaced values.
    const Index common = std::gcd(span.step, factor);
    const Index period = std::min(factor / common, span.length);
    for (Index phase = 0; phase < period; ++phase) {
      spread(phase, divide_up(span.length - phase, period), period, 1, span.step / common / needed[slot].step);
    }
    return true;
  }
  // The first and last values may have fewer copies within the box than the rest.
  for (Index done = 0; done < span.length;) {
    const Index copies = std::min(factor - span.at(done) % factor, span.length - done);
    const Index count = copies == factor ? (span.length - done) / factor : 1;
    spread(done, count, factor, copies, 1);
    done += count * copies;
  }
  return true;
}

std::string name(const Source& source) { return "repeat by " + std::to_string(factor_of(source)) + along(source); }

}  // namespace

constinit const SourceKind repeat_kind = {shape, type, need, nullptr, compute, name};

}  // namespace weft::detail
