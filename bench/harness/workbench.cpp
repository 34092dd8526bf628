#include "harness/workbench.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>
#include <type_traits>

namespace bench {
namespace {

std::size_t capacity_for(Index n) { return 3 * static_cast<std::size_t>(n) + 256; }

template <class T>
Verdict compare(const Entry& entry, const Args& args, Index elements, void* expected) {
  // The only outputs of i64 are single sums.
  const std::size_t count = std::is_same_v<T, i64> ? 2 : capacity_for(elements), bytes = count * sizeof(T);
  Args reference_args = args;
  reference_args.output = std::memset(expected, 0x5a, bytes);
  reference_for(*entry.workload).run(reference_args);
  std::memset(args.output, 0x5a, bytes);
  entry.kernel.run(args);
  if (std::memcmp(args.output, expected, bytes) == 0) return {};

  double worst = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto got = static_cast<double>(args.out<T>()[i]), want = static_cast<double>(reference_args.out<T>()[i]);
    const double error = std::abs(got - want) / (std::is_integral_v<T> ? 1 : std::max(1., std::abs(want)));
    worst = std::isnan(error) ? INFINITY : std::max(worst, error);
  }
  // OpenCV has its own rounding rules and luma weights.
  const double opencv_tolerance = std::is_integral_v<T> ? 1 : 1e-3;
  return {worst,
          worst <= (entry.kernel.contender.starts_with("opencv") ? opencv_tolerance : entry.workload->tolerance)};
}

}  // namespace

Workbench::Workbench(Index largest) : capacity_(capacity_for(largest)), expected_(allocate(8, 0)) {
  args_.output = allocate(8, 0);
  for (std::size_t k = 0; k < args_.scratch.size(); ++k) args_.scratch[k] = allocate(4, 5 + k);
  add_sources<u8>(0, 3, 0, 255);
  add_sources<i16>(0, 4, -32768, 32767);
  add_sources<i32>(0, 2, -100000, 100000);
  add_sources<f16>(0, 2, -8, 8);
  add_sources<float>(0, 2, -64, 320);
  add_sources<float>(2, 4, -1, 1);
}

// Buffers that are used together start at different offsets in a page, so that loads do not wait for unrelated stores.
void* Workbench::allocate(std::size_t element_bytes, std::size_t stagger) {
  constexpr std::size_t page = 4096;
  std::byte* const start = storage_.emplace_back(capacity_ * element_bytes + page).data();
  return start + (448 * stagger - reinterpret_cast<std::uintptr_t>(start)) % page;
}

// Each source opens with the extremes of its range, in every combination with the other sources'.
template <class T>
void Workbench::add_sources(std::size_t first, std::size_t end, double low, double high) {
  for (std::size_t k = first; k < end; ++k) {
    std::mt19937 random(storage_.size());
    T* const data = static_cast<T*>(allocate(sizeof(T), 1 + k));
    for (std::size_t i = 0; i < capacity_; ++i) {
      const double fraction = i < 32 ? static_cast<double>(i >> (k + 1) & 1) : static_cast<double>(random()) * 0x1p-32;
      data[i] = static_cast<T>(low + fraction * (high - low));
    }
    std::get<Sources<T>>(args_.sources)[k] = data;
  }
}

Args Workbench::args(const Size& size) const {
  Args sized = args_;
  sized.width = size.width;
  sized.height = size.height;
  sized.n = size.width * size.height;
  return sized;
}

Verdict Workbench::check(const Entry& entry, const Size& size) const {
  // In the order of Type.
  constexpr std::array by_type{compare<u8>,  compare<i8>,  compare<u16>,   compare<i16>,   compare<i32>,
                               compare<i64>, compare<f16>, compare<float>, compare<double>};
  return by_type.at(static_cast<std::size_t>(entry.workload->output))(entry, args(size), size.elements(), expected_);
}

}  // namespace bench
