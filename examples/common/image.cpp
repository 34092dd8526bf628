#include "image.hpp"

#include <stb_image.h>
#include <stb_image_write.h>

#include <memory>

#include "files.hpp"
#include "orientation.hpp"

using namespace weft;
using namespace weft::literals;

namespace {

// Red rises to the right and green downward, over a blue chequerboard.
Image test_picture() {
  Image picture(480, 640, 3);
  const auto y = index<0>();
  const auto x = index<1>();
  auto [r, g, b] = channels<3>(picture);
  r = 96_c + (x >> 2_c);
  g = 96_c + y / 3_c;
  b = 96_c + ((x ^ y) & 32_c) * 4_c;
  return picture;
}

// Feeds a file to stb. A recent stb makes up the rest of a JPEG that is cut short, but it has then asked for more.
struct Input {
  std::FILE* file;
  bool ran_out = false;

  static int read(void* self, char* to, int bytes) {
    auto& input = *static_cast<Input*>(self);
    const std::size_t got = std::fread(to, 1, static_cast<std::size_t>(bytes), input.file);
    if (got == 0 && bytes > 0) input.ran_out = true;
    return static_cast<int>(got);
  }
  static void skip(void* self, int bytes) { std::fseek(static_cast<Input*>(self)->file, bytes, SEEK_CUR); }
  static int has_ended(void* self) { return static_cast<Input*>(self)->ran_out ? 1 : 0; }
};

}  // namespace

Image load_image(const std::string& path) {
  if (path.empty()) return test_picture();
  input_size(path);
  const File file(path, "rb");
  int width = 0;
  int height = 0;
  if (stbi_info_from_file(file.get(), &width, &height, nullptr) == 0) {
    fail(path, "not a PNG or JPEG, or its header is damaged or describes too large a picture");
  }
  if (std::ptrdiff_t{width} * height > max_pixels) {
    fail(path, "has more than the limit of " + std::to_string(max_pixels) + " pixels");
  }
  Input input = {file.get()};
  const stbi_io_callbacks callbacks = {Input::read, Input::skip, Input::has_ended};
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_callbacks(&callbacks, &input, &width, &height, nullptr, 4), stbi_image_free);
  if (input.ran_out) fail(path, "is cut short");
  if (!pixels) fail(path, std::string("damaged or cut short (") + stbi_failure_reason() + ")");

  const auto rgba = upright(view(pixels.get(), Shape{height, width, 4}), path);
  const auto colour = rgba.slice(all, all, range(0, 3));
  const auto alpha = rgba.slice(all, all, range(3, 4));
  Image image(colour.shape());
  image = 255_c - divide((255_c - colour) * alpha, 255_c, nearest_up);
  return image;
}

void save_png(const std::string& path, const Image& image) {
  std::string png;
  const auto append = [](void* text, void* bytes, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
  };
  const auto height = static_cast<int>(image.shape()[0]);
  const auto width = static_cast<int>(image.shape()[1]);
  if (stbi_write_png_to_func(append, &png, width, height, 3, image.data(), 0) == 0) fail(path, "out of memory");
  File(path, "wb").write(png);
}
