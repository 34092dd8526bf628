// A scan's destinations and inputs: their checks, and how an input that is not in memory gets there.
#pragma once

#include <weft/stream/block.hpp>
#include <weft/stream/scan_job.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class T, int Rank, int Count, int K>
WEFT_FUSED void describe(Strided& elements, const Leaf<T, Rank, Count, K>& leaf) {
  elements.data = reinterpret_cast<std::byte*>(const_cast<T*>(leaf.data));
  elements.rows = nullptr;
  elements.bytes = sizeof(T);
  elements.rank = Rank;
  elements.holds_one_box = false;
  WEFT_UNROLL
  for (int k = 0; k < Rank; ++k) {
    elements.shape[k] = leaf.shape[k];
    elements.strides[k] = leaf.strides[k];
  }
}

// Copies only a failure. A copy of a Result that has just been made waits for all stores before it.
WEFT_FUSED bool passes(const Result& found, Result& error) {
  if (__builtin_expect(found.ok(), true)) return true;
  error = found;
  return false;
}

// The bytes that some elements lie among. Whatever is not plainly right by these goes to the library's checks.
struct Footprint {
  const void* first;
  u64 bytes;
  bool is_known;

  template <class T, int Rank, int Count, int K>
  WEFT_FUSED static Footprint of(const Leaf<T, Rank, Count, K>& leaf) {
    bool ascends = true;
    WEFT_UNROLL
    for (int k = 0; k < Rank; ++k) ascends &= leaf.strides[k] >= 0;
    return {leaf.data, OverlapFinder::span_of(leaf), ascends};
  }
  [[nodiscard]] WEFT_FUSED bool is_apart_from(const Footprint& other) const {
    return is_known && are_apart(bytes_after(first, other.first), bytes, other.bytes);
  }
};

// Whether there are elements, and each is plainly its own: the axes nest, or two are interleaved.
template <class T, int Rank>
WEFT_FUSED bool is_plain_destination(const Leaf<T, Rank>& out) {
  bool nests = true;
  Index inside = 1;
  WEFT_UNROLL
  for (int k = Rank - 1; k >= 0; --k) {
    nests &= out.shape[k] > 0 && out.strides[k] >= inside;
    inside = static_cast<Index>(static_cast<u64>(out.shape[k]) * static_cast<u64>(out.strides[k]));
  }
  if constexpr (Rank == 2)
    return nests || (out.shape.size() > 0 && out.strides[0] == 1 && out.strides[1] >= out.shape[0]);
  return nests;
}
template <class T>
WEFT_FUSED bool is_plain_destination(const PlanarLeaf<T>& out) {
  return out.addresses == nullptr && is_plain_destination(static_cast<const Leaf<T, 2>&>(out));
}

// Whether an element-wise input broadcasts to a destination, and lies apart from it or is it.
template <class Out, int Rank>
struct InputSurvey : Walker {
  const Leaf<Out, Rank>& out;
  bool is_plain = true;

  template <class T, int Axes, int Count, int K>
  WEFT_FUSED void leaf(const Leaf<T, Axes, Count, K>& node) {
    bool is_same = Axes == Rank && sizeof(T) == sizeof(Out) && static_cast<const void*>(node.data) == out.data;
    WEFT_UNROLL
    for (int k = 0; k < Axes; ++k) {
      const bool fits = node.shape[k] == out.shape[Rank - Axes + k];
      is_plain &= fits || (node.shape[k] == 1 && node.rigid_axes == 0);
      is_same &= fits && node.strides[k] == out.strides[Rank - Axes + k];
    }
    is_plain &= is_same || Footprint::of(node).is_apart_from(Footprint::of(out));
  }
  WEFT_FUSED void table(const auto& entries) { is_plain &= Footprint::of(entries).is_apart_from(Footprint::of(out)); }
};

template <class Node, class Out, int Rank>
WEFT_FUSED bool is_plain_input_for(const Leaf<Out, Rank>& out, const Node& node) {
  if constexpr (Node::needs.sources + Node::needs.maps + Node::needs.positions > 0) {
    return false;
  } else {
    Param unused[Node::needs.params + 1];
    InputSurvey<Out, Rank> survey{{unused}, out};
    walk(node, survey);
    return survey.is_plain && survey.fault == nullptr;
  }
}

// An empty window finds the errors of an assignment, and writes nothing. `=` would get around an Overlap with a copy.
template <class Out, class X>
[[gnu::noinline]] Result check_as_assignment(Out out, X x, bool& needs_copy) {
  const Window nothing(Shape<rank_v<const Out&>>{});
  const Result result = carry_out(out, cast<bool>(x), {.window = &nothing, .takes_scratch = false});
  needs_copy = needs_copy && result.code() == ErrorCode::Overlap && validate(out, cast<bool>(x)).ok();
  return result;
}

template <class... Out>
[[gnu::noinline]] Result check_destinations(Out... outs) {
  return validate(tie(outs...), tuple((static_cast<void>(outs), false)...));
}

// An integer whose types alone do not bound it to 64 bits. An index takes its length from the destination.
template <class X, int Rank>
[[gnu::noinline]] Result check_fits_64_bits(X x, Shape<Rank> shape) {
  static constexpr bool always = true;
  const auto node = [&] {
    if constexpr (NodeOf<const X&>::needs.positions == 0) {
      return node_of(x);
    } else {
      return node_of(select(View<const bool, Rank>(&always, shape, Strides<Rank>()), x, constant<0>));
    }
  }();
  return Description<ToTile, std::remove_const_t<decltype(node)>>(node).then([](Pass& pass) {
    const Result result = run(pass, {.writes = false});
    if (!result.ok() || within(pass.range, values_of<i64>)) return result;
    return failure(ErrorCode::TooWide, "a scanned integer may not fit 64 bits; cast it to a narrower type");
  });
}

// Elements in memory that are their own values.
template <class X>
concept ScannedInPlace = Stored<X> && requires { typename NodeOf<const X&>::Stored; };

// The element type in which a scan hands x to its function: the destination's, if that holds a computed x.
template <class X, class Out>
consteval auto scanned_type() {
  if constexpr (ScannedInPlace<X>) {
    return typename X::value_type{};
  } else if constexpr (std::same_as<ValueOfOperand<const X&>, Whole>) {
    using T = WidestTerm<NodeOf<const X&>>;
    if constexpr (std::integral<Out> && within(T::range, range_of_type<Out>)) {
      return Out{};
    } else {
      return std::conditional_t<std::same_as<LaneFor<T>, Big>, i64, LaneFor<T>>{};
    }
  } else {
    return value_type_t<const X&>{};
  }
}

// One input, which ends up in memory: where it lies, in the first destination, in a copy, or a box at a time on the
// stack. With `Alone`, nothing else reads that destination.
template <class X, class Out, bool Alone, bool Allocates>
class ScanInput {
  static constexpr int rank = rank_v<const Out&>;
  using Node = NodeOf<const X&>;
  static_assert(Node::needs.rank <= rank, "weft: a scan's input has a higher rank than its destination");

 public:
  using Value = decltype(scanned_type<X, typename Out::value_type>());
  static constexpr bool goes_through_destination =
      Alone && Stored<Out> && std::same_as<Value, typename Out::value_type>;
  static constexpr bool may_be_staged = !ScannedInPlace<X> && !goes_through_destination;
  static constexpr Index most_staged = 8192 / larger<Index>(sizeof(Value), 4);

  WEFT_FUSED explicit ScanInput(const X& x) : x_(x) {}

  // Writes nothing that the user can see.
  template <class... Outs>
  WEFT_FUSED Result check(bool destinations_are_plain, const Out& out, const Outs&... others) {
    is_plain_ = destinations_are_plain && (is_plain_input_for(leaf_of(out), node_of(x_)) && ... &&
                                           is_plain_input_for(leaf_of(others), node_of(x_)));
    if constexpr (std::same_as<ValueOfOperand<const X&>, Whole>) {
      if constexpr (std::same_as<LaneFor<WidestTerm<Node>>, Big>) {
        if (const Result result = check_fits_64_bits(expression(node_of(x_)), out.shape()); !result.ok()) return result;
      }
    }
    if constexpr (goes_through_destination) return {};
    // Boxes would each compute a whole stage again.
    bool copies = Allocates && may_be_staged && Node::needs.sources > 0 && out.shape().size() > most_staged;
    Result error;
    const auto suits = [&](const auto& each) WEFT_FUSED_LAMBDA {
      bool needs_copy = Allocates;
      const bool is_right = passes(check_as_assignment(each, expression(node_of(x_)), needs_copy), error);
      copies |= needs_copy;
      return is_right || needs_copy;
    };
    if (!is_plain_ && !(suits(out) && ... && suits(others))) return error;
    if constexpr (Allocates && !goes_through_destination) {
      if (copies) copy_ = copy_of(expression(node_of(x_)), out.shape());
    }
    return {};
  }

  // For a lone input this may be the scan's first write, and its last check.
  WEFT_FUSED Result place(Strided& elements, const Out& out, bool is_apart_from_states) {
    if constexpr (ScannedInPlace<X>) {
      if (goes_through_destination ? is_plain_ && is_apart_from_states : copy_.data() == nullptr) {
        describe(elements, broadcast(leaf_of(view(x_)), out.shape()));
        return {};
      }
    }
    if constexpr (goes_through_destination) {
      describe(elements, leaf_of(out));
      if constexpr (ScannedInPlace<X>) {
        return store_apart(out, view(x_));
      } else {
        return store(out, x_);
      }
    } else if (copy_.data() != nullptr) {
      describe(elements, leaf_of(copy_));
    } else if constexpr (may_be_staged) {
      const View<Value, rank> whole(reinterpret_cast<Value*>(staged_), out.shape(), dense_strides(out.shape()));
      describe(elements, leaf_of(whole));
      elements.holds_one_box = out.shape().size() > most_staged;
      if (!elements.holds_one_box) return try_store(x_, whole);
    }
    return {};
  }

  WEFT_FUSED Result stage(const Strided& elements, const Shape<rank>& shape, const ScanBox& box) {
    if constexpr (may_be_staged) {
      if (elements.holds_one_box) return stage_apart(expression(node_of(x_)), shape, box, staged_);
    }
    return {};
  }

 private:
  template <class T, int Axes>
  WEFT_FUSED static Leaf<T, rank> broadcast(const Leaf<T, Axes>& leaf, const Shape<rank>& shape) {
    Strides<rank> strides;
    WEFT_UNROLL
    for (int k = 0; k < Axes; ++k) strides[rank - Axes + k] = leaf.shape[k] == 1 ? 0 : leaf.strides[k];
    return {leaf.data, shape, strides};
  }

  WEFT_FUSED static Result store(const Out& out, const auto& x) {
    if constexpr (Allocates) {
      assign(out, x);
      return {};
    } else {
      return try_store(x, out);
    }
  }
  [[gnu::noinline]] static Result store_apart(Out out, auto x) { return store(out, x); }

  [[gnu::noinline]] static Tensor<Value, rank> copy_of(auto x, Shape<rank> shape) {
    Tensor<Value, rank> copy(shape);
    assign(view(copy), x);
    return copy;
  }

  [[gnu::noinline]] static Result stage_apart(auto x, Shape<rank> shape, ScanBox box, std::byte* to) {
    const View<Value, rank> shape_only(nullptr, shape, dense_strides(shape));
    return with_description<ToDestinations<1>>(root_of(x, shape_only),
                                               [&](Pass& pass) { return stage_box(pass, box, to, sizeof(Value)); });
  }

  const X& x_;
  bool is_plain_ = false;
  Tensor<Value, rank> copy_;
  alignas(may_be_staged ? 64 : 1) std::byte staged_[may_be_staged ? most_staged * sizeof(Value) : 1];
};

// What planes() returns.
template <class T>
concept SeparateRows = Expression<T> && requires(const T& out) { out.rows(); };
template <class T>
concept ScanDestination = Stored<T> || SeparateRows<T>;

// A destination as a View or planes.
template <class Out>
struct ScanOutput {
  WEFT_FUSED static auto rows_of(Out& out) {
    if constexpr (SeparateRows<Out>) {
      return out;
    } else {
      return view(out);
    }
  }
  WEFT_FUSED explicit ScanOutput(Out& out) : written(rows_of(out)) {}
  template <bool Allocates>
  WEFT_FUSED Result take_shape(bool /*has_full_rank*/, const auto& /*find_shape*/) {
    return {};
  }
  WEFT_FUSED void settle() {}

  decltype(rows_of(std::declval<Out&>())) written;
};

// As under `=`, a Tensor that was never given a size takes that of the inputs.
template <class T, int Rank>
struct ScanOutput<Tensor<T, Rank>> {
  WEFT_FUSED explicit ScanOutput(Tensor<T, Rank>& out) : written(view(out)), owner(out) {}

  template <bool Allocates>
  WEFT_FUSED Result take_shape(bool has_full_rank, const auto& find_shape) {
    if (!TensorAccess::follows_results(owner) || (TensorAccess::sized(owner) && !has_full_rank)) return {};
    Shape<Rank> shape;
    if (const Result result = find_shape(shape); !result.ok()) return result;
    if (shape == owner.shape()) return {};
    if constexpr (Allocates) {
      resized = Tensor<T, Rank>(shape, ViewAccess::quantization(written));
      written.rebind(resized);
      return {};
    } else {
      return failure(ErrorCode::ShapeMismatch, "try_scan cannot resize a Tensor from the shape %s to %s",
                     extents_of(owner.shape()), extents_of(shape));
    }
  }
  WEFT_FUSED void settle() {
    if (TensorAccess::sized(resized)) TensorAccess::take_elements(owner, resized);
  }

  View<T, Rank> written;
  Tensor<T, Rank>& owner;
  Tensor<T, Rank> resized;
};

}  // namespace weft::detail::inline WEFT_ISA
