// Opens whatever the user names: raw files, or one file in a format of the table.
#pragma once

#include <stdexcept>

#include "offline/io/progress.h"
#include "offline/model/input.h"
#include "offline/read/raw/files/indexed_run.h"
#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/options.h"

namespace extrae::readers {

// The user asked for something that cannot be meant.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Options {
  raw::Options merge{};  // with what the user says about the types of any classic events
  std::string labels{};  // a file in .pcf syntax; if it cannot be read, that costs only its labels
};

// As opposed to raw files.
bool is_whole_trace(const std::string& input);

// `progress` and `findings` must outlive the result. Raw files may be a profile.
std::unique_ptr<model::Input> open_input(const std::vector<std::string>& inputs, const Options& options,
                                         io::Progress& progress, io::Findings& findings);
std::unique_ptr<model::Input> open_input(const std::vector<raw::Run>& applications, const Options& options,
                                         io::Progress& progress, io::Findings& findings);
std::unique_ptr<model::Input> open_input(raw::IndexedRun run, const Options& options, io::Progress& progress,
                                         io::Findings& findings);

// "2 tasks, 5 threads, 120 events, 3 messages, 0.25 s"
std::string summary_of(const model::Header& header);
// The same, unless the input has terms of its own. The header is that of its latest trace.
std::string summary_of(const model::Input& input, const model::Header& header);

}  // namespace extrae::readers
