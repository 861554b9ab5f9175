#include "shared/rules/rules.h"

#include <fnmatch.h>

#include <algorithm>
#include <cstring>

namespace extrae::rules {
namespace {

bool fits(const char* pattern, const char* name) { return *name != '\0' && fnmatch(pattern, name, 0) == 0; }

// Null if there is none.
template <typename Predicate>
const Pattern* first_of(const Pattern* patterns, Predicate matches) {
  while (patterns != nullptr && !matches(*patterns)) patterns = patterns->next;
  return patterns;
}

// As "ns::f<int>" is of "ns::f".
bool is_instance_of(std::string_view bare_name, std::string_view name) {
  return bare_name.starts_with(name) && bare_name.size() > name.size() && bare_name.ends_with('>') &&
         bare_name[name.size()] == '<';
}

bool fits_name(const Pattern& pattern, const Names& names) {
  if (pattern.is_mangled || *names.demangled == '\0') return fits(pattern.text, names.symbol);
  return fits(pattern.text, names.demangled) || fits(pattern.text, names.bare) ||
         is_instance_of(names.bare, pattern.text);
}

}  // namespace

bool is_called(const Names& names, const char* name) {
  return std::strcmp(name, names.symbol) == 0 || std::strcmp(name, names.demangled) == 0 ||
         std::strcmp(name, names.bare) == 0 || is_instance_of(names.bare, name);
}

bool is_included(const Rules& rules, const Names& names) {
  // An address goes stale with the next build, so it counts only where there is no name.
  const auto lists = [&](const Pattern& entry) {
    if (*names.symbol != '\0') return is_called(names, entry.text);
    return entry.address != 0 && entry.address == names.address_in_program;
  };
  if (rules.has_list && first_of(rules.listed, lists) == nullptr) return false;
  const Pattern* file =
      first_of(rules.files, [&](const Pattern& pattern) { return fits(pattern.text, names.file); });
  if (file != nullptr && !file->includes) return false;
  const Pattern* region = first_of(rules.regions, [&](const Pattern& pattern) {
    return fits_name(pattern, names) || std::strcmp(pattern.text, "*") == 0;
  });
  return region == nullptr || region->includes;
}

bool applies_to(const CallRule& rule, const Names& names) {
  if (rule.subject == CallRule::Subject::kPath) return is_called(names, rule.patterns->text);
  return first_of(rule.patterns, [&](const Pattern& pattern) {
           if (rule.subject == CallRule::Subject::kGroups) return fits(pattern.text, "Application");
           return fits_name(pattern, names) || fnmatch(pattern.text, names.symbol, 0) == 0;
         }) != nullptr;
}

bool is_never_recorded(const Rules& rules, const Names& names) {
  if (rules.excludes_all || !is_included(rules, names)) return true;
  const CallRule* rule = rules.calls;
  while (rule != nullptr && !applies_to(*rule, names)) rule = rule->next;
  return rule != nullptr && rule->subject != CallRule::Subject::kPath && rule->limit == 0;
}

std::string_view without_signature(std::string_view name) {
  size_t end = name.rfind(')');
  if (end == std::string_view::npos) return name;
  for (int depth = 1; depth > 0 && end > 0;) {
    --end;
    depth += static_cast<int>(name[end] == ')') - static_cast<int>(name[end] == '(');
  }
  name = {name.data(), end};
  if (!name.ends_with('>')) return name;
  size_t start = 0;
  int depth = 0;
  for (size_t index = 0; index < std::min(name.find("operator"), end); ++index) {
    depth += static_cast<int>(name[index] == '<' || name[index] == '(') -
             static_cast<int>(name[index] == '>' || name[index] == ')');
    if (depth == 0 && name[index] == ' ') start = index + 1;
  }
  name.remove_prefix(start);
  return name;
}

}  // namespace extrae::rules
