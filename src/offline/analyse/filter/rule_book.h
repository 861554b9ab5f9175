// A filter file, applied to the functions and regions of a trace as the runtime applies it to calls.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "offline/analyse/filter/open_region.h"
#include "offline/io/findings.h"
#include "offline/model/presentation.h"
#include "shared/rules/arena.h"
#include "shared/rules/rules.h"

namespace extrae::filter {

class RuleBook {
 public:
  // Throws Refusal for a file with a mistake. The presentation must outlive it.
  RuleBook(const std::string& path, const model::Header& header, const analysis::Presentation& presentation,
           io::Findings& findings);

  // Counts the call against its rule's limit, and sets `drops_callees`.
  bool allows(uint32_t task, uint32_t type, OpenRegion& call, std::span<const OpenRegion> callers);
  void forget_calls() { calls_.clear(); }

 private:
  struct Subject {
    std::string name;
    std::string bare;
    bool is_included = false;
    std::vector<const rules::CallRule*> rules{};  // those for paths, up to the first that is not

    rules::Names names() const;
  };

  const Subject& subject_of(uint32_t task, uint32_t type, int64_t value);
  bool is_on_path(const rules::CallRule& rule, uint32_t task, uint32_t type,
                  std::span<const OpenRegion> callers);

  const analysis::Presentation& presentation_;
  rules::Arena arena_;
  std::vector<rules::Rules> rules_;  // one for all tasks, or one for each
  std::map<std::tuple<uint32_t, uint32_t, int64_t>, Subject> subjects_;
  std::map<std::tuple<uint32_t, const Subject*, const rules::CallRule*>, int64_t> calls_;
};

}  // namespace extrae::filter
