// Precompiled, for clang-tidy to read a user of weft. These overloads are more constrained than the real ones, so the
// file's expressions are checked without a kernel being planned for each, which would take most of the time.
#include <weft/core/config.hpp>
// After the check of the platform, which must come first.
#include <tuple>
#include <weft/core/result.hpp>

namespace weft::detail {

struct Pass;

inline namespace WEFT_ISA {

template <int Outputs, class Root>
  requires true
bool run_unscheduled(const Root& /*root*/) {
  return false;
}

template <class Purpose, class Node, int Guesses>
  requires true
bool try_variants(Pass& /*pass*/) {
  return false;
}

template <bool Allocates, bool Emits, class... Outs, class... States, class... X>
  requires true
Result scan_to(std::tuple<Outs&...> /*outs*/, std::tuple<States&...> /*states*/, std::tuple<const X&...> /*inputs*/,
               auto& /*function*/) {
  return {};
}

}  // namespace WEFT_ISA
}  // namespace weft::detail

#include <weft/weft.hpp>
