// Where a call was made: the nearest caller that is not the system's code, or failing that the nearest.
#pragma once

#include <optional>
#include <tuple>
#include <utility>

#include "offline/model/records.h"
#include "offline/model/totals.h"

namespace extrae::model {

inline bool is_system_line(const Label& line) {
  return static_cast<const Key*>(line.definition)->system_labels.contains(line.id);
}

// Paraver's cutter may repeat an attribute, so of those at one level the first stands.
inline Site site_of(Region call, Attributes attributes) {
  using Meaning = Key::Meaning;
  const auto best = [&](Meaning meaning, auto rank_of) {
    std::optional<std::pair<bool, uint32_t>> least;
    Label found;
    for (const auto& [key, value] : attributes) {
      const auto* label = std::get_if<Label>(&value);
      if (label == nullptr || key->meaning != meaning) continue;
      const std::pair rank(rank_of(*label, key->level), key->level);
      if (!least || rank < *least) std::tie(least, found) = std::pair(rank, *label);
    }
    return std::pair(found, least ? least->second : 0);
  };
  const auto line =
      best(Meaning::kCallerLine, [](const Label& label, uint32_t) { return is_system_line(label); });
  const auto function =
      best(Meaning::kCaller, [&](const Label&, uint32_t level) { return level != line.second; });
  return {line.first, function.first, call};
}

inline Site site_of(const Slice& call) { return site_of(call.region, call.attributes); }

}  // namespace extrae::model
