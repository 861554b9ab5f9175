#include "offline/io/pending_path.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <random>
#include <ranges>
#include <set>
#include <thread>
#include <utility>

#include "offline/io/file.h"
#include "offline/io/findings.h"
#include "shared/format/output_lock.h"

namespace extrae::io {
namespace {

namespace fs = std::filesystem;

struct Registry {
  std::mutex mutex;
  std::set<fs::path> hidden_paths;
  std::string last_words;
};

// Never destroyed: the thread that waits for signals outlives main.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

void remove_quietly(const fs::path& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

// Another thread may still be adding files to a directory, which it cannot do once the name has gone.
void remove_while_in_use(const fs::path& path) {
  const fs::path doomed = path.string() + "-removed";
  remove_quietly(rename(path.c_str(), doomed.c_str()) == 0 ? doomed : path);
}

// Only root may give a file away, and some file systems have no permissions. Neither need stop the output.
void copy_permissions(const fs::path& replaced, const fs::path& to) {
  struct stat status{};
  if (stat(replaced.c_str(), &status) != 0 && stat(earlier_run_of(replaced).c_str(), &status) != 0) return;
  [[maybe_unused]] const bool has_owner =
      chown(to.c_str(), status.st_uid, status.st_gid) == 0 || chown(to.c_str(), -1, status.st_gid) == 0;
  chmod(to.c_str(), status.st_mode & 07777);
}

[[noreturn]] void clean_up_after(sigset_t signals) {
  int received = 0;
  sigwait(&signals, &received);
  registry().mutex.lock();
  for (const fs::path& path : registry().hidden_paths) remove_while_in_use(path);
  std::fputs(registry().last_words.c_str(), stderr);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  static_cast<void>(raise(received));
  _exit(128 + received);
}

}  // namespace

// A link often leads to a larger disk, and stays a link.
fs::path target_of(const fs::path& destination) {
  std::error_code ignored;
  return fs::is_symlink(destination, ignored) ? destination.parent_path() / fs::read_symlink(destination)
                                              : destination;
}

fs::path earlier_run_of(const fs::path& destination) {
  return target_of(destination).concat(format::kEarlierRunSuffix);
}

PendingPath::PendingPath(fs::path destination)
    : destination_(std::move(destination)), target_(target_of(destination_)) {
  std::error_code error;
  const fs::path directory = target_.parent_path();
  if (!directory.empty()) fs::create_directories(directory, error);
  if (error) throw Error("cannot create " + directory.string() + ": " + error.message());
  hidden_ = directory / (".extrae-partial-" + std::to_string(std::random_device()()));
  const std::scoped_lock lock(registry().mutex);
  registry().hidden_paths.insert(hidden_);
}

PendingPath::~PendingPath() {
  const std::scoped_lock lock(registry().mutex);
  remove_quietly(hidden_);
  registry().hidden_paths.erase(hidden_);
}

void PendingPath::commit(const std::vector<const PendingPath*>& paths) {
  const std::scoped_lock lock(registry().mutex);
  for (const PendingPath* path : paths) {
    if (const fs::file_status status = fs::status(path->target_);
        exists(status) && !is_regular_file(status)) {
      throw Error("cannot write " + path->destination_.string() + ": it is not a regular file");
    }
  }
  for (const PendingPath* path : paths) {
    copy_permissions(path->target_, path->hidden_);
    if (rename(path->hidden_.c_str(), path->target_.c_str()) != 0) {
      throw_system_error("cannot write", path->destination_);
    }
    unlink(earlier_run_of(path->target_).c_str());
  }
}

void PendingPath::commit_entries(std::initializer_list<Move> entries) const {
  const std::scoped_lock lock(registry().mutex);
  std::vector<Move> moves;
  for (const Move& entry : std::views::reverse(entries)) {
    copy_permissions(entry.to, entry.from);
    if (fs::exists(fs::symlink_status(entry.to))) {
      moves.push_back({entry.to, hidden_ / ("replaced-" + std::to_string(moves.size()))});
    }
  }
  moves.insert(moves.end(), entries);
  for (size_t done = 0; done < moves.size(); ++done) {
    std::error_code error;
    fs::rename(moves[done].from, moves[done].to, error);
    if (!error) continue;
    std::error_code ignored;
    while (done-- > 0) fs::rename(moves[done].to, moves[done].from, ignored);
    throw Error("cannot write " + destination_.string() + ": " + error.message());
  }
  unlink(earlier_run_of(target_).c_str());
}

std::unique_lock<std::mutex> PendingPath::hold_off_signals() { return std::unique_lock(registry().mutex); }

void PendingPath::say_when_interrupted(const std::string& line) {
  const std::scoped_lock lock(registry().mutex);
  registry().last_words = line + "\n";
}

void PendingPath::clean_up_on_signals() {
  static bool is_arranged = false;
  if (std::exchange(is_arranged, true)) return;
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup, or in a background job, the user has asked us to carry on.
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(clean_up_after, signals).detach();
}

}  // namespace extrae::io
