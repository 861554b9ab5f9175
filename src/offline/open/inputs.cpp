#include "offline/open/inputs.h"

#include <fmt/format.h>

#include <array>

#include "offline/read/chrome/chrome.h"
#include "offline/read/nextflow/joined_trace.h"
#include "offline/read/nextflow/nextflow.h"
#include "offline/read/otf2/otf2.h"
#include "offline/read/paraver/label_files.h"
#include "offline/read/paraver/paraver.h"

namespace extrae::readers {
namespace {

namespace fs = std::filesystem;

struct Request {
  const fs::path& path;
  const raw::Options& options;
  io::Progress& progress;
  io::Findings& findings;
};

struct InputFormat {
  bool (*recognises)(const fs::path&);
  std::unique_ptr<model::Input> (*open)(const Request&);
  bool declares_shapes = false;
};

bool is_file_named(const fs::path& path, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings,
                             [&](std::string_view ending) { return path.native().ends_with(ending); }) &&
         !fs::is_directory(path);
}

std::unique_ptr<model::Input> single(std::unique_ptr<model::Trace> trace) {
  return std::make_unique<model::SingleTrace>(std::move(trace));
}

#ifdef EXTRAE_HAS_OTF2
std::unique_ptr<model::Input> open_otf2(const Request& from) {
  return single(read_otf2(from.path, from.progress, from.findings));
}
#else
std::unique_ptr<model::Input> open_otf2(const Request& from) {
  throw io::Error("cannot read " + from.path.string() + ": this extrae was built without the OTF2 library");
}
#endif

constexpr auto kInputFormats = std::to_array<InputFormat>({
    {[](const fs::path& path) { return is_file_named(path, {".prv", ".prv.gz"}); },
     [](const Request& from) {
       return read_paraver(from.path, from.options.overrides, from.progress, from.findings);
     }},
    {[](const fs::path& path) { return is_file_named(path, {".otf2"}); }, open_otf2, true},
    {[](const fs::path& path) { return path.extension() != ".mpit" && is_nextflow_file(path); },
     [](const Request& from) -> std::unique_ptr<model::Input> {
       return std::make_unique<nextflow::JoinedTrace>(read_nextflow(from.path, from.findings), from.options,
                                                      from.progress, from.findings);
     }},
    {[](const fs::path& path) {
       return is_file_named(path, {".json", ".json.gz"}) || begins_as_chrome_trace(path);
     },
     [](const Request& from) { return single(read_chrome(from.path, from.progress, from.findings)); }, true},
});

// Null if it is raw files.
const InputFormat* input_format_of(const std::string& input) {
  for (const InputFormat& format : kInputFormats) {
    if (format.recognises(input)) return &format;
  }
  return nullptr;
}

raw::Options with_labels(const Options& options, io::Findings& findings) {
  raw::Options whole = options.merge;
  whole.takes_profiles = true;
  if (options.labels.empty()) return whole;
  io::Findings flaws;
  try {
    paraver::Pcf labels = paraver::read_pcf(options.labels, flaws);
    whole.overrides.labels = std::move(labels.types);
    whole.overrides.states = std::move(labels.states);
  } catch (const io::Error& error) {
    findings.warn(std::string("EXTRAE_LABELS is ignored: ") + error.what());
  }
  // Not as damage, which would be taken for the input's.
  for (const io::Finding& flaw : flaws.all()) findings.warn(flaw.text);
  return whole;
}

}  // namespace

bool is_whole_trace(const std::string& input) { return input_format_of(input) != nullptr; }

std::unique_ptr<model::Input> open_input(const std::vector<std::string>& inputs, const Options& options,
                                         io::Progress& progress, io::Findings& findings) {
  for (const std::string& input : inputs) {
    const InputFormat* format = input_format_of(input);
    if (format == nullptr) continue;
    if (inputs.size() > 1)
      throw UsageError(input + " is a whole trace, and cannot be joined with other inputs");
    if (format->declares_shapes && !options.merge.overrides.shapes.empty())
      findings.warn("--slices, --nested and --counters are ignored, since " + input +
                    " says what its types are");
    return format->open({input, with_labels(options, findings), progress, findings});
  }
  return open_input(raw::find_applications(inputs, findings), options, progress, findings);
}

std::unique_ptr<model::Input> open_input(const std::vector<raw::Run>& applications, const Options& options,
                                         io::Progress& progress, io::Findings& findings) {
  return std::make_unique<raw::MergedTrace>(applications, with_labels(options, findings), progress, findings);
}

std::unique_ptr<model::Input> open_input(raw::IndexedRun run, const Options& options, io::Progress& progress,
                                         io::Findings& findings) {
  return std::make_unique<raw::MergedTrace>(std::move(run), with_labels(options, findings), progress,
                                            findings);
}

std::string summary_of(const model::Header& header) {
  return fmt::format("{}{}, {}, {}, {}, {:.3f} s", header.is_profile ? "a profile of " : "",
                     io::counted(header.topology.tasks.size(), "task"),
                     io::counted(count_threads(header.topology), "thread"),
                     io::counted(header.event_count, "event"), io::counted(header.message_count, "message"),
                     static_cast<double>(header.duration) / 1e9);
}

std::string summary_of(const model::Input& input, const model::Header& header) {
  const std::string own = input.summary();
  return own.empty() ? summary_of(header) : own;
}

}  // namespace extrae::readers
