// The node's sockets, NUMA nodes and caches, from hwloc.
#include <dlfcn.h>
#include <hwloc.h>

#include <array>
#include <map>
#include <memory>
#include <span>

#include "shared/platform/library_function.h"
#include "shared/platform/node_facts.h"
#include "tools/extrae/info/info.h"

namespace extrae::info {
namespace {

using report::Unit;

struct Hwloc {
  decltype(&hwloc_topology_init) init;
  decltype(&hwloc_topology_set_flags) set_flags;
  decltype(&hwloc_topology_load) load;
  decltype(&hwloc_topology_destroy) destroy;
  decltype(&hwloc_get_type_depth) depth_of;
  decltype(&hwloc_get_obj_by_depth) object_at;
  decltype(&hwloc_bitmap_list_snprintf) print_list;
};

bool open_hwloc(Hwloc& hwloc) {
  void* library = dlopen("libhwloc.so.15", RTLD_NOW);  // every release of hwloc 2
  if (library == nullptr) library = dlopen(EXTRAE_HWLOC_LIBRARY, RTLD_NOW);
  const auto find = [library](const char* name, auto& function) {
    return platform::find_in(library, name, function);
  };
  return library != nullptr && find("hwloc_topology_init", hwloc.init) &&
         find("hwloc_topology_set_flags", hwloc.set_flags) && find("hwloc_topology_load", hwloc.load) &&
         find("hwloc_topology_destroy", hwloc.destroy) && find("hwloc_get_type_depth", hwloc.depth_of) &&
         find("hwloc_get_obj_by_depth", hwloc.object_at) &&
         find("hwloc_bitmap_list_snprintf", hwloc.print_list);
}

std::string threads_of(const Hwloc& hwloc, const hwloc_obj& object) {
  std::array<char, platform::kLongestCpuList> text{};
  hwloc.print_list(text.data(), text.size(), object.cpuset);
  return text.data();
}

report::Cell model_of(const hwloc_obj& socket) {
  for (const hwloc_info_s& fact : std::span(socket.infos, socket.infos_count)) {
    if (std::string_view(fact.name) == "CPUModel") return fact.value;
  }
  return {};
}

void add_parts(const Hwloc& hwloc, hwloc_topology_t topology, report::Table& table) {
  const auto first = [&](hwloc_obj_type_t type) {
    return hwloc.object_at(topology, hwloc.depth_of(topology, type), 0);
  };
  constexpr uint64_t kOne = 1;
  for (const hwloc_obj* socket = first(HWLOC_OBJ_PACKAGE); socket != nullptr; socket = socket->next_cousin) {
    table.rows.push_back({"socket " + std::to_string(socket->logical_index),
                          kOne,
                          {},
                          threads_of(hwloc, *socket),
                          model_of(*socket)});
  }
  for (const hwloc_obj* node = first(HWLOC_OBJ_NUMANODE); node != nullptr; node = node->next_cousin) {
    table.rows.push_back({"NUMA node " + std::to_string(node->os_index),
                          kOne,
                          node->attr->numanode.local_memory,
                          threads_of(hwloc, *node),
                          {}});
  }
  for (const hwloc_obj_type_t type :
       {HWLOC_OBJ_L4CACHE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L1CACHE}) {
    std::map<uint64_t, uint64_t> count_by_size;
    for (const hwloc_obj* cache = first(type); cache != nullptr; cache = cache->next_cousin)
      ++count_by_size[cache->attr->cache.size];
    for (const auto& [size, count] : count_by_size)
      table.rows.push_back(
          {"L" + std::to_string(first(type)->attr->cache.depth) + " cache", count, size, {}, {}});
  }
}

}  // namespace

report::Table hardware_table() {
  report::Table table{
      .name = "hardware",
      .title = "Hardware",
      .columns = {
          {"part"}, {"count", Unit::kCount}, {"size_bytes", Unit::kBytes}, {"hardware_threads"}, {"model"}}};
  Hwloc hwloc{};
  hwloc_topology_t topology = nullptr;
  if (!open_hwloc(hwloc) || hwloc.init(&topology) != 0) {
    table.notes.emplace_back("No detail: cannot load libhwloc.so.15 (Debian: libhwloc15).");
    return table;
  }
  const std::unique_ptr<hwloc_topology, decltype(hwloc.destroy)> owner(topology, hwloc.destroy);
  // The whole node, also where a batch system has given the job only part of it.
  hwloc.set_flags(topology, HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM);
  if (hwloc.load(topology) == 0) {
    add_parts(hwloc, topology, table);
  } else {
    table.notes.emplace_back("No detail: hwloc cannot read this machine.");
  }
  return table;
}

}  // namespace extrae::info
