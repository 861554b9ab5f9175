// What a follower tells its user.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "offline/read/raw/files/raw_file.h"

namespace extrae::raw {

// How many of the newest bytes of a data file a read takes at most. Of the rest it takes only the names.
struct ReadLimits {
  uint64_t first;
  uint64_t later;  // or half of what the last read took, so that it can catch up after a long one
};

// Regions that the listener has refused do not count in `self_ns`.
struct FollowedCall {
  uint32_t region = 0;        // as from CallListener::number_of
  bool is_span = false;       // it may overlap others, and has no calls inside it
  bool is_recursive = false;  // a call with the same number is open around it
  uint64_t begin_ns = 0;      // since 1970
  uint64_t duration_ns = 0;   // of an open call, the least that it takes
  uint64_t self_ns = 0;       // without the calls inside it
  uint64_t id = 0;            // the same while it is open and when it has finished; unique in its process
};

enum class Loss : uint8_t {
  kOvertaken,   // records were overwritten or passed over before they were read
  kMissing,     // the process could not store records, or the file is damaged
  kTooManyOpen  // the oldest calls without an end were forgotten
};

class CallListener {
 public:
  virtual ~CallListener() = default;

  // Asked once for each raw file that is found, whether or not its process still runs. Profiles have no
  // calls, and go to `found_profile` instead.
  virtual bool follows(const RawFile& file) = 0;
  virtual void found_profile(const RawFile& /*file*/) {}
  // The first poll of a file has not read all of it. Calls that began before this time may be missing; it is
  // all ones if that is only known to be past.
  virtual void starts_late(const RawFile& /*file*/, uint64_t /*complete_since_ns*/) {}
  // The listener's number for a region, or none to be spared its calls. A name may be asked for many times.
  // It is the user's text, and may hold any bytes.
  virtual std::optional<uint32_t> number_of(std::string_view name) = 0;
  // In order of their ends for one thread or track, and otherwise in no order.
  virtual void finished(const RawFile& file, const FollowedCall& call) = 0;
  // Calls that were open have been forgotten, and others may be missing. At most once for a kind in a poll.
  virtual void lost(const RawFile& file, Loss loss) = 0;
  // A file in the directory is not a raw file that can be read.
  virtual void cannot_follow(std::string_view /*problem*/) {}
  // The last that is heard of a file. The calls in `open` never finished.
  virtual void ended(const RawFile& file, std::span<const FollowedCall> open) = 0;
};

}  // namespace extrae::raw
