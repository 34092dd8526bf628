#include <array>
#include <string>
#include <string_view>
#include <weft/core/notes.hpp>
#include <weft/runtime/pass.hpp>

namespace weft::detail {
namespace {

constexpr std::array lane_names = {"uint8",  "int8",  "uint16",         "int16", "uint32", "int32",
                                   "uint64", "int64", "128-bit scalar", "float", "double", "complex"};

constexpr std::string_view slow_path_label = "slow path: ";

constexpr unsigned bit(LaneType lane) { return 1U << static_cast<unsigned>(lane); }

void append_once(std::string& list, const std::string& entry) {
  if (list.find(entry) == std::string::npos) list += entry;
}

}  // namespace

Notes::Notes() = default;
Notes::~Notes() = default;

void Notes::add_lane(LaneType lane) {
  lanes_ |= bit(lane);
  if (lane == LaneType::F64) {
    add_slow_path("double lanes, half as many as float's; unless the data is double, write scalars as 0.5f");
  } else if (lane == LaneType::Wide) {
    add_slow_path("more than 64 bits, one element at a time; cast a step to a narrower type, with wrap or saturate");
  } else if (lane == LaneType::S64 || lane == LaneType::U64) {
    add_slow_path("64-bit lanes; if the values fit 32 bits, say so with a cast");
  }
}

void Notes::add_idiom(const char* name) { append_once(idioms_, std::string(" ") + name + ","); }

void Notes::add_slow_path(const char* advice) {
  append_once(slow_paths_, std::string(slow_path_label) + advice + "\n");
}

void Notes::add_slow_paths(const Notes& kernel, int stage) {
  const std::string& lines = kernel.slow_paths_;
  for (std::size_t begin = 0, end = 0; begin < lines.size(); begin = end + 1) {
    begin += slow_path_label.size();
    end = lines.find('\n', begin);
    add_slow_path(("in stage " + std::to_string(stage + 1) + ", " + lines.substr(begin, end - begin)).c_str());
  }
}

void Notes::add_set_up(const Extents& shape) {
  double elements = 1;
  for (int k = 0; k < shape.rank; ++k) elements *= static_cast<double>(shape.length[k]);
  is_mostly_set_up_ = elements > 0 && elements <= 1 << 14;
}

int Notes::add_interpreter(LaneType lane) {
  add_lane(lane);
  add_slow_path(
      "scalars or sums too large for the compiled kernels, so each operation is a loop of its own; write "
      "the scalars as constants, such as 40000_c, or cast a step to a narrower type");
  return lane == LaneType::Wide ? 1 : max_step;
}

std::string Notes::text(const char* back_end, int step, const std::string& traversal) const {
  std::string lanes;
  for (std::size_t i = 0; i < lane_names.size(); ++i) {
    if ((lanes_ >> i & 1U) != 0) lanes += (lanes.empty() ? "" : ", ") + std::string(lane_names[i]);
  }
  return std::string("back end: ") + back_end + "\nlanes: " + lanes +
         (step == 0 ? "; a plain copy" : "; " + std::to_string(step) + " elements in a step") +
         "\nidioms:" + (idioms_.empty() ? " none" : idioms_.substr(0, idioms_.size() - 1)) + "\n" + slow_paths_ +
         (is_mostly_set_up_ ? "set-up: scheduling may take longer than so few results do; join small jobs, or use "
                              "views and stencils\n"
                            : "") +
         traversal;
}

}  // namespace weft::detail
