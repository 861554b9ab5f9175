#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "cli/child_process.h"
#include "cli/libraries.h"
#include "cli/merge_settings.h"
#include "cli/no_records.h"
#include "cli/outputs.h"
#include "cli/remote_ranks.h"
#include "cli/verbs.h"
#include "config/settings.h"
#include "format/checksum.h"
#include "io/file.h"
#include "io/pending_path.h"
#include "parallel/launch.h"
#include "reader/inputs.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;
using config::Setting;

// Or a slip of the finger would trace a run that is too long for it.
void refuse_unknown_mode(const config::Settings& settings) {
  const config::SettingInfo& mode = config::info(Setting::kMode);
  const char* value = secure_getenv(mode.variable);
  if (value == nullptr || config::trimmed(value).empty() ||
      settings.origin(Setting::kMode) != config::Origin::kDefault)
    return;
  throw UsageError(fmt::format("{}={}: it must be one of {}", mode.variable, value, mode.choices));
}

std::vector<std::string> outputs_for(const RunRequest& request, const config::Settings& settings) {
  std::vector<std::string> outputs = request.conversion.outputs;
  platform::Path asked_for;
  settings.name_outputs(request.command.front(), asked_for);
  if (outputs.empty()) outputs = split_outputs(asked_for);
  if (outputs.empty())
    outputs = {fs::path(request.command.front()).filename().string().append(settings.default_extension())};
  if (request.conversion.outputs.empty() && !settings.is_on(Setting::kOverwrite)) {
    std::ranges::transform(outputs, outputs.begin(), unused_name);
  }
  // Now, rather than after a long run.
  check_outputs(outputs);
  if (settings.profiles()) check_outputs_of_profile(outputs);
  for (const std::string& output : outputs) {
    const fs::path directory = fs::absolute(output).parent_path();
    std::error_code error;
    fs::create_directories(directory, error);
    if (error) throw io::Error(fmt::format("cannot create {}: {}", directory.string(), error.message()));
    if (access(directory.c_str(), W_OK) != 0) io::throw_system_error("cannot write in", directory);
  }
  return outputs;
}

fs::path make_directory_beside(const std::string& output) {
  std::string name = fs::absolute(output).string() + ".raw-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) io::throw_system_error("cannot create", name);
  return name;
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
  findings.warn(request.command.front() + " recorded nothing, so " + output +
                (fs::exists(output) ? " is still that of an earlier run" : " was not written") + "; " +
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

}  // namespace

int run(const RunRequest& request, io::Findings& findings) {
  refuse_to_be_a_rank(request);
  const std::unique_ptr<config::Settings> settings = make_quiet_settings();
  settings->read_environment();
  refuse_unknown_mode(*settings);
  std::map<std::string, std::string> environment = environment_for_libraries(request);
  Conversion conversion = request.conversion;
  apply_merge_settings(*settings, conversion);
  conversion.outputs = outputs_for(request, *settings);
  const std::vector<std::string>& outputs = conversion.outputs;
  // An XML's directories are for runs that have to be merged by hand.
  const bool is_ours = settings->origin(settings->result_directory_setting()) < config::Origin::kEnvironment;
  // Absolute, since the command's children may start anywhere.
  const fs::path directory =
      is_ours ? make_directory_beside(outputs.front()) : fs::absolute(settings->result_directory());
  const std::string_view scratch = is_ours ? "" : settings->scratch_directory();
  std::random_device random;
  std::string run_id(settings->text(Setting::kRunId));
  if (run_id.empty()) run_id = fmt::format("{:08x}{:08x}", random(), random());

  environment.merge(environment_for(directory, scratch, run_id));
  forward_to_other_hosts(request.command, environment);
  const CommandResult result = run_command(request.command, environment);

  bool keeps_raw = request.keep_raw;
  bool is_profile = false;
  try {
    // In a directory of our own, everything belongs to this run.
    const auto is_wanted = [&](const reader::RawFile& file) {
      return is_ours || file.run_id == format::hash(run_id);
    };
    const reader::Run files =
        fs::is_directory(directory) ? reader::find_run(directory, is_wanted, findings) : reader::Run();
    if (result.has_left_children)
      findings.warn("the command left processes running; what they record from now on is not in the trace");
    keeps_raw =
        keeps_raw || result.has_left_children || std::ranges::any_of(files, reader::is_still_recording);
    if (!result.error.empty()) {
      findings.fail(fmt::format("cannot run {}: {}", request.command.front(), result.error));
    } else if (files.empty()) {
      warn_of_no_records(request, outputs.front(), findings);
    } else {
      is_profile = std::ranges::any_of(files, &reader::RawFile::is_profile);
      if (is_profile) adapt_default_output(request, *settings, conversion.outputs);
      io::PendingPath::say_when_interrupted("extrae: interrupted; the raw files are in " +
                                            directory.string());
      const std::string written = write_outputs(std::vector<reader::Run>{files}, conversion, findings);
      if (!written.empty()) findings.note("wrote " + written);
      // A profile's are small, and no output of it can be read again.
      keeps_raw = keeps_raw || findings.has_failure() || is_profile;
    }
    keeps_raw = keeps_raw || findings.has_damage();
    if (is_ours && !keeps_raw) {
      for (const reader::RawFile& file : files) reader::remove_raw_file(file);
      fs::remove_all(directory);
    } else if (!keeps_raw && !settings->is_on(Setting::kKeepRaw)) {
      reader::remove_merged({files}, findings);
    }
  } catch (const std::exception& error) {
    findings.fail(error.what());
    keeps_raw = true;
  }
  if (is_profile) {
    findings.note("for the tables as text, CSV or JSON: extrae report " + directory.string());
  } else if (keeps_raw) {
    findings.note("the raw files are in " + directory.string());
  }
  return result.status;
}

}  // namespace extrae::cli
