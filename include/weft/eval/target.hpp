// What an assignment does to a destination beside writing it: a Tensor takes the shape and the quantization of a
// result, if it was given none. It does so only once the assignment has succeeded.
#pragma once

#include <weft/expr/let.hpp>
#include <weft/runtime/request.hpp>

namespace weft::detail::inline WEFT_ISA {

// `written` is what the tree stores to. Most destinations are just that.
template <class D>
struct Target {
  static constexpr bool lacks_quantization = false;

  WEFT_FUSED Target(D& destination, const Quantization* /*offered*/) : written(destination), owner(destination) {}
  WEFT_FUSED void settle() const {}

  D& written;
  D& owner;
};

template <class T, int Rank>
struct Target<Tensor<T, Rank>> {
  WEFT_FUSED Target(Tensor<T, Rank>& tensor, const Quantization* offered)
      : written(TensorAccess::as_destination(tensor)), owner(tensor) {
    if constexpr (Quantized<T>) {
      const QuantizationOrigin origin = TensorAccess::quantization_origin(tensor);
      takes_quantization = offered != nullptr && origin != QuantizationOrigin::Given;
      lacks_quantization = offered == nullptr && origin == QuantizationOrigin::Missing;
      if (takes_quantization) ViewAccess::set_quantization(written, *offered);
    }
  }
  WEFT_FUSED void settle() const {
    if constexpr (Quantized<T>) {
      if (takes_quantization) TensorAccess::take_quantization(owner, written.quantization());
    }
  }

  View<T, Rank> written;
  Tensor<T, Rank>& owner;
  bool takes_quantization = false;
  bool lacks_quantization = false;
};

[[gnu::cold]] inline Result no_quantization() {
  return failure(ErrorCode::BadQuantization,
                 "a quantized Tensor has no Quantization for this result; write eval<Q>(x, Quantization{scale, "
                 "zero_point}), or make it as Tensor<Q>(shape, Quantization{scale, zero_point})");
}

// For destination I. Only a tensor or view of its own type offers a quantization, and only for all its elements.
template <std::size_t I, class D, class Source>
WEFT_FUSED Target<D> target_of(D& destination, const Source& source, bool whole) {
  if constexpr (Tuple<Source>) {
    if constexpr (I < std::tuple_size_v<Source>) return target_of<0>(destination, std::get<I>(source), whole);
  } else if constexpr (is_tensor<D> && Stored<Source>) {
    if constexpr (Quantized<typename D::value_type> &&
                  std::same_as<typename D::value_type, typename Source::value_type>) {
      const Quantization offered = source.quantization();
      return {destination, whole ? &offered : nullptr};
    }
  }
  return {destination, nullptr};
}

// Calls function(targets...) for one destination or a tuple of them. `whole` is false under a window.
template <class Destination, class Source>
WEFT_FUSED decltype(auto) with_targets(Destination& destination, const Source& source, bool whole,
                                       const auto& function) {
  if constexpr (Tuple<Destination>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
      return function(target_of<I>(std::get<I>(destination), source, whole)...);
    }(std::make_index_sequence<std::tuple_size_v<std::remove_const_t<Destination>>>());
  } else if constexpr (is_tensor<Destination> && Stored<Source>) {
    return function(target_of<0>(destination, source, whole));
  } else {
    return function(Target<Destination>(destination, nullptr));
  }
}

template <class T, int Rank>
void allocate_for(void* tensor, Port& port) {
  if (port.data != nullptr) return;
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
  return TensorAccess::follows_results(tensor) ? Unsized{&tensor, allocate_for<T, Rank>, &tensor} : Unsized{};
}

// The elements of a new shape. The old ones stay meanwhile, since the expression may read them.
template <class D>
struct NewElements {
  WEFT_FUSED Unsized wanted_by(D& /*destination*/) { return {}; }
  WEFT_FUSED void give_to(D& /*destination*/) {}
};
template <class T, int Rank>
struct NewElements<Tensor<T, Rank>> {
  WEFT_FUSED Unsized wanted_by(Tensor<T, Rank>& tensor) {
    Unsized wanted = unsized(tensor);
    if (wanted.tensor != nullptr) wanted.tensor = &elements;
    return wanted;
  }
  WEFT_FUSED void give_to(Tensor<T, Rank>& tensor) {
    if (elements.data() != nullptr) TensorAccess::take_elements(tensor, elements);
  }

  Tensor<T, Rank> elements;
};

using Evaluator = Result (*)(const void* root, const Request& request);

// evaluate(root, request), with leave to resize. It is compiled for each kind of destination, and not for each root.
template <class... D>
[[gnu::noinline]] Result evaluate_resizing(Evaluator evaluate, const void* root, Request& request, D&... destinations) {
  return [&](NewElements<D>&&... each) WEFT_FUSED_LAMBDA {
    const Unsized outputs[] = {each.wanted_by(destinations)...};
    request.unsized = outputs;
    const Result result = evaluate(root, request);
    request.unsized = nullptr;
    if (result.ok()) (each.give_to(destinations), ...);
    return result;
  }(NewElements<D>()...);
}

}  // namespace weft::detail::inline WEFT_ISA
