// Times each row of the census beside its loop, and prints the worst first: weft_census [PART OF A NAME] [LINES]
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>
#include <weft/core/float16.hpp>

#include "census.hpp"

namespace census {
namespace {

const Enlisting* latest = nullptr;

constexpr Index room = 4 * most_elements + 8192;
constexpr std::array layout_names = {"dense", "strided", "row", "column"};
constexpr std::array form_names = {"", ", try_assign", ", parallel"};

// Calls visit with a value of the type's parts, and how many it has.
auto with_parts(Type type, const auto& visit) {
  switch (type) {
    case Type::u8:
      return visit(std::uint8_t{}, 1);
    case Type::i8:
      return visit(std::int8_t{}, 1);
    case Type::u16:
      return visit(std::uint16_t{}, 1);
    case Type::i16:
      return visit(std::int16_t{}, 1);
    case Type::i32:
      return visit(std::int32_t{}, 1);
    case Type::i64:
      return visit(std::int64_t{}, 1);
    case Type::f16:
      return visit(weft::half{}, 1);
    case Type::f64:
      return visit(double{}, 1);
    default:
      return visit(float{}, type == Type::c32 ? 2 : 1);
  }
}

// Each starts at another place in a page, so that loads do not wait for stores to other buffers.
class Buffer {
 public:
  explicit Buffer(std::size_t place) : bytes_(static_cast<std::size_t>(room) * 8 + 8192) {
    data_ = bytes_.data() + -reinterpret_cast<std::uintptr_t>(bytes_.data()) % 4096 + place * 576;
  }
  [[nodiscard]] void* data() const { return data_; }

 private:
  std::vector<std::byte> bytes_;
  std::byte* data_;
};

void fill(const Buffer& buffer, Type type, bool is_small, unsigned seed) {
  with_parts(type, [&]<class T>(T /*part*/, int parts) {
    std::minstd_rand random(seed);
    const double most = std::is_integral_v<T> ? std::min(std::ldexp(1., 8 * sizeof(T) - std::is_signed_v<T>), 2e4) : 4;
    const double least = !std::is_integral_v<T> ? 0.25 : std::is_signed_v<T> ? -most : 0;
    std::uniform_real_distribution<float> values(static_cast<float>(is_small ? 1 : least),
                                                 static_cast<float>(is_small ? 7.9 : most - 0.1));
    T* const elements = static_cast<T*>(buffer.data());
    constexpr Index period = 40009;
    for (Index i = 0; i < room * parts; ++i) elements[i] = i < period ? T(values(random)) : elements[i - period];
  });
}

// A loop adds floats in another order, and its functions round otherwise.
bool agree(const Buffer& first, const Buffer& second, const Row& row, Index count) {
  return with_parts(row.result, [&]<class T>(T /*part*/, int parts) {
    const auto* const a = static_cast<const T*>(first.data());
    return std::equal(a, a + count * parts, static_cast<const T*>(second.data()), [](T x, T y) {
      using Real = std::conditional_t<std::is_arithmetic_v<T>, double, float>;
      const Real size = std::abs(static_cast<Real>(y));
      return std::abs(static_cast<Real>(x) - static_cast<Real>(y)) <= (std::is_integral_v<T> ? 0 : (size + 1) / 100);
    });
  });
}

double nanoseconds(Run run, const Job& job, Index calls) {
  const auto start = std::chrono::steady_clock::now();
  for (Index i = 0; i < calls; ++i) run(job);
  const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
  return taken.count() / static_cast<double>(calls);
}

struct Timing {
  std::string name;
  Index elements;
  double weft = 1e18;
  double loop = 1e18;

  [[nodiscard]] double ratio() const { return weft / loop; }
  [[nodiscard]] double limit() const { return elements < 4096 ? 4 : 2; }
};

class Census {
 public:
  void take(const Row& row) {
    if (std::exchange(filled_, row.operands) != row.operands || timings_.empty()) {
      fill(a_, row.operands, false, 1);
      fill(b_, row.operands, false, 2);
      fill(c_, row.operands, true, 3);
    }
    for (const auto& [h, w] : {std::pair<Index, Index>(1, 64), {16, 256}, {1024, 1024}}) {
      for (int layout = 0; layout < layouts; ++layout) {
        for (int form = 0; row.loops[layout] != nullptr && form < (row.has_forms && layout == 0 ? 3 : 1); ++form)
          time(row, {h, w, Layout(layout), Form(form), true, found_.data(), a_.data(), b_.data(), c_.data()});
      }
    }
  }

  // Returns whether every result was right.
  bool report(std::size_t lines) {
    std::ranges::sort(timings_, std::greater(), [](const Timing& each) { return each.ratio() / each.limit(); });
    std::printf("| Row | Elements | weft, ns | Loop, ns | Ratio |\n|---|---|---|---|---|\n");
    for (const Timing& each : std::span(timings_).first(std::min(lines, timings_.size())))
      std::printf("| `%s | %td | %.0f | %.0f | %.2f |\n", each.name.c_str(), each.elements, each.weft, each.loop,
                  each.ratio());
    std::map<Index, std::vector<Timing>> by_size;
    for (const Timing& each : timings_) by_size[each.elements].push_back(each);
    std::printf("\n| Elements | Timings | Geometric mean | Worst | Limit | Over it |\n|---|---|---|---|---|---|\n");
    for (const auto& [elements, all] : by_size) {
      double logarithms = 0;
      for (const Timing& each : all) logarithms += std::log(each.ratio());
      const auto over = std::ranges::count_if(all, [](const Timing& each) { return each.ratio() > each.limit(); });
      std::printf("| %td | %zu | %.2f | %.1f | %.0f | %td |\n", elements, all.size(),
                  std::exp(logarithms / static_cast<double>(all.size())), all[0].ratio(), all[0].limit(), over);
    }
    return is_right_;
  }

 private:
  void time(const Row& row, Job job) {
    const Index elements = job.h * job.w;
    Timing timing = {std::string(row.name) + "`, " + layout_names.at(static_cast<std::size_t>(job.layout)) +
                         form_names.at(static_cast<std::size_t>(job.form)),
                     elements};
    const Run loop = row.loops[static_cast<int>(job.layout)];
    Job plain = job;
    plain.out = wanted_.data();
    if (row.is_elementwise && job.layout <= Layout::strided) plain.w *= std::exchange(plain.h, 1);
    const std::size_t bytes = with_parts(row.result, [](auto part, int parts) { return sizeof part * (parts + 0U); });
    for (const Job* each : {&job, &plain}) std::memset(each->out, 0, bytes * static_cast<std::size_t>(elements));
    row.weft(job);
    loop(plain);
    if (!agree(found_, wanted_, row, elements)) {
      std::printf("wrong: `%s, %td elements\n", timing.name.c_str(), elements);
      is_right_ = false;
    }
    job.is_first = plain.is_first = false;
    plain.out = job.out;
    const Index calls = std::clamp<Index>(65536 / elements, 1, 100);
    for (int round = 0; round < (elements < most_elements ? 9 : 3); ++round) {
      timing.weft = std::min(timing.weft, nanoseconds(row.weft, job, calls));
      timing.loop = std::min(timing.loop, nanoseconds(loop, plain, calls));
    }
    timings_.push_back(timing);
  }

  Buffer a_{0}, b_{1}, c_{2}, found_{5}, wanted_{6};
  Type filled_ = Type::u8;
  std::vector<Timing> timings_;
  bool is_right_ = true;
};

}  // namespace

Enlisting::Enlisting(std::span<const Row> listed) noexcept : rows(listed), earlier(std::exchange(latest, this)) {}

}  // namespace census

int main(int count, char** arguments) {
  using namespace census;
  std::vector<Row> rows;
  for (const Enlisting* file = latest; file != nullptr; file = file->earlier) {
    std::ranges::copy_if(file->rows, std::back_inserter(rows),
                         [&](const Row& row) { return count < 2 || std::strstr(row.name, arguments[1]) != nullptr; });
  }
  std::ranges::stable_sort(rows, {}, &Row::operands);
  Census all;
  for (const Row& row : rows) all.take(row);
  return all.report(count > 2 ? std::strtoul(arguments[2], nullptr, 10) : 30) ? 0 : 1;
}
