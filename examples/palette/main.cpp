// Finds a picture's main colours by k-means, and repaints it in them.
#include <cstdio>

#include "common/command_line.hpp"
#include "common/files.hpp"
#include "common/image.hpp"
#include "palette.hpp"

int main(int argc, char** argv) {
  std::string input;
  std::string output = "palette.png";
  int colours = 16;
  int rounds = 30;
  CommandLine command("Finds a picture's main colours by k-means, prints them, and repaints the picture in them.");
  command.add("image", input, "A PNG or JPEG; without one, a test picture");
  command.add("-o,--output", output, "The PNG to write");
  command.add("--colours", colours, 1, 256, "The most colours in the palette");
  command.add("--rounds", rounds, 0, 1000, "The most rounds of k-means");

  return command.run(argc, argv, [&] {
    refuse_to_overwrite(input, output);
    const Image image = load_image(input);
    const weft::Shape listed{image.size() / 3, 3};
    const Pixels pixels = image.reshape(listed);
    // A large picture has the same main colours as some of its pixels.
    const std::ptrdiff_t step = (listed[0] >> 18) | 1;
    const Colours palette = find_palette(pixels.slice(weft::range(0, listed[0], step)), colours, rounds);

    Image out(image.shape());
    const weft::Tensor<double> shares = repaint(out.reshape(listed), pixels, palette);
    save_png(output, out);
    for (std::ptrdiff_t k = 0; k < shares.size(); ++k)
      std::printf("#%02x%02x%02x %5.1f%%\n", palette(k, 0), palette(k, 1), palette(k, 2), 100 * shares(k));
    std::printf("wrote %s\n", output.c_str());
  });
}
