#include "offline/read/raw/run_file/window.h"

#include <fmt/format.h>

#include <bit>
#include <random>

#include "offline/analyse/filter/filtered_trace.h"
#include "offline/analyse/tables/report.h"
#include "offline/read/raw/merged_trace.h"
#include "offline/read/raw/run_file/stored_runs.h"
#include "offline/write/paraver/paraver.h"
#include "shared/format/attributes.h"
#include "shared/format/code_addresses.h"
#include "support/synthetic_file.h"

using namespace extrae;  // NOLINT(google-build-using-namespace)
using format::Tag;
using test::packed;

namespace {

constexpr uint32_t kCounter = 1000;
constexpr uint32_t kPhase = 1001;
constexpr uint32_t kStacked = 1002;
constexpr uint32_t kReal = 1003;
constexpr uint32_t kCycles = 42000059;
constexpr uint32_t kWaitRegion = 20;
constexpr uint32_t kWorkRegion = 21;
constexpr uint32_t kKey = format::kFirstProgramKey;

// Mostly calls and values, which outlines leave out, and among them everything that they must not.
class RandomProcess {
 public:
  RandomProcess(uint32_t task, uint64_t seed) : file_(100 + task), random_(seed * 2 + task), task_(task) {
    file_.header().status.task = task;
    for (uint32_t region = 1; region < 9; ++region)
      file_.define_region(region, fmt::format("region {}", region));
    define(Tag::kRegion,
           packed(format::Region{kWaitRegion, 0, format::kMpiPointToPointType, 8, 5}) + "MPI_Wait");
    define(Tag::kRegion, packed(format::Region{kWorkRegion, 0, format::kSpanWorkType, 0, 1}));
    define(Tag::kKey, packed(kKey) + "id");
    define(Tag::kKey, packed(kKey + 1) + "user");
    for (const uint32_t type : {kPhase, kStacked}) {
      for (const uint64_t value : {1, 2, 3})
        define(Tag::kValueLabel,
               packed(format::ValueLabel{value, type, 0}) + fmt::format("{}.{}", type, value));
    }
    file_.record(0, 1000, Tag::kStackedType, kStacked);
  }

  void save(const std::filesystem::path& directory) {
    for (int turn = 0; turn < 200; ++turn) {
      stream_ = 1 + below(threads_.size());
      for (uint32_t left = below(300); left > 0; --left) add_common();
      for (uint32_t left = below(2) == 0 ? 0 : below(8); left > 0; --left)
        below(3) == 0 ? add_common() : add_rare();
      if (below(4) == 0) file_.end_chunk(stream_);
    }
    file_.save(directory);
  }

 private:
  struct Call {
    uint32_t number;  // of a region, or a stacked type
    uint32_t id;
  };
  struct Thread {
    std::vector<Call> calls;
    uint64_t cpu_ns = 0;
    bool is_resumed = false;
  };

  uint32_t below(size_t limit) { return static_cast<uint32_t>(random_() % limit); }
  uint64_t tick() { return now_ += below(8) == 0 ? 0 : below(300); }
  Thread& thread() { return threads_[stream_ - 1]; }
  void define(Tag tag, const std::string& rest) { file_.record(0, 1000, tag, 0, rest); }
  void add(Tag tag, uint32_t operand, const std::string& rest = "") {
    file_.record(stream_, tick(), tag, operand, rest);
  }
  void event(uint32_t type, uint64_t value) { file_.event(stream_, tick(), type, value); }

  void enter(uint32_t number) {
    if (number < kStacked) add(Tag::kEnter, number);
    if (number >= kStacked) event(number, 1 + below(3) + (number == kStacked ? 0 : now_ / 500'000));
    thread().calls.push_back({number, format::call_id(now_)});
  }

  void leave() {
    const auto [number, id] = thread().calls.back();
    thread().calls.pop_back();
    if (number >= kStacked) {
      event(number, 0);
      return;
    }
    below(2) == 0 ? add(Tag::kLeave, number) : add(Tag::kLeaveCall, number, packed(uint64_t{id}));
  }

  void add_attribute() {
    const std::vector<Call>& calls = thread().calls;
    if (calls.empty() || calls.back().number > 8) return;
    const Call& call = calls.back();
    switch (below(3)) {
      case 0: add(Tag::kSmallAttribute, format::small_attribute(kKey, below(4))); return;
      case 1:
        add(Tag::kTextAttribute, 0, packed(kKey + 1) + std::to_string(now_ / 400'000 + below(2)));
        return;
      default:
        add(Tag::kOfCall, 0,
            packed(format::OfCall{call.number, call.id}) +
                test::inner_record(Tag::kIntegerAttribute, kKey, packed(uint64_t{7})));
    }
  }

  void add_common() {
    constexpr auto kOthers = std::to_array({kStacked, format::kFunctionWithLineType, kWorkRegion});
    switch (below(24)) {
      case 0: event(below(2) == 0 ? kCounter : kCycles, below(100)); return;
      case 1: event(kPhase, below(4)); return;
      case 2:
      case 3: add_attribute(); return;
      case 4: add(Tag::kText, 0, packed(format::kMarkType) + std::to_string(now_ / 700'000)); return;
      default: break;
    }
    if (below(8) < thread().calls.size()) {
      leave();
      return;
    }
    enter(below(5) == 0 ? kOthers[below(kOthers.size())] : 1 + below(8));
  }

  void add_span_record() {
    const bool begins = spans_.empty() || below(2) == 0;
    add(Tag::kSelectTrack, 0, packed(format::span_track(1, begins ? ++last_span_ : spans_.front().number)));
    if (begins) {
      add(Tag::kTrackEnter, 1);
      spans_.push_back({last_span_, format::call_id(now_)});
    } else {
      add(Tag::kTrackLeave, 1, packed(uint64_t{spans_.front().id}));
      spans_.erase(spans_.begin());
    }
  }

  void add_rare() {
    Thread& own = thread();
    switch (below(16)) {
      case 0: add(Tag::kLeave, 1 + below(8)); return;
      case 1: add(Tag::kLeaveCall, 1 + below(8), packed(uint64_t{format::call_id(5)})); return;
      case 2: add(Tag::kEnter, 9); return;  // it has no definition, and is never left
      case 3: enter(kWaitRegion); return;
      case 4:
        file_.message(stream_, tick(), task_ == 0 ? Tag::kSend : Tag::kReceive, 1 - task_, 0, 8);
        return;
      case 5: add(Tag::kPushState, 3); return;
      case 6: add(Tag::kPopState, 0); return;
      case 7: add_span_record(); return;
      case 8: add(Tag::kIntegerAttribute, kKey, packed(uint64_t{below(4)})); return;
      case 9: add(Tag::kRealEvent, below(9) == 0 ? kCounter : kReal, packed(1.0 / below(9))); return;
      case 10: file_.event(stream_, now_ - below(900), kCounter, 1); return;
      case 11:
        add(Tag::kOfMark, 0, test::inner_record(Tag::kSmallAttribute, format::small_attribute(kKey, 1)));
        return;
      case 12:
        if (stream_ != threads_.size()) return;
        own.is_resumed = !own.is_resumed;
        own.is_resumed ? file_.resume(stream_, tick(), below(3)) : add(Tag::kSuspend, 0);
        return;
      default: add(Tag::kCpuClock, 1'000'000, packed(own.cpu_ns += below(20'000)));
    }
  }

  test::SyntheticFile file_;
  std::mt19937_64 random_;
  uint32_t task_;
  uint64_t now_ = 2000;
  uint32_t stream_ = 1;
  std::array<Thread, 3> threads_;
  std::vector<Call> spans_;
  uint32_t last_span_ = 0;
};

void print(const report::Table& table, std::string& text) {  // NOLINT(misc-no-recursion): parts have none
  for (const std::vector<report::Cell>& row : table.rows) {
    text += table.name;
    for (const report::Cell& cell : row) {
      std::visit(
          [&]<typename Value>(const Value& value) {
            if constexpr (!std::is_same_v<Value, std::monostate>) text += fmt::format(" {}", value);
          },
          cell);
    }
    text += "\n";
  }
  for (const std::string& note : table.notes) text += note + "\n";
  for (const report::Table& part : table.parts) print(part, text);
}

// All tables of the window, or what a filter leaves of it; then the findings.
std::string results_of(raw::IndexedRun run, const filter::Choice& choice, model::Rows rows,
                       const std::filesystem::path& output) {
  io::Findings findings;
  const uint64_t events_not_read = run.events_left_out;
  raw::MergedTrace merged(std::move(run), {}, io::unwatched(), findings);
  model::Trace& whole = merged.trace({rows});
  filter::FilteredTrace cut(whole, choice, findings, events_not_read);
  std::string text = cut.share_kept() + "\n";
  if (choice.is_for_totals) {
    const report::Stretch stretch{cut.window(), cut};
    std::vector<std::string> names = report::table_names();
    std::erase(names, "events");  // it is made from the whole file
    for (const report::Table& table : report::make_tables(whole, names, findings, {.stretch = &stretch}))
      print(table, text);
  } else {
    writers::write_paraver(cut, cut, io::alone(), output, findings);
    text +=
        test::read_file(output) + test::read_file(std::filesystem::path(output).replace_extension(".pcf"));
  }
  return text + test::texts_of(findings);
}

std::string first_difference(const std::string& left, const std::string& right) {
  if (left == right) return "";
  const size_t line = left.rfind('\n', std::ranges::mismatch(left, right).in1 - left.begin() - 1) + 1;
  return left.substr(line, 300) + "\nagainst\n" + right.substr(line, 300);
}

}  // namespace

TEST_CASE("a window of a run file gives the tables and the filtered trace of the raw files") {
  const char* const more = secure_getenv("TEST_WINDOW_SEEDS");
  for (uint64_t seed = 1; seed <= (more != nullptr ? std::stoul(more) : 12); ++seed) {
    const test::Sandbox box;
    const std::filesystem::path path = box.directory() / "run.extrae";
    for (const uint32_t task : {0, 1}) RandomProcess(task, seed).save(box.directory());
    raw::IndexedRun run = test::index_directory(box.directory());
    write_run_file(run, {}, path, io::unwatched(), test::kSmallBlocks);
    for (const bool is_for_totals : {true, false}) {
      const uint64_t from = (seed * 37 + (is_for_totals ? 0 : 50)) % 95;
      INFO("seed ", seed, ", from ", from, "%, for totals ", is_for_totals);
      filter::Choice choice{
          .times = filter::parse_times({fmt::format("{}%", from), fmt::format("{}%", from + 6), {}}),
          .is_for_totals = is_for_totals};
      if (!is_for_totals && seed % 3 == 0) choice.min_duration.emplace("2us", "");
      if (!is_for_totals && seed % 3 == 1) choice.excluded_regions = {"region 2"};
      const raw::BlockChoice needs = raw::blocks_for_window(
          path, {},
          [&](const model::Header& whole) { return window_of(choice.times, filter::extent_of(whole)); },
          io::unwatched());
      io::Findings findings;
      raw::IndexedRun window = raw::read_run_file(path, io::unwatched(), findings, needs);
      CHECK(test::texts_of(findings) == "");
      CHECK(window.events_left_out > 5000);
      const model::Rows rows = seed % 2 == 0 ? model::Rows::kThreads : model::View().rows;
      const std::filesystem::path output = box.directory() / "out.prv";
      CHECK(first_difference(results_of(std::move(window), choice, rows, output),
                             results_of(test::index_directory(box.directory()), choice, rows, output)) == "");
    }
  }
}
