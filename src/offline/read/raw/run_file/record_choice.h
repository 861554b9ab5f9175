// Decides which records of a chunk its outline keeps. Records come in groups, such as a call's enter, leave
// and attributes, which stay or go together.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_set>
#include <vector>

#include "offline/read/raw/definitions/definitions.h"

namespace extrae::raw::run_file {

// As Header::event_count counts one that may be left out.
uint64_t events_in(const Record& record);

class RecordChoice {
 public:
  using Group = uint32_t;
  static constexpr Group kKept = 0;

  // For the chunks of one block, in order.
  RecordChoice(Definitions& definitions, const Source& source) : definitions_(definitions), source_(source) {}

  void begin_chunk(const format::ChunkHeader& header);
  Group add(const Record& record);
  void end_chunk() { keep_surroundings(); }

  // Once the chunk has ended.
  bool is_kept(Group group) const { return is_kept_[group] != 0; }

 private:
  struct OpenCall {
    Group group;
    bool is_region;   // otherwise a value of a stacked type
    uint32_t number;  // of the region or the type
    uint32_t type = 0;
    uint32_t id = 0;  // see format::call_id
  };

  enum class Use : uint8_t { kOther, kLevel, kStacked, kFunction };

  // The events of one type since the surroundings were last kept.
  struct Series {
    uint32_t type = 0;
    bool is_real = false;
    Group last = kKept;
  };

  // Each returns kKept for a record that may affect those around it.
  Group group_of(const Record& record);
  Group enter(const Record& record);
  Group leave(bool is_region, uint32_t number, uint32_t id);
  Group add_event(const Record& record);
  Group add_attribute(const Record& record);

  Use use_of(uint32_t type) const;
  Group new_group();
  void keep(Group group) { is_kept_[group] = 1; }
  // Names are numbered in order of their first use.
  void keep_if_new(uint64_t name, Group group);
  void keep_surroundings();

  Definitions& definitions_;
  const Source& source_;
  std::unordered_set<uint64_t> names_;
  std::array<std::optional<std::pair<uint32_t, Use>>, 128> uses_{};  // of recent types

  // Of the current chunk.
  std::vector<uint8_t> is_kept_;
  std::vector<OpenCall> open_;
  std::vector<Series> series_;
  Group previous_ = kKept;
  Group latest_ = kKept;  // has the record with the latest time
  uint64_t latest_ticks_ = 0;
  bool has_chosen_row_ = false;
};

}  // namespace extrae::raw::run_file
