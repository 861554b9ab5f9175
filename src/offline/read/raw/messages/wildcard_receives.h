// Finds the source and tag of receives that were posted with a wildcard and whose status MPI never gave.
//
// Messages between two ranks do not overtake each other, so such a receive took the earliest message that
// fits it and that no other receive accounts for. That is exact if it names its source.
#pragma once

#include <span>

#include "offline/read/raw/messages/message_matcher.h"
#include "shared/format/payloads.h"

namespace extrae::raw {

inline bool has_wildcard(const MessageKey& key) {
  return key.sender == format::kAnyTask || key.tag == format::kAnyTag;
}

// Returns the receives and the wildcards, finished. It holds in memory the messages to the wildcards' ranks.
io::SpillSorter<MessageMatcher::End> resolve_wildcards(const io::SpillSorter<MessageMatcher::End>& sends,
                                                       const io::SpillSorter<MessageMatcher::End>& receives,
                                                       std::span<const MessageMatcher::End> wildcards,
                                                       size_t sort_memory);

}  // namespace extrae::raw
