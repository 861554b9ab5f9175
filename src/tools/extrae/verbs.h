// What the command can do. Each verb has a file of its own and returns the exit status. They throw io::Error
// when they fail and UsageError when they were asked wrongly, and add what the user must know to `findings`.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "offline/analyse/filter/choice.h"
#include "offline/io/findings.h"
#include "offline/open/inputs.h"

namespace extrae::cli {

inline constexpr int kDone = 0;
inline constexpr int kFailed = 1;
inline constexpr int kWrongUsage = 2;

using readers::UsageError;

// What to write, and how.
struct Conversion {
  std::vector<std::string> outputs;
  model::Rows paraver_rows = model::Rows::kThreads;
  readers::Options input{};
  bool has_final_names = false;        // otherwise the placeholders in `outputs` are still to be replaced
  bool overwrites = true;              // otherwise an output that exists gets a number
  std::vector<std::string> sources{};  // files that no output may replace, whatever its placeholders become
  // If set, gives what is written in the trace's place. It is asked for each output, whose rows may differ.
  std::function<std::unique_ptr<model::Trace>(model::Trace&, io::Findings&)> reduce{};
  // If set, it gets the input and the names of the outputs, once some have been written.
  std::function<void(model::Input&, const std::vector<std::string>&)> afterwards{};
};

struct RunRequest {
  std::vector<std::string> command;
  Conversion conversion;
  bool keep_raw = false;
  bool omits_run_file = false;
  bool preloads = false;
  std::vector<std::string> modules;
};

struct ReportRequest {
  std::vector<std::string> tables;  // none means the summary
  std::string format = "text";
  std::optional<size_t> limit;  // of rows in a table; 0 is all
  std::vector<classic::ShapeChoice> shapes;
  filter::TimeOptions times;
  std::optional<std::string> by;  // an attribute
  std::optional<size_t> calls;    // of each region, among the slowest
};

// The values as they were typed; empty where an option is absent.
struct FilterRequest {
  Conversion conversion;
  filter::TimeOptions times;
  std::string min_duration;
  std::vector<std::string> tasks;
  filter::Choice choice;  // with the lists and the rules, which need no parsing
  std::string generated;  // a filter file to write
  std::string share;
};

struct SnapshotRequest {
  Conversion conversion;
  filter::TimeOptions times;
};

struct ConfigRequest {
  std::string file;
  bool only_checks = false;
  bool wants_starter = false;
  bool wants_reference = false;
  bool wants_ptp_tool = false;
};

int merge(const std::vector<std::string>& inputs, Conversion conversion, io::Findings& findings);
int print_report(const std::vector<std::string>& inputs, const ReportRequest& request,
                 io::Findings& findings);
int filter_trace(const std::vector<std::string>& inputs, const FilterRequest& request,
                 io::Findings& findings);
int snapshot(const std::vector<std::string>& inputs, SnapshotRequest request, io::Findings& findings);
int check(const std::vector<std::string>& inputs, io::Findings& findings);
int dump(const std::vector<std::string>& inputs, io::Findings& findings);
int run(const RunRequest& request, io::Findings& findings);
int configuration(const ConfigRequest& request, io::Findings& findings);
// With no inputs, of this build and this machine.
int print_info(const std::vector<std::string>& inputs, const std::string& format, io::Findings& findings);
int print_runs(const std::string& input, const std::string& format, io::Findings& findings);
int mpi2prv(const std::vector<std::string>& arguments, io::Findings& findings);

// `extrae cc` and `extrae c++` become the compiler, unless the arguments have --show.
int compile(bool is_cxx, std::vector<std::string> arguments);

// The hidden verb that a traced process starts for its outputs. It takes the words after the verb:
//   extrae finish now|detached|after-exit FILE LOCK DESCENT founder|descendant OUTPUTS PATTERNS DIRECTORY
//   NAME=VALUE...
// For a snapshot, the first word is snapshot=FROM, in nanoseconds since 1970.
int finish(std::span<const std::string> words, io::Findings& findings);

// The hidden verb that saves the snapshots of slow calls. Its stdout is the socket of
// platform/watcher_socket.h.
int watch();

// Throws "cannot `job`: ..." for an input that says only how long things took.
void require_times(const model::Header& header, const std::string& job);

// The raw files of a run that `extrae runs` lists, counted from 1. Throws UsageError if there is none.
std::vector<std::string> files_of_run(const std::vector<std::string>& inputs, size_t number,
                                      io::Findings& findings);

// Parses the arguments of `extrae`, and calls the verb.
int dispatch(int argc, char** argv, io::Findings& findings);

}  // namespace extrae::cli
