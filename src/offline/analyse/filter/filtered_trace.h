// Any trace, cut down to a choice while it streams past. Its time 0 is the start of the window.
#pragma once

#include <memory>
#include <string>

#include "offline/analyse/filter/choice.h"
#include "offline/io/findings.h"
#include "offline/model/trace.h"

namespace extrae::filter {

struct Plan;

class FilteredTrace final : public model::Trace {
 public:
  // It replays the input up to three times, for the header's counts. The input and the choice must outlive
  // it. Throws Refusal and NothingLeft. `events_not_read` are outside the window, and count for share_kept().
  FilteredTrace(model::Trace& input, const Choice& choice, io::Findings& findings,
                uint64_t events_not_read = 0);
  ~FilteredTrace() override;

  const model::Header& header() const override { return header_; }
  model::Repairs replay(model::Sink& sink) override;

  const Window& window() const;
  // "kept 120 of 4000 events (3.0%) and 2 of 50 messages"
  const std::string& share_kept() const { return share_kept_; }

 private:
  model::Trace& input_;
  std::unique_ptr<Plan> plan_;
  model::Header header_;
  std::string share_kept_;
};

}  // namespace extrae::filter
