// Classic events as the model's slices, metrics, instants and samples.
//
// An attribute belongs to the nearest event in its record that can own it, preferring one before it. Without
// one it belongs to such a slice that is open, and otherwise it stands for itself. Keys differ; see keys.h.
#pragma once

#include "offline/classic/definitions.h"
#include "offline/classic/trace.h"

namespace extrae::classic {

class DecodedTrace final : public model::Trace {
 public:
  explicit DecodedTrace(std::shared_ptr<classic::Trace> events)
      : events_(std::move(events)), definitions_(events_->types()) {}

  const model::Header& header() const override { return events_->header(); }
  model::Repairs replay(model::Sink& sink) override;
  void read_totals(model::Totals& totals, io::Findings& findings) override {
    events_->read_totals(definitions_, totals, findings);
  }
  const model::Definition* find(model::Definition::Kind kind, uint32_t id) override;
  classic::Trace* classic_events() override { return events_.get(); }

 private:
  std::shared_ptr<classic::Trace> events_;
  Definitions definitions_;
};

}  // namespace extrae::classic
