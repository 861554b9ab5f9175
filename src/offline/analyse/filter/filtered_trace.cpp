#include "offline/analyse/filter/filtered_trace.h"

#include <fmt/format.h>

#include "offline/analyse/filter/cutter.h"
#include "offline/analyse/filter/plan.h"

namespace extrae::filter {
namespace {

// Whether a region lasts long enough shows only at its end, so that takes a pass of its own.
class LongRegionFinder final : public model::Sink {
 public:
  LongRegionFinder(const Window& window, uint64_t min_duration, LongRegions& found)
      : window_(window), min_duration_(min_duration), found_(found) {}

  void end(const model::Slice& slice, const model::End& end) override {
    if (end.time - slice.begin >= min_duration_ && end.time >= window_.from && slice.begin <= window_.to)
      found_.add(slice.number);
  }

 private:
  Window window_;
  uint64_t min_duration_;
  LongRegions& found_;
};

// A slip in a list that keeps things would leave a trace that looks as if nothing had happened.
void check_patterns(const NamePatterns& wanted, const NamePatterns& unwanted, std::string_view subject,
                    io::Findings& findings) {
  if (!wanted.empty() && !wanted.has_matched())
    throw NothingLeft(fmt::format("no {} matches '{}'", subject, fmt::join(wanted.unmatched(), "' or '")));
  for (const NamePatterns* patterns : {&wanted, &unwanted}) {
    for (const std::string& pattern : patterns->unmatched())
      findings.warn(fmt::format("no {} matches '{}'", subject, pattern));
  }
}

void report_totals(const Counts& counts, io::Findings& findings) {
  if (counts.longest_reach == 0) return;
  findings.note(fmt::format("the first reading of a counter may include up to {} from before the window",
                            in_seconds(counts.longest_reach)));
}

void report_cut(const Window& window, const Counts& counts, io::Findings& findings) {
  if (window.from > 0) findings.note(fmt::format("time 0 is {} of the input", in_seconds(window.from)));
  findings.note_of("clipped ", counts.clipped, "region", " to the window");
  findings.note_of("dropped ", counts.messages_across_edges, "message",
                   " under way at an edge of the window");
  findings.note_of("dropped ", counts.messages_with_dropped_tasks, "message", " to or from other tasks");
  findings.note_of("dropped ", counts.lost_targets, "one-sided transfer", " with other tasks");
}

std::string share_of(uint64_t kept, uint64_t all, const std::string& noun) {
  std::string text = fmt::format("{} of {}", kept, io::counted(all, noun));
  if (all == 0) return text;
  return fmt::format("{} ({:.1f}%)", text, 100 * static_cast<double>(kept) / static_cast<double>(all));
}

}  // namespace

FilteredTrace::FilteredTrace(model::Trace& input, const Choice& choice, io::Findings& findings,
                             uint64_t events_not_read)
    : input_(input), plan_(new Plan{input.header(), choice}), header_(input.header()) {
  constexpr size_t kSortMemory = size_t{8} * 1024 * 1024;
  Plan& plan = *plan_;
  plan.numbers = select_tasks(choice.tasks, header_);
  if (!choice.rules.empty()) plan.rules.emplace(choice.rules, plan.input, findings);
  if (!choice.conditions.empty()) plan.conditions = std::make_unique<Conditions>(choice.conditions, input);
  if (const uint64_t least = choice.min_duration ? choice.min_duration->within(plan.input.duration) : 0) {
    LongRegionFinder finder(plan.window, least, plan.long_regions.emplace(kSortMemory));
    input.replay(finder);
    plan.long_regions->finish();
  }

  model::EventCounter written;
  Cutter cutter(plan, written);
  input.replay(cutter);
  cutter.finish();
  if (plan.rules) plan.rules->warn_of_missing_sources(findings);
  const Counts& counts = cutter.counts();
  check_patterns(plan.types.wanted(), plan.types.unwanted(), "event type of the trace", findings);
  check_patterns(plan.wanted_regions, plan.unwanted_regions, "region of the chosen tasks, types and time",
                 findings);
  if (plan.conditions && counts.meeting_conditions == 0)
    throw NothingLeft(fmt::format("no call or mark of the chosen tasks, types and time matches '{}'",
                                  fmt::join(choice.conditions, "' and '")));
  findings.note_of("closed ", counts.left_open, "slice", " still open at the end of the trace");
  findings.warn_of("left out ", counts.stray_ends, "end", " with no beginning");
  if (choice.is_for_totals) {
    report_totals(counts, findings);
  } else if (!written.has_any() && counts.states == 0 && counts.messages == 0) {
    throw NothingLeft("the filter leaves no event, state or message");
  } else {
    if (written.count() == 0 && cutter.events_seen() > 0)
      findings.warn("the filter leaves none of the program's events");
    report_cut(plan.window, counts, findings);
  }

  if (header_.start_wall_ns != 0) header_.start_wall_ns += plan.window.from;
  header_.duration = plan.window.to - plan.window.from;
  header_.complete_from = plan.window.clamp(header_.complete_from) - plan.window.from;
  header_.event_count = choice.is_for_totals ? cutter.events_seen() - counts.events_outside : written.count();
  header_.message_count = counts.messages;
  header_.is_workflow = header_.is_workflow && plan.numbers.tasks.front() != kDropped;
  header_.is_cut = true;
  share_kept_ = "kept " + share_of(written.count(), cutter.events_seen() + events_not_read, "event");
  if (plan.input.message_count > 0)
    share_kept_ += " and " + share_of(counts.messages, plan.input.message_count, "message");
}

FilteredTrace::~FilteredTrace() = default;

const Window& FilteredTrace::window() const { return plan_->window; }

model::Repairs FilteredTrace::replay(model::Sink& sink) {
  Cutter cutter(*plan_, sink);
  const uint64_t too_deep = input_.replay(cutter).too_deep;
  cutter.finish();
  return {.too_deep = too_deep};
}

}  // namespace extrae::filter
