#include "host/runtime/lasting_shares.h"

#include <optional>
#include <utility>

#include "host/runtime/region_filter.h"
#include "shared/format/attributes.h"
#include "shared/format/decoded.h"
#include "shared/format/payloads.h"
#include "shared/platform/diagnostics.h"

namespace extrae::runtime {
namespace {

using format::fields_of;
using format::Tag;

uint64_t size_with(size_t payload_size) { return format::kWordSize + format::padded(payload_size); }

// None for what is about a moment or a thread.
std::optional<Share> share_of(const format::Record& record) {
  switch (record.tag) {
    case Tag::kClockAnchor:
    case Tag::kPause:
    case Tag::kRestart:
    case Tag::kThreadName:
    case Tag::kThreadCpuClock: return std::nullopt;
    case Tag::kRegion:
    case Tag::kKey:
    case Tag::kNamedType:
    case Tag::kTypeLabel:
    case Tag::kMetric:
    case Tag::kStackedType:
    case Tag::kLocationTypes: return Share::kHandles;
    case Tag::kTrack:
      return (fields_of<format::Track>(record).track & format::kFiberTrackBit) != 0 ? Share::kFibers
                                                                                    : Share::kLabels;
    default: return Share::kLabels;
  }
}

// Each of these is written once.
bool needs_no_room(const format::Record& record) {
  return record.tag == Tag::kSizeLimit ||
         (record.tag == Tag::kRegion && fields_of<format::Region>(record).region > kMostRegions) ||
         (record.tag == Tag::kKey && fields_of<format::Key>(record).key == format::kSharedKey);
}

}  // namespace

bool LastingShares::has_room(Share share, size_t payload_size) {
  uint64_t& left = left_[static_cast<size_t>(share)];
  if (size_with(payload_size) < left) return true;
  if (std::exchange(left, 0) == 0 || share == Share::kFibers) return false;
  platform::warn(
      {share == Share::kHandles
           ? "regions, keys and event types have filled their share of the bound; later regions and "
             "keys share one name, and later types"
           : "labels and tracks have filled their share of the bound; later ones",
       " keep their names only as long as the records of their time. Put what varies in an attribute"});
  return false;
}

bool LastingShares::admit(Tag tag, std::span<const std::byte> payload, bool takes_room) {
  const format::Record record{.tag = tag, .rest = payload};
  if (needs_no_room(record)) return true;
  const std::optional<Share> share = share_of(record);
  if (!share || !has_room(*share, payload.size())) return false;
  if (takes_room) left_[static_cast<size_t>(*share)] -= size_with(payload.size());
  return true;
}

}  // namespace extrae::runtime
