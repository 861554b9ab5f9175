// A process with EXTRAE_OUTPUT writes the whole run as it ends, so the last one leaves the full trace. It
// spares itself the work only when another is sure to write the same files later.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "cli/merge_settings.h"
#include "cli/outputs.h"
#include "cli/verbs.h"
#include "format/checksum.h"
#include "reader/inputs.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;
using config::Setting;

// The turn lasts until we exit, so that a merge that started earlier, and saw less, cannot finish later.
// While waiting, each process holds a shared lock on a byte that stands for its outputs.
bool wait_for_turn_and_see_if_last(const fs::path& raw_directory, uint64_t outputs_key) {
  const int directory = open(raw_directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (directory < 0) return true;
  const auto request = [&](int command, short type) {
    struct flock byte{};
    byte.l_type = type;
    byte.l_start = static_cast<off_t>(outputs_key >> 34);
    byte.l_len = 1;
    return fcntl(directory, command, &byte) == 0 ? byte.l_type : F_UNLCK;
  };
  request(F_OFD_SETLK, F_RDLCK);
  flock(directory, LOCK_EX);
  request(F_OFD_SETLK, F_UNLCK);
  return request(F_OFD_GETLK, F_WRLCK) == F_UNLCK;
}

bool is_ancestor(const reader::RawFile& file, const reader::RawFile& of) {
  return file.process_key != of.process_key &&
         (file.process_key == of.family_key || std::ranges::count(of.ancestor_keys, file.process_key) > 0);
}

std::unique_ptr<config::Settings> settings_in(const FinishRequest& request) {
  auto settings = make_quiet_settings();
  for (std::string_view value : request.settings) {
    if (const config::SettingInfo* entry = config::find_setting(config::take_item(value, '='))) {
      settings->set(setting_of(*entry), value, config::Origin::kSession);
    }
  }
  return settings;
}

// From the directory rather than the list, which may not have taken our line.
reader::Run run_of(const reader::RawFile& own, const fs::path& path, io::Findings& findings) {
  reader::Run run = reader::find_run(
      path.parent_path(), [&](const reader::RawFile& file) { return file.file_id == own.file_id; }, findings);
  if (run.empty()) throw io::Error("cannot find " + path.string() + " in its directory");
  return run;
}

// Nobody else will write these. While the run goes on, open regions and unmatched messages are no fault.
void write_for_session(const reader::RawFile& own, const fs::path& path, const Conversion& conversion,
                       io::Findings& findings) {
  io::Findings found;
  write_outputs(std::vector<reader::Run>{run_of(own, path, found)}, conversion, found);
  if (!is_still_recording(own) || found.has_failure()) findings = std::move(found);
}

// A process that came later would replace the trace with one that lacks all that was removed.
bool may_be_joined_later(const reader::Run& run, const reader::RawFile& own, std::string_view run_id) {
  const auto is_founder = [&](const reader::RawFile& file) { return file.process_key == own.family_key; };
  if (std::ranges::none_of(run, is_founder)) return true;
  std::set<uint32_t> tasks;
  uint32_t declared = 0;
  for (const reader::RawFile& file : run) {
    if (file.status.task != format::kNoTask) tasks.insert(file.status.task);
    declared = std::max(declared, file.status.task_count);
  }
  if (declared > 0) return std::max<size_t>(tasks.size(), 1) < declared;
  return !tasks.empty() || (!run_id.empty() && !run_id.starts_with(config::kOwnRunPrefix));
}

// True if it was written while we ran, by a process that left no raw file here to write its part again from.
bool is_only_copy(const std::string& output, const reader::Run& run, const reader::RawFile& own) {
  constexpr uint64_t kFileClockLagNs = 20'000'000;
  struct stat status{};
  if (stat(output.c_str(), &status) != 0) return false;
  const uint64_t written = status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
  return written >= own.start.wall_ns && std::ranges::none_of(run, [&](const reader::RawFile& file) {
           return file.file_id != own.file_id && has_ended_in_order(file) &&
                  file.status.end_wall_ns <= written + kFileClockLagNs;
         });
}

void spare_only_copies(std::vector<std::string>& outputs, const reader::Run& run, const reader::RawFile& own,
                       io::Findings& findings) {
  for (std::string& output : outputs) {
    if (!is_only_copy(output, run, own)) continue;
    const std::string name = unused_name(output);
    findings.warn(
        fmt::format("writing {}, because another process wrote {} and removed its raw files", name, output));
    output = name;
  }
}

void remove_if_safe(const reader::Run& run, const reader::RawFile& own, std::string_view run_id,
                    io::Findings& findings) {
  const auto has_other_outputs = [&](const reader::RawFile& file) {
    return file.outputs_key != own.outputs_key;
  };
  if (std::ranges::any_of(run, has_other_outputs) || may_be_joined_later(run, own, run_id)) {
    findings.note("the raw files are kept, because other processes of this run may need them");
  } else {
    reader::remove_merged({run}, findings);
  }
}

}  // namespace

int finish(const FinishRequest& request, io::Findings& findings) {
  const std::unique_ptr<config::Settings> settings = settings_in(request);
  const bool keeps_raw = settings->is_on(Setting::kKeepRaw);
  Conversion conversion{.outputs = split_outputs(request.outputs)};
  apply_merge_settings(*settings, conversion);
  if (!conversion.labels.empty()) conversion.labels = fs::path(request.directory) / conversion.labels;
  std::string& program = conversion.merge.program;
  if (!program.empty()) program = fs::path(request.directory) / program;
  std::vector<std::string>& outputs = conversion.outputs;
  for (std::string& output : outputs) output = (fs::path(request.directory) / output).lexically_normal();

  const fs::path raw_directory = fs::path(request.own_file).parent_path();
  reader::RawFile own;
  // A process that ended at the same time may have written our part too, and removed it.
  const auto is_done_by_another = [&] {
    return !keeps_raw && !fs::exists(request.own_file) &&
           std::ranges::all_of(outputs, [](const fs::path& path) { return fs::exists(path); });
  };
  try {
    own = reader::read_raw_header(request.own_file);
  } catch (const io::Error&) {
    if (is_done_by_another()) return kDone;
    throw;
  }
  if (is_still_recording(own) ||
      format::hash(request.outputs, format::hash(request.directory)) != own.outputs_key) {
    write_for_session(own, request.own_file, conversion, findings);
    return kDone;
  }
  if (!wait_for_turn_and_see_if_last(raw_directory, own.outputs_key) || is_done_by_another()) return kDone;

  io::Findings found;
  const reader::Run run = run_of(own, request.own_file, found);
  bool is_provisional = false;
  for (const reader::RawFile& file : run) {
    if (file.outputs_key != own.outputs_key || !is_still_recording(file)) continue;
    // Otherwise a program that forks a thousand workers would merge a thousand times.
    if (is_ancestor(file, own)) return kDone;
    is_provisional = true;
  }
  if (!settings->is_on(Setting::kOverwrite)) {
    if (is_provisional) return kDone;  // it could not be replaced
    std::ranges::transform(outputs, outputs.begin(), unused_name);
  }
  if (!keeps_raw) spare_only_copies(outputs, run, own, found);
  write_outputs(std::vector<reader::Run>{run}, conversion, found);
  if (!keeps_raw && !is_provisional && !found.has_failure()) {
    remove_if_safe(run, own, settings->text(Setting::kRunId), found);
  }
  // Until the others have ended, messages are unmatched and tasks missing for no fault.
  if (!is_provisional || found.has_failure()) findings = std::move(found);
  return kDone;
}

}  // namespace extrae::cli
