#include "modules/functions/rules.h"

#include <fnmatch.h>

#include <cstring>
#include <string_view>

namespace extrae::functions {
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

}  // namespace extrae::functions
