#include "offline/analyse/filter/name_patterns.h"

#include <fnmatch.h>

#include "shared/rules/rules.h"

namespace extrae::filter {

NamePatterns::NamePatterns(const std::vector<std::string>& patterns) {
  for (const std::string& text : patterns) patterns_.push_back({text});
}

bool NamePatterns::match(const std::string& name, std::optional<uint64_t> number) {
  if (patterns_.empty()) return false;
  const std::string bare(rules::without_signature(name));
  const auto fits = [&](const std::string& pattern) {
    if (const std::optional<Range> range = parse_range(pattern); range && number)
      return *number >= range->first && *number <= range->last;
    // A name that is pasted from a report may have brackets in it.
    return pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0 ||
           fnmatch(pattern.c_str(), bare.c_str(), 0) == 0;
  };
  bool has_match = false;
  for (Pattern& pattern : patterns_) {
    if (fits(pattern.text)) pattern.has_matched = has_match = true;
  }
  return has_match;
}

std::vector<std::string> NamePatterns::unmatched() const {
  std::vector<std::string> texts;
  for (const Pattern& pattern : patterns_) {
    if (!pattern.has_matched) texts.push_back(pattern.text);
  }
  return texts;
}

}  // namespace extrae::filter
