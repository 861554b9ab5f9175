#include "offline/read/raw/definitions/regions.h"

#include "offline/classic/reserved.h"
#include "offline/io/text.h"
#include "shared/format/catalogue.h"
#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"

namespace extrae::raw {
const Regions::Meaning& Regions::define(const Source& source, const format::Region& region,
                                        std::string_view name, std::string_view file, Labels& labels,
                                        TypeSet& stacked_types) {
  classic::Event event{region.type, region.value};
  if (region.type == 0 || region.value == 0) {
    event = {format::kRegionType,
             values_.try_emplace(std::string(name), std::ssize(values_) + 1).first->second};
    labels.name_type(event.type, "Region");
    labels.name_value(event.type, 0, "End");
    labels.type(event.type).has_literal_labels = true;
  }
  if (event.type == format::kSpanWorkType) {
    const auto span_region = static_cast<uint32_t>(region.value);
    const Meaning* span = find(source, span_region);
    const auto named =
        values_
            .try_emplace(span != nullptr ? labels.type(span->event.type).values[span->event.value]
                                         : "Region " + std::to_string(span_region),
                         std::ssize(values_) + 1)
            .first;
    name = named->first;
    event.value = named->second;
    labels.name_type(event.type, "Work for span");
    labels.name_value(event.type, 0, "End");
    labels.type(event.type).has_literal_labels = true;
  }
  labels.name_value(event.type, event.value, name);
  if (!file.empty()) labels.type(event.type).sources.try_emplace(event.value, io::as_utf8(file), region.line);
  stacked_types.insert(event.type);
  const model::Paradigm paradigm = classic::paradigm_of(event.type);
  has_calls_ = has_calls_ || region.role != 0 || is_communication(paradigm);
  const std::array<uint64_t, 4> fields{source.task, region.line, event.type,
                                       static_cast<uint64_t>(event.value)};
  const auto [id, is_new] = ids_.try_emplace(format::hash(file, format::hash(format::bytes_of(fields))),
                                             static_cast<uint32_t>(events_.size()));
  if (is_new) events_.push_back(event);
  return meanings_
      .try_emplace(key(source, region.region),
                   Meaning{event, region.role, id->second, paradigm, classic::role_of(event).action})
      .first->second;
}

}  // namespace extrae::raw
