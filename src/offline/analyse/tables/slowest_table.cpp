// The slowest calls of each region, and for the summary those that stand out.
#include <map>

#include "offline/analyse/attributes/attribute_text.h"
#include "offline/analyse/tables/human.h"
#include "offline/analyse/tables/tables.h"

namespace extrae::report {
namespace {

using model::Cause;
using model::SlowCall;

struct Candidate {
  const SlowCall* call;
  const model::RegionTotals* region;
  std::optional<uint64_t> usual;  // the median of the region's measured calls, if it has others
  uint64_t weight = 0;            // for the summary

  uint64_t excess() const { return call->length - std::min(call->length, usual.value_or(0)); }
};

// Longest first. An unmeasured call is left out if it would not be among the slowest of its region.
std::vector<Candidate> candidates_of(const Totals& totals) {
  std::vector<Candidate> all;
  for (uint32_t index = 0; index < totals.slow_calls.size(); ++index) {
    const auto& [measured, unmeasured] = totals.slow_calls[index];
    const model::RegionTotals& region = totals.regions[index];
    const std::optional<uint64_t> median = index != kOther ? region.percentile(50) : std::nullopt;
    const auto add = [&](const SlowCall& call) {
      const bool has_others = region.calls.count > (call.is_measured ? 1U : 0U);
      all.push_back({&call, &region, has_others ? median : std::nullopt});
    };
    uint64_t least = measured.size() < region.calls.count ? UINT64_MAX : 0;
    for (const SlowCall& call : measured) {
      add(call);
      least = std::min(least, call.length);
    }
    for (const SlowCall& call : unmeasured) {
      if (call.length >= least) add(call);
    }
  }
  std::ranges::sort(all, [](const Candidate& left, const Candidate& right) {
    return left.call->is_slower_than(*right.call);
  });
  return all;
}

Cell text_or_none(std::string text) { return text.empty() ? Cell() : Cell(std::move(text)); }

void append_queued(const TableInput& input, const model::CallAttributes& call, std::string& text) {
  const auto* queued = model::find_attribute<int64_t>(call.attributes, model::Key::Meaning::kQueuedTime);
  if (queued == nullptr) return;
  std::string pair = input.has_plain_numbers || *queued < 0 ? "queued_ns=" + std::to_string(*queued)
                                                            : "queued=" + human_time(*queued);
  std::erase(pair, ' ');
  text += (text.empty() ? "" : " ") + pair;
}

Cell attributes_of(const TableInput& input, const SlowCall& call) {
  std::string text;
  if (call.own != nullptr) attributes::append_pairs(call.own->attributes, "", text);
  for (const auto& outer : call.around)
    attributes::append_pairs(outer->attributes, outer->region.name(), text);
  if (call.own != nullptr) append_queued(input, *call.own, text);
  return text_or_none(std::move(text));
}

Cell attributes_of(const TableInput& input, const Cause& cause) {
  std::string text;
  for (const Cause::Step* step = cause.steps.get(); step != nullptr; step = step->next.get()) {
    const bool is_cause = step->next == nullptr && step->call->region == cause.region;
    attributes::append_pairs(step->call->attributes, is_cause ? "" : step->call->region.name(), text);
    if (is_cause) append_queued(input, *step->call, text);
  }
  return text_or_none(std::move(text));
}

// On a shared row, the outermost call says whose it is.
std::string thread_name_of(const SlowCall& call, const model::Thread& row) {
  std::vector<const model::CallAttributes*> calls{call.own.get()};
  for (const auto& outer : call.around) calls.push_back(outer.get());
  std::erase(calls, nullptr);
  for (const model::CallAttributes* each : calls) {
    for (const model::Attribute& attribute : each->attributes) {
      if (attribute.key->meaning != model::Key::Meaning::kFiber) continue;
      const bool is_number = std::holds_alternative<int64_t>(attribute.value);
      return (is_number ? "Fiber " : "") + attributes::plain_text(attributes::value_of(attribute));
    }
  }
  return row.name;
}

std::string cause_name(const SlowCall& call) {
  const Cause& cause = call.cause;
  if (cause.kind == Cause::Kind::kCallee) return cause.region.name();
  if (cause.kind == Cause::Kind::kQueued) return "(queued)";
  if (cause.kind == Cause::Kind::kNoWork) return "(no recorded work)";
  // The readings are of the whole call, so as much as possible of them is taken to be the callees'.
  const uint64_t beyond = call.cpu->time - std::min(call.cpu->time, cause.time) + cause.time / 2;
  if (call.cpu->on_cpu > beyond) return "(own time, mostly on CPU)";
  return call.cpu->off_cpu > beyond ? "(own time, mostly off CPU)" : "(own time)";
}

Cell cpu_time_of(const SlowCall& call) {
  const model::CpuBounds& cpu = *call.cpu;
  return cpu.has_unread_thread ? Cell() : cpu_time_within(cpu, std::max(cpu.time, call.length));
}

Table table_of(const TableInput& input, std::span<const Candidate> candidates) {
  Table table{"slowest",
              "Slowest calls of each region",
              {{"region"},
               {"start_ns", Unit::kNanoseconds},
               {"duration_ns", Unit::kNanoseconds},
               {"open_ns", Unit::kNanoseconds},
               {"usual_ns", Unit::kNanoseconds},
               {"cpu_ns", Unit::kNanoseconds},
               {"thread"},
               {"thread_name"},
               {"attributes", Unit::kText, Style::kWhole},
               {"cause_calls", Unit::kCount},
               {"cause_time_ns", Unit::kNanoseconds},
               {"share_percent", Unit::kPercent},
               {"cause"},
               {"cause_attributes", Unit::kText, Style::kWhole}}};
  const model::Header& header = input.header;
  const std::vector<std::string> threads = thread_numbers(header.topology);
  const size_t count = std::min(candidates.size(), input.wanted_rows);
  table.unmade_rows = candidates.size() - count;
  uint64_t unmeasured = 0;
  for (const Candidate& candidate : candidates.first(count)) {
    const SlowCall& call = *candidate.call;
    const Cause& cause = call.cause;
    const bool has_thread = !header.is_workflow_row(call.thread);
    unmeasured += call.is_measured ? 0 : 1;
    table.rows.push_back(
        {call.region.name(), header.has_times ? Cell(input.window.from + call.begin) : Cell(),
         call.is_measured ? Cell(call.length) : Cell(), call.is_measured ? Cell() : Cell(call.length),
         candidate.usual ? Cell(*candidate.usual) : Cell(), cpu_time_of(call),
         has_thread ? Cell(threads[call.thread]) : Cell(),
         text_or_none(has_thread ? thread_name_of(call, header.topology.threads[call.thread]) : ""),
         attributes_of(input, call), cause.kind == Cause::Kind::kCallee ? Cell(cause.calls) : Cell(),
         cause.time, percentage(static_cast<double>(cause.time), static_cast<double>(call.length)),
         cause_name(call), attributes_of(input, cause)});
  }
  note_of("The trace lacks the beginning or the end of ", unmeasured, "call",
          ". One that a kill or a cut ended lasted at least its time open.", table);
  return table;
}

bool has_programs_attribute(const model::CallAttributes* call) {
  return call != nullptr && std::ranges::any_of(call->attributes, [](const model::Attribute& attribute) {
           return attribute.key->is_programs();
         });
}

// Whether its row says which call it was.
bool is_described(const SlowCall& call) {
  for (const Cause::Step* step = call.cause.steps.get(); step != nullptr; step = step->next.get()) {
    if (has_programs_attribute(step->call.get())) return true;
  }
  return has_programs_attribute(call.own.get()) || std::ranges::any_of(call.around, [](const auto& outer) {
           return has_programs_attribute(outer.get());
         });
}

bool is_noticeable(const Candidate& candidate, uint64_t duration) {
  constexpr uint64_t kMillisecond = 1'000'000;
  return candidate.excess() > std::min(kMillisecond, duration / 100);
}

bool stands_out(const Candidate& candidate, uint64_t duration) {
  if (!candidate.usual || !is_noticeable(candidate, duration)) return false;
  if (has_programs_attribute(candidate.call->own.get())) return true;
  if (candidate.excess() <= *candidate.usual / 2) return false;
  if (is_described(*candidate.call)) return true;
  // It is usual for a thread to wait long for work, and for the outermost call of a recursion to be long.
  const model::Action action = candidate.call->region.role().action;
  return action != model::Action::kConditionWait && action != model::Action::kJoinThread &&
         action != model::Action::kWaitForChild &&
         candidate.region->calls.sum / 2 <= candidate.region->inclusive;
}

// A request, its handler and its query are one delay. The outermost with attributes of its own tells it all.
std::vector<Candidate> one_for_each_cause(std::span<const Candidate> longest_first) {
  std::vector<Candidate> chosen;
  std::map<uint64_t, size_t> places;
  for (const Candidate& candidate : longest_first) {
    const auto [place, is_new] = places.try_emplace(candidate.call->cause.slice, chosen.size());
    if (is_new) {
      chosen.push_back(candidate);
    } else if (const SlowCall& call = *candidate.call;
               !has_programs_attribute(chosen[place->second].call->own.get()) &&
               has_programs_attribute(call.own.get()) && call.slice != call.cause.slice) {
      chosen[place->second] = candidate;
    }
  }
  return chosen;
}

// A call counts for less with each like it before it. Otherwise the requests that waited behind a slow one
// would take the place of its query.
std::vector<Candidate> most_telling(std::vector<Candidate> all, size_t most_rows) {
  const auto by_delay = [](const Candidate& each) {
    return std::pair(each.usual.has_value(), each.excess());
  };
  std::ranges::stable_sort(all, std::greater(), by_delay);
  std::map<std::tuple<const model::RegionTotals*, Cause::Kind, int64_t>, uint64_t> alike;
  for (Candidate& each : all)
    each.weight = each.excess() / ++alike[{each.region, each.call->cause.kind, each.call->cause.region.id}];
  std::ranges::stable_sort(all, std::greater(), [](const Candidate& each) {
    return std::tuple(each.usual.has_value(), is_described(*each.call), each.weight);
  });
  if (all.size() > most_rows) {
    // Calls with attributes come first, but leave a row to a greater delay that has none.
    const auto others = std::span(all).subspan(most_rows - 1);
    others.front() = *std::ranges::max_element(others, {}, &Candidate::weight);
    all.resize(most_rows);
  }
  std::ranges::stable_sort(all, std::greater(), [&](const Candidate& each) {
    return std::pair(is_described(*each.call), by_delay(each));
  });
  return all;
}

// Calls that never end are all as long as the rest of the trace, and would hide one that was really slow.
void leave_room_for_measured(std::vector<Candidate>& all) {
  constexpr size_t kMostUnmeasured = 2;
  if (std::ranges::none_of(all, [](const Candidate& each) { return each.call->is_measured; })) return;
  std::map<const model::RegionTotals*, size_t> unmeasured;
  std::erase_if(all, [&](const Candidate& each) {
    return !each.call->is_measured && ++unmeasured[each.region] > kMostUnmeasured;
  });
}

}  // namespace

Table slowest_table(const TableInput& input) {
  Table table = table_of(input, candidates_of(input.totals));
  if (table.rows.empty()) table.notes.emplace_back(kNoRegions);
  note_overflow(input.totals.regions, "regions", table);
  return table;
}

Table outlier_table(const TableInput& input, size_t most_rows) {
  std::vector<Candidate> all = candidates_of(input.totals);
  std::erase_if(all, [&](const Candidate& each) { return input.header.is_workflow_row(each.call->thread); });
  std::vector<Candidate> chosen;
  std::ranges::copy_if(all, std::back_inserter(chosen),
                       [&](const Candidate& each) { return stands_out(each, input.header.duration); });
  const bool has_outliers = !chosen.empty();
  // Where all are alike, or a kill ended the first, a user still wants to know which calls they were.
  std::ranges::copy_if(all, std::back_inserter(chosen), [&](const Candidate& each) {
    const bool is_unfinished = !each.usual && !each.call->is_measured;
    return (!has_outliers || (is_unfinished && is_noticeable(each, input.header.duration))) &&
           has_programs_attribute(each.call->own.get());
  });
  chosen = one_for_each_cause(chosen);
  leave_room_for_measured(chosen);
  chosen = most_telling(chosen, most_rows);
  Table table = table_of(input, chosen);
  table.title = has_outliers ? "Slow calls that stand out" : "Slowest calls with attributes";
  return table;
}

}  // namespace extrae::report
