#include "offline/read/otf2/mapping.h"

#include <fmt/format.h>

#include <variant>

#include "offline/classic/reserved.h"
#include "offline/io/escapes.h"
#include "offline/read/otf2/tau.h"

namespace extrae::readers::otf2 {
namespace {

using classic::Shape;
using model::Action;
using model::ValueType;

// After the last `words` in the text, or 0.
int64_t number_after(const std::string& text, std::string_view words) {
  const size_t place = text.rfind(words);
  return place != std::string::npos ? std::strtoll(text.c_str() + place + words.size(), nullptr, 10) : 0;
}

uint32_t own_type(const Definitions& definitions, uint32_t description) {
  return definitions.is_ours()
             ? static_cast<uint32_t>(number_after(definitions.text(description), "Event type "))
             : 0;
}

// We tell types of one name apart by their numbers.
std::string without_number(std::string name, uint32_t type) {
  if (const std::string number = fmt::format(" ({})", type); type != 0 && name.ends_with(number))
    name.resize(name.size() - number.size());
  return name;
}

std::pair<Action, std::optional<uint32_t>> action_and_state(const Definitions::Region& region) {
  constexpr uint32_t kSynchronization = 5;
  const bool is_openmp = region.paradigm == OTF2_PARADIGM_OPENMP;
  switch (region.role) {
    case OTF2_REGION_ROLE_PARALLEL: return {Action::kParallelWork, model::kRunningState};
    case OTF2_REGION_ROLE_TASK:
    case OTF2_REGION_ROLE_TASK_UNTIED: return {Action::kTask, model::kRunningState};
    case OTF2_REGION_ROLE_BARRIER:
    case OTF2_REGION_ROLE_IMPLICIT_BARRIER:
      return {is_openmp ? Action::kTeamBarrier : Action::kNone, kSynchronization};
    case OTF2_REGION_ROLE_TASK_WAIT: return {Action::kTaskWait, kSynchronization};
    case OTF2_REGION_ROLE_THREAD_CREATE: return {Action::kCreateThread, {}};
    case OTF2_REGION_ROLE_THREAD_WAIT:
    case OTF2_REGION_ROLE_CRITICAL:
    case OTF2_REGION_ROLE_ORDERED: return {Action::kNone, kSynchronization};
    case OTF2_REGION_ROLE_CRITICAL_SBLOCK:
    case OTF2_REGION_ROLE_ORDERED_SBLOCK: return {Action::kNone, model::kRunningState};
    case OTF2_REGION_ROLE_FILE_IO:
    case OTF2_REGION_ROLE_FILE_IO_METADATA: return {Action::kNone, format::kIoState};
    default: return {};
  }
}

// In the order of ValueType, and then nothing.
std::variant<int64_t, double, std::string, std::monostate> decode(const Definitions& all, Value value) {
  const OTF2_AttributeValue bits = value.bits;
  switch (value.type) {
    case OTF2_TYPE_UINT8: return int64_t{bits.uint8};
    case OTF2_TYPE_UINT16: return int64_t{bits.uint16};
    case OTF2_TYPE_UINT32: return int64_t{bits.uint32};
    case OTF2_TYPE_INT8: return int64_t{bits.int8};
    case OTF2_TYPE_INT16: return int64_t{bits.int16};
    case OTF2_TYPE_INT32: return int64_t{bits.int32};
    case OTF2_TYPE_UINT64:
    case OTF2_TYPE_INT64: return bits.int64;
    case OTF2_TYPE_FLOAT: return double{bits.float32};
    case OTF2_TYPE_DOUBLE: return bits.float64;
    case OTF2_TYPE_STRING: return all.text(bits.stringRef);
    case OTF2_TYPE_REGION:
      if (const auto* region = entry_of(all.regions, bits.regionRef)) return all.text(region->name);
      break;
    case OTF2_TYPE_SOURCE_CODE_LOCATION:
      if (const auto* line = entry_of(all.lines, bits.sourceCodeLocationRef))
        return fmt::format("{}:{}", all.text(line->first), line->second);
      break;
    default: break;
  }
  return std::monostate();
}

}  // namespace

Mapping::Mapping(const Definitions& definitions, model::Header& header, classic::ImportedTypes& types)
    : definitions_(definitions), header_(header), types_(types) {
  header.states = model::standard_states();
  for (const auto& [number, state] : header.states) states_[state.name] = number;
  states_["Queued"] = model::kQueuedState;
  for (const auto& [id, instance] : definitions.instances)
    ++instance_counts_[{instance.metric_class, instance.recorder}];

  // A parameter has no description, so we write an attribute that shares its name.
  std::map<uint32_t, uint32_t> descriptions;
  for (const auto& [id, attribute] : definitions.attributes)
    descriptions[attribute.name] = attribute.description;
  for (const auto& [id, name] : definitions.parameters) {
    const uint32_t type = descriptions.contains(name) ? own_type(definitions, descriptions[name]) : 0;
    if (type == 0) continue;
    const bool has_instants = definitions.text(descriptions[name]).ends_with("instants");
    types.add({.name = without_number(definitions.text(name), type),
               .values = {},
               .shape = has_instants ? Shape::kInstant : Shape::kNested},
              type);
    own_parameters_[id] = {type, has_instants};
  }
  // A type may have attributes too, whose texts must not take the values of its regions.
  if (!definitions.is_ours()) return;
  for (const auto& [id, known] : std::map(definitions.regions.begin(), definitions.regions.end())) region(id);
}

const Mapping::Region& Mapping::region(uint32_t id) {
  const Region* known = entry_of(regions_, id);
  return known != nullptr ? *known : regions_[id] = add_region(id);
}

Mapping::Region Mapping::add_region(uint32_t id) {
  const Definitions::Region* known = entry_of(definitions_.regions, id);
  if (known == nullptr) {
    ++undefined;
    return {types_.region("Undefined region", Action::kNone), {}, false};
  }
  Region region{};
  const std::string& name = definitions_.text(known->name);
  // Some tools give the user's paradigm to calls too. Score-P does not, and calls need a communicator.
  const bool is_programs = known->paradigm == OTF2_PARADIGM_COMPILER ||
                           known->paradigm == OTF2_PARADIGM_SAMPLING ||
                           (known->paradigm == OTF2_PARADIGM_USER &&
                            (definitions_.creator == Creator::kScoreP || definitions_.communicators.empty()));
  model::Paradigm library =
      known->paradigm == OTF2_PARADIGM_MPI ? model::Paradigm::kMpi : model::Paradigm::kNone;
  if (known->paradigm == OTF2_PARADIGM_SHMEM) library = model::Paradigm::kShmem;
  if (const uint32_t type = own_type(definitions_, known->description)) {
    const std::string& description = definitions_.text(known->description);
    const std::string type_name = description.substr(0, description.rfind(" [Event type "));
    types_.add({.name = without_number(type_name, type), .values = {}, .shape = Shape::kNested}, type);
    region.event = {type, number_after(description, ", value ")};
    if (region.event.value != 0) types_.name(region.event, definitions_.text(known->canonical_name));
  } else if (const auto call = is_programs ? std::nullopt : types_.call(name, library)) {
    region = {call->event, call->state, true};
  } else {
    const auto [action, state] = action_and_state(*known);
    region = {types_.region(name.empty() ? fmt::format("Region {}", id) : name, action), state, false};
  }
  region.role = classic::role_of(region.event);
  region.is_call = is_communication(classic::paradigm_of(region.event.type));
  if (const std::string& file = definitions_.text(known->file); !file.empty() && !region.is_call)
    types_[region.event.type].sources.try_emplace(region.event.value, file, known->line);
  return region;
}

// Empty unless it is needed to tell the instances of one recorder apart.
std::string Mapping::scope_of(const Definitions::Instance& instance) const {
  if (instance_counts_.at({instance.metric_class, instance.recorder}) == 1) return "";
  const auto name_in = [&]<typename Map>(const Map& all) {
    const auto* found = entry_of(all, static_cast<Map::key_type>(instance.scope));
    return " of " + (found != nullptr ? definitions_.text(found->name) : std::to_string(instance.scope));
  };
  switch (instance.scope_type) {
    case OTF2_SCOPE_LOCATION: return name_in(definitions_.locations);
    case OTF2_SCOPE_LOCATION_GROUP: return name_in(definitions_.processes);
    case OTF2_SCOPE_SYSTEM_TREE_NODE: return name_in(definitions_.nodes);
    default: return name_in(definitions_.groups);
  }
}

Mapping::Metric Mapping::add_metric(uint32_t member, const std::string& scope) {
  constexpr int64_t kMostDecimals = 18;
  if (const Metric* made = entry_of(members_, {member, scope})) return *made;
  const Definitions::Member& known = definitions_.members.at(member);
  const uint32_t number = own_type(definitions_, known.description);
  const bool is_double = known.value_type == OTF2_TYPE_DOUBLE;
  const bool has_decimals =
      known.base == OTF2_BASE_DECIMAL && known.exponent < 0 && known.exponent >= -kMostDecimals && !is_double;
  // Other metrics that claim to count from the start may count from a boot, or be gauges.
  const bool is_total = known.mode == OTF2_METRIC_ACCUMULATED_START &&
                        (known.type == OTF2_METRIC_TYPE_PAPI || known.type == OTF2_METRIC_TYPE_RUSAGE);
  Metric metric{0, is_double || (known.exponent != 0 && !has_decimals), is_total,
                std::pow(known.base == OTF2_BASE_BINARY ? 2.0 : 10.0, static_cast<double>(known.exponent))};
  if (definitions_.creator == Creator::kTau && !metric.is_real)
    metric.sized_collective = tau::pattern_sized_by(definitions_.text(known.name));
  classic::EventType type{.name = without_number(definitions_.text(known.name), number) + scope,
                          .values = {}};
  // Score-P's unit for a plain count.
  if (definitions_.text(known.unit) != "#") type.unit = definitions_.text(known.unit);
  type.decimals = has_decimals ? static_cast<uint32_t>(-known.exponent) : 0;
  type.shape = Shape::kCounter;
  type.is_real = metric.is_real;
  type.is_increase = metric.is_total || known.mode == OTF2_METRIC_ACCUMULATED_LAST;
  metric.type =
      known.type == OTF2_METRIC_TYPE_PAPI ? types_.add_hardware_counter(type) : types_.add(type, number);
  return members_[{member, scope}] = metric;
}

const std::vector<Mapping::Metric>& Mapping::metrics(uint32_t id) {
  const auto [entry, is_new] = metrics_.try_emplace(id);
  if (!is_new) return entry->second;
  const Definitions::Instance* instance = entry_of(definitions_.instances, id);
  const auto* members =
      entry_of(definitions_.metric_classes, instance != nullptr ? instance->metric_class : id);
  if (members == nullptr ||
      !std::ranges::all_of(*members, [&](uint32_t each) { return definitions_.members.contains(each); })) {
    ++undefined;
    return entry->second;
  }
  for (const uint32_t member : *members)
    entry->second.push_back(add_metric(member, instance != nullptr ? scope_of(*instance) : ""));
  return entry->second;
}

uint32_t Mapping::state_named(uint32_t string) {
  constexpr uint32_t kFirstFreeState = 100;
  const std::string& name = definitions_.text(string);
  const uint32_t state = states_.try_emplace(name, kFirstFreeState + states_.size()).first->second;
  if (!header_.states.contains(state)) header_.states[state].name = name;
  return state;
}

// 0 if it is not defined.
uint32_t Mapping::type_of(Use use, uint32_t id, ValueType value_type) {
  const auto [entry, is_new] = keys_.try_emplace({use, id, value_type});
  if (!is_new) return entry->second;
  const Definitions::Attribute* attribute = entry_of(definitions_.attributes, id);
  const uint32_t* parameter = entry_of(definitions_.parameters, id);
  if (use == Use::kAttribute ? attribute == nullptr : parameter == nullptr) {
    ++undefined;
  } else if (use == Use::kAttribute) {
    const std::string& name = definitions_.text(attribute->name);
    const std::string& description = definitions_.text(attribute->description);
    const uint32_t number = own_type(definitions_, attribute->description);
    entry->second = number != 0 && description.find(", a key of ") != std::string::npos
                        ? types_.add_own_key(name, value_type, number, description.ends_with("calls"))
                        : types_.add_key(name, value_type, number);
  } else if (use == Use::kParameter) {
    entry->second = types_.add_key(definitions_.text(*parameter), value_type);
  } else {
    entry->second = types_.add({.name = definitions_.text(*parameter),
                                .values = {},
                                .shape = value_type == ValueType::kText ? Shape::kInstant : Shape::kCounter});
  }
  return entry->second;
}

std::optional<classic::Event> Mapping::event_of(Use use, uint32_t id, Value value) {
  const auto decoded = decode(definitions_, value);
  if (std::holds_alternative<std::monostate>(decoded)) return std::nullopt;
  const uint32_t type = type_of(use, id, static_cast<ValueType>(decoded.index()));
  if (type == 0) return std::nullopt;
  if (const auto* text = std::get_if<std::string>(&decoded)) {
    if (types_[type].is_key) return classic::Event{type, types_.label(type, io::unescaped(*text))};
    return text->empty() ? std::nullopt : std::optional(classic::Event{type, types_.label(type, *text)});
  }
  if (const auto* real = std::get_if<double>(&decoded))
    return classic::Event{type, std::bit_cast<int64_t>(*real)};
  return classic::Event{type, std::get<int64_t>(decoded)};
}

}  // namespace extrae::readers::otf2
