#include "offline/read/raw/run_file/record_choice.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "offline/classic/reserved.h"
#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"
#include "shared/format/code_addresses.h"

namespace extrae::raw::run_file {
namespace {

using format::Tag;

// They stay, and neither need nor change the records around them.
bool stands_alone(Tag tag) {
  return tag == Tag::kCpuClock || tag == Tag::kOverheadBegin || tag == Tag::kOverheadEnd;
}

// The merger counts such values for its warnings.
bool draws_warning(const Record& event) {
  constexpr uint64_t kMostExact = uint64_t{1} << 53;
  if (event.tag == Tag::kRealEvent) return !std::isfinite(std::bit_cast<double>(event.value));
  return event.value + kMostExact > 2 * kMostExact;
}

}  // namespace

uint64_t events_in(const Record& record) {
  if (is_attribute(record.tag)) return 0;
  return record.tag == Tag::kEvent && record.operand == format::kFunctionWithLineType ? 2 : 1;
}

void RecordChoice::begin_chunk(const format::ChunkHeader& header) {
  is_kept_.assign(1, 1);
  latest_ = kKept;
  latest_ticks_ = header.base_ticks;
  has_chosen_row_ = header.context.row != format::kNoRow;
}

RecordChoice::Group RecordChoice::add(const Record& record) {
  // A record that is out of order takes the time of the latest before it.
  if (record.ticks < latest_ticks_ && !is_attribute(record.tag)) keep(latest_);
  // The calls of threads that share a row affect each other.
  if (record.tag == Tag::kSelectRow) has_chosen_row_ = true;
  Group group = kKept;
  if (!stands_alone(record.tag)) {
    if (!has_chosen_row_) group = group_of(record);
    if (previous_ == kKept) keep(group);
    if (group == kKept) keep_surroundings();
    previous_ = group;
  }
  if (record.ticks >= latest_ticks_) {
    latest_ticks_ = record.ticks;
    latest_ = group;
  }
  return group;
}

RecordChoice::Group RecordChoice::group_of(const Record& record) {
  switch (record.tag) {
    case Tag::kEnter: return enter(record);
    case Tag::kLeave:
    case Tag::kLeaveCall: return leave(true, record.operand, static_cast<uint32_t>(record.value));
    case Tag::kEvent:
    case Tag::kRealEvent: return add_event(record);
    case Tag::kText: {
      if (fields_of<format::Text>(record).type != format::kMarkType) return kKept;
      const Group group = new_group();
      keep_if_new(format::hash(record.rest), group);
      return group;
    }
    default: return is_attribute(record.tag) ? add_attribute(record) : kKept;
  }
}

RecordChoice::Group RecordChoice::enter(const Record& record) {
  const Regions::Meaning* meaning = definitions_.regions.find(source_, record.operand);
  if (meaning == nullptr || meaning->state != 0) return kKept;
  const uint32_t type = meaning->event.type;
  if (type != attributed_type() && !is_work_type(type)) return kKept;
  open_.push_back({new_group(), true, record.operand, type, format::call_id(record.ticks)});
  return open_.back().group;
}

RecordChoice::Group RecordChoice::leave(bool is_region, uint32_t number, uint32_t id) {
  if (open_.empty()) return kKept;
  const OpenCall call = open_.back();
  if (call.is_region != is_region || call.number != number || (id != 0 && id != call.id)) return kKept;
  open_.pop_back();
  return call.group;
}

RecordChoice::Group RecordChoice::add_event(const Record& record) {
  constexpr size_t kMostSeries = 64;
  const uint32_t type = record.operand;
  const bool is_real = record.tag == Tag::kRealEvent;
  auto& recent = uses_[format::type_entry(type)];
  if (!recent || recent->first != type) recent = {type, use_of(type_number(source_, type))};
  const Use use = recent->second;
  if (use == Use::kOther || draws_warning(record) || (is_real && use != Use::kLevel)) return kKept;
  auto series = std::ranges::find(series_, type, &Series::type);
  if (series == series_.end() ? series_.size() == kMostSeries : series->is_real != is_real) return kKept;

  const bool is_end = use != Use::kLevel && record.value == 0;
  const Group group = is_end ? leave(false, type, 0) : new_group();
  if (use != Use::kLevel && !is_end) open_.push_back({group, false, type});
  if (use == Use::kFunction && !is_end)
    keep_if_new(format::hash(format::bytes_of(record.value), type), group);
  // The first ends the value from before the chunk, and the last lasts beyond it.
  if (series == series_.end()) {
    keep(group);
    series_.push_back({type, is_real, group});
  } else {
    series->last = group;
  }
  return group;
}

RecordChoice::Group RecordChoice::add_attribute(const Record& record) {
  if (open_.empty() || !open_.back().is_region) return kKept;
  const OpenCall& call = open_.back();
  const std::optional<GivenAttribute> given = attribute_in(definitions_, source_, record);
  if (!given || given->target == GivenAttribute::Target::kMark) return kKept;
  const bool is_its_own = given->target == GivenAttribute::Target::kInnermost
                              ? call.type == attributed_type()
                              : given->call.region == call.number && given->call.call == call.id;
  if (!is_its_own) return kKept;
  keep_if_new(format::hash(given->text.value_or(""), given->event.type), call.group);
  return call.group;
}

RecordChoice::Use RecordChoice::use_of(uint32_t type) const {
  if (type == format::kUserFunctionType || type == format::kFunctionWithLineType) return Use::kFunction;
  if (definitions_.code_locations.holds_addresses(type) || definitions_.labels.described_by(type) != 0)
    return Use::kOther;
  model::Metric metric;
  classic::describe_metric(type, metric);
  if (classic::origin_of(type) != model::Origin::kProgram &&
      metric.meaning != model::Metric::Meaning::kHardwareCounter)
    return Use::kOther;
  return definitions_.stacked_types.contains(type) ? Use::kStacked : Use::kLevel;
}

RecordChoice::Group RecordChoice::new_group() {
  is_kept_.push_back(0);
  return static_cast<Group>(is_kept_.size() - 1);
}

void RecordChoice::keep_if_new(uint64_t name, Group group) {
  if (names_.insert(name).second) keep(group);
}

// The open calls, the current values and the record before. add() keeps the record after.
void RecordChoice::keep_surroundings() {
  for (const OpenCall& call : open_) keep(call.group);
  for (const Series& series : series_) keep(series.last);
  keep(std::exchange(previous_, kKept));
  open_.clear();
  series_.clear();
}

}  // namespace extrae::raw::run_file
