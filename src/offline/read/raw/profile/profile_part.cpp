#include "offline/read/raw/profile/profile_part.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "shared/format/chunk_builder.h"
#include "shared/format/code_addresses.h"
#include "shared/format/payloads.h"

namespace extrae::raw {
namespace {

using format::Total;
using format::TotalKind;
using format::Use;
using model::ProfilePart;

bool is_other(const Total& total) { return total.key.detail == format::kOtherDetail; }

class Translator {
 public:
  Translator(const FoldedTable& table, const PartContext& context, Definitions& definitions)
      : table_(table), context_(context), definitions_(definitions), places_(table.totals.end()) {
    table.totals.for_each_text([&](std::span<const std::byte> text) {
      texts_[fold::value_of_text(text)] = {reinterpret_cast<const char*>(text.data()), text.size()};
    });
  }

  ProfilePart run() && {
    places_[0].ns_per_tick = context_.ns_per_tick;
    for (uint32_t index = 1; index < table_.totals.end(); ++index) {
      Total total = table_.totals[index];
      total.key.type = type_number(context_.source, total.key.type);
      const Place above = places_[total.key.parent];
      here_ = &places_[index];
      *here_ = {.thread = above.thread, .ns_per_tick = above.ns_per_tick};
      add(total, above);
    }
    return std::move(part_);
  }

 private:
  // What a total passes on to its children.
  struct Place {
    uint32_t thread = model::kNoThread;
    double ns_per_tick = 1;
    uint32_t path = model::kNoParent;
    uint32_t site = model::kNoParent;
    uint32_t value = model::kNoParent;
  };

  // A time that was cut short by damage may have gone below 0.
  uint64_t ns(uint64_t ticks) const {
    const auto signed_ticks = std::max<int64_t>(static_cast<int64_t>(ticks), 0);
    if (here_->ns_per_tick == 1) return signed_ticks;
    return static_cast<uint64_t>(
        std::min(std::round(static_cast<double>(signed_ticks) * here_->ns_per_tick), 0x1p63));
  }
  ProfilePart::Times times_of(const Total& total) const {
    return {total.count, ns(total.sum), ns(std::min(total.min, total.max)), ns(total.max)};
  }

  Record event_record(uint32_t type, uint64_t value) const {
    return {format::Tag::kEvent, type, context_.end_ticks, value, {}};
  }

  model::Event event_of(const format::TotalKey& key) {
    const Source& source = context_.source;
    if (key.detail == format::kOtherDetail) return {};
    if (key.type == format::kRegionType && key.value > UINT32_MAX) {
      const auto known = table_.regions.find(key.value);
      const uint32_t region =
          known != table_.regions.end() ? known->second : static_cast<uint32_t>(key.value);
      return region_meaning(definitions_, source, region).event;
    }
    if (!definitions_.code_locations.holds_addresses(key.type))
      return {key.type, static_cast<int64_t>(key.value)};
    return {key.type,
            definitions_.code_locations.value_for(source.number, event_record(key.type, key.value))};
  }

  // Its function and its line, or nothing.
  std::span<const model::Event> events_at(uint32_t type, uint32_t level, uint64_t address) {
    const struct {
      format::CallStack fields;
      uint64_t address;
    } stack{{type, level}, address};
    return definitions_.code_locations.events_of_stack(
        context_.source.number, {format::Tag::kCallStack, 0, context_.end_ticks, 0, format::bytes_of(stack)});
  }

  void add_integers(const Total& total) {
    const auto was = [&](Use use) { return (total.second & bit_of(use)) != 0; };
    part_.integers.push_back(
        {.type = total.key.type,
         .is_other = is_other(total),
         .count = total.count,
         .min = static_cast<int64_t>(total.min),
         .max = static_cast<int64_t>(total.max),
         .sum = total.sum,
         .high_sum = static_cast<int64_t>(total.first),
         .was_counter = was(Use::kCounter),
         .was_slices = was(Use::kUndescribed) || was(Use::kSideSlices) || was(Use::kSlices),
         .was_nested = was(Use::kSideNested) || was(Use::kNested)});
  }

  void add_value(const Total& total) {
    if (total.count == 0) return;
    ProfilePart::Value value{
        here_->thread,
        event_of(total.key),
        times_of(total),
        ns(total.first),
        ns(total.second),
        total.min <= total.max,
        total.key.detail != format::kOfNewThread,
        is_other(total) ? total.key.type == 0 : total.key.detail != format::kOutsidePaths};
    here_->value = static_cast<uint32_t>(part_.values.size());
    part_.values.push_back(value);
    if (total.key.detail != format::kWithLine) return;
    value.event = event_of({.type = total.key.type + format::kLineTypeOffset, .value = total.key.value});
    part_.values.push_back(value);
  }

  void add_unmeasured(const Total& total, const Place& above) {
    if (above.value == model::kNoParent) return;
    ProfilePart::Value& value = part_.values[above.value];
    value.is_timed = true;
    value.unmeasured = std::min(total.count, value.times.count);
  }

  void add_instant(model::Event event, const Total& total) {
    part_.values.push_back({.thread = here_->thread, .event = event, .times = {.count = total.count}});
  }

  void add_site(const Total& total) {
    here_->site = static_cast<uint32_t>(part_.sites.size());
    const std::span<const model::Event> caller = events_at(format::kCallerType, 1, total.key.value);
    part_.sites.push_back({.is_known = !is_other(total),
                           .call = {total.key.type, total.key.detail},
                           .function = caller.empty() ? model::Event() : caller.front(),
                           .line = caller.empty() ? model::Event() : caller.back(),
                           .calls = total.count,
                           .time = ns(total.sum),
                           .size = total.first,
                           .sent = total.second});
  }

  void add(const Total& total, const Place& above) {
    const format::TotalKey& key = total.key;
    const bool has_site = above.site != model::kNoParent;
    switch (key.kind) {
      case TotalKind::kRow:
        here_->thread = is_other(total) ? model::kNoThread : context_.thread_of(total);
        if (key.detail == format::kInNanoseconds) here_->ns_per_tick = 1;
        break;
      case TotalKind::kIntegers:
        if (total.count > 0) add_integers(total);
        break;
      case TotalKind::kReals:
        if (!is_other(total)) definitions_.real_types.insert(key.type);
        part_.reals.push_back({key.type, is_other(total), total.count, std::bit_cast<double>(total.min),
                               std::bit_cast<double>(total.max), std::bit_cast<double>(total.sum)});
        break;
      case TotalKind::kValue: add_value(total); break;
      case TotalKind::kUnmeasured: add_unmeasured(total, above); break;
      case TotalKind::kPath:
      case TotalKind::kBeyond:
        here_->path = static_cast<uint32_t>(part_.paths.size());
        part_.paths.push_back({here_->thread, above.path, event_of(key), total.count, ns(total.sum),
                               key.kind == TotalKind::kBeyond, key.detail != format::kOfNewThread});
        break;
      case TotalKind::kMark: {
        const auto text = texts_.find(key.value);
        const std::string_view shown = text != texts_.end() ? text->second : "(text not kept)";
        add_instant(is_other(total) ? model::Event()
                                    : model::Event{key.type, definitions_.marks.value_for(key.type, shown)},
                    total);
        break;
      }
      case TotalKind::kAddress:
        if (is_other(total)) add_instant({}, total);
        for (const model::Event& event : events_at(key.type, key.detail, key.value))
          add_instant(event, total);
        break;
      case TotalKind::kState: part_.states.push_back({here_->thread, key.type, ns(total.sum)}); break;
      case TotalKind::kMpiLife:
        if (here_->thread == model::kNoThread) break;
        part_.mpi_moments.push_back({here_->thread,
                                     key.type == static_cast<uint32_t>(format::MpiMoment::kFinalizing),
                                     time_of(context_.source, total.min), ns(total.sum)});
        break;
      case TotalKind::kSite: add_site(total); break;
      case TotalKind::kSiteTraffic: {
        if (!has_site)
          part_.sites.push_back({.is_known = !is_other(total), .call = {}, .function = {}, .line = {}});
        ProfilePart::Site& site = has_site ? part_.sites[above.site] : part_.sites.back();
        site.messages = total.count;
        site.bytes = total.sum;
        break;
      }
      case TotalKind::kOperation:
        part_.operations.push_back({here_->thread, has_site ? part_.sites[above.site].call : model::Event(),
                                    key.type, key.value, times_of(total)});
        break;
      default: break;
    }
  }

  const FoldedTable& table_;
  const PartContext& context_;
  Definitions& definitions_;
  std::unordered_map<uint64_t, std::string_view> texts_;
  std::vector<Place> places_;  // by total
  Place* here_ = nullptr;
  ProfilePart part_;
};

}  // namespace

model::ProfilePart translate(const FoldedTable& table, const PartContext& context, Definitions& definitions) {
  return Translator(table, context, definitions).run();
}

}  // namespace extrae::raw
