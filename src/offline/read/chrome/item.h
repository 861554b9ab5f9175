// An event as plain data, so that it can be sorted on disk. Times are nanoseconds of the file's clock.
#pragma once

#include <tuple>

#include "offline/io/spill_sorter.h"

namespace extrae::readers::chrome {

// The end of a slice that has none.
inline constexpr int64_t kNever = INT64_MAX;
inline constexpr size_t kSorterBytes = size_t{16} << 20;

struct Item {
  enum class Kind : uint8_t {
    kPairedSlice,  // the file's order tells how it nests with those that begin or end with it
    kCompleteSlice,
    kInstant,
    kInteger,  // this and the next are values of a counter
    kReal,
    kArrow,
    // The rest are edges.
    kBegin,
    kEnd,
    kFlowStart,
    kFlowStep,
    kFlowEnd,
  };

  int64_t begin = 0;
  int64_t end = 0;
  int64_t reach = 0;    // of items that begin together, the one with the greatest goes first; mostly `end`
  uint64_t number = 0;  // its place in the file, from 1
  uint64_t end_number = 0;
  uint64_t key = 0;        // what pairs an edge, and groups async slices; the bits of a counter's value
  uint64_t arguments = 0;  // these two are places in the ArgumentFile, or 0
  uint64_t end_arguments = 0;
  uint32_t thread = 0;
  uint32_t receiver = 0;
  uint32_t definition = 0;  // the index of a category or a metric
  uint32_t region = 0;
  uint32_t name_hash = 0;  // of an edge; 0 if it has no name
  Kind kind = Kind::kInstant;
  bool is_async = false;

  bool operator<(const Item& other) const {
    return std::tie(begin, other.reach, kind, number) <
           std::tie(other.begin, reach, other.kind, other.number);
  }
};

// Half of a slice, or a point of a flow. Those that belong together sort together, so that pairing them takes
// no memory for the others.
struct Edge : Item {
  bool operator<(const Edge& other) const {
    return std::tie(key, begin, number) < std::tie(other.key, other.begin, other.number);
  }
};

using Items = io::SpillSorter<Item>;
using Edges = io::SpillSorter<Edge>;

}  // namespace extrae::readers::chrome
