// A channel strip's settings, in the units of its knobs. The defaults change nothing.
#pragma once

#include "mixer.hpp"

struct Settings {
  // Hertz, but for the bell's gain in decibels and its Q.
  double high_pass = 0;
  double low_pass = 0;
  double bell = 1000;
  double bell_gain = 0;
  double bell_q = 1;

  double threshold = -20;  // dBFS
  double ratio = 1;
  double attack = 0.005;  // seconds
  double release = 0.1;

  double echo = 0;  // seconds
  double echo_gain = -9;

  double ceiling = 0;  // dBTP, or 0 for no limiter
  double look_ahead = 0.005;

  int bits = 16;
  int block = 64;
};

float from_decibels(double decibels);

// Allocates all that the callback needs.
Strip make_strip(const Settings& settings, int channels, int rate);
