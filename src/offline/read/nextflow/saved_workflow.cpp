#include "offline/read/nextflow/saved_workflow.h"

#include <protozero/pbf_writer.hpp>

#include "offline/read/nextflow/nextflow.h"
#include "offline/read/raw/files/attachments.h"

namespace extrae::readers::nextflow {
namespace {

// docs/run-file.md lists these. An offset of the zone follows the moment from which it holds.
enum WorkflowField : uint8_t { kPathField = 1, kMomentField, kOffsetField, kDirectoryField };

void read_fields(const raw::IndexedRun& run, auto number, auto text) {
  try {
    raw::for_each_field(raw::attachment_of(run, raw::kWorkflowAttachment), number, text);
  } catch (const io::Error& error) {
    throw io::Error(std::string("cannot read the facts of the run file's workflow: ") + error.what());
  }
}

}  // namespace

bool has_workflow(const raw::IndexedRun& run) { return run.attachments.contains(raw::kJournalAttachment); }

void attach_workflow(std::string text, const Run& workflow, raw::IndexedRun& run) {
  run.attachments[raw::kJournalAttachment] = std::move(text);
  protozero::pbf_writer fields(run.attachments[raw::kWorkflowAttachment]);
  fields.add_string(kPathField, workflow.path);
  for (const auto& [moment, offset] : workflow.zone.changes()) {
    fields.add_int64(kMomentField, moment);
    fields.add_int64(kOffsetField, offset);
  }
}

std::unique_ptr<Run> attached_workflow(const raw::IndexedRun& run, io::Findings& findings) {
  constexpr int64_t kDay = 86400;
  constexpr size_t kMostChanges = 100'000;
  Run workflow{.path = "the run file's journal"};
  io::Zone::Offsets changes;
  int64_t moment = 0;
  read_fields(
      run,
      [&](uint32_t field, uint64_t value) {
        if (field == kMomentField) moment = static_cast<int64_t>(value);
        if (field == kOffsetField && changes.size() < kMostChanges)
          changes[moment] = std::clamp(static_cast<int64_t>(value), -kDay, kDay);
      },
      [&](uint32_t field, std::string_view text) {
        if (field == kPathField) workflow.path = text;
      });
  workflow.zone = io::Zone(std::move(changes));
  return parse_nextflow(raw::attachment_of(run, raw::kJournalAttachment), std::move(workflow), findings);
}

void attach_work_directory(const std::string& directory, raw::IndexedRun& run) {
  protozero::pbf_writer(run.attachments[raw::kWorkflowAttachment]).add_string(kDirectoryField, directory);
}

std::vector<std::string_view> attached_work_directories(const raw::IndexedRun& run) {
  std::vector<std::string_view> directories;
  read_fields(run, raw::kIgnoreFields, [&](uint32_t field, std::string_view text) {
    if (field == kDirectoryField && directories.size() < run.applications.size()) directories.push_back(text);
  });
  return directories;
}

}  // namespace extrae::readers::nextflow
