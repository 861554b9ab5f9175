// Writes the event file of every location. An open file costs the library over 4 MiB, so only the busiest
// locations are written as their records come. The others wait in a sorter, and follow one at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "offline/io/spill_sorter.h"
#include "offline/write/otf2/archive.h"
#include "offline/write/otf2/record.h"
#include "offline/write/otf2/share.h"

namespace extrae::writers::otf2 {

class EventFiles {
 public:
  // `activity` has an entry for each location, larger for those with more records.
  EventFiles(Archive& archive, const Share& share, std::span<const uint64_t> activity);

  // Pipit fails on a thread's metric unless it is of the first class and comes with another event.
  uint32_t counters_of(uint32_t thread) const { return share_.thread_count() + thread; }

  // Each location's records must come in order of time.
  void add(uint32_t location, const Record& record) {
    if (OTF2_EvtWriter* writer = writers_[location]) {
      archive_.check(write(writer, record));
    } else if (share_.has(location)) {
      waiting_.add({location, waiting_.size(), record});
    }
  }

  // Returns the number of events of each location, the other members' too.
  std::vector<uint64_t> finish();

 private:
  struct Waiting {
    uint32_t location;
    uint64_t order;
    Record record;
    bool operator<(const Waiting& other) const {
      return std::tie(location, order) < std::tie(other.location, other.order);
    }
  };

  OTF2_ErrorCode write(OTF2_EvtWriter* writer, const Record& record);
  OTF2_ErrorCode add_attribute(const Record& record);
  OTF2_ErrorCode write_collective_end(OTF2_EvtWriter* writer, const Record& record);
  OTF2_ErrorCode write_transfer(OTF2_EvtWriter* writer, const Record& record);

  Archive& archive_;
  const Share& share_;
  std::vector<uint32_t> own_;             // the share's, without those of counters that have none
  std::vector<OTF2_EvtWriter*> writers_;  // null for a location that waits
  io::SpillSorter<Waiting> waiting_;
  std::unique_ptr<OTF2_AttributeList, OTF2_ErrorCode (*)(OTF2_AttributeList*)> attributes_;
  uint64_t bytes_received_ = 0;
};

}  // namespace extrae::writers::otf2
