#include <algorithm>
#include <cmath>
#include <ostream>
#include <sstream>
#include <string>
#include <weft/print.hpp>

#include "geometry/ports.hpp"

namespace weft::detail {
namespace {

// As in NumPy: past this many elements, each axis shows only its ends.
constexpr Index most_in_full = 1000;
constexpr Index shown_at_each_end = 3;

class GridWriter {
 public:
  GridWriter(std::ostream& stream, const Grid& grid, const PrintOptions& options)
      : stream_(stream),
        grid_(grid),
        options_(options),
        elides_(!options.everything && runtime::size_of(grid.shape) > most_in_full),
        width_(std::max<Index>(stream.width(0), options.width)),
        line_end_(options.delimiter.substr(0, options.delimiter.find_last_not_of(' ') + 1)) {
    scratch_.flags(stream.flags());
    scratch_.precision(stream.precision());
    scratch_.imbue(stream.getloc());
  }

  void run() {
    if (runtime::size_of(grid_.shape) == 0) {
      stream_ << "[]";
      return;
    }
    measure(0, 0);
    write_axis(0, 0);
  }

 private:
  [[nodiscard]] bool is_row(int k) const { return k == grid_.shape.rank - 1; }
  [[nodiscard]] Index offset_of(int k, Index i) const { return i * grid_.strides.length[k]; }

  // Whether "..." stands in for position i and those up to the far end's.
  [[nodiscard]] bool is_gap(int k, Index i) const {
    return elides_ && i == shown_at_each_end && grid_.shape.length[k] > 2 * shown_at_each_end;
  }
  [[nodiscard]] Index next(int k, Index i) const {
    return is_gap(k, i) ? grid_.shape.length[k] - shown_at_each_end : i + 1;
  }

  std::string text_at(Index offset) {
    scratch_.str({});
    grid_.write(scratch_, grid_.source, offset);
    return scratch_.str();
  }

  void measure(int k, Index offset) {
    for (Index i = 0; i < grid_.shape.length[k]; i = next(k, i)) {
      if (is_gap(k, i)) continue;
      if (is_row(k)) {
        width_ = std::max(width_, std::ssize(text_at(offset + offset_of(k, i))));
      } else {
        measure(k + 1, offset + offset_of(k, i));
      }
    }
  }

  void break_line(int lines, int indent) {
    stream_ << line_end_ << std::string(static_cast<std::size_t>(lines), '\n')
            << std::string(static_cast<std::size_t>(indent), ' ');
  }

  void write_row(int k, Index offset) {
    const int indent = grid_.shape.rank;
    Index column = indent;
    for (Index i = 0; i < grid_.shape.length[k]; i = next(k, i)) {
      const Index width = is_gap(k, i) ? 3 : width_;
      if (i > 0) {
        column += std::ssize(options_.delimiter);
        // Each line leaves room for the closing brackets, so that all wrap alike.
        if (options_.line_width > 0 && column + width + indent > options_.line_width) {
          break_line(1, indent);
          column = indent;
        } else {
          stream_ << options_.delimiter;
        }
      }
      stream_.width(width);
      stream_ << (is_gap(k, i) ? "..." : text_at(offset + offset_of(k, i)));
      column += width;
    }
  }

  void write_axis(int k, Index offset) {
    stream_ << '[';
    if (is_row(k)) {
      write_row(k, offset);
    } else {
      for (Index i = 0; i < grid_.shape.length[k]; i = next(k, i)) {
        if (i > 0) break_line(grid_.shape.rank - 1 - k, k + 1);
        if (is_gap(k, i)) {
          stream_ << "...";
        } else {
          write_axis(k + 1, offset + offset_of(k, i));
        }
      }
    }
    stream_ << ']';
  }

  std::ostream& stream_;
  const Grid& grid_;
  const PrintOptions& options_;
  bool elides_;
  Index width_;
  std::string_view line_end_;
  std::ostringstream scratch_;
};

template <class T>
void write_complex(std::ostream& stream, PartsOf<T> value) {
  write_value(stream, value.part[0]);
  const auto flags = stream.setf(std::ios::showpos);
  write_value(stream, value.part[1]);
  stream.flags(flags);
  stream << 'i';
}

}  // namespace

std::ostream& write_grid(std::ostream& stream, const Grid& grid, const PrintOptions& options) {
  GridWriter(stream, grid, options).run();
  return stream;
}

std::ostream& write_extents(std::ostream& stream, const Extents& extents) {
  return stream << failure(ErrorCode::Ok, "%s", extents).message();
}

void write_value(std::ostream& stream, bool value) { stream << value; }
void write_value(std::ostream& stream, i64 value) { stream << value; }
void write_value(std::ostream& stream, u64 value) { stream << value; }

// The sign of a NaN differs between CPUs and means nothing.
void write_value(std::ostream& stream, double value) { stream << (std::isnan(value) ? std::fabs(value) : value); }

void write_value(std::ostream& stream, PartsOf<i64> value) { write_complex(stream, value); }
void write_value(std::ostream& stream, PartsOf<double> value) { write_complex(stream, value); }

void write_value(std::ostream& stream, u128 bits, bool negative) {
  u128 magnitude = negative ? -bits : bits;
  if (magnitude <= u128{highest<i64>}) return write_value(stream, static_cast<i64>(bits));
  std::string digits;
  for (; magnitude != 0; magnitude /= 10) digits.insert(digits.begin(), static_cast<char>('0' + magnitude % 10));
  stream << (negative ? "-" : "") << digits;
}

}  // namespace weft::detail
