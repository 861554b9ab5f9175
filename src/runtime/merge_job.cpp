#include "runtime/merge_job.h"

#include <cxxabi.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "platform/diagnostics.h"
#include "platform/host_guard.h"
#include "platform/launch.h"
#include "platform/pages.h"
#include "platform/process_facts.h"
#include "runtime/module_files.h"

namespace extrae::runtime {

struct MergeJob {
  platform::Path command;
  platform::Path list;
  platform::Path own_file;
  platform::Path outputs;
  platform::Path working_directory;
  std::array<platform::FixedText<4096 + 64>, config::kMergeSettings.size()> settings;  // NAME=VALUE
  platform::FixedText<size_t{3} * 4096> complaint;
  bool has_own_command = false;  // it came with this library
  pid_t process = 0;
  MergeJob* next = nullptr;
};

namespace {

// The process lock guards these.
constinit platform::Path installed_command;
constinit int adopted_descriptor = -1;
constinit struct stat adopted_file{};

// The host may have closed the descriptor, and opened something else under its number.
bool has_adopted_command() {
  struct stat now{};
  return adopted_descriptor >= 0 && fstat(adopted_descriptor, &now) == 0 &&
         now.st_dev == adopted_file.st_dev && now.st_ino == adopted_file.st_ino;
}

// Only a build that is part of another project knows where its command will stay.
#ifndef EXTRAE_BUILT_COMMAND
#define EXTRAE_BUILT_COMMAND ""
#endif

// Once that build is deleted, someone else may put a file there.
bool has_built_command() {
  struct stat status{};
  return stat(EXTRAE_BUILT_COMMAND, &status) == 0 && (status.st_uid == geteuid() || status.st_uid == 0);
}

// Beside the library comes first, because that one is sure to read this library's files. True if it is such.
bool find_command(platform::Path& command) {
  const auto is_found = [&](platform::TextParts path) {
    return command.assign(path) && access(command.c_str(), X_OK) == 0;
  };
  const char* home = secure_getenv("EXTRAE_HOME");
  if (is_found({installed_command})) return true;
  if (has_adopted_command() && is_found({"/proc/self/fd/", platform::decimal(adopted_descriptor)}))
    return true;
  if (home != nullptr && *home != '\0' && is_found({home, "/bin/extrae"})) return false;
  if (has_built_command() && is_found({EXTRAE_BUILT_COMMAND})) return true;
  command.assign({"extrae"});
  return false;
}

// `first` comes between the command and its verb.
auto arguments_of(const MergeJob& job, std::initializer_list<const char*> first = {}) {
  std::array<const char*, 10 + config::kMergeSettings.size()> arguments{job.command.c_str()};
  const auto fixed = {"finish", "--", job.own_file.c_str(), job.outputs.c_str(),
                      job.working_directory.c_str()};
  auto* next = std::ranges::copy(first, &arguments[1]).out;
  next = std::ranges::copy(fixed, next).out;
  std::ranges::transform(job.settings, next, [](const auto& setting) { return setting.c_str(); });
  return arguments;
}

const char* word_complaint(MergeJob& job, std::string_view cause) {
  job.complaint.assign({"could not write all of ", job.outputs, cause,
                        "; the raw files are kept for: extrae merge '", job.list, "' -o OUTPUT"});
  return job.complaint.c_str();
}

bool run_one(MergeJob* job) {
  const platform::QuietSection quiet;
  // The program's results should not wait for our merge, nor be lost if it is killed during it.
  if (ftrylockfile(stdout) == 0) {
    fflush_unlocked(stdout);
    funlockfile(stdout);
  }
  const platform::LaunchResult result = platform::launch_and_wait(arguments_of(*job).data());
  if (result != platform::LaunchResult::kSucceeded) {
    platform::warn(
        {word_complaint(*job, result == platform::LaunchResult::kNotStarted
                                  ? ": cannot start the extrae command (put it on PATH, or set EXTRAE_HOME)"
                                  : "")});
  }
  return result == platform::LaunchResult::kSucceeded;
}

void end_exit_with_merge(int status, void* pending) {
  auto* job = static_cast<MergeJob*>(pending);
  if (job->process != getpid()) return;
  // A library's destructor may have joined them meanwhile.
  if (platform::has_other_threads()) {
    // All that exit() still has to do: handlers from before the program's start, and the streams.
    abi::__cxa_finalize(nullptr);
    fcloseall();
    const auto number = platform::decimal(static_cast<uint8_t>(status));
    platform::replace_process(
        arguments_of(*job, {"stand-in", number.c_str(), word_complaint(*job, "")}).data());
  }
  run_merge(job);
}

}  // namespace

// The check matters: a library that was unpacked loses its directory, and anyone may then make one of that
// name.
void remember_installed_command() {
  platform::own_directory(installed_command);
  if (installed_command.empty() || !installed_command.append({"/../bin/extrae"}) ||
      access(installed_command.c_str(), X_OK) != 0) {
    installed_command.assign({});
  }
}

bool has_command() { return !installed_command.empty() || has_adopted_command(); }

void adopt_command(const char* path) {
  if (has_adopted_command() || access(path, X_OK) != 0) return;  // which noexec fails too
  adopted_descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (adopted_descriptor >= 0) fstat(adopted_descriptor, &adopted_file);
}

MergeJob* prepare_merge(const config::Settings& settings, const Recording& recording,
                        std::string_view working_directory, std::string_view outputs) {
  MergeJob* job =
      settings.merges_at_end() || !outputs.empty() ? platform::create_in_pages<MergeJob>() : nullptr;
  if (job == nullptr) return nullptr;
  job->has_own_command = find_command(job->command);
  job->process = getpid();
  job->list = recording.list_path();
  job->own_file = recording.data_path();
  settings.name_outputs(program_invocation_short_name, job->outputs);
  if (!outputs.empty()) job->outputs.assign({outputs});
  for (size_t index = 0; index < job->settings.size(); ++index) {
    const config::Setting setting = config::kMergeSettings[index];
    job->settings[index].assign({config::info(setting).name, "=", settings.text(setting)});
  }
  job->working_directory.assign({working_directory});
  return job;
}

MergeJob* one_after_another(MergeJob* first, MergeJob* second) {
  MergeJob** end = &first;
  while (*end != nullptr) end = &(*end)->next;
  *end = second;
  return first;
}

bool run_merge(MergeJob* job) {
  bool has_succeeded = true;
  while (job != nullptr) {
    has_succeeded = run_one(job) && has_succeeded;
    platform::free_pages(std::exchange(job, job->next), sizeof(MergeJob));
  }
  return has_succeeded;
}

void run_merge_at_exit(MergeJob* job) {
  // A process can be replaced only once, so the outputs of sessions that were left open do not wait.
  while (job != nullptr && job->next != nullptr) {
    MergeJob* later = std::exchange(job->next, nullptr);
    run_merge(std::exchange(job, later));
  }
  // Another command might not give the host's exit status. A handler that is added now runs after the last
  // destructor.
  const bool is_put_off = job != nullptr && job->has_own_command && is_shared_runtime() &&
                          platform::has_other_threads() && on_exit(end_exit_with_merge, job) == 0;
  if (!is_put_off) run_merge(job);
}

}  // namespace extrae::runtime
