#include "offline/write/folded/folded.h"

#include <fmt/format.h>

#include <functional>
#include <string>
#include <vector>

#include "offline/analyse/tables/tables.h"
#include "offline/analyse/totals/collect.h"
#include "offline/io/output_file.h"
#include "offline/io/text.h"

namespace extrae::writers {
namespace {

using model::kNoPath;
using model::kOther;

// The format has no quoting. Readers take a number at the end of a stack for a second weight, and a line that
// begins with # for a comment.
std::string frame_of(const std::string& name) {
  std::string frame = io::replaced(io::as_one_line(name), ';', ":");
  const size_t before_number = frame.find_last_not_of("0123456789.");
  if (before_number != std::string::npos && frame[before_number] == ' ') frame[before_number] = '_';
  if (frame.starts_with('#')) frame.insert(0, "_");
  return frame.empty() ? "(no name)" : frame;
}

// By index in the map.
template <typename Key, typename Value, typename Name>
std::vector<std::string> frames_of(const model::BoundedMap<Key, Value>& map, Name name_of) {
  std::vector<std::string> frames{report::kOtherName};
  for (uint32_t index = 1; index < map.end(); ++index)
    frames.push_back(frame_of(std::invoke(name_of, map.key(index))));
  return frames;
}

// An entry of the tree has its parent and its frame as its key.
template <typename Value, typename Weight>
void write_tree(const model::BoundedMap<model::IndexPair, Value>& tree,
                const std::vector<std::string>& frames, Weight weight_of, io::OutputFile& file) {
  std::vector<std::string_view> stack;
  for (uint32_t leaf = 0; leaf < tree.end(); ++leaf) {
    const uint64_t weight = std::invoke(weight_of, tree[leaf]);
    if (weight == 0) continue;
    stack.clear();
    for (uint32_t entry = leaf; entry != kNoPath; entry = entry == kOther ? kNoPath : tree.key(entry).first)
      stack.emplace_back(frames[tree.key(entry).second]);
    file.write(fmt::format("{} {}\n", fmt::join(stack.rbegin(), stack.rend(), ";"), weight));
  }
}

void write_samples(const model::SampleTotals& samples, const std::string& output, io::OutputFile& file,
                   io::Findings& findings) {
  write_tree(samples.stacks, frames_of(samples.functions, &model::Label::text), std::identity(), file);
  if (samples.lacks_some)
    findings.warn(output + ": it may lack samples, since a table of the profile was full");
  if (samples.with_callers == 0) {
    findings.note(output + ": no callers were kept, so each stack is one function");
  } else {
    findings.note_of(output + ": the stacks of ", samples.count - samples.whole_stacks, "sample",
                     " may be cut short");
  }
}

}  // namespace

void write_folded(model::Trace& trace, FoldedSource source, const std::filesystem::path& path,
                  io::Findings& findings) {
  const std::string output = path.string();
  report::Needs needs;
  needs.regions = needs.paths = source != FoldedSource::kSamples;
  needs.sample_stacks = source != FoldedSource::kRegions;
  const model::Totals totals = report::collect(trace, needs, findings);
  const bool has_samples = needs.sample_stacks && totals.samples.count > 0;
  const bool has_regions = needs.paths && (totals.paths.end() > 1 || totals.paths.has_overflowed());
  if (!has_samples && !has_regions) {
    const char* lacking = needs.paths ? "regions" : "samples";
    findings.warn(fmt::format("{} is empty: the trace has no {}", output,
                              source == FoldedSource::kSamplesIfAny ? "samples and no regions" : lacking));
  }

  io::OutputFile file(path);
  if (has_samples) {
    write_samples(totals.samples, output, file, findings);
  } else if (has_regions) {
    write_tree(totals.paths, frames_of(totals.regions, &model::Region::name), &model::PathTotals::exclusive,
               file);
  }
  if (has_samples ? totals.samples.stacks.has_overflowed() : totals.paths.has_overflowed())
    findings.warn(output + ": the stacks for which there was no room are together as " + report::kOtherName);
  io::PendingPath::commit({file.finish()});
}

}  // namespace extrae::writers
