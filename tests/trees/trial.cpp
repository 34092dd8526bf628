#include "trial.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <weft/runtime/request.hpp>

#include "describe.hpp"
#include "reference.hpp"
#include "stack.hpp"

namespace trees {
namespace {

using weft::Result;
using weft::Window;
using weft::detail::Request;
using Ports = List<weft::detail::Port>;

struct Fault {
  std::string text;
};

void require(bool holds, const char* otherwise) {
  if (!holds) throw Fault{otherwise};
}
void require_ok(const Result& result) {
  if (!result.ok()) throw Fault{"refused: " + result.message()};
}

void compare(const char* what, const Array& expected, const Values& found, double tolerance = 0) {
  const auto is_wrong = [&](Index i) { return !(std::abs(found[i] - expected.values[i]) <= tolerance); };
  Index wrong = 0;
  for (Index i = 0; i < found.count(); ++i) wrong += is_wrong(i) ? 1 : 0;
  if (wrong == 0) return;
  Index first = 0;
  while (!is_wrong(first)) ++first;
  Dims place = dense_strides(expected.shape);
  for (Index k = 0; k < place.count(); ++k) place[k] = first / place[k] % expected.shape[k];
  char values[80];
  std::snprintf(values, sizeof values, " is %.17g, not %.17g", found[first], expected.values[first]);
  throw Fault{std::to_string(wrong) + " wrong in " + what + ": " + text_of(place) + values};
}

Window window_of(const List<Span>& spans) {
  const auto of_rank = [&]<int... K>(std::integer_sequence<int, K...>) {
    return Window(weft::range(spans[K].begin, spans[K].end)...);
  };
  return [&]<int... K>(std::integer_sequence<int, K...>) {
    std::optional<Window> window;
    ((spans.count() == K + 1 ? void(window = of_rank(std::make_integer_sequence<int, K + 1>())) : void()), ...);
    return *window;
  }(std::make_integer_sequence<int, weft::max_rank>());
}

// The last part first, so that none can rely on those before it.
void run_backward(void* /*self*/, int count, void (*task)(void*, int), void* context) {
  while (count > 0) task(context, --count);
}

void point_at_memory(void* memory, weft::detail::Port& port) {
  const weft::detail::Port& made = static_cast<Memory*>(memory)->port();
  require(std::equal(made.shape, made.shape + made.rank, port.shape), "the tensor is given another shape");
  port.data = made.data;
  std::copy_n(made.strides, made.rank, port.strides);
}

class Trial {
 public:
  Trial(const Tree& tree, Index number)
      : tree_(tree), root_(tree.nodes.back()), random_(static_cast<std::uint64_t>(number)) {}

  void run() {
    for (const Node& node : tree_.nodes) add_reference(node);
    tree_.destinations.empty() ? check_reduction() : check_assignment();
    for (const auto& leaf : leaves_) require(leaf == nullptr || leaf->is_untouched(), "an operand is written to");
  }

 private:
  void add_reference(const Node& node) {
    if (const Leaf* const leaf = std::get_if<Leaf>(&node.settings)) {
      leaves_.push_back(std::make_unique<Memory>(node.shape, leaf->layout, leaf->low, leaf->high, random_));
      arrays_.push_back({node.shape, leaves_.back()->read()});
      return;
    }
    leaves_.emplace_back();
    arrays_.push_back(evaluate(node, arrays_));
    const Resize* const resize = std::get_if<Resize>(&node.settings);
    if (resize != nullptr && resize->interpolation != Interpolation::Nearest) adopt_blend(node, 0);
    if (const Sample* const sample = std::get_if<Sample>(&node.settings))
      adopt_blend(node, sample->border == Border::Constant ? 4 : 0);
  }

  // The manual bounds a blend's error, and promises the same bits wherever it is read. So it is run alone, and its
  // values, if they are near enough, stand for the reference's.
  void adopt_blend(const Node& node, double largest) {
    const LaneType lane = is_integer(node.lane) ? LaneType::S64 : node.lane;
    const Memory out(node.shape, {lane, dense_strides(node.shape), {}}, 0, 0, random_);
    const Node copy = {Elementwise{Operation::Add, 1, 1, false}, {arrays_.count() - 1}, node.shape, node.lane};
    require_ok(weft::detail::run(Description(tree_, leaves_, copy, {out.port()}).root(), {.may_allocate = true}));
    const Values& blended = arrays_[node.operands[0]].values;
    for (const double value : blended) largest = std::max(largest, std::abs(value));
    const double tolerance = is_integer(lane) ? 1 : largest * (lane == LaneType::F32 ? 1e-6 : 1e-12);
    Values found = out.read();
    if (is_integer(lane)) {
      // A cubic that overshoots may be held back by the range of its operand's type.
      const auto [least, most] = std::ranges::minmax(blended);
      for (Index i = 0; i < found.count(); ++i) {
        double& exact = arrays_.back().values[i];
        exact = exact > most    ? std::clamp(found[i], most, exact)
                : exact < least ? std::clamp(found[i], exact, least)
                                : exact;
      }
    }
    compare("a blend", arrays_.back(), found, tolerance);
    arrays_.back().values = std::move(found);
  }

  [[nodiscard]] Description described(const Ports& destinations = {}) const {
    return {tree_, leaves_, root_, destinations};
  }

  // The scratch that a job asks for. Without it, a large one would take too long.
  [[nodiscard]] std::size_t scratch_bytes(const Ports& destinations) const {
    std::size_t bytes = 0;
    const Result result = weft::detail::find_scratch_bytes(described(destinations).root(), nullptr, bytes);
    return result.ok() ? bytes : 0;
  }

  // A form that takes no Scratch is refused a stage that must be whole, if the stack cannot hold that.
  [[nodiscard]] Result allocating_if_needed(const auto& attempt) const {
    const Result result = attempt(tree_.may_allocate);
    return !result.ok() && result.message().find("may not allocate") != std::string::npos ? attempt(true) : result;
  }

  void check_reduction() {
    const Array& values = arrays_.back();
    if (tree_.form == Form::Histogram) return check_histogram(values.values);
    weft::detail::Number found = {};
    require_ok(allocating_if_needed([&](bool may_allocate) {
      const Description description = described();
      if (tree_.form != Form::IntegerSum)
        return weft::detail::reduce(description.root(), tree_.reduction, may_allocate, found);
      weft::detail::Port& total = description.root().ports[0];
      total.data = reinterpret_cast<std::byte*>(&found.integer);
      total.bytes = sizeof found.integer;
      total.lane = LaneType::Wide;
      total.access = weft::detail::Access::Total;
      return weft::detail::run(description.root(), {.may_allocate = may_allocate, .takes_scratch = false});
    }));
    const bool is_real =
        tree_.reduction == Reduction::Mean || (!is_integer(root_.lane) && tree_.reduction != Reduction::ArgMax);
    compare("the result", {{1}, {reduce_all(tree_.reduction, root_.lane, values.values)}},
            {is_real ? found.real : static_cast<double>(found.integer)});
  }

  void check_histogram(const Values& values) const {
    Array expected = {{tree_.bins}, Values::of(tree_.bins)};
    for (const double value : values) {
      if (value >= 0 && value < static_cast<double>(tree_.bins)) ++expected.values[static_cast<Index>(value)];
    }
    auto totals = List<std::uint64_t>::of(tree_.bins);
    require_ok(weft::detail::count_values(described().root(), totals.data(), tree_.bins, ~std::uint64_t{0}));
    compare("the counts", expected, Values(totals.begin(), totals.end()));
  }

  // The window's shape, and the index in the whole of each of its elements.
  [[nodiscard]] std::pair<Dims, Dims> elements_of_window() const {
    const Dims strides = dense_strides(tree_.shape);
    Dims shape;
    Index first = 0;
    for (const Span& span : tree_.window) {
      first += span.begin * strides[shape.count()];
      shape.push_back(span.end - span.begin);
    }
    return {shape, offsets_of(shape, strides, first)};
  }

  // Where a destination's elements lie among those of its memory.
  [[nodiscard]] Values as_seen_by(const Destination& destination, Values values) const {
    if (destination.flipped_axis < 0) return values;
    return evaluate({Flip{destination.flipped_axis}, {0}, tree_.shape, {}}, {{tree_.shape, std::move(values)}}).values;
  }

  [[nodiscard]] Array expected_in(const Destination& destination, const Memory& memory) const {
    Array all = broadcast(arrays_.back(), tree_.shape);
    narrow(destination.layout.lane, all.values.data(), all.values.count());
    if (tree_.window.empty()) return all;
    const auto [shape, inside] = elements_of_window();
    Array written = {tree_.shape, as_seen_by(destination, memory.read())};
    for (Index i = 0; i < inside.count(); ++i) written.values[inside[i]] = all.values[inside[i]];
    return written;
  }

  // Unless it is the very same elements as an operand of the root alone, it needs a temporary.
  [[nodiscard]] bool may_overlap(const Destination& destination) const {
    return destination.flipped_axis >= 0 ||
           std::any_of(tree_.nodes.begin(), tree_.nodes.end() - 1, [&](const Node& node) {
             return std::ranges::count(node.operands, destination.shared_leaf) > 0;
           });
  }

  void check_assignment() {
    Leaves owned;
    List<Memory*> memories;
    Ports ports;
    List<Array> expected;
    for (const Destination& destination : tree_.destinations) {
      if (destination.shared_leaf < 0)
        owned.push_back(std::make_unique<Memory>(tree_.shape, destination.layout, 1, 100, random_));
      memories.push_back((destination.shared_leaf < 0 ? owned.back() : leaves_[destination.shared_leaf]).get());
      weft::detail::Port& port = ports.emplace_back(memories.back()->port());
      std::ranges::copy(tree_.shape, port.shape);
      if (const Index k = destination.flipped_axis; k >= 0) {
        port.data += (port.shape[k] - 1) * port.strides[k] * port.bytes;
        port.strides[k] = -port.strides[k];
      }
      expected.push_back(expected_in(destination, *memories.back()));
    }
    const Result result = assign(ports, *memories[0]);
    const bool has_temporary = tree_.may_allocate && tree_.window.empty();
    if (result.code() != weft::ErrorCode::Overlap || has_temporary || !may_overlap(tree_.destinations[0])) {
      require_ok(result);
      for (Index i = 0; i < ports.count(); ++i) {
        compare("a destination", expected[i], as_seen_by(tree_.destinations[i], memories[i]->read()));
        memories[i]->restore();
      }
    }
    for (const Memory* memory : memories) require(memory->is_untouched(), "a stray write near a destination");
  }

  Result assign(const Ports& destinations, Memory& first) {
    const weft::detail::Executor executor =
        tree_.form == Form::Executor ? weft::detail::executor_of(run_backward, nullptr) : weft::detail::pool_executor();
    const weft::detail::Unsized unsized = {&first, point_at_memory, &first};
    Request request = {.may_allocate = tree_.may_allocate};
    if (tree_.form == Form::Parallel || tree_.form == Form::Executor) request.executor = &executor;
    Ports ports = destinations;
    if (tree_.form == Form::Unsized) {
      request.unsized = &unsized;
      ports[0].data = nullptr;
      std::ranges::fill(ports[0].shape, 0);
    }
    if (tree_.form == Form::Bands) {
      return allocating_if_needed([&](bool may_allocate) {
        return store_bands(ports[0], {.may_allocate = may_allocate, .takes_scratch = false});
      });
    }
    std::optional<harness::GuardedMemory> scratch;
    if (!request.may_allocate) {
      const std::size_t bytes = scratch_bytes(ports);
      if (tree_.lends_scratch || bytes > 0) {
        request.scratch_bytes = bytes + static_cast<std::size_t>(random_.one_in(2) ? 0 : random_.between(0, 5000));
        request.scratch = scratch.emplace(request.scratch_bytes, harness::Guard::After).data();
      }
    }
    if (tree_.window.empty()) return submit(ports, request);
    for (const Index part : Dims{3, 0, 4, 2, 1}) {
      if (part >= tree_.parts) continue;
      const Window window = window_of(tree_.window).split(part, tree_.parts);
      request.window = &window;
      Result result = submit(ports, request);
      // A window may need more than the whole does, and then says how much.
      if (std::size_t bytes = 0;
          std::sscanf(result.message().c_str(), "try_assign needs a Scratch of %zu", &bytes) == 1) {
        request.scratch = scratch.emplace(request.scratch_bytes = bytes, harness::Guard::After).data();
        result = submit(ports, request);
      }
      if (!result.ok()) return result;
    }
    return {};
  }

  // Those of each row must come in order, and once.
  Result store_bands(const weft::detail::Port& to, const Request& request) {
    const Dims dense = dense_strides(tree_.shape);
    Dims next = Dims::of(dense[0] * tree_.shape[0] / std::max<Index>(tree_.shape.back(), 1));
    const auto take = [&](const weft::detail::Band& band) {
      const Dims shape(band.shape, band.shape + to.rank);
      const auto offsets = [&](const Index* strides) {
        return offsets_of(shape, Dims(strides, strides + to.rank),
                          std::inner_product(strides, strides + to.rank, band.begin, Index{0}));
      };
      const Dims from = offsets_of(shape, Dims(band.strides, band.strides + to.rank), 0);
      const Dims places = offsets(dense.data());
      const Dims written = offsets(to.strides);
      for (Index i = 0; i < from.count(); ++i) {
        require(next[places[i] / tree_.shape.back()]++ == places[i] % tree_.shape.back(), "a band is out of order");
        std::memcpy(to.data + written[i] * to.bytes, band.data + from[i], to.bytes);
      }
    };
    weft::detail::Port shape_only = to;
    shape_only.data = nullptr;
    const auto call = [](const void* self, const weft::detail::Band& band) {
      (*static_cast<decltype(&take)>(self))(band);
    };
    return weft::detail::hand_over_bands(described({shape_only}).root(), request, call, &take);
  }

  [[nodiscard]] Result run_within_limits(const Description& description, const Request& request) const {
    Result result;
    const auto run = [&] { result = weft::detail::run(description.root(), request); };
    if (measures_stack && !request.may_allocate && description.sources() <= 16) {
      const Index bytes = stack_taken_by(run) + description.bytes();
      const Index for_operands = description.operands() > 12 ? description.operands() << 10 : 0;
      if (bytes > (96 << 10) + for_operands) throw Fault{"it takes " + std::to_string(bytes) + " bytes of stack"};
    } else {
      run();
    }
    // Threads and windows each compute their own halos, and a job that may not allocate repeats what costs little.
    if (!request.may_allocate || request.executor != nullptr) return result;
    for (Index number = 0; number < tree_.nodes.count(); ++number) {
      if (description.computed(number) > 2 * arrays_[number].values.count())
        throw Fault{"node " + std::to_string(number) + " is computed more than twice"};
    }
    return result;
  }

  // Now and then it asks first, as validate() and explain() do, and the answers must agree.
  Result submit(const Ports& destinations, const Request& request) {
    if (!random_.one_in(16)) return run_within_limits(described(destinations), request);
    Request question = request;
    question.writes = false;
    const Result predicted = weft::detail::run(described(destinations).root(), question);
    std::string text;
    if (request.window == nullptr) {
      const Result explained = weft::detail::explain_schedule(described(destinations).root(), request, text);
      require(explained.code() == predicted.code() && text.empty() != explained.ok(),
              "explain disagrees with validate");
    }
    const Result result = weft::detail::run(described(destinations).root(), request);
    require(result.code() == predicted.code(), "validate disagrees with the assignment");
    return result;
  }

  const Tree& tree_;
  const Node& root_;
  harness::Random random_;
  Leaves leaves_;
  List<Array> arrays_;
};

}  // namespace

std::string find_fault(const Tree& tree, Index number) {
  try {
    Trial(tree, number).run();
    return {};
  } catch (const Fault& fault) {
    return fault.text;
  }
}

}  // namespace trees
