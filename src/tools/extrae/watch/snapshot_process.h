// A child of the watcher that saves one snapshot. Meanwhile the watcher goes on reading, and afterwards it
// has none of the memory that the saving took.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "tools/extrae/snapshot.h"

namespace extrae::cli {

class SnapshotProcess {
 public:
  // The snapshot is of the run that `raw_file` is in. Throws if the process cannot be made.
  SnapshotProcess(const std::filesystem::path& raw_file, WallStretch stretch,
                  const std::filesystem::path& output);
  ~SnapshotProcess();
  SnapshotProcess(const SnapshotProcess&) = delete;
  SnapshotProcess& operator=(const SnapshotProcess&) = delete;

  struct Result {
    std::string problem;  // empty if the output was written
    uint64_t cpu_ns;
  };
  // None while it runs.
  std::optional<Result> result() const;

  // It becomes readable as the process ends.
  int descriptor() const { return problems_; }

 private:
  pid_t child_ = -1;
  int problems_ = -1;
};

}  // namespace extrae::cli
