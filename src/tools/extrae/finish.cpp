#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include "offline/read/raw/files/inputs.h"
#include "tools/extrae/end_of_run.h"
#include "tools/extrae/merge_settings.h"
#include "tools/extrae/outputs.h"
#include "tools/extrae/progress_bar.h"
#include "tools/extrae/snapshot.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSnapshot = "snapshot=";

FinishRequest parse(std::span<const std::string> words) {
  constexpr size_t kFixedWords = 8;
  if (words.size() < kFixedWords) throw UsageError("finish is for the runtime; use extrae merge");
  const bool is_snapshot = words[0].starts_with(kSnapshot);
  FinishRequest request{.is_waited_for = words[0] == "now" || is_snapshot,
                        .follows_exit = words[0] == "after-exit",
                        .own_file = words[1],
                        .lock_path = words[2],
                        .descent_id = config::number_in(words[3]),
                        .is_founder = words[4] == "founder",
                        .settings = make_quiet_settings(),
                        .conversion = {.outputs = split_outputs(words[5]), .has_final_names = true}};
  for (std::string_view value : words.subspan(kFixedWords)) {
    if (const config::SettingInfo* entry = config::find_setting(config::take_item(value, '=')))
      request.settings->set(setting_of(*entry), value, config::Origin::kSession);
  }
  Conversion& conversion = request.conversion;
  apply_merge_settings(*request.settings, conversion);
  const auto resolve = [directory = fs::path(words[7])](std::string& path) {
    if (!path.empty()) path = (directory / path).lexically_normal();
  };
  // A snapshot is named from the directory that its caller is in now, which is ours.
  if (!is_snapshot) std::ranges::for_each(conversion.outputs, resolve);
  resolve(conversion.input.labels);
  resolve(conversion.input.merge.program);
  fs::path escaped;
  for (const char letter : words[7]) escaped += std::string(letter == '%' ? 2 : 1, letter);
  for (const std::string& output : split_outputs(words[6]))
    request.descendants_outputs.push_back((escaped / output).lexically_normal());
  if (conversion.outputs.empty()) throw UsageError("'" + words[5] + "' names no output");
  return request;
}

// Whoever stopped the process does not expect a trace to appear later.
void end_with_the_process() {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  // If it has ended already, nobody reads our messages.
  pollfd messages{.fd = STDERR_FILENO, .events = 0, .revents = 0};
  if (poll(&messages, 1, 0) > 0) static_cast<void>(raise(SIGTERM));
}

void wait_for_exit(const raw::RawFile& own) {
  using namespace std::chrono_literals;
  for (auto pause = 1ms; is_in_use(own); pause = std::min(2 * pause, 200ms))
    std::this_thread::sleep_for(pause);
}

// While the run goes on, open regions and unmatched messages are no fault.
void write_session_outputs(const FinishRequest& request, io::Findings& findings) {
  const raw::RawFile own = raw::read_raw_header(request.own_file);
  io::Findings found;
  write_outputs(std::vector<raw::Run>{raw::run_with(request.own_file)}, request.conversion, found);
  found.drop_lone_explanations();
  if (has_ended_in_order(own) || found.has_failure()) findings = std::move(found);
}

// The program hears only of a failure, since it may take any number of them.
void write_snapshot(const FinishRequest& request, uint64_t from_ns, io::Findings& findings) {
  check_outputs(request.conversion.outputs);
  io::Findings found;
  save_snapshot({raw::run_with(request.own_file)}, {.from_ns = from_ns}, request.conversion, found);
  if (found.has_failure()) findings = std::move(found);
}

// Those that were killed or left by _exit, as a pool's workers do, could not write theirs.
void write_descendants_outputs(const FinishRequest& request, io::Findings& findings) {
  const auto needs_us = [&](const raw::RawFile& file) {
    return file.descent_id == request.descent_id && !file.is_founder && !has_ended_in_order(file) &&
           !is_in_use(file);
  };
  Conversion conversion = request.conversion;
  conversion.outputs = request.descendants_outputs;
  conversion.has_final_names = false;
  io::Findings of_any_job;
  for (const raw::Run& run : raw::list_runs(request.lock_path.parent_path(), of_any_job)) {
    if (!std::ranges::all_of(run, needs_us)) continue;
    io::Findings of_this_run;
    write_outputs(std::vector<raw::Run>{run}, conversion, of_this_run);
    for (const io::Finding& finding : of_this_run.all()) findings.add(finding);
  }
  findings.drop_lone_explanations();
}

}  // namespace

int finish(std::span<const std::string> words, io::Findings& findings) {
  const FinishRequest request = parse(words);
  if (request.is_waited_for) end_with_the_process();
  ProgressBar::use_standard_output();
  if (words[0].starts_with(kSnapshot)) {
    write_snapshot(request, config::number_in(words[0].substr(kSnapshot.size())), findings);
    return kDone;
  }
  bool has_late_records = false;
  if (request.follows_exit) {
    if (request.own_file.empty()) return kDone;
    const raw::RawFile own = raw::read_raw_header(request.own_file);
    wait_for_exit(own);
    // The process removes its live file if that has nothing new.
    has_late_records = open_live_file(own).has_value();
  }
  if (!request.lock_path.empty()) {
    write_run_outputs(request, has_late_records, findings);
    if (request.is_founder && !request.follows_exit && !request.descendants_outputs.empty() &&
        fs::exists(request.lock_path.parent_path())) {
      write_descendants_outputs(request, findings);
    }
  } else if (!request.follows_exit || has_late_records) {
    write_session_outputs(request, findings);
  }
  return kDone;
}

}  // namespace extrae::cli
