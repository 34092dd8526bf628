// Loads the plug-in, and knows nothing of weft.
#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <array>
#include <cstdint>
#include <string>

#include "require.hpp"

namespace {

#ifdef _WIN32
HMODULE load(const char* path) { return LoadLibraryA(path); }
void* find(HMODULE plugin, const char* name) { return reinterpret_cast<void*>(GetProcAddress(plugin, name)); }
bool unload(HMODULE plugin) { return FreeLibrary(plugin) != 0; }
const char* last_fault() { return "the plug-in loads"; }
#else
void* load(const char* path) { return dlopen(path, RTLD_NOW | RTLD_LOCAL); }
void* find(void* plugin, const char* name) { return dlsym(plugin, name); }
bool unload(void* plugin) { return dlclose(plugin) == 0; }
const char* last_fault() { return dlerror(); }
#endif

void use(const char* path) {
  auto* const plugin = load(path);
  require(plugin != nullptr, last_fault());
  const auto amplify = reinterpret_cast<bool (*)(std::int16_t*, int, int)>(find(plugin, "amplify"));
  const auto blur_ramp = reinterpret_cast<float (*)()>(find(plugin, "blur_ramp"));
  require(amplify != nullptr && blur_ramp != nullptr, "the plug-in has its functions");

  std::array<std::int16_t, 3> samples = {7, 20000, -20000};
  require(amplify(samples.data(), 3, 3), "the plug-in succeeds");
  require(samples == std::array<std::int16_t, 3>{21, 32767, -32768}, "the samples are tripled and saturated");
  require(blur_ramp() == 8 * 10 + 8 * 500, "a large job is right, on one thread and on several");
  require(unload(plugin), "the plug-in closes");
}

}  // namespace

int main(int argc, char** argv) {
  require(argc == 2, "the argument is the plug-in's path");
  // This also loads libstdc++ first. If a plug-in brought it in, it would bind to that plug-in, and keep it loaded.
  const std::string path = argv[1];
  for (int round = 0; round < 3; ++round) {
    use(path.c_str());
#ifdef __GLIBC__
    require(dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD) == nullptr, "the plug-in is unloaded");
#endif
  }
}
