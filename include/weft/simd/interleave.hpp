// Loads and stores of pixels with 2, 3 or 4 channels.
#pragma once

#include <weft/simd/blocks.hpp>
#include <weft/simd/memory.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

template <class V>
struct Three {
  V a, b, c;
};

// Without byte shuffles, three channels separate by riffling the three registers once for each bit of their width.
template <class V>
WEFT_FUSED Three<V> riffled(Three<V> x) {
  const auto upper = [](V v) WEFT_FUSED_LAMBDA { return (V)zip_high(as<u64>(v), as<u64>(v)); };
  WEFT_UNROLL
  for (int n = 1; n < width<LaneOf<V>>; n *= 2) {
    x = {zip_low(x.a, upper(x.b)), zip_low(upper(x.a), x.c), zip_low(x.b, upper(x.c))};
  }
  return x;
}
template <class V>
WEFT_FUSED Three<V> unriffled(Three<V> x) {
  using T = LaneOf<V>;
  WEFT_UNROLL
  for (int n = 1; n < width<T>; n *= 2) {
    x = {unzip_even(x.a, x.b), unzip_even(x.c, (V)(as<Wider<T>>(x.a) >> bits_of<T>)), unzip_odd(x.b, x.c)};
  }
  return x;
}

// Lane i of each Period comes from the register r for which (i + r * Step) % 3 is K. Since 3 divides no width, that is
// exactly one.
template <int K, int Step, int Period = register_bytes, class V>
WEFT_FUSED V blend_thirds(V a, V b, V c) {
  const V first = shuffle(a, b, [](int i) { return (i % Period + Step) % 3 == K ? i + width<LaneOf<V>> : i; });
  return shuffle(first, c, [](int i) { return (i % Period + 2 * Step) % 3 == K ? i + width<LaneOf<V>> : i; });
}

// The 16-byte blocks First, First + 3, ... of three registers.
template <int First, class V>
WEFT_FUSED V every_third_block(V a, V b, V c) {
  constexpr int count = width<u64>;
  constexpr auto source = [](int i) { return (i / 2 * 3 + First) * 2 + i % 2; };
  const auto early = shuffle(as<u64>(a), as<u64>(b), [](int i) {
    const int from = decltype(source){}(i);
    return from < 2 * count ? from : i;
  });
  return (V)shuffle(early, as<u64>(c), [](int i) {
    const int from = decltype(source){}(i);
    return from < 2 * count ? i : from - count;
  });
}

// Channel K of as many pixels as a register has lanes. T is unsigned.
template <int K, int Count, class Address, class T = Pointee<Address>>
WEFT_FUSED Reg<T> load_channel(Channels<Count> /*count*/, Address pixels) {
  const auto at = [&](int i) WEFT_FUSED_LAMBDA { return load_register<T>(pixels + i * width<T>); };
  const auto pick = [](int odd, Reg<T> a, Reg<T> b)
                        WEFT_FUSED_LAMBDA { return odd ? unzip_odd(a, b) : unzip_even(a, b); };
  if constexpr (Count == 2) {
    return pick(K, at(0), at(1));
  } else if constexpr (Count == 4) {
    return pick(K / 2, pick(K % 2, at(0), at(1)), pick(K % 2, at(2), at(3)));
  } else if constexpr (!shuffles_bytes && sizeof(T) <= 2) {
    auto planes = riffled<Reg<T>>({at(0), at(1), at(2)});
    return K == 0 ? planes.a : K == 1 ? planes.b : planes.c;
  } else if constexpr (register_bytes > 16 && !permutes_bytes && sizeof(T) * register_bytes <= 64) {
    // Small lanes move cheaply only within a block, so each block first gets whole pixels of its own.
    constexpr int block = 16 / sizeof(T);
    const Reg<T> mixed = blend_thirds<K, block, block>(every_third_block<0>(at(0), at(1), at(2)),
                                                       every_third_block<1>(at(0), at(1), at(2)),
                                                       every_third_block<2>(at(0), at(1), at(2)));
    return shuffle(mixed, mixed, [](int i) { return i / block * block + (3 * i + K) % block; });
  } else {
    const Reg<T> mixed = blend_thirds<K, width<T>>(at(0), at(1), at(2));
    return shuffle(mixed, mixed, [](int i) { return (3 * i + K) % width<T>; });
  }
}

// Moves element i of channel K to the lane that it has in its register of pixels.
template <int K, class V>
WEFT_FUSED V scattered_by_three(V plane) {
  return shuffle(plane, plane, [](int lane) {
    while (lane % 3 != K) lane += width<LaneOf<V>>;
    return lane / 3;
  });
}

template <class Address, std::size_t Count, class T = Pointee<Address>>
WEFT_FUSED void store_channels(Address pixels, const Reg<Pointee<Address>> (&planes)[Count]) {
  const auto put = [&](int i, Reg<T> value) WEFT_FUSED_LAMBDA { store_register<T>(pixels + i * width<T>, value); };
  const auto put_zipped = [&](int i, Reg<T> a, Reg<T> b) WEFT_FUSED_LAMBDA {
    put(i, zip_low(a, b));
    put(i + 1, zip_high(a, b));
  };
  if constexpr (Count == 2) {
    put_zipped(0, planes[0], planes[1]);
  } else if constexpr (Count == 4) {
    put_zipped(0, zip_low(planes[0], planes[2]), zip_low(planes[1], planes[3]));
    put_zipped(2, zip_high(planes[0], planes[2]), zip_high(planes[1], planes[3]));
  } else if constexpr (!shuffles_bytes && sizeof(T) <= 2) {
    auto mixed = unriffled<Reg<T>>({planes[0], planes[1], planes[2]});
    put(0, mixed.a);
    put(1, mixed.b);
    put(2, mixed.c);
  } else {
    const Reg<T> a = scattered_by_three<0>(planes[0]);
    const Reg<T> b = scattered_by_three<1>(planes[1]);
    const Reg<T> c = scattered_by_three<2>(planes[2]);
    // Lane i of register r holds channel (i + r * width) % 3.
    put(0, blend_thirds<0, 2>(a, b, c));
    put(1, blend_thirds<2 * width<T> % 3, 2>(a, b, c));
    put(2, blend_thirds<4 * width<T> % 3, 2>(a, b, c));
  }
}

// Declared for the call below, which only a CPU that has it makes.
template <class T, int First, int Step, class... V>
Reg<T> spread_bytes(V... bytes);

// Channel K of N pixels, in lanes of `To`.
template <class To, int N, int Count, int K, class Address>
WEFT_FUSED Pack<To, N> load_channel_as(Address pixels) {
  using T = Pointee<Address>;
  using Bits = BitsLane<T>;
  if constexpr (!on_neon && Integer<To> && sizeof(To) == Count * sizeof(T)) {
    return as<To>(map(WEFT_CALL((field<T, K>)), load<To, N>(pixels)));
  } else if constexpr (N < width<T> && std::is_pointer_v<Address>) {
    T whole[Count * width<T>];
    __builtin_memset(whole, 0, sizeof whole);
    __builtin_memcpy(whole, pixels, N * Count * sizeof(T));
    return convert<To>(Pack<T, N>{{load_channel_as<T, width<T>, Count, K>(whole)[0]}});
  } else if constexpr (on_x86 && permutes_bytes && std::same_as<T, u8> && OneOf<To, u16, i16, u32, i32>) {
    return [&]<int... I>(std::integer_sequence<int, I...>) WEFT_FUSED_LAMBDA {
      constexpr int span = Count * width<To>;
      const auto around = [&](int byte) WEFT_FUSED_LAMBDA { return load_register<u8>(pixels + byte / 64 * 64); };
      if constexpr (Count == 3 && !permutes_pairs && N >= 64) {
        const auto mixed = [&](int byte) WEFT_FUSED_LAMBDA {
          const int first = byte / 192 * 192;
          return blend_thirds<K, 64>(around(first), around(first + 64), around(first + 128));
        };
        return Pack<To, N>{{spread_bytes<To, I * span % 64 + K, Count>(mixed(I * span))...}};
      } else {
        return Pack<To, N>{
            {spread_bytes<To, I * span % 64 + K, Count>(around(I * span), around(I * span + span - 1))...}};
      }
    }(Upto<Pack<To, N>::count>());
  } else {
    return convert<To>(generate<N>([&](int i) WEFT_FUSED_LAMBDA {
      return as<T>(load_channel<K>(Channels<Count>{}, recast<const Bits>(pixels) + i * Count * width<T>));
    }));
  }
}

// One pack for each channel.
template <class Address, class T, int N, class... Others>
WEFT_FUSED void store_pixels(Address to, const Pack<T, N>& first, const Others&... others) {
  using Bits = BitsLane<T>;
  constexpr int count = 1 + sizeof...(Others);
  if constexpr (N < width<T> && std::is_pointer_v<Address>) {
    Bits whole[count * width<T>];
    const Reg<Bits> planes[] = {bits(first[0]), bits(others[0])...};
    store_channels(&whole[0], planes);
    __builtin_memcpy(to, whole, N * count * sizeof(T));
  } else {
    [&]<int... I>(std::integer_sequence<int, I...>) WEFT_FUSED_LAMBDA {
      const auto put = [&](int i) WEFT_FUSED_LAMBDA {
        const Reg<Bits> planes[] = {bits(first[i]), bits(others[i])...};
        store_channels(recast<Bits>(to) + i * count * width<T>, planes);
      };
      (put(I), ...);
    }(Upto<Pack<T, N>::count>());
  }
}

template <class T, int N>
WEFT_FUSED Pack<std::complex<T>, N> load_complex(auto from) {
  auto parts = recast<const T>(from);
  return {load_channel_as<T, N, 2, 0>(parts), load_channel_as<T, N, 2, 1>(parts)};
}
template <class T, int N>
WEFT_FUSED void store(auto to, const Pack<std::complex<T>, N>& pack) {
  store_pixels(to, pack.real, pack.imaginary);
}

// Complex floats whose parts separate within each 16-byte block. That mixes the elements up, and storing undoes it.
struct InAnyOrder {
  c32* start;
};

template <std::same_as<float> T, int N>
WEFT_FUSED Pack<c32, N> load_complex(InAnyOrder from) {
  if constexpr (N < width<T>) {
    return load_complex<T, N>(from.start);
  } else {
    const auto mixed = load<T, 2 * N>(from.start);
    return {generate<N>([&](int i) WEFT_FUSED_LAMBDA { return unzip_in_blocks<0>(mixed[2 * i], mixed[2 * i + 1]); }),
            generate<N>([&](int i) WEFT_FUSED_LAMBDA { return unzip_in_blocks<1>(mixed[2 * i], mixed[2 * i + 1]); })};
  }
}
template <int N>
WEFT_FUSED void store(InAnyOrder to, const Pack<c32, N>& pack) {
  if constexpr (N < width<float>) {
    store(to.start, pack);
  } else {
    store(to.start, zip_in_blocks(as<u32>(pack.real), as<u32>(pack.imaginary)));
  }
}

}  // namespace weft::detail::inline WEFT_ISA::simd
