#include "harness/catalogue.hpp"

#include <algorithm>
#include <stdexcept>

namespace bench {
namespace {

using enum Type;

constexpr Size tiny{"256", 16, 16}, small{"4096", 64, 64}, frame{"1080p", 1920, 1080};

// The tolerances: qmul may fold its scales, which moves some ties; one loop for complex_mul is contracted, and its
// terms cancel; dot_f32 adds in its own order; waveshape calls exp and its kind.
const std::vector<Group> groups = {
    {"core",
     {"weft", "weft_plain", "hand", "loop", "eigen", "opencv"},
     {tiny, small, frame},
     {{"mul_u8_255", U8},
      {"mul_q15", I16},
      {"cast_mul", I16},
      {"cast_mul_f32", F32},
      {"qmul", U8, 1},
      {"f32_to_u8", U8},
      {"mul_f16", F16},
      {"blend", U8},
      {"mix4", I16},
      {"normalize", F32},
      {"motion", U8},
      {"axpby", F32},
      {"luma", U8},
      {"sobel", U8},
      {"fir16", I16},
      {"iq_power", F32},
      {"energy", I64},
      {"sad", I64}}},
    {"everyday",
     {"weft", "loop"},
     {small, frame},
     {{"brightness", U8},         {"contrast", U8},     {"add_u8", U8},    {"subtract_i16", I16},
      {"average2", U8},           {"average3", U8},     {"crossfade", U8}, {"yuv_to_rgb", U8},
      {"threshold", U8},          {"clamp_u8", U8},     {"blur3", U8},     {"q15_gain", I16},
      {"requantize", I8},         {"affine_i32", I32},  {"relu6", F32},    {"pcm_to_float", F32},
      {"complex_mul", F32, 1e-2}, {"count_above", I64}, {"dot_i16", I64},  {"dot_f32", F32, 1e-6}}},
    {"layout",
     {"weft", "loop"},
     {{"17x240", 17, 240}, {"451x300", 451, 300}, frame},
     {{"padded_u8", U8},
      {"padded_f32", F32},
      {"gain_per_row", F32},
      {"gain_per_column", F32},
      {"gain_per_channel_u8", U8},
      {"gain_per_channel_f32", F32},
      {"to_planar", U8},
      {"to_planar_f32", F32},
      {"to_interleaved", U8},
      {"every_other", U8},
      {"mirror", U8},
      {"transpose_u8", U8},
      {"add_transposed", F32}}},
    // Sizes are the lengths of blocks, which liquid-dsp needs to be multiples of the decimation. It adds in its own
    // order.
    {"streams",
     {"weft", "liquid"},
     {{"147", 147, 256}, {"4704", 4704, 8}},
     {{"iir4", F32, 1e-3},
      {"subnormal", F32, 1e-3},
      {"subnormal_flushed", F32, 1e-3},
      {"iir10", F32, 1e-3},
      {"fir32", F32, 1e-3},
      {"fir512", F32, 1e-3},
      {"fir64_iq", F32, 1e-3},
      {"fir64_complex", F32, 1e-3},
      {"decimate7", F32, 1e-3},
      {"decimate147", F32, 1e-3},
      {"resample", F32, 1e-3}}},
    {"threads", {"weft", "weft_parallel"}, {frame}, {{"waveshape", F32, 1e-5}}},
    {"dispatch",
     {"weft", "weft_dispatched", "weft_ops"},
     {small, frame},
     {{"mul_u8_255", U8}, {"mul_q15", I16}, {"f32_to_u8", U8}}}};

}  // namespace

std::vector<Kernel>& kernels() {
  static std::vector<Kernel> enrolled;
  return enrolled;
}

std::string Entry::name() const {
  return std::string(group->name).append("/").append(kernel.workload).append("/").append(kernel.contender);
}

std::vector<Entry> entries() {
  std::vector<Entry> found;
  for (const Group& group : groups) {
    for (const Workload& workload : group.workloads) {
      for (const Kernel& kernel : kernels()) {
        const std::string_view contender = kernel.contender.substr(0, kernel.contender.find(':'));
        if (kernel.workload == workload.name && std::ranges::count(group.contenders, contender) != 0) {
          found.push_back({&group, &workload, kernel});
        }
      }
    }
  }
  return found;
}

Kernel reference_for(const Workload& workload) {
  for (const Kernel& kernel : kernels()) {
    if (kernel.workload == workload.name && kernel.contender == "loop") return kernel;
  }
  throw std::logic_error("no plain loop defines the workload " + std::string(workload.name));
}

}  // namespace bench
