#include "offline/read/raw/merged_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "offline/classic/decoder.h"
#include "offline/classic/keys.h"
#include "offline/classic/reserved.h"
#include "offline/io/dates.h"
#include "offline/model/states.h"
#include "offline/read/raw/clocks/causality.h"
#include "offline/read/raw/clocks/clock_alignment.h"
#include "offline/read/raw/cut/cut.h"
#include "offline/read/raw/definitions/bookkeeping.h"
#include "offline/read/raw/definitions/call_attributes.h"
#include "offline/read/raw/definitions/thread_routines.h"
#include "offline/read/raw/profile/merged_profile.h"
#include "offline/read/raw/replay/overlaps.h"
#include "offline/read/raw/replay/playback.h"
#include "offline/read/raw/replay/surveyed_records.h"
#include "offline/read/raw/replay/time_ranges.h"
#include "offline/read/raw/rows/layout.h"
#include "offline/read/raw/rows/thread_tasks.h"
#include "offline/read/raw/survey/survey.h"

namespace extrae::raw {

using model::Division;

struct MergedTrace::Parts {
  Options options;
  io::Progress& progress;
  io::Findings& findings;
  std::shared_ptr<IndexedRun> run;
  ChunkStore& store = run->store;
  std::vector<Source> sources{};
  std::vector<TaskPlan> tasks{};
  Definitions definitions{};
  model::View view{};
  std::unique_ptr<Survey> survey{};
  std::unique_ptr<Layout> layout{};
  TypeCopies type_copies{};
  std::unique_ptr<MergedProfile> profile{};
  model::Header header{};
  classic::Types types{};
  bool has_replayed = false;
  std::optional<std::shared_ptr<const classic::RowPacking>> packing{};  // once it is planned for the layout
  std::unique_ptr<model::Trace> decoded{};
};

namespace {

std::map<uint32_t, classic::EventType> all_labels(Definitions& definitions, const Survey& survey,
                                                  io::Findings& findings) {
  Labels& labels = definitions.labels;
  definitions.code_locations.add_labels(labels);
  definitions.code_locations.report(findings);
  labels.name_marks();
  for (const uint32_t type : definitions.real_types.types()) labels.type(type).is_real = true;
  for (const uint32_t type : definitions.stacked_types.types()) labels.mark_stacked(type);
  for (const uint32_t type : survey.built_in_types) labels.add_built_in(type);
  // Whether a region needs it shows only in the replay.
  if (!definitions.regions.empty() || survey.tracks.has_fibers())
    labels.add_built_in(classic::kUnmeasured.type);
  if (survey.has_virtual_threads) labels.add_built_in(switch_event().type);
  return std::move(labels).finish(findings);
}

// Whether fibers need theirs depends on the view.
void add_keys_of_tracks(const Survey& survey, const Layout& layout, classic::Types& types) {
  types.texts = survey.texts.labels;
  for (const uint32_t number : survey.tracks.types()) {
    const std::optional<classic::EventType> key = classic::own_key_type(number);
    if (!key) continue;
    if (classic::own_key_meaning(number) == model::Key::Meaning::kFiber && !layout.packs_fibers()) {
      types.known.erase(number);
    } else {
      types.known.try_emplace(number, *key);
    }
  }
}

// Makes room before the run for the earliest time that a caller gave. False if there is no need.
bool shift_origin(const Survey& survey, std::vector<Source>& sources, model::Header& header) {
  const int64_t shift = -survey.tracks.earliest();
  for (Source& source : sources) {
    source.offset_ns += shift;
    source.start += shift;
  }
  header.start_wall_ns -= std::min<uint64_t>(header.start_wall_ns, shift);
  return shift > 0;
}

uint64_t complete_from(const std::vector<Source>& sources) {
  constexpr uint64_t kSameStart = 1'000'000;
  uint64_t latest = 0;
  for (const Source& source : sources) {
    if (starts_late(source.index)) latest = std::max(latest, source.start);
  }
  return latest > kSameStart ? latest : 0;
}

void note_stretch(const model::Header& header, io::Findings& findings) {
  std::string text =
      fmt::format("this is a stretch of the run: {:.3f} s from {}",
                  static_cast<double>(header.duration) / 1e9, io::local_date_text(header.start_wall_ns));
  if (header.complete_from > 0) {
    text += fmt::format(", of which some processes have kept only the end; all are complete from {:.3f} s on",
                        std::ceil(static_cast<double>(header.complete_from) / 1e6) / 1e3);
  }
  findings.note(text);
}

IndexedRun after_cut(IndexedRun run) {
  cut(run);
  return run;
}

bool is_profile(const Source& source) { return source.index.file.is_profile; }

[[noreturn]] void refuse_timeline(const std::vector<Source>& sources) {
  throw io::Error(describe_process(std::ranges::find_if(sources, is_profile)->index.file) +
                  " ran with EXTRAE_MODE=profile, which keeps totals and no timeline; read them with `extrae "
                  "report`, or `extrae merge -o NAME.html`");
}

// Passes on what belongs to one member's share of a replay.
class ShareFilter final : public classic::Sink {
 public:
  ShareFilter(classic::Sink& sink, std::function<bool(uint32_t thread)> has_thread)
      : sink_(sink), has_thread_(std::move(has_thread)) {}

  // Until this is called, every record is dropped.
  void open() { is_open_ = true; }

  void events(model::Location location, uint64_t time, std::span<const classic::Event> events) override {
    if (is_open_ && has_thread_(location.thread)) sink_.events(location, time, events);
  }
  void state(const model::State& state) override {
    if (is_open_) sink_.state(state);
  }
  void arrow(const model::Arrow& arrow) override {
    if (is_open_) sink_.arrow(arrow);
  }
  void operation(const model::Operation& operation, classic::Event call) override {
    if (is_open_) sink_.operation(operation, call);
  }

 private:
  classic::Sink& sink_;
  std::function<bool(uint32_t)> has_thread_;
  bool is_open_ = false;
};

// Each member has counted only what its own streams needed.
void add_up(ReplayState& replay, io::Team& team) {
  RegionRepairs& repairs = replay.repairs;
  team.add_up({&repairs.stray_leaves, &repairs.closed_by_outer, &repairs.closed_at_the_end,
               &repairs.closed_at_gaps, &replay.rounded_integers});
  std::vector<classic::Event> own;
  own.reserve(repairs.overlapping.size());
  for (const auto& [type, value] : repairs.overlapping) own.push_back({type, value});
  for (const auto& [type, value] : team.gather(own)) repairs.overlapping.emplace(type, value);
}

void report(const ReplayState& replay, const classic::Types& types, io::Findings& findings) {
  std::set<std::string> names;
  std::set<std::string> span_names;
  for (const auto& [type, value] : replay.repairs.overlapping) {
    const auto label = types[type].values.find(value);
    (is_work_type(type) ? span_names : names)
        .insert(label != types[type].values.end() ? label->second : types.name_of(type));
  }
  report_overlaps(names, findings);
  report_overlapping_work(span_names, findings);
  report_repairs(replay.repairs, findings);
  findings.warn_of("rounded ", replay.rounded_integers + replay.rounded_on_tracks, "integer",
                   " beyond 2^53 in types that also have real values");
}

}  // namespace

MergedTrace::MergedTrace(const std::vector<Run>& applications, const Options& options, io::Progress& progress,
                         io::Findings& findings)
    : MergedTrace(after_cut(index_run(applications, progress, findings)), options, progress, findings) {}

MergedTrace::MergedTrace(IndexedRun run, const Options& options, io::Progress& progress,
                         io::Findings& findings)
    : MergedTrace(std::make_shared<IndexedRun>(std::move(run.store)), std::move(run.applications), options,
                  progress, findings) {}

MergedTrace::MergedTrace(std::shared_ptr<IndexedRun> run, std::vector<std::vector<FileIndex>> applications,
                         const Options& options, io::Progress& progress, io::Findings& findings)
    : parts_(std::make_unique<Parts>(options, progress, findings, std::move(run))) {
  Parts& parts = *parts_;
  for (uint32_t application = 0; application < applications.size(); ++application) {
    for (FileIndex& index : applications[application]) {
      Source& source = parts.sources.emplace_back();
      source.index = std::move(index);
      source.application = application;
    }
  }
  const auto profiled = static_cast<size_t>(std::ranges::count_if(parts.sources, is_profile));
  const size_t traced = parts.sources.size() - profiled;  // before a file becomes several tasks
  if (profiled > 0 && !options.takes_profiles) refuse_timeline(parts.sources);
  parts.definitions.code_locations.configure(options);
  split_thread_tasks(parts.store, parts.sources);
  parts.tasks = assign_tasks(parts.sources, findings);
  for (Source& source : parts.sources) {
    source.number = static_cast<uint32_t>(&source - parts.sources.data());
    read_definitions(parts.store, source, parts.definitions);
    if (profiled == 0) name_threads_by_routine(parts.store, parts.definitions.code_locations, source);
    if (source.size_limit_ticks) {
      findings.warn(describe_process(source.index.file) + " stopped recording at its file-size limit");
    }
  }
  parts.header.start_wall_ns = align_clocks(parts.sources, parts.tasks, options, findings);
  parts.header.mpi = parts.definitions.communicators.finish(parts.tasks, findings);
  parts.header.states = model::standard_states();
  if (profiled == 0) return;
  findings.note_of(
      "added up the events of ", traced, "raw file",
      " too, since the rest of the run is a profile; for a timeline, name only the traced .mpit files");
  parts.profile = std::make_unique<MergedProfile>(parts.store, parts.sources, parts.definitions);
  parts.header.is_profile = true;
  const Survey& survey = parts.profile->take_survey(parts.tasks, options, parts.header, findings);
  parts.types.known = all_labels(parts.definitions, survey, findings);
  parts.types.apply(options.overrides, parts.header);
}

MergedTrace::~MergedTrace() = default;

model::Trace& MergedTrace::trace(const model::View& view) {
  set_view(view);
  Parts& parts = *parts_;
  auto decoded =
      std::make_unique<classic::DecodedTrace>(std::shared_ptr<classic::Trace>(std::shared_ptr<void>(), this));
  if (!parts.packing && parts.layout != nullptr)
    parts.packing = classic::plan_packing(*decoded, parts.layout->virtual_rows());
  parts.decoded = classic::packed(std::move(decoded), parts.packing.value_or(nullptr));
  return *parts.decoded;
}

std::unique_ptr<model::Trace> MergedTrace::share(Division division, io::Team& team) {
  struct Share final : classic::Trace {
    Share(MergedTrace& trace, Division how, io::Team& members) : whole(trace), division(how), team(members) {}
    const model::Header& header() const override { return whole.header(); }
    const classic::Types& types() const override { return whole.types(); }
    void replay(classic::Sink& sink) override { whole.replay_share(sink, division, team); }

    MergedTrace& whole;
    Division division;
    io::Team& team;
  };
  return classic::packed(
      std::make_unique<classic::DecodedTrace>(std::make_shared<Share>(*this, division, team)),
      parts_->packing.value_or(nullptr));
}

void MergedTrace::set_view(const model::View& view) {
  Parts& parts = *parts_;
  if (parts.profile != nullptr) return;
  const bool is_first = parts.types.known.empty();
  // Most traces look the same in every view.
  const auto fits_as_it_is = [&] {
    return (view.rows == parts.view.rows || !parts.survey->has_virtual_threads) &&
           !parts.layout->shares_rows() && parts.header.topology.threads.size() <= view.max_rows &&
           parts.layout->track_row_count() <= view.max_track_rows;
  };
  if (parts.layout != nullptr && (view == parts.view || fits_as_it_is())) return;

  parts.view = view;
  parts.layout = nullptr;
  parts.packing.reset();
  parts.header.topology = {};
  const auto take_survey = [&parts](io::Findings& findings) {
    parts.survey = nullptr;
    parts.survey = std::make_unique<Survey>(survey(parts.store, parts.sources, parts.tasks, parts.definitions,
                                                   parts.view.rows, parts.options, parts.progress, findings));
  };
  io::Findings repeated;
  take_survey(is_first ? parts.findings : repeated);
  if (is_first && shift_hosts(*parts.survey, parts.tasks, parts.sources, parts.findings))
    take_survey(repeated);
  if (is_first && shift_origin(*parts.survey, parts.sources, parts.header)) take_survey(repeated);
  if (auto& collectives = parts.survey->cut_collectives) collectives->finish(parts.sources, parts.header.mpi);
  parts.layout = std::make_unique<Layout>(*parts.survey, parts.store, parts.tasks, parts.sources, view,
                                          parts.options, parts.header.topology, parts.findings);
  parts.definitions.communicators.list_for_paraver(parts.header.topology);
  if (is_first) {
    parts.types.known = all_labels(parts.definitions, *parts.survey, parts.findings);
    parts.types.apply(parts.options.overrides, parts.header);
  }
  add_keys_of_tracks(*parts.survey, *parts.layout, parts.types);
  parts.type_copies.assign(parts.layout->track_positions(), parts.survey->tracks.types(), parts.types);
  if (!is_first) return;
  report_early_arrivals(*parts.survey, parts.findings);
  parts.header.duration =
      std::max<uint64_t>(std::ranges::max(parts.survey->ends_of_tasks), parts.survey->tracks.latest());
  parts.header.has_reals =
      std::ranges::any_of(parts.types.known, [](const auto& entry) { return entry.second.is_real; });
  parts.header.event_count = parts.survey->events;
  parts.header.message_count = parts.survey->messages.size();
  parts.header.complete_from = complete_from(parts.sources);
  if (has_cut(parts.sources)) note_stretch(parts.header, parts.findings);
  parts.findings.warn_of("left out ", parts.definitions.unknown_records + parts.survey->unknown_records,
                         "record", " of kinds that this release does not show; `extrae dump` prints them");
}

const model::Header& MergedTrace::header() const { return parts_->header; }

const classic::Types& MergedTrace::types() const { return parts_->types; }

void MergedTrace::read_totals(classic::Definitions& definitions, model::Totals& totals,
                              io::Findings& findings) {
  parts_->profile->read_totals(parts_->header, definitions, totals, findings);
}

std::optional<uint64_t> MergedTrace::start_of(uint32_t task) const {
  const TaskPlan& plan = parts_->tasks[task];
  if (plan.sources.empty()) return std::nullopt;
  return parts_->sources[plan.sources.front()].start;
}

const std::vector<Source>& MergedTrace::sources() const { return parts_->sources; }

void MergedTrace::replay(classic::Sink& sink) { replay_share(sink, Division::kByTask, io::alone()); }

void MergedTrace::replay_share(classic::Sink& sink, Division division, io::Team& team) {
  if (parts_->profile != nullptr) refuse_timeline(parts_->sources);
  constexpr size_t kBufferBudget = size_t{16} * 1024 * 1024;
  std::vector<StreamStart> starts = stream_starts(parts_->sources);
  TimeRange range;
  if (division == Division::kByTime) {
    range = time_range(parts_->store, parts_->sources, team.size() - 1 - team.rank(), team.size());
  } else {
    std::erase_if(starts,
                  [&](const StreamStart& start) { return start.source->task % team.size() != team.rank(); });
  }
  ShareFilter filter(sink, [&](uint32_t thread) {
    return division == Division::kByTime ||
           header().topology.threads[thread].task % team.size() == team.rank();
  });
  const bool needs_filter = range.first > 0 || (division == Division::kByTask && team.size() > 1);
  classic::Sink& filtered = needs_filter ? filter : sink;
  std::optional<CallAttributes> attributes;
  if (std::ranges::any_of(types().known, [](const auto& entry) { return entry.second.is_key; }))
    attributes.emplace(types(), header().topology, filtered);
  classic::Sink& with_attributes = attributes ? *attributes : filtered;
  std::optional<StretchEdges> edges;
  if (has_cut(parts_->sources)) edges.emplace(parts_->sources, types(), header().topology, with_attributes);
  classic::Sink& output = edges ? *edges : with_attributes;
  if (range.first == 0) filter.open();
  parts_->progress.begin_replay(bytes_of_streams(parts_->sources));
  ReplayState state{.virtual_regions = {},
                    .repairs = team.leads() ? parts_->survey->tracks.repairs() : RegionRepairs(),
                    .edges = edges ? &*edges : nullptr};
  SurveyedRecords surveyed_records({*parts_->survey, *parts_->layout, parts_->type_copies,
                                    parts_->definitions, parts_->sources, parts_->header, parts_->view.rows},
                                   state, output);
  ReplayContext context{
      .store = parts_->store,
      .definitions = parts_->definitions,
      .layout = *parts_->layout,
      .texts = parts_->survey->texts,
      .has_attributes = attributes.has_value(),
      .surveyed_records = surveyed_records,
      .sink = output,
      .progress = parts_->progress,
      .view = parts_->view.rows,
      .buffer_size = std::clamp<size_t>(kBufferBudget / (starts.size() + 1), 1024, size_t{64} * 1024),
      .state = state,
      .stacks = {},
      .pending_events = {}};
  Playback playback(context, std::move(starts));
  if (range.first > 0) playback.skip_until(range.first - 1);
  filter.open();
  playback.play_until(range.last);
  surveyed_records.emit_before(range.last);
  if (division == Division::kByTask) add_up(state, team);
  if (std::ranges::any_of(parts_->sources, ends_early, &Source::index)) state.repairs.closed_at_the_end = 0;
  if (!std::exchange(parts_->has_replayed, true)) report(state, parts_->types, parts_->findings);
}

}  // namespace extrae::raw
