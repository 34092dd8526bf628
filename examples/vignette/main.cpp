// Darkens a picture's corners: an image times a mask times a gain, in one expression.
#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <limits>

#include "common/command_line.hpp"
#include "common/files.hpp"
#include "vignette.hpp"

namespace {

double best_milliseconds(const std::function<void()>& job) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < 7; ++run) {
    const auto start = std::chrono::steady_clock::now();
    job();
    best = std::min(best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace

int main(int argc, char** argv) {
  std::string input;
  std::string output = "vignette.png";
  double strength = 0.9;
  double gain = 1.2;
  CommandLine command("Darkens a picture's corners, and times one fused expression beside separate passes.");
  command.add("image", input, "A PNG or JPEG; without one, a test picture");
  command.add("-o,--output", output, "The PNG to write");
  command.add("--strength", strength, 0, 1, "The share of light that the corners lose");
  command.add("--gain", gain, 0, 16, "Multiplies the whole picture");

  return command.run(argc, argv, [&] {
    refuse_to_overwrite(input, output);
    const Image image = load_image(input);
    Mask mask(image.shape()[0], image.shape()[1], 1);
    draw_mask(mask, static_cast<float>(strength));

    const auto scale = static_cast<float>(gain / 255);
    Image out(image.shape());
    Temporaries temporaries;
    const double passes_time = best_milliseconds([&] { in_passes(out, image, mask, scale, temporaries); });
    const double fused_time = best_milliseconds([&] { fused(out, image, mask, scale); });
    save_png(output, out);

    std::cout << "out = image * mask * scale\n"
              << fused_plan(out, image, mask, scale) << '\n'
              << std::fixed << std::setprecision(3) << "one expression: " << fused_time << " ms\n"
              << "three passes:   " << passes_time << " ms\n"
              << "wrote " << output << '\n';
  });
}
