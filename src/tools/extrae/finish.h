// The hidden verb that a traced process starts for its outputs:
//   extrae finish now|detached|after-exit FILE LOCK DESCENT founder|descendant OUTPUTS PATTERNS DIRECTORY
//   NAME=VALUE...
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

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

// Takes the words after the verb.
int finish(std::span<const std::string> words, io::Findings& findings);

}  // namespace extrae::cli
