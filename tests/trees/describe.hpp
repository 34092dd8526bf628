// A tree as the library takes it, laid out as eval/describe.hpp does for an expression.
#pragma once

#include <forward_list>
#include <memory>

#include "kernels.hpp"
#include "memory.hpp"

namespace trees {

// One for each node, and null unless that is a leaf.
using Leaves = List<std::unique_ptr<Memory>>;

// It serves one request, since the library writes to it.
class Description {
 public:
  // With no destinations, the root has an output that is the library's or the caller's to supply.
  Description(const Tree& tree, const Leaves& leaves, const Node& root, const List<weft::detail::Port>& destinations);

  [[nodiscard]] weft::detail::Pass& root() const { return *root_; }
  // How many elements the kernel of a node has computed.
  [[nodiscard]] Index computed(Index number) const { return programs_[number].computed; }
  [[nodiscard]] Index sources() const { return std::ranges::distance(sources_) + std::ranges::distance(passes_) - 1; }
  [[nodiscard]] Index operands() const;
  // What an expression's description would take of the stack.
  [[nodiscard]] Index bytes() const;

 private:
  class NodeDescriber;

  weft::detail::Pass& pass_of(const Node& node, Index number, const List<weft::detail::Port>& destinations);
  weft::detail::Port port_of(Index number);

  const Tree& tree_;
  const Leaves& leaves_;
  List<Program> programs_;  // one for each node, so that equal passes have equal params, and one for the root
  List<weft::detail::Param> params_;
  std::forward_list<List<weft::detail::Port>> ports_;
  std::forward_list<weft::detail::Source> sources_;
  std::forward_list<weft::detail::Pass> passes_;
  weft::detail::Pass* root_;
};

}  // namespace trees
