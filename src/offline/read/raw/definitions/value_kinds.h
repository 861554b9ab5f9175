// How long the events of one raw file matter, which a cut must know to leave any out.
#pragma once

#include <cstdint>
#include <unordered_set>

#include "offline/read/raw/files/file_index.h"
#include "shared/format/decoded.h"

namespace extrae::raw {

enum class ValueKind : uint8_t {
  kNested,    // until its 0
  kSlices,    // until the next value; 0 only ends one
  kLevel,     // until the next value
  kDetail,    // as long as the slice that it describes
  kInstant,   // it may have details
  kIncrease,  // since the previous value
};

class ValueKinds {
 public:
  ValueKinds(ChunkStore& store, const FileIndex& index);

  // Types and regions have the numbers of the file.
  ValueKind of(uint32_t type) const;
  // Otherwise a `call_stack` of that type is a detail.
  static bool is_sample(uint32_t type);
  // That of the detail that names an MPI call's communicator.
  static uint32_t communicator_type();
  bool takes_attributes(uint32_t region) const { return !typed_regions_.contains(region); }

 private:
  void define(const format::Record& record);

  std::unordered_set<uint32_t> stacked_;
  std::unordered_set<uint32_t> labelled_;
  std::unordered_set<uint32_t> counters_;
  std::unordered_set<uint32_t> details_;
  std::unordered_set<uint32_t> typed_regions_;
};

}  // namespace extrae::raw
