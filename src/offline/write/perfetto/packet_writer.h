// Encodes Perfetto's packets, all on one sequence. Events need not be written in order of time: Perfetto
// sorts them, and keeps the order of the file among those of one time.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "offline/io/output_file.h"
#include "offline/model/trace.h"
#include "offline/write/perfetto/mpi_arguments.h"
#include "offline/write/perfetto/slice_arguments.h"

namespace extrae::writers::perfetto {

enum class TrackId : uint64_t {};
struct NameId {
  uint32_t number = 0;
  bool has_source = false;  // under the same number
};

enum class TrackKind : uint8_t {
  kGroup,    // holds other tracks, in order of rank
  kSlices,   // slices or instants
  kLayer,    // the same, but drawn as one track with its siblings of the same name
  kCounter,  // quantities
};

struct ChildTrack {
  TrackId parent;
  TrackKind kind;
  std::string_view name;
  std::string_view description{};
  int32_t rank = 0;
  std::string_view unit{};
};

struct MessageEnd {
  TrackId track;
  uint64_t time;
};

class PacketWriter {
 public:
  static constexpr size_t kMostArguments = 5;  // which is what MPI's calls have, and fits a short message

  explicit PacketWriter(io::OutputFile& file);

  TrackId add_process(uint32_t pid, std::string_view name, std::span<const std::string> labels);
  TrackId add_thread(uint32_t pid, uint32_t tid, std::string_view name);
  TrackId add_track(const ChildTrack& track);

  // The id serves until forget_names().
  NameId add_name(std::string_view name, const model::SourceLine* source = nullptr);
  void forget_names();

  void begin_slice(TrackId track, uint64_t time, NameId name);
  void begin_slice(TrackId track, uint64_t time, NameId name, std::span<const SliceArgument> arguments);
  void begin_call(TrackId track, uint64_t time, NameId name, std::span<const MpiArgument> arguments);
  void end_slice(TrackId track, uint64_t time);
  void add_instant(TrackId track, uint64_t time, NameId name);
  void set_counter(TrackId track, uint64_t time, int64_t value);
  void set_counter(TrackId track, uint64_t time, double value);
  // Two instants and an arrow between them. `receive` must not be the earlier one.
  void add_message(MessageEnd send, MessageEnd receive, uint64_t size, int64_t tag);
  void add_flow(MessageEnd send, MessageEnd receive);

 private:
  template <typename Fill>
  TrackId write_descriptor(Fill fill);

  uint32_t argument_name(std::string_view name);

  io::OutputFile& file_;
  std::map<std::string, uint32_t, std::less<>> argument_names_;
  uint64_t last_track_ = 0;
  uint32_t last_name_ = 0;
  uint64_t last_flow_ = 0;
};

}  // namespace extrae::writers::perfetto
