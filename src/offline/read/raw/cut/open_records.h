// The records of one timeline that still matter: those of its open calls and slices, and its latest values.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "offline/read/raw/cut/saved_record.h"
#include "offline/read/raw/definitions/value_kinds.h"
#include "offline/read/raw/replay/region_stack.h"

namespace extrae::raw {

// A call or a value, with the latest of each of its attributes.
struct OpenRecord {
  struct Detail {
    uint64_t key;
    bool names_call;  // otherwise it was for whichever was the innermost
    SavedRecord record;
  };

  OpenRecord(const Place& place, const Record& record, uint64_t order) : begin(place, record, order) {}

  void describe(Detail detail);
  void move_to(std::vector<SavedRecord>& records);

  SavedRecord begin;
  std::vector<Detail> details;
};

class OpenRecords {
 public:
  struct Values {
    ValueKind kind;
    std::vector<OpenRecord> open{};  // one at most, unless they nest
  };

  // `enter` is the record without what addresses it to a track.
  void enter(const Record& enter, const Place& place, const Record& whole, uint64_t order) {
    stack_.enter({.region = enter.operand, .call = format::call_id(enter.ticks)});
    calls_.emplace_back(place, whole, order);
  }
  // As a merge does, whatever is open.
  void leave(uint32_t region, uint32_t call);
  // Null if it is not here.
  OpenRecord* innermost_with_attributes(const ValueKinds& kinds);
  OpenRecord* find_call(uint32_t region, uint32_t call);

  // From the outermost. The two have one order.
  std::span<OpenRecord> calls() { return calls_; }
  std::span<const OpenRegion> regions() const { return stack_.open(); }

  // By type, with a further bit for real values.
  std::unordered_map<uint64_t, Values>& values() { return values_; }

  bool empty() const { return calls_.empty() && values_.empty(); }

 private:
  RegionStack stack_;
  std::vector<OpenRecord> calls_;
  std::unordered_map<uint64_t, Values> values_;
};

}  // namespace extrae::raw
