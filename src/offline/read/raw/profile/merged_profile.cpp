#include "offline/read/raw/profile/merged_profile.h"

#include <algorithm>
#include <cmath>

#include "offline/read/raw/profile/profile_calls.h"
#include "offline/read/raw/profile/profile_regions.h"
#include "offline/read/raw/replay/region_stack.h"
#include "shared/format/attributes.h"
#include "shared/format/payloads.h"

namespace extrae::raw {
namespace {

using format::Fault;
using format::RowKind;
using format::Total;
using format::TotalKind;

// The rows of many threads are laid out as tracks that come last.
constexpr uint64_t kEndedThreadsTrack = format::kFiberTrackBit - 1;
constexpr uint64_t kVirtualThreadsTrack = UINT64_MAX;
constexpr uint64_t kSpansTrack = format::span_track(0, 0);

RowKind kind_of(const Total& row) { return static_cast<RowKind>(row.key.type); }

TrackKey track_of(const Source& source, const Total& row) {
  if (kind_of(row) == RowKind::kSpans) return {.task = source.task, .id = kSpansTrack};
  const uint64_t pool = kind_of(row) == RowKind::kEndedThreads ? kEndedThreadsTrack : kVirtualThreadsTrack;
  return {.task = source.task, .id = kind_of(row) == RowKind::kTrack ? row.key.value : pool};
}

format::ThreadContext context_of(const Total& row) {
  return {.row = kind_of(row) == RowKind::kChosen ? static_cast<uint32_t>(row.key.value) : format::kNoRow};
}

// A thread also gets the readings at the start and the end of the run, which are not folded.
void add_cpu_times(const ProfileEvents& table, const Source& source, uint32_t stream, model::Totals& totals) {
  for (uint32_t index = 1; index < table.end(); ++index) {
    const ProfileEvents::Total clock = table.total(index);
    if (clock.key.kind != TotalKind::kCpuClock || clock.thread == kNoThread) continue;
    CpuReading first{clock.max - clock.first, clock.second - clock.sum};
    CpuReading last{clock.max, clock.second};
    const RowKind row = kind_of(table.total(clock.key.parent));
    if (row == RowKind::kThread && stream == format::kFirstThreadStream && source.cpu_ns_at_start)
      first = {source.index.file.start.ticks, *source.cpu_ns_at_start};
    const auto later = source.last_cpu_readings.find(stream);
    const bool is_on_row = row <= RowKind::kChosen && clock.count > 0;
    if (is_on_row && later != source.last_cpu_readings.end() && later->second.ticks > last.ticks)
      last = later->second;
    const uint64_t span = clock.ns(last.ticks - first.ticks);
    model::add_to(totals.threads[clock.thread].cpu, std::min(last.cpu_ns - first.cpu_ns, span));
    model::add_to(totals.threads[clock.thread].cpu_span, span);
  }
}

}  // namespace

// Totals do not say when their ticks passed, so they get the mean rate of the process's life.
PartContext MergedProfile::context_for(const Source& source) const {
  const uint64_t end_ticks = end_ticks_[&source - sources_.data()];
  const uint64_t ticks = end_ticks - source.index.file.start.ticks;
  const uint64_t time = source.end - source.start;
  return {source, end_ticks,
          ticks > 0 && time > 0 ? static_cast<double>(time) / static_cast<double>(ticks) : 1,
          [](const Total&) { return 0; }};
}

// Returns kNoTimeline for a track.
TimelineId MergedProfile::add_timeline(const Source& source, const StreamIndex& owner, const Total& row) {
  if (kind_of(row) >= RowKind::kTrack) {
    const TrackKey key = track_of(source, row);
    Track& track = tracks_[key];
    track.reference = survey_->tracks.refer_to(key, static_cast<int64_t>(source.start));
    if (kind_of(row) == RowKind::kEndedThreads) track.ended_threads += row.second;
    return kNoTimeline;
  }
  const TimelineKey key = cpu_timeline_key(source.task, thread_number(source, owner.id), context_of(row));
  const uint64_t first = std::min(time_of(source, row.min), source.end);
  const TimelineId id = survey_->threads.enter(key, source, owner, first);
  Timeline& timeline = survey_->threads[id];
  timeline.last = std::max(timeline.last, source.end);
  timeline.has_content = timeline.has_content || row.count > 0 || row.first > 0;
  return id;
}

uint32_t MergedProfile::thread_of(const Source& source, uint32_t stream, const Total& row) const {
  if (kind_of(row) < RowKind::kTrack)
    return layout_->locate(source.task, thread_number(source, stream), context_of(row)).thread;
  return layout_->track_row(tracks_.at(track_of(source, row)).reference);
}

void MergedProfile::survey_table(const Source& source, const FoldedTable& table, Faults& faults) {
  TimelineId previous = kNoTimeline;
  for (uint32_t index = 1; index < table.totals.end(); ++index) {
    const Total& total = table.totals[index];
    if (total.key.kind == TotalKind::kFault && total.key.type < faults.size())
      faults[total.key.type] += total.count;
    if (total.key.kind == TotalKind::kIntegers && Labels::is_built_in(total.key.type))
      survey_->built_in_types.insert(total.key.type);
    if (total.key.kind != TotalKind::kRow) continue;
    survey_->events += total.count;
    const TimelineId timeline =
        total.key.detail != format::kOtherDetail ? add_timeline(source, table.owner, total) : kNoTimeline;
    if (timeline == kNoTimeline) continue;
    if (previous != kNoTimeline && survey_->threads[previous].successor == kNoTimeline)
      survey_->threads[previous].successor = timeline;
    previous = timeline;
  }
}

const Survey& MergedProfile::take_survey(const std::vector<TaskPlan>& tasks, const Options& options,
                                         model::Header& header, io::Findings& findings) {
  for (Source& source : sources_) {
    end_ticks_.push_back(last_ticks_of(store_, source));
    source.end = time_of(source, end_ticks_.back());
    duration_ = std::max(duration_, source.end);
  }
  survey_ = std::make_unique<Survey>(empty_survey(tasks.size(), options));
  ProfileTraffic traffic(tasks, definitions_.communicators);
  Faults faults{};
  uint64_t full_files = 0;
  for (Source& source : sources_) {
    const PartContext context = context_for(source);
    bool has_overflowed = false;
    const auto visit = [&](const FoldedTable& table) {
      survey_table(source, table, faults);
      ProfileEvents events(table, context, definitions_);
      for (uint32_t index = 1; index < table.totals.end(); ++index) {
        const format::TotalKey& key = table.totals[index].key;
        events.of(events.total(index));  // for their labels
        traffic.add(source.task, table.totals[index]);
        has_overflowed =
            has_overflowed || key.detail == format::kOtherDetail ||
            (key.kind == TotalKind::kBeyond && table.totals[key.parent].key.kind == TotalKind::kRow);
      }
    };
    refold(store_, source, context.end_ticks, context.end_ticks, visit, findings);
    full_files += has_overflowed ? 1 : 0;
  }
  findings.warn_of("a table was full in ", full_files, "raw file",
                   ", so some totals are together as (other); raise EXTRAE_PROFILE_ENTRIES");
  report(faults, findings);
  pairs_ = traffic.finish(findings);
  survey_->tracks.finish(definitions_, survey_->ends_of_tasks);
  layout_ = std::make_unique<Layout>(*survey_, store_, tasks, sources_, model::View(), options,
                                     header.topology, findings);
  for (const auto& [key, track] : tracks_) {
    if (key.id != kEndedThreadsTrack && key.id != kVirtualThreadsTrack) continue;
    pooled_threads_.push_back(layout_->track_row(track.reference));
    model::Thread& pool = header.topology.threads[pooled_threads_.back()];
    pool.count = static_cast<uint32_t>(track.ended_threads);
    if (options.names_rows)
      pool.name =
          key.id == kVirtualThreadsTrack ? "Virtual threads" : io::counted(pool.count, "later thread");
  }
  header.duration = duration_;
  header.event_count = survey_->events;
  for (const PairTraffic& pair : pairs_) header.message_count += pair.is_one_sided ? 0 : pair.amount.count;
  return *survey_;
}

void MergedProfile::report(const Faults& faults, io::Findings& findings) {
  const auto count = [&](Fault fault) { return faults[static_cast<size_t>(fault)]; };
  findings.warn_of("left out ", count(Fault::kNoRoom), "slice",
                   " while too many were open; raise EXTRAE_PROFILE_ENTRIES");
  report_repairs({count(Fault::kStrayLeave), count(Fault::kClosedByOuter), count(Fault::kOpenAtEnd)},
                 findings);
  findings.warn_of("left out ", count(Fault::kStrayEnd), "end", " with no beginning");
  findings.warn_of("left out ", count(Fault::kNotFinite), "value", " of NaN or infinity");
  findings.warn_of("left out ", count(Fault::kUnknown), "record",
                   " of kinds that this release does not show");
  findings.warn_of("moved ", count(Fault::kOutOfOrder), "placed record",
                   " to the time of an earlier call's, since a profile cannot sort them");
}

void MergedProfile::read_totals(const model::Header& header, classic::Definitions& definitions,
                                model::Totals& totals, io::Findings& findings) {
  for (const uint32_t thread : pooled_threads_) totals.threads[thread].is_pooled = true;
  ProfileRegions regions(definitions, totals);
  ProfileCalls calls(header, definitions, totals);
  io::Findings repeated;
  for (const Source& source : sources_) {
    PartContext context = context_for(source);
    const double later = std::round(static_cast<double>(duration_ - source.end) / context.ns_per_tick);
    const auto add = [&](const FoldedTable& table) {
      context.thread_of = [&](const Total& row) { return thread_of(source, table.owner.id, row); };
      ProfileEvents events(table, context, definitions_);
      regions.add(events);
      calls.add(events);
      add_cpu_times(events, source, table.owner.id, totals);
    };
    refold(store_, source, context.end_ticks,
           context.end_ticks + static_cast<uint64_t>(std::min(later, 0x1p62)), add, repeated);
  }
  for (const model::State& state : layout_->not_created_states(duration_))
    calls.add_state(state.location.thread, state.state, state.end);
  calls.finish(pairs_);
  regions.finish(findings);
}

}  // namespace extrae::raw
