#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "offline/analyse/filter/filter_file.h"
#include "offline/analyse/filter/filtered_trace.h"
#include "offline/io/output_file.h"
#include "offline/open/inputs.h"
#include "offline/read/raw/run_file/run_file.h"
#include "tools/extrae/merge_settings.h"
#include "tools/extrae/output_names.h"
#include "tools/extrae/outputs.h"
#include "tools/extrae/progress_bar.h"
#include "tools/extrae/snapshot.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {
namespace {

bool asks_for_more_than_times(const FilterRequest& request) {
  return !(request.min_duration + request.choice.rules).empty() || !request.tasks.empty() ||
         !request.choice.types.empty() || !request.choice.excluded_types.empty() ||
         !request.choice.regions.empty() || !request.choice.excluded_regions.empty() ||
         !request.choice.conditions.empty();
}

bool asks_to_cut(const FilterRequest& request) {
  return !filter::parse_times(request.times).empty() || asks_for_more_than_times(request);
}

filter::Choice choice_of(const FilterRequest& request) {
  filter::Choice choice = request.choice;
  choice.times = filter::parse_times(request.times);
  if (!request.min_duration.empty()) choice.min_duration.emplace(request.min_duration, "--min-duration");
  for (const std::string& text : request.tasks) {
    const std::optional<filter::Range> range = filter::parse_range(text);
    if (!range) throw UsageError("'" + text + "' is not a task or a range of them, such as 1 or 4-7");
    choice.tasks.push_back(*range);
  }
  choice.keeps_states = std::erase(choice.excluded_types, "states") == 0;
  choice.keeps_messages = std::erase(choice.excluded_types, "messages") == 0;
  return choice;
}

void protect_traces(const std::vector<std::string>& inputs, const std::string& output) {
  for (const std::string& input : inputs) protect_inputs(files_of(input), output);
}

// A run file stores records as they were made, and only a stretch of time can be cut from those.
void cut_records(const std::vector<std::string>& inputs, const FilterRequest& request,
                 const Conversion& conversion, io::Findings& findings) {
  const std::string& output = conversion.outputs.front();
  if (asks_for_more_than_times(request)) {
    throw UsageError("cannot write " + output +
                     ": a run file has all the records of its time, so only --from, --to and --last can cut "
                     "it; write another format");
  }
  for (const std::string& input : inputs) {
    if (!readers::is_whole_trace(input) || raw::is_run_file(input)) continue;
    throw UsageError(fmt::format(
        "cannot write {}: only raw files and run files can be cut into a run file, and {} is neither", output,
        input));
  }
  const auto open = [&] {
    ProgressBar progress;
    return readers::open_run(inputs, progress, findings);
  };
  const std::string written = save_stretch(open(), filter::parse_times(request.times), conversion, findings);
  if (!written.empty()) fmt::print("{}\n", written);
}

void cut(const std::vector<std::string>& inputs, const FilterRequest& request, io::Findings& findings) {
  if (request.conversion.outputs.empty())
    throw UsageError("name a trace to write with -o, or a filter file with --generate");
  if (!asks_to_cut(request))
    throw UsageError(
        "say what to keep, such as with --from, --tasks, --regions or --where; see extrae filter --help");
  const filter::Choice choice = choice_of(request);
  check_outputs(request.conversion.outputs);
  for (const std::string& output : request.conversion.outputs) protect_traces(inputs, output);

  std::string share_kept;
  Conversion conversion = request.conversion;
  conversion.sources = inputs;
  apply_merge_settings(*read_quiet_settings(), conversion);
  if (std::ranges::any_of(conversion.outputs, names_run_file)) {
    Conversion to_run_files = conversion;
    std::erase_if(to_run_files.outputs, std::not_fn(names_run_file));
    std::erase_if(conversion.outputs, names_run_file);
    // What is found in the input is told once, with the other outputs.
    io::Findings found;
    cut_records(inputs, request, to_run_files, conversion.outputs.empty() ? findings : found);
    if (conversion.outputs.empty()) return;
    for (const io::Finding& finding : found.all()) {
      if (finding.severity == io::Severity::kFailure) findings.add(finding);
    }
  }
  raw::WindowRequest window{
      [&](const model::Header& whole) { return window_of(choice.times, filter::extent_of(whole)); }};
  // Rules may count a function's calls from the start, and a value inherits from calls that have ended.
  if (!choice.times.empty() && choice.rules.empty() && choice.conditions.empty())
    conversion.input.window = &window;
  conversion.reduce = [&](model::Trace& input, io::Findings& found) {
    auto filtered = std::make_unique<filter::FilteredTrace>(input, choice, found, window.events_left_out);
    if (share_kept.empty()) share_kept = filtered->share_kept();
    return filtered;
  };
  const std::string written = write_outputs(inputs, conversion, findings);
  if (!written.empty()) fmt::print("{}\n{}\n", written, share_kept);
}

void generate(const std::vector<std::string>& inputs, const FilterRequest& request, io::Findings& findings) {
  if (request.generated.empty() || request.share.empty())
    throw UsageError("--generate and --share go together, as in --generate app.filter --share 10%");
  if (asks_to_cut(request) || !request.conversion.outputs.empty())
    throw UsageError(
        "--generate cuts no trace; to see what its file leaves, pass that to --rules afterwards");
  const double share = filter::parse_share(request.share);
  protect_traces(inputs, request.generated);
  io::PendingPath::clean_up_on_signals();
  io::OutputFile output(request.generated);

  ProgressBar progress;
  const std::unique_ptr<model::Input> input = readers::open_input(inputs, {}, progress, findings);
  model::Trace& trace = input->trace({});
  require_times(trace.header(), "write " + request.generated);
  progress.name_replays("measuring");
  const filter::FilterFile file =
      filter::make_filter_file(filter::measure_costs(trace), trace.header().duration, share);
  output.write(file.text);
  io::PendingPath::commit(std::vector{output.finish()});
  if (!file.shortfall.empty()) findings.warn(file.shortfall);
  fmt::print("{} {}\n", request.generated, file.summary);
}

}  // namespace

int filter_trace(const std::vector<std::string>& inputs, const FilterRequest& request,
                 io::Findings& findings) {
  try {
    if (request.generated.empty() && request.share.empty()) {
      cut(inputs, request, findings);
    } else {
      generate(inputs, request, findings);
    }
  } catch (const filter::Refusal& refusal) {
    throw UsageError(refusal.what());
  }
  return kDone;
}

}  // namespace extrae::cli
