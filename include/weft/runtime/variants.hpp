// The kernels of one expression as data, from which the library chooses.
#pragma once

#include <weft/runtime/pass.hpp>

namespace weft::detail {

// What is known at assignment, indexed as terms number it.
struct Facts {
  const Param* params;
  const Port* ports;
  const Extents* shape = nullptr;    // for positions
  const LoopSteps* loops = nullptr;  // on the dense path, which has no ports
};

// How a kernel reaches one port.
struct PortUse {
  Access access = Access::Shared;
  LaneType lane = LaneType::Other;
  u8 bytes = 0;
  u8 channels = 1;
  u8 channel = 0;
};

struct Variant {
  Kernel kernel;
  int step;
  int shortest_row;  // that the kernel should be given, if rows can be packed together
  int cost;
  LaneType lane;
  const PortUse* uses;
  Reads reads;
  bool takes_broadcasts;
};

// The variants that make the same guesses about operands, one for each tier.
struct VariantSet {
  const Variant* variants;
  int count;
  // The first tier from `first` on whose guesses about scalars hold, or `count`. Null if tier 0 makes none.
  int (*choose)(const Facts& facts, int first);
  // These are null unless it guesses so. For each port, the one whose pixels it shares, or -1.
  const int* leaders;
  // For each port and param, the one that is read in its place.
  const int* equal_ports;
  const int* equal_params;
  RearrangingKernel rearranging;  // for tier 0, or null
  const VariantSet* next;         // with fewer guesses, or null
};

// Gives a pass the first variant whose guesses hold. False if there is none.
bool adopt_variant(Pass& pass, const VariantSet& first) noexcept;

}  // namespace weft::detail
