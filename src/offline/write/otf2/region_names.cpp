#include "offline/write/otf2/region_names.h"

#include <fmt/format.h>

#include <unordered_map>
#include <unordered_set>

namespace extrae::writers::otf2 {

std::vector<std::string> name_regions(const Vocabulary& vocabulary) {
  std::unordered_map<std::string_view, size_t> uses_of_label;
  for (const Region& region : vocabulary.regions()) ++uses_of_label[region.label];

  std::vector<std::string> names;
  names.reserve(vocabulary.regions().size());  // so that the views in `taken` stay valid
  std::unordered_set<std::string_view> taken;
  std::unordered_map<std::string, size_t> repeats;
  for (const Region& region : vocabulary.regions()) {
    std::string wanted = region.label;
    const bool names_its_type = region.label == vocabulary.name_of(*region.type);
    if (!names_its_type &&
        (uses_of_label[region.label] > 1 || region.type->known->origin == model::Origin::kTracer)) {
      wanted = fmt::format("{}: {}", vocabulary.name_of(*region.type), region.label);
    }
    std::string name = wanted;
    while (taken.contains(name)) name = fmt::format("{} #{}", wanted, ++repeats[wanted] + 1);
    taken.insert(names.emplace_back(std::move(name)));
  }
  return names;
}

}  // namespace extrae::writers::otf2
