#include "offline/open/recorded_run.h"

#include <fmt/format.h>

#include "offline/open/labels.h"
#include "offline/read/nextflow/joined_trace.h"
#include "offline/read/nextflow/nextflow.h"
#include "offline/read/nextflow/saved_workflow.h"
#include "offline/read/raw/cut/cut.h"
#include "offline/read/raw/definitions/address_names.h"
#include "offline/read/raw/files/attachments.h"
#include "offline/read/raw/run_file/run_file.h"

namespace extrae::readers {
namespace {

// A run file may be read long after its process has ended. Damage that cost nothing is mended by saving.
io::Findings in_the_past(const io::Findings& findings) {
  io::Findings past;
  for (io::Finding finding : findings.all()) {
    if (finding.text.ends_with(raw::kNothingLost)) continue;
    if (finding.text.ends_with(raw::kStillRunning))
      finding.text.replace(finding.text.rfind(raw::kStillRunning), std::string::npos,
                           " was still running when its events were saved");
    past.add(std::move(finding));
  }
  return past;
}

}  // namespace

RecordedRun::RecordedRun(raw::IndexedRun run, const Options& options, io::Progress& progress,
                         io::Findings& findings)
    : run_(std::make_shared<raw::IndexedRun>(std::move(run))), progress_(progress) {
  raw::cut(*run_);
  set_options(options, findings);
  merged_ = merge(options_, findings);
}

RecordedRun::RecordedRun(const std::filesystem::path& workflow, const Options& options,
                         io::Progress& progress, io::Findings& findings)
    : run_(std::make_shared<raw::IndexedRun>()), progress_(progress) {
  set_options(options, findings);
  std::string text = read_nextflow_text(workflow, run_->findings);
  std::unique_ptr<nextflow::Run> tasks = parse_nextflow(text, {.path = workflow.string()}, findings);
  if (options.will_be_saved) nextflow::attach_workflow(std::move(text), *tasks, *run_);
  std::string().swap(text);
  merged_ = std::make_unique<nextflow::JoinedTrace>(
      std::move(tasks), run_, nextflow::Inside::kInWorkDirectories, options_, progress, findings);
}

void RecordedRun::set_options(const Options& options, io::Findings& findings) {
  options_ = options.merge;
  options_.takes_profiles = true;
  options_.names = run_->attachments.contains(raw::kNamesAttachment)
                       ? raw::AddressNames::decode(run_->attachments[raw::kNamesAttachment], findings)
                       : std::make_shared<raw::AddressNames>(options_.program);
  if (!add_labels(options.labels, options_.overrides, findings)) {
    add_saved_labels(raw::attachment_of(*run_, raw::kLabelsAttachment), options_.overrides, findings);
  } else if (options.will_be_saved) {
    run_->attachments[raw::kLabelsAttachment] = text_of_labels(options.labels);
  }
}

std::unique_ptr<model::Input> RecordedRun::merge(const raw::Options& options, io::Findings& findings) const {
  if (nextflow::has_workflow(*run_)) {
    return std::make_unique<nextflow::JoinedTrace>(nextflow::attached_workflow(*run_, findings), run_,
                                                   nextflow::Inside::kInTheRun, options, progress_, findings);
  }
  return std::make_unique<raw::MergedTrace>(run_, run_->applications, options, progress_, findings);
}

void RecordedRun::save(const std::filesystem::path& path) {
  if (!run_->attachments.contains(raw::kNamesAttachment)) {
    // Whether addresses stay numbers is for each reader to choose.
    if (!options_.translates_addresses) {
      raw::Options naming = options_;
      naming.translates_addresses = true;
      io::Findings repeated;
      merge(naming, repeated)->trace({});
    }
    run_->attachments[raw::kNamesAttachment] = options_.names->encode();
  }
  raw::write_run_file(*run_, in_the_past(run_->findings), path, progress_);
}

std::string stem_of_output(const std::string& output) {
  std::filesystem::path path = output;
  for (const char* two_extensions : {".prv.gz", ".samples.folded", ".regions.folded"}) {
    if (output.ends_with(two_extensions)) path.replace_extension();
  }
  return path.replace_extension();
}

std::string numbered_name(const std::string& output, int copy) {
  const std::string stem = stem_of_output(output);
  return fmt::format("{}.{:04}{}", stem, copy, output.substr(stem.size()));
}

std::string run_file_beside(const std::string& output) {
  return stem_of_output(output).append(raw::kRunFileExtension);
}

}  // namespace extrae::readers
