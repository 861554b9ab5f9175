// Raw files as an input.
#pragma once

#include "offline/classic/decoder.h"
#include "offline/read/raw/merged_trace.h"

namespace extrae::raw {

class RawInput final : public model::Input {
 public:
  // As for MergedTrace.
  RawInput(const std::vector<Run>& applications, const Options& options, io::Progress& progress,
           io::Findings& findings)
      : merged_(std::make_shared<MergedTrace>(applications, options, progress, findings)) {}

  model::Trace& trace(const model::View& view) override {
    decoded_.reset();
    merged_->set_view(view);
    return decoded_.emplace(merged_);
  }

  std::unique_ptr<model::Trace> share(model::Division division, io::Team& team) override {
    return std::make_unique<classic::DecodedTrace>(std::make_shared<Share>(*merged_, division, team));
  }

  std::optional<uint64_t> start_of(uint32_t task) const { return merged_->start_of(task); }

 private:
  class Share final : public classic::Trace {
   public:
    Share(MergedTrace& whole, model::Division division, io::Team& team)
        : whole_(whole), division_(division), team_(team) {}

    const model::Header& header() const override { return whole_.header(); }
    const classic::Types& types() const override { return whole_.types(); }
    void replay(classic::Sink& sink) override { whole_.replay_share(sink, division_, team_); }

   private:
    MergedTrace& whole_;
    model::Division division_;
    io::Team& team_;
  };

  std::shared_ptr<MergedTrace> merged_;
  std::optional<classic::DecodedTrace> decoded_;
};

}  // namespace extrae::raw
