#include "runtime/merge_job.h"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "platform/diagnostics.h"
#include "platform/host_guard.h"
#include "platform/launch.h"
#include "platform/pages.h"

namespace extrae::runtime {

struct MergeJob {
  platform::Path command;
  platform::Path list;
  platform::Path own_file;
  platform::Path outputs;
  platform::Path working_directory;
};

namespace {

constinit platform::Path library_directory;

// Beside the library comes first, because that one is sure to read this library's files.
void find_command(platform::Path& command) {
  const auto is_found = [&](std::string_view directory, std::string_view rest) {
    return !directory.empty() && command.assign({directory, rest}) && access(command.c_str(), X_OK) == 0;
  };
  const char* home = secure_getenv("EXTRAE_HOME");
  if (!is_found(library_directory, "/../bin/extrae") &&
      !is_found(home != nullptr ? home : "", "/bin/extrae")) {
    command.assign({"extrae"});
  }
}

}  // namespace

void remember_library_directory() { platform::own_directory(library_directory); }

MergeJob* prepare_merge(const config::Settings& settings, const Recording& recording,
                        std::string_view working_directory) {
  const std::string_view outputs = settings.text(config::Setting::kOutput);
  MergeJob* job = outputs.empty() ? nullptr : platform::create_in_pages<MergeJob>();
  if (job == nullptr) return nullptr;
  find_command(job->command);
  job->list = recording.list_path();
  job->own_file = recording.data_path();
  job->outputs.assign({outputs});
  job->working_directory.assign({working_directory});
  return job;
}

void run_merge(MergeJob* job) {
  if (job == nullptr) return;
  const platform::QuietSection quiet;
  // The program's results should not wait for our merge, nor be lost if it is killed during it.
  if (ftrylockfile(stdout) == 0) {
    fflush_unlocked(stdout);
    funlockfile(stdout);
  }
  const std::array<const char*, 7> arguments{
      job->command.c_str(),           "finish", "--", job->own_file.c_str(), job->outputs.c_str(),
      job->working_directory.c_str(), nullptr};
  const platform::LaunchResult result = platform::launch_and_wait(arguments.data());
  if (result != platform::LaunchResult::kSucceeded) {
    platform::warn({"could not write all of EXTRAE_OUTPUT=", job->outputs,
                    result == platform::LaunchResult::kNotStarted
                        ? ": cannot start the extrae command (put it on PATH, or set EXTRAE_HOME)"
                        : "",
                    "; the raw files are kept for: extrae merge '", job->list, "' -o OUTPUT"});
  }
  platform::free_pages(job, sizeof *job);
}

}  // namespace extrae::runtime
