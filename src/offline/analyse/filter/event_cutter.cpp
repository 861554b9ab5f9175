#include "offline/analyse/filter/event_cutter.h"

#include <algorithm>
#include <utility>

#include "offline/model/unmeasured.h"

namespace extrae::filter {
namespace {

using Kind = TypeRole::Kind;
using Listing = TypeRole::Listing;

// What belongs to a region is next to it, and a record may be huge.
constexpr size_t kReach = 16;

}  // namespace

EventCutter::EventCutter(Plan& plan, model::Sink& sink)
    : plan_(plan),
      sink_(sink),
      targets_(plan.input.topology, plan.numbers),
      phase_(plan.window.from > 0 ? Phase::kBefore : Phase::kInside),
      cpus_(plan.numbers.threads.size(), model::kNoCpu) {
  if (plan.long_regions) long_regions_.emplace(*plan.long_regions);
  if (plan.rules) plan.rules->forget_calls();
}

EventCutter::Track& EventCutter::track_of(uint32_t thread, uint32_t type) {
  Track& track = tracks_[uint64_t{thread} << 32 | type];
  if (track.role == nullptr) track.role = &plan_.roles.of(type);
  return track;
}

EventCutter::Mention EventCutter::mention_of(model::Event event) {
  constexpr size_t kMostRemembered = 65536;  // values may be ids that never come again
  auto& known = mentions_[event.type];
  if (const auto found = known.find(event.value); found != known.end()) return found->second;
  if (known.size() == kMostRemembered) known.clear();
  const std::string name = plan_.presentation.value_name(event.type, event.value);
  return known[event.value] = {plan_.wanted_regions.match(name), plan_.unwanted_regions.match(name)};
}

bool EventCutter::has_chosen_name(size_t index, const TypeRole& role) {
  if (plan_.wanted_regions.empty() && plan_.unwanted_regions.empty()) return true;
  Mention mention = mention_of(events_[index]);
  if (role.alias != 0 && index > 0 && events_[index - 1].type == role.alias) {
    const Mention other = mention_of(events_[index - 1]);
    mention = {mention.is_wanted || other.is_wanted, mention.is_unwanted || other.is_unwanted};
  }
  return (mention.is_wanted || plan_.wanted_regions.empty()) && !mention.is_unwanted;
}

bool EventCutter::judge(uint32_t thread, size_t index, const Track& track, OpenRegion& region) {
  const TypeRole& role = *track.role;
  if (!role.is_chosen() || role.is_built_in) return role.is_chosen();
  bool is_kept = has_chosen_name(index, role);
  if (plan_.rules && role.obeys_rules) {
    const auto callers = std::span(track.open).first(role.nests ? track.open.size() : 0);
    const uint32_t task = plan_.input.topology.threads[thread].task;
    is_kept = plan_.rules->allows(task, events_[index].type, region, callers) && is_kept;
  }
  if (!long_regions_ || !is_kept) return is_kept;
  while (long_regions_->peek() != nullptr && *long_regions_->peek() < region.place) long_regions_->pop();
  return long_regions_->peek() != nullptr && *long_regions_->peek() == region.place;
}

// A slice that is kept must end also when the one that replaces it is not.
EventCutter::Fate EventCutter::step(Track& track, std::optional<OpenRegion> next) {
  bool ends_one = false;
  if (!track.open.empty() && (!next || !track.role->nests)) {
    ends_one = track.open.back().is_kept;
    track.open.pop_back();
  }
  const bool begins_one = next && next->is_kept;
  if (next) track.open.push_back(std::move(*next));
  if (phase_ == Phase::kBefore) return Fate::kDrop;
  if (begins_one) return Fate::kKeep;
  return ends_one ? Fate::kEnd : Fate::kDrop;
}

// One that began before the window is drawn from its start, and so has a length that no call had.
bool EventCutter::ends_unmeasured_slice(size_t index) const {
  const Track& track = *event_tracks_[index];
  const bool ends_one = !track.open.empty() && (events_[index].value == 0 || !track.role->nests);
  if (!ends_one || !track.open.back().is_kept || track.role->is_built_in || phase_ == Phase::kBefore)
    return false;
  return track.open.back().begin < plan_.window.from || !model::is_measured(events_, index);
}

EventCutter::Fate EventCutter::follow_region(uint32_t thread, size_t index) {
  Track& track = *event_tracks_[index];
  const auto [type, value] = events_[index];
  if (value != 0) {
    OpenRegion region{value, first_place_ + index, time_};
    region.is_kept = judge(thread, index, track, region);
    if (!track.role->is_built_in) edges_.push_back({index, type, &track, true, region.is_kept});
    return step(track, std::move(region));
  }
  if (!track.open.empty()) {
    if (!track.role->is_built_in) edges_.push_back({index, type, &track, false, track.open.back().is_kept});
    return step(track, std::nullopt);
  }
  if (!track.role->is_chosen() || phase_ == Phase::kBefore) return Fate::kDrop;
  // Where values follow each other, a 0 is always in order, and may have a meaning.
  counts_.stray_ends += track.role->nests ? 1 : 0;
  return track.role->nests ? Fate::kDrop : Fate::kKeep;
}

// The nearest edge before the event, or else after it. With a type, only beginnings of that type count.
const EventCutter::Edge* EventCutter::owner_of(size_t index, uint32_t type) const {
  const auto fits = [type](const Edge& edge) {
    return type == 0 || (edge.type == type && edge.is_beginning);
  };
  const auto after =
      static_cast<size_t>(std::ranges::upper_bound(edges_, index, {}, &Edge::index) - edges_.begin());
  for (size_t edge = after; edge-- > after - std::min(after, kReach);) {
    if (fits(edges_[edge])) return &edges_[edge];
  }
  for (size_t edge = after; edge < std::min(edges_.size(), after + kReach); ++edge) {
    if (fits(edges_[edge])) return &edges_[edge];
  }
  return nullptr;
}

EventCutter::Fate EventCutter::follow_other(size_t index) {
  Track& track = *event_tracks_[index];
  const TypeRole& role = *track.role;
  const model::Event event = events_[index];
  const bool accompanies = role.kind == Kind::kFollower || role.kind == Kind::kDetail;
  const Edge* owner = accompanies ? owner_of(index, role.leader) : nullptr;
  bool is_kept = role.is_chosen();
  if (owner != nullptr && role.listing != Listing::kExcluded)
    is_kept = owner->track->role->is_chosen() ? owner->is_kept : role.listing == Listing::kListed;

  if (role.kind == Kind::kFollower) {
    if (event.value != 0) return step(track, OpenRegion{event.value, first_place_ + index, time_, is_kept});
    if (!track.open.empty()) return step(track, std::nullopt);
    if (role.nests) return Fate::kDrop;
    // What is left is an attribute whose value is 0.
  }
  if (!is_kept) return Fate::kDrop;
  if (phase_ == Phase::kInside) return Fate::kKeep;
  if (owner != nullptr && owner->is_kept) {
    std::vector<OpenRegion>& open = owner->track->open;
    if (!open.empty() && open.back().place == first_place_ + owner->index)
      open.back().details.push_back(event);
    return Fate::kDrop;
  }
  const bool is_early = time_ < plan_.window.from;
  if (role.kind == Kind::kLevel) track.level = is_early ? std::optional(event.value) : std::nullopt;
  return is_early ? Fate::kDrop : Fate::kKeep;
}

void EventCutter::add(model::Location location, uint64_t time, std::span<const model::Event> events) {
  reach(time);
  first_place_ += std::exchange(events_, events).size();
  time_ = time;
  event_tracks_.clear();
  for (const model::Event& event : events) {
    event_tracks_.push_back(&track_of(location.thread, event.type));
    counts_.seen += event_tracks_.back()->role->is_built_in ? 0 : 1;
  }
  if (phase_ == Phase::kAfter || plan_.numbers.threads[location.thread] == kDropped) return;
  cpus_[location.thread] = location.cpu;

  // Regions first, since what accompanies one may come before it.
  edges_.clear();
  fates_.resize(events.size());
  ends_unmeasured_.assign(events.size(), false);
  for (size_t index = 0; index < events.size(); ++index) {
    if (event_tracks_[index]->role->kind != Kind::kRegion) continue;
    ends_unmeasured_[index] = ends_unmeasured_slice(index);
    fates_[index] = follow_region(location.thread, index);
  }
  for (size_t index = 0; index < events.size(); ++index) {
    const TypeRole& role = *event_tracks_[index]->role;
    if (events[index].type == model::kUnmeasured.type)
      continue;  // it is written with the end that it is about
    const Fate fate = role.kind == Kind::kRegion ? fates_[index] : follow_other(index);
    if (fate == Fate::kDrop) continue;
    if (ends_unmeasured_[index]) output_.push_back(model::kUnmeasured);
    output_.push_back({events[index].type, fate == Fate::kKeep ? events[index].value : 0});
    counts_.written += role.is_built_in ? 0 : 1;
  }
  write(location.thread, time);
}

void EventCutter::write(uint32_t thread, uint64_t time) {
  const size_t lost = targets_.renumber(thread, output_);
  counts_.lost_targets += lost;
  counts_.written -= lost;
  if (output_.empty()) return;
  sink_.events({plan_.numbers.threads[thread], cpus_[thread]}, time - plan_.window.from, output_);
  output_.clear();
}

void EventCutter::list_repeats(uint64_t key, const Track& track, bool is_start,
                               std::vector<Repeat>& repeats) const {
  const auto thread = static_cast<uint32_t>(key >> 32);
  const auto type = static_cast<uint32_t>(key);
  // A process that crashed has no end, and must not be given one.
  if (track.role->is_built_in && !is_start && plan_.window.reaches_the_end) return;
  if (is_start && track.level) repeats.push_back({thread, 0, {type, *track.level}});
  for (const OpenRegion& open : track.open) {
    if (!open.is_kept) continue;
    if (!is_start) {
      if (track.role->kind == Kind::kRegion && !track.role->is_built_in)
        repeats.push_back({thread, ~open.place, model::kUnmeasured});
      repeats.push_back({thread, ~open.place, {type, 0}});
      continue;
    }
    repeats.push_back({thread, open.place + 1, {type, open.value}});
    for (const model::Event& detail : open.details) repeats.push_back({thread, open.place + 1, detail});
  }
}

void EventCutter::count_open(const Track& track, bool is_start) {
  const Window& window = plan_.window;
  for (const OpenRegion& open : track.open) {
    if (!open.is_kept || track.role->kind != Kind::kRegion) continue;
    const bool is_early = open.begin < window.from;
    if (is_start) {
      counts_.clipped += is_early ? 1 : 0;
    } else if (window.reaches_the_end) {
      ++counts_.left_open;
    } else if (!is_early) {
      ++counts_.clipped;
    }
  }
}

// Each thread gets one record, with its slices in the order in which they began, or the reverse.
void EventCutter::write_edge(bool is_start) {
  std::vector<Repeat> repeats;
  for (const auto& [key, track] : tracks_) {
    const size_t before = repeats.size();
    list_repeats(key, track, is_start, repeats);
    if (track.role->is_built_in) continue;
    counts_.written += std::ranges::count_if(std::span(repeats).subspan(before), [](const Repeat& repeat) {
      return repeat.event.type != model::kUnmeasured.type;
    });
    count_open(track, is_start);
  }
  std::ranges::stable_sort(repeats, {}, [](const Repeat& repeat) {
    return std::tuple(repeat.thread, repeat.order, repeat.order == 0 ? repeat.event.type : 0);
  });
  for (size_t index = 0; index < repeats.size(); ++index) {
    output_.push_back(repeats[index].event);
    if (index + 1 == repeats.size() || repeats[index + 1].thread != repeats[index].thread)
      write(repeats[index].thread, is_start ? plan_.window.from : plan_.window.to);
  }
}

// Slices are opened only after the window's first instant, so that one which ends in it is not.
void EventCutter::reach(uint64_t time) {
  if (phase_ == Phase::kBefore && time > plan_.window.from) {
    write_edge(true);
    phase_ = Phase::kInside;
  }
  if (phase_ == Phase::kInside && plan_.window.is_over_at(time)) {
    write_edge(false);
    phase_ = Phase::kAfter;
  }
}

void EventCutter::finish() {
  reach(UINT64_MAX);
  if (std::exchange(phase_, Phase::kAfter) == Phase::kInside) write_edge(false);
}

// The events of an instant come after its operations, so a call that takes no time has not been seen yet.
bool EventCutter::keeps_call(uint32_t thread, uint32_t type, uint64_t begin) {
  const Track& track = track_of(thread, type);
  if (!track.open.empty() && track.open.back().begin == begin) return track.open.back().is_kept;
  return track.role->is_chosen() && !long_regions_ && plan_.wanted_regions.empty() &&
         plan_.unwanted_regions.empty();
}

}  // namespace extrae::filter
