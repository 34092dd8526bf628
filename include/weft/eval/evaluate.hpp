// One assignment, from its root to its result.
#pragma once

#include <weft/eval/before_turns.hpp>
#include <weft/eval/describe.hpp>
#include <weft/eval/on_codes.hpp>
#include <weft/eval/record.hpp>
#include <weft/eval/shared_parts.hpp>
#include <weft/eval/small_stages.hpp>
#include <weft/eval/target.hpp>

namespace weft::detail::inline WEFT_ISA {

// Calls use(pass) with a tree's description, in which costly parts that passes share are stages of their own.
template <class Purpose, class Node>
WEFT_FUSED Result with_description(const Node& node, const auto& use) {
  return with_shared_parts_staged(narrowed_before_turns(node),
                                  [&]<class Staged>(const Staged& staged)
                                      WEFT_FUSED_LAMBDA { return Description<Purpose, Staged>(staged).then(use); });
}

// Runs a tree with sources.
template <int Outputs, class Root>
Result run_tree(const void* root, const Request& request) {
  return with_description<ToDestinations<Outputs>>(*static_cast<const Root*>(root),
                                                   [&](Pass& pass) WEFT_FUSED_LAMBDA { return run(pass, request); });
}

// Only a request that may allocate resizes a Tensor.
template <class... D>
WEFT_FUSED Result evaluate_job(Evaluator evaluate, const void* job, Request& request, D&... destinations) {
  if constexpr ((is_tensor<D> || ...)) {
    if (request.may_allocate && request.window == nullptr)
      return evaluate_resizing(evaluate, job, request, destinations...);
  }
  return evaluate(job, request);
}

// The job is a copy, so that the original need not exist in memory on the short way.
template <class Root, class... D>
WEFT_FUSED Result evaluate_to(const Root& root, Request request, D&... destinations) {
  if constexpr (Root::needs.sources == 0) {
    const RecordOf<Root> record(&root, pass_type<sizeof...(D), Root>);
    return evaluate_job(run_record, static_cast<const Record*>(&record), request, destinations...);
  } else {
    Root copy(root);
    return evaluate_job(run_tree<sizeof...(D), Root>, &copy, request, destinations...);
  }
}

[[gnu::noinline]] inline void run_record_or_raise(const Record& record, auto&... tensors) {
  Request request = {.may_allocate = true};
  raise_unless_ok(evaluate_job(run_record, &record, request, tensors...));
}

template <class Destination, class Source>
WEFT_FUSED Result carry_out(Destination& destination, Source&& source, const Request& request) {
  return with_targets(destination, source, request.window == nullptr, [&](auto&&... each) WEFT_FUSED_LAMBDA {
    if ((each.lacks_quantization || ...)) return no_quantization();
    const Result result =
        with_root([&](auto&& root) WEFT_FUSED_LAMBDA { return evaluate_to(root, request, each.owner...); },
                  static_cast<Source&&>(source), each.written...);
    if (result.ok() && request.writes) (each.settle(), ...);
    return result;
  });
}

// Whether threads would cost more than they save, whatever the expression.
template <class Root>
WEFT_FUSED bool is_too_small_to_share(const Root& root) {
  if constexpr (requires { item<0>(item<0>(root.args).args).shape; }) {
    return item<0>(item<0>(root.args).args).shape.size() <= (Root::needs.costly > 0 ? 1 << 10 : 1 << 13);
  }
  return false;
}

// write(root, owners...) throws any error.
template <class Destination, class Source>
WEFT_FUSED void assign_by(Destination& destination, Source&& source, const auto& write) {
  with_targets(destination, source, true, [&](auto&&... each) WEFT_FUSED_LAMBDA {
    if ((each.lacks_quantization || ...)) raise(no_quantization());
    with_root([&](auto&& root) WEFT_FUSED_LAMBDA { write(root, each.owner...); }, static_cast<Source&&>(source),
              each.written...);
    (each.settle(), ...);
  });
}

struct OnThisThread {
  WEFT_FUSED void operator()(const auto& root, auto&... owners) const {
    if (!run_unscheduled<sizeof...(owners)>(root))
      raise_unless_ok(evaluate_to(root, {.may_allocate = true}, owners...));
  }
};

// One destination, whose quantization, if it has any, is its own; and one tree, with no sources.
template <class Destination, class Source>
concept IsElementWise = !Tuple<Destination> && !Tuple<Source> && NodeOf<Source>::needs.sources == 0 &&
                        !(is_tensor<Destination> && Quantized<typename Destination::value_type>) &&
                        !is_per_channel<std::remove_const_t<Destination>> && !MayKeepCodes<Source, Destination>;

template <class Destination, class Source>
WEFT_FUSED void assign_or_raise(Destination& destination, Source&& source) {
  if constexpr (IsElementWise<Destination, Source>) {
    // As the other branch, but with fewer levels of calls: GCC optimises the whole short way again at each.
    Target<Destination> target(destination, nullptr);
    auto root = root_of(static_cast<Source&&>(source), target.written);
    using Root = decltype(root);
    if (run_dense_into<ToDestinations<1>>(root)) return;
    if constexpr (may_be_plain<Root>) {
      if (run_plain<1>(root)) return;
    }
    const RecordOf<Root> record(&root, pass_type<1, Root>);
    if constexpr (is_tensor<Destination>) {
      run_record_or_raise(record, destination);
    } else {
      run_record_or_raise(record);
    }
  } else {
    assign_by(destination, static_cast<Source&&>(source), OnThisThread());
  }
}

}  // namespace weft::detail::inline WEFT_ISA
