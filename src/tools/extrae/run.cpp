#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "offline/io/pending_path.h"
#include "offline/parallel/launch.h"
#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/files/removal.h"
#include "shared/config/settings.h"
#include "shared/format/checksum.h"
#include "shared/platform/clock.h"
#include "shared/platform/environment.h"
#include "shared/platform/shell_word.h"
#include "tools/extrae/child_process.h"
#include "tools/extrae/left_directories.h"
#include "tools/extrae/left_run_file.h"
#include "tools/extrae/libraries.h"
#include "tools/extrae/merge_settings.h"
#include "tools/extrae/output_names.h"
#include "tools/extrae/outputs.h"
#include "tools/extrae/remote_ranks.h"
#include "tools/extrae/run_destination.h"
#include "tools/extrae/verbs.h"
#include "tools/extrae/watch/under_run.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;
using config::Setting;

// Or a slip of the finger would trace a run that is too long for it.
void refuse_unknown_mode(const config::Settings& settings) {
  const config::SettingInfo& mode = config::info(Setting::kMode);
  const std::string_view value = platform::variable(mode.variable);
  if (config::trimmed(value).empty() || settings.origin(Setting::kMode) != config::Origin::kDefault) return;
  throw UsageError(fmt::format("{}={}: it must be one of {}", mode.variable, value, mode.choices));
}

std::map<std::string, std::string> environment_for(const fs::path& directory, std::string_view scratch,
                                                   const std::string& run_id) {
  return {{config::info(Setting::kOn).variable, "1"},
          {config::info(Setting::kOutput).variable, ""},
          {config::info(Setting::kRunId).variable, run_id},
          {config::info(Setting::kRunDirectory).variable, directory},
          {config::info(Setting::kDirectory).variable, scratch.empty() ? "" : fs::absolute(scratch)},
          {config::info(Setting::kFinalDirectory).variable, ""}};
}

void warn_of_no_records(const RunRequest& request, const std::string& output, io::Findings& findings) {
  const fs::path earlier = io::earlier_run_of(output);
  findings.warn(request.command.front() + " recorded nothing, so " + output + " was not written" +
                (fs::exists(earlier) ? " (the earlier run's is now " + earlier.string() + ")" : "") + "; " +
                why_nothing_was_recorded(request));
}

// Each rank would make a run of its own, and write over the others' trace.
void refuse_to_be_a_rank(const RunRequest& request) {
  if (std::ranges::count(request.modules, "mpi") == 0 || !parallel::find_launch(request.command)) return;
  throw UsageError(
      "this is one rank of an MPI job; put the launcher inside, as in: extrae run --with mpi -- mpirun -np 4 "
      "./app");
}

// The program may have chosen the mode itself, as with -Dextrae.mode, and that changes the default output.
void adapt_default_output(const RunRequest& request, config::Settings& settings,
                          std::vector<std::string>& outputs) {
  if (!request.conversion.outputs.empty() || !settings.text(Setting::kOutput).empty() ||
      settings.is_on(Setting::kMerge))
    return;
  settings.set(Setting::kMode, "profile", config::Origin::kSession);
  outputs = outputs_for(request, settings);
}

// The runs of two commands have directories of their own, so they cannot be joined.
void spare_other_runs(const raw::Run& files, uint64_t start_ns, Conversion& conversion,
                      io::Findings& findings) {
  const std::string& output = conversion.outputs.front();
  if (!conversion.overwrites || written_ns(output) < start_ns ||
      std::ranges::any_of(files, raw::names_outputs))
    return;
  findings.warn(
      fmt::format("writing {}, because another process wrote {} meanwhile", unused_name(output), output));
  conversion.overwrites = false;
}

std::string as_shell_word(const fs::path& path) {
  platform::FixedText<4 * platform::Path::kCapacity> word;
  platform::append_shell_word(path.native(), word);
  return word.c_str();
}

raw::Run files_of_command(const fs::path& directory, bool is_ours, const std::string& run_id,
                          io::Findings& findings) {
  if (!fs::is_directory(directory)) return {};
  if (is_ours) return raw::read_whole_directory(directory, findings);
  for (raw::Run& run : raw::list_runs(directory, findings)) {
    if (std::ranges::count(run, format::hash(run_id), &raw::RawFile::run_id) > 0) return std::move(run);
  }
  return {};
}

// The command may have removed the directory, or put another in its place.
void return_to(const fs::path& working_directory, const std::vector<std::string>& outputs) {
  if (std::ranges::any_of(outputs, [](const fs::path& output) { return output.is_relative(); }))
    fs::create_directories(working_directory);
  std::error_code is_missing;
  fs::current_path(working_directory, is_missing);
}

// Returns the name of the run file, or nothing if none was written.
std::string write_trace(const raw::Run& files, Conversion conversion, bool adds_run_file, uint64_t start_ns,
                        int status, io::Findings& findings) {
  std::string run_file;
  if (adds_run_file || std::ranges::any_of(conversion.outputs, names_run_file)) {
    conversion.input.will_be_saved = true;
    conversion.afterwards = [&](model::Input& input, const std::vector<std::string>& written) {
      run_file = leave_run_file(dynamic_cast<readers::RecordedRun&>(input), written, conversion.overwrites,
                                start_ns, findings);
    };
  }
  std::string written = write_outputs(std::vector<raw::Run>{files}, conversion, findings);
  if (status == 0) findings.drop_lone_explanations();
  if (adds_run_file && !run_file.empty()) written += "; the whole run is in " + run_file;
  if (!written.empty()) findings.note("wrote " + written);
  return run_file;
}

bool needs_run_file(const RunRequest& request, const std::vector<std::string>& outputs,
                    const config::Settings& settings, bool is_ours) {
  const bool removes_raw =
      !outputs.empty() && !request.keep_raw && (is_ours || !settings.is_on(Setting::kKeepRaw));
  return removes_raw && !request.omits_run_file && std::ranges::none_of(outputs, names_run_file);
}

void tell_what_to_read(const fs::path& directory, const fs::path& run_file, bool keeps_raw, bool is_profile,
                       io::Findings& findings) {
  if (keeps_raw && !(is_profile && run_file.empty()))
    findings.note("the raw files are in " + directory.string());
  if (!is_profile) return;
  findings.note("for the tables as text, CSV or JSON: extrae report " +
                as_shell_word(run_file.empty() ? directory : run_file));
}

// `own_directory` is empty if the user chose the directory.
void clean_up(const raw::Run& files, const fs::path& own_directory, const config::Settings& settings,
              io::Findings& findings) {
  if (!own_directory.empty()) {
    for (const raw::RawFile& file : files) raw::remove_raw_file(file);
    fs::remove_all(own_directory);
  } else if (!settings.is_on(Setting::kKeepRaw)) {
    raw::remove_merged({files}, findings);
  }
}

fs::path raw_directory_for(const std::vector<std::string>& outputs, const config::Settings& settings,
                           bool is_ours) {
  if (is_ours) return make_directory_beside(outputs.front());
  return settings.result_directory().empty() ? fs::current_path() : fs::absolute(settings.result_directory());
}

}  // namespace

int run(const RunRequest& request, io::Findings& findings) {
  refuse_to_be_a_rank(request);
  const std::unique_ptr<config::Settings> settings = read_quiet_settings();
  refuse_unknown_mode(*settings);
  std::map<std::string, std::string> environment = environment_for_libraries(request);
  Conversion conversion = request.conversion;
  apply_merge_settings(*settings, conversion);
  conversion.overwrites = conversion.overwrites || !request.conversion.outputs.empty();
  conversion.outputs = outputs_for(request, *settings);
  const std::vector<std::string>& outputs = conversion.outputs;
  // An XML's directories are for runs that have to be merged by hand.
  const bool is_ours = !outputs.empty() &&
                       settings->origin(settings->result_directory_setting()) < config::Origin::kEnvironment;
  const fs::path working_directory = fs::current_path();
  const fs::path directory = raw_directory_for(outputs, *settings, is_ours);
  if (is_ours) remove_left_directories(directory, *settings, findings);
  const std::string_view scratch = is_ours ? "" : settings->scratch_directory();
  std::random_device random;
  std::string run_id(settings->text(Setting::kRunId));
  if (run_id.empty()) run_id = fmt::format("{:08x}{:08x}", random(), random());

  environment.merge(environment_for(directory, scratch, run_id));
  forward_to_other_hosts(request.command, environment);
  const bool adds_run_file = needs_run_file(request, outputs, *settings, is_ours);
  if (conversion.overwrites) set_aside_earlier(outputs, adds_run_file);
  const uint64_t start_ns = platform::wall_ns();
  const CommandResult result =
      run_command(request.command, environment, [&] { await_snapshots(directory, run_id); });
  if (!result.error.empty())
    findings.fail(fmt::format("cannot run {}: {}", request.command.front(), result.error));
  if (outputs.empty()) return result.status;
  if (is_ours) move_snapshots_up(directory, settings->number(Setting::kSnapshotCount), findings);

  bool keeps_raw = request.keep_raw;
  bool is_profile = false;
  std::string run_file;
  try {
    const raw::Run files = files_of_command(directory, is_ours, run_id, findings);
    if (result.has_left_children)
      findings.warn("the command left processes running; what they record from now on is not in the trace");
    keeps_raw = keeps_raw || result.has_left_children || std::ranges::any_of(files, raw::is_in_use);
    if (files.empty() && result.error.empty()) warn_of_no_records(request, outputs.front(), findings);
    if (!files.empty()) {
      return_to(working_directory, outputs);
      is_profile = std::ranges::any_of(files, &raw::RawFile::is_profile);
      if (is_profile) adapt_default_output(request, *settings, conversion.outputs);
      spare_other_runs(files, start_ns, conversion, findings);
      io::PendingPath::say_when_interrupted("extrae: interrupted; the raw files are in " +
                                            directory.string());
      run_file = write_trace(files, conversion, adds_run_file, start_ns, result.status, findings);
      // No other output of a profile can be read again.
      keeps_raw = keeps_raw || findings.has_failure() || (run_file.empty() && (adds_run_file || is_profile));
    }
    keeps_raw = keeps_raw || findings.has_damage();
    if (!keeps_raw) clean_up(files, is_ours ? directory : fs::path(), *settings, findings);
  } catch (const std::exception& error) {
    findings.fail(error.what());
    keeps_raw = true;
  }
  tell_what_to_read(directory, run_file, keeps_raw, is_profile, findings);
  return result.status;
}

}  // namespace extrae::cli
