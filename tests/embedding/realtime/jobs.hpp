// Work of every kind that a real-time thread may give weft, failures included.
#pragma once

#include <span>
#include <weft/core/result.hpp>

struct Job {
  const char* name;
  weft::ErrorCode expected;
  weft::Result (*run)();
  int nesting = 0;  // of filters, borders, resamplers and reductions along an axis, one inside another
};

std::span<const Job> realtime_jobs();
