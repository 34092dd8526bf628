// NumPy's .npy files.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <type_traits>
#include <utility>
#include <weft/eval.hpp>
#include <weft/npy/file.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// The kind is 0 for a type that NumPy does not have.
template <class T>
consteval NpyType npy_type_of() {
  if (std::same_as<T, bool>) return {'b', 1};
  if (std::integral<T>) return {std::is_signed_v<T> ? 'i' : 'u', sizeof(T)};
  if (OneOf<T, half, float, double>) return {'f', sizeof(T)};
  if (OneOf<T, std::complex<float>, std::complex<double>>) return {'c', sizeof(T)};
  return {};
}
template <class T>
concept NpyElement = npy_type_of<T>().kind != 0;

inline void raise_if_any(const NpyFault& fault) {
  if (fault.code == ErrorCode::Ok) return;
#ifdef __cpp_exceptions
  throw Error(fault.code, fault.message);
#else
  static_cast<void>(std::fprintf(stderr, "weft: %s\n", fault.message.c_str()));
  std::abort();
#endif
}

// The array with its axes in reverse order. A half moves as its bits, which keeps those of a NaN.
template <class T, int Rank, int... K>
Tensor<T, Rank> with_axes_reversed(const Tensor<T, Rank>& stored, std::integer_sequence<int, K...> /*axes*/) {
  using Raw = RawOf<T>;
  const auto from = stored.permute((Rank - 1 - K)...);
  Tensor<T, Rank> result(from.shape());
  assign(view(reinterpret_cast<Raw*>(result.data()), result.shape()),
         view(reinterpret_cast<const Raw*>(from.data()), from.shape(), from.strides()));
  return result;
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

// A floating T rounds the file's values, and any other must hold each exactly. Leading axes of length 1 may differ.
template <class T, int Rank = 1>
[[nodiscard]] Tensor<T, Rank> load_npy(const std::filesystem::path& path) {
  using namespace detail;
  static_assert(NpyElement<T>, "weft: NumPy has no such element type; load the floats or integers, and assign them");
  NpyReader reader(path);
  raise_if_any(reader.open(npy_type_of<T>(), Rank));
  const bool reversed = Rank > 1 && reader.is_column_major();
  Shape<Rank> shape;
  for (int k = 0; k < Rank; ++k) shape[k] = reader.length(reversed ? Rank - 1 - k : k);
  Tensor<T, Rank> stored(shape);
  raise_if_any(reader.read(reinterpret_cast<std::byte*>(stored.data())));
  if constexpr (Rank > 1) {
    if (reversed) return with_axes_reversed(stored, std::make_integer_sequence<int, Rank>());
  }
  return stored;
}

// A tensor or view keeps its element type if NumPy has it. Anything else is saved as eval(x).
template <Expression X>
void save_npy(const std::filesystem::path& path, const X& x) {
  using namespace detail;
  if constexpr (requires { requires Stored<X> && NpyElement<typename X::value_type>; }) {
    using T = typename X::value_type;
    if constexpr (!is_tensor<X>) {
      if (x.strides() != dense_strides(x.shape())) return weft::save_npy(path, weft::eval<T>(x));
    }
    raise_if_any(
        write_npy(path, npy_type_of<T>(), extents_of(x.shape()), reinterpret_cast<const std::byte*>(x.data())));
  } else {
    static_assert(NpyElement<value_type_t<const X&>>, "weft: NumPy has no such element type; cast it first");
    weft::save_npy(path, weft::eval(x));
  }
}

}  // namespace WEFT_ISA
}  // namespace weft
