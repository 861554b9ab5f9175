#include "cli/outputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "cli/labelled_trace.h"
#include "cli/progress_bar.h"
#include "export/otf2/otf2.h"
#include "export/paraver/paraver.h"
#include "export/perfetto/perfetto.h"
#include "import/paraver/paraver.h"
#include "io/pending_path.h"
#include "io/text.h"
#include "merge/merged_trace.h"
#include "reader/inputs.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;

struct OutputFormat {
  std::string_view extension;
  bool is_paraver;  // which has two views of virtual threads, and a limit on rows
  void (*write)(model::Trace&, const analysis::Presentation&, const fs::path&, io::Findings&);
  void (*check)(const fs::path&) = nullptr;
  uint32_t max_track_rows = merge::kAnyNumberOfRows;
};

void write_paraver(model::Trace& trace, const analysis::Presentation&, const fs::path& path,
                   io::Findings& findings) {
  exporters::write_paraver(trace, path, findings);
}

constexpr auto kOutputFormats = std::to_array<OutputFormat>({
    {".prv", true, write_paraver},
    {".prv.gz", true, write_paraver},
    {".pftrace", false, exporters::write_perfetto},
#ifdef EXTRAE_HAS_OTF2
    // Its readers take an open file and 256 KiB for each row, and time that grows with the square of the
    // rows.
    {".otf2", false, exporters::write_otf2, exporters::check_otf2_destination, 10'000},
#endif
});

struct InputFormat {
  std::string_view extension;
  std::unique_ptr<model::Trace> (*read)(const fs::path&, io::Progress&, io::Findings&);
};

constexpr auto kInputFormats = std::to_array<InputFormat>({
    {".prv", importers::read_paraver},
    {".prv.gz", importers::read_paraver},
});

const OutputFormat& format_of(const std::string& output) {
  std::string known;
  for (const OutputFormat& format : kOutputFormats) {
    const std::string name = fs::path(output).filename();
    if (name.ends_with(format.extension) && name != format.extension) return format;
    known += fmt::format("{}NAME{}", known.empty() ? "" : ", ", format.extension);
  }
  throw UsageError(fmt::format("cannot write {}: the extension picks the format, and this build writes {}",
                               output, known));
}

void check_output(const std::string& output) {
  const OutputFormat& format = format_of(output);
  if (format.check != nullptr) format.check(output);
}

void protect_damaged_input(const model::Header& header, const std::string& output,
                           const io::Findings& findings) {
  std::error_code is_missing;
  if (findings.has_damage() && fs::equivalent(header.origin, output, is_missing)) {
    throw io::Error("cannot write " + output +
                    ": it is the input, whose damaged part would be lost; choose another name");
  }
}

// One that fails does not stop the others. `prepare` readies the trace for a format.
std::string write_each(model::Trace& trace, const Conversion& conversion,
                       const std::function<void(const OutputFormat&)>& prepare, io::Progress& progress,
                       io::Findings& findings) {
  std::vector<std::string> written;
  std::string summary;
  for (const std::string& output : conversion.outputs) {
    try {
      check_output(output);
      prepare(format_of(output));
      protect_damaged_input(trace.header(), output, findings);
      io::Findings repeated;
      LabelledTrace labelled(trace, conversion.labels, written.empty() ? findings : repeated);
      WatchedTrace watched(labelled, "writing " + fs::path(output).filename().string(), progress);
      format_of(output).write(watched, {labelled.header(), conversion.shapes}, output, findings);
      if (written.empty()) summary = summary_of(trace.header());
      written.push_back(output);
    } catch (const std::runtime_error& error) {
      findings.fail(error.what());
    }
  }
  return written.empty() ? "" : fmt::format("{}: {}", fmt::join(written, ", "), summary);
}

}  // namespace

void check_outputs(const std::vector<std::string>& outputs) {
  for (const std::string& output : outputs) check_output(output);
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

std::unique_ptr<model::Trace> import_trace(const std::vector<std::string>& inputs, io::Progress& progress,
                                           io::Findings& findings) {
  for (const std::string& input : inputs) {
    for (const InputFormat& format : kInputFormats) {
      if (!input.ends_with(format.extension) || fs::is_directory(input)) continue;
      if (inputs.size() > 1)
        throw UsageError(input + " is a whole trace, and cannot be joined with other inputs");
      return format.read(input, progress, findings);
    }
  }
  return nullptr;
}

std::string summary_of(const model::Header& header) {
  return fmt::format("{}, {}, {}, {}, {:.3f} s", io::counted(header.topology.tasks.size(), "task"),
                     io::counted(header.topology.threads.size(), "thread"),
                     io::counted(header.event_count, "event"), io::counted(header.message_count, "message"),
                     static_cast<double>(header.duration) / 1e9);
}

std::string write_outputs(const std::vector<reader::Run>& applications, const Conversion& conversion,
                          io::Findings& findings) {
  io::PendingPath::clean_up_on_signals();
  ProgressBar progress;
  merge::MergedTrace trace(applications, conversion.merge, progress, findings);
  const auto choose_view = [&](const OutputFormat& format) {
    trace.set_view(format.is_paraver ? conversion.paraver_view : merge::View::kEverything,
                   format.max_track_rows);
  };
  return write_each(trace, conversion, choose_view, progress, findings);
}

std::string write_outputs(const std::vector<std::string>& inputs, const Conversion& conversion,
                          io::Findings& findings) {
  io::PendingPath::clean_up_on_signals();
  ProgressBar progress;
  const std::unique_ptr<model::Trace> trace = import_trace(inputs, progress, findings);
  if (trace == nullptr)
    return write_outputs(reader::find_applications(inputs, findings), conversion, findings);
  return write_each(*trace, conversion, [](const OutputFormat&) {}, progress, findings);
}

}  // namespace extrae::cli
