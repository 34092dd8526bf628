#include "stages.hpp"

#include <algorithm>

namespace weft::detail::runtime {
namespace {

bool same_operand(const Port& a, const Port& b) {
  if (a.source != b.source) return false;
  return a.source != nullptr ||
         (a.data == b.data && a.rank == b.rank && a.lane == b.lane && a.is_mask == b.is_mask &&
          a.is_scattered == b.is_scattered && a.channels == b.channels &&
          std::equal(a.shape, a.shape + a.rank, b.shape) && std::equal(a.strides, a.strides + a.rank, b.strides));
}

// For sources whose operands are stages already.
bool same_source(const Source& a, const Source& b) {
  if (a.kind != b.kind || a.operand_count != b.operand_count) return false;
  if (a.kind == &pass_kind) {
    // One function means one type of expression.
    const auto& first = static_cast<const Pass&>(a);
    const auto& second = static_cast<const Pass&>(b);
    if (first.choose != second.choose || !std::equal(first.params, first.params + first.param_count, second.params))
      return false;
  } else if (a.axis != b.axis || !std::ranges::equal(a.settings, b.settings)) {
    return false;
  }
  return std::ranges::equal(operands_of(a), operands_of(b), same_operand);
}

bool is_first_reading(const Source& reader, const Port& port) {
  return std::none_of(static_cast<const Port*>(reader.operands), &port,
                      [&port](const Port& earlier) { return earlier.source == port.source; });
}

bool has_dense_rows(const Port& port) {
  return port.source == nullptr && std::count(port.strides, port.strides + port.rank, 1) > 0;
}

class StageList {
 public:
  explicit StageList(Stage* table) : table_(table) {}

  Result add_operands(const Source& reader) {
    for (Port& port : operands_of(reader)) {
      if (port.source == nullptr) continue;
      if (const Result result = add_operands(*port.source); !result.ok()) return result;
      const Stage* const equal = std::find_if(
          table_, table_ + count_, [&port](const Stage& stage) { return same_source(*stage.source, *port.source); });
      if (equal != table_ + count_) {
        port.source = equal->source;
      } else if (const Result result = add(*port.source); !result.ok()) {
        return result;
      }
      port.lane = port.source->lane;
      port.bytes = static_cast<u8>(bytes_of(port.lane));
    }
    return {};
  }

  Result add(Source& source) {
    source.stage = count_;
    Stage& stage = table_[count_++];
    stage.source = &source;
    stage.traits = {};
    stage.readers = 0;
    stage.whole = stage.recomputed = stage.has_inner = stage.revisited = stage.picked_from = stage.direct = false;
    stage.memo_bytes = 0;
    stage.in_memory = true;
    stage.splits = false;
    stage.work = 0;
    stage.reserve = 0;

    const Port* largest = nullptr;
    for (const Port& port : operands_of(source)) {
      const bool has_layout = port.access != Access::Table && port.access != Access::Position;
      if (has_layout && source.shape.rank > 1 && (largest == nullptr || size_of(port) > size_of(*largest)))
        largest = &port;
      if (port.source == nullptr || !is_first_reading(source, port)) continue;
      Stage& operand = table_[port.source->stage];
      ++operand.readers;
      stage.in_memory = stage.in_memory && operand.in_memory;
      stage.splits = stage.splits || operand.bordered;
      stage.work += operand.work;
      stage.reserve = std::max(stage.reserve, operand.reserve);
    }
    if (largest != nullptr) stage.traits.order = order_of(stages(), *largest);
    stage.reserve += (std::max(source.operand_count, 3) + 1) * cache_line;

    if (source.kind != &pass_kind) {
      source.lane = source.operands[0].lane;
      if (is_integer(source.lane)) source.range = range_of(source.operands[0]);
    }
    const Result result = source.kind->type(source, stage.traits);
    stage.in_memory = stage.in_memory && stage.traits.passes_on;
    stage.bordered = stage.in_memory && !stage.traits.seamed &&
                     (stage.splits || (!stage.traits.is_view && has_dense_rows(source.operands[0])));
    stage.splits = stage.splits && !stage.traits.passes_on;
    stage.work += stage.traits.cost * static_cast<double>(size_of(source));
    return result;
  }

  void note_sharing() const {
    // Who reads a view reads its operand.
    for (int index = count_ - 2; index >= 0; --index) {
      const Source* const operand = table_[index].source->operands[0].source;
      if (table_[index].traits.is_view && operand != nullptr)
        table_[operand->stage].readers += table_[index].readers - 1;
    }
    for (Stage& stage : stages()) {
      for (const Port& port : operands_of(*stage.source)) {
        if (port.source == nullptr) continue;
        const Stage& operand = table_[port.source->stage];
        stage.traits.shares = stage.traits.shares || operand.readers > 1 || operand.traits.shares;
      }
    }
  }

  void note_paths() const {
    // A memo serves boxes that come in order, which the parts of a split row do not.
    bool remembers = false;
    bool splits_rows = false;
    for (const Stage& stage : stages()) {
      const bool is_border = stage.bordered && !stage.traits.is_view;
      if (!is_border && stage.traits.memo_bytes == 0) continue;
      if (elements_inside(whole(*stage.source), stage.traits.order, slot_of(*stage.source)) < 2 * edge_elements)
        (is_border ? splits_rows : remembers) = true;
    }
    if (remembers && splits_rows) {
      for (Stage& stage : stages()) stage.bordered = stage.splits = false;
    }
    table_[count_ - 1].direct = true;
    for (int index = count_ - 1; index > 0; --index) {
      const Stage& reader = table_[index];
      for (const Port& port : operands_of(*reader.source)) {
        if (port.source == nullptr) continue;
        Stage& operand = table_[port.source->stage];
        operand.revisited = operand.revisited || operand.readers > 1 || reader.revisited || reader.traits.uneven;
        operand.picked_from = operand.picked_from || (reader.traits.picks && &port == reader.source->operands) ||
                              (reader.picked_from && reader.traits.is_view);
        operand.direct = reader.direct && (reader.traits.passes_on || reader.traits.sequential) && operand.readers == 1;
      }
    }
  }

  [[nodiscard]] std::span<Stage> stages() const { return {table_, table_ + count_}; }

 private:
  Stage* table_;
  int count_ = 0;
};

}  // namespace

int count_sources(const Source& source) {
  int count = 1;
  for (const Port& port : operands_of(source)) count += port.source == nullptr ? 0 : count_sources(*port.source);
  return count;
}

Result list_stages(Pass& pass, Stage* table, std::span<Stage>& stages) {
  StageList list(table);
  if (const Result result = list.add_operands(pass); !result.ok()) return result;
  const Result result = list.add(pass);
  stages = list.stages();
  if (stages.size() > 2) list.note_sharing();
  if (stages.size() > 1) list.note_paths();
  return result;
}

}  // namespace weft::detail::runtime
