// copy TYPE RANK (IN OUT)...: loads each file as that type and rank, and saves it again.
#include <cstdint>
#include <iostream>
#include <map>
#include <string>
#include <weft/npy.hpp>

namespace {

template <class T, int Rank>
void copy(const char* from, const char* to) {
  weft::save_npy(to, weft::load_npy<T, Rank>(from));
}

using Copies = std::map<std::string, void (*)(const char*, const char*)>;

template <class T>
void add(Copies& copies, const std::string& type) {
  copies[type + " 1"] = copy<T, 1>;
  copies[type + " 3"] = copy<T, 3>;
}

}  // namespace

int main(int argc, char** argv) {
  Copies copies = {{"int16 2", copy<std::int16_t, 2>}, {"int16 6", copy<std::int16_t, 6>}};
  add<bool>(copies, "bool");
  add<std::int8_t>(copies, "int8");
  add<std::uint8_t>(copies, "uint8");
  add<std::int16_t>(copies, "int16");
  add<std::uint16_t>(copies, "uint16");
  add<std::int32_t>(copies, "int32");
  add<std::uint32_t>(copies, "uint32");
  add<long long>(copies, "int64");
  add<std::uint64_t>(copies, "uint64");
  add<weft::half>(copies, "float16");
  add<float>(copies, "float32");
  add<double>(copies, "float64");
  add<std::complex<float>>(copies, "complex64");
  add<std::complex<double>>(copies, "complex128");
  try {
    for (int i = 3; i + 1 < argc; i += 2) copies.at(std::string(argv[1]) + " " + argv[2])(argv[i], argv[i + 1]);
  } catch (const weft::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
