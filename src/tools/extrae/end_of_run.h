// A process with outputs writes its whole run as it ends, so the last one leaves the full trace. It spares
// itself the work only when another has done it, or is sure to.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "offline/io/findings.h"
#include "shared/config/settings.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {

struct FinishRequest {
  bool is_waited_for = false;
  bool follows_exit = false;        // the process has merged once, and its exit may still record
  std::filesystem::path own_file;   // empty if it recorded nothing
  std::filesystem::path lock_path;  // empty for outputs that are a session's alone
  uint64_t descent_id = 0;
  bool is_founder = false;
  std::vector<std::string> descendants_outputs{};  // with placeholders, if each process has its own
  std::unique_ptr<config::Settings> settings;
  Conversion conversion;  // with absolute paths
};

// It also removes the raw files that are no longer needed: the earlier run's, and on request this run's.
void write_run_outputs(const FinishRequest& request, bool has_late_records, io::Findings& findings);

}  // namespace extrae::cli
