// Raw files as one profile. A process among them that was traced is folded here.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "offline/read/raw/profile/profile_events.h"
#include "offline/read/raw/profile/profile_traffic.h"
#include "offline/read/raw/rows/layout.h"

namespace extrae::raw {

class MergedProfile {
 public:
  // The sources must be aligned. They and the definitions must outlive it.
  MergedProfile(ChunkStore& store, std::vector<Source>& sources, Definitions& definitions)
      : store_(store), sources_(sources), definitions_(definitions) {}

  // Call once, first. It gives labels to the definitions, and to the header its topology and figures.
  const Survey& take_survey(const std::vector<TaskPlan>& tasks, const Options& options, model::Header& header,
                            io::Findings& findings);

  // One table at a time, so that memory does not grow with the number of processes.
  void read_totals(const model::Header& header, classic::Definitions& definitions, model::Totals& totals,
                   io::Findings& findings);

 private:
  using Faults = std::array<uint64_t, static_cast<size_t>(format::Fault::kOutOfOrder) + 1>;

  struct Track {
    uint32_t reference = 0;
    uint64_t ended_threads = 0;
  };

  PartContext context_for(const Source& source) const;
  void survey_table(const Source& source, const FoldedTable& table, Faults& faults);
  TimelineId add_timeline(const Source& source, const StreamIndex& owner, const format::Total& row);
  uint32_t thread_of(const Source& source, uint32_t stream, const format::Total& row) const;
  static void report(const Faults& faults, io::Findings& findings);

  ChunkStore& store_;
  std::vector<Source>& sources_;
  Definitions& definitions_;
  std::vector<uint64_t> end_ticks_;  // by source
  uint64_t duration_ = 0;
  std::unique_ptr<Survey> survey_;
  std::unique_ptr<Layout> layout_;
  std::vector<PairTraffic> pairs_;
  std::map<TrackKey, Track> tracks_;
  std::vector<uint32_t> pooled_threads_;
};

}  // namespace extrae::raw
