#include "offline/analyse/totals/callees.h"

#include <algorithm>
#include <span>

namespace extrae::report {

[[gnu::noinline]] uint32_t Callees::make_room() {
  if (count_ == kMost)
    return static_cast<uint32_t>(std::ranges::min_element(all_, {}, &Callee::time) - all_.begin());
  all_.resize(++room_);
  return count_++;
}

void Callees::add(model::Region region, uint64_t time, Visit visit) {
  Callee& callee = all_[place_of(region)];
  ++callee.calls;
  callee.time += time;
  if (visit.length > callee.longest.length) callee.longest = std::move(visit);
}

model::Cause Callees::cause_beside(model::Cause rival) const {
  using model::Cause;
  constexpr uint32_t kMostSteps = 8;
  const std::span all = std::span(all_).first(count_);
  const auto heaviest = std::ranges::max_element(all, {}, &Callee::time);
  if (heaviest == all.end() || heaviest->time == 0 || heaviest->time < rival.time) return rival;
  const Visit& longest = heaviest->longest;
  const bool goes_deeper =
      (longest.cause.kind == Cause::Kind::kCallee || longest.cause.kind == Cause::Kind::kQueued) &&
      longest.cause.time > heaviest->time / 2;
  Cause cause = goes_deeper ? longest.cause
                            : Cause{Cause::Kind::kCallee, heaviest->time, longest.slice, heaviest->calls,
                                    heaviest->region};
  if (longest.attributes != nullptr) {
    const uint32_t count = cause.steps != nullptr ? cause.steps->count + 1 : 1;
    if (count <= kMostSteps)
      cause.steps = std::make_shared<Cause::Step>(Cause::Step{longest.attributes, cause.steps, count});
  }
  return cause;
}

}  // namespace extrae::report
