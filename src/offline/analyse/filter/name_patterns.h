// Lists of the user's wildcards, which remember whether each has ever matched.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace extrae::filter {

class NamePatterns {
 public:
  explicit NamePatterns(const std::vector<std::string>& patterns);

  bool empty() const { return patterns_.empty(); }
  // A C++ function is also known without its parameters. With a `number`, patterns that are numbers or ranges
  // are held to that instead.
  bool match(const std::string& name, std::optional<uint64_t> number = std::nullopt);

  std::vector<std::string> unmatched() const;
  bool has_matched() const { return unmatched().size() < patterns_.size(); }

 private:
  struct Pattern {
    std::string text;
    bool has_matched = false;
  };

  std::vector<Pattern> patterns_;
};

}  // namespace extrae::filter
