// The creation of a recording's files.
#include <algorithm>
#include <cerrno>

#include "host/runtime/ended_recordings.h"
#include "host/runtime/profiler.h"
#include "host/runtime/recording.h"
#include "host/runtime/run_hooks.h"
#include "host/runtime/run_plan.h"
#include "shared/config/output_names.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/environment.h"
#include "shared/platform/file_system.h"
#include "shared/platform/pages.h"
#include "shared/platform/process_facts.h"

namespace extrae::runtime {

using config::Setting;

namespace {

// Now, rather than after a long run.
void warn_of_timelines(std::string_view outputs) {
  while (!outputs.empty()) {
    const std::string_view output = config::take_output(outputs);
    if (output.empty() || config::can_show_profile(output)) continue;
    platform::warn(
        {output,
         " will not be written: EXTRAE_MODE=profile keeps totals, for NAME.html, NAME.folded, NAME.extrae or "
         "`extrae report`"});
  }
}

}  // namespace

Recording* Recording::open(const config::Settings& settings, const RunPlan& plan, TickClock clock,
                           const format::FileHeader& identity) {
  auto* recording = platform::create_in_pages<Recording>();
  if (recording == nullptr) {
    platform::warn_of_error("cannot allocate", "buffers", ENOMEM, "tracing is off");
    return nullptr;
  }
  recording->clock_ = clock;
  recording->header_ = identity;
  const BufferPlan buffers = plan_buffers(settings);
  recording->bound_ = plan_bound(settings, buffers.first_thread_alone);
  if (!recording->bound_.is_by_size()) recording->plan_ = buffers;
  recording->size_limit_ = std::min<uint64_t>(settings.number(Setting::kFileSize), UINT32_MAX) * 1024 * 1024;
  recording->minimum_time_ns_ = settings.number(Setting::kMinimumTime);
  if (const int error = recording->create_files(settings, plan)) {
    config::Mentions advice;
    advice.assign({"tracing is off (", settings.source_of(settings.result_directory_setting()),
                   " chooses the directory)"});
    platform::warn_of_error("cannot create raw files in", plan.raw_directory(), error, advice);
    recording->data_.remove();
    recording->slots_.close(false);
    recording->release();
    return nullptr;
  }
  // With the anchor of the start, this one gives the counter's rate to a run that is killed at once.
  recording->add_anchor();
  return recording;
}

// An errno, or 0.
int Recording::create_files(const config::Settings& settings, const RunPlan& plan) {
  const std::string_view prefix = settings.text(Setting::kProgramName);
  header_.file_id = platform::random_number();
  header_.tick_source = clock_.source();
  reads_cpu_time_ = settings.is_on(Setting::kCpuTime);
  reads_usage_ = wants_usage(settings);
  header_.mode = settings.profiles() ? format::Mode::kProfile : format::Mode::kTrace;
  if (settings.profiles()) warn_of_timelines(plan.outputs());

  raw_directory_ = plan.raw_directory();
  // Shaped like Extrae's names, with a random number where those have the task and the thread.
  platform::FixedText<256> stem;
  if (!list_path_.assign({plan.result_directory(), "/", prefix, format::kListExtension}) ||
      !stem.assign({prefix, "@", platform::after_last(header_.host.data(), '/'), ".",
                    platform::decimal(header_.pid, 10),
                    platform::decimal(header_.file_id % 1'000'000'000'000, 12)})) {
    return ENAMETOOLONG;
  }
  // First, since the disk may be full.
  if (bound_.exists() && header_.status.task == format::kNoTask)
    remove_ended_recordings(settings, list_path_, raw_directory_, header_.host.data());
  int error = ENOENT;
  // Another job's merge may remove the directory while it is empty.
  for (int attempt = 0; attempt < 10 && error == ENOENT; ++attempt) {
    error = platform::make_directories(raw_directory_);
    if (error == 0) error = data_.create(raw_directory_, stem);
  }
  if (error != 0) return error;

  slots_.limit_to(bound_.live_size, bound_.large_slot_size);
  const int live_error = open_live_file(settings, plan.directory(), stem);
  format::ChunkHeader* slot = slots_.take_small();
  if (settings.profiles())
    profiler_ =
        Profiler::create(settings.number(Setting::kProfileEntries), slots_, clock_, header_.start.ticks);
  if (slot == nullptr || (profiler_ == nullptr && settings.profiles())) return ENOMEM;
  if (bound_.exists()) {
    format::ChunkHeader* other = slots_.take_small();  // of the same slab
    expiring_definitions_.start(other,
                                first_header(other, format::kExpiringDefinitionStream, header_.start.ticks));
    shares_.start_with(bound_.shares);
  }
  error = data_.write_header(header_, bound_, clock_);
  if (error != 0) return error;
  if (live_error != 0) {
    platform::warn_of_error("cannot keep crash-safe buffers for", raw_directory_, live_error,
                            "events may be lost");
  }
  definitions_.start(slot, first_header(slot, format::kDefinitionStream, header_.start.ticks));
  add_to_list();
  return 0;
}

// An errno, or 0.
int Recording::open_live_file(const config::Settings& settings, std::string_view working_directory,
                              std::string_view stem) {
  int first_error = 0;
  for (const std::string_view place :
       {settings.scratch_directory(), std::string_view(raw_directory_), platform::variable("TMPDIR"),
        std::string_view("/tmp"), std::string_view("/dev/shm")}) {
    if (place.empty() || !platform::resolve_path(working_directory, place, live_directory_)) continue;
    const std::string_view directory = live_directory_;
    const bool is_beside_data = directory == raw_directory_;
    if (directory.size() >= header_.live_directory.size()) continue;
    if (place == settings.scratch_directory()) platform::make_directories(live_directory_);
    if (!platform::is_safe_to_map(live_directory_)) continue;
    const int error = slots_.open(live_directory_, stem, header_.file_id, !is_beside_data);
    if (error == 0) {
      if (!is_beside_data) std::ranges::copy(directory, header_.live_directory.begin());
      return 0;
    }
    if (first_error == 0) first_error = error;
  }
  return first_error != 0 ? first_error : EOPNOTSUPP;
}

void Recording::add_to_list() {
  if (const int error = runtime::add_to_list(list_path_, data_.path())) {
    platform::warn_of_error("cannot add this process to", list_path_, error,
                            "merge its directory instead of the list");
  }
}

}  // namespace extrae::runtime
