// Camera pipelines: a Bayer mosaic through lens correction and a colour cube; or NV12 to RGB, and then inked edges,
// equalisation or a threshold.
#include <iostream>

#include "camera.hpp"
#include "common/command_line.hpp"
#include "common/files.hpp"

namespace {

// The rows of a Bayer mosaic, or else of an NV12 frame.
Plane load_frame(const std::string& path, bool is_bayer, std::ptrdiff_t width, std::ptrdiff_t height,
                 std::ptrdiff_t pitch) {
  const std::string format = is_bayer ? "Bayer" : "NV12";
  if (path.empty()) throw std::runtime_error("--width, --height and --pitch describe a raw frame, and none is named");
  if (width == 0 || height == 0) fail(path, format + " needs both --width and --height");
  if (width % 2 != 0 || height % 2 != 0) fail(path, format + " needs an even width and height");
  if (width * height > max_pixels) fail(path, "has more than the limit of " + std::to_string(max_pixels) + " pixels");
  if (pitch < width) fail(path, "--pitch is less than --width");
  const std::ptrdiff_t rows = is_bayer ? height : height / 2 * 3;
  if (const std::ptrdiff_t bytes = input_size(path); bytes != rows * pitch) {
    fail(path, "has " + std::to_string(bytes) + " bytes, but one " + format + " frame of that height and pitch has " +
                   std::to_string(rows * pitch));
  }
  Plane frame(rows, pitch);
  File(path, "rb").read(frame.data(), frame.size());
  return frame.slice(weft::all, weft::range(0, width));
}

}  // namespace

int main(int argc, char** argv) {
  std::string input;
  std::string output = "camera.png";
  int width = 0;
  int height = 0;
  int pitch = 0;
  std::string effect = "ink";
  int radius = 15;
  double gamma = 1.2;
  double barrel = 0.1;
  double saturation = 1.2;
  CommandLine command("Develops a Bayer mosaic, or inks a picture's edges, equalises its histogram, or thresholds it.");
  command.add("image", input, "A PNG or JPEG, or one raw frame if --width is given; without one, a test picture");
  command.add("-o,--output", output, "The PNG to write");
  command.add("--width", width, 0, 65536, "Raw: pixels in a row");
  command.add("--height", height, 0, 65536, "Raw: rows of pixels");
  command.add("--pitch", pitch, 0, 65536, "Raw: bytes from one row to the next; 0 means the width");
  command.add("--effect", effect,
              "ink, equalise or threshold, for which a raw frame is NV12; or develop, for which it is RGGB");
  command.add("--radius", radius, 1, 1000, "threshold: of the square that sets each pixel's level");
  command.add("--gamma", gamma, 0.1, 10, "ink: above 1 brightens");
  command.add("--barrel", barrel, -0.3, 0.3, "develop: how far the lens has drawn the corners in");
  command.add("--saturation", saturation, 0.0, 4.0, "develop: 0 gives grey");

  return command.run(argc, argv, [&] {
    refuse_to_overwrite(input, output);
    const bool is_raw = width != 0 || height != 0 || pitch != 0 || input.ends_with(".nv12");
    if (effect != "develop" && effect != "ink" && effect != "equalise" && effect != "threshold")
      throw std::runtime_error("--effect is develop, ink, equalise or threshold, not " + effect);
    const auto frame = [&] {
      return load_frame(input, effect == "develop", width, height, pitch != 0 ? pitch : width);
    };
    const auto image = [&] { return is_raw ? nv12_to_rgb(frame()) : load_image(input); };
    if (effect == "develop") {
      const Plane mosaic = is_raw ? frame() : mosaic_of(image());
      save_png(output, developed(mosaic, static_cast<float>(barrel), static_cast<float>(saturation)));
    } else if (effect == "ink") {
      const Image blurred = blur(image());
      save_png(output, ink_edges(blurred, sobel_edges(luma_of(blurred)), gamma));
    } else {
      save_png(output, effect == "equalise" ? equalised(image()) : thresholded(image(), radius));
    }
    std::cout << "wrote " << output << '\n';
  });
}
