#include "offline/read/raw/follow/followed_names.h"

#include <fmt/format.h>

#include "offline/read/raw/definitions/thread_routines.h"
#include "shared/format/attributes.h"
#include "shared/format/code_addresses.h"
#include "shared/format/payloads.h"
#include "shared/format/type_ranges.h"

namespace extrae::raw {
namespace {

// Of each kind. A process has no more regions than this.
constexpr size_t kMostNames = size_t{1} << format::kSpanRegionBits;
constexpr size_t kMostModules = 4096;

// As in a report. The others describe the tracer, a thread or another call.
bool may_hold_calls(uint32_t type) {
  return type != format::kThreadRoutineType && !is_in(format::kBookkeepingTypes, type) &&
         !is_in(format::kAttributeTypes, type);
}

}  // namespace

void FollowedNames::define(const Record& record) {
  switch (record.tag) {
    case format::Tag::kRegion: define_region(record); break;
    case format::Tag::kStackedType:
      if (may_hold_calls(record.operand) && stacked_types_.size() < kMostNames)
        stacked_types_.insert(record.operand);
      break;
    case format::Tag::kValueLabel: define_label(record); break;
    case format::Tag::kFunctionAddress: {
      const auto function = fields_of<format::FunctionAddress>(record);
      remember({format::kUserFunctionType, function.address}, ask(text_of(record, sizeof function)));
      break;
    }
    case format::Tag::kModule:
      if (++modules_ <= kMostModules) code_.add_module(0, record);
      break;
    default: break;
  }
}

void FollowedNames::define_label(const Record& record) {
  const auto label = fields_of<format::ValueLabel>(record);
  if (label.value == 0 || !may_hold_calls(label.type)) return;
  const std::string_view name = text_of(record, sizeof label);
  remember({label.type, label.value}, ask(name));
  if (!name.empty() && labelled_types_.size() < kMostNames) labelled_types_.insert(label.type);
}

// The work for a span is no call of it.
void FollowedNames::define_region(const Record& record) {
  const auto region = fields_of<format::Region>(record);
  if (region.region >= kMostNames) return;
  if (region.region >= regions_.size()) regions_.resize(size_t{region.region} + 1, kUnknown);
  regions_[region.region] =
      region.type == format::kSpanWorkType ? kRefused : ask(text_of(record, sizeof region));
}

uint32_t FollowedNames::remember(Callee callee, uint32_t number) {
  if (values_.size() < kMostNames) values_.try_emplace(callee, number);
  return number;
}

uint32_t FollowedNames::number_of(Callee callee) {
  if (callee.type == 0) return number_of_region(static_cast<uint32_t>(callee.value));
  if (const auto known = values_.find(callee); known != values_.end()) return known->second;
  if (callee.type != format::kUserFunctionType) return kUnknown;
  const CodeMap::Place place = code_.place_of(0, callee.value, UINT64_MAX);
  if (place.file == CodeMap::kNoFile) return kUnknown;
  const std::string name =
      callable_behind(code_.locate(place, symbols::AddressKind::kEntryOrReturn).front().function);
  return remember(callee, ask(name.empty() ? code_.spell(place) : name));
}

uint32_t FollowedNames::number_of_unnamed(Callee callee) {
  if (callee.type == 0) return ask(fmt::format("Region {}", callee.value));
  if (callee.type == format::kUserFunctionType)
    return remember(callee, ask(fmt::format("{:#x}", callee.value)));
  return remember(callee, ask(fmt::format("Type {}, value {}", callee.type, callee.value)));
}

uint32_t FollowedNames::type_of_calls(uint32_t event_type) const {
  if (event_type == format::kFunctionWithLineType || event_type == format::kUserFunctionType)
    return format::kUserFunctionType;
  return stacked_types_.contains(event_type) || labelled_types_.contains(event_type) ? event_type : 0;
}

bool FollowedNames::nests(uint32_t type) const {
  return type == format::kUserFunctionType || stacked_types_.contains(type);
}

}  // namespace extrae::raw
