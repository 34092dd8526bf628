#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <sstream>

namespace {

// CLI11 alone takes NaN, an empty word and "true" for numbers, and reads an integer with a leading zero as octal.
CLI::Validator between(double least, double most, bool whole) {
  std::ostringstream text;
  text.precision(12);
  text << "from " << least << " to " << most;
  const auto check = [least, most, whole, range = text.str()](std::string& word) -> std::string {
    // Not from_chars, which has no doubles in libc++ before 20.
    char* end = nullptr;
    const double value = std::strtod(word.c_str(), &end);
    const bool is_number =
        !word.empty() && *end == '\0' && word.find_first_not_of("0123456789+-.eE") == std::string::npos;
    if (!is_number || !(value >= least && value <= most)) return word + " is not a number " + range;
    if (whole && value != std::floor(value)) return word + " is not a whole number";
    if (whole) word = std::to_string(static_cast<int>(value));
    return "";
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
  app_->add_option(name, value, help)->transform(between(least, most, /*whole=*/true))->capture_default_str();
}

void CommandLine::add(const std::string& name, double& value, double least, double most, const std::string& help) {
  app_->add_option(name, value, help)->check(between(least, most, /*whole=*/false))->capture_default_str();
}

void CommandLine::add(const std::string& name, std::vector<double>& values, double least, double most,
                      const std::string& help) {
  app_->add_option(name, values, help)->check(between(least, most, /*whole=*/false))->allow_extra_args(false);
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
