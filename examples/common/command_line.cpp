#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>
#include <sstream>

namespace {

// CLI::Range lets NaN through.
CLI::Validator between(double least, double most) {
  std::ostringstream text;
  text.precision(12);
  text << "from " << least << " to " << most;
  const auto check = [least, most, range = text.str()](const std::string& word) {
    const double value = std::strtod(word.c_str(), nullptr);
    return value >= least && value <= most ? "" : word + " is not a number " + range;
  };
  return {check, text.str()};
}

}  // namespace

CommandLine::CommandLine(const std::string& description) : app_(std::make_unique<CLI::App>(description)) {}
CommandLine::~CommandLine() = default;

void CommandLine::add(const std::string& name, std::string& value, const std::string& help) {
  app_->add_option(name, value, help)->capture_default_str();
}

void CommandLine::add(const std::string& name, std::vector<std::string>& values, const std::string& help) {
  app_->add_option(name, values, help);
}

void CommandLine::add(const std::string& name, int& value, int least, int most, const std::string& help) {
  app_->add_option(name, value, help)->check(between(least, most))->capture_default_str();
}

void CommandLine::add(const std::string& name, double& value, double least, double most, const std::string& help) {
  app_->add_option(name, value, help)->check(between(least, most))->capture_default_str();
}

void CommandLine::add(const std::string& name, std::vector<double>& values, double least, double most,
                      const std::string& help) {
  app_->add_option(name, values, help)->check(between(least, most))->allow_extra_args(false);
}

int CommandLine::run(int argc, char** argv, const std::function<void()>& job) {
  try {
    app_->parse(argc, argv);
    job();
    return EXIT_SUCCESS;
  } catch (const CLI::ParseError& error) {
    return app_->exit(error);
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
