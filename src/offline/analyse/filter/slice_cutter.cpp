// Slices, metrics and instants, and the edges of the window.
#include <algorithm>
#include <ranges>
#include <utility>

#include "offline/analyse/filter/cutter.h"

namespace extrae::filter {
namespace {

bool is_tracers(const model::Slice& slice) { return slice.category().origin == model::Origin::kTracer; }

bool is_process(const model::Slice& slice) {
  return slice.category().role.action == model::Action::kWorkflowProcess;
}

// A workflow's task counts once.
uint64_t as_region(const model::Slice& slice) { return is_tracers(slice) || is_process(slice) ? 0 : 1; }

}  // namespace

Cutter::Cutter(Plan& plan, model::Sink& sink)
    : plan_(plan),
      sink_(sink),
      output_(plan.numbers.threads.size(), sink),
      targets_(plan.input.topology, plan.numbers),
      phase_(plan.window.from > 0 ? Phase::kBefore : Phase::kInside) {
  if (plan.long_regions) long_regions_.emplace(*plan.long_regions);
  if (plan.conditions) conditions_met_.emplace(plan.conditions->inheritance());
  if (plan.rules) plan.rules->forget_calls();
}

bool Cutter::passes(model::Location location, uint64_t time) const {
  return plan_.window.holds(time) && moved(location).thread != kDropped;
}

Cutter::Match Cutter::match_of(model::Region region) {
  constexpr size_t kMostRemembered = 65536;  // ids may never come again
  auto& known = matches_[region.category];
  if (const auto found = known.find(region.id); found != known.end()) return found->second;
  if (known.size() == kMostRemembered) known.clear();
  const std::string name = region.name();
  return known[region.id] = {plan_.wanted_regions.match(name), plan_.unwanted_regions.match(name)};
}

// A workflow's task is also known by the name of its process.
bool Cutter::has_chosen_name(model::Region region, const model::Slice* process) {
  if (plan_.wanted_regions.empty() && plan_.unwanted_regions.empty()) return true;
  const Match own = match_of(region);
  const Match other = process != nullptr ? match_of(process->region) : own;
  return (own.is_wanted || other.is_wanted || plan_.wanted_regions.empty()) && !own.is_unwanted &&
         !other.is_unwanted;
}

// An attribute that is listed keeps what it belongs to.
bool Cutter::has_chosen_type(const model::Category& category, model::Attributes attributes) {
  const Listing listing = plan_.types.of(category);
  const auto is_listed = [&](const model::Attribute& attribute) {
    return plan_.types.of(*attribute.key) == Listing::kListed;
  };
  const bool has_listed = std::ranges::count_if(attributes, is_listed) > 0;
  return is_chosen(listing) || (has_listed && listing != Listing::kExcluded);
}

bool Cutter::keeps(const model::Slice& slice, const model::Slice* process) {
  const bool has_type = has_chosen_type(slice.category(), slice.attributes);
  if (!has_type || phase_ == Phase::kAfter || moved(slice.location).thread == kDropped) return false;
  if (is_tracers(slice)) return true;
  bool is_kept = has_chosen_name(slice.region, process);
  if (conditions_met_ && !plan_.conditions->are_all(conditions_met_->of(slice))) is_kept = false;
  if (plan_.rules && slice.category().is_filterable) {
    bool& drops_callees = decisions_[slice].drops_callees;
    drops_callees = slice.caller != nullptr && decisions_[*slice.caller].drops_callees;
    is_kept =
        plan_.rules->allows(plan_.input.topology.threads[slice.location.thread].task, slice, drops_callees) &&
        is_kept;
  }
  if (!long_regions_ || !is_kept) return is_kept;
  while (long_regions_->peek() != nullptr && *long_regions_->peek() < slice.number) long_regions_->pop();
  return long_regions_->peek() != nullptr && *long_regions_->peek() == slice.number;
}

model::Attributes Cutter::kept_attributes(uint32_t thread, const model::Category& category,
                                          model::Attributes all, size_t first) {
  attributes_.clear();
  const bool is_category_chosen = is_chosen(plan_.types.of(category));
  for (model::Attribute attribute : all.subspan(first)) {
    const Listing listing = plan_.types.of(*attribute.key);
    if (is_category_chosen ? listing == Listing::kExcluded : listing != Listing::kListed) continue;
    if (targets_.renumber(thread, all, attribute)) {
      attributes_.push_back(std::move(attribute));
    } else {
      ++counts_.lost_targets;
    }
  }
  return attributes_;
}

// In totals, the bytes of a call belong to the window in which it began.
model::Attributes Cutter::kept_attributes(const model::Slice& slice, model::Attributes all, size_t first) {
  using Meaning = model::Key::Meaning;
  kept_attributes(slice.location.thread, slice.category(), all, first);
  if (plan_.choice.is_for_totals && slice.begin < plan_.window.from) {
    std::erase_if(attributes_, [](const model::Attribute& attribute) {
      const Meaning meaning = attribute.key->meaning;
      return meaning == Meaning::kBytesSent || meaning == Meaning::kBytesReceived ||
             meaning == Meaning::kSize || meaning == Meaning::kTarget;
    });
  }
  return attributes_;
}

void Cutter::keep(const model::Slice& slice) {
  decisions_[slice].kept = &slice;
  if (phase_ == Phase::kBefore) decisions_[slice].early_attributes = slice.attributes;
  if (phase_ == Phase::kInside) begin_output(slice, slice.attributes);
}

void Cutter::begin_output(const model::Slice& slice, model::Attributes attributes) {
  counts_.meeting_conditions += as_region(slice);
  output_.begin(moved(slice.location), slice.begin - std::min(slice.begin, plan_.window.from), slice.region,
                kept_attributes(slice, attributes, 0));
}

void Cutter::begin(const model::Slice& slice) {
  seen_.begin(slice);
  if (conditions_met_) conditions_met_->begin(slice);
  const bool is_task = slice.category().role.action == model::Action::kWorkflowTask;
  const model::Slice* process =
      is_task && slice.outer == process_ ? std::exchange(process_, nullptr) : nullptr;
  reach(slice.begin);
  decisions_.add(slice) = {};
  if (is_process(slice)) {
    process_ = &slice;
    return;
  }
  const bool is_kept = keeps(slice, process);
  if (process != nullptr) {
    const Listing listing = plan_.types.of(process->category());
    if (is_kept ? listing != Listing::kExcluded
                : !is_chosen(plan_.types.of(slice.category())) && keeps(*process, nullptr))
      keep(*process);
  }
  if (is_kept) keep(slice);
}

void Cutter::annotate(const model::Slice& slice, model::Location location, uint64_t time) {
  seen_.annotate(slice, location, time);
  reach(time);
  if (decisions_[slice].kept == nullptr) return;
  if (phase_ == Phase::kBefore) {
    model::add_attribute(decisions_[slice].early_attributes, slice.attributes.back());
    return;
  }
  for (const model::Attribute& attribute :
       kept_attributes(slice, slice.attributes, slice.attributes.size() - 1))
    output_.annotate(moved(location), time - plan_.window.from, slice.category(), attribute);
}

void Cutter::end(const model::Slice& slice, const model::End& end) {
  seen_.end(slice, end);
  reach(end.time);
  if (conditions_met_) conditions_met_->end(slice, end);
  if (std::exchange(decisions_[slice].kept, nullptr) == nullptr || phase_ != Phase::kInside) return;
  const bool was_left_open = end.cause == model::End::Cause::kEndOfTrace;
  // A process that crashed has no end, and must not be given one.
  if (was_left_open && is_tracers(slice)) return;
  if (was_left_open) counts_.left_open += as_region(slice);
  // One that began before the window is drawn from its start, and so has a length that no call had.
  const bool is_measured = end.is_measured && (slice.begin >= plan_.window.from || is_tracers(slice));
  output_.end(slice.category(), {moved(end.location), end.time - plan_.window.from, is_measured,
                                 was_left_open ? model::End::Cause::kRecorded : end.cause});
}

// Where slices follow each other, an end is always in order, and may have a meaning in Paraver.
void Cutter::stray_end(model::Location location, uint64_t time, const model::Category& category) {
  seen_.stray_end(location, time, category);
  reach(time);
  if (!is_chosen(plan_.types.of(category)) || phase_ != Phase::kInside || !passes(location, time)) return;
  if (category.nests) {
    ++counts_.stray_ends;
  } else {
    sink_.stray_end(moved(location), time - plan_.window.from, category);
  }
}

void Cutter::metric(model::Location location, uint64_t time, const model::Metric& metric,
                    const model::Number& value) {
  seen_.metric(location, time, metric, value);
  reach(time);
  if (!is_chosen(plan_.types.of(metric)) || moved(location).thread == kDropped) return;
  if (plan_.window.holds(time)) {
    if (phase_ == Phase::kBefore) levels_.erase({location.thread, metric.id});
    if (const auto previous = readings_.extract({location.thread, metric.id}))
      counts_.longest_reach = std::max(counts_.longest_reach, plan_.window.from - previous.mapped());
    sink_.metric(moved(location), time - plan_.window.from, metric, value);
  } else if (phase_ == Phase::kBefore && metric.is_increase) {  // to repeat it would count it twice
    if (metric.origin == model::Origin::kProgram ||
        metric.meaning == model::Metric::Meaning::kHardwareCounter)
      readings_[{location.thread, metric.id}] = time;
  } else if (phase_ == Phase::kBefore && !plan_.choice.is_for_totals) {
    levels_[{location.thread, metric.id}] = {&metric, moved(location), value};
  }
}

bool Cutter::keeps_instant(model::Location location, uint64_t time, model::Region region,
                           model::Attributes attributes) {
  if (!has_chosen_type(*region.category, attributes) || !passes(location, time)) return false;
  if (!conditions_met_ || region.category->origin == model::Origin::kTracer) return true;
  const Conditions& conditions = *plan_.conditions;
  if (!conditions.are_all(conditions.met_by(region, attributes) |
                          conditions_met_->on_thread(location.thread)))
    return false;
  ++counts_.meeting_conditions;
  return true;
}

void Cutter::instant(model::Location location, uint64_t time, model::Region region,
                     model::Attributes attributes) {
  seen_.instant(location, time, region, attributes);
  reach(time);
  if (keeps_instant(location, time, region, attributes))
    sink_.instant(moved(location), time - plan_.window.from, region,
                  kept_attributes(location.thread, *region.category, attributes));
}

void Cutter::sample(model::Location location, uint64_t time, model::Region function,
                    model::Attributes stack) {
  seen_.instant(location, time, function, stack);
  reach(time);
  if (keeps_instant(location, time, function, stack))
    sink_.sample(moved(location), time - plan_.window.from, function,
                 kept_attributes(location.thread, *function.category, stack));
}

// Thread by thread, from the outermost.
std::vector<const model::Slice*> Cutter::kept_slices() {
  std::vector<const model::Slice*> slices;
  for (const Decision& decision : decisions_.all()) {
    if (decision.kept != nullptr) slices.push_back(decision.kept);
  }
  std::ranges::sort(
      slices, {}, [](const model::Slice* slice) { return std::pair(slice->location.thread, slice->number); });
  return slices;
}

void Cutter::open_window() {
  phase_ = Phase::kInside;
  for (const auto& [key, level] : std::exchange(levels_, {}))
    sink_.metric(level.location, 0, *level.metric, level.value);
  for (const model::Slice* slice : kept_slices()) {
    if (slice->begin < plan_.window.from) counts_.clipped += as_region(*slice);
    begin_output(*slice, decisions_[*slice].early_attributes);
  }
}

void Cutter::close_window() {
  phase_ = Phase::kAfter;
  const std::vector<const model::Slice*> slices = kept_slices();
  for (const model::Slice* slice : slices | std::views::reverse) {
    if (slice->begin >= plan_.window.from) counts_.clipped += as_region(*slice);
    output_.end(slice->category(),
                {moved(slice->location), plan_.window.to - plan_.window.from, is_tracers(*slice)});
    decisions_[*slice].kept = nullptr;
  }
}

// Slices are opened only after the window's first instant, so that one which ends in it is not.
void Cutter::reach(uint64_t time) {
  if (!plan_.window.holds(time)) counts_.events_outside += seen_.count() - seen_before_;
  seen_before_ = seen_.count();
  if (const model::Slice* process = std::exchange(process_, nullptr);
      process != nullptr && keeps(*process, nullptr))
    keep(*process);
  if (phase_ == Phase::kBefore && time > plan_.window.from) open_window();
  if (phase_ == Phase::kInside && plan_.window.is_over_at(time)) close_window();
}

void Cutter::finish() {
  reach(UINT64_MAX);
  output_.finish(plan_.window.to - plan_.window.from);
}

// An operation comes before the slices of its time, so a call that takes none has not been seen yet.
bool Cutter::keeps_call(const model::Operation& operation) {
  const model::Slice* call = output_.innermost(moved({operation.thread}).thread, *operation.call.category);
  if (call != nullptr && call->begin == operation.begin - plan_.window.from) return true;
  return operation.begin == operation.end && !long_regions_ && !conditions_met_ &&
         is_chosen(plan_.types.of(*operation.call.category)) && has_chosen_name(operation.call, nullptr);
}

}  // namespace extrae::filter
