// The verbs of extrae-cmd. A whole command line is checked before any of it is done.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "tools/extrae-cmd/attributes.h"

namespace extrae::shell {

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Verb;

struct Step {
  const Verb* verb;
  std::vector<uint64_t> numbers{};
  std::string_view text{};
  std::string_view id{};  // of a span
  std::string_view category{};
  std::vector<Attribute> attributes{};
};

std::vector<Step> parse_steps(std::span<char* const> words);
void take_steps(const std::vector<Step>& steps);

std::string usage();

}  // namespace extrae::shell
