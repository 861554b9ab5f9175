#include "shared/config/misspellings.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "shared/platform/fixed_text.h"
#include "shared/platform/text.h"

namespace extrae::config {
namespace {

constexpr size_t kLongestName = 64;
using Letters = platform::FixedText<kLongestName>;

Letters letters_of(std::string_view name) {
  Letters letters;
  for (const char given : name) {
    const char letter = platform::in_lower_case(given);
    if (letter != '_' && letter != '-' && letter != '.') letters.append({{&letter, 1}});
  }
  return letters;
}

// An edit adds, removes or replaces a letter, or swaps two neighbours.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::array<uint8_t, kLongestName> earlier{};
  std::array<uint8_t, kLongestName> previous{};
  std::array<uint8_t, kLongestName> row{};
  std::iota(row.begin(), row.end(), uint8_t{0});
  for (size_t i = 1; i <= from.size(); ++i) {
    earlier = previous;
    previous = row;
    ++row[0];
    for (size_t j = 1; j <= to.size(); ++j) {
      int edits =
          std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (from[i - 1] != to[j - 1] ? 1 : 0)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        edits = std::min(edits, earlier[j - 2] + 1);
      row[j] = static_cast<uint8_t>(edits);
    }
  }
  return row[to.size()];
}

// Job scripts have names of their own, such as EXTRAE_LIB, so a short name must match nearly exactly.
bool is_close(std::string_view given, std::string_view real, size_t edits) {
  const size_t shorter = std::min(given.size(), real.size());
  const bool is_cut_or_extended = given.starts_with(real) || real.starts_with(given);
  return edits <= (real.size() < 7 ? 1U : 2U) || (is_cut_or_extended && shorter >= 3);
}

}  // namespace

const SettingInfo* nearest_setting(std::string_view name) {
  const Letters given = letters_of(name);
  const SettingInfo* nearest = nullptr;
  size_t fewest_edits = kLongestName;
  for (const SettingInfo& entry : kSettings) {
    const Letters real = letters_of(entry.name);
    const size_t edits = edit_distance(given, real);
    if (edits >= fewest_edits || !is_close(given, real, edits)) continue;
    nearest = &entry;
    fewest_edits = edits;
  }
  return nearest;
}

}  // namespace extrae::config
