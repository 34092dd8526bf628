// Times each maths function beside SLEEF's fastest version of at most 3.5 ULP, and prints a table of both.
#include <benchmark/benchmark.h>
#include <sleef.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <random>
#include <string>
#include <vector>
#include <weft/weft.hpp>

// SLEEF's names hold the count of lanes and the instruction set. Those that hold none pick the best at run time.
#if WEFT_REGISTER_BYTES == 64
#define SLEEF_FLOAT(name, ulp) Sleef_##name##f16_##ulp##avx512f
#define SLEEF_DOUBLE(name, ulp) Sleef_##name##d8_##ulp##avx512f
#elif WEFT_REGISTER_BYTES == 32
#define SLEEF_FLOAT(name, ulp) Sleef_##name##f8_##ulp##avx2
#define SLEEF_DOUBLE(name, ulp) Sleef_##name##d4_##ulp##avx2
#else
#define SLEEF_FLOAT(name, ulp) Sleef_##name##f4_##ulp
#define SLEEF_DOUBLE(name, ulp) Sleef_##name##d2_##ulp
#endif

namespace {

constexpr std::ptrdiff_t elements = 4096;

struct Domain {
  double least;
  double most;
};

template <class T>
weft::Tensor<T> drawn(Domain domain, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> values(domain.least, domain.most);
  weft::Tensor<T> result(elements);
  for (T& value : result) value = static_cast<T>(values(random));
  return result;
}

// The rows in order, and the fastest repetition of each contender in nanoseconds for an element.
std::vector<std::string> rows;
std::map<std::string, double> fastest;
bool all_agree = true;

class Collector : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Aggregate) continue;
      double& best = fastest.try_emplace(run.run_name.function_name, HUGE_VAL).first->second;
      best = std::min(best, run.GetAdjustedRealTime() / elements);
    }
  }
};

template <class T>
void enrol(const std::string& row, Domain domain, auto formula, auto peer) {
  using Register [[gnu::vector_size(WEFT_REGISTER_BYTES)]] = T;
  const auto with_weft = [=](auto& out, const auto& x, const auto& y) { out = formula(x, y); };
  const auto with_sleef = [=](auto& out, const auto& x, const auto& y) {
    T* const to = out.data();
    const T* const first = x.data();
    const T* const second = y.data();
    for (std::size_t i = 0; i < elements; i += sizeof(Register) / sizeof(T)) {
      Register a, b;
      std::memcpy(&a, first + i, sizeof a);
      std::memcpy(&b, second + i, sizeof b);
      a = peer(a, b);
      std::memcpy(to + i, &a, sizeof a);
    }
  };
  const weft::Tensor<T> x = drawn<T>(domain, 1);
  const weft::Tensor<T> y = drawn<T>({-3, 3}, 2);
  const auto add = [&](const std::string& name, auto run) {
    weft::Tensor<T> out(elements);
    benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) mutable {
      for ([[maybe_unused]] auto iteration : state) run(out, x, y), benchmark::ClobberMemory();
    });
    run(out, x, y);
    return out;
  };
  const weft::Tensor<T> ours = add(row + "/weft", with_weft);
  const weft::Tensor<T> theirs = add(row + "/sleef", with_sleef);
  if (!std::ranges::equal(ours, theirs, [](T a, T b) { return std::abs(a - b) <= 1e-6 * std::abs(b); })) {
    std::fprintf(stderr, "%s differs from SLEEF\n", row.c_str());
    all_agree = false;
  }
}

#define FORMULA(...) []([[maybe_unused]] const auto& x, [[maybe_unused]] const auto& y) { return __VA_ARGS__; }
#define COMPARE(row, name, ulp, least, most, ...)                                                                      \
  rows.emplace_back(row);                                                                                              \
  enrol<float>(row "/float", {least, most}, FORMULA(name(__VA_ARGS__)), FORMULA(SLEEF_FLOAT(name, ulp)(__VA_ARGS__))); \
  enrol<double>(row "/double", {least, most}, FORMULA(name(__VA_ARGS__)), FORMULA(SLEEF_DOUBLE(name, ulp)(__VA_ARGS__)))

void enrol_all() {
  COMPARE("exp", exp, u10, -10, 10, x);
  COMPARE("exp2", exp2, u35, -10, 10, x);
  COMPARE("exp10", exp10, u35, -10, 10, x);
  COMPARE("expm1", expm1, u10, -10, 10, x);
  COMPARE("log", log, u35, 0.01, 100, x);
  COMPARE("log2", log2, u35, 0.01, 100, x);
  COMPARE("log10", log10, u10, 0.01, 100, x);
  COMPARE("log1p", log1p, u10, -0.9, 100, x);
  COMPARE("tanh", tanh, u35, -4, 4, x);
  COMPARE("erf", erf, u10, -3, 3, x);
  COMPARE("sin", sin, u35, -7, 7, x);
  COMPARE("cos", cos, u35, -7, 7, x);
  COMPARE("sin to 1e4", sin, u35, -1e4, 1e4, x);
  COMPARE("sin to 1e30", sin, u35, -1e30, 1e30, x);
  COMPARE("tan", tan, u35, -7, 7, x);
  COMPARE("atan2", atan2, u35, -3, 3, x, y);
  COMPARE("hypot", hypot, u35, -3, 3, x, y);
  COMPARE("pow", pow, u10, 0.01, 100, x, y);
  rows.emplace_back("pow(10, x)");
  enrol<float>("pow(10, x)/float", {-10, 10}, FORMULA(pow(10, x)),
               FORMULA(SLEEF_FLOAT(pow, u10)(std::remove_cvref_t<decltype(x)>{} + 10, x)));
}

void print_table() {
  std::puts(
      "| ns for an element | `float` | SLEEF | Ratio | `double` | SLEEF | Ratio |\n|---|---|---|---|---|---|---|");
  for (const std::string& row : rows) {
    std::printf("| %s |", row.c_str());
    for (const char* type : {"/float", "/double"}) {
      const double ours = fastest[row + type + "/weft"];
      const double theirs = fastest[row + type + "/sleef"];
      ours > 0 && theirs > 0 ? std::printf(" %.2f | %.2f | %.2f |", ours, theirs, ours / theirs)
                             : std::printf(" | | |");
    }
    std::puts("");
  }
}

}  // namespace

int main(int argc, char** argv) {
  // Short repetitions in random order give each contender the same chance of a quiet moment. Later flags win.
  std::string defaults[] = {"--benchmark_min_time=0.002", "--benchmark_repetitions=15",
                            "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> arguments{argv[0]};
  for (std::string& flag : defaults) arguments.push_back(flag.data());
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

  enrol_all();
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector);
  print_table();
  return all_agree ? 0 : 1;
}
