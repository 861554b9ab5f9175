#include "host/runtime/run_plan.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "shared/config/output_names.h"
#include "shared/config/parent_run.h"
#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"
#include "shared/format/output_lock.h"
#include "shared/platform/environment.h"
#include "shared/platform/file_system.h"

namespace extrae::runtime {

using config::Origin;
using config::Setting;

namespace {

constexpr auto kPlacingSettings = std::to_array(
    {Setting::kOutput, Setting::kMerge, Setting::kRunId, Setting::kDirectory, Setting::kFinalDirectory});

uint64_t key_of_settings(const config::Settings& settings) {
  uint64_t key = 0;
  for (const Setting setting : kPlacingSettings) key = format::hash(settings.text(setting), key);
  return key;
}

// What a session names is this process's own choice, even if its parent chose the same words.
bool is_placed_by_session(const config::Settings& settings) {
  return std::ranges::any_of(kPlacingSettings,
                             [&](Setting setting) { return settings.origin(setting) == Origin::kSession; });
}

void set_parent_run(config::Settings& settings, std::string_view text) {
  if (text == settings.text(Setting::kParentRun)) return;
  platform::export_variable("EXTRAE_PARENT_RUN=", text);
  settings.set(Setting::kParentRun, text, Origin::kEnvironment);
}

}  // namespace

void name_lock_file(std::string_view raw_directory, uint64_t outputs_key, platform::Path& path) {
  path.assign({raw_directory, "/.", platform::decimal(outputs_key), format::kLockExtension});
}

void RunPlan::note_working_directory() {
  const char* found = getcwd(scratch_.data(), platform::Path::kCapacity);
  working_directory_.assign({found != nullptr ? found : "."});
  is_placed_without_session_ = false;
}

void RunPlan::follow(const config::Settings& settings, const Owner& owner) {
  pid_ = owner.pid;
  settings_key_ = key_of_settings(settings);
  std::optional<config::ParentRun> parent = config::parse_parent_run(settings.text(Setting::kParentRun));
  // Its directory may be missing in a container or on another host.
  if (parent && (!scratch_.assign({parent->directory}) || access(scratch_.c_str(), F_OK) != 0))
    parent.reset();
  const bool inherits_settings =
      parent && parent->settings_key == settings_key_ && (owner.is_forked || !is_placed_by_session(settings));
  const bool joins_parent =
      inherits_settings || (parent && !settings.merges_at_end() && settings.text(Setting::kRunId).empty());

  const uint64_t own_id = format::hash(format::bytes_of(owner.process_key), settings_key_);
  descent_id_ = joins_parent ? parent->descent_id : own_id;
  is_founder_ = descent_id_ == own_id;
  start_wall_ns_ = joins_parent ? parent->start_wall_ns : owner.start_wall_ns;
  directory_.assign({inherits_settings ? parent->directory : working_directory_});

  scratch_.assign({});
  if (settings.merges_at_end()) settings.name_outputs(program_invocation_short_name, scratch_);
  expand(scratch_, outputs_);
  names_process_ = settings.text(Setting::kOutput).find("%p") != std::string_view::npos;

  // Beside the output, processes that name it find each other from any working directory.
  std::string_view outputs = outputs_;
  const std::string_view first_output = config::take_output(outputs);
  // A run that the environment started goes on after a session, so all of it must be in one directory.
  const bool has_session = settings.origin(Setting::kOn) == Origin::kSession;
  const bool keeps_place = has_session && is_placed_without_session_ && settings.result_directory().empty();
  is_placed_without_session_ = is_placed_without_session_ || !has_session;
  is_beside_output_ = !keeps_place && settings.result_directory().empty() && !first_output.empty();
  if (keeps_place) {
    scratch_.assign({result_directory_});
  } else if (is_beside_output_) {
    platform::resolve_path(directory_, first_output, scratch_);
    scratch_.assign({platform::before_last(scratch_, '/'), "/"});
  } else if (settings.result_directory().empty() && joins_parent) {
    scratch_.assign({parent->result_directory});
  } else {
    platform::resolve_path(directory_, settings.result_directory(), scratch_);
  }
  place_results(scratch_);
}

void RunPlan::place_results(std::string_view directory) {
  result_directory_.assign({directory});
  platform::normalise(result_directory_);  // so that it does not lead through a directory that may be removed
  const bool is_hidden = platform::after_last(result_directory_, '/') == format::kTaskDirectory;
  raw_directory_.assign(
      {result_directory_, "/", is_hidden ? format::kHiddenRawDirectory : format::kRawDirectory});
  outputs_key_ = key_of(outputs_);
  lock_path_.assign({});
  if (!outputs_.empty()) name_lock_file(raw_directory_, outputs_key_, lock_path_);
}

// A name counts from the result directory if it can, since links and mounts give that directory many paths.
uint64_t RunPlan::key_of(std::string_view outputs) {
  other_scratch_.assign({result_directory_, "/"});
  const std::string_view prefix = other_scratch_;
  uint64_t key = 0;
  while (!outputs.empty()) {
    const std::string_view output = config::take_output(outputs);
    if (output.empty()) continue;
    platform::resolve_path(directory_, output, scratch_);
    platform::normalise(scratch_);
    std::string_view name = scratch_;
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    key += format::hash(name);
  }
  return key;
}

bool RunPlan::are_its_outputs(std::string_view outputs) {
  return !outputs_.empty() && key_of(outputs) == outputs_key_;
}

void RunPlan::announce(config::Settings& settings) {
  config::format_parent_run({directory_, result_directory_, descent_id_, start_wall_ns_, settings_key_},
                            scratch_);
  set_parent_run(settings, scratch_);
}

void RunPlan::withdraw(config::Settings& settings) { set_parent_run(settings, ""); }

void RunPlan::make_raw_directory() {
  const bool is_usable =
      platform::make_directories(raw_directory_) == 0 && access(raw_directory_.c_str(), W_OK) == 0;
  if (is_usable || !is_beside_output_) return;
  place_results(directory_);
  platform::make_directories(raw_directory_);
}

void RunPlan::describe(const config::Settings& settings, format::FileHeader& header) const {
  const std::string_view run_id = settings.text(Setting::kRunId);
  // `extrae run` clears the output, so a process that has one all the same was given it as its own.
  const bool is_apart = settings.is_under_run() && settings.origin(Setting::kOutput) == Origin::kEnvironment;
  header.run_id = run_id.empty() ? 0 : format::hash(run_id, is_apart ? outputs_key_ : 0);
  header.outputs_key = outputs_key_;
  header.descent_id = descent_id_;
  header.is_founder = is_founder_ ? 1 : 0;
}

void RunPlan::expand(std::string_view names, platform::Path& expanded) const {
  std::array<char, 72> host{};
  gethostname(host.data(), host.size() - 1);
  config::expand_names(names, {pid_, host.data(), start_wall_ns_}, expanded);
}

void RunPlan::set_aside(std::string_view outputs) {
  while (!outputs.empty()) {
    platform::resolve_path(directory_, config::take_output(outputs), scratch_);
    platform::follow_link(scratch_, other_scratch_);
    struct stat status{};
    const bool is_earlier = stat(scratch_.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
                            platform::modified_ns(status) < start_wall_ns_;
    if (is_earlier && other_scratch_.assign({scratch_, format::kEarlierRunSuffix}))
      static_cast<void>(rename(scratch_.c_str(), other_scratch_.c_str()));
  }
}

}  // namespace extrae::runtime
