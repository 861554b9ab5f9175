// Opens whatever the user names: raw files, or one file in a format of the table. For one of our outputs that
// has no reader, each function throws an io::Error that says what to read in its place.
#pragma once

#include <stdexcept>

#include "offline/io/progress.h"
#include "offline/model/input.h"
#include "offline/open/recorded_run.h"
#include "offline/read/raw/files/inputs.h"

namespace extrae::readers {

// The user asked for something that cannot be meant.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// As opposed to raw files.
bool is_whole_trace(const std::string& input);

// Whether open_input gives a RecordedRun for it.
bool has_records(const std::string& input);

// Raw files or a run file. Throws UsageError for anything else. A workflow's findings are told when it is
// merged, and all others now.
raw::IndexedRun open_run(const std::vector<std::string>& inputs, io::Progress& progress,
                         io::Findings& findings, const raw::BlockChoice& needs = {});

// `progress` and `findings` must outlive the result. Raw files may be a profile.
std::unique_ptr<model::Input> open_input(const std::vector<std::string>& inputs, const Options& options,
                                         io::Progress& progress, io::Findings& findings);

// "2 tasks, 5 threads, 120 events, 3 messages, 0.25 s"
std::string summary_of(const model::Header& header);
// The same, unless the input has terms of its own. The header is that of its latest trace.
std::string summary_of(const model::Input& input, const model::Header& header);

}  // namespace extrae::readers
