#include "tools/extrae/snapshot.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <ranges>

#include "offline/read/nextflow/saved_workflow.h"
#include "offline/read/raw/cut/run_times.h"
#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/files/running.h"
#include "shared/config/output_names.h"
#include "shared/platform/clock.h"
#include "tools/extrae/merge_settings.h"
#include "tools/extrae/output_names.h"
#include "tools/extrae/outputs.h"
#include "tools/extrae/progress_bar.h"

namespace extrae::cli {
namespace {

using Chooser = std::function<model::Window(const raw::RunTimes&)>;

raw::IndexedRun index_so_far(const std::vector<raw::Run>& applications, io::Findings& findings) {
  const raw::Moment moment = raw::Moment::now();
  ProgressBar progress;
  raw::IndexedRun run = raw::index_run(applications, progress, findings);
  raw::end_running_processes(run, moment);
  for (io::Findings* found : {&findings, &run.findings})
    found->drop_if([](const io::Finding& finding) { return finding.text.ends_with(raw::kStillRunning); });
  return run;
}

// Without `choose` it keeps everything.
std::string save(raw::IndexedRun run, const Chooser& choose, const Conversion& conversion,
                 io::Findings& findings) {
  if (choose) {
    if (readers::nextflow::has_workflow(run))
      throw UsageError(
          "cannot keep a stretch of a workflow's records, since its journal is kept whole; `extrae filter` "
          "cuts it for any other format");
    for (const raw::FileIndex& index : run.applications | std::views::join) {
      if (!index.file.is_profile) continue;
      throw UsageError("cannot keep a stretch of time: " + describe_process(index.file) +
                       " runs with EXTRAE_MODE=profile, which keeps totals and no timeline; without --last, "
                       "--from and --to, a snapshot has the totals so far");
    }
    raw::RunTimes times(run);
    const model::Window window = choose(times);
    std::move(times).keep(window.from, window.to);
  }
  return write_outputs(std::move(run), conversion, findings);
}

Chooser chooser_for(const filter::Times& asked) {
  if (asked.empty()) return nullptr;
  return [&asked](const raw::RunTimes& times) {
    // As the wall clock is now, the stretch began its length before its end.
    const uint64_t end = times.end_wall_ns();
    return filter::window_of(
        asked, {.start_wall_ns = times.start_wall_ns(),
                .duration = times.duration(),
                .least_wall_ns = end - std::min(end, times.duration()),
                .most_wall_ns = end,
                .time_at_wall = [&times](uint64_t wall_ns) { return times.time_at_wall(wall_ns); }});
  };
}

std::vector<raw::Run> run_to_save(const std::vector<std::string>& inputs, io::Findings& findings) {
  if (inputs.size() > 1) return raw::find_applications(inputs, findings);
  if (inputs.front().ends_with(format::kDataExtension)) return {raw::run_with(inputs.front())};
  const std::string place = raw::place_of_running(inputs.front());
  io::Findings found;
  raw::Run running = std::filesystem::is_directory(place) ? raw::running_run_in(place, found) : raw::Run();
  if (running.empty()) return raw::find_applications({place}, findings);
  for (const io::Finding& finding : found.all()) findings.add(finding);
  return {std::move(running)};
}

raw::IndexedRun open_so_far(const std::vector<std::string>& inputs, io::Findings& findings) {
  if (std::ranges::none_of(inputs, readers::is_whole_trace))
    return index_so_far(run_to_save(inputs, findings), findings);
  ProgressBar progress;
  return readers::open_run(inputs, progress, findings);
}

std::string name_for_now() {
  platform::Path name;
  config::expand_names("snapshot-%t.extrae", {0, "", platform::wall_ns()}, name);
  return name.c_str();
}

}  // namespace

std::string save_snapshot(const std::vector<raw::Run>& applications, WallStretch stretch,
                          const Conversion& conversion, io::Findings& findings) {
  const auto choose = [stretch](const raw::RunTimes& times) {
    return model::Window{stretch.from_ns > 0 ? times.time_at_wall(stretch.from_ns) : 0,
                         stretch.to_ns < UINT64_MAX ? times.time_at_wall(stretch.to_ns) : UINT64_MAX};
  };
  const bool is_all = stretch.from_ns == 0 && stretch.to_ns == UINT64_MAX;
  return save(index_so_far(applications, findings), is_all ? Chooser() : choose, conversion, findings);
}

std::string save_stretch(raw::IndexedRun run, const filter::Times& times, const Conversion& conversion,
                         io::Findings& findings) {
  return save(std::move(run), chooser_for(times), conversion, findings);
}

int snapshot(const std::vector<std::string>& inputs, SnapshotRequest request, io::Findings& findings) {
  Conversion& conversion = request.conversion;
  apply_merge_settings(*read_quiet_settings(), conversion);
  if (conversion.outputs.empty()) {
    conversion.outputs = {name_for_now()};
    conversion.overwrites = false;
  }
  check_outputs(conversion.outputs);
  conversion.sources = inputs;
  for (const std::string& output : conversion.outputs) protect_inputs({inputs.begin(), inputs.end()}, output);
  try {
    const filter::Times times = filter::parse_times(request.times);
    const std::string written = save_stretch(open_so_far(inputs, findings), times, conversion, findings);
    if (!written.empty()) fmt::print("{}\n", written);
  } catch (const filter::Refusal& refusal) {
    throw UsageError(refusal.what());
  }
  return kDone;
}

}  // namespace extrae::cli
