// An Iir's second-order sections. Each quad holds sections of one channel, each a frame behind the one before, so that
// all of them step at once. A register holds as many channels as it has quads.
#pragma once

#include <weft/simd/floating.hpp>

#include "products.hpp"

namespace weft::detail::inline WEFT_ISA::stream_loops {

// Four frames of as many channels as a register has quads. With doubles, each register holds two of the frames.
template <class T>
struct FourFrames {
  static constexpr int count = sizeof(T) / 4;
  Reg<T> reg[count];
};

template <class T>
WEFT_FUSED FourFrames<T> load_frames(const std::byte* const* rows, Index first) {
  FourFrames<T> frames;
  WEFT_UNROLL
  for (int r = 0; r < frames.count; ++r) {
    frames.reg[r] = simd::from_quads(
        [&](int q) WEFT_FUSED_LAMBDA { return load<Quad<T>>(rows[q] + first * Index{sizeof(T)} + r * 16); });
  }
  return frames;
}

template <class T>
WEFT_FUSED void store_frames(std::byte* const* rows, Index first, const FourFrames<T>& frames) {
  WEFT_UNROLL
  for (int r = 0; r < frames.count; ++r) {
    simd::for_each_quad(frames.reg[r], [&](int q, Quad<T> quad) WEFT_FUSED_LAMBDA {
      store(rows[q] + first * Index{sizeof(T)} + r * 16, quad);
    });
  }
}

WEFT_FUSED FourFrames<double> widened(const FourFrames<float>& frames) {
  constexpr int quads = simd::quads_in_register;
  const auto pairs = simd::as<double>(frames.reg[0]);
  const auto sorted = simd::as<float>(simd::shuffle(pairs, pairs, [](int i) { return i % quads * 2 + i / quads; }));
  return {{simd::to_double_low(sorted), simd::to_double_high(sorted)}};
}

WEFT_FUSED FourFrames<float> narrowed(const FourFrames<double>& frames) {
  constexpr int quads = simd::quads_in_register;
  const auto pairs = simd::as<double>(simd::to_float(frames.reg[0], frames.reg[1]));
  return {{simd::as<float>(simd::shuffle(pairs, pairs, [](int i) { return i % 2 * quads + i / 2; }))}};
}

// One pass over a block, through the sections from `group` on. Sections of doubles may read or write floats.
struct CascadeJob {
  const IirPlan& plan;
  std::byte* memory;
  std::byte* out;
  ChannelsIn in;
  Index frames;
  u64 position;
  Index group;
  bool reads_floats;
  bool writes_floats;

  [[nodiscard]] WEFT_FUSED Index out_pitch() const { return frames * (writes_floats ? 4 : 8); }
};

// Depth groups of sections, for Width registers of channels.
template <class T, int Depth, int Width>
class Cascade {
  using V = Reg<T>;
  using Mask = simd::MaskOf<V>;
  static constexpr int lanes = simd::quad_width<T>;
  static constexpr int quads = simd::quads_in_register;
  static constexpr Index bytes = sizeof(T);

 public:
  WEFT_FUSED Cascade(const CascadeJob& job, Index channel)
      : states_(job.memory + job.plan.states_at + 2 * job.group * job.plan.pitch + channel * 16),
        state_pitch_(job.plan.pitch),
        unused_(job.group == 0 ? job.plan.groups * lanes - job.plan.sections : 0),
        widens_(lanes == 2 && job.reads_floats),
        narrows_(lanes == 2 && job.writes_floats),
        place_(simd::tabulate<T>([](int lane) { return lane % lanes; }) - static_cast<T>(unused_)),
        entry_(place_ <= 0) {
    WEFT_UNROLL
    for (int d = 0; d < Depth; ++d) {
      WEFT_UNROLL
      for (int w = 0; w < Width; ++w) {
        const auto coefficient = [&](int k) WEFT_FUSED_LAMBDA {
          return load<V>(job.memory + ((job.group + d) * 5 + k) * job.plan.pitch + channel * 16 + w * register_bytes);
        };
        sections_[d][w] = {coefficient(0), coefficient(1), coefficient(2), coefficient(3), coefficient(4)};
        held_[d][w] = {load<V>(state(d, w, 0)), load<V>(state(d, w, 1)), V{}};
      }
    }
  }

  // Each points to a channel's row. They may repeat, and `out` may be `in`. The first clearing follows `due` steps.
  WEFT_FUSED void run(std::byte* const* out, const std::byte* const* in, Index frames, Index due) {
    const Index lag = Depth * lanes - unused_ - 1;
    for (Index t = 0; t < frames + lag;) {
      const Index stop = smaller(frames, due);
      if (t >= lag && t + 4 <= stop) {
        for (; t + 4 <= stop; t += 4) take_four(out, in, t, t - lag);
      } else {
        take_frame(out, in, t, t - lag, frames);
        ++t;
      }
      if (t == due) {
        clear_subnormal_states(t - 1, frames);
        due += clearing_period;
      }
    }
    WEFT_UNROLL
    for (int d = 0; d < Depth; ++d) {
      WEFT_UNROLL
      for (int w = 0; w < Width; ++w) {
        store(state(d, w, 0), held_[d][w].s1);
        store(state(d, w, 1), held_[d][w].s2);
      }
    }
  }

 private:
  struct Section {
    V b0, b1, b2, a1, a2;
  };
  struct Held {
    V s1, s2, y;
  };

  [[nodiscard]] WEFT_FUSED std::byte* state(int d, int w, int which) const {
    return states_ + (2 * d + which) * state_pitch_ + w * register_bytes;
  }

  WEFT_FUSED static V rotated(V y) {
    if constexpr (lanes == 4) {
      return simd::shuffle_quads<3, 0, 1, 2>(y, y);
    } else {
      return simd::shuffle_quads<1, 0>(y, y);
    }
  }
  // Each lane's input is the result of the lane before, and the first lane's that of the group before.
  WEFT_FUSED static V handed_on(V before, V y) {
    if constexpr (lanes == 4) {
      return simd::shuffle(rotated(y), rotated(before), [](int i) { return i % lanes == 0 ? i + simd::width<T> : i; });
    } else {
      return simd::shuffle_quads<1, 2>(before, y);
    }
  }

  // Moves each result on to the next section. keep(d, old, fresh) gives the state to hold. Only the groups
  // from `first` to `last` have a section at work.
  template <class Keep>
  WEFT_FUSED V step(int w, V input, const Keep& keep, Index first = 0, Index last = Depth) {
    WEFT_UNROLL
    for (int d = Depth - 1; d >= 0; --d) {
      if (Depth > 1 && (d < first || d > last)) continue;
      const Section& section = sections_[d][w];
      Held& held = held_[d][w];
      const V x =
          d == 0 ? simd::select(entry_, input, rotated(held.y)) : handed_on(held_[larger(d - 1, 0)][w].y, held.y);
      held.y = section.b0 * x + held.s1;
      held.s1 = keep(d, held.s1, section.b1 * x - section.a1 * held.y + held.s2);
      held.s2 = keep(d, held.s2, section.b2 * x - section.a2 * held.y);
    }
    return held_[Depth - 1][w].y;
  }

  // The lanes of a group whose sections are inside the block at a step.
  [[nodiscard]] WEFT_FUSED Mask at_work(int d, Index t, Index frames) const {
    const auto newest = static_cast<T>(smaller<Index>(t, Depth * lanes));
    const auto finished = static_cast<T>(larger<Index>(t - frames, -1));
    const V place = place_ + static_cast<T>(d * lanes);
    return (place <= newest) & (place > finished);
  }

  // Clearing half a state would disturb the other half, and could keep it ringing.
  WEFT_FUSED void clear_subnormal_states(Index t, Index frames) {
    constexpr auto exponent = __builtin_bit_cast(UnsignedOf<T>, static_cast<T>(__builtin_inf()));
    WEFT_UNROLL
    for (int d = 0; d < Depth; ++d) {
      WEFT_UNROLL
      for (Held& held : held_[d]) {
        const V exponents = simd::as<T>((simd::bits(held.s1) | simd::bits(held.s2)) & exponent);
        const Mask faded = at_work(d, t, frames) & (exponents == 0);
        held.s1 = simd::select(faded, V{}, held.s1);
        held.s2 = simd::select(faded, V{}, held.s2);
      }
    }
  }

  WEFT_FUSED FourFrames<T> read(const std::byte* const* rows, Index first) const {
    if constexpr (lanes == 2) {
      if (widens_) return widened(load_frames<float>(rows, first));
    }
    return load_frames<T>(rows, first);
  }
  WEFT_FUSED void write(std::byte* const* rows, Index first, const FourFrames<T>& frames) const {
    if constexpr (lanes == 2) {
      if (narrows_) return store_frames(rows, first, narrowed(frames));
    }
    store_frames(rows, first, frames);
  }

  // Four frames, with every section at work.
  WEFT_FUSED void take_four(std::byte* const* out, const std::byte* const* in, Index from, Index to) {
    FourFrames<T> frames[Width];
    WEFT_UNROLL
    for (int w = 0; w < Width; ++w) frames[w] = read(in + w * quads, from);
    WEFT_UNROLL
    for (int r = 0; r < FourFrames<T>::count; ++r) {
      V y[Width][lanes];
      const auto take = [&]<int K>(Count<K> /*frame*/) WEFT_FUSED_LAMBDA {
        WEFT_UNROLL
        for (int w = 0; w < Width; ++w) {
          const V x = frames[w].reg[r];
          y[w][K] = step(w, simd::shuffle(x, x, [](int i) { return i / lanes * lanes + K; }),
                         [](int /*d*/, V /*old*/, V fresh) WEFT_FUSED_LAMBDA { return fresh; });
        }
      };
      [&]<int... K>(std::integer_sequence<int, K...>)
          WEFT_FUSED_LAMBDA { (take(Count<K>{}), ...); }(simd::Upto<lanes>());
      WEFT_UNROLL
      for (int w = 0; w < Width; ++w) {
        simd::transpose_quads(y[w]);
        frames[w].reg[r] = y[w][lanes - 1];
      }
    }
    WEFT_UNROLL
    for (int w = 0; w < Width; ++w) write(out + w * quads, to, frames[w]);
  }

  // One frame near an end of the block, where the sections that are outside it keep their state.
  WEFT_FUSED void take_frame(std::byte* const* out, const std::byte* const* in, Index from, Index to, Index frames) {
    const auto keep = [&](int d, V old, V fresh)
                          WEFT_FUSED_LAMBDA { return simd::select(at_work(d, from, frames), fresh, old); };
    const Index first = (from + 1 - frames + unused_) / lanes;
    const Index last = (from + unused_) / lanes;
    const Index frame = smaller(from, frames - 1);
    V y[Width];
    WEFT_UNROLL
    for (int w = 0; w < Width; ++w) {
      const auto sample = [&](int q) WEFT_FUSED_LAMBDA {
        const std::byte* const row = in[w * quads + q];
        const T value = widens_ ? load<float>(row + frame * 4) : load<T>(row + frame * bytes);
        return (Quad<T>)(Quad<UnsignedOf<T>>{} | __builtin_bit_cast(UnsignedOf<T>, value));
      };
      y[w] = step(w, simd::from_quads(sample), keep, first, last);
    }
    if (to < 0) return;
    WEFT_UNROLL
    for (int w = 0; w < Width; ++w) {
      simd::for_each_quad(y[w], [&](int q, Quad<T> results) WEFT_FUSED_LAMBDA {
        if (narrows_) return store(out[w * quads + q] + to * 4, static_cast<float>(results[lanes - 1]));
        store<T>(out[w * quads + q] + to * bytes, results[lanes - 1]);
      });
    }
  }

  std::byte* states_;
  Index state_pitch_;
  Index unused_;
  bool widens_;
  bool narrows_;
  V place_;     // of each lane's section in the cascade
  Mask entry_;  // the lanes that take the input
  Section sections_[Depth][Width];
  Held held_[Depth][Width];
};

// Returns how many channels it took. Spare quads repeat the last channel.
template <class T, int Depth, int Width>
[[gnu::noinline]] Index run_channels(const CascadeJob& job, Index first) {
  constexpr int count = Width * simd::quads_in_register;
  std::byte* out[count];
  const std::byte* in[count];
  WEFT_UNROLL
  for (int k = 0; k < count; ++k) {
    const Index channel = smaller(first + k, job.plan.channels - 1);
    out[k] = job.out + channel * job.out_pitch();
    in[k] = row_of(job.in, channel);
  }
  // Section k is cleared when k and the frames that it has taken add up to a multiple of the period. So the sections
  // of a pass, each a frame behind the one before, are cleared in one step.
  const Index section = larger<Index>(job.plan.sections - (job.plan.groups - job.group) * simd::quad_width<T>, 0);
  const auto phase = static_cast<Index>((job.position + static_cast<u64>(section)) % clearing_period);
  Cascade<T, Depth, Width>(job, first).run(out, in, job.frames, clearing_period - phase);
  return count;
}

// A step waits for the one before, so several registers are taken at once where there are channels to fill them.
template <class T, int Depth, int Width = larger<Index>(most_cascade_registers / Depth, 1)>
Index run_widest(const CascadeJob& job, Index first) {
  if constexpr (Width > 1) {
    if (job.plan.channels - first <= Width / 2 * simd::quads_in_register) {
      return run_widest<T, Depth, Width / 2>(job, first);
    }
  }
  return run_channels<T, Depth, Width>(job, first);
}

template <class T>
void run_cascade(const IirPlan& plan, std::byte* memory, void* out, ChannelsIn in, Index frames, u64 position) {
  const bool floats = plan.precision != IirPrecision::Double;
  CascadeJob job = {plan, memory, nullptr, in, frames, position, 0, floats, floats};
  while (frames > 0 && job.group < plan.groups) {
    const Index depth = smaller<Index>(plan.groups - job.group, deepest_cascade<T>);
    const bool through_work = plan.precision == IirPrecision::FloatInDouble && job.group + depth < plan.groups;
    job.out = through_work ? memory + plan.work_at : static_cast<std::byte*>(out);
    job.writes_floats = floats && !through_work;
    const auto run = [depth]<int... D>(std::integer_sequence<int, D...>) WEFT_FUSED_LAMBDA {
      constexpr Index (*by_depth[])(const CascadeJob&, Index) = {run_widest<T, D + 1>...};
      return by_depth[depth - 1];
    }(simd::Upto<deepest_cascade<T>>());
    for (Index channel = 0; channel < plan.channels;) channel += run(job, channel);
    job.group += depth;
    job.in = {job.out, job.out_pitch()};
    job.reads_floats = job.writes_floats;
  }
}

}  // namespace weft::detail::inline WEFT_ISA::stream_loops
