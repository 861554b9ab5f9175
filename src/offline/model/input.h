// An opened input, which gives a trace for each output.
#pragma once

#include <memory>

#include "offline/io/team.h"
#include "offline/model/trace.h"

namespace extrae::model {

// Where the records of virtual threads go.
enum class Rows : uint8_t {
  kThreads,     // on the row of the thread that did the work
  kTasks,       // on rows of their own, by Extrae's rules, in place of the threads'
  kEverything,  // on rows of their own while they are resumed, after the threads'
};

inline constexpr uint32_t kAnyNumberOfRows = UINT32_MAX;

// What an output can show. Beyond a limit, a recording's threads or tracks share rows.
struct View {
  Rows rows = Rows::kEverything;
  uint32_t max_rows = kAnyNumberOfRows;
  uint32_t max_track_rows = kAnyNumberOfRows;

  bool operator==(const View&) const = default;
};

enum class Division : uint8_t {
  kByTime,  // in falling order of rank, the shares are the whole
  kByTask,  // every n-th task from that of the member's rank, with all states and arrows
};

class Input {
 public:
  virtual ~Input() = default;

  // Valid until the next call.
  virtual Trace& trace(const View& view) = 0;
  // One member's part of the latest trace. Null if the input cannot be divided.
  virtual std::unique_ptr<Trace> share(Division /*division*/, io::Team& /*team*/) { return nullptr; }
  // Empty unless the input has terms of its own for what it holds.
  virtual std::string summary() const { return ""; }
};

// For an input that looks the same in every view.
class SingleTrace final : public Input {
 public:
  explicit SingleTrace(std::unique_ptr<Trace> trace) : trace_(std::move(trace)) {}
  Trace& trace(const View& /*view*/) override { return *trace_; }

 private:
  std::unique_ptr<Trace> trace_;
};

}  // namespace extrae::model
