#include "support/values.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

namespace harness {
namespace {

using exact::Integer;
using exact::Kind;
using exact::Number;
using exact::Type;

constexpr int random_count = 2000;
constexpr double infinity = std::numeric_limits<double>::infinity();

// Keeps each value that the type holds, once, in the order given.
class PoolBuilder {
 public:
  explicit PoolBuilder(const Type& type) : type_(type) {}

  void add(const Number& value) {
    u64 bits = 0;
    type_.store(value, reinterpret_cast<std::byte*>(&bits));
    if (seen_.insert(bits).second) values_.push_back(value);
  }
  void add_bits(u64 bits) { add(type_.load(reinterpret_cast<const std::byte*>(&bits))); }
  void add_whole(Integer value) {
    if (value >= type_.lowest && value <= type_.highest) add({.whole = value});
  }
  void add_real(double value) { add({.real = exact::nearest(type_, value)}); }

  void add_with_neighbours(Integer value) {
    for (const int step : {0, -1, 1}) add_whole(value + step);
  }
  void add_with_neighbours(double value) {
    u64 bits = 0;
    type_.store({.real = exact::nearest(type_, value)}, reinterpret_cast<std::byte*>(&bits));
    for (const u64 nearby : {bits, bits - 1, bits + 1}) add_bits(nearby);
  }

  Pool finish() { return std::make_shared<std::vector<Number>>(std::move(values_)); }

 private:
  const Type& type_;
  std::vector<Number> values_;
  std::unordered_set<u64> seen_;
};

double unit_random(Random& random) { return std::ldexp(static_cast<double>(random.bits() >> 11), -53); }

void add_integer_edges(PoolBuilder& pool, const Type& type) {
  const auto add_both_signs = [&](Integer value) {
    pool.add_with_neighbours(value);
    pool.add_with_neighbours(-value);
  };
  for (const Integer value : {type.lowest, type.highest, Integer(0), Integer(1), Integer(-1)}) pool.add_whole(value);
  for (const Integer value : {type.lowest, type.highest, type.highest / 2 + 1, Integer(2)}) add_both_signs(value);
  for (const int bit : {7, 8, 15, 16, 31, 32}) add_both_signs(Integer(1) << bit);
  for (int bit = 0; bit < 64; ++bit) add_both_signs(Integer(1) << bit);
  // Ties of each floating type, where rounding twice goes wrong.
  for (const int precision : {8, 11, 24, 53}) {
    for (int bit = precision; bit < 64; ++bit) {
      for (const int odd : {1, 3}) add_both_signs((Integer(1) << bit) + (Integer(odd) << (bit - precision)));
    }
  }
}

void add_floating_edges(PoolBuilder& pool, const Type& type) {
  const auto add_both_signs = [&](double value) {
    pool.add_with_neighbours(value);
    pool.add_with_neighbours(-value);
  };
  for (const double value : {0.0, 1.0, -1.0, std::nan(""), infinity, -infinity, -0.0, 0.5, -2.5, 0.1, 3.0, -1e5}) {
    pool.add_real(value);
  }
  for (const double value : {0.5, 1.5, infinity, 0.0, std::ldexp(1.0, 1 - type.max_exponent)}) add_both_signs(value);
  for (int bit = 0; bit < 66; ++bit) {
    for (const double step : {0.0, -0.5, 0.5, -1.0, 1.5}) add_both_signs(std::ldexp(1.0, bit) + step);
  }
  for (const double value : {65520.0, 0x1.ffp127, 0x1.ffffffp127, 0x1p-14, 0x1p-25, 0x1p-126, 0x1p-134, 0x1p-150}) {
    add_both_signs(value);
  }
}

// Pairs of values from each pool of parts in turn. It starts with every pair of the first few.
Pool pairs_of(const std::vector<Pool>& pools) {
  auto pairs = std::make_shared<std::vector<Number>>();
  const auto add = [&](const Number& re, const Number& im) {
    pairs->push_back({re.whole, re.real, im.real, im.whole});
  };
  const std::vector<Number>& first = *pools.front();
  for (std::size_t i = 0; i < 16; ++i) add(first[i / 4 % first.size()], first[i % 4 % first.size()]);
  Random random(1);
  for (std::size_t i = 0; i < random_count; ++i) {
    const Number& re = draw(pools[i % pools.size()], random);
    add(re, draw(pools[i % pools.size()], random));
  }
  return pairs;
}

Pool all_kinds_of_value(const Type& type) {
  if (type.kind == Kind::WholeComplex) return pairs_of({values_of(*type.part)});
  if (is_complex(type.kind)) return pairs_of({values_of(*type.part), values_between(*type.part, -4, 4)});
  PoolBuilder pool(type);
  if (type.kind == Kind::Whole) {
    add_integer_edges(pool, type);
  } else {
    add_floating_edges(pool, type);
  }
  if (type.bytes <= 2) {
    const u64 count = type.is_bool() ? 2 : u64{1} << (8 * type.bytes);
    // An odd multiplier shuffles them, so that any prefix is a fair sample.
    for (u64 i = 0; i < count; ++i) pool.add_bits(i * 40503 % count);
    return pool.finish();
  }
  Random random(2);
  for (int i = 0; i < random_count; ++i) {
    pool.add_bits(random.bits());
    const int magnitude = static_cast<int>(random.between(0, 8 * type.bytes - 1));
    if (type.kind == Kind::Whole) {
      pool.add_whole(Integer(static_cast<i64>(random.bits())) >> (63 - magnitude));
    } else {
      pool.add_real(std::ldexp(2 * unit_random(random) - 1, magnitude - 8));
      pool.add_real(static_cast<double>(random.between(-600, 600)) / 2);
    }
  }
  return pool.finish();
}

}  // namespace

u64 Random::bits() {
  u64 mixed = state_ += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
  return mixed ^ mixed >> 31;
}

Index Random::between(Index lowest, Index highest) {
  return lowest + static_cast<Index>(bits() % static_cast<u64>(highest - lowest + 1));
}

Pool values_of(const Type& type) {
  static std::map<const Type*, Pool> known;
  Pool& pool = known[&type];
  if (!pool) pool = all_kinds_of_value(type);
  return pool;
}

Pool values_between(const Type& type, double lowest, double highest) {
  if (is_complex(type.kind)) return pairs_of({values_between(*type.part, lowest, highest)});
  PoolBuilder pool(type);
  Random random(3);
  for (int i = 0; i < random_count; ++i) {
    const double value = i == 0 ? lowest : i == 1 ? highest : std::lerp(lowest, highest, unit_random(random));
    if (type.kind == Kind::Whole) {
      pool.add_whole(std::llround(value));
    } else {
      pool.add_real(value);
    }
  }
  return pool.finish();
}

Pool values_at_ties(const Type& source, const Type& narrow) {
  const auto value_of = [&](u16 bits) {
    return std::min(narrow.load(reinterpret_cast<const std::byte*>(&bits)).real, std::ldexp(2.0, narrow.max_exponent));
  };
  PoolBuilder pool(source);
  for (u16 bits = 0; value_of(bits) < std::ldexp(2.0, narrow.max_exponent); ++bits) {
    const double tie = (value_of(bits) + value_of(static_cast<u16>(bits + 1))) / 2;
    for (const bool negative : {false, true}) {
      if (source.kind != Kind::Whole) {
        pool.add_with_neighbours(negative ? -tie : tie);
      } else if (tie == std::floor(tie)) {
        pool.add_with_neighbours(Integer::from_magnitude(static_cast<Integer::Bits>(tie), negative));
      }
    }
  }
  return pool.finish();
}

const Number& draw(const Pool& pool, Random& random) {
  const Index size = std::ssize(*pool);
  return (
      *pool)[static_cast<std::size_t>(random.between(0, (random.one_in(4) ? std::min<Index>(size, 24) : size) - 1))];
}

}  // namespace harness
