#include "offline/analyse/filter/region_rules.h"

#include <algorithm>
#include <string_view>

#include "offline/analyse/filter/choice.h"
#include "shared/rules/rule_files.h"

namespace extrae::filter {
namespace {

using rules::CallRule;

bool has_symbols(const rules::Pattern* pattern) {
  for (; pattern != nullptr; pattern = pattern->next) {
    if (pattern->is_mangled || std::string_view(pattern->text).starts_with("_Z")) return true;
  }
  return false;
}

void warn_of_blind_spots(const rules::Rules& read, const std::string& path, io::Findings& findings) {
  bool names_symbols = has_symbols(read.regions);
  for (const CallRule* rule = read.calls; rule != nullptr; rule = rule->next)
    names_symbols = names_symbols || has_symbols(rule->patterns);
  if (names_symbols)
    findings.warn(path + ": a trace has no mangled names, so such patterns miss C++ functions");
}

}  // namespace

RegionRules::RegionRules(const std::string& path, const model::Header& header, io::Findings& findings)
    : path_(path) {
  rules::TextFile file(path.c_str(), arena_);
  const std::vector<model::Task>& tasks = header.topology.tasks;
  uint64_t rank = 0;
  for (size_t task = 0; task < tasks.size() && (task == 0 || rules_.front().depends_on_rank); ++task) {
    rank = task > 0 && tasks[task].application == tasks[task - 1].application ? rank + 1 : 0;
    rules::read_filter(file, rank, arena_, rules_.emplace_back());
    if (file.has_failed()) throw Refusal(std::string(file.problem()));
  }
  const auto drops_any = [](const rules::Rules& each) { return each.excludes_all || is_selective(each); };
  if (std::ranges::none_of(rules_, drops_any)) findings.warn(path + " has no rule that leaves anything out");
  warn_of_blind_spots(rules_.front(), path, findings);
}

void RegionRules::warn_of_missing_sources(io::Findings& findings) const {
  if (rules_.front().files != nullptr && !has_met_sources_)
    findings.warn(path_ + ": rules for file names are ignored, since this input names no source files");
}

rules::Names RegionRules::Subject::names() const {
  if (bare == name) return {.symbol = name.c_str()};
  return {.symbol = name.c_str(), .demangled = name.c_str(), .bare = bare.c_str()};
}

const RegionRules::Subject& RegionRules::subject_of(uint32_t task, model::Region region) {
  const uint32_t index = rules_.size() > 1 ? task : 0;
  const auto [entry, is_new] = subjects_.try_emplace({index, region.category->id, region.id});
  Subject& subject = entry->second;
  if (!is_new) return subject;
  subject.name = region.name();
  subject.bare = rules::without_signature(subject.name);
  rules::Names names = subject.names();
  has_met_sources_ = has_met_sources_ || !region.category->sources.empty();
  if (const model::SourceLine* source = region.source()) names.file = source->file.c_str();
  subject.is_included = !rules_[index].excludes_all && is_included(rules_[index], names);
  for (const CallRule* rule = rules_[index].calls; rule != nullptr; rule = rule->next) {
    if (!applies_to(*rule, names)) continue;
    subject.rules.push_back(rule);
    if (rule->subject != CallRule::Subject::kPath) break;
  }
  return subject;
}

bool RegionRules::is_on_path(const CallRule& rule, uint32_t task, const model::Slice* caller) {
  const rules::Pattern* name = rule.patterns->next;
  for (; name != nullptr && caller != nullptr; name = name->next, caller = caller->caller) {
    if (!is_called(subject_of(task, caller->region).names(), name->text)) return false;
  }
  return name == nullptr && caller == nullptr;
}

bool RegionRules::allows(uint32_t task, const model::Slice& call, bool& drops_callees) {
  if (drops_callees) return false;
  const Subject& subject = subject_of(task, call.region);
  for (const CallRule* rule : subject.rules) {
    if (rule->subject == CallRule::Subject::kPath && !is_on_path(*rule, task, call.caller)) continue;
    const bool passes = call.depth + 1 >= rule->least_depth && call.depth < rule->most_depth &&
                        (rule->limit == CallRule::kNoLimit || calls_[{task, &subject, rule}]++ < rule->limit);
    drops_callees = !passes && rule->drops_callees;
    return passes && subject.is_included;
  }
  return subject.is_included;
}

}  // namespace extrae::filter
