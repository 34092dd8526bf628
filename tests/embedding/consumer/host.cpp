// Loads the plug-in, and knows nothing of weft.
#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <array>
#include <cstdint>

#include "require.hpp"

namespace {

#ifdef _WIN32
HMODULE load(const char* path) { return LoadLibraryA(path); }
void* find(HMODULE plugin, const char* name) { return reinterpret_cast<void*>(GetProcAddress(plugin, name)); }
bool unload(HMODULE plugin) { return FreeLibrary(plugin) != 0; }
const char* last_fault() { return "the plug-in loads, and has the function"; }
#else
void* load(const char* path) { return dlopen(path, RTLD_NOW | RTLD_LOCAL); }
void* find(void* plugin, const char* name) { return dlsym(plugin, name); }
bool unload(void* plugin) { return dlclose(plugin) == 0; }
const char* last_fault() { return dlerror(); }
#endif

}  // namespace

int main(int argc, char** argv) {
  require(argc == 2, "the argument is the plug-in's path");
  auto* const plugin = load(argv[1]);
  require(plugin != nullptr, last_fault());
  const auto amplify = reinterpret_cast<bool (*)(std::int16_t*, int, int)>(find(plugin, "amplify"));
  require(amplify != nullptr, last_fault());

  std::array<std::int16_t, 3> samples = {7, 20000, -20000};
  require(amplify(samples.data(), 3, 3), "the plug-in succeeds");
  require(samples == std::array<std::int16_t, 3>{21, 32767, -32768}, "the samples are tripled and saturated");
  require(unload(plugin), "the plug-in closes");
}
