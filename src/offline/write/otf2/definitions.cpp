#include "offline/write/otf2/definitions.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <type_traits>
#include <vector>

#include "offline/write/otf2/calls.h"
#include "offline/write/otf2/record.h"

namespace extrae::writers::otf2 {
namespace {

std::vector<uint64_t> numbers_from(uint64_t first, size_t count) {
  std::vector<uint64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

std::string task_name(const model::Task& task, uint32_t rank, bool has_other_applications) {
  std::string name = fmt::format("Task {}", rank);
  if (has_other_applications) name += fmt::format(" of application {}", task.application + 1);
  if (!task.name.empty()) name += ": " + task.name;
  if (task.pid != 0) name += fmt::format(" (pid {})", task.pid);
  return name;
}

// Strings are written just before their first user, so that the names of threads need not be kept.
class GlobalDefinitions {
 public:
  GlobalDefinitions(Archive& archive, const model::Header& header, const References& references,
                    const Communicators& communicators)
      : archive_(archive),
        writer_(archive.definition_writer()),
        header_(header),
        topology_(header.topology),
        references_(references),
        communicators_(communicators) {}

  void write(std::span<const uint64_t> event_counts) {
    define(OTF2_GlobalDefWriter_WriteClockProperties, 1'000'000'000, 0, header_.duration,
           header_.start_wall_ns != 0 ? header_.start_wall_ns : OTF2_UNDEFINED_TIMESTAMP);
    string("");
    for (uint32_t number = 1; number <= references_.texts().count(); ++number)
      string(references_.texts().text(number));
    for (const std::string& text : references_.strings()) string(text);
    write_paradigms();
    write_attribute(kValueAttribute, "Value", "The value of a slice that has no label of its own");
    write_attribute(kTagAttribute, "Tag", "The whole of a tag that does not fit 32 bits");
    write_attribute(kUnmeasuredAttribute, "unmeasured",
                    "1 if an end of the slice was not recorded, 2 if the trace ends first");
    write_keys();
    write_system_tree();
    write_locations(event_counts);
    write_regions();
    write_communicators();
    write_windows();
    write_numbered_groups();
    write_grids();
    write_metrics();
    write_parameters();
  }

 private:
  template <typename... Fields>
  void define(OTF2_ErrorCode (*write_one)(OTF2_GlobalDefWriter*, Fields...),
              std::type_identity_t<Fields>... fields) {
    archive_.check(write_one(writer_, fields...));
  }

  OTF2_StringRef string(std::string text) {
    std::ranges::replace(text, '\0', ' ');
    define(OTF2_GlobalDefWriter_WriteString, string_count_, text.c_str());
    return string_count_++;
  }

  void write_attribute(uint32_t attribute, const std::string& name, const std::string& description,
                       OTF2_Type type = OTF2_TYPE_INT64) {
    const OTF2_StringRef name_string = string(name);
    define(OTF2_GlobalDefWriter_WriteAttribute, attribute, name_string, string(description), type);
  }

  void write_keys() {
    uint32_t number = kUnmeasuredAttribute;
    for (const Type* type : references_.keys()) {
      const auto& key = static_cast<const model::Key&>(*type->known);
      OTF2_Type value_type =
          key.value_type == model::ValueType::kReal || key.decimals > 0 ? OTF2_TYPE_DOUBLE : OTF2_TYPE_INT64;
      if (key.value_type == model::ValueType::kText) value_type = OTF2_TYPE_STRING;
      std::string description = fmt::format("Event type {}", key.id);
      if (key.replaces) description += key.lasts ? ", a key of calls" : ", a key of moments";
      // Our reader tells the program's keys from ours by their descriptions.
      write_attribute(++number,
                      key.identifier.empty() || key.replaces ? key.name_with_unit() : key.identifier,
                      description, value_type);
    }
  }

  // As strings, the one type that every reader takes. Most recur in each node or task.
  template <typename Write>
  void write_properties(Write write_one, uint32_t owner, const model::Properties& properties) {
    const auto shared = [&](const std::string& text) {
      const auto [entry, is_new] = property_strings_.try_emplace(text);
      return is_new ? entry->second = string(text) : entry->second;
    };
    for (const auto& [name, value] : properties) {
      const OTF2_StringRef name_string = shared(name);
      define(write_one, owner, name_string, OTF2_TYPE_STRING, {.stringRef = shared(value)});
    }
  }

  // The root is 0, and the hosts follow.
  void write_system_tree() {
    const OTF2_StringRef machine = string("machine");
    define(OTF2_GlobalDefWriter_WriteSystemTreeNode, 0, machine, machine, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    const OTF2_StringRef node_class = string("node");
    uint32_t number = 0;
    for (const model::Node& node : topology_.nodes) {
      ++number;
      const OTF2_StringRef name = string(node.name.empty() ? fmt::format("Node {}", number) : node.name);
      define(OTF2_GlobalDefWriter_WriteSystemTreeNode, number, name, node_class, 0);
      write_properties(OTF2_GlobalDefWriter_WriteSystemTreeNodeProperty, number, node.properties);
    }
    for (uint32_t index = 0; index < topology_.tasks.size(); ++index) {
      const model::Task& task = topology_.tasks[index];
      const OTF2_StringRef name = string(task_name(task, index - communicators_.first_task(task.application),
                                                   communicators_.application_count() > 1));
      define(OTF2_GlobalDefWriter_WriteLocationGroup, index, name, OTF2_LOCATION_GROUP_TYPE_PROCESS,
             task.node + 1, OTF2_UNDEFINED_LOCATION_GROUP);
      write_properties(OTF2_GlobalDefWriter_WriteLocationGroupProperty, index, task.properties);
    }
  }

  // Virtual threads are CPU threads too, since analysers skip or refuse every other kind.
  void write_locations(std::span<const uint64_t> event_counts) {
    for (uint32_t location = 0; location < event_counts.size(); ++location) {
      const size_t index = location % topology_.threads.size();
      const bool is_thread = index == location;
      if (!is_thread && event_counts[location] == 0) continue;
      const model::Thread& thread = topology_.threads[index];
      const std::string name =
          !thread.name.empty()
              ? thread.name
              : fmt::format("{} {}.{}", thread.is_virtual ? "Virtual thread" : "Thread", thread.task,
                            index - communicators_.first_threads()[thread.task]);
      define(OTF2_GlobalDefWriter_WriteLocation, location, string(is_thread ? name : "Counters of " + name),
             is_thread ? OTF2_LOCATION_TYPE_CPU_THREAD : OTF2_LOCATION_TYPE_METRIC, event_counts[location],
             thread.task);
    }
  }

  void write_regions() {
    const std::vector<std::string> names = references_.region_names();
    for (uint32_t index = 0; index < names.size(); ++index) {
      const Region& region = references_.regions()[index];
      const OTF2_StringRef description =
          string(fmt::format("{} [Event type {}, value {}]", references_.name_of(*region.type),
                             region.type->known->id, region.region.id));
      const OTF2_StringRef name = string(names[index]);
      const OTF2_StringRef label = names[index] == region.label ? name : string(region.label);
      const model::SourceLine* source = region.region.source();
      const OTF2_StringRef file = source != nullptr ? string(source->file) : kEmptyString;
      const uint32_t line = source != nullptr ? source->line : 0;

      define(OTF2_GlobalDefWriter_WriteRegion, index, name, label, description, otf2_role(region.region),
             otf2_paradigm(region.type->category()), OTF2_REGION_FLAG_NONE, file, line, 0);
    }
  }

  OTF2_GroupRef group(OTF2_GroupType type, OTF2_Paradigm paradigm, const std::vector<uint64_t>& members,
                      OTF2_StringRef name = kEmptyString) {
    define(OTF2_GlobalDefWriter_WriteGroup, group_count_, name, type, paradigm, OTF2_GROUP_FLAG_NONE,
           static_cast<uint32_t>(members.size()), members.data());
    return group_count_++;
  }

  void communicator(const std::string& name, OTF2_GroupRef members, OTF2_CommRef parent) {
    define(OTF2_GlobalDefWriter_WriteComm, communicator_count_++, string(name), members, parent,
           OTF2_COMM_FLAG_NONE);
  }

  std::string in_application(const char* name, uint32_t application) const {
    return communicators_.application_count() == 1
               ? name
               : fmt::format("{} of application {}", name, application + 1);
  }

  // MPI's own world may lack some tasks, such as forked children.
  std::string world_name(uint32_t application) const {
    return in_application(partial_worlds_.contains(application) ? "All tasks" : "MPI_COMM_WORLD",
                          application);
  }

  void find_partial_worlds() {
    for (uint32_t index = 0; index < header_.mpi.communicators.size(); ++index) {
      const model::MpiCommunicator& each = header_.mpi.communicators[index];
      if (each.is_world && communicators_.number_of(index) != each.application)
        partial_worlds_.insert(each.application);
    }
  }

  OTF2_GroupRef group_of(const model::MpiCommunicator& each) {
    const auto [entry, is_new] = mpi_groups_.try_emplace({each.group, each.other_group});
    if (!is_new) return entry->second;
    const std::vector<std::vector<uint32_t>>& groups = header_.mpi.groups;
    std::vector<uint64_t> members(groups[each.group].begin(), groups[each.group].end());
    if (each.other_group)
      members.insert(members.end(), groups[*each.other_group].begin(), groups[*each.other_group].end());
    return entry->second = group(OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, members);
  }

  void mpi_communicator(uint32_t index, const std::string& suffix) {
    const model::MpiCommunicator& each = header_.mpi.communicators[index];
    if (each.is_world) {
      communicator(in_application("MPI_COMM_WORLD", each.application) + suffix, group_of(each),
                   OTF2_UNDEFINED_COMM);
      return;
    }
    communicator(fmt::format("{} {}{}", each.other_group ? "Intercommunicator" : "Communicator",
                             communicators_.number_of(index), suffix),
                 group_of(each), each.application);
  }

  // A recording's list in the topology is only Paraver's summary of these.
  void write_listed_communicators() {
    for (uint32_t index = 0; index < header_.mpi.communicators.size(); ++index) {
      if (communicators_.number_of(index) >= communicators_.application_count()) mpi_communicator(index, "");
    }
    if (!header_.mpi.communicators.empty()) return;
    for (const model::Communicator& given : topology_.communicators) {
      std::vector<uint64_t> members(given.tasks.begin(), given.tasks.end());
      for (uint64_t& member : members) member += communicators_.first_task(given.application);
      communicator(fmt::format("Communicator {}", given.id),
                   group(OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, members), given.application);
    }
  }

  // A paradigm has one list of locations, and its groups hold indexes into that.
  void write_communicators() {
    find_partial_worlds();
    group(OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI, communicators_.first_threads());
    std::vector<OTF2_GroupRef> worlds;
    for (uint32_t application = 0; application < communicators_.application_count(); ++application) {
      const uint32_t first = communicators_.first_task(application);
      worlds.push_back(group(OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
                             numbers_from(first, communicators_.first_task(application + 1) - first)));
      communicator(world_name(application), worlds.back(), OTF2_UNDEFINED_COMM);
    }
    write_listed_communicators();
    std::optional<OTF2_GroupRef> all_threads;
    for (const auto& [application, copy, original] : communicators_.extras()) {
      const std::string suffix = copy == 0 ? "" : fmt::format(", copy {}", copy);
      if (original != model::kNoCommunicator) {
        mpi_communicator(original, suffix);
        continue;
      }
      if (application != Communicators::kAllThreads && application != Communicators::kFlows) {
        communicator(world_name(application) + suffix, worlds[application], application);
        continue;
      }
      if (!all_threads) all_threads = group_all_threads();
      communicator((application == Communicators::kFlows ? "Flows" : "All threads") + suffix, *all_threads,
                   OTF2_UNDEFINED_COMM);
    }
  }

  // MPI's is always there, since every message goes through one of its communicators.
  void write_paradigms() {
    std::set<model::Paradigm> paradigms{model::Paradigm::kMpi};
    for (const Region& region : references_.regions()) paradigms.insert(region.type->category().paradigm);
    for (const auto& [window, index] : communicators_.windows())
      paradigms.insert(static_cast<model::Paradigm>(window.paradigm));
    for (const model::Paradigm paradigm : paradigms) {
      if (!is_communication(paradigm)) continue;
      define(OTF2_GlobalDefWriter_WriteParadigm, otf2_paradigm(paradigm),
             string(communication_name(paradigm)), OTF2_PARADIGM_CLASS_PROCESS);
    }
  }

  // A window has the paradigm of its communicator's group. Returns the name of the copy.
  std::string copy_communicator(uint32_t index, model::Paradigm paradigm) {
    const model::MpiCommunicator& each = header_.mpi.communicators[index];
    if (located_paradigms_.insert(paradigm).second)
      group(OTF2_GROUP_TYPE_COMM_LOCATIONS, otf2_paradigm(paradigm), communicators_.first_threads());
    const std::vector<uint32_t>& tasks = header_.mpi.groups[each.group];
    std::string name = each.is_world ? fmt::format("{} world", communication_name(paradigm))
                                     : fmt::format("{} group {}", communication_name(paradigm), index);
    name = in_application(name.c_str(), each.application);
    communicator(name,
                 group(OTF2_GROUP_TYPE_COMM_GROUP, otf2_paradigm(paradigm), {tasks.begin(), tasks.end()}),
                 OTF2_UNDEFINED_COMM);
    return name;
  }

  void write_windows() {
    for (const auto& [window, index] : communicators_.windows()) {
      const auto paradigm = static_cast<model::Paradigm>(window.paradigm);
      const bool is_mpi = paradigm == model::Paradigm::kMpi;
      const OTF2_CommRef owner = is_mpi ? window.communicator : communicator_count_;
      const std::string name =
          is_mpi ? fmt::format("Window {}", index + 1) : copy_communicator(window.communicator, paradigm);
      define(OTF2_GlobalDefWriter_WriteRmaWin, index, string(name), owner, OTF2_RMA_WIN_FLAG_NONE);
    }
  }

  // The attribute "communicator" of a call has one of these numbers. An intercommunicator has both its sides.
  void write_numbered_groups() {
    const auto is_group = [](const Type* key) {
      return static_cast<const model::Key*>(key->known)->meaning == model::Key::Meaning::kGroup;
    };
    if (std::ranges::none_of(references_.keys(), is_group)) return;
    std::map<std::pair<uint32_t, int64_t>, std::vector<uint64_t>> groups;
    for (const model::Communicator& listed : topology_.communicators) {
      std::vector<uint64_t>& members = groups[{listed.application, listed.id}] = {};
      for (const uint32_t task : listed.tasks)
        members.push_back(
            communicators_.first_threads()[communicators_.first_task(listed.application) + task]);
    }
    for (const model::Intercommunicator& link : topology_.intercommunicators) {
      std::vector<uint64_t> members = groups[{link.application, link.communicators[0]}];
      std::ranges::copy(groups[{link.application, link.communicators[1]}], std::back_inserter(members));
      groups.try_emplace({link.application, link.id}, std::move(members));
    }
    for (const auto& [key, members] : groups) {
      if (!members.empty())
        group(OTF2_GROUP_TYPE_LOCATIONS, OTF2_PARADIGM_NONE, members,
              string(fmt::format("Communicator {}", key.second)));
    }
  }

  void write_grids() {
    OTF2_CartTopologyRef number = 0;
    for (uint32_t index = 0; index < header_.mpi.communicators.size(); ++index) {
      const model::MpiCommunicator& each = header_.mpi.communicators[index];
      if (each.grid && !each.grid->sizes.empty() && !each.other_group)
        write_grid(number++, communicators_.number_of(index), *each.grid, header_.mpi.groups[each.group]);
    }
  }

  void write_grid(OTF2_CartTopologyRef topology, OTF2_CommRef owner, const model::Grid& grid,
                  const std::vector<uint32_t>& tasks) {
    std::vector<OTF2_CartDimensionRef> dimensions;
    for (size_t axis = 0; axis < grid.sizes.size(); ++axis) {
      dimensions.push_back(dimension_count_++);
      define(OTF2_GlobalDefWriter_WriteCartDimension, dimensions.back(),
             string(fmt::format("Dimension {}", axis)), grid.sizes[axis],
             grid.periods[axis] != 0 ? OTF2_CART_PERIODIC_TRUE : OTF2_CART_PERIODIC_FALSE);
    }
    const auto dimension_total = static_cast<uint8_t>(dimensions.size());
    define(OTF2_GlobalDefWriter_WriteCartTopology, topology, string(fmt::format("Grid {}", topology + 1)),
           owner, dimension_total, dimensions.data());
    for (uint32_t rank = 0; rank < tasks.size(); ++rank) {
      const auto place = grid.coordinates.find(tasks[rank]);
      if (place == grid.coordinates.end()) continue;
      define(OTF2_GlobalDefWriter_WriteCartCoordinate, topology, rank, dimension_total, place->second.data());
    }
  }

  OTF2_GroupRef group_all_threads() {
    const std::vector<uint64_t> threads = numbers_from(0, topology_.threads.size());
    group(OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_USER, threads);
    return group(OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_USER, threads);
  }

  // A class for each member, since any of them may be recorded alone.
  void write_metrics() {
    for (uint32_t index = 0; index < references_.metrics().size(); ++index) {
      const Type& type = *references_.metrics()[index];
      const OTF2_StringRef name = string(references_.name_of(type));
      const auto& metric = static_cast<const model::Metric&>(*type.known);
      const OTF2_StringRef unit = metric.unit.empty() ? kEmptyString : string(metric.unit);
      define(OTF2_GlobalDefWriter_WriteMetricMember, index, name,
             string(fmt::format("Event type {}", metric.id)), OTF2_METRIC_TYPE_USER,
             metric.is_increase ? OTF2_METRIC_ACCUMULATED_LAST : OTF2_METRIC_ABSOLUTE_POINT,
             metric.value_type == model::ValueType::kReal ? OTF2_TYPE_DOUBLE : OTF2_TYPE_INT64,
             OTF2_BASE_DECIMAL, -int64_t{metric.decimals}, unit);
    }
    for (uint32_t index = 0; index < references_.metrics().size(); ++index) {
      define(OTF2_GlobalDefWriter_WriteMetricClass, index, 1, &index, OTF2_METRIC_ASYNCHRONOUS,
             OTF2_RECORDER_KIND_ABSTRACT);
    }
  }

  // A parameter has no description, so an attribute that shares its name and has no uses gives one.
  void write_parameters() {
    uint32_t number = kStateParameter;
    const auto parameter = [&](const std::string& text) {
      const OTF2_StringRef name = string(text);
      define(OTF2_GlobalDefWriter_WriteParameter, number++, name, OTF2_PARAMETER_TYPE_STRING);
      return name;
    };
    parameter(References::kStateParameterName);
    auto attribute = static_cast<uint32_t>(kUnmeasuredAttribute + references_.keys().size());
    for (const Type* type : references_.parameters()) {
      const OTF2_StringRef name = parameter(references_.name_of(*type));
      const std::string description = fmt::format("Event type {}, whose parameter has {}", type->known->id,
                                                  type->category().has_instants ? "instants" : "slices");
      define(OTF2_GlobalDefWriter_WriteAttribute, ++attribute, name, string(description), OTF2_TYPE_STRING);
    }
  }

  Archive& archive_;
  OTF2_GlobalDefWriter* writer_;
  const model::Header& header_;
  const model::Topology& topology_;
  const References& references_;
  const Communicators& communicators_;
  OTF2_StringRef string_count_ = 0;
  OTF2_GroupRef group_count_ = 0;
  OTF2_CommRef communicator_count_ = 0;
  OTF2_CartDimensionRef dimension_count_ = 0;
  std::map<std::pair<uint32_t, std::optional<uint32_t>>, OTF2_GroupRef> mpi_groups_;
  std::map<std::string, OTF2_StringRef> property_strings_;
  std::set<model::Paradigm> located_paradigms_;
  std::set<uint32_t> partial_worlds_;  // their applications
};

}  // namespace

uint64_t largest_definition(const model::Header& header, const References& references) {
  constexpr size_t kBytesPerMember = 10;
  constexpr size_t kRoomForOtherFields = 1024;
  const model::Topology& topology = header.topology;
  size_t largest = topology.threads.size() * kBytesPerMember;
  const auto allow = [&](size_t size) { largest = std::max(largest, size); };
  for (const auto& [id, type] : references.types())
    allow(2 * type.known->name.size() + type.known->unit.size());
  allow(references.texts().longest());
  for (const std::string& text : references.strings()) allow(text.size());
  for (const Region& region : references.regions()) {
    allow(region.type->known->name.size() + region.label.size());
    if (const model::SourceLine* source = region.region.source()) allow(source->file.size());
  }
  for (const model::Node& node : topology.nodes) allow(node.name.size());
  for (const model::Task& task : topology.tasks) allow(task.name.size());
  for (const model::Thread& thread : topology.threads) allow(thread.name.size());
  return largest + kRoomForOtherFields;
}

void write_definitions(Archive& archive, const model::Header& header, const References& references,
                       const Communicators& communicators, std::span<const uint64_t> event_counts) {
  GlobalDefinitions(archive, header, references, communicators).write(event_counts);
}

}  // namespace extrae::writers::otf2
