// A filter file, applied to the functions and regions of a trace as the runtime applies it to calls.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "offline/io/findings.h"
#include "offline/model/trace.h"
#include "shared/rules/arena.h"
#include "shared/rules/rules.h"

namespace extrae::filter {

class RegionRules {
 public:
  // Throws Refusal for a file with a mistake.
  RegionRules(const std::string& path, const model::Header& header, io::Findings& findings);

  // Counts the call against its rule's limit. `drops_callees` is its caller's, and becomes its own.
  bool allows(uint32_t task, const model::Slice& call, bool& drops_callees);
  // Call it after a replay.
  void warn_of_missing_sources(io::Findings& findings) const;
  void forget_calls() { calls_.clear(); }

 private:
  struct Subject {
    std::string name;
    std::string bare;
    bool is_included = false;
    std::vector<const rules::CallRule*> rules{};  // those for paths, up to the first that is not

    rules::Names names() const;
  };

  const Subject& subject_of(uint32_t task, model::Region region);
  bool is_on_path(const rules::CallRule& rule, uint32_t task, const model::Slice* caller);

  std::string path_;
  bool has_met_sources_ = false;
  rules::Arena arena_;
  std::vector<rules::Rules> rules_;  // one for all tasks, or one for each
  std::map<std::tuple<uint32_t, uint32_t, int64_t>, Subject> subjects_;
  std::map<std::tuple<uint32_t, const Subject*, const rules::CallRule*>, int64_t> calls_;
};

}  // namespace extrae::filter
