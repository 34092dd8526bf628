// Puts a header before the elements, and saves them.
#include "header.hpp"
#include "system.hpp"

namespace weft::detail {

NpyFault write_npy(const std::filesystem::path& path, NpyType type, const Extents& shape, const std::byte* elements) {
  NpyHeader header;
  header.type = type;
  header.shape.assign(shape.length, shape.length + shape.rank);
  std::size_t bytes = type.bytes;
  for (const std::int64_t length : header.shape) bytes *= static_cast<std::size_t>(length);

  const std::error_code error =
      holds_null(path) ? make_error_code(std::errc::invalid_argument)
                       : write_file(path, {npy_preamble(header), {reinterpret_cast<const char*>(elements), bytes}});
  if (!error) return {};
  return {ErrorCode::BadArgument, "cannot save " + path_text(path) + ": " + error.message()};
}

}  // namespace weft::detail
