#include "offline/read/raw/definitions/properties.h"

#include "offline/io/text.h"
#include "shared/format/payloads.h"

namespace extrae::raw {

bool take_property(std::string_view key, std::string_view value, Source& source) {
  const auto take = [&](std::string_view owner, model::Properties& properties) {
    if (!key.starts_with(owner)) return false;
    properties[io::as_one_line(key.substr(owner.size()))] = io::as_one_line(value);
    return true;
  };
  return take(format::kNodeProperty, source.node_properties) ||
         take(format::kTaskProperty, source.task_properties);
}

void add_properties(const Source& source, model::Task& task, model::Node& node) {
  node.properties.insert(source.node_properties.begin(), source.node_properties.end());
  task.properties = source.task_properties;
  task.properties["clock"] = name_of(source.index.file.tick_source);
}

}  // namespace extrae::raw
