// Bounds on what a trace may ask us to hold in memory. They are far above real use; docs/paraver.md lists
// them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "offline/io/findings.h"
#include "offline/io/line_reader.h"

namespace extrae::readers::paraver {

struct Limit {
  uint64_t most;
  const char* things;
};

inline constexpr size_t kLongestRecordLine = size_t{32} << 20;
inline constexpr size_t kLongestLabelLine = size_t{1} << 20;
inline constexpr uint64_t kLatestTime = INT64_MAX;

inline constexpr Limit kThreadLimit{2'000'000, "threads"};
inline constexpr Limit kNodeLimit{1'000'000, "nodes"};
inline constexpr Limit kCpuLimit{16'000'000, "cpus"};
inline constexpr Limit kCommunicatorLimit{4'000'000, "communicators"};
inline constexpr Limit kMemberLimit{64'000'000, "members of communicators"};
inline constexpr Limit kLabelLimit{10'000'000, "labels"};
inline constexpr Limit kSharingLimit{256, "types that share their VALUES"};
inline constexpr Limit kRowNameLimit{24'000'000, "names"};

// Each byte of the .prv and the .row allows one more.
inline constexpr uint64_t kRowsOfAnyTrace = 5'000;
inline constexpr uint64_t kCpusForEachRow = 16;

inline void enforce(const Limit& limit, uint64_t count, const io::LineReader& lines) {
  if (count <= limit.most) return;
  throw io::Error(lines.place() + ": more than the limit of " + std::to_string(limit.most) + " " +
                  limit.things);
}

}  // namespace extrae::readers::paraver
