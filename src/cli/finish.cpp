// A process with EXTRAE_OUTPUT writes the whole run as it ends, so the last one leaves the full trace. It
// spares itself the work only when another is sure to write the same files later.
#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

#include "cli/outputs.h"
#include "cli/verbs.h"
#include "reader/inputs.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

int finish(const FinishRequest& request, io::Findings& findings) {
  std::vector<std::string> outputs = split_outputs(request.outputs);
  for (std::string& output : outputs) output = (fs::path(request.directory) / output).lexically_normal();

  // The directory rather than the list, which may not have taken our line.
  const fs::path raw_directory = fs::path(request.own_file).parent_path();
  const reader::RawFile own = reader::read_raw_header(request.own_file);
  if (!wait_for_turn_and_see_if_last(raw_directory, own.outputs_key)) return kDone;

  io::Findings found;
  const reader::Run run = reader::find_run(
      raw_directory, [&](const reader::RawFile& file) { return file.file_id == own.file_id; }, found);
  if (run.empty()) throw io::Error("cannot find " + request.own_file + " in its directory");
  bool is_provisional = false;
  for (const reader::RawFile& file : run) {
    if (file.outputs_key != own.outputs_key || !is_still_recording(file)) continue;
    // Otherwise a program that forks a thousand workers would merge a thousand times.
    if (is_ancestor(file, own)) return kDone;
    is_provisional = true;
  }
  write_outputs(std::vector<reader::Run>{run}, {.outputs = outputs}, found);
  // Until the others have ended, messages are unmatched and tasks missing for no fault.
  if (!is_provisional || found.has_failure()) findings = std::move(found);
  return kDone;
}

}  // namespace extrae::cli
