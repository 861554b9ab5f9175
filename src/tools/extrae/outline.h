// The command line as the parser knows it. The manual page and the completions are made from this alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace extrae::cli {

struct OptionOutline {
  std::vector<std::string> names{};  // with their dashes; none for a positional argument
  std::string value{};               // its placeholder; empty for a flag
  std::vector<std::string> choices{};
  std::string meaning;
  bool is_required;
  bool takes_many;
};

struct VerbOutline {
  std::vector<std::string> names;
  std::string meaning;
  std::vector<OptionOutline> options{};
  std::vector<OptionOutline> arguments{};
};

// The first is the command itself.
using Outline = std::vector<VerbOutline>;

int print_completion(const Outline& outline, std::string_view shell);
int print_manual_page(const Outline& outline);

}  // namespace extrae::cli
