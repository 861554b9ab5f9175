#include "offline/read/raw/definitions/code_locations.h"

#include <fmt/format.h>

#include "offline/io/text.h"
#include "shared/format/code_addresses.h"
#include "shared/format/payloads.h"

namespace extrae::raw {

using symbols::AddressKind;

CodeLocations::CodeLocations() {
  types_.insert(format::kFunctionWithLineType);
  constexpr std::array<std::string_view, format::kFunctionTypes.size()> kNames{
      "OpenMP function", "User function", "pthread function", "Executed OpenMP task function",
      "Instantiated OpenMP task function"};
  for (size_t index = 0; index < kNames.size(); ++index) {
    const std::string name(kNames[index]);
    add_type(format::kFunctionTypes[index], {false, false, name});
    add_type(format::kFunctionTypes[index] + format::kLineTypeOffset, {true, false, name + " line"});
  }
}

void CodeLocations::configure(const Options& options) {
  translates_ = options.translates_addresses;
  code_.prefer_program(options.program);
}

void CodeLocations::add_type(uint32_t type, TypeUse use) {
  types_.insert(type);
  uses_[type] = std::move(use);
}

void CodeLocations::add_types(uint32_t function_type, uint32_t line_type) {
  add_type(line_type, {true, true, ""});
  add_type(function_type, {false, true, ""});
}

CodeLocations::Name& CodeLocations::number(Numbering& numbering, const std::string& key,
                                           const std::string& label, Family family) {
  // As in Extrae, 0 is the end and 1 is kept for code that is not known at all.
  Name& name =
      numbering.try_emplace(key, Name{static_cast<int64_t>(numbering.size()) + 2, label}).first->second;
  name.is_in_family.at(family) = true;
  return name;
}

void CodeLocations::add_function(uint32_t raw_file, uint64_t address, std::string_view function,
                                 std::string_view file, uint32_t line) {
  if (registered_.contains({raw_file, address})) return;
  const std::string name(function);
  const std::string place = fmt::format("{}:{}", file, line);
  registered_[{raw_file, address}] = {&number(functions_, name, name, kFunctions),
                                      &number(lines_, place, place, kFunctions)};
}

CodeLocations::Values CodeLocations::values_at(uint32_t raw_file, uint64_t address, uint64_t ticks,
                                               AddressKind kind, Family family) {
  if (address == 0 || !translates_) return {static_cast<int64_t>(address), static_cast<int64_t>(address)};
  // A caller may have been registered too, by a module that is given its line as text.
  if (const auto known = registered_.find({raw_file, address});
      known != registered_.end() && family != kSamples) {
    const auto [function, line] = known->second;
    function->is_in_family.at(family) = line->is_in_family.at(family) = true;
    return {function->value, line->value};
  }
  const CodeMap::Place place = code_.place_of(raw_file, address, ticks);
  const auto [entry, is_new] = located_.try_emplace({place.address, place.file, kind, family});
  if (!is_new) return entry->second;

  const symbols::Location location = code_.locate(place, kind);
  const std::string name = location.function.empty() ? code_.spell(place) : location.function;
  const std::string path =
      location.file.empty() ? code_.spell(place) : fmt::format("{}:{}", location.file, location.line);
  Name& function = number(functions_, name, name, family);
  Name& line = number(lines_, path, path.substr(path.rfind('/') + 1), family);
  line.source = {io::as_utf8(location.file), location.line};
  if (function.source.file.empty()) function.source = line.source;
  return entry->second = {function.value, line.value};
}

std::span<const classic::Event> CodeLocations::events_for(uint32_t raw_file, const Record& event) {
  const Values values =
      values_at(raw_file, event.value, event.ticks, AddressKind::kEntryOrReturn, kFunctions);
  if (event.operand != format::kFunctionWithLineType) {
    TypeUse& use = uses_[event.operand];
    use.is_listed = true;
    return stack_ = {{event.operand, use.is_line ? values.line : values.function}};
  }
  constexpr uint32_t kLineType = format::kUserFunctionType + format::kLineTypeOffset;
  uses_[format::kUserFunctionType].is_listed = true;
  uses_[kLineType].is_listed = true;
  return stack_ = {{format::kUserFunctionType, values.function}, {kLineType, values.line}};
}

void CodeLocations::add_level(uint32_t type, bool is_line, Family family, uint32_t level, int64_t value) {
  stack_.push_back({type + level, value});
  if (uses_.contains(type + level)) return;
  std::string name = is_line ? "Sampled line function" : "Sampled function";
  if (family == kCallers) {
    name = fmt::format("{} at level {}", is_line ? "Caller line" : "Caller", level);
  } else if (level > 0) {
    name += fmt::format(" (depth {})", level);
  }
  uses_[type + level] = {is_line, true, name, family};
}

std::span<const classic::Event> CodeLocations::events_of_stack(uint32_t raw_file, const Record& record) {
  const auto fields = fields_of<format::CallStack>(record);
  const bool is_sample = fields.type == format::kSampleType;
  const Family family = is_sample ? kSamples : kCallers;
  const uint32_t last_level = format::kDeepestLevel - (is_sample ? 1 : 0);
  stack_.clear();
  uint32_t level = fields.first_level;
  for (size_t offset = sizeof fields; offset + sizeof(uint64_t) <= record.rest.size() && level <= last_level;
       offset += sizeof(uint64_t), ++level) {
    uint64_t address = 0;
    std::memcpy(&address, record.rest.data() + offset, sizeof address);
    if (address == 0) continue;
    const AddressKind kind = level == 0 ? AddressKind::kInstruction : AddressKind::kReturn;
    const Values values = values_at(raw_file, address, record.ticks, kind, family);
    add_level(is_sample ? format::kSampleType : format::kCallerType, false, family, level, values.function);
    add_level(is_sample ? format::kSampleLineType : format::kCallerLineType, true, family, level,
              values.line);
  }
  return stack_;
}

void CodeLocations::add_labels(Labels& labels) const {
  for (const auto& [type, use] : uses_) {
    if (!use.is_listed) continue;
    if (labels.type(type).name.empty()) labels.name_type(type, use.default_name);
    labels.name_value(type, 0, "End");
    if (use.family != kFunctions) {
      labels.type(type).declare(classic::Shape::kInstant);
    } else if (!use.default_name.empty()) {
      labels.mark_stacked(type);  // functions call each other
    }
    if (!translates_) continue;
    for (const auto& [key, name] : use.is_line ? lines_ : functions_) {
      if (!name.is_in_family.at(use.family)) continue;
      labels.name_value(type, name.value, name.label);
      if (!name.source.file.empty()) labels.type(type).sources[name.value] = name.source;
    }
  }
}

}  // namespace extrae::raw
