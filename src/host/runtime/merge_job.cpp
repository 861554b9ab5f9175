#include "host/runtime/merge_job.h"

#include <utility>

#include "host/runtime/merge_command.h"
#include "shared/platform/clock.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/pages.h"
#include "shared/platform/shell_word.h"

namespace extrae::runtime {
namespace {

constexpr const char* kNoCommand = ": cannot start the extrae command (put it on PATH, or set EXTRAE_HOME)";

// In the order that tools/extrae/finish.h gives.
auto arguments_of(const MergeJob& job, const char* when) {
  std::array<const char*, 11 + config::kMergeSettings.size()> arguments{
      job.command.c_str(),
      "finish",
      when,
      job.own_file.c_str(),
      job.lock_path.c_str(),
      job.descent_id.c_str(),
      job.is_founder ? "founder" : "descendant",
      job.outputs.c_str(),
      job.descendants_outputs.c_str(),
      job.directory.c_str()};
  std::ranges::transform(job.settings, &arguments[10], [](const auto& setting) { return setting.c_str(); });
  return arguments;
}

void report_failure(MergeJob& job, bool has_started) {
  platform::relay(job.messages);
  platform::Messages& directory = job.messages;
  directory.assign({});
  platform::append_shell_word(job.result_directory, directory);
  platform::warn({"could not write all of ", job.outputs, has_started ? "" : kNoCommand,
                  "; the raw files are kept for: extrae merge ", directory, " -o OUTPUT"});
  job.messages.assign({});
}

}  // namespace

MergeJob* prepare_merge(const config::Settings& settings, RunPlan& plan, std::string_view own_file,
                        std::string_view outputs) {
  auto* job = platform::create_in_pages<MergeJob>();
  if (job == nullptr) return nullptr;
  job->command_file = find_command(job->command);
  job->own_file.assign({own_file});
  if (plan.are_its_outputs(outputs)) job->lock_path = plan.lock_path();
  job->descent_id = platform::decimal(plan.descent_id());
  job->is_founder = plan.is_founder();
  job->outputs.assign({outputs});
  if (plan.has_outputs_for_each_process() && !job->lock_path.empty())
    job->descendants_outputs.assign({settings.text(config::Setting::kOutput)});
  job->directory.assign({plan.directory()});
  job->result_directory.assign({plan.result_directory()});
  for (size_t index = 0; index < job->settings.size(); ++index) {
    const config::Setting setting = config::kMergeSettings[index];
    job->settings[index].assign({config::info(setting).name, "=", settings.text(setting)});
  }
  return job;
}

MergeJob* one_after_another(MergeJob* first, MergeJob* second) {
  MergeJob** end = &first;
  while (*end != nullptr) end = &(*end)->next;
  *end = second;
  return first;
}

bool run_quietly(MergeJob* jobs) {
  bool has_succeeded = true;
  for (MergeJob* job = jobs; job != nullptr; job = job->next) {
    const platform::LaunchResult result =
        platform::launch_and_wait({arguments_of(*job, "now").data(), job->command_file}, job->messages);
    if (result == platform::LaunchResult::kSucceeded) continue;
    report_failure(*job, result != platform::LaunchResult::kNotStarted);
    has_succeeded = false;
  }
  return has_succeeded;
}

void relay_messages(const MergeJob* jobs) {
  for (const MergeJob* job = jobs; job != nullptr; job = job->next) {
    if (!job->messages.empty()) platform::relay(job->messages);
  }
}

void run_detached(MergeJob* jobs, Later when) {
  for (MergeJob* job = jobs; job != nullptr; job = job->next) {
    const auto arguments = arguments_of(*job, when == Later::kAtOnce ? "detached" : "after-exit");
    if (!platform::launch_detached({arguments.data(), job->command_file})) report_failure(*job, false);
  }
}

bool run_snapshot(MergeJob* job, uint64_t last_ns) {
  if (job == nullptr) return false;
  const uint64_t now = platform::wall_ns();
  platform::FixedText<48> when;
  when.assign({"snapshot=", platform::decimal(last_ns != 0 && last_ns < now ? now - last_ns : 0)});
  const platform::LaunchResult result =
      platform::launch_and_wait({arguments_of(*job, when.c_str()).data(), job->command_file}, job->messages);
  platform::relay(job->messages);
  if (result == platform::LaunchResult::kNotStarted) {
    const platform::QuietSection quiet;
    platform::warn({"could not write a snapshot", kNoCommand});
  }
  discard(job);
  return result == platform::LaunchResult::kSucceeded;
}

void discard(MergeJob* jobs) {
  while (jobs != nullptr) {
    const platform::HostGuard guard;
    jobs->claim.release(jobs->lock_path);
    platform::free_pages(std::exchange(jobs, jobs->next), sizeof(MergeJob));
  }
}

bool run_merge(MergeJob* jobs) {
  const bool has_succeeded = run_quietly(jobs);
  relay_messages(jobs);
  discard(jobs);
  return has_succeeded;
}

}  // namespace extrae::runtime
