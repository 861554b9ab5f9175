#include "offline/read/raw/cut/thinner.h"

#include "offline/read/raw/definitions/keys.h"

namespace extrae::raw {

using format::Tag;
using Kind = SharedTimeline::Kind;

namespace {

// Event types are their own keys among values and details.
uint64_t key_with_tag(Tag tag, uint32_t number) { return uint64_t{static_cast<uint8_t>(tag)} << 32 | number; }

// A value of one kind does not replace one of another.
uint64_t key_of_attribute(const Record& attribute) {
  if (attribute.tag == Tag::kSmallAttribute)
    return key_with_tag(Tag::kIntegerAttribute, format::small_key(attribute.operand));
  const bool has_text = attribute.tag == Tag::kTextAttribute;
  const uint32_t key = has_text ? fields_of<format::Key>(attribute).key : attribute.operand;
  return key_with_tag(attribute.tag, key);
}

}  // namespace

void Thinner::add(ThinnedThread& thread, const Place& place, const Record& record) {
  ++order_;
  const Item item{thread, place, record, record};
  switch (record.tag) {
    case Tag::kSelectTrack: break;
    // A reading says nothing about the time on another row.
    case Tag::kSelectRow:
    case Tag::kResume:
    case Tag::kSuspend: thread.cpu_reading.reset(); break;
    case Tag::kCpuClock: thread.cpu_reading = save(item); break;
    case Tag::kPushState:
    case Tag::kOverheadBegin: thread.states.push_back(save(item)); break;
    case Tag::kPopState:
    case Tag::kOverheadEnd:
      if (!thread.states.empty()) thread.states.pop_back();
      break;
    case Tag::kTracing: thread.tracing = save(item); break;
    case Tag::kThreadEnd: thread.has_ended = true; break;
    default: is_for_track(record.tag) ? add_to_track(thread, place, record) : add_to_thread(item);
  }
}

void Thinner::pass_gap(ThinnedThread& thread) { thread.own = {}; }

void Thinner::add_to_track(ThinnedThread& thread, const Place& place, const Record& record) {
  const std::optional<TrackItem> inner = track_item(place, record);
  if (!inner) return;
  const auto track = shared_.try_emplace({Kind::kTrack, inner->track}).first;
  add_to(track->second, track->second, {thread, place, inner->record, record});
  if (track->second.empty()) shared_.erase(track);
}

void Thinner::add_to_thread(const Item& item) {
  const format::ThreadContext& context = item.place.context;
  OpenRecords& own = item.thread.own;
  if (!item.place.is_resumed()) {
    add_to(own, context.row == format::kNoRow ? own : shared_[{Kind::kChosenRow, context.row}], item);
    return;
  }
  const auto entry = shared_.try_emplace({Kind::kVirtualThread, context.virtual_thread}).first;
  OpenRecords& carried = entry->second;
  // What finds no call of the virtual thread is for one of the thread itself.
  const bool is_own = carried.calls().empty() && (is_leave(item.record.tag) || is_attribute(item.record.tag));
  add_to(is_own ? own : carried, carried, item);
  if (carried.empty()) shared_.erase(entry);
}

void Thinner::add_to(OpenRecords& calls, OpenRecords& values, const Item& item) {
  const Record& record = item.record;
  switch (record.tag) {
    case Tag::kEnter:
      calls.enter(record, item.place, item.whole, order_);
      item.thread.ended_at.reset();
      break;
    case Tag::kLeave:
    case Tag::kLeaveCall:
      calls.leave(record.operand, call_of(record));
      item.thread.ended_at = item.place.ticks;
      break;
    case Tag::kEvent: add_value(calls, values, item, record.operand, record.value == 0); break;
    case Tag::kRealEvent:
      add_value(calls, values, item, key_with_tag(record.tag, record.operand), false);
      break;
    case Tag::kText: add_value(calls, values, item, fields_of<format::Text>(record).type, false); break;
    case Tag::kCallStack:
      if (const uint32_t type = fields_of<format::CallStack>(record).type; !ValueKinds::is_sample(type))
        add_detail(calls, values, item, key_with_tag(record.tag, type));
      break;
    default:
      if (is_attribute(record.tag) && record.tag != Tag::kOfMark) add_attribute(calls, item);
  }
}

void Thinner::add_attribute(OpenRecords& calls, const Item& item) {
  const bool names_call = item.record.tag == Tag::kOfCall;
  const auto named = fields_of<format::OfCall>(item.record);
  const std::optional<Record> attribute = names_call ? inner_record(item.record, sizeof named) : item.record;
  OpenRecord* call =
      names_call ? calls.find_call(named.region, named.call) : calls.innermost_with_attributes(kinds_);
  if (call != nullptr && attribute) call->describe({key_of_attribute(*attribute), names_call, save(item)});
}

void Thinner::add_value(OpenRecords& calls, OpenRecords& values, const Item& item, uint64_t key,
                        bool is_zero) {
  auto entry = values.values().find(key);
  if (entry == values.values().end()) {
    const auto [known, is_new] = known_kinds_.try_emplace(static_cast<uint32_t>(key));
    if (is_new) known->second = kinds_.of(known->first);
    const ValueKind kind = item.record.tag == Tag::kRealEvent ? ValueKind::kLevel : known->second;
    if (kind == ValueKind::kDetail) add_detail(calls, values, item, key);
    if (kind == ValueKind::kInstant) item.thread.ended_at = item.place.ticks;
    if (kind == ValueKind::kDetail || kind == ValueKind::kInstant || kind == ValueKind::kIncrease) return;
    entry = values.values().try_emplace(key, OpenRecords::Values{kind}).first;
  }
  auto& [kind, open] = entry->second;
  if (!open.empty() && (kind != ValueKind::kNested || is_zero)) open.pop_back();
  if (!is_zero || kind == ValueKind::kLevel) open.emplace_back(item.place, item.whole, order_);
  if (kind == ValueKind::kLevel) return;
  item.thread.ended_at = is_zero ? std::optional(item.place.ticks) : std::nullopt;
  if (!is_zero) item.thread.latest_slices = key;
  // A server has had more fibers than memory holds.
  if (open.empty() && &values != &item.thread.own) values.values().erase(entry);
}

// It is of the slice that began last.
void Thinner::add_detail(OpenRecords& calls, OpenRecords& values, const Item& item, uint64_t key) {
  if (item.thread.ended_at == item.place.ticks) return;
  OpenRecord* owner = calls.calls().empty() ? nullptr : &calls.calls().back();
  const auto slices = values.values().find(item.thread.latest_slices);
  if (slices != values.values().end() && !slices->second.open.empty() &&
      (owner == nullptr || owner->begin.order < slices->second.open.back().begin.order))
    owner = &slices->second.open.back();
  if (owner != nullptr) owner->describe({key, false, save(item)});
}

}  // namespace extrae::raw
