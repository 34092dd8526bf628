// Each complex number has a register to itself, so the first layer reads the line and the last one writes it, with
// nothing to transpose. The arithmetic is that of the other ways.
#include "short_line.hpp"

#include "odd_reals.hpp"
#include "vector/butterflies.hpp"
#include "vector/mirrors.hpp"

namespace weft::detail::spectra {
namespace {

// Its parts are the first two lanes.
template <class T>
struct Number {
  Vector<T> parts;
};
// One in memory.
template <class T>
struct [[gnu::may_alias]] Stored {
  T parts[2];
};

struct Swapped {
  static constexpr int source(int i) { return i ^ 1; }
};
template <class T>
WEFT_FUSED Vector<T> swapped(const Number<T>& z) {
  return shuffled<Swapped>(z.parts, z.parts);
}
template <class T>
WEFT_FUSED Vector<T> times_i(const Number<T>& z) {
  using Bits = decltype(z.parts < z.parts);
  return (Vector<T>)((Bits)swapped(z) ^ (Bits)Vector<T>{T{-0.}});
}

template <class T>
WEFT_FUSED Number<T> operator+(const Number<T>& a, const Number<T>& b) {
  return {a.parts + b.parts};
}
template <class T>
WEFT_FUSED Number<T> operator-(const Number<T>& a, const Number<T>& b) {
  return {a.parts - b.parts};
}
template <class T>
WEFT_FUSED Number<T> operator*(const Number<T>& a, T factor) {
  return {a.parts * factor};
}
template <class T>
WEFT_FUSED Number<T> times(const Number<T>& a, T re, T im) {
  return {a.parts * re + times_i(a) * im};
}
template <class T>
WEFT_FUSED Number<T> plus_i(const Number<T>& a, const Number<T>& b) {
  return {a.parts + times_i(b)};
}
template <class T>
WEFT_FUSED Number<T> minus_i(const Number<T>& a, const Number<T>& b) {
  return {a.parts - times_i(b)};
}

template <class T>
WEFT_FUSED Number<T> get(const Number<T>* from) {
  return *from;
}
template <class T>
WEFT_FUSED void put(Number<T>* to, const Number<T>& z) {
  *to = z;
}

// A number moves whole, since a load that takes parts from two stores waits for both to finish.
template <class T>
WEFT_FUSED Number<T> number_at(const Stored<T>* from) {
  if constexpr (sizeof(Stored<T>) == sizeof(Vector<T>)) {
    return {load(from->parts)};
  } else {
    return {(Vector<T>)Vector<double>{__builtin_bit_cast(double, *from)}};
  }
}
template <class T>
WEFT_FUSED void put(Stored<T>* to, const Number<T>& z) {
  if constexpr (sizeof(Stored<T>) == sizeof(Vector<T>)) {
    store(to->parts, z.parts);
  } else {
    const double both = ((Vector<double>)z.parts)[0];
    __builtin_memcpy(to, &both, sizeof both);
  }
}

// The mirrors work on pairs, of which the first lane counts here.
template <class T>
WEFT_FUSED Pair<T> get(const Stored<T>* from) {
  const Number<T> z = number_at(from);
  return {z.parts, swapped(z)};
}
template <class T>
WEFT_FUSED void put(Stored<T>* to, const Pair<T>& z) {
  put(to, Number<T>{shuffled<Zip<T, 0>>(z.re, z.im)});
}

// A layer from one line to another, or in place.
template <class T, int Radix>
void twiddled_layer(const Layer<T>& layer, Stored<T>* to, const Stored<T>* from, const Factored<T>& plan) {
  const Index radix = Radix == looped ? layer.radix : Radix, span = layer.span;
  const T* const table = layer.twiddles;
  for (const Stored<T>* const end = from + plan.length; from != end;
       from += (radix - 1) * span, to += (radix - 1) * span) {
    for (const T* w = table; w != table + 2 * span * (radix - 1); ++from, ++to, w += 2 * (radix - 1)) {
      butterfly<Radix>(
          layer, [&](int j) WEFT_FUSED_LAMBDA { return number_at(from + j * span); },
          [&](int k, const Number<T>& z)
              WEFT_FUSED_LAMBDA { put(to + k * span, k == 0 ? z : times(z, w[2 * k - 2], w[2 * k - 1])); });
    }
  }
}

// It puts the results in order, so it is in place only if it is the only layer.
template <class T, int Radix>
void last_layer(const Layer<T>& layer, Stored<T>* to, const Stored<T>* from, const Factored<T>& plan) {
  const auto butterflies = static_cast<u32>(plan.length) / static_cast<u32>(Radix == looped ? layer.radix : Radix);
  const Index step = butterflies;
  for (const u32 *place = plan.places, *const end = place + butterflies; place != end; ++place, ++to) {
    const Stored<T>* const x = from + *place;
    butterfly<Radix>(
        layer, [&](int j) WEFT_FUSED_LAMBDA { return number_at(x + j); },
        [&](int k, const Number<T>& z) WEFT_FUSED_LAMBDA { put(to + k * step, z); });
  }
}

template <class T, std::size_t... I>
WEFT_FUSED void run_layers(const Factored<T>& plan, Stored<T>* out, const Stored<T>* in, Stored<T>* between,
                           std::index_sequence<I...> /*unrolled*/) {
  using Kernel = decltype(&last_layer<T, looped>);
  static constexpr Kernel twiddled[] = {twiddled_layer<T, unrolled_radices[I]>..., twiddled_layer<T, looped>};
  static constexpr Kernel last[] = {last_layer<T, unrolled_radices[I]>..., last_layer<T, looped>};
  if (plan.layer_count == 0) return put(out, number_at(in));
  const Layer<T>* layer = plan.layers;
  for (; layer->span > 1; ++layer, in = between) twiddled[layer->kernel](*layer, between, in, plan);
  last[layer->kernel](*layer, out, in, plan);
}

template <class T>
WEFT_FUSED void forward(const Factored<T>& plan, Stored<T>* out, const Stored<T>* in, Stored<T>* between) {
  run_layers(plan, out, in, between, std::make_index_sequence<sizeof unrolled_radices / sizeof(int)>());
}

}  // namespace

template <class T>
void short_line(const Factored<T>& plan, Transform kind, const T* const* untangling, T* out, const T* in,
                std::byte* work) {
  auto* const to = reinterpret_cast<Stored<T>*>(out);
  auto* const between = reinterpret_cast<Stored<T>*>(work);
  const auto* from = reinterpret_cast<const Stored<T>*>(in);
  if (kind == Transform::Ifft) mirror_each<T>(between, std::exchange(from, between), plan.length);
  if (kind == Transform::Irfft) tangle_each(between, std::exchange(from, between), plan.length, untangling);
  forward(plan, to, from, between);
  if (kind == Transform::Rfft) untangle_each([to](Index k) { return to + k; }, plan.length, untangling);
}

template <class T>
void short_odd_line(const Factored<T>& plan, Transform kind, T* out, const T* in, std::byte* work) {
  const Index length = plan.length;
  Stored<T>*const line = reinterpret_cast<Stored<T>*>(work), *const results = line + length;
  before_odd_reals(kind, line->parts, in, length);
  forward(plan, results, line, line);
  after_odd_reals(kind, out, results->parts, length);
}

template void short_line(const Factored<float>&, Transform, const float* const*, float*, const float*, std::byte*);
template void short_line(const Factored<double>&, Transform, const double* const*, double*, const double*, std::byte*);
template void short_odd_line(const Factored<float>&, Transform, float*, const float*, std::byte*);
template void short_odd_line(const Factored<double>&, Transform, double*, const double*, std::byte*);

}  // namespace weft::detail::spectra
