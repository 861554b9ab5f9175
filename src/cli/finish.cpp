// Every process with EXTRAE_OUTPUT writes the whole run as it ends, so the last one leaves the full trace.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>

#include "cli/outputs.h"
#include "cli/verbs.h"
#include "reader/inputs.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;

// Held until we exit, so that a merge that started earlier, and saw less, cannot finish later.
void wait_for_turn(const fs::path& raw_directory) {
  flock(open(raw_directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), LOCK_EX);
}

bool is_ancestor(const reader::RawFile& file, const reader::RawFile& of) {
  return file.process_key != of.process_key &&
         (file.process_key == of.family_key || std::ranges::count(of.ancestor_keys, file.process_key) > 0);
}

}  // namespace

int finish(const FinishRequest& request, io::Findings& findings) {
  std::vector<std::string> outputs = split_outputs(request.outputs);
  check_formats(outputs);
  for (std::string& output : outputs) output = (fs::path(request.directory) / output).lexically_normal();

  // The directory rather than the list, which may not have taken our line.
  const fs::path raw_directory = fs::path(request.own_file).parent_path();
  wait_for_turn(raw_directory);
  const reader::RawFile own = reader::read_raw_header(request.own_file);
  io::Findings of_any_run;  // such as a file that another process is only just creating
  for (reader::Run& run : reader::find_runs(raw_directory, of_any_run)) {
    if (std::ranges::count(run, own.file_id, &reader::RawFile::file_id) == 0) continue;
    // Otherwise a program that forks a thousand workers would merge a thousand times.
    const bool is_left_to_parent = std::ranges::any_of(
        run, [&](const reader::RawFile& file) { return is_ancestor(file, own) && is_still_recording(file); });
    fmt::print("{}\n", is_left_to_parent ? "left to the parent"
                                         : write_outputs({std::move(run)}, {}, outputs, findings));
    return kDone;
  }
  throw io::Error("cannot find " + request.own_file + " in its directory");
}

}  // namespace extrae::cli
