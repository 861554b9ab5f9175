// The merger's side of a lock file: the lock that lets one merge of some outputs run at a time, and what the
// last one wrote. Without a usable file it locks nothing and remembers nothing.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "offline/read/raw/files/runs.h"

namespace extrae::cli {

class OutputLock {
 public:
  // Waits for the lock, so that a merge that started earlier, and saw less, cannot finish later.
  explicit OutputLock(const std::filesystem::path& path);
  ~OutputLock();
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;

  // Whether a script or a launcher may still start processes of the run.
  bool has_holder() const;

  // As they were named; empty if there was no merge.
  const std::vector<std::string>& outputs() const { return outputs_; }
  // Whether nothing has replaced or removed them since.
  bool outputs_are_unchanged() const;
  uint64_t written_ns() const { return written_ns_; }
  bool is_of(const raw::Run& run) const;
  // Whether it had files that the run no longer has.
  bool had_more_than(const raw::Run& run) const;
  // Whether it was sound and came after the end of the file's process.
  bool has_whole(const raw::RawFile& file) const;
  // The same, and nothing has been added to the file during that process's exit.
  bool has_current(const raw::RawFile& file) const;

  // Before a merge, so that the next one knows the outputs for this run's even if this one is killed.
  void announce(const raw::Run& run, const std::vector<std::string>& outputs) const;
  // `ended` are the files of `run` whose processes had ended when the merge began.
  void remember(const raw::Run& run, const raw::Run& ended, const std::vector<std::string>& outputs,
                bool is_whole);

 private:
  void load();

  int descriptor_;
  std::vector<std::string> outputs_;
  std::map<uint64_t, uint64_t> sizes_;  // by file id
  uint64_t written_ns_ = 0;
  bool is_whole_ = false;
};

}  // namespace extrae::cli
