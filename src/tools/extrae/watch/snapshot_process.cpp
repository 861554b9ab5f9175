#include "tools/extrae/watch/snapshot_process.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

#include "offline/io/file.h"
#include "offline/read/raw/files/inputs.h"
#include "shared/platform/exec.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;

// Returns the problem, if there is one.
std::string save_around(const fs::path& raw_file, WallStretch stretch, const fs::path& output) {
  try {
    io::Findings findings;
    save_snapshot({raw::run_with(raw_file)}, stretch, {.outputs = {output}, .has_final_names = true},
                  findings);
    const auto failure = std::ranges::find(findings.all(), io::Severity::kFailure, &io::Finding::severity);
    return failure != findings.all().end() ? failure->text : "";
  } catch (const std::exception& error) {
    return error.what();
  }
}

uint64_t in_ns(timeval time) { return time.tv_sec * 1'000'000'000 + time.tv_usec * 1000; }

}  // namespace

SnapshotProcess::SnapshotProcess(const fs::path& raw_file, WallStretch stretch, const fs::path& output) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_NONBLOCK) != 0) io::throw_system_error("cannot write", output);
  child_ = fork();
  if (child_ == 0) {
    constexpr int kProblems = STDERR_FILENO + 1;
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dup2(ends[1], kProblems);
    platform::close_descriptors_from(kProblems + 1);
    const std::string problem = save_around(raw_file, stretch, output);
    _exit(write(kProblems, problem.data(), std::min<size_t>(problem.size(), PIPE_BUF)) == 0 ? kDone
                                                                                            : kFailed);
  }
  const int error = errno;
  close(ends[1]);
  problems_ = ends[0];
  if (child_ > 0) return;
  close(problems_);
  errno = error;
  io::throw_system_error("cannot start a process to write", output);
}

SnapshotProcess::~SnapshotProcess() { close(problems_); }

std::optional<SnapshotProcess::Result> SnapshotProcess::result() const {
  std::array<char, PIPE_BUF> text{};
  const ssize_t size = read(problems_, text.data(), text.size());
  if (size < 0) return std::nullopt;
  int status = 0;
  rusage usage{};
  wait4(child_, &status, 0, &usage);
  Result result{{text.data(), static_cast<size_t>(size)}, in_ns(usage.ru_utime) + in_ns(usage.ru_stime)};
  if (WIFSIGNALED(status))
    result.problem = "its process was ended by signal " + std::to_string(WTERMSIG(status));
  return result;
}

}  // namespace extrae::cli
