// One assignment, from its root to its result.
#pragma once

#include <weft/eval/dense.hpp>
#include <weft/eval/destination.hpp>
#include <weft/eval/prepare.hpp>

namespace weft::detail::inline WEFT_ISA {

// A destination that is to take the result's shape, or nothing.
struct Unsized {
  void* tensor = nullptr;
  // Allocates for the port's shape, and points the port there.
  void (*allocate)(void* tensor, Port& port) = nullptr;
};

template <class T, int Rank>
void allocate_for(void* tensor, Port& port) {
  Shape<Rank> shape;
  for (int k = 0; k < Rank; ++k) shape[k] = port.shape[k];
  auto& sized = *static_cast<Tensor<T, Rank>*>(tensor) = Tensor<T, Rank>(shape);
  port.data = reinterpret_cast<std::byte*>(sized.data());
  for (int k = 0; k < Rank; ++k) port.strides[k] = sized.strides()[k];
}

template <class D>
WEFT_FUSED Unsized unsized(D& /*destination*/) {
  return {};
}
template <class T, int Rank>
WEFT_FUSED Unsized unsized(Tensor<T, Rank>& tensor) {
  return TensorAccess::sized(tensor) ? Unsized{} : Unsized{&tensor, allocate_for<T, Rank>};
}

// Gives unsized outputs the shape of a sized one, or else of the inputs. Then measures the pass.
[[gnu::noinline]] inline Result measure_growing(Pass& pass, const Unsized* outputs, bool& grows) {
  int sized = -1;
  for (int i = 0; i < pass.outputs; ++i) {
    if (outputs[i].tensor == nullptr) sized = i;
    grows = grows || outputs[i].tensor != nullptr;
  }
  if (!grows) return measure(pass);
  Pass inputs = pass;
  inputs.ports += pass.outputs;
  inputs.outputs = 0;
  if (Result result = measure(inputs); !result.ok()) return result;
  for (int i = 0; i < pass.outputs; ++i) {
    if (outputs[i].tensor == nullptr) continue;
    for (int k = 0; k < pass.rank; ++k)
      pass.ports[i].shape[k] = sized < 0 ? inputs.shape.length[k] : pass.ports[sized].shape[k];
  }
  return measure(pass);
}

[[gnu::noinline]] inline Result run_growing(Pass& pass, const Request& request, const Unsized* outputs) {
  if (!request.writes) return {};
  for (int i = 0; i < pass.outputs; ++i) {
    if (outputs[i].tensor != nullptr) outputs[i].allocate(outputs[i].tensor, pass.ports[i]);
  }
  return run(pass, request);
}

// An assignment that is ready to run, if `result` is ok.
template <class Root, int Outputs>
struct Assignment {
  using Purpose = ToDestinations<Outputs>;

  WEFT_FUSED Assignment(const Root& root, const Unsized* outputs) : result(describe<Purpose>(root, pass, arena)) {
    if (result.ok()) result = measure_growing(pass, outputs, grows);
    if (result.ok()) result = choose_kernel<Purpose, Root>(pass, choice);
  }

  ArenaFor<Root> arena;
  Pass pass;
  Choice choice;
  bool grows = false;
  Result result;
};

template <int Outputs, class Root>
[[gnu::noinline]] Result evaluate(const Root& root, const Request& request, const Unsized* outputs) {
  Assignment<Root, Outputs> assignment(root, outputs);
  if (!assignment.result.ok()) return assignment.result;
  return assignment.grows ? run_growing(assignment.pass, request, outputs) : run(assignment.pass, request);
}

// Only a request that may allocate sizes a Tensor.
template <class Root, class... D>
WEFT_FUSED Result evaluate_to(const Root& root, const Request& request, D&... destinations) {
  const Unsized outputs[] = {(request.may_allocate ? unsized(destinations) : Unsized{})...};
  // A copy, so that the original need not exist in memory on the short way.
  return evaluate<sizeof...(D)>(Root(root), request, outputs);
}

// Calls function(destinations...) for one destination or a tuple of them.
template <class Destination>
WEFT_FUSED decltype(auto) with_destinations(Destination& destination, const auto& function) {
  if constexpr (Tuple<Destination>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
      return function(std::get<I>(destination)...);
    }(std::make_index_sequence<std::tuple_size_v<std::remove_const_t<Destination>>>());
  } else {
    return function(destination);
  }
}

template <class Destination, class Source>
WEFT_FUSED Result carry_out(Destination& destination, Source&& source, const Request& request) {
  return with_destinations(destination, [&](auto&... each) WEFT_FUSED_LAMBDA {
    return evaluate_to(root_of(static_cast<Source&&>(source), each...), request, each...);
  });
}

template <class Destination, class Source>
WEFT_FUSED void assign_or_raise(Destination& destination, Source&& source) {
  with_destinations(destination, [&](auto&... each) WEFT_FUSED_LAMBDA {
    auto root = root_of(static_cast<Source&&>(source), each...);
    if (run_dense<ToDestinations<sizeof...(each)>>(root)) return;
    raise_unless_ok(evaluate_to(root, {true, true, nullptr, nullptr}, each...));
  });
}

}  // namespace weft::detail::inline WEFT_ISA
