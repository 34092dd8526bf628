#include "pass.hpp"

#include "../schedule/layout.hpp"
#include "../schedule/shapes.hpp"
#include "copy.hpp"
#include "launch.hpp"

namespace weft::detail {
namespace runtime {
namespace {

Result shape(Source& source) { return broadcast_operands(static_cast<Pass&>(source)); }

Result type(Source& source, Traits& traits) {
  auto& pass = static_cast<Pass&>(source);
  if (!pass.choose(pass)) {
    return failure(ErrorCode::TooWide,
                   "a step of the expression may not fit 128 bits; cast a part of it to a narrower type");
  }
  traits.any_layout = traits.reads_once = true;
  traits.is_view = traits.passes_on = is_copy(pass) && !pass.operands[0].is_scattered;
  if (const Source* const only = pass.operands[0].source; is_copy(pass) && only != nullptr) pass.lane = only->lane;
  // Memory is no faster for wider registers.
  int bytes = 0;
  for (const Port& port : operands_of(pass)) bytes += port.bytes;
  traits.cost = (pass.cost + 2 * bytes) / 64.0;
  return {};
}

Need need(const Source& source, const Traits& /*traits*/, const Box& box, int operand, Box& needed) {
  collapse(box, source.operands[operand], needed);
  return Need::AtOnce;
}

bool find(const Worker& worker, const Source& source, const Box& box, Region& found) {
  return worker.stage_of(source).traits.is_view && worker.find(source.operands[0], box, found);
}

bool compute(Worker& worker, const Source& source, const Box& box, const Region& out) {
  return run_pass(worker, static_cast<const Pass&>(source), box, &out, false);
}

std::string name(const Source& source) { return is_copy(static_cast<const Pass&>(source)) ? "a copy" : "a kernel"; }

// The rows of a scattered port lie nowhere together, so several are gathered.
Region read_scattered(Worker& worker, const Port& port, const Box& part) {
  const auto row = [&](Index i) { return memory_of(row_of(port, part[1].at(i)), part); };
  if (part[1].length == 1) return row(0);
  Index size = 0;
  Region rows = dense(part.rank, lengths_of(part), {}, port.lane, port.bytes, size);
  rows.data = worker.take_bytes(size);
  for (Index i = 0; i < part[1].length; ++i) copy(worker.routines, rows.at(1, i), row(i), 1, &part[0].length);
  return rows;
}

// Gives each operand its region. False, with no source computed, if there is no room for those that lie nowhere yet.
bool read_operands(Worker& worker, const Pass& pass, const Box& box, Region* regions) {
  const auto same_reading = [&pass](int a, int b) {
    return pass.operands[a].source == pass.operands[b].source && pass.operands[a].bytes == pass.operands[b].bytes;
  };
  const auto first_reading = [&](int i) {
    int first = 0;
    while (!same_reading(first, i)) ++first;
    return first;
  };
  Box part;
  Index bytes = 0;
  for (int i = 0; i < pass.operand_count; ++i) {
    const Port& port = pass.operands[i];
    if (port.source == nullptr && !port.is_scattered) {
      make_in_place(regions[i], [&] { return kernel_region(port, box); });
      continue;
    }
    collapse(box, port, part);
    if (!port.is_scattered && worker.find(port, part, regions[i]) && regions[i].bytes == port.bytes) {
      broadcast(regions[i], port);
      continue;
    }
    regions[i].data = nullptr;
    if (port.is_scattered || first_reading(i) == i) bytes += dense_bytes(part, worker.order_of(port), port.bytes);
  }
  if (bytes == 0) return true;
  if (!worker.has_room(pass, box, bytes)) return false;
  for (int i = 0; i < pass.operand_count; ++i) {
    const Port& port = pass.operands[i];
    if ((port.source == nullptr && !port.is_scattered) || regions[i].data != nullptr) continue;
    const int first = first_reading(i);
    collapse(box, port, part);
    regions[i] = port.is_scattered ? read_scattered(worker, port, part)
                 : first < i       ? regions[first]
                                   : worker.read(port, part, port.lane, worker.order_of(port));
    broadcast(regions[i], port);
  }
  return true;
}

}  // namespace

bool run_pass(Worker& worker, const Pass& pass, const Box& box, const Region* outputs, bool may_stream) {
  if (const Port& only = pass.operands[0]; is_copy(pass) && only.source != nullptr) {
    Box part;
    collapse(box, only, part);
    if (part.volume() == box.volume()) {
      worker.write(only, part, outputs[0]);
      return true;
    }
  }
  Region* const regions = WEFT_STACK_ARRAY(Region, pass.outputs + pass.operand_count);
  if (!read_operands(worker, pass, box, regions + pass.outputs)) return false;
  std::copy_n(outputs, pass.outputs, regions);
  launch(worker.routines, pass, box, regions, may_stream, worker.staging_bytes());
  return true;
}

}  // namespace runtime

constinit const SourceKind pass_kind = {runtime::shape, runtime::type,    runtime::need,
                                        runtime::find,  runtime::compute, runtime::name};

}  // namespace weft::detail
