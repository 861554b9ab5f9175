#include "merge/regions.h"

#include "format/catalogue.h"

namespace extrae::merge {

const model::Event& Regions::define(uint32_t task, const format::Region& region, std::string_view name,
                                    Labels& labels, TypeSet& stacked_types) {
  model::Event event{region.type, region.value};
  if (region.type == 0 || region.value == 0) {
    event = {format::kRegionType,
             values_.try_emplace(std::string(name), std::ssize(values_) + 1).first->second};
    labels.name_type(event.type, "Region");
    labels.name_value(event.type, 0, "End");
  }
  labels.name_value(event.type, event.value, name);
  stacked_types.insert(event.type);
  return events_.try_emplace({task, region.region}, event).first->second;
}

}  // namespace extrae::merge
