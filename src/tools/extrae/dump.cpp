#include <fmt/format.h>

#include <ranges>

#include "offline/classic/encoder.h"
#include "offline/open/inputs.h"
#include "offline/read/nextflow/saved_workflow.h"
#include "offline/read/raw/files/cursor.h"
#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/files/record_text.h"
#include "offline/read/raw/run_file/run_file.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {
namespace {

void print_header(const raw::RawFile& file) {
  fmt::print(
      "file {}\n  program={} pid={} host={} task={} task_count={} clock={} lost={} refused={} ended={}{}\n",
      raw::quoted_text(file.path), raw::quoted_text(file.program), file.pid, raw::quoted_text(file.host),
      file.status.task == format::kNoTask ? "none" : std::to_string(file.status.task), file.status.task_count,
      name_of(file.tick_source), file.status.lost, file.status.refused,
      has_ended_in_order(file) ? "yes" : "no", file.is_profile ? " mode=profile" : "");
}

void print_records(raw::ChunkStore& store, const raw::StreamIndex& stream, uint64_t start_ticks) {
  for (raw::Cursor cursor(store, stream); cursor.next();) {
    const raw::Record& record = cursor.record();
    const auto ticks = static_cast<int64_t>(record.ticks - start_ticks);
    if (record.tag == raw::kChunkStart) {
      const format::ChunkHeader& chunk = cursor.chunk();
      fmt::print("  {:>12} chunk sequence={} bytes={} {}={}\n", ticks, chunk.sequence, chunk.length,
                 follows_overwritten(chunk) ? "overwritten" : "lost", records_missing_before(chunk));
    } else {
      fmt::print("  {:>12} {}\n", ticks, raw::record_text(record));
    }
  }
}

void print_file(raw::ChunkStore& store, const raw::FileIndex& index) {
  print_header(index.file);
  if (index.kept.complete_from != 0)
    fmt::print("  complete_from={}\n",
               static_cast<int64_t>(index.kept.complete_from - index.file.start.ticks));
  fmt::print("definitions\n");
  print_records(store, index.definitions, index.file.start.ticks);
  for (const raw::StreamIndex& stream : index.threads) {
    fmt::print("stream {} os_thread={}\n", stream.id, stream.os_thread);
    print_records(store, stream, index.file.start.ticks);
  }
  for (const raw::TotalsIndex& table : index.totals) {
    fmt::print("totals of stream {} os_thread={}\n", table.parts.id, table.parts.os_thread);
    print_records(store, table.parts, index.file.start.ticks);
  }
}

// Times are in nanoseconds.
class RecordPrinter final : public classic::Sink {
 public:
  void events(model::Location location, uint64_t time, std::span<const classic::Event> events) override {
    for (const classic::Event& event : events)
      fmt::print("  {:>12} event thread={} type={} value={}\n", time, location.thread, event.type,
                 event.value);
  }
  void state(const model::State& state) override {
    fmt::print("  {:>12} state thread={} state={} end={}\n", state.begin, state.location.thread, state.state,
               state.end);
  }
  void arrow(const model::Arrow& message) override {
    fmt::print("  {:>12} message thread={} receiver={} received={} size={} tag={}\n", message.sent,
               message.sender.thread, message.receiver.thread, message.received, message.size, message.tag);
  }
};

class Discarder final : public classic::Sink {
 public:
  void events(model::Location /*location*/, uint64_t /*time*/,
              std::span<const classic::Event> /*all*/) override {}
};

void print_trace(model::Input& input) {
  const std::shared_ptr<classic::Trace> trace = classic::events_of(input.trace({}));
  require_times(trace->header(), "print its records");
  Discarder first_pass;  // for the types
  trace->replay(first_pass);
  const model::Header& header = trace->header();
  fmt::print("trace of {}\n", readers::summary_of(input, header));
  for (size_t index = 0; const model::Thread& thread : header.topology.threads)
    fmt::print("thread {} task={} name={}\n", index++, thread.task, raw::quoted_text(thread.name));
  for (const auto& [number, type] : trace->types().known) {
    fmt::print("type {} name={}\n", number, raw::quoted_text(type.name));
    for (const auto& [value, name] : type.values)
      fmt::print("  value {} name={}\n", value, raw::quoted_text(name));
    for (int64_t value = 1; const std::optional<std::string> text = trace->types().text_of({number, value});
         ++value)
      fmt::print("  value {} name={}\n", value, raw::quoted_text(*text));
  }
  fmt::print("records\n");
  RecordPrinter printer;
  trace->replay(printer);
}

}  // namespace

// Shows what is stored, before any correction: times in raw files are ticks since the start of each process.
int dump(const std::vector<std::string>& inputs, io::Findings& findings) {
  if (std::ranges::any_of(inputs, raw::is_run_file)) {
    raw::IndexedRun run = readers::open_run(inputs, io::unwatched(), findings);
    if (readers::nextflow::has_workflow(run)) {
      readers::RecordedRun workflow(std::move(run), {}, io::unwatched(), findings);
      print_trace(workflow);
    } else {
      for (const raw::FileIndex& index : run.applications | std::views::join) print_file(run.store, index);
    }
  } else if (std::ranges::any_of(inputs, readers::is_whole_trace)) {
    print_trace(*readers::open_input(inputs, {}, io::unwatched(), findings));
  } else {
    for (raw::Run& application : raw::find_applications(inputs, findings)) {
      for (raw::RawFile& file : application) {
        raw::ChunkStore store;
        print_file(store, raw::index_file(std::move(file), store, findings));
      }
    }
  }
  return kDone;
}

}  // namespace extrae::cli
