// Turns the raw files into traces at the end of a run, by starting the `extrae` command: the merger
// and its libraries never enter the host.
#pragma once

#include <array>
#include <string_view>

#include "host/runtime/output_claim.h"
#include "host/runtime/run_plan.h"
#include "shared/config/settings.h"
#include "shared/platform/launch.h"

namespace extrae::runtime {

// The functions below take lists of jobs, which may be empty. Those that run one need that no lock is held.
struct MergeJob {
  platform::Path command;
  int command_file = -1;
  platform::Path own_file;   // empty if this process recorded nothing
  platform::Path lock_path;  // empty for outputs that are a session's alone
  platform::FixedText<24> descent_id;
  bool is_founder = false;
  platform::Path outputs;
  platform::Path descendants_outputs;  // with placeholders, if each process has its own
  platform::Path directory;
  platform::Path result_directory;
  std::array<platform::FixedText<4096 + 64>, config::kMergeSettings.size()> settings;  // NAME=VALUE
  OutputClaim claim;  // released when the job is freed
  platform::Messages messages;
  MergeJob* next = nullptr;
};

// Copies what the job needs. `outputs` have their placeholders replaced. Hold the process lock.
MergeJob* prepare_merge(const config::Settings& settings, RunPlan& plan, std::string_view own_file,
                        std::string_view outputs);

MergeJob* one_after_another(MergeJob* first, MergeJob* second);

// Waits for them, and keeps their messages unless they failed. False if one failed.
bool run_quietly(MergeJob* jobs);
void relay_messages(const MergeJob* jobs);

enum class Later : uint8_t { kAtOnce, kAfterExit };
// Starts them in processes that outlive this one. After the exit, they write only if there are new records.
void run_detached(MergeJob* jobs, Later when);

// Saves the newest part of the run to one job's outputs, waits for that, and frees the job. 0 is all of it.
bool run_snapshot(MergeJob* job, uint64_t last_ns);

// Frees them.
void discard(MergeJob* jobs);

// Runs them, relays their messages and frees them. False if one failed.
bool run_merge(MergeJob* jobs);

}  // namespace extrae::runtime
