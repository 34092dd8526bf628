#include "harness/catalogue.hpp"

#include <algorithm>
#include <stdexcept>

namespace bench {
namespace {

using enum Type;

constexpr Size tiny{"256", 16, 16}, small{"4096", 64, 64}, frame{"1080p", 1920, 1080};
constexpr Size small_frame{"480p", 640, 480}, signal{"65536", 65536, 1};

// The tolerances: qmul may fold its scales, which moves some ties; one loop for complex_mul is contracted, and its
// terms cancel; dot_f32 adds in its own order; waveshape calls exp and its kind. The floating jobs allow for
// peers that contract or reorder.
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
    {"codecs",
     {"weft", "loop"},
     {small},
     {{"average_down", U8},
      {"average_quarter", U8},
      {"average4", U8},
      {"add_residual", U8},
      {"bipredict", U8},
      {"weighted_predict", U8},
      {"six_tap", U8},
      {"deblock", U8},
      {"alpha_blend", U8},
      {"screen", U8},
      {"full_range", U8},
      {"sharpen", U8},
      {"chroma_u", U8},
      {"in_range", U8},
      {"key_out", U8},
      {"posterize", U8},
      {"rgb565", I16},
      {"black_level", U8},
      {"white_balance", U8},
      {"tint_rgba", U8},
      {"gray", U8},
      {"halve_sum", I16},
      {"mid_side", I16},
      {"third", I16},
      {"volume_percent", I16},
      {"tenth_i32", I32},
      {"remainder_i16", I16},
      {"q15_product", I16},
      {"q15_fade", I16},
      {"butterfly", I16},
      {"q31_product", I32},
      {"q16_product", I32},
      {"high_product", I32},
      {"round_to_i16", I16},
      {"noise_gate", I16},
      {"float_to_pcm", I16},
      {"leaky_relu", F32},
      {"pan", F32},
      {"downmix", I16},
      {"split_stereo", F32}}},
    {"jobs",
     {"weft", "weft_run_time", "halide", "opencv", "loop"},
     {frame},
     {{"gaussian5", U8},
      {"pyr_down", U8},
      {"edges", U8},
      {"median3", U8},
      {"harris", F32, 1e-2},
      {"nv12_to_rgb", U8},
      {"softmax", F32, 1e-5, Size{"256x1000", 1000, 256}},
      {"depthwise3", I8, 0, Size{"112x112x64", 112, 112, 64}},
      {"channel_filter", F32, 1e-3, Size{"16384", 16384, 1}},
      {"audio_block", I16, 0, Size{"128", 128, 1}}}},
    {"more_jobs",
     {"weft", "loop"},
     {frame},
     {{"box7_u16", U16},
      {"sharpen_rgb", U8},
      {"halve_rgb", U8},
      {"green_slope", I16},
      {"unsharp_f32", F32, 1e-3},
      {"diffuse_f64", F64, 1e-9, Size{"512x512", 512, 512}},
      {"stereo_third", I16, 0, Size{"48000", 48000, 1}},
      {"layer_norm", F32, 1e-3, Size{"256x768", 768, 256}},
      {"column_norm", F32, 1e-3, Size{"256x768", 768, 256}},
      {"stretch_rows", U8}}},
    {"margins",
     {"weft", "loop"},
     {{"16x128", 128, 16}, frame},
     {{"inner_edges", U8}, {"inner_median3", U8}, {"inner_5x5", U8}}},
    {"stencils",
     {"weft", "loop"},
     {small_frame},
     {{"blobs5", I16},
      {"scharr_i16", I32},
      {"emboss_rgb", U8},
      {"blur_rgba", U8, 0, Size{"480p", 640, 480, 4}},
      {"erode_cross", U8},
      {"census", U8},
      {"wave_step", F32},
      {"half_pixel_down", U8},
      {"halve_stereo", I16, 0, signal},
      {"smooth7", F32, 1e-6, signal}}},
    // Sizes are those of the outputs.
    {"axes",
     {"weft", "loop"},
     {small_frame},
     {{"pair_min", F32, 0, signal},
      {"brightest", U8},
      {"downmix6", I16, 0, signal},
      {"average_pool", U8},
      {"darkest_of_five", U8},
      {"stack_variance", F32, 1e-6, Size{"10000", 10000, 1}},
      {"best_class", U8, 0, Size{"8x1000", 1000, 8}},
      {"weighted_bands", F32, 1e-5, Size{"8x500", 500, 8}},
      {"moving_sum", I32, 0, signal},
      {"column_sums", I32, 0, Size{"1000", 1000, 1}}}},
    {"gathers",
     {"weft", "loop"},
     {small_frame},
     {{"rotate", U8, 1}, {"undistort", U8, 1}, {"colour_cube", U8, 1}, {"demosaic", U8}, {"pyr_up", U8}}},
    {"products",
     {"weft", "loop", "eigen"},
     {{"4x4", 4, 4}, {"16x16", 16, 16}, {"50x50", 50, 50}, {"256x256", 256, 256}},
     {{"matmul", F32, 1e-4},
      {"matmul_at", F32, 1e-4},
      {"matmul_bt", F32, 1e-4},
      {"pointwise", I32, 0, Size{"3136x64", 64, 3136}},
      {"centre_sums", F32, 0, signal},
      {"median5", U8, 0, small_frame},
      {"best50", I32, 0, signal}}},
    {"natural",
     {"weft", "loop"},
     {small_frame},
     {{"weighted_windows", F32, 1e-5},
      {"bilateral", F32, 1e-5},
      {"colour_matrix", U8, 1},
      {"nearest_centre", I32, 0, signal},
      {"max_pool", F32, 0, Size{"32x56x56", 56, 56, 32}},
      {"dilate17", U8},
      {"add_alpha", U8, 0, Size{"480p", 640, 480, 4}},
      {"moving_peak", F32, 0, signal},
      {"masked_softmax", F32, 1e-6, Size{"256x512", 512, 256}},
      {"runtime_blur", U8, 1},
      {"linked_peak", F32, 0, Size{"2x64", 64, 2}},
      {"channel_meters", F32, 1e-6, Size{"8x128", 128, 8}}}},
    {"nesting",
     {"weft", "weft_staged"},
     {},
     {{"three_long_filters", F32, 1e-2, Size{"20000", 20000, 1}},
      {"four_square_filters", F32, 1e-2, Size{"256x256", 256, 256}},
      {"centre_and_decimate", F32, 1e-3, Size{"800x2500", 2500, 800}},
      {"centre_and_sum", F32, 1e-2, Size{"3000", 1, 3000}},
      {"add_filtered_row", F32, 1e-3, Size{"256x4000", 4000, 256}}}},
    {"short_rows",
     {"weft", "loop"},
     {{"64", 64, 1}, {"256", 256, 1}},
     {{"fir5", F32},
      {"fir16_f32", F32},
      {"fir5_i16", I16},
      {"fir16_i16", I16},
      {"fir5_padded", F32},
      {"dot_f32", F32, 1e-6}}},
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
    // The loops are definitions in double, and are not timed.
    {"spectra",
     {"weft", "fftw"},
     {},
     {{"fft_1024", F32, 1e-4, Size{"1024", 1024, 1}},
      {"fft_65536", F32, 1e-3, Size{"65536", 65536, 1}},
      {"fft_batch", F32, 1e-4, Size{"320x64", 64, 320}},
      {"fft_prime", F32, 1e-4, Size{"1009", 1009, 1}},
      {"rfft_4096", F32, 1e-4, Size{"4096", 4096, 1}},
      {"rfft_double", F64, 1e-12, Size{"960", 960, 1}},
      {"spectrogram", F32, 1e-4, Size{"98x400", 400, 98}},
      {"stft", F32, 1e-4, Size{"128", 128, 64}},
      {"convolver", F32, 1e-3, Size{"64", 64, 512}}}},
    {"threads",
     {"weft", "weft_parallel"},
     {frame},
     {{"waveshape", F32, 1e-5}, {"gaussian5", U8}, {"harris", F32, 1e-2}}},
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

std::vector<Size> Entry::sizes() const { return workload->size ? std::vector{*workload->size} : group->sizes; }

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
