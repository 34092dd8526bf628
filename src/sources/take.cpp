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
// Shorter runs cost more to compute one by one than to store.
constexpr Index least_computed_run = 128;
constexpr Index most_choices_bytes = 8 << 10;
// Computing one position alone costs about as much as so many elements do together.
constexpr Index elements_for_a_call = 64;
constexpr Index positions_at_once = 128;

Result type(Source& source, Traits& traits) {
  const Index run = elements_inside(whole(source), traits.order, slot_of(source));
  traits.picks = run < least_computed_run &&
                 choices_of(source) > most_choices_bytes / bytes_of(source.lane) / std::max<Index>(run, 1) &&
                 source.shape.length[source.axis] > choices_of(source) / elements_for_a_call;
  if (run < least_run && !traits.picks) traits.working_bytes = 2 << 10;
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

enum class Choices : u8 {
  AtHand,
  OneByOne,  // each is computed when it is chosen
  NoRoom,    // but a smaller box may have it
};

// Long runs are computed only if they are chosen. For short ones, all the choices at once cost less.
Choices locate_choices(Worker& worker, const Source& source, const Box& box, const Region& out, Index room,
                       Region& values) {
  const Port& operand = source.operands[0];
  const int slot = slot_of(source);
  const Order order = worker.order_of(operand);
  const Box all = box.with(slot, {0, choices_of(source), 1});
  const Box one = box.with(slot, {0, 1, 1});
  const Index run = elements_inside(box, order, slot);
  if (worker.find(operand, all, values) && same_bytes(values.lane, out.lane)) {
    // A mirrored or strided run is left to the routines that copy.
    const bool gathers = run < least_run || (has_long_runs(values, one, order) && has_long_runs(out, one, order));
    return gathers ? Choices::AtHand : Choices::OneByOne;
  }
  if ((run < least_run ? choices_of(source) : all.volume()) > elements_for_a_call * box[slot].length)
    return Choices::OneByOne;
  if (dense_bytes(all, order, out.bytes) > room)
    return run < least_run && one.volume() > run ? Choices::NoRoom : Choices::OneByOne;
  values = worker.read(operand, all, out.lane, order);
  return Choices::AtHand;
}

bool compute(Worker& worker, const Source& source, const Box& box, const Region& out) {
  const int slot = slot_of(source);
  const Index at_once = std::min(box[slot].length, positions_at_once);
  const Index list_bytes =
      whole_lines(at_once * Index{sizeof(Index)}) + whole_lines(at_once * source.operands[1].bytes);
  if (!worker.has_room(source, box, list_bytes)) return false;
  Region values;
  const Choices choices = locate_choices(worker, source, box, out, worker.room_for(source) - list_bytes, values);
  if (choices == Choices::NoRoom) return false;

  auto* const positions = reinterpret_cast<Index*>(worker.take_bytes(at_once * Index{sizeof(Index)}));
  for (Index done = 0; done < box[slot].length; done += at_once) {
    const Index count = std::min(at_once, box[slot].length - done);
    read_positions(worker, source, box[slot].part(done, count), positions);
    if (choices == Choices::AtHand) {
      gather(out.at(slot, done), values, box, slot, {positions, positions + count});
      continue;
    }
    for (Index i = 0; i < count; ++i)
      worker.write(source.operands[0], box.with(slot, {positions[i], 1, 1}), out.at(slot, done + i));
  }
  return true;
}

std::string name(const Source& source) { return "take" + along(source); }

}  // namespace

constinit const SourceKind take_kind = {shape, type, need, nullptr, compute, name};

}  // namespace weft::detail
