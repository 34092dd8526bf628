#include "orientation.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <vector>
#include <weft/tensor/flip.hpp>

#include "files.hpp"

namespace {

// libexif finds a JPEG's tags itself, but not a PNG's. Each chunk is a length, a name, the data and a checksum.
ExifData* read_tags(const std::string& path) {
  File file(path, "rb");
  std::array<unsigned char, 8> head{};
  file.read(head.data(), head.size());
  if (std::memcmp(head.data(), "\x89PNG", 4) != 0) return exif_data_new_from_file(path.c_str());

  while (std::fread(head.data(), head.size(), 1, file.get()) == 1 && std::memcmp(&head[4], "IEND", 4) != 0) {
    const ExifLong length = exif_get_long(head.data(), EXIF_BYTE_ORDER_MOTOROLA);
    if (std::memcmp(&head[4], "eXIf", 4) == 0) {
      constexpr ExifLong most_in_a_jpeg = 0xffff;
      std::vector<unsigned char> block = {'E', 'x', 'i', 'f', 0, 0};
      const std::size_t start = block.size();
      block.resize(start + std::min(length, most_in_a_jpeg));
      const std::size_t found = std::fread(block.data() + start, 1, block.size() - start, file.get());
      return exif_data_new_from_data(block.data(), static_cast<unsigned>(start + found));
    }
    if (std::fseek(file.get(), long{length} + 4, SEEK_CUR) != 0) break;
  }
  return nullptr;
}

int orientation_of(const std::string& path) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> tags(read_tags(path), exif_data_unref);
  const ExifEntry* const entry = tags ? exif_content_get_entry(tags->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < sizeof(ExifShort)) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(tags.get()));
}

}  // namespace

weft::View<const std::uint8_t, 3> upright(weft::View<const std::uint8_t, 3> pixels, const std::string& path) {
  const int tag = orientation_of(path);
  if (tag >= 5 && tag <= 8) pixels.rebind(pixels.permute(1, 0, 2));
  if (tag == 2 || tag == 3 || tag == 6 || tag == 7) pixels.rebind(flip(pixels, weft::axis<1>));
  if (tag == 3 || tag == 4 || tag == 7 || tag == 8) pixels.rebind(flip(pixels, weft::axis<0>));
  return pixels;
}
