// What the user must be told about an input. Failures that leave nothing to do are thrown as io::Error.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace extrae::io {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Severity : uint8_t {
  kNote,     // the trace is complete, but not quite what the user may expect
  kWarning,  // something was lost, unmatched or repaired
  kDamage,   // an input file is missing or is not what was written
  kFailure,  // the job was not done
};

struct Finding {
  Severity severity;
  std::string text;
  bool is_explanation = false;  // of other warnings; alone, it may be nothing wrong
};

// "1 thread", "2 threads".
inline std::string counted(uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

class Findings {
 public:
  void add(Finding finding) { all_.push_back(std::move(finding)); }
  void note(std::string text) { all_.push_back({Severity::kNote, std::move(text)}); }
  void warn(std::string text) { all_.push_back({Severity::kWarning, std::move(text)}); }
  void explain(std::string text) { all_.push_back({Severity::kWarning, std::move(text), true}); }
  void damage(std::string text) { all_.push_back({Severity::kDamage, std::move(text)}); }
  void fail(std::string text) { all_.push_back({Severity::kFailure, std::move(text)}); }

  // A sentence around a count, as in "left out 2 ends with no beginning". Nothing is said of none.
  void note_of(const std::string& before, uint64_t count, const char* noun, const std::string& after) {
    if (count > 0) note(before + counted(count, noun) + after);
  }
  void warn_of(const std::string& before, uint64_t count, const char* noun, const std::string& after) {
    if (count > 0) warn(before + counted(count, noun) + after);
  }

  // For a caller that knows that the run went well.
  void drop_lone_explanations() {
    const auto needs_explaining = [](const Finding& finding) {
      return finding.severity != Severity::kNote && !finding.is_explanation;
    };
    if (std::ranges::none_of(all_, needs_explaining)) drop_if(std::mem_fn(&Finding::is_explanation));
  }

  void drop_if(const auto& is_dropped) { std::erase_if(all_, is_dropped); }

  const std::vector<Finding>& all() const { return all_; }
  bool has_damage() const { return std::ranges::count(all_, Severity::kDamage, &Finding::severity) > 0; }
  bool has_failure() const { return std::ranges::count(all_, Severity::kFailure, &Finding::severity) > 0; }

 private:
  std::vector<Finding> all_;
};

}  // namespace extrae::io
