#include "offline/analyse/filter/filter_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <vector>

#include "offline/analyse/filter/choice.h"
#include "shared/rules/rules.h"

namespace extrae::filter {
namespace {

using Region = std::pair<const std::string, RegionCost>;

// A region whose mean call takes this share of the run is visible on a timeline, and stays.
constexpr double kLongShare = 0.01;

double ratio(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<uint64_t>(whole, 1));
}

double mean_time(const RegionCost& cost) { return ratio(cost.time, cost.calls); }

std::string percent(uint64_t part, uint64_t whole) {
  const double share = 100 * ratio(part, whole);
  return fmt::format("{:.{}f}%", share, share < 0.1 ? 3 : 1);
}

// A pattern that fits this name, and as few others as the syntax allows.
std::string pattern_for(std::string_view name) {
  // The file's reader takes these for a blank, or for nothing.
  constexpr std::array<std::string_view, 3> kChanged{"\xC2\xA0", "\xEF\xBB\xBF", "\xE2\x80\x8B"};
  constexpr std::array<std::string_view, 4> kKeywords{"INCLUDE", "EXCLUDE", "MANGLED", "DEMANGLED"};
  std::string pattern = name.starts_with("SCOREP_") || std::ranges::count(kKeywords, name) > 0 ? "\\" : "";
  while (!name.empty()) {
    const char letter = name.front();
    const auto* changed = std::ranges::find_if(kChanged, [&](auto text) { return name.starts_with(text); });
    if (changed != kChanged.end()) {
      pattern += '*';
    } else if (name.size() > 1 && letter == '\xC2' && static_cast<unsigned char>(name[1]) < 0xA0) {
      pattern += '*';  // a control character of two bytes
      name.remove_prefix(1);
    } else if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7F' || name == " ") {
      pattern += '?';
    } else {
      if (std::string_view(" *?[]\\#").find(letter) != std::string_view::npos) pattern += '\\';
      pattern += letter;
    }
    name.remove_prefix(changed != kChanged.end() ? changed->size() : 1);
  }
  return pattern;
}

// In order of `candidates`, until what is left fits. The last may make room to take earlier ones back.
std::vector<const Region*> choose(const std::vector<const Region*>& candidates, uint64_t& left,
                                  uint64_t room) {
  size_t count = 0;
  for (; count < candidates.size() && left > room; ++count) left -= candidates[count]->second.bytes;
  std::vector<const Region*> dropped;
  while (count-- > 0) {
    if (left + candidates[count]->second.bytes <= room) {
      left += candidates[count]->second.bytes;
    } else {
      dropped.push_back(candidates[count]);
    }
  }
  std::ranges::stable_sort(dropped, std::greater(),
                           [](const Region* region) { return region->second.bytes; });
  return dropped;
}

std::string largest_parts(const Costs& costs, uint64_t long_bytes) {
  constexpr size_t kMostParts = 3;
  std::vector<std::pair<uint64_t, std::string>> parts{{long_bytes, "long functions and regions"}};
  for (const auto& [name, bytes] : costs.others) parts.emplace_back(bytes, name);
  std::ranges::sort(parts, std::greater());
  std::vector<std::string> texts;
  for (const auto& [bytes, name] : std::span(parts).first(kMostParts)) {
    if (bytes > 0) texts.push_back(fmt::format("{} are {}", name, percent(bytes, costs.bytes)));
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

std::string rules_for(const std::vector<const Region*>& dropped, const Costs& costs) {
  std::string text = "SCOREP_REGION_NAMES_BEGIN\n  EXCLUDE\n";
  std::set<std::string_view> names;
  for (const Region* region : dropped) {
    const auto& [name, cost] = *region;
    names.insert(name);
    text += fmt::format("    {:40}  # {} of the trace: {} calls of {:.0f} ns\n", pattern_for(name),
                        percent(cost.bytes, costs.bytes), cost.calls, mean_time(cost));
  }
  // The pattern "step" also fits "step(int)".
  for (const auto& [name, cost] : costs.regions) {
    if (!names.contains(name) && names.contains(rules::without_signature(name)))
      text += fmt::format("  INCLUDE {}\n", pattern_for(name));
  }
  return text + "SCOREP_REGION_NAMES_END\n";
}

}  // namespace

FilterFile make_filter_file(const Costs& costs, uint64_t duration, double share) {
  std::vector<const Region*> candidates;
  uint64_t least = costs.bytes;
  uint64_t long_bytes = 0;
  for (const Region& region : costs.regions) {
    if (mean_time(region.second) >= kLongShare * static_cast<double>(duration)) {
      long_bytes += region.second.bytes;
    } else {
      candidates.push_back(&region);
      least -= region.second.bytes;
    }
  }
  std::ranges::stable_sort(candidates, std::greater(), [](const Region* region) {
    return static_cast<double>(region->second.bytes) / (mean_time(region->second) + 1);
  });

  FilterFile file;
  auto room = static_cast<uint64_t>(share * static_cast<double>(costs.bytes));
  if (least > room) {
    file.shortfall = fmt::format(
        "{:g}% cannot be reached: a filter file drops only short functions and named regions, and {}",
        100 * share, largest_parts(costs, long_bytes));
    room = least + least / 50;  // the rare ones are worth more than the little that they would save
  }
  uint64_t left = costs.bytes;
  const std::vector<const Region*> dropped = choose(candidates, left, room);
  if (dropped.empty()) throw NothingLeft("no filter file is written, since " + file.shortfall);
  file.summary = fmt::format("excludes {} of {} functions and regions; the next run should be {} of this one",
                             dropped.size(), costs.regions.size(), percent(left, costs.bytes));
  file.text = fmt::format("# Written by extrae filter for {:g}%. Name it in EXTRAE_FILTER.\n# It {}.\n{}",
                          100 * share, file.summary, rules_for(dropped, costs));
  return file;
}

}  // namespace extrae::filter
