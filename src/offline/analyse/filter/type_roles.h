// What each event type is to the filter, and whether the user's lists choose it.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "offline/analyse/filter/choice.h"
#include "offline/analyse/filter/name_patterns.h"
#include "offline/model/presentation.h"
#include "offline/model/trace.h"

namespace extrae::filter {

struct TypeRole {
  enum class Kind : uint8_t {
    kRegion,    // slices, each kept or dropped for itself
    kFollower,  // slices that share the fate of a region of the leader's type: its line, or an attribute
    kDetail,    // says more of the region that begins or ends beside it: a size, or a caller
    kLevel,     // a value that holds until the next
    kMoment,    // a mark, a sample, or an increase since the last reading
  };
  enum class Listing : uint8_t { kNoList, kListed, kUnlisted, kExcluded };

  Kind kind = Kind::kMoment;
  Listing listing = Listing::kNoList;
  bool nests = false;
  bool is_built_in = false;
  bool obeys_rules = false;  // functions and named regions, which a filter file covers
  uint32_t leader = 0;
  uint32_t alias = 0;  // the type of a follower whose label also names the region, as a task's process does

  bool is_chosen() const { return listing == Listing::kNoList || listing == Listing::kListed; }
};

class TypeRoles {
 public:
  // The first two must outlive it.
  TypeRoles(const model::Header& header, const analysis::Presentation& presentation, const Choice& choice);

  // The reference lasts.
  const TypeRole& of(uint32_t type);

  const NamePatterns& wanted() const { return wanted_; }
  const NamePatterns& unwanted() const { return unwanted_; }

 private:
  uint32_t original_of(uint32_t type) const;
  bool has_slices(uint32_t type) const;
  void find_kind(uint32_t type, uint32_t original, TypeRole& role) const;

  const model::Header& header_;
  const analysis::Presentation& presentation_;
  NamePatterns wanted_;
  NamePatterns unwanted_;
  std::unordered_map<uint32_t, uint32_t> aliases_;
  std::unordered_map<uint32_t, TypeRole> roles_;
};

}  // namespace extrae::filter
