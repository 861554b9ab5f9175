// A choice worked out for one trace. Every replay follows it, and so gives the same records.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "offline/analyse/filter/choice.h"
#include "offline/analyse/filter/conditions.h"
#include "offline/analyse/filter/name_patterns.h"
#include "offline/analyse/filter/region_rules.h"
#include "offline/analyse/filter/task_selection.h"
#include "offline/io/spill_sorter.h"
#include "offline/model/trace.h"

namespace extrae::filter {

// The numbers of their slices.
using LongRegions = io::SpillSorter<uint64_t>;

struct Plan {
  const model::Header& input;
  const Choice& choice;

  const Window window = window_of(choice.times, extent_of(input));
  TypeLists types{choice};
  NamePatterns wanted_regions{choice.regions};
  NamePatterns unwanted_regions{choice.excluded_regions};
  Renumbering numbers{};
  std::optional<RegionRules> rules{};
  std::unique_ptr<Conditions> conditions{};
  std::optional<LongRegions> long_regions{};
  // By communicator and in order, the collectives of which some task's part is dropped. The first replay
  // finds them.
  std::vector<std::vector<bool>> broken_collectives{input.mpi.communicators.size()};
};

}  // namespace extrae::filter
