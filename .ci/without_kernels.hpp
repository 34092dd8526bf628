// Precompiled, for clang-tidy to read a user of weft. These overloads are more constrained than the real ones, so the
// file's expressions are checked without a kernel being planned for each, which would take most of the time.
#include <weft/core/config.hpp>
// After the check of the platform, which must come first.
#include <string>
#include <tuple>
#include <weft/runtime/request.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class Destination, class Source>
  requires true
void assign_or_raise(Destination& /*destination*/, Source&& /*source*/) {}

template <int Outputs, class Root>
  requires true
bool run_unscheduled(const Root& /*root*/) {
  return false;
}

template <class Purpose, class Node>
  requires true
bool run_dense(const Node& /*root*/, void* /*total*/ = nullptr, std::ptrdiff_t* /*count*/ = nullptr) {
  return false;
}

template <class Root, class... D>
  requires true
Result evaluate_to(const Root& /*root*/, Request /*request*/, D&... /*destinations*/) {
  return {};
}

template <class Purpose, class Node>
  requires true
Result with_description(const Node& /*node*/, const auto& /*use*/) {
  return {};
}

template <int Outputs, class Root>
  requires true
std::string explanation(const Root& /*root*/, const Unsized* /*outputs*/) {
  return {};
}

template <bool Allocates, bool Emits, class... Outs, class... States, class... X>
  requires true
Result scan_to(std::tuple<Outs&...> /*outs*/, std::tuple<States&...> /*states*/, std::tuple<const X&...> /*inputs*/,
               auto& /*function*/) {
  return {};
}

}  // namespace weft::detail::inline WEFT_ISA

#include <weft/weft.hpp>
