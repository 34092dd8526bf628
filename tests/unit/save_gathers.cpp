// Reads gathers_with_scipy.py's arrays from a folder, and saves weft's results beside them.
#include <iostream>
#include <string>
#include <weft/npy.hpp>
#include <weft/weft.hpp>

using namespace weft;

namespace {

void save_results(const std::string& folder) {
  const auto path = [&](const std::string& name) { return folder + "/" + name + ".npy"; };
  const auto volume = load_npy<float, 3>(path("volume"));
  const auto at = load_npy<double, 3>(path("coordinates"));
  const auto indices = load_npy<std::int32_t, 2>(path("indices"));
  const auto z = at.slice(0);
  const auto y = at.slice(1);
  const auto x = at.slice(2);
  const auto save_samples = [&](const std::string& mode, auto border) {
    for (const auto interpolation : {Interpolation::Nearest, Interpolation::Linear}) {
      const std::string name = mode + "_" + std::to_string(static_cast<int>(interpolation));
      save_npy(path("volume_" + name), eval(sample(volume, std::tie(z, y, x), interpolation, border)));
      save_npy(path("image_" + name), eval(sample(volume, std::tie(z, y), interpolation, border)));
    }
  };
  save_samples("nearest", replicate);
  save_samples("mirror", reflect);
  save_samples("reflect", symmetric);
  save_samples("grid-wrap", periodic);
  save_samples("grid-constant", 7);
  save_npy(path("zoom"), eval(resize(volume, Shape{4, 50}, Interpolation::Linear, axes<2, 0>)));
  save_npy(path("lookup"), eval(lookup(volume, indices.slice(0), indices.slice(1), indices.slice(2))));
  save_npy(path("stack"), eval(stack(axis<1>, z, y, x)));
  save_npy(path("interleave"), eval(interleave(axis<0>, z, y, x)));
  save_npy(path("reshape"), eval(flip(volume * 2, axis<1>).reshape(Shape{33, 2, 7})));
  save_npy(path("arange"), eval(arange(70)));
}

}  // namespace

int main(int count, char** arguments) {
  try {
    if (count == 2) save_results(arguments[1]);
    return count == 2 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
