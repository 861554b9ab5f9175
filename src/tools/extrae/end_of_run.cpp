#include "tools/extrae/end_of_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <set>

#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/files/removal.h"
#include "tools/extrae/output_lock.h"
#include "tools/extrae/output_names.h"
#include "tools/extrae/outputs.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;
using config::Setting;
using raw::RawFile;
using raw::Run;

bool is_ancestor(const RawFile& file, const RawFile& of) {
  return file.process_key != of.process_key &&
         ((file.is_founder && file.descent_id == of.descent_id) || file.process_key == of.family_key ||
          std::ranges::count(of.ancestor_keys, file.process_key) > 0);
}

class RunOutputs {
 public:
  explicit RunOutputs(const FinishRequest& request)
      : request_(request), conversion_(request.conversion), lock_(request.lock_path) {}

  void write(bool has_late_records, io::Findings& findings) {
    const bool keeps_raw = request_.settings->is_on(Setting::kKeepRaw);
    const bool is_written = request_.follows_exit && !has_late_records;
    if ((is_written && keeps_raw) || (!request_.own_file.empty() && !read_own_file())) return;
    if ((own_ && !has_late_records && is_merged(*own_) && keeps_raw) || !find_runs() || is_left_to_another())
      return;

    std::ranges::copy_if(run_, std::back_inserter(ended_), std::not_fn(raw::is_still_recording));
    const auto is_ours = [&](const RawFile& file) { return names_these_outputs(file); };
    const bool is_provisional = std::ranges::count_if(ended_, is_ours) < std::ranges::count_if(run_, is_ours);
    if (has_late_records || !std::ranges::all_of(run_, [&](const RawFile& file) { return is_merged(file); }))
      merge();
    if (!keeps_raw && !is_provisional && !found_.has_failure()) remove_own_run();
    // Until the others have ended, messages are unmatched and tasks missing for no fault.
    if (!is_provisional || found_.has_failure()) findings = std::move(found_);
  }

 private:
  // False if a process that ended at the same time has written our part too, and removed it.
  bool read_own_file() {
    const auto exists = [](const fs::path& path) { return fs::exists(path); };
    if (!exists(request_.own_file) && std::ranges::all_of(conversion_.outputs, exists)) return false;
    own_ = raw::read_raw_header(request_.own_file);
    return true;
  }

  bool is_own_running() const { return own_ && !has_ended_in_order(*own_); }
  bool is_merged(const RawFile& file) const {
    return lock_.has_current(file) && lock_.outputs_are_unchanged();
  }

  bool names_these_outputs(const RawFile& file) const {
    return names_outputs(file) && lock_path_of(file).filename() == request_.lock_path.filename();
  }

  // From the directory rather than the list, which may not have taken our line. False if there is no such
  // run.
  bool find_runs() {
    if (!own_ && !fs::exists(request_.lock_path)) return false;
    const auto is_ours = [&](const RawFile& file) {
      return own_ ? file.file_id == own_->file_id
                  : file.descent_id == request_.descent_id && names_these_outputs(file);
    };
    io::Findings of_any_job;
    for (Run& run : raw::list_runs(request_.lock_path.parent_path(), of_any_job)) {
      if (std::ranges::any_of(run, is_ours)) {
        run_ = std::move(run);
      } else if (std::ranges::any_of(run, [&](const RawFile& file) { return names_these_outputs(file); })) {
        (run_.empty() ? earlier_runs_ : later_runs_).push_back(std::move(run));
      }
    }
    return !run_.empty();
  }

  bool is_left_to_another() const {
    if (!request_.is_waited_for && !later_runs_.empty()) return true;
    // Otherwise a program that forks a thousand workers would merge a thousand times.
    return own_ && !is_own_running() && std::ranges::any_of(run_, [&](const RawFile& file) {
             return names_these_outputs(file) && is_ancestor(file, *own_) && is_still_recording(file);
           });
  }

  // Whether the output holds records of this run's time that are not in its raw files.
  bool would_lose_records() const {
    if (lock_.outputs_are_unchanged() && lock_.is_of(run_)) return lock_.had_more_than(run_);
    const uint64_t written = written_ns(conversion_.outputs.front());
    return written >= run_.front().start.wall_ns && written != lock_.written_ns();
  }

  // True if they replace those of an earlier run.
  bool choose_names() {
    std::vector<std::string>& outputs = conversion_.outputs;
    if (lock_.is_of(run_) && !lock_.had_more_than(run_) && lock_.outputs_are_unchanged()) {
      outputs = lock_.outputs();
      return false;
    }
    if (conversion_.overwrites && !would_lose_records()) return true;
    const std::string wanted = outputs.front();
    std::ranges::transform(outputs, outputs.begin(), unused_name);
    if (conversion_.overwrites) {
      found_.warn(
          fmt::format("writing {}, because another process wrote {} from raw files that are not in {}",
                      outputs.front(), wanted, request_.lock_path.parent_path().string()));
    }
    return false;
  }

  void merge() {
    const bool replaces_earlier = choose_names();
    lock_.announce(run_, conversion_.outputs);
    write_outputs(std::vector<Run>{run_}, conversion_, found_);
    if (replaces_earlier && !found_.has_failure()) remove_earlier_runs();
    lock_.remember(run_, ended_, conversion_.outputs, !found_.has_failure() && !found_.has_damage());
    if (!request_.is_waited_for) make_way_for_later_run();
    // A parent knows how its children ended, and most leave by exec or _exit, or are ended when idle.
    const auto is_accounted_for = [&](const RawFile& file) {
      return has_ended_in_order(file) || !file.is_founder || file.descent_id == request_.descent_id;
    };
    if (std::ranges::all_of(run_, is_accounted_for)) found_.drop_lone_explanations();
  }

  // A run that began during this merge found no output to set aside, or has had it put back.
  void make_way_for_later_run() {
    io::Findings of_any_job;
    const std::vector<Run> runs = raw::list_runs(request_.lock_path.parent_path(), of_any_job);
    has_later_run_ = std::ranges::any_of(runs, [&](const Run& run) {
      return run.front().start.wall_ns > run_.back().start.wall_ns && names_these_outputs(run.front());
    });
    if (has_later_run_ && conversion_.overwrites) std::ranges::for_each(conversion_.outputs, set_aside);
  }

  void remove_earlier_runs() const {
    const auto is_replaced = [&](const RawFile& file) {
      return lock_.has_whole(file) && (!names_outputs(file) || names_these_outputs(file));
    };
    for (const Run& run : earlier_runs_) {
      if (std::ranges::all_of(run, is_replaced)) raw::remove_files(run);
    }
  }

  // A process that came later would need them, to write the whole run again.
  bool may_be_joined_later() const {
    std::set<uint32_t> tasks;
    uint32_t declared = 0;
    for (const RawFile& file : run_) {
      if (file.status.task != format::kNoTask) tasks.insert(file.status.task);
      declared = std::max(declared, file.status.task_count);
    }
    if (declared > 0) return std::max<size_t>(tasks.size(), 1) < declared;
    const std::string_view run_id = request_.settings->text(Setting::kRunId);
    return !tasks.empty() || (!run_id.empty() && !run_id.starts_with(config::kOwnRunPrefix));
  }

  void remove_own_run() {
    const auto is_founder = [&](const RawFile& file) {
      return file.is_founder && file.descent_id == request_.descent_id;
    };
    // The founder will see to it, or the merge that follows the exit of a process which is not yet gone.
    const auto is_exiting = [](const RawFile& file) { return has_ended_in_order(file) && is_in_use(file); };
    if (!request_.is_founder && std::ranges::none_of(run_, is_founder)) return;
    if (has_later_run_ || std::ranges::any_of(run_, is_exiting)) return;
    const auto has_other_outputs = [&](const RawFile& file) {
      return names_outputs(file) && !names_these_outputs(file);
    };
    if (std::ranges::any_of(run_, has_other_outputs) || lock_.has_holder() || may_be_joined_later()) {
      found_.note("the raw files are kept, because other processes of this run may need them");
    } else {
      raw::remove_merged(std::vector<Run>{run_}, found_);
    }
  }

  const FinishRequest& request_;
  Conversion conversion_;
  OutputLock lock_;
  std::optional<RawFile> own_;
  Run run_;
  Run ended_;
  std::vector<Run> earlier_runs_;  // those that name these outputs
  std::vector<Run> later_runs_;
  bool has_later_run_ = false;
  io::Findings found_;
};

}  // namespace

void write_run_outputs(const FinishRequest& request, bool has_late_records, io::Findings& findings) {
  RunOutputs(request).write(has_late_records, findings);
}

}  // namespace extrae::cli
