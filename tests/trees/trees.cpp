// Checks WEFT_TREES_COUNT random trees of sources, from the number WEFT_TREES_FIRST on.
#include <doctest/doctest.h>

#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <weft/eval/parallel.hpp>

#include "trial.hpp"

namespace {

using trees::Index;

// Made beforehand, since a crash may leave the heap unusable.
std::string running_tree;

void report(const char* fault) {
  std::printf("%s  FAILED: %s\n", running_tree.c_str(), fault);
  std::fflush(stdout);
}

void report_crash(int signal) {
  report("crashed");
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

Index setting(const char* name, Index otherwise) {
  const char* const text = std::getenv(name);
  if (text == nullptr) return otherwise;
  Index value = 0;
  const char* const end = text + std::strlen(text);
  const auto [stop, error] = std::from_chars(text, end, value);
  const bool is_positive = error == std::errc() && stop == end && value >= 1;
  REQUIRE_MESSAGE(is_positive, (std::string(name) + " must be a positive integer, not " + text));
  return value;
}

}  // namespace

// The sanitizers call these before their reports.
extern "C" void __asan_on_error() { report("AddressSanitizer"); }
extern "C" void __ubsan_on_report() { report("UndefinedBehaviorSanitizer"); }

TEST_CASE("random trees of sources give what plain loops do") {
  const Index first = setting("WEFT_TREES_FIRST", 1);
  const Index count = setting("WEFT_TREES_COUNT", 5000);
  // Unlike doctest's handlers, these know the tree on the pool's threads too.
  for (const int signal : {SIGSEGV, SIGFPE, SIGILL, SIGABRT, SIGTERM}) std::signal(signal, report_crash);
#ifdef SIGBUS
  std::signal(SIGBUS, report_crash);
#endif
  // So that a job is cut into the same parts on every machine.
  weft::set_parallel_threads(3);
  Index wrong = 0;
  for (Index number = first; number - first < count; ++number) {
    const trees::Tree tree = trees::generate(number);
    running_tree = "tree " + std::to_string(number) + "\n" + text_of(tree);
    if (const std::string fault = find_fault(tree, number); !fault.empty()) {
      report(fault.c_str());
      ++wrong;
    }
  }
  std::printf("%s trees from number %s on: %s wrong\n", std::to_string(count).c_str(), std::to_string(first).c_str(),
              std::to_string(wrong).c_str());
  CHECK(wrong == 0);
}
