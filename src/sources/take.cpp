// take: the positions of an axis that a second operand lists.
#include <weft/runtime/sources.hpp>

#include "../execute/gather.hpp"
#include "../execute/worker.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

Index choices_of(const Source& source) { return source.operands[0].shape[source.axis]; }

Result shape(Source& source) {
  const Index count = source.operands[1].shape[0];
  if (count > 0 && choices_of(source) == 0) {
    return failure(ErrorCode::BadArgument, "take has nothing to choose from on axis %d of the shape %s",
                   Extents{1, {source.axis}}, source.shape);
  }
  source.shape.length[source.axis] = count;
  return {};
}

// Fewer elements at each position do not repay a call for them.
constexpr Index least_run = 16;
constexpr Index most_choices_bytes = 8 << 10;

Result type(Source& source, Traits& traits) {
  const Index run = elements_inside(whole(source), traits.order, slot_of(source));
  traits.scatters = run < 8 * least_run &&
                    choices_of(source) > most_choices_bytes / bytes_of(source.lane) / std::max<Index>(run, 1) &&
                    source.shape.length[source.axis] > choices_of(source) / 64;
  if (run < least_run && !traits.scatters) traits.working_bytes = 2 << 10;
  traits.any_layout = true;
  traits.cost = slot_of(source) == traits.order[0] ? 2 : static_cast<double>(bytes_of(source.lane)) / 32;
  return {};
}

Need need(const Source& source, const Traits& /*traits*/, const Box& box, int operand, Box& needed) {
  needed = operand == 0 ? box.with(slot_of(source), {0, choices_of(source), 1}) : Box{1, {box[slot_of(source)]}};
  return Need::AtOnce;
}

void read_positions(Worker& worker, const Source& source, Span indices, Index* positions) {
  const Worker::Loan loan(worker);
  const Port& list = source.operands[1];
  const Box box = {1, {indices}};
  Region listed;
  if (!worker.find(list, box, listed)) listed = worker.read(list, box, list.lane, {});
  visit_lane(listed.lane, [&, last = choices_of(source) - 1]<class T>(T) {
    if constexpr (!Real<T>) {
      using Exact = std::conditional_t<OneOf<T, u64, Big>, Big, Index>;
      for (Index i = 0; i < indices.length; ++i) {
        positions[i] = static_cast<Index>(std::clamp<Exact>(value_at<T>(listed.data + i * listed.stride[0]), 0, last));
      }
    }
  });
}

bool compute(Worker& worker, const Source& source, const Box& box, const Region& out) {
  const Port& operand = source.operands[0];
  const int slot = slot_of(source);
  const Order order = worker.order_of(operand);
  const Index at_once = std::min<Index>(box[slot].length, 128);
  const Index list_bytes =
      whole_lines(at_once * Index{sizeof(Index)}) + whole_lines(at_once * source.operands[1].bytes);
  if (!worker.has_room(source, box, list_bytes)) return false;

  // Long runs are computed only if they are chosen. For short ones, all the choices at once cost less.
  const Box all = box.with(slot, {0, choices_of(source), 1});
  Region values;
  const bool long_runs = elements_inside(box, order, slot) >= least_run;
  bool at_hand = worker.find(operand, all, values) && same_bytes(values.lane, out.lane);
  if (at_hand && long_runs) {
    // A mirrored or strided run is left to the routines that copy.
    const Box run = box.with(slot, {0, 1, 1});
    at_hand = has_long_runs(values, run, order) && has_long_runs(out, run, order);
  } else if (!at_hand && (long_runs ? all.volume() : choices_of(source)) <= 64 * box[slot].length) {
    at_hand = dense_bytes(all, order, out.bytes) + list_bytes <= worker.room_for(source);
    if (at_hand) values = worker.read(operand, all, out.lane, order);
    if (!at_hand && !long_runs && all.volume() > choices_of(source) * elements_inside(box, order, slot)) return false;
  }
  auto* const positions = reinterpret_cast<Index*>(worker.take_bytes(at_once * Index{sizeof(Index)}));
  for (Index done = 0; done < box[slot].length; done += at_once) {
    const Index count = std::min(at_once, box[slot].length - done);
    read_positions(worker, source, box[slot].part(done, count), positions);
    if (at_hand) gather(out.at(slot, done), values, box, slot, {positions, positions + count});
    for (Index i = 0; i < count && !at_hand; ++i)
      worker.write(operand, box.with(slot, {positions[i], 1, 1}), out.at(slot, done + i));
  }
  return true;
}

std::string name(const Source& source) { return "take" + along(source); }

}  // namespace

constinit const SourceKind take_kind = {shape, type, need, nullptr, compute, name};

}  // namespace weft::detail
