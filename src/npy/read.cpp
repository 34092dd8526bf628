// Checks a .npy file against what the caller asks for, then reads its elements.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <span>
#include <system_error>
#include <vector>

#include "convert.hpp"
#include "header.hpp"
#include "system.hpp"

namespace weft::detail {
namespace {

// Only records need more than a few hundred bytes.
constexpr std::size_t longest_header = 1 << 20;

// Here and below, a string that is returned says what went wrong, and is empty otherwise.
std::string read_exactly(int descriptor, void* to, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    const std::ptrdiff_t got = read_some(descriptor, static_cast<char*>(to) + done, bytes - done);
    if (got == 0) return "the file was cut short while it was being read";
    if (got < 0 && errno != EINTR) return std::generic_category().message(errno);
    if (got > 0) done += static_cast<std::size_t>(got);
  }
  return {};
}

std::string cut_short(const std::string& part, std::size_t needed, std::size_t left) {
  return "the file is cut short: " + part + " takes " + std::to_string(needed) + " bytes, but " + std::to_string(left) +
         " are there";
}

// Reads a part of the file's start, which has `left` bytes to go.
std::string read_part(int descriptor, const char* part, std::size_t bytes, std::size_t& left, std::string& to) {
  if (bytes > left) return cut_short(part, bytes, left);
  if (bytes > longest_header) {
    return "its header has " + std::to_string(bytes) + " bytes, and the limit is " + std::to_string(longest_header);
  }
  left -= bytes;
  to.resize(bytes);
  return read_exactly(descriptor, to.data(), bytes);
}

std::string read_header(int descriptor, std::size_t& left, NpyHeader& header) {
  if (left == 0) return "the file is empty";
  std::string text;
  std::string fault = read_part(descriptor, "its signature", std::min(left, npy_magic.size()), left, text);
  if (!fault.empty()) return fault;
  if (text.starts_with("PK")) return "it is a .npz or zip archive: unzip it, and load the .npy files inside";
  if (!npy_magic.starts_with(text)) return "it is not a .npy file";

  if (fault = read_part(descriptor, "its version", 2, left, text); !fault.empty()) return fault;
  const int major = static_cast<unsigned char>(text[0]);
  const int minor = static_cast<unsigned char>(text[1]);
  if (major < 1 || major > 3 || minor != 0) {
    return "its format is version " + std::to_string(major) + "." + std::to_string(minor) + ", not 1.0, 2.0 or 3.0";
  }

  if (fault = read_part(descriptor, "its header's length", major == 1 ? 2 : 4, left, text); !fault.empty())
    return fault;
  std::uint32_t length = 0;
  std::memcpy(&length, text.data(), text.size());
  if (fault = read_part(descriptor, "its header", length, left, text); !fault.empty()) return fault;
  fault = parse_npy_header(text, header);
  return fault.empty() ? fault : "its header is damaged: " + fault;
}

// Empty axes count as 1 towards the limit, as they do for a Tensor.
bool count_elements(const std::vector<std::int64_t>& shape, std::size_t element_bytes, std::size_t& count) {
  auto bytes = static_cast<std::int64_t>(element_bytes);
  count = 1;
  for (const std::int64_t length : shape) {
    if (length != 0 && __builtin_mul_overflow(bytes, length, &bytes)) return false;
    count *= static_cast<std::size_t>(length);
  }
  return true;
}

// Adds or drops axes of length 1 in front, which moves no element in either order.
bool fit_to_rank(const std::vector<std::int64_t>& shape, int rank, Extents& fitted) {
  const auto spare = std::ssize(shape) - rank;
  if (spare > 0 && std::count(shape.begin(), shape.begin() + spare, 1) != spare) return false;
  fitted.rank = rank;
  for (int k = 0; k < rank; ++k) fitted.length[k] = k + spare < 0 ? 1 : shape.begin()[k + spare];
  return true;
}

template <std::size_t Bytes>
void reverse_each(std::span<std::byte> numbers) {
  for (std::size_t i = 0; i < numbers.size(); i += Bytes) std::ranges::reverse(numbers.subspan(i).first<Bytes>());
}

// Leaves them in the machine's form.
std::string read_elements(int descriptor, NpyType type, bool big_endian, std::byte* to, std::size_t count) {
  const std::span<std::byte> bytes(to, count * type.bytes);
  if (std::string fault = read_exactly(descriptor, to, bytes.size()); !fault.empty()) return fault;
  // NumPy takes any byte but 0 for true, and C++ only 1.
  if (type.kind == 'b') {
    for (std::byte& flag : bytes) flag = std::byte{flag != std::byte{}};
  }
  if (big_endian) {
    const std::size_t number_bytes = type.kind == 'c' ? type.bytes / 2 : type.bytes;
    if (number_bytes == 2) reverse_each<2>(bytes);
    if (number_bytes == 4) reverse_each<4>(bytes);
    if (number_bytes == 8) reverse_each<8>(bytes);
  }
  return {};
}

using Position = std::array<std::ptrdiff_t, std::size(Extents{}.length)>;

Position position_at(std::size_t offset, const Extents& shape, bool column_major) {
  Position position = {};
  auto rest = static_cast<std::ptrdiff_t>(offset);
  for (int i = 0; i < shape.rank; ++i) {
    const auto k = static_cast<std::size_t>(column_major ? i : shape.rank - 1 - i);
    position[k] = rest % shape.length[k];
    rest /= shape.length[k];
  }
  return position;
}

std::string position_text(const Position& position, int rank) {
  return rank == 1 ? std::to_string(position[0]) : npy_shape_text({position.begin(), position.begin() + rank});
}

NpyFault load_fault(const std::filesystem::path& path, const std::string& cause,
                    ErrorCode code = ErrorCode::BadArgument) {
  return {code, "cannot load " + path_text(path) + ": " + cause};
}

}  // namespace

NpyReader::~NpyReader() {
  if (descriptor_ >= 0) close_file(descriptor_);
}

NpyFault NpyReader::open(NpyType type, int rank) {
  if (holds_null(path_)) return load_fault(path_, "the path holds a null character");
  std::size_t left = 0;
  if (const std::string fault = open_regular_file(path_, descriptor_, left); !fault.empty())
    return load_fault(path_, fault);

  NpyHeader header;
  if (const std::string fault = read_header(descriptor_, left, header); !fault.empty()) return load_fault(path_, fault);
  if (!has_element_for(header.type)) {
    return load_fault(path_, "it holds " + header.type_name + ", but " + npy_type_name(type) + " was asked for");
  }
  const std::string shape = "the shape " + npy_shape_text(header.shape);
  if (!fit_to_rank(header.shape, rank, shape_)) {
    return load_fault(path_,
                      "it has " + shape + ", of rank " + std::to_string(header.shape.size()) + ", but rank " +
                          std::to_string(rank) + " was asked for",
                      ErrorCode::ShapeMismatch);
  }
  if (!count_elements(header.shape, std::max(header.type.bytes, type.bytes), count_)) {
    return load_fault(path_,
                      shape + " is too large: its size in bytes overflows, and " + std::to_string(left) + " are there");
  }
  if (const std::size_t bytes = count_ * header.type.bytes; bytes > left) {
    return load_fault(path_, cut_short(shape + " of " + header.type_name, bytes, left));
  }

  stored_type_ = header.type;
  type_ = type;
  column_major_ = header.column_major;
  big_endian_ = header.big_endian;
  return {};
}

NpyFault NpyReader::read(std::byte* elements) const {
  const std::string fault = stored_type_ == type_ ? read_elements(descriptor_, type_, big_endian_, elements, count_)
                                                  : read_converted(elements);
  return fault.empty() ? NpyFault{} : load_fault(path_, fault);
}

std::string NpyReader::read_converted(std::byte* elements) const {
  constexpr std::size_t longest_chunk = 1 << 13;
  std::vector<std::byte> chunk(std::min(count_, longest_chunk) * stored_type_.bytes);
  std::string refusal;
  Position first_refused = {};
  // In Fortran order, the element that comes first in the array may come late in the file.
  for (std::size_t done = 0; done < count_ && (refusal.empty() || column_major_); done += longest_chunk) {
    const std::size_t count = std::min(count_ - done, longest_chunk);
    std::string fault = read_elements(descriptor_, stored_type_, big_endian_, chunk.data(), count);
    if (!fault.empty()) return fault;
    for (std::size_t i = 0; i < count; ++i) {
      const auto stored = [&] { return chunk.data() + i * stored_type_.bytes; };
      i += convert_elements(stored_type_, stored(), type_, elements + (done + i) * type_.bytes, count - i);
      if (i == count) break;
      const Position position = position_at(done + i, shape_, column_major_);
      if (!refusal.empty() && first_refused < position) continue;
      first_refused = position;
      refusal = "it holds " + npy_type_name(stored_type_) + ", and element " + position_text(position, shape_.rank) +
                " is " + element_text(stored_type_, stored()) + ", which " + npy_type_name(type_) + " cannot hold";
    }
  }
  return refusal;
}

}  // namespace weft::detail
