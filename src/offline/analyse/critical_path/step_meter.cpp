#include "offline/analyse/critical_path/step_meter.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <vector>

#include "offline/analyse/totals/known_types.h"

namespace extrae::report::critical {
namespace {

class Meter final : public model::Sink {
 public:
  Meter(const model::Header& header, const analysis::Presentation& presentation, const Path& path,
        StepListener& listener)
      : header_(header),
        presentation_(presentation),
        steps_(path.steps),
        listener_(listener),
        rows_(header.topology.threads.size()),
        now_(path.begin) {
    if (steps_.peek() != nullptr) listener.begin(*steps_.peek());
  }

  void events(model::Location location, uint64_t time, std::span<const model::Event> events) override {
    prepare_change(location.thread, time);
    std::vector<Track>& tracks = rows_[location.thread].tracks;
    for (const model::Event& event : events) {
      const std::optional<bool> nests = nesting_of(event.type);
      if (!nests) continue;
      auto track = std::ranges::find(tracks, event.type, &Track::type);
      if (track == tracks.end()) track = tracks.insert(track, {event.type, {}});
      if (!track->open.empty() && (event.value == 0 || !*nests)) track->open.pop_back();
      if (event.value != 0) track->open.push_back({event.value, ++last_order_});
    }
  }

  void state(const model::State& state) override {
    prepare_change(state.location.thread, state.begin);
    if (state.end > state.begin) rows_[state.location.thread].state = state;
  }

  void message(const model::Message& /*message*/) override {}

  void advance(uint64_t time) {
    while (const Step* step = steps_.peek()) {
      if (step->is_link() && step->end <= time) {
        const Cause& cause = step->cause;
        listener_.spend({cause.reason, cause.call.type, cause.call.value}, false, step->end - step->begin);
        now_ = step->end;
      }
      while (!step->is_link() && now_ < std::min(time, step->end))
        spend_on(rows_[step->thread], std::min(time, step->end));
      if (step->end > time) return;
      steps_.pop();
      if (steps_.peek() != nullptr) listener_.begin(*steps_.peek());
    }
  }

 private:
  struct Open {
    int64_t value;
    uint64_t order;
  };
  struct Track {
    uint32_t type;
    std::vector<Open> open;
  };
  struct Row {
    std::vector<Track> tracks;
    model::State state;
  };

  // Empty if the type has no regions.
  std::optional<bool> nesting_of(uint32_t type) {
    const auto [entry, is_new] = nesting_.try_emplace(type);
    if (is_new && holds_regions(header_, presentation_, type))
      entry->second = presentation_.shape_of(type) == analysis::Shape::kNested;
    return entry->second;
  }

  void prepare_change(uint32_t thread, uint64_t time) {
    const Step* step = steps_.peek();
    if (step != nullptr && (thread == step->thread || time >= step->end)) advance(time);
  }

  // Up to `time`, or to the end of the row's state.
  void spend_on(const Row& row, uint64_t time) {
    const bool has_state = now_ < row.state.end;
    Activity activity{.value = has_state ? row.state.state : Activity::kNoState};
    bool is_work = !has_state || !is_waiting_state(row.state.state);
    uint64_t innermost = 0;
    for (const auto& [type, open] : row.tracks) {
      if (open.empty()) continue;
      is_work = is_work && !model::is_call_type(type);
      if (open.back().order < innermost) continue;
      innermost = open.back().order;
      activity = {Reason::kNone, type, open.back().value};
    }
    if (has_state) time = std::min(time, row.state.end);
    listener_.spend(activity, is_work, time - now_);
    now_ = time;
  }

  const model::Header& header_;
  const analysis::Presentation& presentation_;
  io::SpillSorter<Step>::Reader steps_;
  StepListener& listener_;
  std::vector<Row> rows_;
  std::unordered_map<uint32_t, std::optional<bool>> nesting_;
  uint64_t now_;
  uint64_t last_order_ = 0;
};

}  // namespace

void measure_steps(model::Trace& trace, const analysis::Presentation& presentation, const Path& path,
                   StepListener& listener) {
  Meter meter(trace.header(), presentation, path, listener);
  trace.replay(meter);
  meter.advance(UINT64_MAX);
}

}  // namespace extrae::report::critical
