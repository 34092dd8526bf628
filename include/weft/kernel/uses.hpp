// What a term asks of its ports: how it uses each, and the further cursors through which it reads them.
#pragma once

#include <weft/plan/bind.hpp>

namespace weft::detail::inline WEFT_ISA {

template <int Ports>
struct PortUses {
  // As in Map.
  constexpr PortUses() {
    for (PortUse& use : at) use = {};
  }

  PortUse at[Ports + 1];

  constexpr const PortUse& operator[](int port) const { return at[port]; }
};

template <class T, int Ports>
consteval PortUses<Ports> uses_in() {
  PortUses<Ports> found;
  Uses uses = {found.at};
  T::note(uses);
  return found;
}

template <class T, int Ports>
WEFT_LOCAL inline constexpr PortUses<Ports> uses_of = uses_in<T, Ports>();

struct NoReads {
  static constexpr int count = 0;
  static constexpr Reads all = {nullptr, 0};
};

// The distinct Reads of a term whose operands begin at the port `First`. As views, they include a plain one for each
// operand that is read both ways.
template <class T, int Ports, int First, bool AsViews>
class ReadsIn {
  struct Found {
    Read reads[Uses::most_reads];
    int count;
  };
  static constexpr Found found = [] {
    Found all = {};
    PortUses<Ports> ports;
    Uses uses = {ports.at, all.reads};
    T::note(uses);
    for (int i = 0, mapped = uses.read_count; AsViews && i < mapped; ++i) {
      if (ports[all.reads[i].operand].access != Access::Shared)
        uses.add(MappedPort{all.reads[i].operand, Map()}.read(false));
    }
    all.count = uses.read_count;
    for (int i = 0; i < all.count; ++i) all.reads[i].operand -= First;
    return all;
  }();

  struct Kept {
    Read at[static_cast<std::size_t>(larger(found.count, 1))];
  };

 public:
  static constexpr int count = found.count;
  WEFT_LOCAL static constexpr Kept list = [] {
    Kept kept = {};
    for (int i = 0; i < count; ++i) kept.at[i] = found.reads[i];
    return kept;
  }();
  WEFT_LOCAL static constexpr Reads all = {list.at, count};

  static consteval int place_of(Read read) {
    read.operand -= First;
    int place = 0;
    while (list.at[place] != read) ++place;
    return place;
  }
};

template <class Node, class Purpose, class T>
using ReadsOf =
    std::conditional_t<(Node::needs.maps > 0),
                       ReadsIn<T, Purpose::unlisted_outputs + Node::needs.ports, Purpose::outputs, false>, NoReads>;

template <class Node, int Outputs>
struct Views : std::type_identity<NoReads> {};
template <class Node, int Outputs>
  requires(Node::needs.maps > 0)
struct Views<Node, Outputs> : std::type_identity<ReadsIn<LikelyTerm<Node>, Node::needs.ports, Outputs, true>> {};

// For a tree whose first ports are so many destinations.
template <class Node, int Outputs>
using ViewsOf = typename Views<Node, Outputs>::type;

}  // namespace weft::detail::inline WEFT_ISA
