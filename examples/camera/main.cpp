// A camera pipeline: NV12 to RGB, blur, Sobel edges, an alpha blend and a gamma table; or equalisation, or a threshold.
#include <iostream>

#include "camera.hpp"
#include "common/command_line.hpp"
#include "common/files.hpp"

namespace {

Image load_nv12(const std::string& path, std::ptrdiff_t width, std::ptrdiff_t height, std::ptrdiff_t pitch) {
  if (path.empty()) throw std::runtime_error("--width, --height and --pitch describe an NV12 file, and none is named");
  if (width == 0 || height == 0) fail(path, "NV12 needs both --width and --height");
  if (width % 2 != 0 || height % 2 != 0) fail(path, "NV12 needs an even width and height");
  if (width * height > max_pixels) fail(path, "has more than the limit of " + std::to_string(max_pixels) + " pixels");
  if (pitch < width) fail(path, "--pitch is less than --width");
  const std::ptrdiff_t rows = height / 2 * 3;
  if (const std::ptrdiff_t bytes = input_size(path); bytes != rows * pitch) {
    fail(path, "has " + std::to_string(bytes) + " bytes, but one NV12 frame of that height and pitch has " +
                   std::to_string(rows * pitch));
  }
  weft::Tensor<std::uint8_t> frame(rows * pitch);
  File(path, "rb").read(frame.data(), frame.size());
  return nv12_to_rgb(weft::view(frame.data(), weft::Shape{rows, width}, weft::BytePitch{pitch}));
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
  CommandLine command("Inks a picture's edges, equalises its histogram, or thresholds it.");
  command.add("image", input, "A PNG or JPEG, or one NV12 frame if --width is given; without one, a test picture");
  command.add("-o,--output", output, "The PNG to write");
  command.add("--width", width, 0, 65536, "NV12: pixels in a row");
  command.add("--height", height, 0, 65536, "NV12: rows of luma");
  command.add("--pitch", pitch, 0, 65536, "NV12: bytes from one row to the next; 0 means the width");
  command.add("--effect", effect, "ink, equalise or threshold");
  command.add("--radius", radius, 1, 1000, "threshold: of the square that sets each pixel's level");
  command.add("--gamma", gamma, 0.1, 10, "ink: above 1 brightens");

  return command.run(argc, argv, [&] {
    refuse_to_overwrite(input, output);
    const bool nv12 = width != 0 || height != 0 || pitch != 0 || input.ends_with(".nv12");
    if (effect != "ink" && effect != "equalise" && effect != "threshold")
      throw std::runtime_error("--effect is ink, equalise or threshold, not " + effect);
    const Image image = nv12 ? load_nv12(input, width, height, pitch != 0 ? pitch : width) : load_image(input);
    if (effect == "ink") {
      const Image blurred = blur(image);
      save_png(output, ink_edges(blurred, sobel_edges(luma_of(blurred)), gamma));
    } else {
      save_png(output, effect == "equalise" ? equalised(image) : thresholded(image, radius));
    }
    std::cout << "wrote " << output << '\n';
  });
}
