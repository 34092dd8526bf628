// Loads the plug-in, and knows nothing of weft.
#include <dlfcn.h>

#include <array>
#include <cstdint>

#include "require.hpp"

int main(int argc, char** argv) {
  require(argc == 2, "the argument is the plug-in's path");
  void* const plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  require(plugin != nullptr, dlerror());
  const auto amplify = reinterpret_cast<bool (*)(std::int16_t*, int, int)>(dlsym(plugin, "amplify"));
  require(amplify != nullptr, dlerror());

  std::array<std::int16_t, 3> samples = {7, 20000, -20000};
  require(amplify(samples.data(), 3, 3), "the plug-in succeeds");
  require(samples == std::array<std::int16_t, 3>{21, 32767, -32768}, "the samples are tripled and saturated");
  require(dlclose(plugin) == 0, "the plug-in closes");
}
