#include "offline/read/raw/definitions/code_locations.h"

#include <fmt/format.h>

#include <algorithm>

#include "offline/classic/reserved.h"
#include "offline/io/text.h"
#include "offline/read/raw/definitions/thread_routines.h"
#include "shared/format/code_addresses.h"
#include "shared/format/payloads.h"

namespace extrae::raw {

using symbols::AddressKind;

CodeLocations::CodeLocations() {
  types_.insert(format::kFunctionWithLineType);
  types_.insert(format::kLockNameType);
  constexpr std::array<std::string_view, format::kFunctionTypes.size()> kNames{
      "OpenMP function", "User function", "pthread function", "Executed OpenMP task function",
      "Instantiated OpenMP task function"};
  for (size_t index = 0; index < kNames.size(); ++index) {
    const std::string name(kNames[index]);
    const uint32_t type = format::kFunctionTypes[index];
    const Family family =
        type == format::kUserFunctionType || type == format::kThreadRoutineType ? kFunctions : kConstructs;
    add_type(type, {false, false, name, family});
    add_type(type + format::kLineTypeOffset, {true, false, name + " line", family});
  }
}

void CodeLocations::configure(const Options& options) {
  translates_ = options.translates_addresses;
  code_.take_names_from(options.names != nullptr ? options.names
                                                 : std::make_shared<AddressNames>(options.program));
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

CodeLocations::Frame CodeLocations::name_frame(const symbols::Location& location, CodeMap::Place place,
                                               AddressKind kind, Family family) {
  const std::string path =
      location.file.empty() ? code_.spell(place) : fmt::format("{}:{}", location.file, location.line);
  const std::string short_path = path.substr(path.rfind('/') + 1);
  std::string name = family == kFunctions ? callable_behind(location.function) : location.function;
  // A function may hold several of OpenMP's constructs. gcc outlines each under a name of its own.
  const bool is_outlined = location.is_entry && name.find("._omp_fn.") != std::string::npos;
  if (name.empty()) {
    name = family == kSamples ? code_.spell_function(place, kind) : code_.spell(place);
  } else if (family == kConstructs && (is_outlined ? !location.file.empty() : !location.is_entry)) {
    name += " (" + short_path + ")";
  }
  Name& function = number(functions_, name, name, family);
  Name& line = number(lines_, path, short_path, family);
  line.source = {io::as_utf8(location.file), location.line};
  if (family == kCallers && location.is_system) line.is_system = true;
  if (function.source.file.empty()) function.source = line.source;
  return {&function, &line};
}

// A sample has a frame for each function that is inlined at the address, innermost first. Anything else has
// one, which for a caller is the innermost of the program's own.
std::span<const CodeLocations::Frame> CodeLocations::frames_at(uint32_t raw_file, uint64_t address,
                                                               uint64_t ticks, AddressKind kind,
                                                               Family family) {
  static constexpr Frame kUntranslated{nullptr, nullptr};
  if (address == 0 || !translates_) return {&kUntranslated, 1};
  // A caller may have been registered too, by a module that is given its line as text.
  if (const auto known = registered_.find({raw_file, address});
      known != registered_.end() && family != kSamples) {
    const Frame& frame = known->second;
    frame.function->is_in_family.at(family) = frame.line->is_in_family.at(family) = true;
    return {&frame, 1};
  }
  const CodeMap::Place place = code_.place_of(raw_file, address, ticks);
  const auto [entry, is_new] = located_.try_emplace({place.address, place.file, kind, family});
  if (!is_new) return entry->second;

  const std::vector<symbols::Location> locations = code_.locate(place, kind);
  std::span<const symbols::Location> shown = locations;
  if (family != kSamples) {
    const auto own = std::ranges::find(locations, false, &symbols::Location::is_system);
    shown = {family != kFunctions && own != locations.end() ? &*own : &locations.front(), 1};
  }
  for (const symbols::Location& location : shown)
    entry->second.push_back(name_frame(location, place, kind, family));
  return entry->second;
}

std::string CodeLocations::function_at(uint32_t raw_file, const Record& event) {
  if (!translates_) return "";
  const CodeMap::Place place = code_.place_of(raw_file, event.value, event.ticks);
  return callable_behind(code_.locate(place, AddressKind::kEntryOrReturn).front().function);
}

int64_t CodeLocations::value_of_lock(uint32_t raw_file, const Record& event) {
  if (!translates_) return static_cast<int64_t>(event.value);
  const CodeMap::Place place = code_.place_of(raw_file, event.value, event.ticks);
  const auto [entry, is_new] = locks_.try_emplace({place.address, place.file}, std::ssize(locks_) + 1);
  if (is_new) lock_names_.push_back(code_.variable_at(place));
  return entry->second;
}

std::span<const classic::Event> CodeLocations::events_for(uint32_t raw_file, const Record& event) {
  if (event.operand == format::kLockNameType)
    return stack_ = {{event.operand, value_of_lock(raw_file, event)}};
  const bool has_line = event.operand == format::kFunctionWithLineType;
  const uint32_t type = has_line ? format::kUserFunctionType : event.operand;
  TypeUse& use = uses_[type];
  use.is_listed = true;
  const Frame frame =
      frames_at(raw_file, event.value, event.ticks, AddressKind::kEntryOrReturn, use.family).front();
  const auto value_of = [&](const Name* name) {
    return name != nullptr ? name->value : static_cast<int64_t>(event.value);
  };
  if (!has_line) return stack_ = {{type, value_of(use.is_line ? frame.line : frame.function)}};
  constexpr uint32_t kLineType = format::kUserFunctionType + format::kLineTypeOffset;
  uses_[kLineType].is_listed = true;
  return stack_ = {{type, value_of(frame.function)}, {kLineType, value_of(frame.line)}};
}

void CodeLocations::add_level(uint32_t type, bool is_line, Family family, uint32_t level, Name* name,
                              uint64_t address) {
  stack_.push_back({type + level, name != nullptr ? name->value : static_cast<int64_t>(address)});
  if (name != nullptr) name->levels.set(level);
  if (uses_.contains(type + level)) return;
  std::string title = is_line ? "Sampled line function" : "Sampled function";
  if (family == kCallers) {
    title = fmt::format("{} at level {}", is_line ? "Caller line" : "Caller", level);
  } else if (level > 0) {
    title += fmt::format(" (depth {})", level);
  }
  uses_[type + level] = {is_line, true, title, family, level};
}

// For a sample: the untraced program has no such callers. Where the tracer itself was running, that is shown.
void CodeLocations::drop_tracers_callers(uint32_t raw_file, const Record& record, bool closes_gaps) {
  if (addresses_.empty() || fields_of<format::CallStack>(record).type != format::kSampleType) return;
  const auto callers = std::span(addresses_).subspan(1);
  const auto is_tracers = [&](uint64_t address) {
    return address != 0 && code_.is_in_tracer(code_.place_of(raw_file, address, record.ticks));
  };
  if (closes_gaps) {
    addresses_.resize(addresses_.size() - std::ranges::remove_if(callers, is_tracers).size());
  } else {
    std::ranges::replace_if(callers, is_tracers, 0);
  }
}

std::span<const classic::Event> CodeLocations::events_of_stack(uint32_t raw_file, const Record& record) {
  const auto fields = fields_of<format::CallStack>(record);
  const bool is_sample = fields.type == format::kSampleType;
  const Family family = is_sample ? kSamples : kCallers;
  const uint32_t last_level = format::kDeepestLevel - (is_sample ? 1 : 0);
  addresses_.resize((record.rest.size() - std::min(record.rest.size(), sizeof fields)) / sizeof(uint64_t));
  if (!addresses_.empty())
    std::memcpy(addresses_.data(), record.rest.data() + sizeof fields, addresses_.size() * sizeof(uint64_t));
  // Inlined functions take depths of their own, unless that would move the levels that were picked.
  const bool is_unbroken = is_sample && addresses_.size() > 1 &&
                           std::find(addresses_.begin(), addresses_.end() - 1, 0) == addresses_.end() - 1;
  drop_tracers_callers(raw_file, record, is_unbroken);
  stack_.clear();
  uint32_t level = fields.first_level;
  for (const uint64_t address : addresses_) {
    if (address == 0) {
      ++level;
      continue;
    }
    const AddressKind kind = level == 0 ? AddressKind::kInstruction : AddressKind::kReturn;
    const std::span<const Frame> frames = frames_at(raw_file, address, record.ticks, kind, family);
    for (const Frame& frame : is_unbroken ? frames : frames.first(1)) {
      if (level > last_level) return stack_;
      add_level(is_sample ? format::kSampleType : format::kCallerType, false, family, level, frame.function,
                address);
      add_level(is_sample ? format::kSampleLineType : format::kCallerLineType, true, family, level,
                frame.line, address);
      ++level;
    }
  }
  if (is_unbroken && addresses_.back() == 0) {
    has_whole_stacks_ = true;
    stack_.push_back({format::kWholeStackType, 1});
  }
  return stack_;
}

void CodeLocations::add_labels(Labels& labels) const {
  if (!lock_names_.empty()) labels.type(format::kLockNameType).declare(classic::Shape::kInstant);
  for (int64_t value = 0; const std::string& name : lock_names_)
    labels.name_value(format::kLockNameType, ++value, name);
  for (const auto& [type, use] : uses_) {
    if (!use.is_listed) continue;
    if (labels.type(type).name.empty()) labels.name_type(type, use.default_name);
    labels.name_value(type, 0, "End");
    if (use.family >= kCallers) {
      labels.type(type).declare(classic::Shape::kInstant);
    } else if (!use.default_name.empty()) {
      labels.mark_stacked(type);  // functions call each other
    }
    if (!translates_) continue;
    for (const auto& [key, name] : use.is_line ? lines_ : functions_) {
      if (!name.is_in_family.at(use.family) || (use.level > kDeepestSharingLevel && !name.levels[use.level]))
        continue;
      labels.name_value(type, name.value, name.label);
      if (!name.source.file.empty()) labels.type(type).sources[name.value] = name.source;
    }
  }
  add_stack_labels(labels);
}

void CodeLocations::add_stack_labels(Labels& labels) const {
  for (const auto& [key, line] : lines_) {
    if (!line.is_system) continue;
    labels.name_type(format::kSystemLineType, classic::kSystemLineName);
    labels.name_value(format::kSystemLineType, line.value, line.label);
  }
  if (has_whole_stacks_) labels.name_type(format::kWholeStackType, "Sampled stack is whole");
}

}  // namespace extrae::raw
