#include "offline/open/inputs.h"

#include <fmt/format.h>

#include <array>

#include "offline/open/labels.h"
#include "offline/read/chrome/chrome.h"
#include "offline/read/nextflow/nextflow.h"
#include "offline/read/nextflow/saved_workflow.h"
#include "offline/read/otf2/otf2.h"
#include "offline/read/paraver/paraver.h"
#include "offline/read/raw/files/attachments.h"
#include "offline/read/raw/run_file/run_file.h"

namespace extrae::readers {
namespace {

namespace fs = std::filesystem;

struct Request {
  const fs::path& path;
  const Options& options;
  io::Progress& progress;
  io::Findings& findings;
};

struct InputFormat {
  bool (*recognises)(const fs::path&);
  std::unique_ptr<model::Input> (*open)(const Request&);
  bool declares_shapes = false;
  bool has_records = false;
};

bool is_file_named(const fs::path& path, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings,
                             [&](std::string_view ending) { return path.native().ends_with(ending); }) &&
         !fs::is_directory(path);
}

std::unique_ptr<model::Input> single(std::unique_ptr<model::Trace> trace) {
  return std::make_unique<model::SingleTrace>(std::move(trace));
}

#ifdef EXTRAE_HAS_OTF2
std::unique_ptr<model::Input> open_otf2(const Request& from) {
  return single(read_otf2(from.path, from.progress, from.findings));
}
#else
std::unique_ptr<model::Input> open_otf2(const Request& from) {
  throw io::Error("cannot read " + from.path.string() + ": this extrae was built without the OTF2 library");
}
#endif

std::unique_ptr<model::Input> open_paraver(const Request& from) {
  classic::Overrides overrides = from.options.merge.overrides;
  add_labels(from.options.labels, overrides, from.findings);
  return read_paraver(from.path, overrides, from.progress, from.findings);
}

std::unique_ptr<model::Input> open_run_file(const Request& from) {
  raw::WindowRequest* const window = from.options.will_be_saved ? nullptr : from.options.window;
  raw::BlockChoice needs;
  if (window != nullptr)
    needs = raw::blocks_for_window(from.path, from.options.merge, window->window_of, from.progress);
  raw::IndexedRun run = open_run({from.path}, from.progress, from.findings, needs);
  if (window != nullptr) window->events_left_out = run.events_left_out;
  return std::make_unique<RecordedRun>(std::move(run), from.options, from.progress, from.findings);
}

std::unique_ptr<model::Input> open_workflow(const Request& from) {
  return std::make_unique<RecordedRun>(from.path, from.options, from.progress, from.findings);
}

bool is_only_for_viewing(const fs::path& path) {
  return is_file_named(path, {".html", ".pftrace", ".folded"}) && fs::exists(path);
}

// `extrae run` numbers its run file if the name is taken. Empty if there is none.
std::string newest_run_file_beside(const std::string& output) {
  std::string newest;
  std::string name = run_file_beside(output);
  for (int copy = 1; fs::exists(name); name = numbered_name(run_file_beside(output), copy++)) {
    if (raw::begins_as_run_file(name) &&
        (newest.empty() || fs::last_write_time(name) >= fs::last_write_time(newest)))
      newest = name;
  }
  return newest;
}

// A run with EXTRAE_OUTPUT leaves its raw files, and any run file of an earlier `extrae run` stays.
[[noreturn]] void refuse_view(const std::string& input) {
  const std::string run_file = newest_run_file_beside(input);
  const fs::path list = fs::path(input).replace_filename("TRACE.mpits");
  std::string advice =
      "read its raw files or a run file. `extrae run` leaves one, and any run or merge writes one if "
      "NAME.extrae is among its outputs";
  std::error_code is_missing;
  if (fs::exists(list)) advice = "read the raw files beside it, through " + list.string();
  if (!run_file.empty() && fs::last_write_time(run_file) >= fs::last_write_time(list, is_missing))
    advice = "read the run file beside it, " + run_file;
  throw io::Error(fmt::format("cannot read {}, which is only for viewing; {}", input, advice));
}

constexpr auto kInputFormats = std::to_array<InputFormat>({
    {raw::is_run_file, open_run_file, false, true},
    {[](const fs::path& path) { return is_file_named(path, {".prv", ".prv.gz"}); }, open_paraver},
    {[](const fs::path& path) { return is_file_named(path, {".otf2"}); }, open_otf2, true},
    {[](const fs::path& path) { return path.extension() != ".mpit" && is_nextflow_file(path); },
     open_workflow, false, true},
    {[](const fs::path& path) {
       return is_file_named(path, {".json", ".json.gz"}) || begins_as_chrome_trace(path);
     },
     [](const Request& from) { return single(read_chrome(from.path, from.progress, from.findings)); }, true},
});

// Null if it is raw files.
const InputFormat* input_format_of(const std::string& input) {
  if (is_file_named(input, {".gz", raw::kRunFileExtension}) && raw::is_gzipped_run_file(input))
    throw io::Error("cannot read " + input + ": it is a run file packed with gzip; unpack it first");
  for (const InputFormat& format : kInputFormats) {
    if (format.recognises(input)) return &format;
  }
  if (is_only_for_viewing(input)) refuse_view(input);
  return nullptr;
}

const InputFormat* input_format_of(const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    const InputFormat* format = input_format_of(input);
    if (format == nullptr) continue;
    if (inputs.size() > 1)
      throw UsageError(input + " is a whole trace, and cannot be joined with other inputs");
    return format;
  }
  return nullptr;
}

}  // namespace

bool is_whole_trace(const std::string& input) { return input_format_of(input) != nullptr; }

bool has_records(const std::string& input) {
  const InputFormat* format = input_format_of(input);
  return format == nullptr || format->has_records;
}

raw::IndexedRun open_run(const std::vector<std::string>& inputs, io::Progress& progress,
                         io::Findings& findings, const raw::BlockChoice& needs) {
  if (input_format_of(inputs) == nullptr)
    return raw::index_run(raw::find_applications(inputs, findings), progress, findings);
  const std::string& input = inputs.front();
  if (!raw::is_run_file(input)) throw UsageError(input + " is neither raw files nor a run file");
  io::Findings found;
  raw::IndexedRun run = raw::read_run_file(input, progress, found, needs);
  // Even without its names it must not open the files that it speaks of.
  run.attachments.try_emplace(raw::kNamesAttachment);
  run.findings = std::move(found);
  if (nextflow::has_workflow(run)) return run;
  for (const io::Finding& finding : run.findings.all()) findings.add(finding);
  std::erase_if(run.applications, [](const auto& files) { return files.empty(); });
  if (run.applications.empty()) throw io::Error(input + " has neither a process nor a workflow");
  return run;
}

std::unique_ptr<model::Input> open_input(const std::vector<std::string>& inputs, const Options& options,
                                         io::Progress& progress, io::Findings& findings) {
  const InputFormat* format = input_format_of(inputs);
  if (format == nullptr)
    return std::make_unique<RecordedRun>(open_run(inputs, progress, findings), options, progress, findings);
  if (format->declares_shapes && !options.merge.overrides.shapes.empty())
    findings.warn("--slices, --nested and --counters are ignored, since " + inputs.front() +
                  " says what its types are");
  return format->open({inputs.front(), options, progress, findings});
}

std::string summary_of(const model::Header& header) {
  return fmt::format("{}{}, {}, {}, {}, {:.3f} s", header.is_profile ? "a profile of " : "",
                     io::counted(header.topology.tasks.size(), "task"),
                     io::counted(count_threads(header.topology), "thread"),
                     io::counted(header.event_count, "event"), io::counted(header.message_count, "message"),
                     static_cast<double>(header.duration) / 1e9);
}

std::string summary_of(const model::Input& input, const model::Header& header) {
  const std::string own = input.summary();
  return own.empty() ? summary_of(header) : own;
}

}  // namespace extrae::readers
