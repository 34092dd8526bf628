// top_k and argsort. Candidates gather until there are twice as many as are wanted, and then the better half is kept.
// From there on, a vector loop skips the values that are no better than the last of those.
#include <optional>
#include <variant>
#include <vector>
#include <weft/runtime/products.hpp>

#include "../routines/products/table.hpp"
#include "../sources/order_keys.hpp"
#include "execute.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

// An entry is a key and a position, and the least entry comes first.
template <class K>
struct Entry {
  using Key = K;

  Entry() = default;
  Entry(Key its_key, Index at) : key_(its_key), position_(at) {}

  [[nodiscard]] Key key() const { return key_; }
  [[nodiscard]] Index position() const { return position_; }
  bool operator<(const Entry& other) const {
    return key_ != other.key_ ? key_ < other.key_ : position_ < other.position_;
  }

 private:
  Key key_;
  Index position_;
};

// For 32 bits of each, which sort faster as one word.
struct PackedEntry {
  using Key = u64;

  PackedEntry() = default;
  PackedEntry(Key its_key, Index at) : word_(its_key << 32 | static_cast<u64>(at)) {}

  [[nodiscard]] Key key() const { return word_ >> 32; }
  [[nodiscard]] Index position() const { return static_cast<u32>(word_); }
  bool operator<(const PackedEntry& other) const { return word_ < other.word_; }

 private:
  u64 word_;
};

struct Wanted {
  Index* positions;
  Index count;
  bool largest_first;
};

template <class E>
class Ranking {
  using Key = typename E::Key;
  static constexpr Index at_once = 64;

 public:
  Ranking(const Pass& values, const Wanted& wanted)
      : wanted_(wanted),
        lane_(values.lane),
        bytes_(bytes_of(lane_)),
        list_above_(Routines(values.register_bytes).table<OrderRoutines>().in_lane[index_of(lane_)].list_above),
        reversal_(!wanted.largest_first ? Key{0}
                  : bytes_ > 4          ? ~Key{0}
                                        : Key{highest<u32>}),
        enough_(wanted.count + std::min(std::max<Index>(wanted.count, 8), size_of(values) - wanted.count + 1)) {
    entries_.reserve(static_cast<std::size_t>(std::min(enough_ + OrderRoutines::most_beyond_enough, size_of(values))));
  }

  // Adjacent values from a position on. False if no later one could be wanted.
  bool add(const std::byte* values, Index count, Index position) {
    for (Index next = 0; next < count;) {
      const Index most = std::min(at_once, enough_ - std::ssize(entries_));
      has_limit_ ? add_above(values, next, count, position, most) : add_all(values, next, count, position, most);
      if (std::ssize(entries_) >= enough_ && !keep_best()) return false;
    }
    return true;
  }

  void finish() {
    if (std::ssize(entries_) > wanted_.count) keep_best();
    std::sort(entries_.data(), entries_.data() + entries_.size());
    std::ranges::transform(entries_, wanted_.positions, &E::position);
  }

 private:
  void add_all(const std::byte* values, Index& next, Index end, Index position, Index most) {
    Key keys[at_once];
    const Index count = std::min(most, end - next);
    find_keys(keys, values + next * bytes_, bytes_, count, lane_);
    for (Index i = 0; i < count; ++i) entries_.emplace_back(keys[i] ^ reversal_, position + next++);
  }

  void add_above(const std::byte* values, Index& next, Index end, Index position, Index most) {
    Index listed[at_once + OrderRoutines::most_beyond_enough];
    const Index count = list_above_(values, next, end, limit_, listed, most);
    for (Index i = 0; i < count; ++i) {
      Key key = 0;
      find_keys(&key, values + listed[i] * bytes_, 0, 1, lane_);
      entries_.emplace_back(key ^ reversal_, position + listed[i]);
    }
  }

  // False if they are all NaN.
  bool keep_best() {
    place_nth(entries_.data(), entries_.data() + wanted_.count - 1, entries_.data() + entries_.size());
    entries_.resize(static_cast<std::size_t>(wanted_.count));
    const Key last = entries_.back().key() ^ reversal_;
    put_value_of_key(limit_, last, lane_);
    has_limit_ = wanted_.largest_first && list_above_ != nullptr;
    return !wanted_.largest_first || !is_key_of_nan(last, lane_);
  }

  const Wanted wanted_;
  const LaneType lane_;
  const Index bytes_;
  const decltype(OrderRoutines::InLane::list_above) list_above_;
  const Key reversal_;
  const Index enough_;
  std::vector<E> entries_;
  bool has_limit_ = false;
  std::byte limit_[sizeof(Big)] = {};
};

// The ranking is chosen once the lane is known.
class Ranker final : public Consumer {
 public:
  explicit Ranker(const Wanted& wanted) : wanted_(wanted) {}

  void prepare(const Pass& pass, Traits& traits) override {
    traits.reads = pass.lane;
    traits.is_row_major = true;
  }
  void take(const Piece& piece) override {
    is_decided = !std::visit(
        [&](auto& ranking) { return ranking.add(piece.inputs[0].data, piece.box[0].length, piece.box[0].begin); },
        *ranking_);
  }

  Result run(const Program& program) {
    if (wanted_.count == 0) return {};
    const Pass& values = *program.pass;
    if (values.lane == LaneType::Wide) {
      ranking_.emplace(Ranking<Entry<Big>>(values, wanted_));
    } else if (bytes_of(values.lane) > 4 || size_of(values) > Index{highest<u32>}) {
      ranking_.emplace(Ranking<Entry<u64>>(values, wanted_));
    } else {
      ranking_.emplace(Ranking<PackedEntry>(values, wanted_));
    }
    const Result result = execute(program, this);
    if (result.ok()) std::visit([](auto& ranking) { ranking.finish(); }, *ranking_);
    return result;
  }

 private:
  const Wanted wanted_;
  std::optional<std::variant<Ranking<PackedEntry>, Ranking<Entry<u64>>, Ranking<Entry<Big>>>> ranking_;
};

}  // namespace

Result rank_values(Pass& values, Index* positions, Index count, bool largest_first) {
  Ranker ranker({positions, count, largest_first});
  return with_program(values, {.may_allocate = true}, &ranker,
                      [&](const Program& program) { return ranker.run(program); });
}

}  // namespace weft::detail
