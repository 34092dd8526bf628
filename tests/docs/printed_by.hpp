#pragma once

#include <iostream>
#include <sstream>
#include <string>

// What a snippet writes to std::cout, less a last line break. The stream is left as it was found.
inline std::string printed_by(void (*snippet)()) {
  struct Capture {
    std::ostringstream text;
    std::streambuf* console = std::cout.rdbuf(text.rdbuf());
    ~Capture() {
      std::cout.rdbuf(console);
      std::cout.copyfmt(text);
    }
  } capture;
  snippet();
  std::string text = capture.text.str();
  if (text.ends_with('\n')) text.pop_back();
  return text;
}
