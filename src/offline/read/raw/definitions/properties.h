// What each process says about its node and its place on it, from its raw file to the topology.
#pragma once

#include <string_view>

#include "offline/classic/trace.h"
#include "offline/read/raw/source.h"

namespace extrae::raw {

// False if the key is about neither the node nor the task.
bool take_property(std::string_view key, std::string_view value, Source& source);

// Of the tasks on one node, the first that knows a fact gives it.
void add_properties(const Source& source, model::Task& task, model::Node& node);

}  // namespace extrae::raw
