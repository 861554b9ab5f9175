#include "offline/read/paraver/paraver.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "offline/classic/decoder.h"
#include "offline/classic/keys.h"
#include "offline/classic/notes.h"
#include "offline/classic/reserved.h"
#include "offline/io/line_reader.h"
#include "offline/model/states.h"
#include "offline/read/paraver/label_files.h"
#include "offline/read/paraver/late_lines.h"
#include "offline/read/paraver/record_parser.h"
#include "offline/read/paraver/size_limits.h"
#include "offline/read/paraver/virtual_rows.h"

namespace extrae::readers {
namespace paraver {
namespace {

namespace fs = std::filesystem;

fs::path companion_of(fs::path prv_path, const char* extension) {
  if (prv_path.extension() == ".gz") prv_path.replace_extension();
  return prv_path.replace_extension(extension);
}

bool is_there(const fs::path& path, std::string_view what_is_lost, io::Findings& findings) {
  std::error_code ignored;
  if (fs::status(path, ignored).type() != fs::file_type::not_found) return true;
  findings.note(fmt::format("there is no {}, so {} have no names", path.string(), what_is_lost));
  return false;
}

uint64_t size_of(const fs::path& path) {
  std::error_code is_missing;
  const uint64_t size = fs::file_size(path, is_missing);
  return is_missing ? 0 : size;
}

// Collects the c: and i: lines of a .prv.
class Communicators {
 public:
  Communicators(const Numbering& numbering, const io::LineReader& lines, model::Topology& topology)
      : numbering_(numbering), lines_(lines), topology_(topology) {}

  // Returns why the line is left out, if it is.
  const Flaw* add(const Record& record) {
    if (numbering_.tasks_in(record.fields.front()) == 0) return &kUnknownThread;
    enforce(kCommunicatorLimit, topology_.communicators.size() + topology_.intercommunicators.size() + 1,
            lines_);
    const bool is_valid = record.kind == LineKind::kCommunicator ? add_communicator(record.fields)
                                                                 : add_intercommunicator(record.fields);
    return is_valid ? nullptr : &kMalformed;
  }

 private:
  // application:id:count, then the tasks
  bool add_communicator(std::span<const uint64_t> fields) {
    if (fields.size() < 3 || fields[2] != fields.size() - 3) return false;
    enforce(kMemberLimit, members_ += fields[2], lines_);
    model::Communicator group{
        .application = static_cast<uint32_t>(fields[0] - 1), .id = fields[1], .tasks = {}};
    for (const uint64_t task : fields.subspan(3)) {
      if (task > UINT32_MAX) return false;
      group.tasks.push_back(static_cast<uint32_t>(task - 1));
    }
    const auto is_absent = [count = numbering_.tasks_in(fields[0])](uint32_t task) { return task >= count; };
    if (std::ranges::any_of(group.tasks, is_absent)) {
      group.tasks_as_listed = group.tasks;
      std::erase_if(group.tasks, is_absent);
    }
    topology_.communicators.push_back(std::move(group));
    return true;
  }

  // application:id, then communicator:leader for each side
  bool add_intercommunicator(std::span<const uint64_t> fields) {
    if (fields.size() != 6) return false;
    const auto number = [fields](size_t field) { return static_cast<int64_t>(fields[field]); };
    topology_.intercommunicators.push_back({.application = static_cast<uint32_t>(fields[0] - 1),
                                            .id = fields[1],
                                            .communicators = {number(2), number(4)},
                                            .leaders = {number(3), number(5)}});
    return true;
  }

  const Numbering& numbering_;
  const io::LineReader& lines_;
  model::Topology& topology_;
  uint64_t members_ = 0;
};

class ParaverTrace final : public classic::Trace {
 public:
  ParaverTrace(const fs::path& path, const classic::Overrides& overrides, io::Progress& progress,
               io::Findings& findings)
      : path_(path), progress_(progress), lines_(path, kLongestRecordLine) {
    Flaws flaws;
    header_.origin = path;
    numbering_ = read_header_line(lines_, lines_.input().file().size() + size_of(companion_of(path, ".row")),
                                  header_, flaws);
    // These come before the long pass, so that a refusal is quick.
    Pcf labels;
    if (const fs::path pcf = companion_of(path, ".pcf"); is_there(pcf, "types and values", findings))
      labels = read_pcf(io::File::open(pcf), findings);
    types_.known = std::move(labels.types);
    types_.texts = std::move(labels.texts);
    has_keys_ = std::ranges::any_of(types_.known, [](const auto& entry) { return entry.second.is_key; });
    header_.states = std::move(labels.states);
    if (const fs::path row = companion_of(path, ".row"); is_there(row, "threads and nodes", findings))
      read_row(row, numbering_, header_.topology, findings);

    if (header_.states.empty()) header_.states = model::standard_states();

    survey(flaws);
    header_.complete_from = classic::noted_complete_from(types_.known);
    if (classic::complete_pcf_types(types_.known)) {
      classic::drop_default_names(header_.topology);
      classic::read_packed_row_names(header_.topology);
    }
    take_decimals_of_keys();
    types_.apply(overrides, header_);
    header_.is_workflow = types_.known.contains(format::kWorkflowTaskType);
    flaws.report(findings);
    if (!lines_.input().damage().empty())
      findings.damage(fmt::format("{}: {}", lines_.place(), lines_.input().damage()));
    if (record_count_ == 0)
      throw io::Error(path.string() + " has no state, event or message that can be used");
  }

  const model::Header& header() const override { return header_; }

  const classic::Types& types() const override { return types_; }

  void replay(classic::Sink& sink) override {
    progress_.begin_replay(lines_.input().file().size());
    reported_offset_ = 0;
    lines_.rewind();
    find_header_line(lines_);
    RecordParser parser(numbering_);
    RecordParser late_parser(numbering_);
    LateLines::Reader late(late_lines_);
    std::string late_line;
    uint64_t now = 0;
    // By count, since a file that is still being written has grown past what the header covers.
    for (uint64_t left = record_count_; left > 0;) {
      std::string_view line;
      if (!lines_.next(line)) throw_changed();
      const Record& record = parser.parse(line);
      report_progress();
      if (!record.is_timed()) continue;
      if (record.latest_time > header_.duration) throw_changed();
      --left;
      if (record.time < now) continue;
      now = record.time;
      while (take_late_line(now, late, late_line)) play(late_parser.parse(late_line), sink);
      play(record, sink);
    }
    while (take_late_line(UINT64_MAX, late, late_line)) play(late_parser.parse(late_line), sink);
  }

 private:
  void take_decimals_of_keys() {
    for (auto& [number, type] : types_.known) {
      if (type.is_real) decimals_of_keys_[number] = std::exchange(type.decimals, 0);
    }
    header_.has_reals = !decimals_of_keys_.empty();
    if (header_.has_reals) types_.known.erase(classic::kExactRealType);
  }

  std::span<const classic::Event> with_reals(std::span<const classic::Event> events) {
    converted_.clear();
    bool follows_real = false;
    for (classic::Event event : events) {
      if (std::exchange(follows_real, false) && event.type == classic::kExactRealType) {
        if (std::isfinite(classic::real_value(event.value))) converted_.back().value = event.value;
        continue;
      }
      if (const auto key = decimals_of_keys_.find(event.type); key != decimals_of_keys_.end()) {
        event.value = classic::real_of_fixed_point(event.value, key->second);
        follows_real = true;
      }
      converted_.push_back(event);
    }
    return converted_;
  }

  void play(const Record& record, classic::Sink& sink) {
    if (record.kind == LineKind::kEvents)
      sink.events(record.location, record.time,
                  decimals_of_keys_.empty() ? record.events : with_reals(record.events));
    if (record.kind == LineKind::kState) sink.state(record.state);
    if (record.kind == LineKind::kMessage) sink.arrow(record.message);
  }

  [[noreturn]] void throw_changed() const { throw io::Error(path_.string() + " changed while it was read"); }

  void report_progress() {
    if (const uint64_t offset = lines_.input().file_offset(); offset != reported_offset_)
      progress_.advance(offset - std::exchange(reported_offset_, offset));
  }

  void survey(Flaws& flaws) {
    progress_.begin("reading " + path_.filename().string(), lines_.input().file().size());
    RecordParser parser(numbering_);
    Communicators communicators(numbering_, lines_, header_.topology);
    const uint64_t announced_end = header_.duration;

    for (std::string_view line; lines_.next(line);) {
      const Record& record = parser.parse(line);
      const Flaw* flaw = record.flaw;
      if (record.is_timed()) {
        take_in(record, line, flaws);
        if (record.latest_time > announced_end) flaws.add(kPastTheEnd, lines_);
      } else if (record.kind != LineKind::kNothing) {
        flaw = communicators.add(record);
      }
      if (!lines_.line_had_ending()) {
        // A whole record that an editor left so looks just like one whose last number was cut.
        if (record.is_timed()) flaws.add(kNoEnding, lines_);
        if (flaw == &kMalformed) flaw = &kCutShort;
      }
      if (flaw != nullptr) flaws.add(*flaw, lines_);
      report_progress();
    }
    late_lines_.finish();
  }

  void take_in(const Record& record, std::string_view line, Flaws& flaws) {
    ++record_count_;
    header_.duration = std::max(header_.duration, record.latest_time);
    if (record.time < surveyed_time_) {
      flaws.add(kOutOfOrder, lines_);
      add_late_line(record.time, line, late_lines_);
    }
    surveyed_time_ = std::max(surveyed_time_, record.time);
    if (record.kind == LineKind::kMessage) ++header_.message_count;
    if (record.kind != LineKind::kEvents) return;
    for (const auto& [type, value] : record.events) {
      if (has_keys_ && (types_[type].is_key || type == classic::kExactRealType)) {
        if (type == classic::kSpanKey) header_.topology.threads[record.location.thread].holds_spans = true;
        continue;
      }
      if (classic::origin_of(type) != model::Origin::kTracer) {
        ++header_.event_count;
        continue;
      }
      types_.known.try_emplace(type);
      if (value <= 0 || value > INT32_MAX) continue;
      model::Task& task = header_.topology.tasks[header_.topology.threads[record.location.thread].task];
      if (type == format::kProcessIdType) task.pid = static_cast<uint32_t>(value);
      if (type == format::kParentProcessIdType) task.parent_pid = static_cast<uint32_t>(value);
    }
  }

  fs::path path_;
  io::Progress& progress_;
  uint64_t reported_offset_ = 0;
  io::LineReader lines_;
  model::Header header_;
  classic::Types types_;
  bool has_keys_ = false;
  std::map<uint32_t, uint32_t> decimals_of_keys_;  // by type, of those with real values
  std::vector<classic::Event> converted_;
  Numbering numbering_;
  LateLines late_lines_{size_t{16} << 20};
  uint64_t record_count_ = 0;
  uint64_t surveyed_time_ = 0;
};

class ParaverInput final : public model::Input {
 public:
  explicit ParaverInput(std::shared_ptr<classic::Trace> file) : file_(std::move(file)) {}

  model::Trace& trace(const model::View& view) override {
    if (view.rows != model::Rows::kEverything) return as_written_.emplace(file_);
    if (everything_ == nullptr) {
      std::vector<classic::VirtualRow> added;
      auto decoded = std::make_unique<classic::DecodedTrace>(with_virtual_rows(file_, added));
      auto packing = classic::plan_packing(*decoded, added);
      everything_ = classic::packed(std::move(decoded), std::move(packing));
    }
    return *everything_;
  }

 private:
  std::shared_ptr<classic::Trace> file_;
  std::optional<classic::DecodedTrace> as_written_;
  std::unique_ptr<model::Trace> everything_;
};

}  // namespace
}  // namespace paraver

std::unique_ptr<model::Input> read_paraver(const std::filesystem::path& prv_path,
                                           const classic::Overrides& overrides, io::Progress& progress,
                                           io::Findings& findings) {
  return std::make_unique<paraver::ParaverInput>(
      std::make_shared<paraver::ParaverTrace>(prv_path, overrides, progress, findings));
}

}  // namespace extrae::readers
