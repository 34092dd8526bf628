// Checks a kernel's guesses about its operands, and so chooses among an expression's variants.
#include <weft/runtime/variants.hpp>

namespace weft::detail {
namespace {

// Whether two ports are channels of the very same pixels.
bool same_pixels(const Port& a, const Port& b) {
  bool same = a.channels > 1 && a.channels == b.channels && a.rank == b.rank &&
              a.data - a.channel * a.bytes == b.data - b.channel * b.bytes;
  for (int k = 0; same && k < a.rank; ++k) same = a.shape[k] == b.shape[k] && a.strides[k] == b.strides[k];
  return same;
}

// For ports of one type. Equal sources have been merged by now.
bool same_operand(const Port& a, const Port& b) {
  if (a.source != nullptr) return a.source == b.source;
  bool same = a.data == b.data && a.is_scattered == b.is_scattered;
  for (int k = 0; same && k < a.rank; ++k) same = a.shape[k] == b.shape[k] && a.strides[k] == b.strides[k];
  return same;
}

// `uses` lines up with the pass's ports.
void adopt(Pass& pass, const Variant& variant) {
  pass.kernel = variant.kernel;
  pass.rearranging = nullptr;
  pass.bytecode.code = nullptr;
  pass.reads = variant.reads;
  pass.takes_broadcasts = variant.takes_broadcasts;
  pass.step = variant.shortest_row;
  pass.cost = variant.cost;
  pass.lane = variant.lane;
  for (int i = pass.has_destinations ? 0 : pass.outputs; i < pass.outputs + pass.operand_count; ++i) {
    Port& port = pass.ports[i];
    port.access = variant.uses[i].access;
    if (port.source == nullptr) continue;
    port.lane = variant.uses[i].lane;
    port.bytes = variant.uses[i].bytes;
  }
}

bool guesses_hold(const Pass& pass, const VariantSet& set) {
  if (set.leaders == nullptr && set.equal_ports == nullptr) return true;
  for (int i = pass.has_destinations ? 0 : pass.outputs; i < pass.outputs + pass.operand_count; ++i) {
    const Port& port = pass.ports[i];
    if (set.leaders != nullptr && set.leaders[i] >= 0 && !same_pixels(port, pass.ports[set.leaders[i]])) return false;
    if (set.equal_ports != nullptr && set.equal_ports[i] != i && !same_operand(port, pass.ports[set.equal_ports[i]]))
      return false;
  }
  for (int i = 0; set.equal_params != nullptr && i < pass.param_count; ++i) {
    if (pass.params[i] != pass.params[set.equal_params[i]]) return false;
  }
  return true;
}

}  // namespace

bool adopt_variant(Pass& pass, const VariantSet& first) noexcept {
  for (const VariantSet* set = &first; set != nullptr; set = set->next) {
    if (!guesses_hold(pass, *set)) continue;
    pass.interleaved = set->leaders != nullptr;
    pass.tier = set->choose == nullptr ? 0 : set->choose({pass.params, pass.ports, &pass.shape}, 0);
    if (pass.tier == set->count) continue;
    adopt(pass, set->variants[pass.tier]);
    if (pass.tier == 0) pass.rearranging = set->rearranging;
    for (int i = pass.outputs; set->equal_ports != nullptr && i < pass.outputs + pass.operand_count; ++i) {
      pass.ports[i].lane = pass.ports[set->equal_ports[i]].lane;
      pass.ports[i].bytes = pass.ports[set->equal_ports[i]].bytes;
    }
    return true;
  }
  return false;
}

}  // namespace weft::detail
