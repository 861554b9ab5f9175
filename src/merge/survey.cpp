#include "merge/survey.h"

#include <algorithm>

#include "format/payloads.h"
#include "merge/bookkeeping.h"
#include "merge/occupancy.h"

namespace extrae::merge {
namespace {

using format::Tag;

class Surveyor {
 public:
  Surveyor(reader::ChunkStore& store, Definitions& definitions, View view, const Options& options,
           io::Progress& progress, Survey& survey)
      : store_(store),
        definitions_(definitions),
        view_(view),
        progress_(progress),
        survey_(survey),
        matcher_(options.sort_memory) {}

  void read(Source& source, const TaskPlan& task) {
    const reader::RawFile& file = source.index.file;
    source.end =
        time_of(source, has_ended_in_order(file) ? file.status.end_ticks : source.last_definition_ticks);

    // The thread that loaded the library has a row from the start, whether or not it recorded.
    std::vector<reader::StreamIndex>& streams = source.index.threads;
    if (streams.empty() || streams.front().id != format::kFirstThreadStream) {
      streams.insert(streams.begin(),
                     {.id = format::kFirstThreadStream, .os_thread = file.pid, .chunks = {}});
    }
    std::vector<Occupancy> present_at_the_end;
    for (const reader::StreamIndex& stream : streams) {
      Occupancy occupancy(survey_, source, stream, view_);
      if (stream.id == format::kFirstThreadStream) occupancy.move(source.start, {});
      source.end = std::max(source.end, read_stream(source, task, stream, occupancy));
      if (occupancy.is_present()) present_at_the_end.push_back(std::move(occupancy));
    }
    for (Occupancy& occupancy : present_at_the_end) occupancy.leave(source.end);
  }

  void finish(io::Findings& findings) && {
    survey_.states.finish();
    std::move(matcher_).match(survey_.messages, findings);
  }

 private:
  // Returns the time of its last record.
  uint64_t read_stream(const Source& source, const TaskPlan& task, const reader::StreamIndex& stream,
                       Occupancy& occupancy) {
    StreamClock clock = clock_for(source);
    CodeLocations& code_locations = definitions_.code_locations;
    // Events need no time here, except that later records must come out no earlier than they do.
    uint64_t latest_ticks = 0;
    uint64_t events = 0;
    for (reader::Cursor cursor(store_, stream); cursor.next();) {
      const reader::Record& record = cursor.record();
      latest_ticks = std::max(latest_ticks, record.ticks);
      if (record.tag == Tag::kEvent && occupancy.is_present()) [[likely]] {
        occupancy.note_content();
      } else {
        read_other(cursor, clock.advance_to(latest_ticks), source, task, occupancy);
      }
      if (record.tag == Tag::kEvent) {
        ++events;
        if (code_locations.holds_addresses(record.operand)) {
          code_locations.value_for(source.task, record.operand, record.value);
        }
      }
    }
    survey_.events += events;
    return stream.chunks.empty() ? source.start : clock.advance_to(latest_ticks);
  }

  void read_other(const reader::Cursor& cursor, uint64_t time, const Source& source, const TaskPlan& task,
                  Occupancy& occupancy) {
    const reader::Record& record = cursor.record();
    const format::ThreadContext context = context_after(occupancy.context(), cursor);
    if (!occupancy.is_present() || context != occupancy.context()) occupancy.move(time, context);
    if (context.mount != format::Mount::kNever) survey_.has_virtual_threads = true;
    if (const auto event = bookkeeping_event(cursor)) survey_.built_in_types.insert(event->type);
    if (format::is_content(static_cast<unsigned>(record.tag))) occupancy.note_content();
    if (record.tag == reader::kChunkStart) {
      progress_.advance(cursor.chunk().length);
      return;
    }
    switch (record.tag) {
      case Tag::kThreadEnd: occupancy.leave(time); break;
      case Tag::kOverheadBegin: occupancy.push_state(time, overhead_state(record)); break;
      case Tag::kPushState: occupancy.push_state(time, record.operand); break;
      case Tag::kOverheadEnd:
      case Tag::kPopState: occupancy.pop_state(time); break;
      case Tag::kSend:
      case Tag::kReceive: add_message_end(record, time, task, occupancy.lanes()); break;
      case Tag::kEnter:
      case Tag::kLeave:
        region_event(definitions_, source.task, record);  // for its labels
        ++survey_.events;
        break;
      case Tag::kEvent:
      case Tag::kSelectRow:
      case Tag::kResume:
      case Tag::kSuspend:
      case Tag::kTracing: break;
      default: ++survey_.unknown_records;
    }
  }

  void add_message_end(const reader::Record& record, uint64_t time, const TaskPlan& task, LanePair lanes) {
    const auto end = reader::fields_of<format::MessageEnd>(record);
    const bool is_send = record.tag == Tag::kSend;
    const uint32_t partner = end.partner == format::kOwnTask ? task.address : end.partner;
    const MessageKey key{.application = task.application,
                         .communicator = end.communicator,
                         .sender = is_send ? task.address : partner,
                         .receiver = is_send ? partner : task.address,
                         .id = end.id,
                         .tag = end.tag};
    matcher_.add(is_send, key, time, end.size, lanes);
  }

  reader::ChunkStore& store_;
  Definitions& definitions_;
  View view_;
  io::Progress& progress_;
  Survey& survey_;
  MessageMatcher matcher_;
};

}  // namespace

Survey survey(reader::ChunkStore& store, std::vector<Source>& sources, const std::vector<TaskPlan>& tasks,
              Definitions& definitions, View view, const Options& options, io::Progress& progress,
              io::Findings& findings) {
  Survey result{.threads = {},
                .task_view_rows = {},
                .states = io::SpillSorter<StateSpan>(options.sort_memory),
                .messages = io::SpillSorter<MatchedMessage>(options.sort_memory),
                .built_in_types = {}};
  uint64_t bytes = 0;
  for (const Source& source : sources) {
    for (const reader::StreamIndex& stream : source.index.threads) {
      for (const reader::ChunkRef& chunk : stream.chunks) bytes += chunk.length;
    }
  }
  progress.begin("reading", bytes, io::Progress::Unit::kBytes);
  Surveyor surveyor(store, definitions, view, options, progress, result);
  for (Source& source : sources) surveyor.read(source, tasks[source.task]);
  std::move(surveyor).finish(findings);
  return result;
}

}  // namespace extrae::merge
