#include "header.hpp"

#include <algorithm>
#include <charconv>

#include "convert.hpp"

namespace weft::detail {
namespace {

// Takes Python's literals from the front of a text. Each function skips blanks first, and says whether it found one.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::size_t remaining() const { return rest_.size(); }

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty();
  }

  bool take(std::string_view word) {
    if (at_end() || !rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  bool take_string(std::string_view& text) {
    if (take("u") && at_end()) return false;  // Python 2's prefix
    if (at_end() || (rest_[0] != '\'' && rest_[0] != '"')) return false;
    const std::size_t end = rest_.find(rest_[0], 1);
    if (end == std::string_view::npos) return false;
    text = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    return true;
  }

  bool take_bool(bool& value) {
    value = take("True");
    return value || take("False");
  }

  bool take_shape(std::vector<std::int64_t>& shape) {
    constexpr std::size_t most_axes = 64;  // as in NumPy 2
    if (!take("(")) return false;
    while (!take(")")) {
      std::int64_t length = 0;
      if (shape.size() == most_axes || !take_length(length)) return false;
      shape.push_back(length);
      if (!take(",")) return take(")");
    }
    return true;
  }

 private:
  bool take_length(std::int64_t& length) {
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), length);
    if (error != std::errc() || length < 0) return false;
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    take("L");  // Python 2's suffix
    return true;
  }

  std::string_view rest_;
};

// A little of the file's text, safe to print.
std::string quoted_briefly(std::string_view text) {
  std::string shown(text.substr(0, 24));
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return "'" + shown + "'";
}

// NumPy's letters and names for its types, besides a kind with a size. C's long is this machine's, as it is for NumPy.
struct Spellings {
  NpyType type;
  std::string_view words;
};
constexpr Spellings spellings[] = {
    {{'b', 1}, " ? bool bool_ bool8 "},
    {{'i', 1}, " b int8 byte "},
    {{'u', 1}, " B uint8 ubyte "},
    {{'i', 2}, " h int16 short "},
    {{'u', 2}, " H uint16 ushort "},
    {{'i', 4}, " i int32 intc "},
    {{'u', 4}, " I uint32 uintc "},
    {{'i', sizeof(long)}, " l long "},
    {{'u', sizeof(long)}, " L ulong "},
    {{'i', 8}, " q p n int64 longlong intp int0 int int_ "},
    {{'u', 8}, " Q P N uint64 ulonglong uintp uint0 uint "},
    {{'f', 2}, " e float16 half "},
    {{'f', 4}, " f float32 single "},
    {{'f', 8}, " d float64 double float float_ "},
    {{'c', 8}, " F complex64 csingle singlecomplex "},
    {{'c', 16}, " D complex128 cdouble cfloat complex complex_ "},
};

NpyType type_spelled(std::string_view word) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return {};
  for (const auto& [type, words] : spellings) {
    if (words.find(" " + std::string(word) + " ") != std::string_view::npos) return type;
  }
  NpyType type = {word[0], 0};
  const char* const end = word.data() + word.size();
  return std::from_chars(word.data() + 1, end, type.bytes).ptr == end ? type : NpyType{};
}

void set_type(std::string_view descr, NpyHeader& header) {
  header.type_name = "elements of type " + quoted_briefly(descr);
  header.big_endian = descr.starts_with('>');
  if (descr.find_first_of("<>|=") == 0) descr.remove_prefix(1);
  if (const NpyType type = type_spelled(descr); has_element_for(type)) {
    header.type = type;
    header.type_name = npy_type_name(type);
  } else if (type == NpyType{'f', 16} || type == NpyType{'c', 32}) {
    header.type_name = npy_type_name(type) + ", whose bits depend on the machine that wrote them";
  } else if (descr == "O") {
    header.type_name = "Python objects";
  }
}

}  // namespace

std::string parse_npy_header(std::string_view text, NpyHeader& header) {
  Scanner scanner(text);
  const auto expected = [&](const std::string& what) {
    return "expected " + what + " at byte " + std::to_string(text.size() - scanner.remaining());
  };
  std::vector<std::string_view> missing = {"descr", "fortran_order", "shape"};
  if (!scanner.take("{")) return expected("{");
  while (!scanner.take("}")) {
    std::string_view key;
    if (!scanner.take_string(key) || !scanner.take(":")) return expected("a key and a colon");
    if (std::erase(missing, key) == 0) return "the key " + quoted_briefly(key) + " is unknown or repeated";
    if (key == "descr") {
      // No tensor holds these, so the rest does not matter.
      if (scanner.take("[") || scanner.take("(")) {
        header.type_name = "records";
        return {};
      }
      std::string_view descr;
      if (!scanner.take_string(descr)) return expected("an element type");
      set_type(descr, header);
    } else if (key == "fortran_order") {
      if (!scanner.take_bool(header.column_major)) return expected("True or False");
    } else if (!scanner.take_shape(header.shape)) {
      return expected("a shape of up to 64 lengths, each from 0 to 2^63 - 1,");
    }
    if (scanner.take(",")) continue;
    if (scanner.take("}")) break;
    return expected("a comma or }");
  }
  if (!scanner.at_end()) return expected("only blanks");
  return missing.empty() ? "" : "the key " + quoted_briefly(missing[0]) + " is missing";
}

std::string npy_preamble(const NpyHeader& header) {
  std::string text = std::string("{'descr': '") + (header.type.bytes == 1 ? '|' : '<') + header.type.kind +
                     std::to_string(header.type.bytes) +
                     "', 'fortran_order': False, 'shape': " + npy_shape_text(header.shape) + ", }";
  // Blanks and a newline bring the elements to a multiple of 64 bytes.
  const std::size_t before = npy_magic.size() + 4;
  text.resize((before + text.size()) / 64 * 64 + 63 - before, ' ');
  text += '\n';
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

std::string npy_type_name(NpyType type) {
  if (type.kind == 'b') return "bool";
  const char* const kind = type.kind == 'i'   ? "int"
                           : type.kind == 'u' ? "uint"
                           : type.kind == 'f' ? "float"
                                              : "complex";
  return kind + std::to_string(8 * type.bytes);
}

std::string npy_shape_text(const std::vector<std::int64_t>& shape) {
  std::string text = "(";
  for (const std::int64_t length : shape) text.append(text.size() > 1 ? ", " : "").append(std::to_string(length));
  return text + (shape.size() == 1 ? ",)" : ")");
}

}  // namespace weft::detail
