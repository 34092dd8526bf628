#include "patterns.hpp"

namespace weft::detail::runtime {
namespace {

enum class Kind : u8 { Stepped, Repeated, Interleaved };

// Which load a lane comes from, and which lane of that.
struct Origin {
  int load;
  int lane;
};

// `Count` is the step or the period.
template <Permute How, int LaneBytes, Kind Layout, int Count>
class Table {
  static constexpr int bytes = bytes_of_indices(How, LaneBytes);
  static constexpr int lanes = bytes / LaneBytes;
  static constexpr int block_lanes = bytes_in_block(How) / LaneBytes;
  static constexpr int index_bytes = How == Permute::Bytes ? 1 : smaller(LaneBytes, 4);
  static constexpr int indices_in_lane = LaneBytes / index_bytes;
  // A permute of pairs needs two loads, even if they are the same.
  static constexpr int loads = larger(Layout == Kind::Repeated ? 1 : Count, How == Permute::Pairs ? 2 : 1);

  static constexpr Origin origin_of(int lane) {
    const int place = lane % block_lanes;
    if (Count < 0) return {0, block_lanes - 1 - place};
    if (Layout != Kind::Stepped) return {Layout == Kind::Repeated ? 0 : lane % Count, lane / Count % block_lanes};
    const int load = smaller(place * Count / (block_lanes - 1), Count - 1);
    return {load, place * Count - load * (block_lanes - 1)};
  }

  static constexpr int start_of(int block) {
    if (Count < 0) return 1 - (block + 1) * block_lanes;
    return (Layout == Kind::Stepped ? block * Count : block / Count) * block_lanes;
  }

  // The lane that a load puts at `place` in a block, or -1.
  static constexpr int lane_from(int load, int place, Origin origin) {
    if (How != Permute::Pairs) return load == origin.load ? origin.lane : -1;
    if (load == origin.load) return block_lanes + origin.lane;
    return load == 1 && origin.load == 0 ? origin.lane : place;
  }

  struct Entries {
    alignas(64) u8 indices[static_cast<std::size_t>(loads * bytes)];
    i16 blocks[static_cast<std::size_t>(lanes / block_lanes)];
  };
  static constexpr Entries entries = [] {
    Entries all = {};
    for (int block = 0; block < lanes / block_lanes; ++block) all.blocks[block] = static_cast<i16>(start_of(block));
    for (int lane = 0; lane < lanes; ++lane) {
      const Origin origin = origin_of(lane);
      for (int load = 0; load < loads; ++load) {
        const int from = lane_from(load, lane % block_lanes, origin);
        const int at = load * bytes + lane * LaneBytes;
        for (int k = 0; from < 0 && k < LaneBytes; ++k) all.indices[at + k] = 0xff;
        for (int k = 0; from >= 0 && k < indices_in_lane; ++k)
          all.indices[at + k * index_bytes] = static_cast<u8>(from * indices_in_lane + k);
      }
    }
    return all;
  }();

 public:
  static constexpr Pattern pattern = {loads, entries.blocks, entries.indices};
};

// As a Feed has them.
struct Widening {
  alignas(64) u8 indices[2 * 64];
};

template <Permute How, int Step>
constexpr Widening widening = [] {
  constexpr int block_lanes = bytes_in_block(How) / 4;
  constexpr int unneeded = bytes_in_block(How) - 1 - (block_lanes - 1) * Step;
  Widening all = {};
  for (int i = 0; i < 2 * 64; ++i)
    all.indices[i] = static_cast<u8>(i % 4 != 0 ? 0xff : i / 4 % block_lanes * Step + i / 64 * unneeded);
  return all;
}();

template <Permute How, int LaneBytes, int... Counts>
consteval Patterns tabulated() {
  static_assert(sizeof...(Counts) == longest_period - 1);
  return {bytes_in_block(How) / LaneBytes,
          bytes_in_block(How),
          Table<How, LaneBytes, Kind::Stepped, -1>::pattern,
          {Table<How, LaneBytes, Kind::Stepped, Counts>::pattern...},
          {Table<How, LaneBytes, Kind::Repeated, Counts>::pattern...},
          {Table<How, LaneBytes, Kind::Interleaved, Counts>::pattern...},
          {(LaneBytes == 1 ? widening<How, Counts>.indices : nullptr)...}};
}

template <Permute How, int LaneBytes>
constexpr Patterns patterns = tabulated<How, LaneBytes, 2, 3, 4>();

// An int24 has a lane of 4 bytes.
template <Permute How>
const Patterns& of_size(int element_bytes) {
  if constexpr (How != Permute::Words) {
    if (element_bytes <= 2) return element_bytes == 1 ? patterns<How, 1> : patterns<How, 2>;
  }
  return element_bytes <= 4 ? patterns<How, 4> : patterns<How, 8>;
}

}  // namespace

const Patterns& patterns_for([[maybe_unused]] Permute permute, int element_bytes) {
#ifdef __x86_64__
  if (permute == Permute::Pairs) return of_size<Permute::Pairs>(element_bytes);
  if (permute == Permute::Words) return of_size<Permute::Words>(element_bytes);
#endif
  return of_size<Permute::Bytes>(element_bytes);
}

}  // namespace weft::detail::runtime
