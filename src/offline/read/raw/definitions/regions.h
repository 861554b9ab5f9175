// Named regions as events of a stacked type: entering pushes the region's value, and leaving pops.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/read/raw/definitions/labels.h"
#include "offline/read/raw/definitions/type_set.h"
#include "offline/read/raw/source.h"
#include "shared/format/payloads.h"

namespace extrae::raw {

class Regions {
 public:
  struct Meaning {
    classic::Event event;
    uint32_t state;  // of a thread that is in it; 0 leaves the state as it is
    // From 0. Equal definitions of one task share it, so that a region may end in another raw file.
    uint32_t id;
    model::Paradigm paradigm;
    model::Action action;
  };

  // Region numbers are a source's own. Regions of one name get one value in all of them, and the first
  // source line that is given for it.
  const Meaning& define(const Source& source, const format::Region& region, std::string_view name,
                        std::string_view file, Labels& labels, TypeSet& stacked_types);

  // Null if its definition was lost.
  // The map's own search takes a division, which is too much for every enter.
  const Meaning* find(const Source& source, uint32_t region) const {
    const uint64_t wanted = key(source, region);
    const Entry*& recent = recent_[(wanted * 0x9E3779B97F4A7C15) >> (64 - kRecentBits)];
    if (recent == nullptr || recent->first != wanted) [[unlikely]] {
      const auto found = meanings_.find(wanted);
      if (found == meanings_.end()) return nullptr;
      recent = &*found;
    }
    return &recent->second;
  }
  // It must be defined.
  const Meaning& meaning_of(const Source& source, uint32_t region) const { return *find(source, region); }
  classic::Event event_of(uint32_t id) const { return events_[id]; }
  bool empty() const { return events_.empty(); }
  // Whether any has a state or is a call of communication.
  bool has_calls() const { return has_calls_; }

 private:
  static uint64_t key(const Source& source, uint32_t region) {
    return uint64_t{source.number} << 32 | region;
  }

  using Entry = std::pair<const uint64_t, Meaning>;
  static constexpr unsigned kRecentBits = 10;

  std::unordered_map<uint64_t, Meaning> meanings_;
  std::unordered_map<uint64_t, uint32_t> ids_;  // by a hash of the task and the definition
  std::vector<classic::Event> events_;          // by id
  mutable std::array<const Entry*, size_t{1} << kRecentBits> recent_{};
  bool has_calls_ = false;
  std::map<std::string, int64_t, std::less<>> values_;
};

}  // namespace extrae::raw
