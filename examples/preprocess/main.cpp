// Both ends of an image classifier: a photograph to the network's input, and the network's scores to an answer.
#include <iostream>

#include "common/command_line.hpp"
#include "common/files.hpp"
#include "preprocess.hpp"

using namespace weft;

namespace {

// NumPy's .npy format, version 1.0: a header of 128 bytes, then the elements.
template <class T>
void save_npy(const std::string& path, const Tensor<T, 3>& planes, const char* dtype) {
  const Shape<3> shape = planes.shape();
  std::string header = std::string("\x93NUMPY\x01\x00\x76\x00", 10) + "{'descr': '" + dtype +
                       "', 'fortran_order': False, 'shape': (3, " + std::to_string(shape[1]) + ", " +
                       std::to_string(shape[2]) + ")}";
  header.resize(127, ' ');
  File file(path, "wb");
  file.write(header + '\n');
  file.write({reinterpret_cast<const char*>(planes.data()), static_cast<std::size_t>(planes.size()) * sizeof(T)});
  std::cout << "wrote " << path << ", shape " << shape << '\n';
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
  double scale = 0.1;
  int zero_point = 0;
  CommandLine command("Turns a picture into a network's input, and a network's scores into probabilities.");
  command.add("image", input, "A PNG or JPEG; without one, a test picture");
  command.add("-o,--output", output, "Writes OUTPUT.half.npy and OUTPUT.int8.npy");
  command.add("--scores", scores_path, "Raw int8 scores, one byte for each class; without them, ten sample scores");
  command.add("--score-scale", scale, 1e-9, 1e9, "The real value of one step of a score");
  command.add("--score-zero-point", zero_point, -128, 127, "The score that stands for 0");

  return command.run(argc, argv, [&] {
    const Image image = load_image(input);
    const Tensor<std::int8_t> scores = load_scores(scores_path);

    save_npy(output + ".half.npy", to_half_planes(image), "<f2");
    const QuantizedPlanes planes = to_int8_planes(image);
    save_npy(output + ".int8.npy", planes.codes, "|i1");
    std::cout << "int8 scales: " << planes.scales << '\n';

    const Quantization quantization{static_cast<float>(scale), zero_point};
    const Verdict verdict = classify(view<qasymm8_signed>(scores.data(), scores.shape(), quantization));
    std::cout << "probabilities: " << verdict.probabilities << '\n'
              << "best: class " << verdict.best << ", probability " << verdict.probabilities(verdict.best) << '\n';
  });
}
