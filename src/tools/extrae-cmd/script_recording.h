// One raw file that many short processes add to. Each record is a chunk, each row is a stream, and after
// every record the file is one that ended in order, so no call has to come last.
//
// A state file of text names the raw file, and has its length and the next sequence number of each stream.
// One write of its first line commits a chunk, so a writer may be killed anywhere.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "offline/io/file.h"
#include "shared/config/settings.h"
#include "shared/format/file_header.h"
#include "shared/format/record.h"
#include "tools/extrae-cmd/open_calls.h"

namespace extrae::shell {

// Paraver's limit.
inline constexpr uint32_t kMostRows = 65535;

struct Record {
  format::Tag tag;
  uint32_t operand = 0;
  std::span<const std::byte> fields{};
  std::string_view text{};
};

// A record whose fields are followed by another record.
class Wrapped {
 public:
  Wrapped(const Record& outer, const Record& inner);
  Record record() const { return {tag_, 0, fields_, text_}; }

 private:
  format::Tag tag_;
  std::vector<std::byte> fields_;
  std::string_view text_;
};

// It holds the lock for as long as it lives.
class ScriptRecording {
 public:
  // Starts a recording, in place of any earlier one.
  ScriptRecording(const config::Settings& settings, uint32_t task, uint32_t rows);
  // Continues the one that was started last.
  ScriptRecording();

  void define(const Record& record);
  // Returns its time.
  uint64_t add(uint32_t row, const Record& record);
  // At the time of the record that this process added last, if there is one.
  void add_beside(uint32_t row, const Record& record);

  OpenCalls& open_calls();
  void store_open_calls() { open_calls().store(open_calls_path()); }

  // Returns the raw file's path.
  std::string finish();
  std::string path() const { return raw_file_->name().native(); }
  const format::FileHeader& header() const { return header_; }

 private:
  struct State {
    uint64_t size = sizeof(format::FileHeader);
    uint64_t chunks = 0;
    // The table may lag behind for the stream that was written last.
    uint64_t last_stream = 0;
    uint64_t its_next_sequence = 0;
    uint64_t path_size = 0;
  };

  // Empty if there is no usable state.
  std::string load_state();
  void store_state();
  uint64_t next_sequence(uint32_t stream);
  std::string open_calls_path() const { return state_file_.name().native() + ".open"; }
  void create_raw_file(const config::Settings& settings, uint32_t task);
  // Without a record, it only makes the stream's row exist.
  void append(uint32_t stream, const Record* record, uint64_t time);
  void end_at(uint64_t ticks);

  io::File state_file_;
  State state_;
  std::unique_ptr<io::File> raw_file_;
  format::FileHeader header_{};
  uint64_t last_time_ = 0;
  std::optional<OpenCalls> open_calls_;
};

}  // namespace extrae::shell
