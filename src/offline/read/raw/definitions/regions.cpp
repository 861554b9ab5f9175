#include "offline/read/raw/definitions/regions.h"

#include <fmt/format.h>

#include "offline/io/text.h"
#include "shared/format/catalogue.h"
#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"

namespace extrae::raw {
namespace {

// Paraver has no place for it but labels, so those of a type without events are a table of the regions'
// lines.
void add_source(model::Event event, const model::SourceLine& source, Labels& labels) {
  constexpr uint32_t kSourceType = format::kRegionType + format::kLineTypeOffset;
  const bool is_first = labels.type(event.type).sources.try_emplace(event.value, source).second;
  if (!is_first || event.type != format::kRegionType) return;
  labels.name_type(kSourceType, "Region line");
  labels.name_value(kSourceType, event.value, fmt::format("{}:{}", source.file, source.line));
}

}  // namespace

const Regions::Meaning& Regions::define(const Source& source, const format::Region& region,
                                        std::string_view name, std::string_view file, Labels& labels,
                                        TypeSet& stacked_types) {
  model::Event event{region.type, region.value};
  if (region.type == 0 || region.value == 0) {
    event = {format::kRegionType,
             values_.try_emplace(std::string(name), std::ssize(values_) + 1).first->second};
    labels.name_type(event.type, "Region");
    labels.name_value(event.type, 0, "End");
    labels.type(event.type).has_literal_labels = true;
  }
  labels.name_value(event.type, event.value, name);
  if (!file.empty()) add_source(event, {io::as_utf8(file), region.line}, labels);
  stacked_types.insert(event.type);
  has_calls_ = has_calls_ || region.role != 0 || model::is_call_type(event.type);
  const std::array<uint64_t, 4> fields{source.task, region.line, event.type,
                                       static_cast<uint64_t>(event.value)};
  const auto [id, is_new] = ids_.try_emplace(format::hash(file, format::hash(format::bytes_of(fields))),
                                             static_cast<uint32_t>(events_.size()));
  if (is_new) events_.push_back(event);
  return meanings_.try_emplace(key(source, region.region), Meaning{event, region.role, id->second})
      .first->second;
}

}  // namespace extrae::raw
