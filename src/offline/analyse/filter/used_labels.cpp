#include "offline/analyse/filter/used_labels.h"

#include <algorithm>
#include <string>

#include "shared/format/catalogue.h"

namespace extrae::filter {

void UsedLabels::events(model::Location /*location*/, uint64_t /*time*/,
                        std::span<const model::Event> events) {
  for (const model::Event& event : events) {
    const auto [entry, is_new] = types_.try_emplace(event.type);
    Use& use = entry->second;
    if (is_new && input_.types.contains(event.type)) use.known = &input_.types.at(event.type);
    if (use.known != nullptr && !use.values.contains(event.value) && use.known->values.contains(event.value))
      use.values.insert(event.value);
  }
}

// Null if the type has no events. That of the regions' lines has only labels, which go with the regions'.
const UsedLabels::Use* UsedLabels::use_of(uint32_t type) const {
  constexpr uint32_t kRegionLines = format::kRegionType + format::kLineTypeOffset;
  const auto found = types_.find(type == kRegionLines ? format::kRegionType : type);
  return found != types_.end() ? &found->second : nullptr;
}

void UsedLabels::drop_unused_types(std::map<uint32_t, model::EventType>& types) const {
  std::erase_if(types, [&](const auto& entry) { return use_of(entry.first) == nullptr; });
  for (auto& [number, type] : types) {
    if (!types.contains(type.describes)) type.describes = 0;
    if (!types.contains(type.shares_track_of)) type.shares_track_of = 0;
  }
}

void UsedLabels::drop_unused_values(std::map<uint32_t, model::EventType>& types,
                                    const analysis::Presentation& presentation) const {
  const auto is_slice = [](const auto& entry) { return entry.first != 0 && !entry.second.empty(); };
  for (auto& [number, type] : types) {
    if (type.is_built_in) continue;
    const Use* use = use_of(number);
    const auto is_unused = [&](const auto& entry) {
      return entry.first != 0 && (use == nullptr || !use->values.contains(entry.first));
    };
    const auto first_slice = std::ranges::find_if(type.values, is_slice);
    const int64_t first_value = first_slice != type.values.end() ? first_slice->first : 0;
    std::erase_if(type.values, is_unused);
    std::erase_if(type.sources, is_unused);
    // A type with no label at all would be taken for a counter. This one says no more than none would.
    if (use != nullptr && first_value != 0 && std::ranges::none_of(type.values, is_slice))
      type.values[first_value] = presentation.type_name(number) + " " + std::to_string(first_value);
  }
}

}  // namespace extrae::filter
