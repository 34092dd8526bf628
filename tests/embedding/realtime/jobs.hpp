// Work of every kind that a real-time thread may give weft, failures included.
#pragma once

#include <span>
#include <weft/core/result.hpp>

struct Job {
  const char* name;
  weft::ErrorCode expected;
  weft::Result (*run)();
  bool has_sources = false;  // filters, borders, resamplers or reductions along an axis
};

// The first call also makes the objects that the jobs use.
std::span<const Job> realtime_jobs();
