// Describes tracks to Perfetto: those of the processes and threads, and a group of others for each thread.
#pragma once

#include <string_view>
#include <vector>

#include "offline/io/output_file.h"
#include "offline/model/topology.h"

namespace extrae::writers::perfetto {

enum class TrackId : uint64_t {};

enum class TrackKind : uint8_t {
  kGroup,    // holds other tracks, in order of rank
  kSlices,   // slices or instants
  kMerged,   // the same, but drawn as one track with its siblings of the same name
  kCounter,  // quantities
};

struct ChildTrack {
  TrackKind kind;
  std::string_view name;
  int32_t rank = 0;
  std::string_view description{};
  std::string_view unit{};
};

class Tracks {
 public:
  // Writes the processes and threads.
  Tracks(const model::Topology& topology, io::OutputFile& file);

  TrackId add(uint32_t thread, const ChildTrack& track);

 private:
  template <typename Fill>
  TrackId write_descriptor(Fill fill);
  void add_thread(const model::Thread& thread, uint32_t pid, uint32_t index);

  io::OutputFile& file_;
  std::vector<TrackId> parents_;  // by thread
  uint64_t last_track_ = 0;
};

}  // namespace extrae::writers::perfetto
