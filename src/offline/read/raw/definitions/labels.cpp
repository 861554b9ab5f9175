#include "offline/read/raw/definitions/labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "offline/classic/reserved.h"
#include "offline/io/text.h"
#include "offline/read/raw/definitions/bookkeeping.h"
#include "shared/format/catalogue.h"

namespace extrae::raw {
namespace {

struct BuiltInType {
  uint32_t type;
  std::string_view name;
  std::array<std::string_view, 2> values;  // for 0 and 1
};

constexpr auto kBuiltInTypes = std::to_array<BuiltInType>({
    {format::kApplicationType, "Application", {"End", "Begin"}},
    {format::kTraceStartType, "Trace initialization", {"End", "Begin"}},
    {format::kFlushType, "Flushing Traces", {"End", "Begin"}},
    {format::kTracingType, "Tracing", {"Disabled", "Enabled"}},
    {format::kProcessIdType, "Process IDentifier", {}},
    {format::kParentProcessIdType, "Parent Process IDentifier", {}},
    {format::kForkDepthType, "fork() depth", {}},
    {format::kLostRecordsType, "Records lost before this point", {}},
    {format::kOverwrittenRecordsType, "Records overwritten before this point", {}},
    {format::kVirtualThreadType, "Resumed virtual thread, plus 1", {}},
    {format::kCpuTimeType, "CPU time since the previous reading (ns)", {}},
});

}  // namespace

void Labels::settle(std::string& kept, std::string_view offered, uint32_t type) {
  const std::string text = io::as_utf8(offered);
  if (kept.empty()) {
    kept = text;
  } else if (!text.empty() && text != kept && conflicts_++ == 0) {
    first_conflict_ = fmt::format(R"("{:.60}" rather than "{:.60}" in type {})", io::as_one_line(kept),
                                  io::as_one_line(text), type);
  }
}

void Labels::name_type(uint32_t type, std::string_view name) { settle(types_[type].name, name, type); }

void Labels::name_value(uint32_t type, int64_t value, std::string_view label) {
  settle(types_[type].values[value], label, type);
}

int64_t Labels::value_of_mark(uint32_t type, std::string_view text) {
  MarkValues& values = marks_[type];
  if (const auto known = values.find(text); known != values.end()) return known->second;
  return values.emplace(text, std::ssize(values) + 1).first->second;
}

void Labels::name_marks() {
  for (const auto& [type, values] : marks_) {
    if (type == format::kMarkType) name_type(type, "Mark");
    types_[type].declare(classic::Shape::kInstant);
    types_[type].has_literal_labels = true;
    for (const auto& [text, value] : values) name_value(type, value, text.empty() ? "(no text)" : text);
  }
}

bool Labels::is_built_in(uint32_t type) {
  return std::ranges::count(kBuiltInTypes, type, &BuiltInType::type) > 0;
}

void Labels::add_built_in(uint32_t type) {
  if (type == classic::kUnmeasured.type) {
    types_[type] = classic::unmeasured_type();
    return;
  }
  const BuiltInType& known = *std::ranges::find(kBuiltInTypes, type, &BuiltInType::type);
  classic::EventType& labels = types_[type];
  labels.is_built_in = true;
  if (type == format::kApplicationType) labels.declare(classic::Shape::kSlices);
  if (labels.name.empty()) labels.name = known.name;
  for (size_t value = 0; value < known.values.size(); ++value) {
    if (!known.values[value].empty())
      labels.values.try_emplace(static_cast<int64_t>(value), known.values[value]);
  }
}

std::map<uint32_t, classic::EventType> Labels::finish(io::Findings& findings) && {
  for (const classic::Event& event : process_events({})) add_built_in(event.type);
  findings.warn_of(
      "", conflicts_, "definition",
      " gave a new text to something already named; the first stands, such as " + first_conflict_);
  return std::move(types_);
}

}  // namespace extrae::raw
