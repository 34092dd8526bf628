// fft, ifft, rfft and irfft as a source. Its axis comes first in its order, so the schedule hands it adjacent elements.
#include <weft/fft/plans.hpp>

#include "../geometry/nest.hpp"
#include "../schedule/stage.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

constexpr const char* names[] = {"fft", "ifft", "rfft", "irfft"};

Result shape(Source& source) {
  constexpr const char* mismatches[] = {
      "fft's plan takes an axis of length %d, not %d", "ifft's plan takes an axis of length %d, not %d",
      "rfft's plan takes an axis of length %d, not %d", "irfft's length takes an axis of %d bins, not %d"};
  const auto settings = settings_of<TransformSettings>(source);
  Index& length = source.shape.length[source.axis];
  if (const Index wanted = input_length(settings.kind, settings.plan->length); length != wanted)
    return failure(ErrorCode::ShapeMismatch, mismatches[static_cast<int>(settings.kind)], wanted, length);
  length = output_length(settings.kind, settings.plan->length);
  return {};
}

Result type(Source& source, Traits& traits) {
  const auto settings = settings_of<TransformSettings>(source);
  const FftPlan& plan = *settings.plan;
  const LaneType real = plan.of_doubles ? LaneType::F64 : LaneType::F32;
  const LaneType complex = plan.of_doubles ? LaneType::C64 : LaneType::C32;
  traits.reads = settings.kind == Transform::Rfft ? real : complex;
  source.lane = settings.kind == Transform::Irfft ? real : complex;
  traits.order = traits.order.with(slot_of(source), 0);
  traits.cost =
      static_cast<float>(bytes_of(real) * static_cast<Index>(std::bit_width(static_cast<u64>(plan.length)))) / 12;
  // Its operand and its result may each be copied on their way.
  traits.line_slot = slot_of(source);
  traits.line_bytes = work_bytes_for(plan, settings.kind, 1) +
                      2 * input_length(settings.kind, plan.length) * bytes_of(traits.reads) +
                      2 * output_length(settings.kind, plan.length) * bytes_of(source.lane);
  return {};
}

Reach reach(const Stage& stage, int /*operand*/, int slot) {
  return slot == stage.own_slot() ? Reach::all(length_on(stage.operands[0], slot)) : Reach::same_position();
}

Index working_bytes(const Stage& stage, const Lengths& most) {
  const auto settings = settings_of<TransformSettings>(*stage.source);
  Index lines = 1;
  for (int slot = 0; slot < stage.box.rank; ++slot) lines *= slot == stage.own_slot() ? 1 : most[slot];
  return work_bytes_for(*settings.plan, settings.kind, lines);
}

void compute(const Piece& piece) {
  const auto settings = settings_of<TransformSettings>(piece.source);
  Region regions[] = {piece.outputs[0], piece.inputs[0]};
  const Nest nest(piece.box.with(slot_of(piece.source), {0, 1, 1}), regions);
  nest.for_each_index(1, [&] {
    const Lines lines = {regions[0].data, regions[1].data, nest.length[0], regions[0].stride[0], regions[1].stride[0]};
    transform(*settings.plan, settings.kind, lines, piece.working.data());
  });
}

std::string name(const Source& source) {
  const auto settings = settings_of<TransformSettings>(source);
  return names[static_cast<int>(settings.kind)] + (" of length " + std::to_string(settings.plan->length)) +
         along(source);
}

}  // namespace

constinit const SourceKind transform_kind = {.shape = shape,
                                             .type = type,
                                             .reach = reach,
                                             .compute = compute,
                                             .name = name,
                                             .working_bytes = working_bytes,
                                             .rigid_axes = all_but_own_axis};

}  // namespace weft::detail
