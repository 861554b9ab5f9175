#include "tools/extrae/outputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "offline/io/pending_path.h"
#include "offline/open/inputs.h"
#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/run_file/run_file.h"
#include "offline/write/folded/folded.h"
#include "offline/write/html/html.h"
#include "offline/write/otf2/otf2.h"
#include "offline/write/paraver/paraver.h"
#include "offline/write/perfetto/perfetto.h"
#include "shared/config/output_names.h"
#include "shared/config/values.h"
#include "tools/extrae/output_names.h"
#include "tools/extrae/progress_bar.h"
#include "tools/extrae/ranks.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;

// What one rank has to write an output from.
struct WriterInput {
  model::Trace& whole;
  model::Trace& share;
  io::Team& team;
};

struct OutputFormat {
  std::string_view extension;
  bool is_paraver;                          // which has two views of virtual threads, and a limit on rows
  std::optional<model::Division> division;  // without one, rank 0 writes it
  void (*write)(const WriterInput&, const fs::path&, io::Findings&);  // null for a run file
  void (*check)(const fs::path&) = nullptr;
  uint32_t max_track_rows = model::kAnyNumberOfRows;
};

void write_paraver(const WriterInput& input, const fs::path& path, io::Findings& findings) {
  writers::write_paraver(input.whole, input.share, input.team, path, findings);
}

void write_perfetto(const WriterInput& input, const fs::path& path, io::Findings& findings) {
  writers::write_perfetto(input.whole, path, findings);
}

void write_html(const WriterInput& input, const fs::path& path, io::Findings& findings) {
  writers::write_html(input.whole, path, findings);
}

// The name chooses, so that one run can write both, whichever way its outputs are set.
void write_folded(const WriterInput& input, const fs::path& path, io::Findings& findings) {
  const std::string kind = path.stem().extension();
  writers::FoldedSource source = writers::FoldedSource::kSamplesIfAny;
  if (kind == ".samples") source = writers::FoldedSource::kSamples;
  if (kind == ".regions") source = writers::FoldedSource::kRegions;
  writers::write_folded(input.whole, source, path, findings);
}

#ifdef EXTRAE_HAS_OTF2
void write_otf2(const WriterInput& input, const fs::path& path, io::Findings& findings) {
  writers::write_otf2(input.share, input.team, path, findings);
}
#endif

constexpr auto kOutputFormats = std::to_array<OutputFormat>({
    {".prv", true, model::Division::kByTime, write_paraver},
    {".prv.gz", true, model::Division::kByTime, write_paraver},
    {".pftrace", false, std::nullopt, write_perfetto},
    {".html", false, std::nullopt, write_html},
    {".folded", false, std::nullopt, write_folded},
    {raw::kRunFileExtension, false, std::nullopt, nullptr},
#ifdef EXTRAE_HAS_OTF2
    {".otf2", false, model::Division::kByTask, write_otf2, writers::otf2::check_replaceable,
     writers::kMostOtf2TrackRows},
#endif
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

std::string final_name(const std::string& output, const model::Header& header, const Conversion& conversion) {
  if (conversion.has_final_names) return output;
  const std::string name = expanded_name(output, header);
  return conversion.overwrites ? name : unused_name(name);
}

// Parts of different traces would make nonsense, as when ranks see local disks or the run still goes on.
void check_agreement(const model::Header& header, const std::string& output) {
  const std::string own =
      fmt::format("{} {} {} {}", output, readers::summary_of(header), header.duration, header.start_wall_ns);
  const std::vector<std::string> all = team().exchange(own);
  if (std::ranges::count(all, own) != std::ssize(all)) {
    throw io::Error("cannot write " + output +
                    ": the ranks do not all have the same command and raw files; has the traced run ended?");
  }
}

// `divisible` is null for a trace that only rank 0 writes.
void write_one(model::Trace& trace, model::Input* divisible, const std::string& output,
               io::Findings& findings) {
  const OutputFormat& format = format_of(output);
  const std::unique_ptr<model::Trace> share = divisible != nullptr && format.division && team().size() > 1
                                                  ? divisible->share(*format.division, team())
                                                  : nullptr;
  if (share != nullptr) {
    check_agreement(trace.header(), output);
    format.write({trace, *share, team()}, output, findings);
  } else if (team().leads()) {
    format.write({trace, trace, io::alone()}, output, findings);
  }
}

model::View view_for(const OutputFormat& format, const Conversion& conversion) {
  if (format.is_paraver) return {conversion.paraver_rows, writers::kMostParaverRows};
  return {.max_track_rows = format.max_track_rows};
}

// Makes `output` the name that it wrote, and returns the summary. `once` takes the findings that every output
// would repeat.
std::string prepare_and_write(model::Input& input, std::string& output, const Conversion& conversion,
                              io::Progress& progress, io::Findings& findings, io::Findings& once) {
  model::Trace& trace = input.trace(view_for(format_of(output), conversion));
  output = final_name(output, trace.header(), conversion);
  check_output(output);
  if (trace.header().is_profile) check_outputs_of_profile({output});
  protect_inputs({trace.header().origin, conversion.input.labels}, output);
  protect_inputs({conversion.sources.begin(), conversion.sources.end()}, output);
  if (names_run_file(output)) {
    if (team().leads()) dynamic_cast<readers::RecordedRun&>(input).save(output);
    return readers::summary_of(input, trace.header());
  }
  require_times(trace.header(), "write " + output);
  progress.name_replays("filtering");
  const std::unique_ptr<model::Trace> reduced = conversion.reduce ? conversion.reduce(trace, once) : nullptr;
  progress.name_replays("writing " + fs::path(output).filename().string());
  if (reduced != nullptr) {
    write_one(*reduced, nullptr, output, findings);
    return readers::summary_of(reduced->header());
  }
  write_one(trace, &input, output, findings);
  return readers::summary_of(input, trace.header());
}

// One that fails does not stop the others.
std::string write_each(model::Input& input, io::Team& writers, const Conversion& conversion,
                       io::Progress& progress, io::Findings& findings) {
  std::vector<std::string> written;
  std::string summary;
  for (std::string output : conversion.outputs) {
    writers.meet();  // here a rank that has failed for good stops the others
    try {
      writers.together([&] {
        io::Findings repeated;
        const std::string figures = prepare_and_write(input, output, conversion, progress, findings,
                                                      written.empty() ? findings : repeated);
        if (written.empty()) summary = figures;
      });
      written.push_back(output);
    } catch (const std::runtime_error& error) {
      findings.fail(error.what());
    }
  }
  if (written.empty()) return "";
  if (conversion.afterwards) conversion.afterwards(input, written);
  return fmt::format("{}: {}", fmt::join(written, ", "), summary);
}

readers::Options options_for(const Conversion& conversion) {
  readers::Options options = conversion.input;
  options.will_be_saved = options.will_be_saved || std::ranges::any_of(conversion.outputs, names_run_file);
  return options;
}

void check_sources_of_run_files(const std::vector<std::string>& inputs,
                                const std::vector<std::string>& outputs) {
  const auto output = std::ranges::find_if(outputs, names_run_file);
  if (output == outputs.end()) return;
  const auto input = std::ranges::find_if_not(inputs, readers::has_records);
  if (input == inputs.end()) return;
  throw UsageError(
      fmt::format("cannot write {}: a run file holds a run's raw records, and {} has none; make it from raw "
                  "files, a Nextflow run or another run file",
                  *output, *input));
}

}  // namespace

void check_outputs(const std::vector<std::string>& outputs) {
  for (const std::string& output : outputs) check_output(output);
}

bool names_run_file(const std::string& output) { return output.ends_with(raw::kRunFileExtension); }

std::vector<std::string> output_extensions() {
  std::vector<std::string> extensions(kOutputFormats.size());
  std::ranges::transform(kOutputFormats, extensions.begin(), &OutputFormat::extension);
  return extensions;
}

void check_outputs_of_profile(const std::vector<std::string>& outputs) {
  for (const std::string& output : outputs) {
    if (config::can_show_profile(format_of(output).extension)) continue;
    throw UsageError(
        "cannot write " + output +
        ": EXTRAE_MODE=profile keeps totals and no timeline; write NAME.html, NAME.folded or NAME.extrae, or "
        "use `extrae report`");
  }
}

std::vector<std::string> split_outputs(std::string_view setting) {
  std::vector<std::string> outputs;
  while (!setting.empty()) {
    const std::string_view output = config::take_output(setting);
    if (!output.empty()) outputs.emplace_back(output);
  }
  return outputs;
}

raw::IndexedRun index_for_outputs(const std::vector<raw::Run>& applications, io::Findings& findings) {
  io::PendingPath::clean_up_on_signals();
  for (const raw::Run& files : applications) std::ranges::for_each(files, raw::move_live_file_beside);
  // Each rank then finds the live files that were on the others' hosts.
  team().meet();
  ProgressBar progress;
  return raw::index_run(applications, progress, findings);
}

std::string write_outputs(const std::vector<raw::Run>& applications, const Conversion& conversion,
                          io::Findings& findings) {
  return write_outputs(index_for_outputs(applications, findings), conversion, findings);
}

std::string write_outputs(raw::IndexedRun run, const Conversion& conversion, io::Findings& findings) {
  io::PendingPath::clean_up_on_signals();
  ProgressBar progress;
  readers::RecordedRun input(std::move(run), options_for(conversion), progress, findings);
  return write_each(input, team(), conversion, progress, findings);
}

std::string write_outputs(const std::vector<std::string>& inputs, const Conversion& conversion,
                          io::Findings& findings) {
  io::PendingPath::clean_up_on_signals();
  if (std::ranges::none_of(inputs, readers::is_whole_trace))
    return write_outputs(raw::find_applications(inputs, findings), conversion, findings);
  check_sources_of_run_files(inputs, conversion.outputs);
  const bool is_divided = raw::is_run_file(inputs.front());
  if (!is_divided && !team().leads()) return "";
  ProgressBar progress;
  return write_each(*readers::open_input(inputs, options_for(conversion), progress, findings),
                    is_divided ? team() : io::alone(), conversion, progress, findings);
}

}  // namespace extrae::cli
