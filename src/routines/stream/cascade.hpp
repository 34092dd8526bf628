// An Iir's second-order sections. Each quad holds sections of one channel, each a frame behind the one before, so that
// all of them step at once. A register holds as many channels as it has quads.
#pragma once

#include "products.hpp"

namespace weft::detail::inline WEFT_ISA::stream_loops {

// Depth groups of sections, for Width registers of channels.
template <class T, int Depth, int Width>
class Cascade {
  using V = Reg<T>;
  using Mask = simd::MaskOf<V>;
  static constexpr int lanes = simd::quad_width<T>;
  static constexpr int quads = simd::quads_in_register;
  static constexpr Index bytes = sizeof(T);

 public:
  WEFT_FUSED Cascade(const IirPlan& plan, std::byte* memory, Index group, Index channel)
      : states_(memory + plan.states_at + 2 * group * plan.state_pitch + channel * 16),
        state_pitch_(plan.state_pitch),
        unused_(group == 0 ? plan.groups * lanes - plan.sections : 0),
        place_(simd::tabulate<T>([](int lane) { return lane % lanes; }) - static_cast<T>(unused_)),
        entry_(place_ <= 0) {
    WEFT_UNROLL
    for (int d = 0; d < Depth; ++d) {
      const auto coefficient = [&](int k) WEFT_FUSED_LAMBDA {
        return simd::from_quads([&](int /*quad*/)
                                    WEFT_FUSED_LAMBDA { return load<Quad<T>>(memory + ((group + d) * 5 + k) * 16); });
      };
      sections_[d] = {coefficient(0), coefficient(1), coefficient(2), coefficient(3), coefficient(4)};
      WEFT_UNROLL
      for (int w = 0; w < Width; ++w) held_[d][w] = {load<V>(state(d, w, 0)), load<V>(state(d, w, 1)), V{}};
    }
  }

  // Each points to a channel's row. They may repeat, and `out` may be `in`.
  WEFT_FUSED void run(std::byte* const* out, const std::byte* const* in, Index frames) {
    const Index lag = Depth * lanes - unused_ - 1;
    for (Index t = 0; t < frames + lag; ++t) {
      if (t == lag) {
        for (; t + lanes <= frames; t += lanes) take_quad(out, in, t, t - lag);
        if (t == frames + lag) break;
      }
      take_frame(out, in, t, t - lag, frames);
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
  WEFT_FUSED static V with_first_lane(V rest, V first) {
    return simd::shuffle(rest, first, [](int i) { return i % lanes == 0 ? i + simd::width<T> : i; });
  }

  // Moves each result on to the next section. keep(d, old, fresh) gives the state to hold.
  template <class Keep>
  WEFT_FUSED V step(int w, V input, const Keep& keep) {
    WEFT_UNROLL
    for (int d = Depth - 1; d >= 0; --d) {
      const Section& section = sections_[d];
      Held& held = held_[d][w];
      const V x = d == 0 ? simd::select(entry_, input, rotated(held.y))
                         : with_first_lane(rotated(held.y), rotated(held_[larger(d - 1, 0)][w].y));
      held.y = section.b0 * x + held.s1;
      held.s1 = keep(d, held.s1, section.b1 * x - section.a1 * held.y + held.s2);
      held.s2 = keep(d, held.s2, section.b2 * x - section.a2 * held.y);
    }
    return held_[Depth - 1][w].y;
  }

  // As many frames as a quad has lanes, with every section at work.
  WEFT_FUSED void take_quad(std::byte* const* out, const std::byte* const* in, Index from, Index to) {
    V x[Width];
    V y[Width][lanes];
    WEFT_UNROLL
    for (int w = 0; w < Width; ++w) {
      x[w] = simd::from_quads([&](int q) WEFT_FUSED_LAMBDA { return load<Quad<T>>(in[w * quads + q] + from * bytes); });
    }
    const auto take = [&]<int K>(Count<K> /*frame*/) WEFT_FUSED_LAMBDA {
      WEFT_UNROLL
      for (int w = 0; w < Width; ++w) {
        y[w][K] = step(w, simd::shuffle(x[w], x[w], [](int i) { return i / lanes * lanes + K; }),
                       [](int /*d*/, V /*old*/, V fresh) WEFT_FUSED_LAMBDA { return fresh; });
      }
    };
    [&]<int... K>(std::integer_sequence<int, K...>) WEFT_FUSED_LAMBDA { (take(Count<K>{}), ...); }(simd::Upto<lanes>());
    WEFT_UNROLL
    for (int w = 0; w < Width; ++w) {
      simd::transpose_quads(y[w]);
      simd::for_each_quad(y[w][lanes - 1], [&](int q, Quad<T> results)
                                               WEFT_FUSED_LAMBDA { store(out[w * quads + q] + to * bytes, results); });
    }
  }

  // One frame near an end of the block, where the sections that are outside it keep their state.
  WEFT_FUSED void take_frame(std::byte* const* out, const std::byte* const* in, Index from, Index to, Index frames) {
    const auto newest = static_cast<T>(smaller<Index>(from, Depth * lanes));
    const auto finished = static_cast<T>(larger<Index>(from - frames, -1));
    const auto keep = [&](int d, V old, V fresh) WEFT_FUSED_LAMBDA {
      const V place = place_ + static_cast<T>(d * lanes);
      return simd::select((place <= newest) & (place > finished), fresh, old);
    };
    const Index read = smaller(from, frames - 1) * bytes;
    V y[Width];
    WEFT_UNROLL
    for (int w = 0; w < Width; ++w) {
      const auto sample = [&](int q) WEFT_FUSED_LAMBDA {
        return (Quad<T>)(Quad<UnsignedOf<T>>{} | load<UnsignedOf<T>>(in[w * quads + q] + read));
      };
      y[w] = step(w, simd::from_quads(sample), keep);
    }
    if (to < 0) return;
    WEFT_UNROLL
    for (int w = 0; w < Width; ++w) {
      simd::for_each_quad(y[w], [&](int q, Quad<T> results) WEFT_FUSED_LAMBDA {
        store<T>(out[w * quads + q] + to * bytes, results[lanes - 1]);
      });
    }
  }

  std::byte* states_;
  Index state_pitch_;
  Index unused_;
  V place_;     // of each lane's section in the cascade
  Mask entry_;  // the lanes that take the input
  Section sections_[Depth];
  Held held_[Depth][Width];
};

struct CascadeJob {
  const IirPlan& plan;
  std::byte* memory;
  std::byte* out;
  ChannelsIn in;
  Index frames;
  Index group;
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
    out[k] = job.out + channel * job.frames * Index{sizeof(T)};
    in[k] = row_of(job.in, channel);
  }
  Cascade<T, Depth, Width>(job.plan, job.memory, job.group, first).run(out, in, job.frames);
  return count;
}

// A step waits for the one before, so several registers are taken at once where there are channels to fill them.
template <class T, int Depth, int Width = most_cascade_registers / Depth>
Index run_widest(const CascadeJob& job, Index first) {
  if constexpr (Width > 1) {
    if (job.plan.channels - first <= Width / 2 * simd::quads_in_register) {
      return run_widest<T, Depth, Width / 2>(job, first);
    }
  }
  return run_channels<T, Depth, Width>(job, first);
}

template <class T>
void run_cascade(const IirPlan& plan, std::byte* memory, void* out, ChannelsIn in, Index frames) {
  constexpr Index (*by_depth[])(const CascadeJob&, Index) = {run_widest<T, 1>, run_widest<T, 2>, run_widest<T, 3>,
                                                             run_widest<T, 4>};
  CascadeJob job = {plan, memory, static_cast<std::byte*>(out), in, frames, 0};
  while (frames > 0 && job.group < plan.groups) {
    const Index depth = smaller(plan.groups - job.group, most_cascade_registers);
    for (Index channel = 0; channel < plan.channels;) channel += by_depth[depth - 1](job, channel);
    job.group += depth;
    job.in = {out, frames * Index{sizeof(T)}};
  }
}

}  // namespace weft::detail::inline WEFT_ISA::stream_loops
