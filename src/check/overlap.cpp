#include "overlap.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "../geometry/ports.hpp"

namespace weft::detail::runtime {
namespace {

// Decides whether a target is a sum of given strides, each taken from 0 to some number of times.
class StrideSums {
 public:
  void add(Index stride, Index most) {
    if (stride == 0 || most == 0) return;
    int k = count_++;
    for (; k > 0 && progressions_[k - 1].stride > stride; --k) progressions_[k] = progressions_[k - 1];
    progressions_[k] = {stride, most, 0, 0};
  }

  // True also if the search runs out of patience.
  bool may_reach(Index target) {
    merge();
    Index reach = 0;
    Index divisor = 0;
    for (int k = 0; k < count_; ++k) {
      progressions_[k].reach = reach += progressions_[k].stride * progressions_[k].most;
      progressions_[k].divisor = divisor = k == 0 ? 0 : std::gcd(divisor, progressions_[k].stride);
    }
    return search(count_ - 1, target);
  }

 private:
  struct Progression {
    Index stride;
    Index most;
    Index reach;    // the largest sum of this progression and the smaller ones
    Index divisor;  // of the same progressions, but for the smallest
  };

  // A progression whose stride a smaller one can make up only extends that one.
  void merge() {
    int kept = 0;
    for (int k = 0; k < count_; ++k) {
      const Progression progression = progressions_[k];
      Progression* const host =
          std::find_if(progressions_, progressions_ + kept, [&progression](const Progression& smaller) {
            return progression.stride % smaller.stride == 0 && progression.stride / smaller.stride <= smaller.most + 1;
          });
      if (host == progressions_ + kept) {
        progressions_[kept++] = progression;
      } else {
        host->most += progression.stride / host->stride * progression.most;
      }
    }
    count_ = kept;
  }

  bool search(int k, Index target) {
    if (k < 0) return target == 0;
    const Progression& progression = progressions_[k];
    if (target < 0 || target > progression.reach) return false;
    if (k == 0) return target % progression.stride == 0;
    if (target % progression.divisor > progressions_[0].reach ||
        target % std::gcd(progression.divisor, progressions_[0].stride) != 0)
      return false;
    const Index least = std::max<Index>(divide_up(target - progressions_[k - 1].reach, progression.stride), 0);
    for (Index times = std::min(progression.most, target / progression.stride); times >= least; --times) {
      if (--patience_ < 0 || search(k - 1, target - times * progression.stride)) return true;
    }
    return false;
  }

  Progression progressions_[2 * max_rank + 1];
  int count_ = 0;
  int patience_ = 1 << 14;
};

// From `begin` up to `end`.
struct Addresses {
  Index begin;
  Index end;
};

Addresses addresses_of(const Port& port) {
  const auto address = static_cast<Index>(reinterpret_cast<std::uintptr_t>(port.data));
  Addresses span{address, address + port.bytes};
  for (int k = 0; k < port.rank; ++k) {
    if (port.shape[k] == 0) return {};
    const Index reach = (port.shape[k] - 1) * port.strides[k] * port.bytes;
    (reach < 0 ? span.begin : span.end) += reach;
  }
  return span;
}

bool meet(Addresses a, Addresses b) { return a.begin < b.end && b.begin < a.end; }

// Counting up from a's lowest byte and down from b's highest, a shared byte makes the two counts fill the distance.
bool share_a_byte(const Port& a, const Port& b) {
  StrideSums sums;
  sums.add(1, a.bytes + b.bytes - 2);
  for (const Port* port : {&a, &b}) {
    for (int k = 0; k < port->rank; ++k) {
      if (port->shape[k] > 1) sums.add(magnitude(port->strides[k]) * port->bytes, port->shape[k] - 1);
    }
  }
  return sums.may_reach(addresses_of(b).end - 1 - addresses_of(a).begin);
}

// Whether each axis, from the last or from the first, steps over all that those before it cover.
bool is_nested(const Port& port, bool from_last) {
  Index reach = 0;
  for (int i = 0; i < port.rank; ++i) {
    const int k = from_last ? port.rank - 1 - i : i;
    if (port.shape[k] == 1) continue;
    if (magnitude(port.strides[k]) <= reach) return false;
    reach += (port.shape[k] - 1) * magnitude(port.strides[k]);
  }
  return true;
}

bool overlaps_itself(const Port& port) {
  if (is_nested(port, true) || is_nested(port, false)) return false;
  // Two indices meet if they first differ on some axis, and differences on the later axes make up for that.
  for (int first = 0; first < port.rank; ++first) {
    if (port.shape[first] == 1) continue;
    StrideSums sums;
    sums.add(magnitude(port.strides[first]), port.shape[first] - 2);
    Index target = -magnitude(port.strides[first]);
    for (int k = first + 1; k < port.rank; ++k) {
      sums.add(magnitude(port.strides[k]), 2 * (port.shape[k] - 1));
      target += magnitude(port.strides[k]) * (port.shape[k] - 1);
    }
    if (sums.may_reach(target)) return true;
  }
  return false;
}

bool same_layout(const Port& a, const Port& b) {
  return a.bytes == b.bytes && std::ranges::equal(memory_of(a, whole(a)).stride, memory_of(b, whole(b)).stride);
}

// Notes an input that shares a byte with an output. One that is read element by element may be the output itself.
void check_input(const Pass& pass, const Port& output, const Port& input, bool elementwise, Hazard& hazard) {
  hazard.reads_an_output = true;
  if ((elementwise && input.data == output.data && same_layout(output, input)) || !share_a_byte(output, input)) return;
  const bool shifted = is_copy(pass) && output.rank == 1 && elementwise && same_layout(output, input);
  hazard = {shifted ? Conflict::ShiftedCopy : Conflict::Input, &output, &input, true};
}

// Whether test(row) holds for a row of a scattered port, or for all of another.
template <class Test>
bool any_row(const Port& port, const Test& test) {
  if (!port.is_scattered) return test(port);
  for (Index row = 0; row < port.shape[0]; ++row) {
    if (test(row_of(port, row))) return true;
  }
  return false;
}

bool rows_overlap(const Port& scattered) {
  for (Index row = 1; row < scattered.shape[0]; ++row) {
    Port earlier = scattered;
    earlier.shape[0] = row;
    if (overlap(earlier, row_of(scattered, row))) return true;
  }
  return false;
}

void check_scattered_input(const Port& output, const Port& input, bool elementwise, Hazard& hazard) {
  hazard.reads_an_output = true;
  bool in_place = elementwise && input.is_scattered && output.is_scattered && input.bytes == output.bytes &&
                  std::equal(input.shape, input.shape + 2, output.shape);
  for (Index row = 0; in_place && row < input.shape[0]; ++row)
    in_place = row_of(input, row).data == row_of(output, row).data;
  if (!in_place && overlap(output, input)) hazard = {Conflict::Input, &output, &input, true};
}

// Those of a reader, and of all the sources beneath it.
void check_inputs(const Pass& pass, const Port& output, Addresses written, const Source& reader, Hazard& hazard) {
  for (const Port& input : operands_of(reader)) {
    if (input.source != nullptr) check_inputs(pass, output, written, *input.source, hazard);
    if (input.source != nullptr || input.access == Access::Position) continue;
    const auto moves = [&](const Read& view) {
      return pass.operands + view.operand == &input && view != Read{view.operand, view.takes_pixels};
    };
    const bool elementwise =
        &reader == &pass && input.access != Access::Table && std::ranges::none_of(span_of(pass.views), moves);
    if (input.is_scattered || output.is_scattered) {
      check_scattered_input(output, input, elementwise, hazard);
    } else if (meet(written, addresses_of(input))) {
      check_input(pass, output, input, elementwise, hazard);
    }
  }
}

}  // namespace

bool overlap(const Port& a, const Port& b) {
  return any_row(a, [&b](const Port& first) {
    return any_row(b, [&first](const Port& second) {
      return meet(addresses_of(first), addresses_of(second)) && share_a_byte(first, second);
    });
  });
}

Hazard find_hazard(const Pass& pass) {
  Hazard hazard{};
  for (const Port& output : outputs_of(pass)) {
    // One that is still to be allocated.
    if (output.data == nullptr) continue;
    if (output.is_scattered ? rows_overlap(output) : overlaps_itself(output))
      return {Conflict::WithinOutput, &output, &output, true};
    for (const Port* earlier = pass.ports; earlier != &output; ++earlier) {
      if (earlier->data != nullptr && overlap(output, *earlier))
        return {Conflict::BetweenOutputs, earlier, &output, true};
    }
    check_inputs(pass, output, addresses_of(output), pass, hazard);
  }
  return hazard;
}

Result refusal_of(const Hazard& hazard) {
  const Port& output = *hazard.output;
  if (hazard.conflict == Conflict::WithinOutput) {
    Extents strides{output.rank, {}};
    std::copy_n(output.strides, output.rank, strides.length);
    return failure(ErrorCode::Overlap, "a destination of shape %s and strides %s overlaps itself", shape_of(output),
                   strides);
  }
  if (hazard.conflict == Conflict::BetweenOutputs) {
    return failure(ErrorCode::Overlap, "two destinations of shape %s overlap each other", shape_of(output));
  }
  return failure(ErrorCode::Overlap,
                 "a destination of shape %s overlaps an input of shape %s, which needs a temporary; use = or assign "
                 "with no window, or write to other memory",
                 shape_of(output), shape_of(*hazard.other));
}

}  // namespace weft::detail::runtime
