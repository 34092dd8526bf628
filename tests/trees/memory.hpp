// The elements of one leaf or destination, against a guard page and amid noise.
#pragma once

#include <optional>

#include "support/guarded_memory.hpp"
#include "support/values.hpp"
#include "tree.hpp"

namespace trees {

class Memory {
 public:
  // The elements are random, from `low` to `high`.
  Memory(const Dims& shape, const Layout& layout, double low, double high, harness::Random& random);

  [[nodiscard]] const weft::detail::Port& port() const { return port_; }
  [[nodiscard]] Values read() const;

  // Whether every byte is as it was made.
  [[nodiscard]] bool is_untouched() const;
  // Gives the elements, and nothing else, their first values again.
  void restore() const;

 private:
  Dims offsets_;  // in bytes, from the start of the block
  std::optional<harness::GuardedMemory> block_;
  std::optional<harness::GuardedMemory> row_addresses_;
  std::vector<std::byte> as_made_;
  weft::detail::Port port_ = {};
};

}  // namespace trees
