// Measures what a function takes from the system.
#pragma once

#include <cstddef>
#include <weft/core/result.hpp>

struct Usage {
  bool returned = false;
  weft::ErrorCode code = weft::ErrorCode::Ok;
  bool made_system_call = false;  // never set under qemu, which cannot filter them
  int heap_calls = 0;
  int locks = 0;
  std::size_t stack_bytes = 0;
};

// Runs it in a new process, so that whatever a first call sets up is counted.
Usage usage_of(weft::Result (*run)());
