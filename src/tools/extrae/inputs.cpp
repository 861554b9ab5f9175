#include "tools/extrae/inputs.h"

#include <fmt/format.h>

#include <array>

#include "offline/io/text.h"
#include "offline/read/nextflow/joined_trace.h"
#include "offline/read/nextflow/nextflow.h"
#include "offline/read/paraver/paraver.h"
#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/merged_trace.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;

struct InputFormat {
  bool (*recognises)(const fs::path&);
  std::unique_ptr<model::Trace> (*read)(const fs::path&, const raw::Options&, io::Progress&, io::Findings&);
};

bool is_paraver_file(const fs::path& path) {
  return (path.native().ends_with(".prv") || path.native().ends_with(".prv.gz")) && !fs::is_directory(path);
}

std::unique_ptr<model::Trace> read_paraver(const fs::path& path, const raw::Options& /*options*/,
                                           io::Progress& progress, io::Findings& findings) {
  return readers::read_paraver(path, progress, findings);
}

bool is_nextflow_file(const fs::path& path) {
  return path.extension() != ".mpit" && readers::is_nextflow_file(path);
}

std::unique_ptr<model::Trace> read_nextflow(const fs::path& path, const raw::Options& options,
                                            io::Progress& progress, io::Findings& findings) {
  return std::make_unique<raw::JoinedTrace>(readers::read_nextflow(path, findings), options, progress,
                                            findings);
}

constexpr auto kInputFormats = std::to_array<InputFormat>({
    {is_paraver_file, read_paraver},
    {is_nextflow_file, read_nextflow},
});

// Null if it is raw files.
const InputFormat* input_format_of(const std::string& input) {
  for (const InputFormat& format : kInputFormats) {
    if (format.recognises(input)) return &format;
  }
  return nullptr;
}

}  // namespace

bool is_whole_trace(const std::string& input) { return input_format_of(input) != nullptr; }

raw::Options taking_profiles(raw::Options options) {
  options.takes_profiles = true;
  return options;
}

void set_view(model::Trace& trace, raw::View view, uint32_t max_track_rows) {
  if (auto* merged = dynamic_cast<raw::MergedTrace*>(&trace)) merged->set_view(view, max_track_rows);
  if (auto* joined = dynamic_cast<raw::JoinedTrace*>(&trace)) joined->set_view(view, max_track_rows);
}

std::unique_ptr<model::Trace> import_trace(const std::vector<std::string>& inputs,
                                           const raw::Options& options, io::Progress& progress,
                                           io::Findings& findings) {
  for (const std::string& input : inputs) {
    const InputFormat* format = input_format_of(input);
    if (format == nullptr) continue;
    if (inputs.size() > 1)
      throw UsageError(input + " is a whole trace, and cannot be joined with other inputs");
    return format->read(input, options, progress, findings);
  }
  return nullptr;
}

std::unique_ptr<model::Trace> open_trace(const std::vector<std::string>& inputs, const raw::Options& options,
                                         io::Progress& progress, io::Findings& findings) {
  std::unique_ptr<model::Trace> trace = import_trace(inputs, options, progress, findings);
  if (trace == nullptr) {
    trace = std::make_unique<raw::MergedTrace>(raw::find_applications(inputs, findings),
                                               taking_profiles(options), progress, findings);
  }
  set_view(*trace, raw::View::kEverything, raw::kAnyNumberOfRows);
  return trace;
}

std::string summary_of(const model::Header& header) {
  return fmt::format("{}{}, {}, {}, {}, {:.3f} s", header.profile != nullptr ? "a profile of " : "",
                     io::counted(header.topology.tasks.size(), "task"),
                     io::counted(header.topology.threads.size(), "thread"),
                     io::counted(header.event_count, "event"), io::counted(header.message_count, "message"),
                     static_cast<double>(header.duration) / 1e9);
}

std::string summary_of(const model::Trace& trace) {
  const auto* workflow = dynamic_cast<const raw::JoinedTrace*>(&trace);
  return workflow != nullptr ? workflow->summary() : summary_of(trace.header());
}

}  // namespace extrae::cli
