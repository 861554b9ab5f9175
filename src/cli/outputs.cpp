#include "cli/outputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/verbs.h"
#include "export/paraver/paraver.h"
#include "io/pending_path.h"
#include "io/text.h"

namespace extrae::cli {
namespace {

struct OutputFormat {
  std::string_view extension;
  void (*write)(model::Trace&, const std::filesystem::path&);
};

constexpr auto kFormats = std::to_array<OutputFormat>({
    {".prv", exporters::write_paraver},
});

const OutputFormat& format_of(const std::string& output) {
  std::string known;
  for (const OutputFormat& format : kFormats) {
    const std::string name = std::filesystem::path(output).filename();
    if (name.ends_with(format.extension) && name != format.extension) return format;
    known += fmt::format("{}NAME{}", known.empty() ? "" : ", ", format.extension);
  }
  throw UsageError(fmt::format("cannot write {}: the extension picks the format, and this release writes {}",
                               output, known));
}

}  // namespace

void check_formats(const std::vector<std::string>& outputs) {
  for (const std::string& output : outputs) format_of(output);
}

std::vector<std::string> split_outputs(std::string_view setting) {
  std::vector<std::string> outputs;
  while (!setting.empty()) {
    const size_t end = std::min(setting.find(','), setting.size());
    const std::string_view output = io::trimmed(setting.substr(0, end));
    if (!output.empty()) outputs.emplace_back(output);
    setting.remove_prefix(std::min(end + 1, setting.size()));
  }
  return outputs;
}

std::string summary_of(const merge::MergedTrace& trace) {
  const model::Header& header = trace.header();
  return fmt::format("{}, {}, {}, {}, {:.3f} s", io::counted(header.topology.tasks.size(), "task"),
                     io::counted(header.topology.threads.size(), "thread"),
                     io::counted(trace.event_count(), "event"), io::counted(trace.message_count(), "message"),
                     static_cast<double>(header.duration) / 1e9);
}

std::string write_outputs(std::vector<reader::Run> applications, const merge::Options& options,
                          const std::vector<std::string>& outputs, io::Findings& findings) {
  io::PendingPath::clean_up_on_signals();
  merge::MergedTrace trace(std::move(applications), options, findings);
  for (const std::string& output : outputs) format_of(output).write(trace, output);
  return fmt::format("{}: {}", fmt::join(outputs, ", "), summary_of(trace));
}

}  // namespace extrae::cli
