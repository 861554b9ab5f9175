#include "offline/classic/definitions.h"

#include "offline/classic/keys.h"
#include "offline/classic/reserved.h"
#include "shared/format/type_ranges.h"
#include "shared/symbols/system_code.h"

namespace extrae::classic {
namespace {

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// "app+0x1139" or "0x7f31c4001139".
bool is_address(const std::string& label) {
  return label.starts_with("0x") || label.find("+0x") != std::string::npos;
}

// Extrae ends the label of a line with its binary, as in "0 (., libc-2.28.so)".
bool names_system_library(std::string_view label) {
  const size_t comma = label.rfind(", ");
  return comma != std::string_view::npos && symbols::is_system_library(label.substr(comma + 2));
}

// Extrae shortens a function's name, as in "Domain::..ndexSets [Domain::CreateRegionIndexSets]".
void restore_long_names(model::Definition& functions) {
  for (auto& [value, label] : functions.labels) {
    const size_t bracket = label.find(" [");
    if (bracket != std::string::npos && label.find("..") < bracket && label.ends_with(']') &&
        label.compare(bracket, 8, " [clone ") != 0)
      label = label.substr(bracket + 2, label.size() - bracket - 3);
  }
}

void add_roles(uint32_t type, model::Category& category) {
  category.paradigm = paradigm_of(type);
  category.role = role_of({type, 0});
  if (category.paradigm == model::Paradigm::kNone && type != format::kTaskgroupType) return;
  for (int64_t value = 1; value <= kLastValueWithRole; ++value) {
    if (const model::Role role = role_of({type, value}); role != category.role) category.roles[value] = role;
  }
}

}  // namespace

std::optional<std::string> extrae_source_line(std::string_view label) {
  if (const size_t bracket = label.find(" ["); bracket != std::string_view::npos && label.ends_with(']')) {
    const std::string_view head = label.substr(0, bracket);
    const size_t colon = head.rfind(':');
    if (colon != std::string_view::npos && is_number(head.substr(colon + 1))) return std::string(head);
  }
  const size_t bracket = label.find(" (");
  if (bracket == std::string_view::npos || !is_number(label.substr(0, bracket))) return std::nullopt;
  const std::string_view rest = label.substr(bracket + 2);
  return std::string(rest.substr(0, rest.find_first_of(",)"))).append(":").append(label.substr(0, bracket));
}

Definitions::Definitions(const Types& types) : types_(types) {
  for (const auto& [number, type] : types.known) {
    if (type.describes != 0 && !type.is_line && !type.is_key) described_types_.insert(type.describes);
  }
  described_types_.insert({format::kWorkflowTaskType, format::kKernelType, format::kGpuMemoryType});
}

Definitions::Use& Definitions::look_up(uint32_t type) {
  const auto [entry, is_new] = uses_.try_emplace(type);
  if (is_new) {
    entry->second = {type, types_.shape_of(type),
                     types_.choice_for(type) ? 0 : attribute_rule(type, types_).owner, types_[type].is_key};
  }
  return entry->second;
}

void Definitions::describe(const Use& use, model::Definition& definition) const {
  const EventType& type = types_[use.type];
  definition.id = use.type;
  definition.name = types_.name_of(use.type);
  definition.origin = origin_of(use.type);
  definition.is_minor = is_minor(use.type) || (use.owner != 0 && use.type != format::kThreadRoutineType);
  definition.unit = type.unit;
  definition.decimals = type.decimals;
  definition.classic_type = &type;
  if (use.shape == Shape::kCounter) {
    definition.value_type = type.is_real ? model::ValueType::kReal : model::ValueType::kInteger;
    return;
  }
  definition.value_type = model::ValueType::kText;
  definition.sources = type.sources;
  // Extrae's types with a single slice call it "Begin", which Paraver shows under the name of the type.
  const bool is_literal = type.has_literal_labels || use.type == format::kRegionType ||
                          use.type == format::kMarkType || type.values.size() - type.values.count(0) > 1;
  for (const auto& [value, label] : type.values) {
    if (label.empty()) continue;
    definition.labels.emplace_hint(definition.labels.end(), value,
                                   label == "Begin" && !is_literal ? definition.name : label);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): a category that another refers to refers to none
const model::Category& Definitions::add_category(Use& use) {
  model::Category& category = *(use.category = std::make_unique<model::Category>());
  const EventType& type = types_[use.type];
  describe(use, category);
  category.has_instants = use.shape == Shape::kInstant;
  category.nests = use.shape == Shape::kNested;
  add_roles(use.type, category);
  if (use.type == format::kSampleType) restore_long_names(category);
  if (use.owner == 0 && use.shape <= Shape::kNested && !is_marker(use.type)) use.plain_category = &category;

  const uint32_t original = type.copy_of != 0 ? type.copy_of : use.type;
  const bool is_named =
      !category.labels.empty() || type.shape || category.nests || types_.choice_for(use.type);
  if (original == format::kSpanWorkType) category.role = role_of({original, 0});
  category.holds_regions = use.shape <= Shape::kNested && is_named &&
                           category.origin != model::Origin::kTracer && type.describes == 0 &&
                           !is_in(format::kAttributeTypes, original) &&
                           original != format::kThreadRoutineType && original != format::kSpanWorkType;
  category.is_filterable = original == format::kRegionType || original == format::kUserFunctionType;
  category.is_described = described_types_.contains(use.type);
  for (const auto& [value, label] : category.labels) {
    if (original == format::kUserFunctionType && is_address(label)) category.addresses.insert(value);
  }

  const auto is_plain = [&](uint32_t other) {
    return other != 0 && types_[other].copy_of == 0 && types_[other].shares_track_of == 0;
  };
  if (is_communication(category.paradigm)) {
    model::Category& track = call_tracks_[category.paradigm];
    track.name = communication_name(category.paradigm);
    track.paradigm = category.paradigm;
    category.track = &track;
  }
  if (is_plain(type.shares_track_of)) category.track = &this->category(this->use(type.shares_track_of));
  if (is_plain(type.copy_of)) category.original = &this->category(this->use(type.copy_of));
  return category;
}

const model::Metric& Definitions::add_metric(Use& use) {
  model::Metric& metric = *(use.metric = std::make_unique<model::Metric>());
  describe(use, metric);
  describe_metric(use.type, metric);
  metric.is_increase = metric.is_increase || types_[use.type].is_increase;
  if (metric.meaning == model::Metric::Meaning::kHardwareCounter) metric.origin = model::Origin::kLibrary;
  const bool is_integer = metric.value_type == model::ValueType::kInteger;
  if (use.owner == 0 && use.shape == Shape::kCounter && is_integer && !is_marker(use.type))
    use.plain_metric = &metric;
  return metric;
}

const model::Key& Definitions::add_key(Use& use) {
  model::Key& key = *(use.key = std::make_unique<model::Key>());
  const AttributeRule rule = attribute_rule(use.type, types_);
  describe(use, key);
  key.meaning = rule.meaning;
  key.level = rule.level;
  key.identifier = rule.identifier;
  key.lasts = rule.lasts;
  key.replaces = use.is_key;
  if (const uint32_t original = types_[use.type].copy_of; use.is_key && original != 0)
    key.origin = origin_of(original);
  if (use.is_key && key.is_programs() && is_own_key_name(key.name)) key.identifier = "attribute_" + key.name;
  if (key.meaning == model::Key::Meaning::kCaller && format::is_sample_type(use.type))
    restore_long_names(key);
  if (key.meaning == model::Key::Meaning::kCallerLine && format::is_caller_type(use.type)) {
    for (const auto& [value, label] : key.labels) {
      if (types_[format::kSystemLineType].values.contains(value) || names_system_library(label))
        key.system_labels.insert(value);
    }
  }
  if (key.meaning == model::Key::Meaning::kLine || key.meaning == model::Key::Meaning::kCallerLine) {
    for (auto& [value, label] : key.labels) label = extrae_source_line(label).value_or(label);
  }
  return key;
}

model::Attribute Definitions::attribute(Use& use, int64_t value) {
  const model::Key& known = key(use);
  if (known.value_type == model::ValueType::kInteger) return {&known, value};
  if (known.value_type == model::ValueType::kReal) return {&known, real_value(value)};
  if (std::optional<std::string> text = use.is_key ? types_.text_of({use.type, value}) : std::nullopt)
    return {&known, std::move(*text)};
  return {&known, model::Label{&known, value}};
}

}  // namespace extrae::classic
