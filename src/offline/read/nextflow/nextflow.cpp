#include "offline/read/nextflow/nextflow.h"

#include "offline/io/text.h"
#include "offline/read/nextflow/file_text.h"
#include "offline/read/nextflow/journal.h"
#include "offline/read/nextflow/picture.h"
#include "offline/read/nextflow/trace_file.h"
#include "shared/platform/unicode.h"

namespace extrae::readers {
namespace {

std::unique_ptr<nextflow::Run> read_run(const std::filesystem::path& path, io::Findings& findings) {
  auto run = std::make_unique<nextflow::Run>(nextflow::Run{.path = path.string()});
  nextflow::FileText file = nextflow::read_whole(path);
  if (!file.damage.empty()) {
    findings.damage(run->path + ": " + file.damage);
    file.text.resize(file.text.rfind('\n') + 1);
  }
  if (!platform::is_utf8(file.text))
    findings.warn(run->path +
                  " is neither UTF-8 nor UTF-16, so some letters show as bytes; save it as UTF-8");
  if (nextflow::is_journal(file.text)) {
    nextflow::read_journal(file.text, *run, findings);
  } else {
    nextflow::read_trace_file(file.text, *run, findings);
  }
  return run;
}

}  // namespace

bool is_nextflow_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  try {
    const std::string text = nextflow::read_beginning(path).text;
    return nextflow::is_journal(text) || nextflow::is_trace_file(text);
  } catch (const io::Error&) {
    return false;
  }
}

model::Workflow read_nextflow(const std::filesystem::path& path, io::Findings& findings) {
  std::unique_ptr<nextflow::Run> run = read_run(path, findings);
  nextflow::Schedule schedule = nextflow::plan(*run, findings);
  model::Workflow workflow;
  workflow.task_count = schedule.placements.size();
  for (const nextflow::Placement& placement : schedule.placements) {
    const nextflow::Task& task = *placement.task;
    const std::string& directory = task.texts[nextflow::kWorkDirectory];
    const bool is_remote = directory.find("://") != std::string::npos;
    if (task.status == nextflow::Status::kCached || directory.empty() || is_remote) continue;
    const int64_t attempt = task.numbers[nextflow::kAttempt].value_or(1);
    workflow.jobs.push_back({.name = io::as_utf8(task.texts[nextflow::kName]) +
                                     (attempt > 1 ? " [attempt " + std::to_string(attempt) + "]" : ""),
                             .directory = directory,
                             .thread = nextflow::thread_of(placement),
                             .begin = static_cast<uint64_t>(placement.submit),
                             .end = static_cast<uint64_t>(placement.end)});
  }
  workflow.trace = nextflow::draw(std::move(run), std::move(schedule));
  return workflow;
}

}  // namespace extrae::readers
