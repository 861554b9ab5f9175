#include "tools/extrae-cmd/write_outputs.h"

#include <filesystem>
#include <stdexcept>

#include "host/runtime/merge_job.h"
#include "shared/platform/host_guard.h"

namespace extrae::shell {

namespace fs = std::filesystem;

namespace {

runtime::MergeJob* prepare_job(const config::Settings& settings, runtime::RunPlan& plan,
                               const std::string& raw_file, std::string_view outputs) {
  runtime::MergeJob* job = runtime::prepare_merge(settings, plan, raw_file, outputs);
  if (job == nullptr) throw std::bad_alloc();
  job->command.assign({fs::read_symlink("/proc/self/exe").replace_filename("extrae").native()});
  return job;
}

}  // namespace

std::unique_ptr<runtime::RunPlan> plan_run(const config::Settings& settings,
                                           const format::FileHeader& header) {
  auto plan = std::make_unique<runtime::RunPlan>();
  plan->note_working_directory();
  plan->follow(settings, {header.pid, header.process_key, header.start.wall_ns, false});
  return plan;
}

void write_outputs(const config::Settings& settings, const format::FileHeader& header,
                   const std::string& raw_file) {
  const fs::path raw_directory = fs::path(raw_file).parent_path();
  platform::Path lock_path;
  runtime::name_lock_file(raw_directory.native(), header.outputs_key, lock_path);
  if (header.overlap_id != 0) {
    const platform::HostGuard guard;
    runtime::OutputClaim::name_script(lock_path, 0);
  }
  if (!settings.merges_at_end()) return;
  const std::unique_ptr<runtime::RunPlan> plan = plan_run(settings, header);
  runtime::MergeJob* job = prepare_job(settings, *plan, raw_file, plan->outputs());
  job->result_directory.assign({raw_directory.parent_path().native()});
  // The script may have changed its directory or its outputs since init.
  if (std::string_view(job->lock_path) != lock_path) job->lock_path.assign({});
  if (!runtime::run_merge(job)) throw std::runtime_error("the events are kept in " + raw_file);
}

void write_snapshot(const config::Settings& settings, const format::FileHeader& header,
                    const std::string& raw_file, std::string_view outputs, uint64_t last_ns) {
  const std::unique_ptr<runtime::RunPlan> plan = plan_run(settings, header);
  platform::Path expanded;
  plan->expand(outputs, expanded);
  if (!runtime::run_snapshot(prepare_job(settings, *plan, raw_file, expanded), last_ns))
    throw std::runtime_error("the snapshot was not written");
}

}  // namespace extrae::shell
