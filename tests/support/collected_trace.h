// Merges in this process, for tests that do it thousands of times or need options that have no flag.
#pragma once

#include <filesystem>
#include <vector>

#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/merged_trace.h"

namespace test {

class CollectedTrace final : extrae::classic::Sink {
 public:
  struct Event {
    uint32_t thread;
    uint64_t time;
    uint32_t type;
    int64_t value;
    auto operator<=>(const Event&) const = default;
  };

  explicit CollectedTrace(const std::filesystem::path& input, const extrae::raw::Options& options = {},
                          uint32_t max_rows = 65535) {
    extrae::raw::MergedTrace trace(extrae::raw::find_applications({input}, findings_), options,
                                   extrae::io::unwatched(), findings_);
    trace.trace({extrae::model::Rows::kThreads, max_rows});
    trace.replay(*this);
  }

  // Without the tracer's own.
  const std::vector<Event>& events() const { return events_; }
  const std::vector<extrae::model::Arrow>& messages() const { return messages_; }
  const extrae::io::Findings& findings() const { return findings_; }

 private:
  void events(extrae::model::Location location, uint64_t time,
              std::span<const extrae::classic::Event> events) override {
    for (const auto& [type, value] : events) {
      if (type / 1000 != 40000) events_.push_back({location.thread, time, type, value});
    }
  }
  void arrow(const extrae::model::Arrow& message) override { messages_.push_back(message); }

  extrae::io::Findings findings_;
  std::vector<Event> events_;
  std::vector<extrae::model::Arrow> messages_;
};

}  // namespace test
