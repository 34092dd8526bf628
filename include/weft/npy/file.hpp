// Reading and writing .npy files, apart from any element type. Faults are returned, since the library may be built
// without exceptions for a caller that has them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <weft/core/result.hpp>

namespace weft::detail {

// As in NumPy's 'f4': b, i, u, f or c, and the size of an element.
struct NpyType {
  char kind = 0;
  std::size_t bytes = 0;

  friend bool operator==(const NpyType&, const NpyType&) = default;
};

struct [[nodiscard]] NpyFault {
  ErrorCode code = ErrorCode::Ok;
  std::string message = {};
};

class NpyReader {
 public:
  // The path must outlive the reader.
  WEFT_INLINE explicit NpyReader(const std::filesystem::path& path) : path_(path) {}
  NpyReader(const NpyReader&) = delete;
  NpyReader& operator=(const NpyReader&) = delete;
  ~NpyReader();

  // Succeeds only if the file holds the whole of an array of numbers, which leading axes of length 1 bring to this
  // rank.
  NpyFault open(NpyType type, int rank);

  [[nodiscard]] WEFT_INLINE std::ptrdiff_t length(int k) const { return shape_.length[k]; }
  [[nodiscard]] WEFT_INLINE bool is_column_major() const { return column_major_; }

  // All the elements, in the file's order, as the type that was asked for.
  NpyFault read(std::byte* elements) const;

 private:
  [[nodiscard]] std::string read_converted(std::byte* elements) const;

  const std::filesystem::path& path_;
  int descriptor_ = -1;
  NpyType stored_type_;
  NpyType type_;
  Extents shape_ = {};
  std::size_t count_ = 0;
  bool column_major_ = false;
  bool big_endian_ = false;
};

// The elements are dense and row-major.
NpyFault write_npy(const std::filesystem::path& path, NpyType type, const Extents& shape, const std::byte* elements);

}  // namespace weft::detail
