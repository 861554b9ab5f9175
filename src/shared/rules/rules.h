// What the function list and the filter files say, and how their patterns meet a function's or region's
// names.
#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::rules {

// Any but the first may be empty.
struct Names {
  const char* symbol = "";
  const char* demangled = "";  // with its parameters
  const char* bare = "";       // without them, and without a template's return type
  const char* file = "";
  uint64_t address_in_program = 0;  // as nm prints it; 0 in a library
};

struct Pattern {
  const char* text = "";
  const Pattern* next = nullptr;
  bool includes = true;
  bool is_mangled = false;
  uint64_t address = 0;  // of an entry in the list
};

// A line of VampirTrace's.
struct CallRule {
  static constexpr int64_t kNoLimit = -1;
  enum class Subject : uint8_t { kFunctions, kGroups, kPath };

  const Pattern* patterns = nullptr;  // the last first, which for a path is the innermost
  CallRule* next = nullptr;
  Subject subject = Subject::kFunctions;
  int64_t limit = kNoLimit;
  uint64_t least_depth = 1;
  uint64_t most_depth = UINT64_MAX;
  bool drops_callees = false;
};

// Patterns are in reverse order, so that the first match is the file's last.
struct Rules {
  bool has_list = false;
  const Pattern* listed = nullptr;
  const Pattern* regions = nullptr;
  const Pattern* files = nullptr;
  CallRule* calls = nullptr;
  bool needs_all_frames = false;  // to know depths and paths
  bool depends_on_rank = false;
  bool excludes_all = false;
};

inline bool is_selective(const Rules& rules) {
  return rules.has_list || rules.regions != nullptr || rules.files != nullptr || rules.calls != nullptr;
}

// By the list and Score-P's rules.
bool is_included(const Rules& rules, const Names& names);
// For a path, whether it ends in this function.
bool applies_to(const CallRule& rule, const Names& names);
// Without wildcards.
bool is_called(const Names& names, const char* name);
// Whatever its depth, callers and number of calls.
bool is_never_recorded(const Rules& rules, const Names& names);

// "ns::f<int>" from "void ns::f<int>(int) const".
std::string_view without_signature(std::string_view name);

}  // namespace extrae::rules
