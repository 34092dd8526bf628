// Checks a .npy file against what the caller asks for, then reads its elements.
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <span>
#include <system_error>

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
  if (text.starts_with("PK")) return "it is a zip archive, such as .npz; unzip it, and load the .npy files inside";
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
bool count_bytes(const NpyHeader& header, std::size_t& bytes) {
  auto product = static_cast<std::int64_t>(header.type.bytes);
  for (const std::int64_t length : header.shape) {
    if (length != 0 && __builtin_mul_overflow(product, length, &product)) return false;
  }
  bytes = std::ranges::count(header.shape, 0) != 0 ? 0 : static_cast<std::size_t>(product);
  return true;
}

template <std::size_t Bytes>
void reverse_each(std::span<std::byte> numbers) {
  for (std::size_t i = 0; i < numbers.size(); i += Bytes) std::ranges::reverse(numbers.subspan(i).first<Bytes>());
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
  if (header.type != type) {
    return load_fault(path_, "it holds " + header.type_name + ", but " + npy_type_name(type) + " was asked for");
  }
  const std::string shape = "the shape " + npy_shape_text(header.shape);
  if (std::ssize(header.shape) != rank) {
    return load_fault(path_,
                      "it has " + shape + ", of rank " + std::to_string(header.shape.size()) + ", but rank " +
                          std::to_string(rank) + " was asked for",
                      ErrorCode::ShapeMismatch);
  }
  if (!count_bytes(header, bytes_)) {
    return load_fault(path_,
                      shape + " is too large: its size in bytes overflows, and " + std::to_string(left) + " are there");
  }
  if (bytes_ > left) return load_fault(path_, cut_short(shape + " of " + header.type_name, bytes_, left));

  type_ = type;
  shape_.rank = rank;
  std::ranges::copy(header.shape, shape_.length);
  column_major_ = header.column_major;
  big_endian_ = header.big_endian;
  return {};
}

NpyFault NpyReader::read(std::byte* elements) const {
  if (const std::string fault = read_exactly(descriptor_, elements, bytes_); !fault.empty())
    return load_fault(path_, fault);
  const std::span<std::byte> all_bytes(elements, bytes_);
  // NumPy takes any byte but 0 for true, and C++ only 1.
  if (type_.kind == 'b') {
    for (std::byte& flag : all_bytes) flag = std::byte{flag != std::byte{}};
  }
  if (big_endian_) {
    const std::size_t number_bytes = type_.kind == 'c' ? type_.bytes / 2 : type_.bytes;
    if (number_bytes == 2) reverse_each<2>(all_bytes);
    if (number_bytes == 4) reverse_each<4>(all_bytes);
    if (number_bytes == 8) reverse_each<8>(all_bytes);
  }
  return {};
}

}  // namespace weft::detail
