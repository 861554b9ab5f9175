#include "offline/read/otf2/definitions.h"

#include "offline/io/text.h"

namespace extrae::readers::otf2 {
namespace {

// The library's callback for a lambda that takes the definitions and then the record's fields.
template <typename Handler>
auto on_definition(Handler /*handler*/) {
  return [](void* owner, auto... fields) -> OTF2_CallbackCode {
    return Archive::guard([&] { Handler{}(*static_cast<Definitions*>(owner), fields...); });
  };
}

void add_property(Definitions::Place& place, uint32_t name, OTF2_Type type, OTF2_AttributeValue value) {
  if (type == OTF2_TYPE_STRING) place.properties[name] = value.stringRef;
}

}  // namespace

Definitions::Definitions(Archive& archive) {
  const std::unique_ptr<OTF2_GlobalDefReaderCallbacks, decltype(&OTF2_GlobalDefReaderCallbacks_Delete)>
      callbacks(OTF2_GlobalDefReaderCallbacks_New(), OTF2_GlobalDefReaderCallbacks_Delete);
#define EXTRAE_ON(Record, ...) \
  OTF2_GlobalDefReaderCallbacks_Set##Record##Callback(callbacks.get(), on_definition(__VA_ARGS__))
  EXTRAE_ON(ClockProperties, [](auto& all, auto resolution, auto offset, auto length, auto wall_ns) {
    all.ticks_per_second = resolution;
    all.first_tick = offset;
    all.ticks = length;
    all.start_wall_ns = wall_ns != OTF2_UNDEFINED_TIMESTAMP ? wall_ns : 0;
  });
  EXTRAE_ON(String, [](auto& all, auto id, auto text) { all.strings[id] = io::as_utf8(text); });
  EXTRAE_ON(SystemTreeNode, [](auto& all, auto id, auto name, auto...) { all.nodes[id].name = name; });
  EXTRAE_ON(SystemTreeNodeProperty,
            [](auto& all, auto id, auto... rest) { add_property(all.nodes[id], rest...); });
  EXTRAE_ON(LocationGroup, [](auto& all, auto id, auto name, auto, auto node, auto parent) {
    all.processes[id] = {name, node, parent};
  });
  EXTRAE_ON(LocationGroupProperty,
            [](auto& all, auto id, auto... rest) { add_property(all.processes[id], rest...); });
  EXTRAE_ON(Location, [](auto& all, auto id, auto... fields) { all.locations[id] = {fields...}; });
  EXTRAE_ON(Region, [](auto& all, auto id, auto name, auto canonical, auto description, auto role,
                       auto paradigm, auto, auto file, auto line, auto) {
    all.regions[id] = {name, canonical, description, role, paradigm, file, line};
  });
  EXTRAE_ON(Attribute, [](auto& all, auto id, auto name, auto description, auto) {
    all.attributes[id] = {name, description};
  });
  EXTRAE_ON(Parameter, [](auto& all, auto id, auto name, auto) { all.parameters[id] = name; });
  EXTRAE_ON(MetricMember, [](auto& all, auto id, auto... fields) { all.members[id] = {fields...}; });
  EXTRAE_ON(MetricClass, [](auto& all, auto id, auto count, auto list, auto...) {
    all.metric_classes[id].assign(list, list + count);
  });
  EXTRAE_ON(MetricInstance, [](auto& all, auto id, auto... fields) { all.instances[id] = {fields...}; });
  EXTRAE_ON(Group,
            [](auto& all, auto id, auto name, auto type, auto paradigm, auto flags, auto count, auto list) {
              all.groups[id] = {name, type, paradigm, flags, {list, list + count}};
              if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS)
                all.ranked_locations.try_emplace(paradigm, list, list + count);
            });
  EXTRAE_ON(Comm, [](auto& all, auto id, auto name, auto group, auto...) {
    all.communicators[id] = {name, group, {}};
  });
  EXTRAE_ON(InterComm, [](auto& all, auto id, auto name, auto one, auto other, auto...) {
    all.communicators[id] = {name, one, other};
  });
  EXTRAE_ON(RmaWin,
            [](auto& all, auto id, auto, auto communicator, auto) { all.windows[id] = communicator; });
  EXTRAE_ON(CartDimension,
            [](auto& all, auto id, auto, auto size, auto wraps) { all.dimensions[id] = {size, wraps}; });
  EXTRAE_ON(CartTopology, [](auto& all, auto id, auto, auto communicator, auto count, auto list) {
    all.grids[id].communicator = communicator;
    all.grids[id].dimensions.assign(list, list + count);
  });
  EXTRAE_ON(CartCoordinate, [](auto& all, auto id, auto rank, auto count, auto list) {
    all.grids[id].coordinates[rank].assign(list, list + count);
  });
  EXTRAE_ON(SourceCodeLocation,
            [](auto& all, auto id, auto file, auto line) { all.lines[id] = {file, line}; });
  EXTRAE_ON(CallingContext,
            [](auto& all, auto id, auto region, auto, auto parent) { all.contexts[id] = {region, parent}; });
#undef EXTRAE_ON
  archive.read_definitions(callbacks.get(), this);
  creator = archive.creator();
  if (ticks_per_second == 0) throw io::Error(archive.anchor().string() + " does not define its clock");
  if (locations.empty()) throw io::Error(archive.anchor().string() + " defines no location");
}

const std::string& Definitions::text(uint32_t string) const {
  static const std::string none;
  const std::string* found = entry_of(strings, string);
  return found != nullptr ? *found : none;
}

}  // namespace extrae::readers::otf2
