#include "host/runtime/watcher.h"

#include <unistd.h>

#include <cerrno>
#include <ctime>

#include "host/runtime/merge_command.h"
#include "host/runtime/process.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/launch.h"
#include "shared/platform/watcher_socket.h"

namespace extrae::runtime {
namespace {

using config::Setting;

struct Watch {
  platform::WatcherAddress address;
  uint64_t file_id = 0;  // 0 if this process has told the watcher of no file
  bool is_awaited = false;
  int connection = -1;  // made before the files are closed, so that the watcher stays for it
};

// The process lock guards these.
constinit Watch watch;
constinit bool expects_command = false;
constinit platform::Path watch_text;
constinit platform::FixedText<4 * platform::Path::kCapacity> watch_request;

constexpr std::string_view kNoSnapshots = "no snapshots of slow calls are saved: ";

// It says what is wrong with the settings.
bool has_rules(const config::Settings& settings) {
  bool has_any = false;
  for (std::string_view rules = settings.text(Setting::kSnapshotOn); !rules.empty();) {
    const config::SnapshotRule rule = config::take_snapshot_rule(rules);
    has_any = has_any || !rule.name.empty();
    if (rule.name.empty() && !rule.text.empty()) {
      platform::warn({settings.source_of(Setting::kSnapshotOn), ": ignoring '", rule.text,
                      "'; a rule is a name and a time with its unit, such as request>50ms"});
    }
  }
  if (has_any && settings.profiles()) platform::warn({kNoSnapshots, "a profile keeps no timeline"});
  return has_any && !settings.profiles() && settings.number(Setting::kSnapshotCount) > 0;
}

void find_watcher(const config::Settings& settings, const RunPlan& plan) {
  watch_text.assign({plan.result_directory()});
  watch.address = platform::watcher_address(watch_text.c_str(),
                                            settings.is_under_run() ? settings.text(Setting::kRunId) : "");
}

// Another process may be between binding the name and listening, or a watcher may be giving it up.
int connect_or_listen(int& listener) {
  for (int attempt = 0; attempt < 200; ++attempt) {
    const int connection = platform::connect_to_watcher(watch.address);
    if (connection >= 0 || errno != ECONNREFUSED || listener >= 0) return connection;
    listener = platform::listen_as_watcher(watch.address);
    const timespec pause{.tv_sec = 0, .tv_nsec = 1'000'000};
    if (listener < 0) nanosleep(&pause, nullptr);
  }
  return -1;
}

bool launch_watcher(int listener) {
  const int command_file = find_command(watch_text);
  const std::array<const char*, 3> arguments{watch_text.c_str(), "watch", nullptr};
  return platform::launch_companion({arguments.data(), command_file}, listener);
}

}  // namespace

void expect_command(bool is_expected) { expects_command = is_expected; }

void start_watching(const config::Settings& settings, const RunPlan& plan, const Recording& recording) {
  if (watch.file_id == recording.file_id() || !has_rules(settings)) return;
  find_watcher(settings, plan);
  const auto kept_size = platform::decimal(recording.bound().kept_size());
  watch_request.assign({});
  for (const std::string_view word : platform::TextParts{
           "watch", recording.data_path(), plan.result_directory(), settings.text(Setting::kSnapshotOn),
           settings.text(Setting::kSnapshotCount), kept_size, settings.text(Setting::kMaxAge)}) {
    watch_request.append({word, {&platform::kWordEnd, 1}});
  }
  int listener = -1;
  const int connection = connect_or_listen(listener);
  if (connection < 0 || !platform::send_to_watcher(connection, watch_request)) {
    platform::warn({kNoSnapshots, "cannot reach the watcher: ", platform::describe_error(errno)});
  } else if (listener < 0 || launch_watcher(listener)) {
    watch.file_id = recording.file_id();
  } else if (!expects_command) {
    platform::warn({kNoSnapshots, "cannot start the extrae command (put it on PATH, or set EXTRAE_HOME)"});
  }
  if (listener >= 0) close(listener);
}

void note_end_for_watcher(const config::Settings& settings, const RunPlan& plan, const Recording* recording) {
  if (settings.text(Setting::kSnapshotOn).empty()) return;
  if (recording == nullptr) {
    watch.file_id = 0;
    find_watcher(settings, plan);
  } else {
    expects_command = false;
    start_watching(settings, plan, *recording);
  }
  if (watch.is_awaited || (recording != nullptr && watch.file_id != recording->file_id())) return;
  watch.is_awaited = true;
  watch.connection = platform::connect_to_watcher(watch.address);
}

void wait_for_snapshots() {
  Watch awaited;
  {
    const LockedProcess process;
    awaited = watch;
    watch.is_awaited = false;
  }
  if (!awaited.is_awaited) return;
  const platform::QuietSection quiet;
  const bool has_answered =
      awaited.connection >= 0 && platform::wait_for_watcher(awaited.connection, awaited.file_id);
  if (!has_answered && awaited.file_id != 0)
    platform::warn({"snapshots of slow calls may be missing: their watcher was killed or stopped"});
}

}  // namespace extrae::runtime
