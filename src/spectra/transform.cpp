// Runs a plan: picks the way that lines fill the lanes, and makes every transform of the forward complex one.
#include "transform.hpp"

#include <algorithm>
#include <utility>

#include "odd_reals.hpp"
#include "routines.hpp"
#include "short_line.hpp"

namespace weft::detail {
namespace spectra {
namespace {

using enum Transform;

constexpr Index most_bytes_in_lanes = 33 << 10;
// The lines of an odd count of reals that are made complex at a time.
constexpr Index staged_lines = 16;

Lines part_of(const Lines& lines, Index first, Index count) {
  return {static_cast<std::byte*>(lines.out) + first * lines.out_pitch,
          static_cast<const std::byte*>(lines.in) + first * lines.in_pitch, count, lines.out_pitch, lines.in_pitch};
}

// The registers whose lanes the next of so many lines should take, or 0 if they are quicker one by one.
template <class T>
int lanes_for(const Complex<T>& plan, Index lines, int widest_bytes) {
  const Factored<T>& factored = plan.factored;
  if (lines < 2 || factored.places == nullptr || plan.chirp != nullptr) return 0;
  for (int bytes = widest_bytes; bytes >= 16; bytes /= 2) {
    const Index width = bytes / Index{sizeof(T)};
    if (2 * plan.length < width || bytes_in_lanes(plan.length, bytes) > most_bytes_in_lanes) continue;
    if (bytes > 16 && 2 * lines <= width) continue;
    return factored.cost_in_lanes < std::min(lines, width) * factored.cost ? bytes : 0;
  }
  return 0;
}

// Fewer lines never take wider registers.
template <class T>
Index work_bytes_for(const Complex<T>& plan, Index lines, int widest_bytes) {
  Index bytes = plan.work_bytes;
  for (Index count = 2; count < 2 * lines && count <= widest_bytes / Index{sizeof(T)}; count *= 2)
    bytes = std::max(bytes, bytes_in_lanes(plan.length, lanes_for(plan, std::min(count, lines), widest_bytes)));
  return bytes;
}

template <class T>
void bluestein(const Complex<T>& plan, T* out, const T* in, std::byte* work) {
  const Factored<T>& longer = plan.factored;
  const Routines<T>& routines = *longer.routines;
  T* const line = reinterpret_cast<T*>(work + longer.work_bytes);
  routines.multiply(line, in, plan.chirp, plan.length);
  std::fill(line + 2 * plan.length, line + 2 * longer.length, T{0});
  routines.one_line(longer, line, line, work);
  routines.multiply(line, line, plan.chirp_spectrum, longer.length);
  routines.one_line(longer, line, line, work);
  routines.multiply(out, line, plan.chirp, plan.length);
}

template <class T>
[[gnu::noinline]] void run_one(const Plan<T>& plan, const Complex<T>& complex, Transform kind, const Lines& line,
                               std::byte* work) {
  const Routines<T>* const routines = complex.factored.routines;
  T* const out = static_cast<T*>(line.out);
  const T* in = static_cast<const T*>(line.in);
  if (routines == nullptr) return short_line(complex.factored, kind, plan.untangling, out, in, work);
  if (kind == Ifft) routines->mirror(out, std::exchange(in, out), complex.length);
  if (kind == Irfft) routines->tangle(out, std::exchange(in, out), complex.length, plan.untangling);
  complex.chirp == nullptr ? routines->one_line(complex.factored, out, in, work) : bluestein(complex, out, in, work);
  if (kind == Rfft) routines->untangle(out, complex.length, plan.untangling);
}

// A forward complex transform may be in place.
template <class T>
[[gnu::noinline]] void run_all(const Plan<T>& plan, const Complex<T>& complex, Transform kind, const Lines& lines,
                               std::byte* work) {
  for (Index done = 0; done < lines.count;) {
    const int bytes = lanes_for(complex, lines.count - done, plan.widest_bytes);
    const Lines part = part_of(lines, done, std::clamp<Index>(bytes / Index{sizeof(T)}, 1, lines.count - done));
    bytes == 0 ? run_one(plan, complex, kind, part, work)
               : routines_for<T>(bytes).in_lanes(complex.factored, kind, plan.untangling, part, work);
    done += part.count;
  }
}

template <class T>
Index lines_to_stage(const Plan<T>& plan, Index lines) {
  return lanes_for(plan.whole, lines, plan.widest_bytes) == 0 ? 1 : std::min(lines, staged_lines);
}

template <class T>
[[gnu::noinline]] void run_odd_reals(const Plan<T>& plan, Transform kind, const Lines& lines, std::byte* work) {
  const Index length = plan.length, pitch = staging_bytes<T>(length), most = lines_to_stage(plan, lines.count);
  const auto staged = [&](Index line) { return reinterpret_cast<T*>(work + line * pitch); };
  for (Index done = 0; done < lines.count; done += most) {
    const Index count = std::min(most, lines.count - done);
    for (Index line = 0; line < count; ++line)
      before_odd_reals(kind, staged(line), static_cast<const T*>(part_of(lines, done + line, 1).in), length);
    run_all(plan, plan.whole, Fft, {work, work, count, pitch, pitch}, work + most * pitch);
    for (Index line = 0; line < count; ++line)
      after_odd_reals(kind, static_cast<T*>(part_of(lines, done + line, 1).out), staged(line), length);
  }
}

template <class T>
Index work_bytes_for(const Plan<T>& plan, Transform kind, Index lines) {
  if (is_real(kind) && plan.length % 2 == 0) return work_bytes_for(plan.half, lines, plan.widest_bytes);
  const Index staging = is_real(kind) ? lines_to_stage(plan, lines) * staging_bytes<T>(plan.length) : 0;
  return staging + work_bytes_for(plan.whole, lines, plan.widest_bytes);
}

template <class T>
void run(const Plan<T>& plan, Transform kind, const Lines& lines, std::byte* work) {
  const bool are_odd_reals = is_real(kind) && plan.length % 2 == 1;
  const Complex<T>& complex = is_real(kind) && !are_odd_reals ? plan.half : plan.whole;
  if (lines.count == 1 && complex.factored.routines == nullptr) {
    T* const out = static_cast<T*>(lines.out);
    const T* const in = static_cast<const T*>(lines.in);
    return are_odd_reals ? short_odd_line(complex.factored, kind, out, in, work)
                         : short_line(complex.factored, kind, plan.untangling, out, in, work);
  }
  if (are_odd_reals) return run_odd_reals(plan, kind, lines, work);
  lines.count == 1 ? run_one(plan, complex, kind, lines, work) : run_all(plan, complex, kind, lines, work);
}

}  // namespace
}  // namespace spectra

Index work_bytes_for(const FftPlan& plan, Transform kind, Index lines) noexcept {
  using namespace spectra;
  if (lines == 1) return plan.work_bytes[is_real(kind) ? 1 : 0];
  return plan.of_doubles ? spectra::work_bytes_for(plan_of<double>(plan), kind, lines)
                         : spectra::work_bytes_for(plan_of<float>(plan), kind, lines);
}

void transform(const FftPlan& plan, Transform kind, const Lines& lines, std::byte* work) noexcept {
  using namespace spectra;
  plan.of_doubles ? run(plan_of<double>(plan), kind, lines, work) : run(plan_of<float>(plan), kind, lines, work);
}

}  // namespace weft::detail
