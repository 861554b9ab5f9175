#include "offline/write/otf2/references.h"

#include <fmt/format.h>

#include <unordered_set>

#include "offline/write/otf2/record.h"

namespace extrae::writers::otf2 {

Type& References::find_or_add(const model::Definition& definition) {
  Type type{&definition};
  type.is_parameter = definition.kind == Kind::kCategory &&
                      (type.category().has_instants || type.category().original != nullptr);
  return types_.try_emplace(type.id(), type).first->second;
}

Type& References::type(uint64_t id) {
  const auto found = types_.find(id);
  return found != types_.end()
             ? found->second
             : find_or_add(*trace_.find(static_cast<Kind>(id & 0xFF), static_cast<uint32_t>(id >> 8)));
}

void References::name_types() {
  ++uses_of_type_name_[kStateParameterName];
  for (const auto& [id, type] : types_)
    uses_of_type_name_[type.known->name] += type.known->kind != Kind::kKey ? 1 : 0;
}

std::string References::name_of(const Type& type) const {
  const std::string& name = type.known->name;
  return uses_of_type_name_.at(name) > 1 ? fmt::format("{} ({})", name, type.known->id) : name;
}

std::vector<std::string> References::region_names() const {
  std::unordered_map<std::string_view, size_t> uses_of_label;
  // Work is named after its span, whose own name must stay as it is.
  const auto is_work = [](const Region& region) {
    return region.region.role().action == model::Action::kSpanWork;
  };
  for (const Region& region : regions_) uses_of_label[region.label] += is_work(region) ? 0 : 1;

  std::vector<std::string> names;
  names.reserve(regions_.size());  // so that the views in `taken` stay valid
  std::unordered_set<std::string_view> taken;
  std::unordered_map<std::string, size_t> repeats;
  for (const Region& region : regions_) {
    std::string wanted = region.label;
    const bool names_its_type = region.label == name_of(*region.type);
    if (!names_its_type && (uses_of_label[region.label] > 1 || is_work(region) ||
                            region.type->known->origin == model::Origin::kTracer)) {
      wanted = fmt::format("{}: {}", name_of(*region.type), region.label);
    }
    std::string name = wanted;
    while (taken.contains(name)) name = fmt::format("{} #{}", wanted, ++repeats[wanted] + 1);
    taken.insert(names.emplace_back(std::move(name)));
  }
  return names;
}

uint32_t References::number_of(Type& type) {
  if (type.definition) return *type.definition;
  const auto add_to = [&](std::vector<const Type*>& types, uint32_t first) {
    types.push_back(&type);
    return type.definition.emplace(first + static_cast<uint32_t>(types.size() - 1));
  };
  if (type.known->kind == Kind::kMetric) return add_to(metrics_, 0);
  return type.known->kind == Kind::kKey ? add_to(keys_, kUnmeasuredAttribute + 1)
                                        : add_to(parameters_, kStateParameter + 1);
}

Label References::label_of(Type& type, int64_t value) {
  if (const auto found = type.labels.find(value); found != type.labels.end()) return {found->second};
  if (define_label(type, value)) return {type.labels[value]};
  return {.definition = shared_label_of(type), .is_shared = true};
}

bool References::define_label(Type& type, int64_t value) {
  if (type.labels.contains(value)) return true;
  if (!type.known->labels.contains(value)) {
    if (unlabelled_values_ == kMostUnlabelledValues) return false;
    ++unlabelled_values_;
  }
  type.labels[value] = add_label(type, type.known->label(value), value);
  return true;
}

uint32_t References::shared_label_of(Type& type) {
  if (!type.shared_label) type.shared_label = add_label(type, type.known->name);
  return *type.shared_label;
}

uint32_t References::string_of_state(uint32_t state) {
  const auto [entry, is_new] = state_strings_.try_emplace(state);
  if (is_new) entry->second = add_string(trace_.header().state_name(state));
  return entry->second;
}

uint32_t References::add_label(const Type& type, std::string text, int64_t value) {
  if (type.is_parameter || type.known->kind == Kind::kKey) return add_string(std::move(text));
  regions_.push_back({&type, std::move(text), {&type.category(), value}});
  return static_cast<uint32_t>(regions_.size() - 1);
}

uint32_t References::add_string(std::string text) {
  strings_.push_back(std::move(text));
  return texts_.count() + static_cast<uint32_t>(strings_.size());
}

}  // namespace extrae::writers::otf2
