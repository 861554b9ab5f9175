#include "merge/merged_trace.h"

#include <algorithm>

#include "format/catalogue.h"
#include "merge/clock_alignment.h"
#include "merge/layout.h"
#include "merge/side_records.h"
#include "merge/stream_player.h"
#include "merge/survey.h"

namespace extrae::merge {

struct MergedTrace::Parts {
  Options options;
  reader::ChunkStore store;
  std::vector<Source> sources;
  Definitions definitions;
  std::unique_ptr<Survey> survey;
  std::unique_ptr<Layout> layout;
  model::Header header;
};

namespace {

struct Entrance {
  uint64_t time;
  const Source* source;
  const reader::StreamIndex* stream;
};

// The latest first.
std::vector<Entrance> order_of_entrance(const std::vector<Source>& sources) {
  std::vector<Entrance> entrances;
  for (const Source& source : sources) {
    for (const reader::StreamIndex& stream : source.index.threads) {
      if (!stream.chunks.empty())
        entrances.push_back({time_of(source, stream.first_ticks), &source, &stream});
    }
  }
  std::ranges::stable_sort(entrances, {}, &Entrance::time);
  std::ranges::reverse(entrances);
  return entrances;
}

// A stream has a player, and so a buffer, only between its first record and its last.
void play_all(Stage& stage, std::vector<Entrance> entrances) {
  struct Turn {
    uint64_t time;
    uint64_t order;
    std::unique_ptr<StreamPlayer> player;
  };
  const auto later = [](const Turn& left, const Turn& right) {
    return std::tie(left.time, left.order) > std::tie(right.time, right.order);
  };
  std::vector<Turn> turns;
  for (uint64_t entered = 0; !turns.empty() || !entrances.empty();) {
    const uint64_t next_entrance = entrances.empty() ? UINT64_MAX : entrances.back().time;
    if (turns.empty() || next_entrance <= turns.front().time) {
      auto player = std::make_unique<StreamPlayer>(stage, *entrances.back().source, *entrances.back().stream);
      entrances.pop_back();
      turns.push_back({player->time(), entered++, std::move(player)});
      std::ranges::push_heap(turns, later);
      continue;
    }
    std::ranges::pop_heap(turns, later);
    Turn& turn = turns.back();
    if (turn.player->play_until(
            std::min(next_entrance, turns.size() > 1 ? turns.front().time : UINT64_MAX))) {
      turn.time = turn.player->time();
      std::ranges::push_heap(turns, later);
    } else {
      turns.pop_back();
    }
  }
}

std::map<uint32_t, model::EventType> all_labels(Definitions& definitions, const Survey& survey,
                                                io::Findings& findings) {
  Labels& labels = definitions.labels;
  definitions.code_locations.add_labels(labels);
  for (const uint32_t type : survey.built_in_types) labels.add_built_in(type);
  for (const uint32_t type : {format::kApplicationType, format::kProcessIdType, format::kParentProcessIdType,
                              format::kForkDepthType}) {
    labels.add_built_in(type);
  }
  return std::move(labels).finish(findings);
}

}  // namespace

MergedTrace::MergedTrace(std::vector<reader::Run> applications, const Options& options,
                         io::Findings& findings)
    : parts_(std::make_unique<Parts>()) {
  auto& [kept_options, store, sources, definitions, surveyed, layout, header] = *parts_;
  kept_options = options;
  for (uint32_t application = 0; application < applications.size(); ++application) {
    for (reader::RawFile& file : applications[application]) {
      Source& source = sources.emplace_back();
      source.index = reader::index_file(std::move(file), store, findings);
      source.application = application;
    }
  }
  const std::vector<TaskPlan> tasks = assign_tasks(sources, findings);
  for (Source& source : sources) read_definitions(store, source, definitions);
  header.start_wall_ns = align_clocks(sources, options, findings);
  surveyed = std::make_unique<Survey>(survey(store, sources, tasks, definitions, options, findings));
  layout = std::make_unique<Layout>(*surveyed, tasks, sources, options, header.topology, findings);
  header.duration = std::ranges::max_element(sources, {}, &Source::end)->end;
  header.types = all_labels(definitions, *surveyed, findings);
  if (definitions.unknown_records > 0) {
    findings.warn("left out " + io::counted(definitions.unknown_records, "record") +
                  " of kinds that this release does not show; `extrae dump` prints them");
  }
}

MergedTrace::~MergedTrace() = default;

const model::Header& MergedTrace::header() const { return parts_->header; }
uint64_t MergedTrace::event_count() const { return parts_->survey->events; }
uint64_t MergedTrace::message_count() const { return parts_->survey->messages.size(); }

void MergedTrace::replay(model::Sink& sink) {
  constexpr size_t kBufferBudget = size_t{16} * 1024 * 1024;
  std::vector<Entrance> entrances = order_of_entrance(parts_->sources);
  SideRecords side_records(*parts_->survey, *parts_->layout, parts_->sources, parts_->header, sink);
  Stage stage{
      .store = parts_->store,
      .definitions = parts_->definitions,
      .layout = *parts_->layout,
      .side_records = side_records,
      .sink = sink,
      .task_view = parts_->options.task_view,
      .buffer_size = std::clamp<size_t>(kBufferBudget / (entrances.size() + 1), 1024, size_t{64} * 1024),
      .stacks = {},
      .instant = {}};
  play_all(stage, std::move(entrances));
  side_records.emit_before(UINT64_MAX);
}

}  // namespace extrae::merge
