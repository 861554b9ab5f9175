#include "offline/read/raw/definitions/call_attributes.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "offline/classic/keys.h"

namespace extrae::raw {

namespace {

constexpr uint32_t kOuterCallType = classic::kExactRealType + 1;

}  // namespace

classic::Event outer_call_event(uint32_t calls_inside) { return {kOuterCallType, calls_inside}; }

CallAttributes::Use CallAttributes::use_of(uint32_t type) {
  Use& use = recent_[format::type_entry(type)];
  if (use.type == type) [[likely]]
    return use;
  const classic::EventType& known = types_[type];
  const uint32_t original = known.copy_of != 0 ? known.copy_of : type;
  const bool is_followed = known.is_key && known.describes != classic::kAnyType;
  return use = {type, original == format::kRegionType || original == format::kSpanWorkType,
                is_followed ? known.describes : 0};
}

CallAttributes::Calls& CallAttributes::calls_of(uint32_t type) {
  std::vector<Calls>& all = rows_[location_.thread].calls;
  const auto found = std::ranges::find(all, type, &Calls::type);
  return found != all.end() ? *found : all.emplace_back(Calls{type});
}

void CallAttributes::flush() {
  if (!record_.empty()) sink_.events(location_, time_, record_);
  record_.clear();
}

// After an end in the same record it would be read as a value that returns. Of several of one type for one
// call, the record needs only the last.
void CallAttributes::add_attribute(classic::Event event, uint32_t described) {
  const auto owner = std::ranges::find(record_.rbegin(), record_.rend(), described, &classic::Event::type);
  if (owner == record_.rend() && described == format::kMarkType) return;
  if (owner != record_.rend() && owner->value == 0) {
    flush();
  } else if (const auto earlier =
                 std::ranges::find(record_.rbegin(), owner, event.type, &classic::Event::type);
             earlier != owner) {
    record_.erase(std::next(earlier).base());
  }
  record_.push_back(event);
}

void CallAttributes::give(classic::Event event, uint32_t described, uint64_t calls_inside) {
  if (described != format::kMarkType) {
    Calls& calls = calls_of(described);
    if (calls_inside >= calls.depth) return;
    const auto depth = static_cast<uint32_t>(calls.depth - calls_inside);
    const auto own = std::ranges::equal_range(calls.values, depth, {}, &Value::depth);
    const auto earlier =
        std::ranges::find(own, event.type, [](const Value& value) { return value.event.type; });
    const Value value{event, depth, calls_inside > 0};
    if (earlier == own.end()) {
      calls.values.insert(own.end(), value);
    } else {
      *std::shift_left(earlier, own.end(), 1) = value;
    }
  }
  if (calls_inside == 0) add_attribute(event, described);
}

// The call's values go to `taken`, if that is not null.
void CallAttributes::end_call(Calls& calls, std::vector<Value>* taken) {
  if (calls.depth == 0) return;
  std::vector<Value>& values = calls.values;
  const auto own = std::ranges::lower_bound(values, calls.depth--, {}, &Value::depth);
  for (const Value& value : std::span(own, values.end())) {
    const auto outer = std::find_if(std::make_reverse_iterator(own), values.rend(),
                                    [&](const Value& other) { return other.event.type == value.event.type; });
    record_.push_back({value.event.type, outer != values.rend() ? outer->event.value : 0});
  }
  if (taken != nullptr) taken->assign(own, values.end());
  values.erase(own, values.end());
}

void CallAttributes::add_waiting(Calls& calls) {
  const auto own = std::ranges::lower_bound(calls.values, calls.depth, {}, &Value::depth);
  for (Value& value : std::span(own, calls.values.end())) {
    if (std::exchange(value.is_waiting, false)) add_attribute(value.event, calls.type);
  }
}

// A switch stays one record, since readers know by that which events only carry calls.
void CallAttributes::switch_virtual_thread(std::span<const classic::Event> events) {
  const int64_t resumed = events.front().value;
  const int64_t left = std::exchange(rows_[location_.thread].virtual_thread, resumed);
  const auto entry =
      suspended_.try_emplace({topology_.threads[location_.thread].task, resumed != 0 ? resumed : left}).first;
  std::vector<std::vector<Value>>& carried = entry->second;
  for (const classic::Event& event : events) {
    record_.push_back(event);
    if (!use_of(event.type).is_call) continue;
    Calls& calls = calls_of(event.type);
    if (event.value == 0) {
      end_call(calls, &carried.emplace_back());
      continue;
    }
    ++calls.depth;
    if (carried.empty()) continue;
    for (const Value& value : carried.back()) {
      calls.values.push_back({value.event, calls.depth, value.is_waiting});
      record_.push_back(value.event);
    }
    carried.pop_back();
  }
  if (carried.empty()) suspended_.erase(entry);
}

void CallAttributes::events(model::Location location, uint64_t time, std::span<const classic::Event> events) {
  location_ = location;
  time_ = time;
  if (!events.empty() && events.front().type == format::kVirtualThreadType) {
    switch_virtual_thread(events);
    flush();
    return;
  }
  for (const classic::Event& event : events) {
    const Use use = use_of(event.type);
    if (use.described != 0) {
      give(event, use.described, std::exchange(calls_inside_, 0));
      continue;
    }
    if (event.type == kOuterCallType) {
      calls_inside_ = static_cast<uint64_t>(event.value);
      continue;
    }
    record_.push_back(event);
    if (!use.is_call) continue;
    Calls& calls = calls_of(event.type);
    if (event.value != 0) {
      ++calls.depth;
    } else {
      end_call(calls, nullptr);
      add_waiting(calls);
    }
  }
  flush();
}

}  // namespace extrae::raw
