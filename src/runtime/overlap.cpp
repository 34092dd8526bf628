#include "overlap.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <weft/eval/runtime.hpp>

#include "ports.hpp"

namespace weft::detail::runtime {
namespace {

// Decides whether a target is a sum of given strides, each taken from 0 to some number of times.
class StrideSums {
 public:
  void add(Index stride, Index most) {
    if (stride == 0 || most == 0) return;
    int k = count_++;
    for (; k > 0 && terms_[k - 1].stride > stride; --k) terms_[k] = terms_[k - 1];
    terms_[k] = {stride, most, 0, 0};
  }

  // True also if the search runs out of patience.
  bool may_reach(Index target) {
    merge();
    Index reach = 0;
    Index divisor = 0;
    for (int k = 0; k < count_; ++k) {
      terms_[k].reach = reach += terms_[k].stride * terms_[k].most;
      terms_[k].divisor = divisor = k == 0 ? 0 : std::gcd(divisor, terms_[k].stride);
    }
    return search(count_ - 1, target);
  }

 private:
  struct Term {
    Index stride;
    Index most;
    Index reach;    // the largest sum of this term and the smaller ones
    Index divisor;  // of the same terms, but for the smallest
  };

  // A term whose stride a smaller one can make up only extends that one.
  void merge() {
    int kept = 0;
    for (int k = 0; k < count_; ++k) {
      const Term term = terms_[k];
      Term* const host = std::find_if(terms_, terms_ + kept, [&term](const Term& smaller) {
        return term.stride % smaller.stride == 0 && term.stride / smaller.stride <= smaller.most + 1;
      });
      if (host == terms_ + kept) {
        terms_[kept++] = term;
      } else {
        host->most += term.stride / host->stride * term.most;
      }
    }
    count_ = kept;
  }

  bool search(int k, Index target) {
    if (k < 0) return target == 0;
    const Term& term = terms_[k];
    if (target < 0 || target > term.reach) return false;
    if (k == 0) return target % term.stride == 0;
    if (target % term.divisor > terms_[0].reach || target % std::gcd(term.divisor, terms_[0].stride) != 0) return false;
    const Index least = std::max<Index>(divide_up(target - terms_[k - 1].reach, term.stride), 0);
    for (Index times = std::min(term.most, target / term.stride); times >= least; --times) {
      if (--patience_ < 0 || search(k - 1, target - times * term.stride)) return true;
    }
    return false;
  }

  Term terms_[2 * max_rank + 1];
  int count_ = 0;
  int patience_ = 1 << 14;
};

// Addresses from `begin` up to `end`.
struct Span {
  Index begin;
  Index end;
};

Span span_of(const Port& port) {
  const auto address = static_cast<Index>(reinterpret_cast<std::uintptr_t>(port.data));
  Span span{address, address + port.bytes};
  for (int k = 0; k < port.rank; ++k) {
    if (port.shape[k] == 0) return {};
    const Index reach = (port.shape[k] - 1) * port.strides[k] * port.bytes;
    (reach < 0 ? span.begin : span.end) += reach;
  }
  return span;
}

bool meet(Span a, Span b) { return a.begin < b.end && b.begin < a.end; }

// Counting up from a's lowest byte and down from b's highest, a shared byte makes the two counts fill the distance.
bool share_a_byte(const Port& a, const Port& b) {
  StrideSums sums;
  sums.add(1, a.bytes + b.bytes - 2);
  for (const Port* port : {&a, &b}) {
    for (int k = 0; k < port->rank; ++k) {
      if (port->shape[k] > 1) sums.add(magnitude(port->strides[k]) * port->bytes, port->shape[k] - 1);
    }
  }
  return sums.may_reach(span_of(b).end - 1 - span_of(a).begin);
}

// Whether each axis steps over all that the later ones cover.
bool is_row_major(const Port& port) {
  Index reach = 0;
  for (int k = port.rank - 1; k >= 0; --k) {
    if (port.shape[k] == 1) continue;
    if (magnitude(port.strides[k]) <= reach) return false;
    reach += (port.shape[k] - 1) * magnitude(port.strides[k]);
  }
  return true;
}

bool overlaps_itself(const Port& port) {
  if (is_row_major(port)) return false;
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

// The first port for which test(port, elementwise) holds, among all memory that a pass reads.
template <class Test>
const Port* find_read(const Pass& pass, bool elementwise, const Test& test) {
  for (const Port& port : inputs_of(pass)) {
    if (port.source == nullptr) {
      if (test(port, elementwise && port.access != Access::Table)) return &port;
    } else if (const Pass* const operand = operand_of(port)) {
      if (port.source->kind == SourceKind::Correlate && test(port.source->taps, false)) return &port.source->taps;
      if (const Port* const found = find_read(*operand, false, test)) return found;
    }
  }
  return nullptr;
}

}  // namespace

Hazard find_hazard(const Pass& pass) {
  Hazard hazard{};
  for (const Port& output : outputs_of(pass)) {
    if (overlaps_itself(output)) return {Sharing::WithinOutput, &output, &output};
    const Span span = span_of(output);
    const auto shares = [&](const Port& other, bool elementwise) {
      if (!meet(span, span_of(other))) return false;
      return !(elementwise && other.data == output.data && same_layout(output, other)) && share_a_byte(output, other);
    };
    for (const Port* earlier = pass.ports; earlier != &output; ++earlier) {
      if (shares(*earlier, false)) return {Sharing::BetweenOutputs, earlier, &output};
    }
    if (const Port* const input = find_read(pass, true, shares)) {
      const bool shifted =
          pass.kernel == nullptr && pass.rank == 1 && input == pass.ports + 1 && same_layout(output, *input);
      hazard = {shifted ? Sharing::ShiftedCopy : Sharing::Input, &output, input};
    }
  }
  return hazard;
}

bool should_bypass_cache(const Pass& pass, const Port& output) {
  Index bytes = Index{output.bytes} * (output.access == Access::Pixels ? output.channels : 1);
  for (int k = 0; k < output.rank; ++k) bytes *= output.shape[k];
  if (bytes < streaming_bytes || output.access == Access::Shared) return false;
  if (routines_for(pass).copies.stream == nullptr) return false;
  const Span span = span_of(output);
  return find_read(pass, true, [span](const Port& input, bool) { return meet(span, span_of(input)); }) == nullptr;
}

}  // namespace weft::detail::runtime
