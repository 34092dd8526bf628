// A table that lies in a few registers.
#pragma once

#include <weft/simd/permute.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// T is the unsigned lane of an entry.
template <class T>
class SmallTable {
  static constexpr Permute permute = permute_for(sizeof(T));
  // A shuffle of bytes reaches only its own block, so each holds a copy.
  static constexpr int part_bytes = permute == Permute::Bytes ? 16 : register_bytes;
  static constexpr int parts = 4;

 public:
  static constexpr u64 most_entries = has_permutes ? parts * part_bytes / sizeof(T) : 0;

  // A table that is too long is not read.
  WEFT_FUSED SmallTable(const void* entries, u64 size) {
    alignas(register_bytes) u8 bytes[parts * part_bytes + register_bytes] = {};
    if (size <= most_entries) __builtin_memcpy(bytes, entries, size * sizeof(T));
    WEFT_UNROLL
    for (int k = 0; k < parts; ++k) {
      const Reg<u64> part = load_register<u64>(bytes + k * part_bytes);
      parts_[k] = as<u8>(shuffle(part, part, [](int i) { return i % (part_bytes / 8); }));
    }
  }

  // For positions within the table.
  [[nodiscard]] WEFT_FUSED Reg<T> at(Reg<T> position) const {
    constexpr PermuteTag<permute> how;
    // Those of an entry's pieces, in the units that the instruction moves.
    constexpr int unit = permute == Permute::Bytes ? 1 : smaller<int>(sizeof(T), 4);
    using Piece = IntegerOf<8 * unit, false>;
    constexpr int pieces = sizeof(T) / unit;
    const Reg<Piece> first = as<Piece>(position * pieces);
    const Reg<Piece> index = shuffle(first, first, [](int i) { return i / pieces * pieces; }) +
                             tabulate<Piece>([](int i) { return i % pieces; });
    const auto either = [&](int bytes, Reg<u8> low, Reg<u8> high) WEFT_FUSED_LAMBDA {
      return as<u8>(index < static_cast<Piece>(bytes / unit) ? as<Piece>(low) : as<Piece>(high));
    };
    if constexpr (on_neon) {
      return as<T>(look_up_in_four(parts_, index));
    } else if constexpr (permute == Permute::Pairs) {
      return as<T>(either(2 * part_bytes, merged<Piece>(how, parts_[0], parts_[1], as<u8>(index)),
                          merged<Piece>(how, parts_[2], parts_[3], as<u8>(index))));
    } else {
      const auto in = [&](int k) WEFT_FUSED_LAMBDA { return permuted(how, parts_[k], as<u8>(index)); };
      return as<T>(either(2 * part_bytes, either(part_bytes, in(0), in(1)), either(3 * part_bytes, in(2), in(3))));
    }
  }

 private:
  Reg<u8> parts_[parts];
};

}  // namespace weft::detail::inline WEFT_ISA::simd
