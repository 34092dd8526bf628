// Both ends of an image network: a photograph to the network's input, and the network's scores to an answer.
#include <iostream>
#include <weft/npy.hpp>

#include "common/command_line.hpp"
#include "common/files.hpp"
#include "preprocess.hpp"

using namespace weft;

namespace {

void save(const std::string& path, const auto& planes) {
  save_npy(path, planes);
  std::cout << "wrote " << path << ", shape " << planes.shape() << '\n';
}

Tensor<std::int8_t> load_scores(const std::string& path) {
  if (path.empty()) return {-40, 12, -7, 55, 3, 31, -128, 0, 47, -19};
  const std::ptrdiff_t count = input_size(path);
  if (count > 1 << 20) fail(path, "has more than the limit of 1048576 scores");
  Tensor<std::int8_t> scores(count);
  File(path, "rb").read(scores.data(), count);
  return scores;
}

}  // namespace

int main(int argc, char** argv) {
  std::string input;
  std::string output = "preprocess";
  std::string scores_path;
  int side = 640;
  double scale = 0.1;
  int zero_point = 0;
  CommandLine command("Turns a picture into a network's input, and a network's scores into probabilities.");
  command.add("image", input, "A PNG or JPEG; without one, a test picture");
  command.add("-o,--output", output, "Writes OUTPUT.half.npy and OUTPUT.int8.npy");
  command.add("--size", side, 1, 8192, "The side of the square that the picture is fitted into");
  command.add("--scores", scores_path, "Raw int8 scores, one byte for each class; without them, ten sample scores");
  command.add("--score-scale", scale, 1e-9, 1e9, "The real value of one step of a score");
  command.add("--score-zero-point", zero_point, -128, 127, "The score that stands for 0");

  return command.run(argc, argv, [&] {
    const Image image = load_image(input);
    const Tensor<std::int8_t> scores = load_scores(scores_path);

    save(output + ".half.npy", to_half_planes(image, side));
    const QuantizedPlanes planes = to_int8_planes(image, side);
    save(output + ".int8.npy", planes.codes);
    std::cout << "int8 scales: " << planes.scales << '\n';

    const Quantization quantization{static_cast<float>(scale), zero_point};
    const Verdict verdict = classify(view<qasymm8_signed>(scores.data(), scores.shape(), quantization));
    std::cout << "probabilities: " << verdict.probabilities << '\n'
              << "best: class " << verdict.best << ", probability " << verdict.probabilities(verdict.best) << '\n';
  });
}
