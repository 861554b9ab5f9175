#include "filter/filtered_trace.h"

#include <fmt/format.h>

#include <set>

#include "filter/cutter.h"
#include "filter/plan.h"
#include "format/catalogue.h"

namespace extrae::filter {
namespace {

// Notes which types are left.
class Survey final : public model::Sink {
 public:
  void events(model::Location /*location*/, uint64_t /*time*/,
              std::span<const model::Event> events) override {
    for (const model::Event& event : events) types.insert(event.type);
  }
  void state(const model::State& /*state*/) override {}
  void message(const model::Message& /*message*/) override {}

  std::set<uint32_t> types;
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

void drop_labels(const std::set<uint32_t>& left, std::map<uint32_t, model::EventType>& types) {
  constexpr uint32_t kRegionLines = format::kRegionType + format::kLineTypeOffset;  // only labels
  std::erase_if(types, [&](const auto& entry) {
    return !left.contains(entry.first == kRegionLines ? format::kRegionType : entry.first);
  });
  for (auto& [number, type] : types) {
    if (!types.contains(type.describes)) type.describes = 0;
    if (!types.contains(type.shares_track_of)) type.shares_track_of = 0;
  }
}

void report(const Window& window, const EventCounts& events, const RecordCounts& records,
            io::Findings& findings) {
  if (window.from > 0)
    findings.note(fmt::format("time 0 is {} s of the input", static_cast<double>(window.from) / 1e9));
  if (events.clipped > 0)
    findings.note("clipped " + io::counted(events.clipped, "region") + " to the window");
  if (events.left_open > 0)
    findings.note("closed " + io::counted(events.left_open, "slice") + " still open at the end of the trace");
  if (events.stray_ends > 0)
    findings.warn("left out " + io::counted(events.stray_ends, "end") + " with no beginning");
  if (records.messages_across_edges > 0) {
    findings.note("dropped " + io::counted(records.messages_across_edges, "message") +
                  " under way at an edge of the window");
  }
  if (records.messages_with_dropped_tasks > 0) {
    findings.note("dropped " + io::counted(records.messages_with_dropped_tasks, "message") +
                  " to or from other tasks");
  }
  if (events.lost_targets > 0)
    findings.note("dropped " + io::counted(events.lost_targets, "one-sided transfer") + " with other tasks");
}

std::string share_of(uint64_t kept, uint64_t all, const std::string& noun) {
  std::string text = fmt::format("{} of {}", kept, io::counted(all, noun));
  if (all == 0) return text;
  return fmt::format("{} ({:.1f}%)", text, 100 * static_cast<double>(kept) / static_cast<double>(all));
}

}  // namespace

FilteredTrace::FilteredTrace(model::Trace& input, model::Trace& surveyed, const Choice& choice,
                             std::vector<analysis::ShapeChoice> shapes, io::Findings& findings)
    : input_(input),
      plan_(new Plan{input.header(), choice, {input.header(), std::move(shapes)}}),
      header_(input.header()) {
  constexpr size_t kSortMemory = size_t{8} * 1024 * 1024;
  Plan& plan = *plan_;
  plan.numbers = select_tasks(choice.tasks, header_);
  if (!choice.rules.empty()) plan.rules.emplace(choice.rules, plan.input, plan.presentation, findings);
  if (const uint64_t least = choice.min_duration ? choice.min_duration->within(plan.input.duration) : 0)
    find_long_regions(surveyed, plan.roles, plan.window, least, plan.long_regions.emplace(kSortMemory));

  Survey survey;
  Cutter cutter(plan, survey);
  surveyed.replay(cutter);
  cutter.finish();
  const EventCounts& events = cutter.event_counts();
  const RecordCounts& records = cutter.counts();
  check_patterns(plan.roles.wanted(), plan.roles.unwanted(), "event type of the trace", findings);
  check_patterns(plan.wanted_regions, plan.unwanted_regions, "region of the chosen tasks, types and time",
                 findings);
  if (survey.types.empty() && records.states == 0 && records.messages == 0)
    throw NothingLeft("the filter leaves no event, state or message");
  if (events.written == 0 && events.seen > 0) findings.warn("the filter leaves none of the program's events");
  report(plan.window, events, records, findings);

  if (header_.start_wall_ns != 0) header_.start_wall_ns += plan.window.from;
  header_.duration = plan.window.to - plan.window.from;
  header_.event_count = events.written;
  header_.message_count = records.messages;
  if (!choice.types.empty() || !choice.excluded_types.empty()) drop_labels(survey.types, header_.types);
  share_kept_ = "kept " + share_of(events.written, events.seen, "event");
  if (plan.input.message_count > 0)
    share_kept_ += " and " + share_of(records.messages, plan.input.message_count, "message");
}

FilteredTrace::~FilteredTrace() = default;

void FilteredTrace::replay(model::Sink& sink) {
  Cutter cutter(*plan_, sink);
  input_.replay(cutter);
  cutter.finish();
}

}  // namespace extrae::filter
