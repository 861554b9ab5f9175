#include "offline/read/raw/survey/survey.h"

#include <fmt/format.h>

#include <algorithm>

#include "offline/classic/keys.h"
#include "offline/read/raw/clocks/caller_time.h"
#include "offline/read/raw/definitions/bookkeeping.h"
#include "offline/read/raw/definitions/mpi_operations.h"
#include "offline/read/raw/messages/call_tracker.h"
#include "offline/read/raw/survey/thread_tracker.h"
#include "shared/format/payloads.h"

namespace extrae::raw {
namespace {

using format::Tag;

bool is_mpi_message(const Record& record) {
  if (record.tag != Tag::kSend && record.tag != Tag::kReceive) return false;
  const uint32_t communicator = fields_of<format::MessageEnd>(record).communicator;
  return communicator != format::kUserCommunicator && communicator != format::kFlowCommunicator;
}

// Of a flow, or of one of the program's own messages.
template <typename Fields>
MessageKey key_of(const Fields& end, bool is_send, const Source& source, const TaskPlan& task) {
  // Two processes may claim one address, and their flows must not mix.
  uint32_t self = end.communicator == format::kFlowCommunicator ? source.task : task.address;
  if (end.partner == format::kAnyTask) self = format::kAnyTask;
  const uint32_t partner = end.partner == format::kOwnTask ? self : end.partner;
  return {.application = task.application,
          .communicator = end.communicator,
          .sender = is_send ? self : partner,
          .receiver = is_send ? partner : self,
          .id = end.id,
          .tag = end.tag};
}

// What a cut has restated at the start of a stream is no event of the stretch.
class Opening {
 public:
  Opening(const FileIndex& index, const StreamIndex& stream, uint64_t events)
      : is_open_(starts_late(index) && stream.first_ticks < index.kept.from),
        end_(index.kept.from),
        earlier_events_(events) {}

  // At the first record of the stretch, it takes back what was counted.
  void pass(uint64_t ticks, uint64_t& all_events, uint64_t& own_events) {
    if (!is_open_ || ticks < end_) [[likely]] {
      return;
    }
    is_open_ = false;
    all_events = earlier_events_;
    own_events = 0;
  }

 private:
  bool is_open_;
  uint64_t end_;
  uint64_t earlier_events_;
};

class Surveyor {
 public:
  Surveyor(ChunkStore& store, Definitions& definitions, Rows view, const Options& options,
           io::Progress& progress, Survey& survey)
      : store_(store),
        definitions_(definitions),
        view_(view),
        progress_(progress),
        survey_(survey),
        matcher_(options.sort_memory) {}

  void read(Source& source, const TaskPlan& task) {
    const RawFile& file = source.index.file;
    source.end =
        time_of(source, has_ended_in_order(file) ? file.status.end_ticks : source.last_definition_ticks);
    if (ends_early(source.index)) source.end = time_of(source, source.index.kept.until);
    matcher_.note_recording(task.application, task.address, source.index);

    std::vector<StreamIndex>& streams = source.index.threads;
    const auto first = std::ranges::lower_bound(streams, source.first_stream, {}, &StreamIndex::id);
    if (first == streams.end() || first->id != source.first_stream)
      streams.insert(first, {.id = source.first_stream, .os_thread = file.pid, .chunks = {}});
    source.gaps = source.virtual_thread_gaps = {};
    for (const LostStretch& lost : source.index.lost) {
      const uint64_t from = time_of(source, lost.from);
      const uint64_t until = std::max(from, time_of(source, lost.until));
      source.gaps.add(from, until);
      source.virtual_thread_gaps.add(from, until);
      survey_.tracks.add_lost_stretch(source.task, from, until);
      matcher_.note_lost(task.application, task.address, from, until);
    }
    if (source.names_tracks) read_fiber_names(source);
    std::vector<ThreadTracker> present_at_the_end;
    for (const StreamIndex& stream : streams) {
      ThreadTracker thread_tracker(survey_, source, stream, view_);
      if (stream.id == source.first_stream) thread_tracker.move(source.start, {});
      source.end = std::max(source.end, read_stream(source, task, stream, thread_tracker));
      if (thread_tracker.is_present()) present_at_the_end.push_back(std::move(thread_tracker));
    }
    for (ThreadTracker& thread_tracker : present_at_the_end) thread_tracker.leave(source.end);
    if (source.size_limit_ticks) source.gaps.add(time_of(source, *source.size_limit_ticks), source.end);
    if (!source.gaps.empty() || is_cut(source.index))
      survey_.built_in_types.insert(classic::kUnmeasured.type);
    if (source.cpu_ns_at_start || !source.last_cpu_readings.empty())
      survey_.built_in_types.insert(cpu_time_event(0).type);
    survey_.tracks.add_gaps_of_task(source.task, source.gaps);
    survey_.ends_of_tasks[source.task] = std::max(survey_.ends_of_tasks[source.task], source.end);
  }

  void finish(io::Findings& findings) && {
    survey_.states.finish();
    std::move(matcher_).match(survey_.messages, findings);
    survey_.tracks.finish(definitions_, survey_.ends_of_tasks);
    report(findings);
  }

 private:
  void report(io::Findings& findings) const {
    findings.warn_of("left out ", malformed_, "malformed record", " of tracks");
    findings.warn_of("left out ", malformed_attributes_, "attribute",
                     " with a malformed record, or for a region that takes none");
    findings.warn_of("left out ", out_of_reach_, "record",
                     fmt::format(" placed more than {} days from the run; are the times in nanoseconds, and "
                                 "on the clock that the call names?",
                                 kMostDaysAway));
    findings.warn_of("left out ", without_communicator_, "MPI record",
                     " whose communicator or rank is not defined");
    findings.warn_of("left out ", not_finite_, "value", " of NaN or infinity");
    findings.warn_of("cut ", survey_.tracks.cut_spans(), "span",
                     fmt::format(" short, since overlapping spans get at most {} rows for each track",
                                 Tracks::kMostTimelinesPerTrack));
  }

  void read_fiber_names(const Source& source) {
    for (Cursor cursor(store_, source.index.definitions); cursor.next();) {
      const Record& record = cursor.record();
      const uint64_t track = record.tag == Tag::kTrack ? fields_of<format::Track>(record).track : 0;
      if (!is_fiber(track)) continue;
      const std::string_view name = text_of(record, sizeof(format::Track));
      survey_.tracks.name_fiber(track_key(source, track),
                                name.empty() ? 0 : survey_.texts.value_of(classic::kFiberNameKey, name));
    }
  }

  // Returns the time of its last record.
  uint64_t read_stream(Source& source, const TaskPlan& task, const StreamIndex& stream,
                       ThreadTracker& thread_tracker) {
    StreamClock clock = clock_for(source);
    CallTracker calls(definitions_, source, task, thread_tracker, matcher_);
    const CodeLocations& code_locations = definitions_.code_locations;
    // Events need no time here, except that later records must come out no earlier than they do.
    uint64_t latest_ticks = 0;
    uint64_t events = 0;
    Gaps gaps;
    const uint32_t first_text = survey_.texts.values.size();
    previous_ = {};
    // Most records need only be counted: regions too, unless some stand for states.
    const bool has_calls = definitions_.regions.has_calls();
    const auto is_plain = [&, has_calls](Tag tag, uint32_t operand) {
      if (tag == Tag::kEvent) return !code_locations.holds_addresses(type_number(source, operand));
      if (has_calls) return false;
      if (tag == Tag::kEnter) region_meaning(definitions_, source, operand);  // for its labels
      return tag == Tag::kEnter || tag == Tag::kLeave;
    };
    Opening opening(source.index, stream, survey_.events);
    for (Cursor cursor(store_, stream); cursor.next();) {
      const Record& record = cursor.record();
      opening.pass(record.ticks, survey_.events, events);
      if (follows_gap(cursor)) [[unlikely]] {
        const uint64_t begin = latest_ticks == 0 ? source.start : clock.advance_to(latest_ticks);
        calls.close_all(begin);
        previous_ = {};
        gaps.add(begin, clock.advance_to(std::max(latest_ticks, record.ticks)));
      }
      latest_ticks = std::max(latest_ticks, record.ticks);
      if (thread_tracker.is_present() && is_plain(record.tag, record.operand)) {
        thread_tracker.note_content();
        const Cursor::Skipped more = cursor.skip_while(is_plain);
        events += 1 + more.count;
        latest_ticks = std::max(latest_ticks, more.latest_ticks);
        continue;
      }
      if (record.tag == Tag::kEvent && thread_tracker.is_present()) {
        thread_tracker.note_content();
      } else {
        read_other(cursor, clock.advance_to(latest_ticks), source, task, thread_tracker, calls);
      }
      if (record.tag == Tag::kEvent) events += read_event(source, record);
    }
    calls.finish();
    if (survey_.texts.values.size() > first_text)
      survey_.texts.first_values[{source.number, stream.id}] = first_text;
    opening.pass(UINT64_MAX, survey_.events, events);
    survey_.events += events;
    source.gaps.add(gaps);
    if (thread_tracker.context().mount != format::Mount::kNever) source.virtual_thread_gaps.add(gaps);
    survey_.tracks.end_stream(source.task, gaps);
    return stream.chunks.empty() ? source.start : clock.advance_to(latest_ticks);
  }

  // Returns how many events of the trace it stands for.
  uint64_t read_event(const Source& source, const Record& record) {
    const Record event = with_type_number(source, record);
    if (!definitions_.code_locations.holds_addresses(event.operand)) return 1;
    return definitions_.code_locations.events_for(source.number, event).size();
  }

  void read_other(const Cursor& cursor, uint64_t time, const Source& source, const TaskPlan& task,
                  ThreadTracker& thread_tracker, CallTracker& calls) {
    const Record& record = cursor.record();
    const format::ThreadContext context = context_after(thread_tracker.context(), cursor);
    if (!thread_tracker.is_present() || context != thread_tracker.context()) {
      calls.prepare_move(context, time);
      thread_tracker.move(time, context);
    }
    if (context.mount != format::Mount::kNever) survey_.has_virtual_threads = true;
    if (const auto event = bookkeeping_event(cursor)) survey_.built_in_types.insert(event->type);
    if (format::is_content(static_cast<unsigned>(record.tag))) thread_tracker.note_content();
    if (record.tag == kChunkStart) {
      if (follows_overwritten(cursor.chunk())) matcher_.note_overwritten(task.application, task.address);
      progress_.advance(cursor.chunk().length);
      selected_track_.reset();
      return;
    }
    if (is_attribute(record.tag)) {
      if (const std::optional<GivenAttribute> given = read_attribute(source, record); given && given->text)
        survey_.texts.values.edit(survey_.texts.values.size()) = static_cast<uint32_t>(given->event.value);
      return;
    }
    switch (record.tag) {
      case Tag::kThreadEnd: thread_tracker.leave(time); break;
      case Tag::kOverheadBegin: thread_tracker.push_state(time, overhead_state(record)); break;
      case Tag::kPushState: thread_tracker.push_state(time, record.operand); break;
      case Tag::kOverheadEnd:
      case Tag::kPopState: thread_tracker.pop_state(time); break;
      case Tag::kSend:
      case Tag::kReceive:
        if (!is_mpi_message(record)) {
          add_message_end(record, time, source, task, thread_tracker.timelines());
        } else if (!calls.add_message_end(record, time)) {
          ++without_communicator_;
        }
        break;
      case Tag::kSkippedEnds:
        if (const auto ends = fields_of<format::SkippedEnds>(record);
            ends.communicator == format::kUserCommunicator) {
          matcher_.skip(ends.is_send != 0, {key_of(ends, ends.is_send != 0, source, task), 0, 0, 0, 0, {}},
                        ends.count);
        } else {
          calls.add_skipped_ends(record);
        }
        break;
      case Tag::kSkippedCollectives: count_collectives(source, record); break;
      case Tag::kCollective: count_collectives(source, record); [[fallthrough]];
      case Tag::kTransfer:
        if (!mpi_operation(definitions_.communicators, source.task, record)) ++without_communicator_;
        break;
      case Tag::kEnter:
        region_meaning(definitions_, source, record.operand);  // for its labels
        calls.enter(record, time);
        ++survey_.events;
        break;
      case Tag::kCpuClock: survey_.built_in_types.insert(cpu_time_event(0).type); break;
      case Tag::kLeave:
      case Tag::kLeaveCall:
        calls.leave(record.operand, time);
        ++survey_.events;
        break;
      case Tag::kRealEvent:
      case Tag::kText: read_real_or_mark(source, record); break;
      case Tag::kCallStack:
        survey_.events += definitions_.code_locations.events_of_stack(source.number, record).size();
        break;
      case Tag::kOnTrack:
      case Tag::kPlaced: read_for_track(record, time, source, task, thread_tracker.timelines().cpu); break;
      case Tag::kSelectTrack: selected_track_ = record.value; break;
      case Tag::kTrackEnter:
      case Tag::kTrackLeave: read_for_selected_track(record, time, source); break;
      case Tag::kEvent:
      case Tag::kSelectRow:
      case Tag::kResume:
      case Tag::kSuspend:
      case Tag::kTracing: break;
      default: ++survey_.unknown_records;
    }
  }

  std::optional<classic::Event> read_real_or_mark(const Source& source, const Record& record) {
    const std::optional<classic::Event> event = real_or_mark_event(definitions_, source, record);
    if (!event) {
      ++not_finite_;
      return event;
    }
    ++survey_.events;
    if (record.tag == Tag::kRealEvent) definitions_.real_types.insert(event->type);
    return event;
  }

  std::optional<GivenAttribute> read_attribute(const Source& source, const Record& record) {
    std::optional<GivenAttribute> given = attribute_in(definitions_, source, record);
    if (!given) ++malformed_attributes_;
    if (given && given->text) given->event.value = survey_.texts.value_of(given->event.type, *given->text);
    return given;
  }

  void read_for_selected_track(Record record, uint64_t now, const Source& source) {
    record.tag = record.tag == Tag::kTrackEnter ? Tag::kEnter : Tag::kLeaveCall;
    if (!selected_track_) {
      ++malformed_;
      return;
    }
    const TrackKey track = track_key(source, *selected_track_);
    if (const std::optional<TrackRecord> made = track_record(record, source, 0))
      add_to_track(*made, track, static_cast<int64_t>(now), now);
  }

  // An attribute for a mark or a placed span must be sorted directly after it, whatever other threads did.
  void add_to_track(TrackRecord record, const TrackKey& track, int64_t time, uint64_t now) {
    using Kind = TrackRecord::Kind;
    record.track = track;
    record.time = time;
    record.recorded = now;
    const bool follows = previous_.track == track;
    if (record.kind == Kind::kMarkAttribute && (!follows || previous_.kind != Kind::kMark)) return;
    if (record.kind == Kind::kMarkAttribute || (record.kind == Kind::kAttribute && follows &&
                                                previous_.kind == Kind::kSpan && previous_.time == time)) {
      record.time = previous_.time;
      record.recorded = previous_.recorded;
    } else {
      previous_ = record;
    }
    survey_.tracks.add(record);
  }

  void read_for_track(const Record& outer, uint64_t now, const Source& source, const TaskPlan& task,
                      TimelineId cpu) {
    const bool is_placed = outer.tag == Tag::kPlaced;
    const auto inner = inner_record(outer, is_placed ? sizeof(format::Placed) : sizeof(format::OnTrack));
    const auto place = fields_of<format::Placed>(outer);  // both start with the track
    if (!inner || is_mpi_message(*inner) ||
        (is_placed ? place.clock > format::PlacedClock::kWall : inner->tag == Tag::kSpan)) {
      ++malformed_;
      return;
    }
    const std::optional<int64_t> time =
        is_placed ? caller_time(source, now, place.clock, place.time_ns) : static_cast<int64_t>(now);
    const std::optional<int64_t> end =
        inner->tag == Tag::kSpan ? caller_time(source, now, place.clock, place.time_ns, inner->value) : time;
    if (!time || !end) {
      ++out_of_reach_;
    } else if (inner->tag == Tag::kSend || inner->tag == Tag::kReceive) {
      const uint32_t reference = survey_.tracks.refer_to(track_key(source, place.track), *time);
      add_message_end(*inner, static_cast<uint64_t>(*time), source, task,
                      {reference | kTrackReferenceBit, cpu});
    } else if (const std::optional<TrackRecord> record = track_record(*inner, source, *end)) {
      add_to_track(*record, track_key(source, place.track), *time, now);
    }
  }

  std::optional<TrackRecord> track_attribute(const Record& inner, const Source& source) {
    const std::optional<GivenAttribute> given = read_attribute(source, inner);
    if (!given) return std::nullopt;
    TrackRecord record{
        .kind = TrackRecord::Kind::kAttribute, .subject = given->event.type, .value = given->event.value};
    if (given->target == GivenAttribute::Target::kMark) record.kind = TrackRecord::Kind::kMarkAttribute;
    if (given->target == GivenAttribute::Target::kCall) {
      record.kind = TrackRecord::Kind::kCallAttribute;
      record.call = {region_meaning(definitions_, source, given->call.region).id, given->call.call};
    }
    return record;
  }

  // The result lacks its track and its time.
  std::optional<TrackRecord> track_record(const Record& inner, const Source& source, int64_t end) {
    using Kind = TrackRecord::Kind;
    if (is_attribute(inner.tag)) return track_attribute(inner, source);
    CodeLocations& code_locations = definitions_.code_locations;
    switch (inner.tag) {
      case Tag::kEnter:
      case Tag::kLeave:
      case Tag::kLeaveCall:
        ++survey_.events;
        return TrackRecord{.kind = inner.tag == Tag::kEnter ? Kind::kEnter : Kind::kLeave,
                           .subject = region_meaning(definitions_, source, inner.operand).id,
                           .value = inner.tag == Tag::kEnter ? format::call_id(inner.ticks)
                                                             : static_cast<uint32_t>(inner.value)};
      case Tag::kSpan:
        survey_.events += 2;
        return TrackRecord{.kind = Kind::kSpan,
                           .subject = region_meaning(definitions_, source, inner.operand).id,
                           .value = end};
      case Tag::kEvent: {
        ++survey_.events;
        const Record event = with_type_number(source, inner);
        return TrackRecord{.kind = Kind::kInteger,
                           .subject = event.operand,
                           .value = code_locations.holds_addresses(event.operand)
                                        ? code_locations.events_for(source.number, event).front().value
                                        : static_cast<int64_t>(event.value)};
      }
      case Tag::kRealEvent:
      case Tag::kText:
        if (const auto event = read_real_or_mark(source, inner))
          return TrackRecord{.kind = inner.tag == Tag::kText ? Kind::kMark : Kind::kReal,
                             .subject = event->type,
                             .value = event->value};
        return std::nullopt;
      default: ++survey_.unknown_records; return std::nullopt;
    }
  }

  void add_message_end(const Record& record, uint64_t time, const Source& source, const TaskPlan& task,
                       TimelinePair timelines) {
    const auto end = fields_of<format::MessageEnd>(record);
    const bool is_send = record.tag == Tag::kSend;
    matcher_.add(is_send, {key_of(end, is_send, source, task), time, time, time, end.size, timelines});
  }

  void count_collectives(const Source& source, const Record& record) {
    if (survey_.cut_collectives)
      survey_.cut_collectives->count(definitions_.communicators, source.task, record);
  }

  ChunkStore& store_;
  Definitions& definitions_;
  Rows view_;
  io::Progress& progress_;
  Survey& survey_;
  MessageMatcher matcher_;
  // Of the current stream.
  std::optional<uint64_t> selected_track_;
  TrackRecord previous_;

  uint64_t malformed_ = 0;
  uint64_t malformed_attributes_ = 0;
  uint64_t out_of_reach_ = 0;
  uint64_t without_communicator_ = 0;
  uint64_t not_finite_ = 0;
};

}  // namespace

uint64_t bytes_of_streams(const std::vector<Source>& sources) {
  uint64_t bytes = 0;
  for (const Source& source : sources) {
    for (const StreamIndex& stream : source.index.threads) {
      for (const ChunkRef& chunk : stream.chunks) bytes += chunk.length;
    }
  }
  return bytes;
}

Survey empty_survey(size_t task_count, const Options& options) {
  return {.threads = {},
          .task_view_rows = {},
          .states = io::SpillSorter<StateSpan>(options.sort_memory),
          .messages = io::SpillSorter<MatchedMessage>(options.sort_memory),
          .tracks = Tracks(options.sort_memory),
          .built_in_types = {},
          .ends_of_tasks = std::vector<uint64_t>(task_count)};
}

Survey survey(ChunkStore& store, std::vector<Source>& sources, const std::vector<TaskPlan>& tasks,
              Definitions& definitions, Rows view, const Options& options, io::Progress& progress,
              io::Findings& findings) {
  Survey result = empty_survey(tasks.size(), options);
  if (has_cut(sources)) result.cut_collectives.emplace();
  progress.begin("reading", bytes_of_streams(sources));
  Surveyor surveyor(store, definitions, view, options, progress, result);
  for (Source& source : sources) surveyor.read(source, tasks[source.task]);
  std::move(surveyor).finish(findings);
  return result;
}

}  // namespace extrae::raw
