// The one pass of a cut over a file's threads. It keeps the chunks that are in the stretch, and learns what
// the stretch needs of the others.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "offline/read/raw/cut/chunk_writer.h"
#include "offline/read/raw/cut/edge_messages.h"
#include "offline/read/raw/cut/lost_beginnings.h"
#include "offline/read/raw/cut/thinner.h"

namespace extrae::raw {

struct ScannedThread {
  StreamIndex inside;
  // Null unless the thread lived when the stretch began.
  struct Start {
    ThinnedThread thinned;
    LostBeginnings::Thread lost;
    format::ThreadContext context;
  };
  std::unique_ptr<Start> start{};
  std::optional<std::pair<uint64_t, uint64_t>> next_cpu_reading{};  // ticks and ns, after the stretch
};

struct FileScan {
  FileScan(ChunkStore& store, const FileIndex& index, UsedMessageKeys& used_keys);

  void scan(ChunkStore& store, const FileIndex& index, ChunkWriter& writer);

  ProcessClock clock;
  Edges edges;
  ValueKinds kinds;
  Thinner thinner{kinds};
  std::optional<LostBeginnings> lost;
  EdgeMessages messages;
  std::vector<ScannedThread> threads;  // by id; only those that the stretch needs
  std::vector<SavedRecord> placed;     // at a time in the stretch, but made outside it
  std::vector<uint64_t> fibers;        // with records in the stretch, other than spans; sorted
};

}  // namespace extrae::raw
