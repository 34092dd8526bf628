#include "reducer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace weft::detail::runtime {
namespace {

// Short enough to be searched again while still in the cache, and to stop soon once the result is decided.
constexpr Index extreme_run = 4096;

bool is_nan(const Number& number) { return number.real != number.real; }

}  // namespace

double mean_of_large(const Big& total, Index count) {
  // With 128 bits in the dividend, the quotient has over 64. Below those, it matters only whether anything is left.
  const Big size = total < 0 ? -total : total;
  const auto width = [](auto word) { return static_cast<int>(std::bit_width(static_cast<u64>(word))); };
  const int bits = size.high != 0        ? 128 + width(size.high)
                   : size.low >> 64 != 0 ? 64 + width(size.low >> 64)
                                         : width(size);
  const int exponent = bits - 128;
  const u128 dividend = (exponent < 0 ? size << -exponent : size >> exponent).low;
  const auto divisor = static_cast<u64>(count);
  const bool inexact = dividend % divisor != 0 || (exponent > 0 && (Big(dividend) << exponent) != size);
  const double mean = std::ldexp(static_cast<double>(dividend / divisor | (inexact ? 1 : 0)), exponent);
  return total < 0 ? -mean : mean;
}

const char* refusal_of_nothing(Reduction reduction) {
  switch (reduction) {
    case Reduction::Mean:
      return "there is no mean or variance of no elements; the operand has shape %s";
    case Reduction::Min:
      return "there is no minimum of no elements; the operand has shape %s";
    case Reduction::Max:
      return "there is no maximum of no elements; the operand has shape %s";
    case Reduction::ArgMax:
      return "there is no argmin or argmax of no elements; the operand has shape %s";
    default:
      return nullptr;
  }
}

void Reducer::add(const std::byte* values, Index count) {
  if (reduction_ > Reduction::Mean) {
    for (Index done = 0; done < count && !is_decided(); done += extreme_run) {
      add_extreme(values + done * bytes_of(lane_), std::min(extreme_run, count - done));
    }
  } else if (is_integer(lane_)) {
    value_.integer = along_.sum(values, count) + (count_ == 0 ? Big(0) : value_.integer);
    count_ += count;
  } else {
    add_floats(values, count * real_parts(lane_));
  }
}

bool Reducer::is_decided() const {
  if (count_ == 0 || reduction_ <= Reduction::Mean) return false;
  if (reduction_ >= Reduction::Any) return (value_.integer != 0) == (reduction_ == Reduction::Any);
  return is_nan(value_);
}

void Reducer::add_extreme(const std::byte* values, Index count) {
  alignas(Big) std::byte extreme[sizeof(Big)];
  (seeks_least_ ? along_.min : along_.max)(values, count, extreme);
  const Number found = load_number(lane_, extreme);
  const Number& low = seeks_least_ ? found : value_;
  const Number& high = seeks_least_ ? value_ : found;
  if (count_ == 0 || is_nan(found) || low.integer < high.integer || low.real < high.real) {
    value_ = found;
    if (reduction_ == Reduction::ArgMax) position_ = count_ + along_.find(values, count, extreme);
  }
  count_ += count;
}

void Reducer::add_floats(const std::byte* values, Index count) {
  const bool doubles = lane_ == LaneType::F64;
  while (count > 0) {
    const Index since_flush = count_ % floats_between_flushes;
    if (since_flush == 0 && count_ > 0) flush_partials(count_ == floats_between_flushes);
    const Index first = since_flush % partial_sums;
    const Index taken = std::min(count, first != 0 ? partial_sums - first : floats_between_flushes - since_flush);
    along_.add_to_partials(partials_ + first, values, taken, since_flush == 0);
    values += taken * (doubles ? 8 : 4);
    count -= taken;
    count_ += taken;
  }
}

void Reducer::flush_partials(bool first) {
  for (int j = 0; j < partial_sums; ++j) totals_[j] = (first ? 0.0 : totals_[j]) + partials_[j];
}

Number Reducer::float_total() {
  // Until the first flush the totals are zero, and adding to them would change nothing.
  const bool flushed = count_ > floats_between_flushes;
  if (flushed) flush_partials(false);
  double pair[2];
  routines_.fold_partials(flushed ? totals_ : partials_, pair);
  return lane_ == LaneType::C32 ? Number{0, pair[0], pair[1]} : Number{0, pair[0] + pair[1], 0};
}

Number Reducer::result() {
  if (count_ == 0) return {reduction_ == Reduction::All ? 1 : 0, 0, 0};
  switch (reduction_) {
    case Reduction::Sum:
      return is_integer(lane_) ? Number{value_.integer, 0, 0} : float_total();
    case Reduction::Mean: {
      if (is_integer(lane_)) return {0, mean_of(value_.integer, count_), 0};
      const Number total = float_total();
      const Index count = count_ / real_parts(lane_);
      return {0, mean_of(total.real, count), mean_of(total.imaginary, count)};
    }
    case Reduction::ArgMax:
      return {position_, 0, 0};
    default:
      return value_;
  }
}

}  // namespace weft::detail::runtime
