// The part of CLI11 that the examples use, so that its headers are compiled once.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
}

// A name without dashes is positional. A variable's present value is its default.
class CommandLine {
 public:
  explicit CommandLine(const std::string& description);
  ~CommandLine();

  void add(const std::string& name, std::string& value, const std::string& help);
  void add(const std::string& name, std::vector<std::string>& values, const std::string& help);
  void add(const std::string& name, int& value, int least, int most, const std::string& help);
  void add(const std::string& name, double& value, double least, double most, const std::string& help);
  void add(const std::string& name, std::vector<double>& values, double least, double most, const std::string& help);

  // Parses the arguments, runs the job, reports what it throws, and returns the exit status.
  int run(int argc, char** argv, const std::function<void()>& job);

 private:
  std::unique_ptr<CLI::App> app_;
};
