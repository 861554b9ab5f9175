// Encodes Perfetto's packets, all on one sequence. Events need not be written in order of time: Perfetto
// sorts them, and keeps the order of the file among those of one time.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "offline/io/output_file.h"
#include "offline/model/trace.h"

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

// The number of a text that has been written.
enum class TextId : uint32_t {};

struct Argument {
  TextId name;
  std::variant<int64_t, double, TextId, std::string_view> value;
};

struct MessageEnd {
  TrackId track;
  uint64_t time;
};

class PacketWriter {
 public:
  explicit PacketWriter(io::OutputFile& file);

  TrackId add_process(uint32_t pid, std::string_view name, std::span<const std::string> labels);
  TrackId add_thread(uint32_t pid, uint32_t tid, std::string_view name);
  TrackId add_track(const ChildTrack& track);

  // These ids serve until forget_names().
  NameId add_name(std::string_view name, const model::SourceLine* source = nullptr);
  TextId add_argument_name(std::string_view name);
  TextId add_argument_text(std::string_view text);
  void forget_names();

  void begin_slice(TrackId track, uint64_t time, NameId name, std::span<const Argument> arguments = {});
  void end_slice(TrackId track, uint64_t time, std::span<const Argument> arguments = {});
  void add_instant(TrackId track, uint64_t time, NameId name, std::span<const Argument> arguments);
  void set_counter(TrackId track, uint64_t time, int64_t value);
  void set_counter(TrackId track, uint64_t time, double value);
  // Two instants and an arrow between them. `receive` must not be the earlier one.
  void add_message(MessageEnd send, MessageEnd receive, uint64_t size, int64_t tag);
  void add_flow(MessageEnd send, MessageEnd receive);

 private:
  template <typename Fill>
  TrackId write_descriptor(Fill fill);

  TextId add_to_table(uint32_t table, std::string_view text);
  void write_with_arguments(uint32_t type, TrackId track, uint64_t time, NameId name,
                            std::span<const Argument> arguments);

  io::OutputFile& file_;
  std::vector<char> long_packet_;
  uint64_t last_track_ = 0;
  uint32_t last_name_ = 0;
  uint64_t last_flow_ = 0;
};

}  // namespace extrae::writers::perfetto
