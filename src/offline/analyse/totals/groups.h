// The communicators that events name, as tasks of the topology.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "offline/model/trace.h"

namespace extrae::report {

struct Group {
  std::vector<uint32_t> tasks;  // in order of rank; both sides of an intercommunicator
  uint64_t size = 0;            // with the members that the trace lacks
};

class Groups {
 public:
  explicit Groups(const model::Topology& topology);

  // With no id, or one that names nothing, it is all the tasks of that one's application.
  const Group& of(uint32_t task, std::optional<int64_t> id) const;

 private:
  const model::Topology& topology_;
  std::map<uint32_t, Group> applications_;
  std::map<std::pair<uint32_t, int64_t>, Group> listed_;  // by application and id
};

}  // namespace extrae::report
