#include "offline/analyse/filter/rule_book.h"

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

void warn_of_blind_spots(const rules::Rules& read, const std::string& path, const model::Header& header,
                         io::Findings& findings) {
  bool names_symbols = has_symbols(read.regions);
  for (const CallRule* rule = read.calls; rule != nullptr; rule = rule->next)
    names_symbols = names_symbols || has_symbols(rule->patterns);
  if (names_symbols)
    findings.warn(path + ": a trace has no mangled names, so such patterns miss C++ functions");
  const auto has_sources = [](const auto& entry) { return !entry.second.sources.empty(); };
  if (read.files != nullptr && std::ranges::none_of(header.types, has_sources))
    findings.warn(path + ": rules for file names are ignored, since this input names no source files");
}

}  // namespace

RuleBook::RuleBook(const std::string& path, const model::Header& header,
                   const analysis::Presentation& presentation, io::Findings& findings)
    : presentation_(presentation) {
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
  warn_of_blind_spots(rules_.front(), path, header, findings);
}

rules::Names RuleBook::Subject::names() const {
  if (bare == name) return {.symbol = name.c_str()};
  return {.symbol = name.c_str(), .demangled = name.c_str(), .bare = bare.c_str()};
}

const RuleBook::Subject& RuleBook::subject_of(uint32_t task, uint32_t type, int64_t value) {
  const uint32_t index = rules_.size() > 1 ? task : 0;
  const auto [entry, is_new] = subjects_.try_emplace({index, type, value});
  Subject& subject = entry->second;
  if (!is_new) return subject;
  subject.name = presentation_.value_name(type, value);
  subject.bare = rules::without_signature(subject.name);
  rules::Names names = subject.names();
  if (const model::SourceLine* source = presentation_.source_of(type, value))
    names.file = source->file.c_str();
  subject.is_included = !rules_[index].excludes_all && is_included(rules_[index], names);
  for (const CallRule* rule = rules_[index].calls; rule != nullptr; rule = rule->next) {
    if (!applies_to(*rule, names)) continue;
    subject.rules.push_back(rule);
    if (rule->subject != CallRule::Subject::kPath) break;
  }
  return subject;
}

bool RuleBook::is_on_path(const CallRule& rule, uint32_t task, uint32_t type,
                          std::span<const OpenRegion> callers) {
  const rules::Pattern* name = rule.patterns->next;
  for (; name != nullptr && !callers.empty(); name = name->next) {
    if (!is_called(subject_of(task, type, callers.back().value).names(), name->text)) return false;
    callers = callers.first(callers.size() - 1);
  }
  return name == nullptr && callers.empty();
}

bool RuleBook::allows(uint32_t task, uint32_t type, OpenRegion& call, std::span<const OpenRegion> callers) {
  call.drops_callees = !callers.empty() && callers.back().drops_callees;
  if (call.drops_callees) return false;
  const Subject& subject = subject_of(task, type, call.value);
  for (const CallRule* rule : subject.rules) {
    if (rule->subject == CallRule::Subject::kPath && !is_on_path(*rule, task, type, callers)) continue;
    const bool passes = callers.size() + 1 >= rule->least_depth && callers.size() < rule->most_depth &&
                        (rule->limit == CallRule::kNoLimit || calls_[{task, &subject, rule}]++ < rule->limit);
    call.drops_callees = !passes && rule->drops_callees;
    return passes && subject.is_included;
  }
  return subject.is_included;
}

}  // namespace extrae::filter
