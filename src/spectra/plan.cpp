// Makes a plan: one block of memory, with the tables after it.
#include <algorithm>
#include <new>
#include <optional>
#include <utility>
#include <weft/core/result.hpp>
#include <weft/dispatch.hpp>

#include "factors.hpp"
#include "root_table.hpp"
#include "routines.hpp"
#include "transform.hpp"

namespace weft::detail {
namespace spectra {
namespace {

// Lines in lanes must fit a first-level cache, in the narrowest registers at least.
constexpr Index longest_in_lanes = 1024;
// Up to here, transposing a line takes longer than full registers save.
template <class T>
constexpr Index longest_short_line = sizeof(T) == 4 ? 15 : 20;
// Up to here, Bluestein's kernel for floats is transformed in double, which takes a fifth off the error.
constexpr Index longest_refined_kernel = Index{1} << 22;

Buffer memory_for(Index bytes, Index length) {
  Buffer memory(static_cast<std::size_t>(bytes));
  if (memory.data() == nullptr) refuse("there is not enough memory to plan a transform of length %d", length);
  return memory.take();
}

// The last radix's digit is the most significant of a result's index, and the least significant of its place.
void fill_places(u32* places, const int* radices, int count, Index span) {
  places[0] = 0;
  Index known = 1;
  for (const int* radix = radices; radix != radices + count; known *= *radix++) {
    span /= *radix;
    for (Index i = known; i < known * *radix; ++i) places[i] = places[i - known] + static_cast<u32>(span);
  }
}

// It runs twice: with no memory, to count the bytes, and then to fill them.
template <class T>
class Planner {
 public:
  Planner(std::byte* memory, int widest_bytes) : memory_(memory), widest_bytes_(widest_bytes) {}

  [[nodiscard]] Index bytes() const { return used_; }

  void plan(Plan<T>& plan, Index length, Transforms wanted) {
    plan.length = length;
    plan.of_doubles = std::same_as<T, double>;
    plan.widest_bytes = widest_bytes_;
    if (wanted != Transforms::OfReals || length % 2 == 1) plan_complex(plan.whole, length);
    plan.work_bytes[0] = plan.whole.work_bytes;
    plan.work_bytes[1] = plan.whole.work_bytes + staging_bytes<T>(length);
    if (wanted == Transforms::OfComplex || length % 2 == 1) return;
    plan_complex(plan.half, length / 2);
    plan.work_bytes[1] = plan.half.work_bytes;
    T *const re = take<T>(length / 4 + 1), *const im = take<T>(length / 4 + 1);
    plan.untangling[0] = re;
    plan.untangling[1] = im;
    if (memory_ == nullptr) return;
    const RootTable roots(length);
    for (Index k = 0; k <= length / 4; ++k) {
      re[k] = static_cast<T>(roots[k].im / 2);
      im[k] = static_cast<T>(-roots[k].re / 2);
    }
  }

 private:
  template <class Item>
  Item* take(Index count) {
    const Index at = std::exchange(used_, used_ + in_cache_lines(count * Index{sizeof(Item)}));
    return memory_ == nullptr ? nullptr : reinterpret_cast<Item*>(memory_ + at);
  }

  template <class Part>
  static void put(Part* to, Root root, Index to_imaginary = 1) {
    to[0] = static_cast<Part>(root.re);
    to[to_imaginary] = static_cast<Part>(root.im);
  }

  const u32* places_of(const int* radices, int count, Index span, Index places) {
    u32* const table = take<u32>(places);
    if (table != nullptr) fill_places(table, radices, count, span);
    return table;
  }

  void plan_complex(Complex<T>& plan, Index length) {
    plan.length = length;
    const bool is_direct = has_small_factors(length);
    const Index longer = is_direct ? length : convolution_length(length);
    plan_factored(plan.factored, longer);
    plan.work_bytes = plan.factored.work_bytes + (is_direct ? 0 : staging_bytes<T>(longer));
    if (is_direct) return;
    T *const chirp = take<T>(2 * length), *const spectrum = take<T>(2 * longer);
    plan.chirp = chirp;
    plan.chirp_spectrum = spectrum;
    if (memory_ != nullptr) fill_chirp(plan, chirp, spectrum);
  }

  // jk is ((j + k)^2 - j^2 - k^2) / 2. With that sum, the convolution's second transform is a forward one too.
  void fill_chirp(const Complex<T>& plan, T* chirp, T* spectrum) const {
    const Index length = plan.length, longer = plan.factored.length;
    const RootTable roots(2 * length);
    const auto transform_kernel = [&]<class Part>(Part* kernel, const Factored<Part>& factored) {
      for (Index t = 0, square = 0; t < 2 * length - 1; square = (square + 2 * t++ + 1) % (2 * length)) {
        const Root root = roots[square];
        if (t < length) put(chirp + 2 * t, {root.re, -root.im});
        put(kernel + 2 * (t == 0 ? 0 : longer - t), root);
      }
      factored.routines->one_line(factored, kernel, kernel, memory_for(factored.work_bytes, length).data());
      for (Index i = 0; i < 2 * longer; ++i) spectrum[i] = static_cast<T>(kernel[i] / static_cast<double>(longer));
    };
    if (std::same_as<T, double> || longer > longest_refined_kernel) return transform_kernel(spectrum, plan.factored);
    const Buffer refined = plan_fft<double>(longer, Transforms::OfComplex, widest_bytes_);
    const Buffer kernel = memory_for(staging_bytes<double>(longer), length);
    transform_kernel(reinterpret_cast<double*>(kernel.data()), plan_of<double>(plan_in(refined)).whole.factored);
  }

  // Picks the register's width and the count of outer layers that leave the least work.
  void split(Factored<T>& plan, const Radices& radices) const {
    constexpr Index cost_of_transposing = 10, cost_of_a_call = 40, longest_outer = 256;
    Index all_layers = 0;
    for (int i = 0; i < radices.count; ++i) all_layers += cost_of_layer(radices.at[i]);
    plan.cost_in_lanes = plan.length * (all_layers + 2 * cost_of_transposing) + cost_of_a_call * (radices.count + 2);
    plan.cost = plan.cost_in_lanes * 3 / 5;
    if (plan.length <= longest_short_line<T>) return;
    for (int bytes = 16; bytes <= widest_bytes_; bytes *= 2) {
      const Index width = bytes / Index{sizeof(T)};
      Index outer = 1, outer_cost = 0;
      for (int layers = 1; layers < radices.count && outer < longest_outer; ++layers) {
        outer *= radices.at[layers - 1];
        outer_cost += cost_of_layer(radices.at[layers - 1]);
        const Index inner = plan.length / outer;
        if (outer < width || inner < width) continue;
        // Each outer layer has a table as long as the line.
        const Index cost = (outer_cost + 4 * layers + cost_of_transposing) * outer * ((inner + width - 1) / width) +
                           (all_layers - outer_cost) * inner * ((outer + width - 1) / width) +
                           cost_of_a_call * (radices.count + 2);
        if (plan.routines != nullptr && cost >= plan.cost) continue;
        plan.routines = &routines_for<T>(bytes);
        plan.cost = cost;
        plan.outer_layers = layers;
        plan.outer = outer;
        plan.inner = inner;
      }
    }
  }

  void plan_factored(Factored<T>& plan, Index length) {
    const Radices radices = radices_of(length);
    plan.length = length;
    plan.layer_count = radices.count;
    split(plan, radices);
    const bool has_lanes = length <= longest_in_lanes || plan.routines == nullptr;
    if (has_lanes) {
      u32* const places = take<u32>(length + 1);
      plan.places = places;
      if (places != nullptr) {
        fill_places(places, radices.at, radices.count, length);
        places[length] = static_cast<u32>(length);
      }
      plan.work_bytes = bytes_in_lanes(length, 16);
    }
    if (plan.routines != nullptr) lay_out_columns(plan, radices);

    std::optional<RootTable> roots;
    if (memory_ != nullptr) roots.emplace(length);
    Index span = length;
    for (int i = 0; i < radices.count; ++i) {
      Layer<T>& layer = plan.layers[i];
      layer.radix = radices.at[i];
      layer.span = span /= layer.radix;
      layer.kernel = static_cast<int>(std::ranges::find(unrolled_radices, layer.radix) - unrolled_radices);
      if (layer.kernel == std::ssize(unrolled_radices)) add_roots(layer);
      if (span > 1 && (has_lanes || i >= plan.outer_layers)) add_twiddles(layer, length, roots);
      if (i < plan.outer_layers) add_lane_twiddles(layer, plan, roots);
    }
  }

  void lay_out_columns(Factored<T>& plan, const Radices& radices) {
    const Index width = plan.routines->width, pair_bytes = 2 * width * Index{sizeof(T)};
    const int inner_layers = radices.count - plan.outer_layers;
    plan.columns_at_once =
        std::clamp<Index>(column_bytes / (plan.outer * pair_bytes), 1, (plan.inner + width - 1) / width);
    plan.outer_places = places_of(radices.at, plan.outer_layers, plan.outer, plan.outer);
    plan.inner_places = places_of(radices.at + plan.outer_layers, inner_layers - 1, plan.inner,
                                  plan.inner / radices.at[radices.count - 1]);
    const Index pairs =
        plan.columns_at_once * plan.outer + (plan.outer + width - 1) / width * pitch_of_columns(plan.inner);
    plan.work_bytes = in_cache_lines(pairs * pair_bytes);
  }

  void add_roots(Layer<T>& layer) {
    T* const table = take<T>(2 * layer.radix);
    layer.roots = table;
    for (Index k = 0; k < layer.radix && table != nullptr; ++k) put(table + 2 * k, unit_root(k, layer.radix));
  }

  void add_twiddles(Layer<T>& layer, Index length, const std::optional<RootTable>& roots) {
    T* next = take<T>(2 * layer.span * (layer.radix - 1));
    layer.twiddles = next;
    const Index blocks = length / (layer.span * layer.radix);
    for (Index p = 0; p < layer.span && roots; ++p) {
      for (Index k = 1; k < layer.radix; ++k, next += 2) put(next, (*roots)[p * k * blocks]);
    }
  }

  void add_lane_twiddles(Layer<T>& layer, const Factored<T>& plan, const std::optional<RootTable>& roots) {
    const int width = plan.routines->width;
    const Index registers = (plan.inner + width - 1) / width, rows = layer.span / plan.inner;
    const Index blocks = plan.length / (layer.span * layer.radix);
    T* next = take<T>(registers * rows * (layer.radix - 1) * 2 * width);
    layer.lane_twiddles = next;
    for (Index r = 0; r < registers && roots; ++r) {
      for (Index row = 0; row < rows; ++row) {
        const Index first = row * plan.inner + first_in_register(r, width, plan.inner);
        for (Index k = 1; k < layer.radix; ++k, next += 2 * width) {
          for (int lane = 0; lane < width; ++lane)
            put(next + lane, (*roots)[(first + element_in_lane<T>(lane, width)) * k * blocks], width);
        }
      }
    }
  }

  std::byte* memory_;
  int widest_bytes_;
  Index used_ = in_cache_lines(sizeof(Plan<T>));
};

}  // namespace

int widest_register_bytes() noexcept {
#ifdef WEFT_X86
  return cpu_level() == CpuLevel::Avx512 ? 64 : cpu_level() == CpuLevel::Avx2 ? 32 : 16;
#else
  return 16;
#endif
}

}  // namespace spectra

template <Real T>
Buffer plan_fft(Index length, Transforms wanted, int widest_bytes) {
  using namespace spectra;
  if (length < 1 || length > longest_transform)
    refuse("a transform's length must be 1 to %d, not %d", longest_transform, length);
  widest_bytes = std::min(widest_bytes, widest_register_bytes());
  Plan<T> unused = {};
  Planner<T> counter(nullptr, widest_bytes);
  counter.plan(unused, length, wanted);
  Buffer memory = memory_for(counter.bytes(), length);
  Planner<T>(memory.data(), widest_bytes).plan(*new (memory.data()) Plan<T>(), length, wanted);
  return memory.take();
}

template Buffer plan_fft<float>(Index, Transforms, int);
template Buffer plan_fft<double>(Index, Transforms, int);

}  // namespace weft::detail
