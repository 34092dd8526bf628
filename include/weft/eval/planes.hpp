// Rows that each have an address of their own, as audio hosts give them.
#pragma once

#include <cstdint>
#include <weft/eval/walk.hpp>
#include <weft/plan/bind.hpp>
#include <weft/tensor/borrow.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// Evenly spaced rows, as one or two always are, are memory like any other.
template <class T>
struct PlanarLeaf : Leaf<T, 2> {
  const void* addresses;  // of the rows, if they are not
};

template <class T>
WEFT_FUSED void walk(const PlanarLeaf<T>& node, auto& visitor) {
  visitor.leaf(static_cast<const Leaf<T, 2>&>(node));
  if (node.addresses != nullptr) visitor.scatter_last_leaf(node.addresses);
}

template <class T, class C, int AtPort, int AtParam>
struct Bind<PlanarLeaf<T>, C, AtPort, AtParam> : Bind<Leaf<T, 2>, C, AtPort, AtParam> {};

template <class T>
WEFT_FUSED PlanarLeaf<RawOf<T>> planar_leaf(T* const* rows, const Shape<2>& shape) {
  if (shape[0] < 0 || shape[1] < 0) refuse("planes cannot have the shape %s", extents_of(shape));
  if (shape.size() == 0) return {{nullptr, shape, Strides{0, 1}}, nullptr};
  if (rows == nullptr) refuse("planes of shape %s were given a null array", extents_of(shape));
  const auto address = [rows](Index i) WEFT_FUSED_LAMBDA { return reinterpret_cast<std::intptr_t>(rows[i]); };
  const Index pitch = shape[0] > 1 ? address(1) - address(0) : 0;
  bool even = pitch % Index{sizeof(T)} == 0;
  for (Index i = 0; i < shape[0]; ++i) {
    if (rows[i] == nullptr) refuse("plane %d of %d is null", i, shape[0]);
    even = even && (i == 0 || address(i) - address(i - 1) == pitch);
  }
  return {{reinterpret_cast<const RawOf<T>*>(rows[0]), shape, Strides{pitch / Index{sizeof(T)}, 1}},
          even ? nullptr : rows};
}

// Stands for a view of such elements, where only their type matters.
template <class T>
struct ElementsOf {
  using value_type = std::remove_const_t<T>;
};

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

// What planes() returns. It borrows the array of addresses and the rows.
template <class T>
class Planes {
  static_assert(!detail::Quantized<T>, "weft: planes have no quantization; give them the codes' integer type");

  T* const* rows_;
  detail::PlanarLeaf<detail::RawOf<T>> leaf_;

 public:
  using weft_expression = void;
  using value_type = std::remove_const_t<T>;

  WEFT_FUSED Planes(T* const* rows, const Shape<2>& shape)
      : rows_(rows),
        leaf_(detail::planar_leaf(rows, shape)),
        node(detail::interpreted(detail::ElementsOf<T>(), leaf_)) {}
  Planes(const Planes&) = default;
  ~Planes() = default;

  // It cannot be repointed, so assignment always writes.
  template <Operand Source>
  WEFT_FUSED const Planes& operator=(Source&& source) const {
    detail::assign_or_raise(*this, static_cast<Source&&>(source));
    return *this;
  }
  WEFT_FUSED const Planes& operator=(const Planes& source) const {
    detail::assign_or_raise(*this, source);
    return *this;
  }

  [[nodiscard]] WEFT_FUSED const Shape<2>& shape() const { return leaf_.shape; }
  // The array that was given.
  [[nodiscard]] WEFT_FUSED T* const* rows() const { return rows_; }

  [[nodiscard]] WEFT_FUSED View<T, 1> slice(std::integral auto row) const {
    const auto i = static_cast<std::ptrdiff_t>(row);
    if (i < 0 || i >= shape()[0]) detail::refuse("there is no plane %d of %d; planes count from 0", i, shape()[0]);
    return {shape()[1] == 0 ? nullptr : rows_[i], Shape{shape()[1]}, Strides{1}};
  }

  WEFT_FUSED friend auto leaf_of(const Planes& self) { return self.leaf_; }

  decltype(detail::interpreted(detail::ElementsOf<T>(), leaf_)) node;
};

template <class T>
  requires Element<std::remove_const_t<T>>
WEFT_FUSED Planes<T> planes(T* const* rows, const Shape<2>& shape) {
  return {rows, shape};
}

}  // namespace WEFT_ISA
}  // namespace weft
