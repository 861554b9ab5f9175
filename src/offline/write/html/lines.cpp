#include "offline/write/html/lines.h"

#include <fmt/format.h>

#include <algorithm>

#include "offline/model/arrivals.h"
#include "offline/model/bounded_map.h"

namespace extrae::writers::html {
namespace {

constexpr uint32_t kMostDepth = 512;
constexpr uint32_t kMostLines = 2'000'000;

class LineRouter final : public model::Sink {
 public:
  LineRouter(Types& types, LineSink& lines, model::Sink& also, const std::string& output)
      : types_(types), lines_(lines), also_(also), output_(output) {}

  void begin(const model::Slice& slice) override {
    also_.begin(slice);
    const uint32_t index = tracks_.index_of({slice.location.thread, types_.of(slice.category()).track});
    Track& track = tracks_[index];
    open_.add(slice) = {index, track.first_free};
    if (track.first_free == kMostDepth) [[unlikely]] {
      ++too_deep_slices;
      return;
    }
    line_of(index, track.first_free).is_open = true;
    while (track.first_free < track.lines.size() && track.lines[track.first_free].is_open) ++track.first_free;
  }

  void end(const model::Slice& slice, const model::End& end) override {
    also_.end(slice, end);
    const auto [index, depth] = open_[slice];
    if (depth == kMostDepth) return;
    Track& track = tracks_[index];
    track.lines[depth].is_open = false;
    track.first_free = std::min(track.first_free, depth);
    // The page's outline lists the keys, and is written before its lines.
    for (const model::Attribute& attribute : slice.attributes) types_.of(*attribute.key);
    lines_.slice(track.lines[depth].number,
                 {slice.begin, end.time, {slice.region.category, slice.region.id}, slice.attributes});
  }

  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& value) override {
    also_.metric(location, time, metric, value);
    if (metric.meaning == model::Metric::Meaning::kCpuTime) return;
    const auto* integer = std::get_if<int64_t>(&value);
    lines_.sample(line_of(tracks_.index_of({location.thread, types_.of(metric).index}), 0).number, time,
                  integer != nullptr ? metric.real(*integer) : std::get<double>(value));
  }

  void instant(model::Location location, uint64_t time, model::Region region,
               model::Attributes attributes) override {
    also_.instant(location, time, region, attributes);
    add_instant(location.thread, time, region, attributes);
  }

  void sample(model::Location location, uint64_t time, model::Region function,
              model::Attributes stack) override {
    also_.sample(location, time, function, stack);
    add_instant(location.thread, time, function, stack);
  }

  void state(const model::State& state) override {
    also_.state(state);
    if (state.state == model::kNotCreatedState) return;
    const uint32_t index = tracks_.index_of({state.location.thread, Types::kStates});
    const Track& track = tracks_[index];
    const auto is_free = [&](const Line& line) { return line.busy_until <= state.begin; };
    const auto depth =
        static_cast<uint32_t>(std::ranges::find_if(track.lines, is_free) - track.lines.begin());
    if (depth == kMostDepth) {
      ++too_deep_slices;
      return;
    }
    Line& line = line_of(index, depth);
    line.busy_until = std::max(state.begin, state.end);
    lines_.slice(line.number, {state.begin, line.busy_until, {nullptr, state.state}});
  }

  void arrow(const model::Arrow& message) override {
    also_.arrow(message);
    model::Arrow forwards = message;
    forwards.received = arrivals.time_of(message);
    lines_.arrow(forwards);
  }

  void annotate(const model::Slice& slice, model::Location location, uint64_t time) override {
    also_.annotate(slice, location, time);
  }
  void stray_end(model::Location location, uint64_t time, const model::Category& category) override {
    also_.stray_end(location, time, category);
  }
  void operation(const model::Operation& operation) override { also_.operation(operation); }

  model::Arrivals arrivals;
  uint64_t too_deep_slices = 0;

 private:
  struct Line {
    uint32_t number = 0;
    bool is_open = false;
    uint64_t busy_until = 0;  // with a state
  };

  struct Track {
    std::vector<Line> lines;
    // A slice takes the first free line. That is its depth where slices nest, and is safe where they do not.
    uint32_t first_free = 0;
  };

  struct OpenSlice {
    uint32_t track;
    uint32_t depth;
  };

  void add_instant(uint32_t thread, uint64_t time, model::Region region, model::Attributes attributes) {
    const uint32_t track = tracks_.index_of({thread, types_.of(*region.category).index});
    for (const model::Attribute& attribute : attributes) types_.of(*attribute.key);
    lines_.slice(line_of(track, 0).number, {time, time, {region.category, region.id}, attributes});
  }

  // The depth is at most one more than any so far.
  Line& line_of(uint32_t index, uint32_t depth) {
    Track& track = tracks_[index];
    if (depth == track.lines.size()) [[unlikely]] {
      if (line_count_ == kMostLines) {
        throw io::Error(
            fmt::format("cannot write {}: its timeline would have over {} lines; choose tasks or types with "
                        "`extrae filter`",
                        output_, kMostLines));
      }
      lines_.add_line(tracks_.key(index));
      track.lines.push_back({line_count_++});
    }
    return track.lines[depth];
  }

  Types& types_;
  LineSink& lines_;
  model::Sink& also_;
  const std::string& output_;
  uint32_t line_count_ = 0;
  model::BoundedMap<LinePlace, Track> tracks_{SIZE_MAX};
  model::PerSlice<OpenSlice> open_;
};

}  // namespace

model::Repairs route_to_lines(model::Trace& trace, Types& types, LineSink& lines, model::Sink& also,
                              const std::string& output, io::Findings& findings) {
  LineRouter router(types, lines, also, output);
  const model::Repairs repairs = trace.replay(router);
  repairs.report(output, findings);
  findings.warn_of(output + ": left out ", router.too_deep_slices, "slice",
                   fmt::format(" nested deeper than {} levels", kMostDepth));
  router.arrivals.report(output, findings);
  return repairs;
}

}  // namespace extrae::writers::html
