// Where a recording's files go, and their creation.
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "format/checksum.h"
#include "platform/diagnostics.h"
#include "platform/file_system.h"
#include "platform/pages.h"
#include "platform/process_facts.h"
#include "runtime/profiler.h"
#include "runtime/recording.h"

namespace extrae::runtime {

using config::Setting;

namespace {

// In a container the working directory is often read-only, and the output is on a volume.
std::string_view place_for_raw_files(const config::Settings& settings, std::string_view working_directory) {
  if (!settings.result_directory().empty() || access(working_directory.data(), W_OK) == 0) {
    return settings.result_directory();
  }
  std::string_view outputs = settings.text(Setting::kOutput);
  return platform::before_last(config::take_output(outputs), '/');
}

// Now, rather than after a long run.
void warn_of_timelines(std::string_view outputs) {
  while (!outputs.empty()) {
    const std::string_view output = config::take_output(outputs);
    if (output.empty() || output.ends_with(".html")) continue;
    platform::warn(
        {output, " will not be written: EXTRAE_MODE=profile keeps totals, for NAME.html or `extrae report`"});
  }
}

}  // namespace

Recording* Recording::open(const config::Settings& settings, std::string_view working_directory,
                           TickClock clock, const format::FileHeader& identity) {
  auto* recording = platform::create_in_pages<Recording>();
  if (recording == nullptr) {
    platform::warn_of_error("cannot allocate", "buffers", ENOMEM, "tracing is off");
    return nullptr;
  }
  recording->clock_ = clock;
  recording->header_ = identity;
  recording->plan_ = plan_buffers(settings);
  recording->size_limit_ = std::min<uint64_t>(settings.number(Setting::kFileSize), UINT32_MAX) * 1024 * 1024;
  recording->minimum_time_ns_ = settings.number(Setting::kMinimumTime);
  if (!recording->create_files(settings, working_directory)) {
    recording->slots_.close(false);
    recording->release();
    return nullptr;
  }
  // With the anchor of the start, this one gives the counter's rate to a run that is killed at once.
  recording->add_anchor();
  return recording;
}

bool Recording::create_files(const config::Settings& settings, std::string_view working_directory) {
  const std::string_view prefix = settings.text(Setting::kProgramName);
  const std::string_view run_id = settings.text(Setting::kRunId);
  header_.file_id = platform::random_number();
  header_.run_id = run_id.empty() ? 0 : format::hash(run_id);
  if (settings.merges_at_end()) {
    settings.name_outputs(program_invocation_short_name, outputs_);
    header_.outputs_key = format::hash(outputs_, format::hash(working_directory));
  }
  header_.tick_source = clock_.source();
  header_.mode = settings.profiles() ? format::Mode::kProfile : format::Mode::kTrace;
  if (settings.profiles()) warn_of_timelines(outputs_);

  // Shaped like Extrae's names, with a random number where those have the task and the thread.
  platform::FixedText<256> stem;
  const bool fits =
      platform::resolve_path(working_directory, place_for_raw_files(settings, working_directory),
                             raw_directory_) &&
      list_path_.assign({raw_directory_, "/", prefix, format::kListExtension}) &&
      raw_directory_.append({"/", format::kRawDirectory}) &&
      stem.assign({prefix, "@", platform::after_last(header_.host.data(), '/'), ".",
                   platform::decimal(header_.pid, 10),
                   platform::decimal(header_.file_id % 1'000'000'000'000, 12)});

  int error = fits ? platform::make_directories(raw_directory_) : ENAMETOOLONG;
  format::ChunkHeader* slot = nullptr;
  int live_error = 0;
  if (error == 0) {
    live_error = open_live_file(settings, working_directory, stem);
    slot = slots_.take_small();
    if (settings.profiles())
      profiler_ =
          Profiler::create(settings.number(Setting::kProfileEntries), slots_, clock_, header_.start.ticks);
    const bool has_memory = slot != nullptr && (profiler_ != nullptr || !settings.profiles());
    error = has_memory ? data_.create(raw_directory_, stem, header_) : ENOMEM;
  }
  if (error != 0) {
    config::Mentions advice;
    advice.assign({"tracing is off (", settings.source_of(settings.result_directory_setting()),
                   " chooses the directory)"});
    platform::warn_of_error("cannot create raw files in", raw_directory_, error, advice);
    return false;
  }
  if (live_error != 0) {
    platform::warn_of_error("cannot keep crash-safe buffers for", raw_directory_, live_error,
                            "events may be lost");
  }
  definitions_.chunk.start(slot, first_header(slot, format::kDefinitionStream, header_.start.ticks));

  if (const int list_error = add_to_list(list_path_, data_.path())) {
    platform::warn_of_error("cannot add this process to", list_path_, list_error,
                            "merge its directory instead of the list");
  }
  return true;
}

}  // namespace extrae::runtime
