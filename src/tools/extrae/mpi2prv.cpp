// Extrae's merger, by its name and with its flags. They have one dash and fall in no pattern that an
// argument parser knows, hence the table.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <unordered_map>
#include <utility>

#include "offline/read/nextflow/saved_workflow.h"
#include "offline/read/raw/files/file_list.h"
#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/files/removal.h"
#include "tools/extrae/merge_settings.h"
#include "tools/extrae/outputs.h"
#include "tools/extrae/ranks.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHelp =
    R"(Usage: mpi2prv [-f LIST.mpits] [FILE.mpit ...] [-- more inputs] [-o NAME.prv] [flags]
Merges raw files, or one NAME.extrae, into a Paraver trace. It takes the flags of Extrae's mpi2prv;
`extrae merge` does the same job. As mpimpi2prv, started by mpirun, it divides the work among the ranks.

  -f LIST                  the latest run in a list (also -f-relative, -f-absolute)
  --                       what follows is another application
  -o NAME                  the output; by default the program's name
  -e PROGRAM               a copy of the program, to name addresses by; it also gives the default name
  -no-translate-addresses  leave code addresses as numbers
  -[no-]task-view          a row for each virtual thread
  -[no-]compss             rows and applications as COMPSs' tools need them; on if COMPSS_HOME is set
  -no-syn                  align hosts by their wall clocks, even if they met at a barrier
  -no-trace-overwrite      write NAME.0001.prv if NAME.prv exists
  -no-keep-mpits           delete the raw files afterwards (also -remove-files)
  -maxmem MB               memory for sorting states and messages
  --parallel               mpimpi2prv: divide it also if a script starts this on every rank
  -d, -dump                also print the raw records

Extrae's other flags are accepted. One that asks for something that is not built gets a warning.
)";

struct Request {
  std::vector<std::string> inputs;
  Conversion conversion;
  bool keeps_raw = true;
  // COMPSs' scripts cannot be given a flag, but they do not run without this variable.
  bool is_for_compss = secure_getenv("COMPSS_HOME") != nullptr;
  bool dumps = false;
  bool wants_help = false;
};

using Action = void (*)(Request&, const std::string& value);

struct Flag {
  std::string_view name;
  bool takes_value = false;
  Action apply = nullptr;
  std::string_view why_ignored;
};

void add_list(Request& request, const std::string& list) { request.inputs.push_back(list); }

void set_memory(Request& request, const std::string& megabytes) {
  uint32_t number = 0;
  if (!platform::parse_number(megabytes, number) || number == 0)
    throw UsageError("-maxmem takes a number of megabytes, not " + megabytes);
  request.conversion.input.merge.sort_memory = sort_memory_for(number);
}

constexpr std::string_view kOneClock = "tasks of one host share a clock, and keep their true distances";

// clang-format off
constexpr auto kFlags = std::to_array<Flag>({
    {"-f", true, add_list, ""},
    {"-f-relative", true, add_list, ""},
    {"-f-absolute", true, add_list, ""},
    {"-o", true, [](Request& r, const std::string& name) { r.conversion.outputs = {name}; }, ""},
    {"-e", true, [](Request& r, const std::string& program) { r.conversion.input.merge.program = program; }, ""},
    {"-maxmem", true, set_memory, ""},
    {"-task-view", false, [](Request& r, const std::string&) { r.conversion.paraver_rows = model::Rows::kTasks; }, ""},
    {"-no-task-view", false, [](Request& r, const std::string&) { r.conversion.paraver_rows = model::Rows::kThreads; }, ""},
    {"-compss", false, [](Request& r, const std::string&) { r.is_for_compss = true; }, ""},
    {"-no-compss", false, [](Request& r, const std::string&) { r.is_for_compss = false; }, ""},
    {"-no-syn", false, [](Request& r, const std::string&) { r.conversion.input.merge.use_barriers = false; }, ""},
    {"-translate-addresses", false, [](Request& r, const std::string&) { r.conversion.input.merge.translates_addresses = true; }, ""},
    {"-no-translate-addresses", false, [](Request& r, const std::string&) { r.conversion.input.merge.translates_addresses = false; }, ""},
    {"-trace-overwrite", false, [](Request& r, const std::string&) { r.conversion.overwrites = true; }, ""},
    {"-no-trace-overwrite", false, [](Request& r, const std::string&) { r.conversion.overwrites = false; }, ""},
    {"-keep-mpits", false, [](Request& r, const std::string&) { r.keeps_raw = true; }, ""},
    {"-no-keep-mpits", false, [](Request& r, const std::string&) { r.keeps_raw = false; }, ""},
    {"-no-remove-files", false, [](Request& r, const std::string&) { r.keeps_raw = true; }, ""},
    {"-remove-files", false, [](Request& r, const std::string&) { r.keeps_raw = false; }, ""},
    {"-d", false, [](Request& r, const std::string&) { r.dumps = true; }, ""},
    {"-dump", false, [](Request& r, const std::string&) { r.dumps = true; }, ""},
    {"-h", false, [](Request& r, const std::string&) { r.wants_help = true; }, ""},
    {"--help", false, [](Request& r, const std::string&) { r.wants_help = true; }, ""},
    {"-dimemas", false, [](Request&, const std::string&) { throw UsageError("Dimemas traces are not supported"); }, ""},
    {"-syn-by-task", false, nullptr, kOneClock},
    {"-syn-apps", false, nullptr, kOneClock},
    {"-s", true, nullptr, "labels are inside the raw files"},
    {"-stop-at-percentage", true, nullptr, "the whole trace is written"},
    {"-evtnum", true, nullptr, "the whole trace is written"},
    {"-absolute-counters", false, nullptr, "counters are written as differences"},
    {"-tree-fan-out", true, nullptr, ""},
    {kParallelFlag, false, nullptr, ""},
});

// These ask for what happens anyway, or steer parts of Extrae that have no bearing on our output.
constexpr auto kHarmlessFlags = std::to_array<std::string_view>({
    "-paraver", "-syn", "-syn-node", "-syn-by-node", "-v", "-dump-time", "-no-dump-time", "-sort-trace",
    "-no-sort-trace", "-sort-addresses", "-no-sort-addresses",
    "-translate-data-addresses", "-no-translate-data-addresses", "-unique-caller-id", "-no-unique-caller-id",
    "-split-states", "-no-split-states", "-skip-sendrecv", "-no-skip-sendrecv", "-emit-library-events",
    "-block", "-cyclic", "-size", "-consecutive-size", "-use-disk-for-comms", "-no-use-disk-for-comms",
});
// clang-format on

Request parse(const std::vector<std::string>& arguments, io::Findings& findings) {
  Request request;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const std::string& argument = arguments[index];
    const auto* flag = std::ranges::find(kFlags, argument, &Flag::name);
    if (flag != kFlags.end()) {
      if (flag->takes_value && ++index == arguments.size()) throw UsageError(argument + " needs a value");
      if (flag->apply != nullptr) flag->apply(request, arguments[index]);
      if (!flag->why_ignored.empty())
        findings.warn(fmt::format("ignoring {}: {}", argument, flag->why_ignored));
    } else if (!argument.starts_with('-') || argument == raw::kApplicationSeparator) {
      request.inputs.push_back(argument);
    } else if (std::ranges::count(kHarmlessFlags, argument) == 0) {
      throw UsageError("unknown flag " + argument + "; see mpi2prv -h");
    }
  }
  return request;
}

std::string output_name(const Request& request, const raw::RawFile& first_file) {
  const std::string& program = request.conversion.input.merge.program;
  std::string name = fs::path(program.empty() ? first_file.program : program).filename();
  if (!request.conversion.outputs.empty()) name = request.conversion.outputs.front();
  if (name.empty()) name = "EXTRAE_Paraver_Trace";
  if (!name.ends_with(".prv") && !name.ends_with(".prv.gz")) name += ".prv";
  return name;
}

// Processes that claim no task id, as Python's do, become an application each.
void set_processes_apart(std::vector<std::vector<raw::FileIndex>>& applications) {
  const auto claims_an_id = [](const raw::FileIndex& index) {
    return index.file.status.task != format::kNoTask;
  };
  for (std::vector<raw::FileIndex>& files : std::exchange(applications, {})) {
    if (std::ranges::any_of(files, claims_an_id)) {
      applications.push_back(std::move(files));
      continue;
    }
    std::unordered_map<uint64_t, size_t> place_of_process;
    for (raw::FileIndex& index : files) {
      const auto [place, is_new] = place_of_process.try_emplace(index.file.process_key, applications.size());
      if (is_new) applications.emplace_back();
      applications[place->second].push_back(std::move(index));
    }
  }
}

// `raw_files` stays empty for a run file.
raw::IndexedRun open_inputs(const std::vector<std::string>& inputs, std::vector<raw::Run>& raw_files,
                            io::Findings& findings) {
  if (std::ranges::none_of(inputs, readers::is_whole_trace)) {
    raw_files = raw::find_applications(inputs, findings);
    return index_for_outputs(raw_files, findings);
  }
  raw::IndexedRun run = readers::open_run(inputs, io::unwatched(), findings);
  if (readers::nextflow::has_workflow(run))
    throw UsageError(inputs.front() + " holds a workflow; convert it with `extrae merge`");
  return run;
}

}  // namespace

int mpi2prv(const std::vector<std::string>& arguments, io::Findings& findings) {
  Request request = parse(arguments, findings);
  if (request.wants_help) {
    fmt::print("{}", kHelp);
    return kDone;
  }
  if (request.inputs.empty()) throw UsageError("no input; usual is: mpi2prv -f TRACE.mpits -o NAME.prv");
  std::vector<raw::Run> applications;
  raw::IndexedRun run = open_inputs(request.inputs, applications, findings);
  if (request.is_for_compss) {
    // Its tools parse the numbers out of each row's name, take a task's first row for the main thread, and
    // tell Python's processes by their application.
    findings.note("for COMPSs' tools, rows have numbers for names; -no-compss keeps the threads' names");
    request.conversion.input.merge.names_rows = false;
    request.conversion.input.merge.skips_launchers = true;
    set_processes_apart(run.applications);
  }
  request.conversion.outputs = {output_name(request, run.applications.front().front().file)};
  request.conversion.input.labels = read_quiet_settings()->text(config::Setting::kLabels);
  if (request.dumps && team().leads()) {
    io::Findings repeated;
    dump(request.inputs, repeated);
  }
  check_outputs(request.conversion.outputs);
  const std::string written = write_outputs(std::move(run), request.conversion, findings);
  if (findings.has_failure()) return kFailed;
  fmt::print("{}\n", written);
  if (!request.keeps_raw && !applications.empty() && team().leads())
    raw::remove_merged(applications, findings);
  return kDone;
}

}  // namespace extrae::cli
