// An archive's global definitions as it has them. A name is the id of a string, and any id may name nothing.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "offline/read/otf2/archive.h"

namespace extrae::readers::otf2 {

// Null if it is not there.
template <typename Map>
auto* entry_of(Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found != map.end() ? &found->second : nullptr;
}

struct Definitions {
  // A node of the system tree, or a location group.
  struct Place {
    uint32_t name = OTF2_UNDEFINED_STRING;
    uint32_t node = OTF2_UNDEFINED_SYSTEM_TREE_NODE;
    uint32_t creator = OTF2_UNDEFINED_LOCATION_GROUP;
    std::map<uint32_t, uint32_t> properties{};
  };
  struct Location {
    uint32_t name;
    OTF2_LocationType type;
    uint64_t events;
    uint32_t process;
  };
  struct Region {
    uint32_t name, canonical_name, description;
    OTF2_RegionRole role;
    OTF2_Paradigm paradigm;
    uint32_t file, line;
  };
  struct Attribute {
    uint32_t name, description;
  };
  struct Member {
    uint32_t name, description;
    OTF2_MetricType type;
    OTF2_MetricMode mode;
    OTF2_Type value_type;
    OTF2_Base base;
    int64_t exponent;
    uint32_t unit;
  };
  struct Instance {
    uint32_t metric_class;
    uint64_t recorder;
    OTF2_MetricScope scope_type;
    uint64_t scope;
  };
  struct Group {
    uint32_t name;
    OTF2_GroupType type;
    OTF2_Paradigm paradigm;
    OTF2_GroupFlag flags;
    std::vector<uint64_t> members;
  };
  struct Communicator {
    uint32_t name, group;
    std::optional<uint32_t> other_group;
  };
  struct Grid {
    uint32_t communicator = OTF2_UNDEFINED_COMM;
    std::vector<uint32_t> dimensions;
    std::map<uint32_t, std::vector<uint32_t>> coordinates;  // by rank
  };
  using Pair = std::pair<uint32_t, uint32_t>;

  explicit Definitions(Archive& archive);

  // Empty if it is not defined.
  const std::string& text(uint32_t string) const;
  bool is_ours() const { return creator == Creator::kExtrae; }

  Creator creator = Creator::kOther;
  uint64_t ticks_per_second = 0;
  uint64_t first_tick = 0;
  uint64_t ticks = 0;
  uint64_t start_wall_ns = 0;
  std::unordered_map<uint32_t, std::string> strings;
  std::map<uint32_t, Place> nodes, processes;
  std::map<uint64_t, Location> locations;
  std::unordered_map<uint32_t, Region> regions;
  std::map<uint32_t, Attribute> attributes;
  std::map<uint32_t, uint32_t> parameters;  // their names
  std::map<uint32_t, Member> members;
  std::map<uint32_t, std::vector<uint32_t>> metric_classes;
  std::map<uint32_t, Instance> instances;
  std::map<uint32_t, Group> groups;
  // What the members of each paradigm's groups are indexes into. EZTrace gives its id to another group too.
  std::map<OTF2_Paradigm, std::vector<uint64_t>> ranked_locations;
  std::map<uint32_t, Communicator> communicators;
  std::map<uint32_t, uint32_t> windows;  // their communicators
  std::map<uint32_t, Grid> grids;
  std::map<uint32_t, Pair> dimensions;          // size, and whether it wraps round
  std::unordered_map<uint32_t, Pair> lines;     // file and line
  std::unordered_map<uint32_t, Pair> contexts;  // region and parent
};

}  // namespace extrae::readers::otf2
