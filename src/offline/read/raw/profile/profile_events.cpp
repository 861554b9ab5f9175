#include "offline/read/raw/profile/profile_events.h"

#include <cmath>

#include "shared/format/chunk_builder.h"
#include "shared/format/code_addresses.h"

namespace extrae::raw {

using format::TotalKind;

// A time that was cut short by damage may have gone below 0.
uint64_t ProfileEvents::Total::ns(uint64_t ticks) const {
  const auto signed_ticks = std::max<int64_t>(static_cast<int64_t>(ticks), 0);
  if (ns_per_tick == 1) return signed_ticks;
  return static_cast<uint64_t>(std::min(std::round(static_cast<double>(signed_ticks) * ns_per_tick), 0x1p63));
}

ProfileEvents::ProfileEvents(const FoldedTable& table, const PartContext& context, Definitions& definitions)
    : table_(table),
      context_(context),
      definitions_(definitions),
      rows_(end(), {kNoThread, context.ns_per_tick}) {
  table.totals.for_each_text([&](std::span<const std::byte> text) {
    texts_[fold::value_of_text(text)] = {reinterpret_cast<const char*>(text.data()), text.size()};
  });
  for (uint32_t index = 1; index < end(); ++index) {
    const format::Total& total = table.totals[index];
    auto& [thread, ns_per_tick] = rows_[index] = rows_[total.key.parent];
    if (total.key.kind != TotalKind::kRow) continue;
    thread = is_other(total) ? kNoThread : context.thread_of(total);
    if (total.key.detail == format::kInNanoseconds) ns_per_tick = 1;
  }
}

ProfileEvents::Total ProfileEvents::total(uint32_t index) const {
  Total total{table_.totals[index], rows_[index].first, rows_[index].second};
  total.key.type = type_number(context_.source, total.key.type);
  return total;
}

classic::Event ProfileEvents::event_of(const format::TotalKey& key) {
  const Source& source = context_.source;
  if (key.detail == format::kOtherDetail) return {};
  if (key.type == format::kRegionType && key.value > UINT32_MAX) {
    const auto known = table_.regions.find(key.value);
    const uint32_t region = known != table_.regions.end() ? known->second : static_cast<uint32_t>(key.value);
    return region_meaning(definitions_, source, region).event;
  }
  CodeLocations& code = definitions_.code_locations;
  if (!code.holds_addresses(key.type)) return {key.type, static_cast<int64_t>(key.value)};
  return {key.type,
          code.events_for(source.number, {format::Tag::kEvent, key.type, context_.end_ticks, key.value, {}})
              .front()
              .value};
}

std::span<const classic::Event> ProfileEvents::events_at(uint32_t type, uint32_t level, uint64_t address) {
  const struct {
    format::CallStack fields;
    uint64_t address;
  } stack{{type, level}, address};
  return definitions_.code_locations.events_of_stack(
      context_.source.number, {format::Tag::kCallStack, 0, context_.end_ticks, 0, format::bytes_of(stack)});
}

std::span<const classic::Event> ProfileEvents::callers_of(const Total& site) {
  if (site.key.value != 0) return events_at(format::kCallerType, 1, site.key.value);
  events_.clear();
  for (uint32_t index = site.key.parent; index != 0 && table_.totals[index].key.kind == TotalKind::kFrame &&
                                         events_.size() < size_t{2} * format::kDeepestLevel;
       index = table_.totals[index].key.parent) {
    const format::Total& frame = table_.totals[index];
    if (is_other(frame)) return {};
    const std::span<const classic::Event> caller =
        events_at(format::kCallerType, frame.key.detail, frame.key.value);
    events_.insert(events_.begin(), caller.begin(), caller.end());
  }
  return events_;
}

std::span<const classic::Event> ProfileEvents::of(const Total& total) {
  const format::TotalKey& key = total.key;
  switch (key.kind) {
    case TotalKind::kReals:
      if (!is_other(total)) definitions_.real_types.insert(key.type);
      return {};
    case TotalKind::kValue:
      if (total.count == 0) return {};
      events_ = {event_of(key)};
      if (key.detail == format::kWithLine)
        events_.push_back(event_of({.type = key.type + format::kLineTypeOffset, .value = key.value}));
      return events_;
    case TotalKind::kPath:
    case TotalKind::kBeyond: return events_ = {event_of(key)};
    case TotalKind::kMark: {
      if (is_other(total)) return events_ = {classic::Event()};
      const auto text = texts_.find(key.value);
      const std::string_view shown = text != texts_.end() ? text->second : "(text not kept)";
      return events_ = {{key.type, definitions_.labels.value_of_mark(key.type, shown)}};
    }
    case TotalKind::kAddress:
      if (is_other(total)) return events_ = {classic::Event()};
      return events_at(key.type, key.detail, key.value);
    case TotalKind::kSite: return callers_of(total);
    default: return {};
  }
}

}  // namespace extrae::raw
