// Writes raw files with chosen times and identities, for what a real run cannot be made to do on cue.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "shared/format/chunk_builder.h"
#include "shared/format/file_header.h"
#include "shared/format/payloads.h"

namespace test {

// Ticks are nanoseconds unless the header is changed to say otherwise.
class SyntheticFile {
 public:
  // It starts at time `start` on the clock and on the wall, and claims no task.
  explicit SyntheticFile(uint32_t pid, uint64_t start = 1000);

  extrae::format::FileHeader& header() { return header_; }

  void event(uint32_t stream, uint64_t ticks, uint32_t type, uint64_t value);
  void record(uint32_t stream, uint64_t ticks, extrae::format::Tag tag, uint32_t operand,
              const std::string& rest = "");
  void resume(uint32_t stream, uint64_t ticks, uint64_t id);
  void message(uint32_t stream, uint64_t ticks, extrae::format::Tag end, uint32_t partner, uint32_t tag,
               uint64_t size = 0);
  void define_region(uint32_t region, const std::string& name, const std::string& file = "",
                     uint32_t line = 0);
  void name_track(uint64_t track, const std::string& name);
  // `inner` is a whole record, as from inner_record.
  void on_track(uint32_t stream, uint64_t ticks, uint64_t track, const std::string& inner);
  // By the first thread, at the start.
  void place(uint64_t track, int64_t time_ns, const std::string& inner,
             extrae::format::PlacedClock clock = extrae::format::PlacedClock::kMonotonic);
  void span(uint64_t track, uint32_t region, int64_t begin_ns, int64_t end_ns);
  void end_chunk(uint32_t stream);

  // Into DIRECTORY/set-0, and at the end of DIRECTORY/TRACE.mpits.
  std::filesystem::path save(const std::filesystem::path& directory);

 private:
  struct Stream {
    std::vector<extrae::format::ChunkHeader> slot;
    extrae::format::ChunkBuilder builder;
    extrae::format::ThreadContext context;
    uint32_t sequence = 0;
  };
  extrae::format::ChunkBuilder& builder(uint32_t stream, uint64_t ticks);

  extrae::format::FileHeader header_{};
  std::map<uint32_t, Stream> streams_;
  std::string chunks_;
};

std::string inner_record(extrae::format::Tag tag, uint32_t operand, const std::string& rest = "");

template <typename... Parts>
std::string packed(const Parts&... parts) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&parts), sizeof parts), ...);
  return bytes;
}

}  // namespace test
