#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "offline/read/paraver/label_files.h"
#include "offline/read/paraver/scanner.h"
#include "offline/read/paraver/size_limits.h"

namespace extrae::readers::paraver {
namespace {

using Names = std::vector<std::string>;

// A blank line within a level's size is a row without a name, so it is the size that ends a level. A name may
// look like a heading, so one ends a level early only after a blank line.
std::map<std::string, Names> read_levels(const std::filesystem::path& path, Flaws& flaws) {
  std::map<std::string, Names> levels;
  Names* names = nullptr;
  uint64_t size = 0;
  uint64_t total = 0;
  io::LineReader lines(path, kLongestLabelLine);
  for (std::string_view line; lines.next(line);) {
    line = io::trimmed(line);
    Scanner scanner(line);
    const bool expects_name =
        names != nullptr && names->size() < size && (names->empty() || !names->back().empty());
    const std::string_view level = !expects_name && scanner.take_word() == "LEVEL" ? scanner.take_word() : "";
    if (uint64_t count = 0;
        !level.empty() && scanner.take_word() == "SIZE" && scanner.take_whole_number(count)) {
      enforce(kRowNameLimit, count, lines);
      enforce(kRowNameLimit, total += count + 1, lines);
      size = count;
      names = &(levels[std::string(level)] = {});
    } else if (names != nullptr && names->size() < size) {
      names->push_back(io::as_utf8(line));
    } else if (!line.empty() && !line.starts_with('#')) {
      flaws.add(kBadLabel, lines);
    }
  }
  return levels;
}

template <typename Row>
void give_names(const Names& names, std::vector<Row>& rows) {
  for (size_t row = 0; row < std::min(names.size(), rows.size()); ++row) rows[row].name = names[row];
}

Names with_gaps_at(const std::vector<uint32_t>& gaps, Names names) {
  Names spread;
  auto gap = gaps.begin();
  for (std::string& name : names) {
    for (; gap != gaps.end() && *gap == spread.size(); ++gap) spread.emplace_back();
    spread.push_back(std::move(name));
  }
  return spread;
}

}  // namespace

void read_row(const std::filesystem::path& path, const Numbering& numbering, model::Topology& topology,
              io::Findings& findings) {
  Flaws flaws;
  for (auto& [level, names] : read_levels(path, flaws)) {
    if (level == "THREAD") {
      const size_t announced = topology.threads.size() - numbering.added_threads.size();
      const bool names_every_row = names.size() == topology.threads.size();
      if (!names_every_row && names.size() != announced) {
        findings.warn(fmt::format("{} names {}, but the trace has {}", path.string(),
                                  io::counted(names.size(), "thread"), announced));
      }
      give_names(names_every_row ? names : with_gaps_at(numbering.added_threads, names), topology.threads);
    } else if (level == "NODE") {
      give_names(names, topology.nodes);
    } else {
      if (level == "TASK") give_names(names, topology.tasks);
      topology.other_row_names[level] = std::move(names);
    }
  }
  flaws.report(findings);
  io::LineReader again(path, kLongestLabelLine);
  io::warn_unless_utf8(again, findings);
}

}  // namespace extrae::readers::paraver
