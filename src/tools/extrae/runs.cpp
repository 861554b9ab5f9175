#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "offline/open/inputs.h"
#include "offline/read/nextflow/saved_workflow.h"
#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/run_file/run_file.h"
#include "tools/extrae/messages.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {
namespace {

using raw::RawFile;
using report::Unit;

std::vector<raw::Run> runs_in(const std::string& input, io::Findings& findings) {
  if (readers::is_whole_trace(input))
    throw UsageError(input + " is one trace; only a directory, a .mpits list or a run file holds runs");
  std::vector<raw::Run> runs = raw::list_runs(input, findings);
  if (runs.empty()) raw::refuse_input_without_files(input);
  return runs;
}

std::vector<report::Cell> row_of(uint64_t number, const raw::Run& run, bool is_running) {
  const RawFile& first = run.front();
  std::set<uint64_t> processes;
  std::set<std::string> hosts;
  uint64_t size = 0;
  uint64_t end_ns = first.start.wall_ns;
  for (const RawFile& file : run) {
    processes.insert(file.process_key);
    hosts.insert(file.host);
    size += file.size;
    end_ns = std::max(end_ns, file.status.end_wall_ns);
  }
  std::string status = std::ranges::all_of(run, raw::has_ended_in_order) ? "ended" : "interrupted";
  if (is_running) status = "running";
  const auto start = static_cast<std::time_t>(first.start.wall_ns / 1'000'000'000);
  return {number,
          fmt::format("{:%F %T}", fmt::localtime(start)),
          status == "ended" ? report::Cell(end_ns - first.start.wall_ns) : report::Cell(),
          status,
          uint64_t{processes.size()},
          size,
          first.program,
          fmt::format("{}", fmt::join(hosts, " "))};
}

// As it was when the file was written.
std::vector<report::Cell> row_of_run_file(const std::string& input, io::Findings& findings) {
  io::Findings found;
  const raw::IndexedRun indexed = readers::open_run({input}, io::unwatched(), found);
  for (const io::Finding& finding : found.all()) {
    if (finding.severity == io::Severity::kDamage) findings.add(finding);
  }
  if (readers::nextflow::has_workflow(indexed))
    throw UsageError(input + " is one run of a workflow; `extrae report` describes it");
  raw::Run run;
  bool was_running = false;
  for (const raw::FileIndex& index : indexed.applications | std::views::join) {
    run.push_back(index.file);
    run.back().size = run.size() == 1 ? std::filesystem::file_size(input) : 0;
    was_running = was_running || (index.was_running && !has_ended_in_order(index.file));
  }
  raw::sort_by_start(run);
  return row_of(1, run, was_running);
}

}  // namespace

int print_runs(const std::string& input, const std::string& format, io::Findings& findings) {
  report::Table table{.name = "runs",
                      .title = "Runs, the latest last",
                      .columns = {{"run", Unit::kIdentifier},
                                  {"start"},
                                  {"duration_ns", Unit::kNanoseconds},
                                  {"status"},
                                  {"processes", Unit::kCount},
                                  {"size_bytes", Unit::kBytes},
                                  {"program"},
                                  {"hosts"}}};
  if (raw::is_run_file(input)) {
    table.rows.push_back(row_of_run_file(input, findings));
  } else {
    for (const raw::Run& run : runs_in(input, findings))
      table.rows.push_back(
          row_of(table.rows.size() + 1, run, std::ranges::any_of(run, raw::is_still_recording)));
  }
  print_tables({&table, 1}, format);
  return kDone;
}

std::vector<std::string> files_of_run(const std::vector<std::string>& inputs, size_t number,
                                      io::Findings& findings) {
  if (inputs.size() != 1) throw UsageError("--run takes one input, which is a directory or a .mpits list");
  const bool is_run_file = raw::is_run_file(inputs.front());
  if (is_run_file && number == 1) return inputs;
  const std::vector<raw::Run> runs =
      is_run_file ? std::vector<raw::Run>(1) : runs_in(inputs.front(), findings);
  if (number == 0 || number > runs.size()) {
    throw UsageError(fmt::format("there is no run {}: {} holds {}, counted from 1; extrae runs lists them",
                                 number, inputs.front(), io::counted(runs.size(), "run")));
  }
  std::vector<std::string> files;
  for (const RawFile& file : runs[number - 1]) files.push_back(file.path);
  return files;
}

}  // namespace extrae::cli
