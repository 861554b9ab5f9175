#include "tools/extrae-cmd/script_recording.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <stdexcept>

#include "host/runtime/data_file.h"
#include "host/runtime/lineage.h"
#include "host/runtime/output_claim.h"
#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"
#include "shared/platform/clock.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/environment.h"
#include "shared/platform/file_system.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/process_facts.h"
#include "tools/extrae-cmd/write_outputs.h"

namespace extrae::shell {
namespace {

namespace fs = std::filesystem;
using config::Setting;

// Numbers have a fixed width, so that each can be rewritten in place.
constexpr size_t kDigits = 19;
constexpr size_t kFieldSize = kDigits + 1;
constexpr size_t kStateSize = 5 * kFieldSize;

io::File open_locked(const std::string& path, int flags = 0) {
  return io::File::open_locked(path, O_NOFOLLOW | flags, true);
}

std::string field(uint64_t number, char ending) {
  return std::string(platform::decimal(number, kDigits)) + ending;
}

// 0 for a field that was never written.
uint64_t number_at(std::string_view fields, size_t index) {
  return config::number_in(fields.substr(index * kFieldSize, kDigits));
}

std::string read_text(const io::File& file, uint64_t offset, size_t size) {
  std::string text(size, '\0');
  file.read_some(offset, std::as_writable_bytes(std::span(text)));
  return text;
}

void write_text(const io::File& file, uint64_t offset, std::string_view text) {
  file.write(offset, std::as_bytes(std::span(text)));
}

// Not through Settings, which would read the XML at every call.
std::string variable(Setting setting) {
  return std::string(platform::variable(config::info(setting).variable));
}

std::string host_name() {
  std::array<char, 72> name{};
  gethostname(name.data(), name.size() - 1);
  return std::string(platform::after_last(name.data(), '/'));
}

std::string state_path() {
  std::string prefix = variable(Setting::kCommandPrefix);
  std::error_code ignored;
  if (fs::is_directory(prefix, ignored) && !prefix.ends_with('/')) prefix += '/';
  // There it is found from any working directory, and goes when the run's raw files go.
  if (prefix.empty() && !variable(Setting::kRunDirectory).empty())
    prefix = variable(Setting::kRunDirectory) + "/";
  return prefix + "extrae-cmd." + host_name();
}

std::string state_path_for_init() {
  const fs::path path = state_path();
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  return path;
}

std::string existing_state_path() {
  std::string path = state_path();
  if (access(path.c_str(), F_OK) == 0) return path;
  throw std::runtime_error(
      "no recording is open (" + path +
      " is missing); run init first, in this directory or with the same EXTRAE_CMD_PREFIX");
}

// Two scripts in one directory would otherwise mix their events unnoticed.
void warn_if_in_use(const std::string& raw_path) {
  if (access(raw_path.c_str(), R_OK | W_OK) != 0) return;
  format::FileHeader header{};
  open_locked(raw_path).read_some(0, io::writable_bytes_of(header));
  const auto script = static_cast<pid_t>(header.pid);
  if (script <= 0 || script == getppid() || kill(script, 0) != 0) return;
  platform::warn({"process ", platform::decimal(header.pid),
                  " has not run fini, and its events now go to this task; give each script its own "
                  "EXTRAE_CMD_PREFIX"});
}

}  // namespace

Wrapped::Wrapped(const Record& outer, const Record& inner) : tag_(outer.tag), text_(inner.text) {
  const bool has_payload = static_cast<unsigned>(inner.tag) >= format::kFirstPayloadTag;
  const uint64_t head =
      format::head_word(inner.tag, 0, has_payload ? inner.fields.size() + inner.text.size() : inner.operand);
  for (const std::span<const std::byte> part : {outer.fields, format::bytes_of(head), inner.fields}) {
    fields_.insert(fields_.end(), part.begin(), part.end());
  }
}

ScriptRecording::ScriptRecording(const config::Settings& settings, uint32_t task, uint32_t rows)
    : state_file_(open_locked(state_path_for_init(), O_CREAT)) {
  warn_if_in_use(load_state());
  // If what follows fails, later events must not go to the earlier recording.
  if (!state_file_.truncate(0)) throw std::runtime_error("cannot empty " + state_file_.name().native());
  fs::remove(open_calls_path());
  create_raw_file(settings, task);
  state_ = {.path_size = raw_file_->name().native().size()};
  write_text(state_file_, kStateSize, raw_file_->name().native() + "\n");
  for (uint32_t row = 0; row < rows; ++row)
    append(format::kFirstThreadStream + row, nullptr, header_.start.ticks);
}

ScriptRecording::ScriptRecording() : state_file_(open_locked(existing_state_path())) {
  const std::string path = load_state();
  if (path.empty()) throw std::runtime_error(state_file_.name().native() + " names no recording; run init");
  raw_file_ = std::make_unique<io::File>(open_locked(path));
  raw_file_->read_some(0, io::writable_bytes_of(header_));
  const uint64_t size = raw_file_->size();
  if (header_.checksum != format::file_header_checksum(format::bytes_of(header_)) || size < state_.size) {
    throw std::runtime_error(path + " is damaged; run init");
  }
  format::FileHeader here{};
  runtime::Lineage lineage;
  lineage.discover();
  lineage.describe(here);
  if (here.clock_domain != header_.clock_domain) {
    throw std::runtime_error(path + " was started before a reboot, or with another clock; run init");
  }
  if (size > state_.size) raw_file_->truncate(state_.size);  // a writer was killed
}

// The clock is read under the lock, so that times rise with the sequence.
void ScriptRecording::define(const Record& record) {
  append(format::kDefinitionStream, &record, platform::monotonic_ns());
}

uint64_t ScriptRecording::add(uint32_t row, const Record& record) {
  last_time_ = 0;
  add_beside(row, record);
  return last_time_;
}

void ScriptRecording::add_beside(uint32_t row, const Record& record) {
  if (last_time_ == 0) last_time_ = platform::monotonic_ns();
  append(format::kFirstThreadStream + row, &record, last_time_);
}

OpenCalls& ScriptRecording::open_calls() {
  return open_calls_ ? *open_calls_ : open_calls_.emplace(OpenCalls::load(open_calls_path()));
}

std::string ScriptRecording::finish() {
  end_at(platform::monotonic_ns());
  fs::remove(open_calls_path());
  fs::remove(state_file_.name());
  return path();
}

std::string ScriptRecording::load_state() {
  const std::string fields = read_text(state_file_, 0, kStateSize);
  state_ = {number_at(fields, 0), number_at(fields, 1), number_at(fields, 2), number_at(fields, 3),
            number_at(fields, 4)};
  const bool is_usable = state_.size >= sizeof header_ && state_.path_size < sizeof(platform::Path) &&
                         state_.last_stream <= kMostRows;
  return is_usable ? read_text(state_file_, kStateSize, state_.path_size) : "";
}

void ScriptRecording::store_state() {
  write_text(state_file_, 0,
             field(state_.size, ' ') + field(state_.chunks, ' ') + field(state_.last_stream, ' ') +
                 field(state_.its_next_sequence, ' ') + field(state_.path_size, '\n'));
}

uint64_t ScriptRecording::next_sequence(uint32_t stream) {
  if (stream == state_.last_stream) return state_.its_next_sequence;
  const uint64_t table = kStateSize + state_.path_size + 1;
  write_text(state_file_, table + state_.last_stream * kFieldSize, field(state_.its_next_sequence, '\n'));
  return number_at(read_text(state_file_, table + stream * kFieldSize, kFieldSize), 0);
}

void ScriptRecording::create_raw_file(const config::Settings& settings, uint32_t task) {
  for (const config::Setting bound : {config::Setting::kMaxSize, config::Setting::kMaxAge}) {
    if (settings.number(bound) != 0)
      platform::warn({"ignoring ", settings.source_of(bound), ": all records of a script are kept"});
  }
  runtime::Lineage lineage;
  lineage.discover();
  lineage.describe(header_);
  header_.magic = format::kDataMagic;
  header_.version = format::kVersion;
  header_.size = sizeof header_;
  header_.file_id = platform::random_number();
  // Not the shell's key, or all that one terminal ever starts would be one run.
  header_.process_key = header_.family_key = header_.file_id;
  header_.pid = static_cast<uint32_t>(getppid());
  const uint64_t now = platform::monotonic_ns();
  header_.start = {now, now, platform::wall_ns()};
  header_.status = {task, 0, 0, 0, 0, now, header_.start.wall_ns, 0};

  const platform::HostGuard guard;
  const std::unique_ptr<runtime::RunPlan> plan = plan_run(settings, header_);
  plan->make_raw_directory();
  plan->describe(settings, header_);
  if (!plan->outputs().empty()) {
    header_.overlap_id = runtime::OutputClaim().take(plan->lock_path(), header_.start.wall_ns);
    runtime::OutputClaim::name_script(plan->lock_path(), header_.pid);
    if (settings.is_on(Setting::kOverwrite)) plan->set_aside(plan->outputs());
  }
  header_.status.checksum = format::status_checksum(header_.status);
  header_.checksum = format::file_header_checksum(format::bytes_of(header_));

  const std::string prefix(settings.text(Setting::kProgramName));
  const std::string path = std::string(plan->raw_directory()) + "/" + prefix + "@" + host_name() + "." +
                           platform::decimal(header_.pid, 10).c_str() +
                           platform::decimal(header_.file_id % 1'000'000'000'000, 12).c_str() +
                           std::string(format::kDataExtension);
  const std::string unfinished = path + std::string(format::kUnfinishedSuffix);
  open_locked(unfinished, O_CREAT | O_EXCL).write(0, format::bytes_of(header_));
  fs::rename(unfinished, path);
  raw_file_ = std::make_unique<io::File>(open_locked(path));

  platform::Path list;
  list.assign({plan->result_directory(), "/", prefix, format::kListExtension});
  if (const int error = runtime::add_to_list(list, path)) {
    platform::warn_of_error("cannot add this script to", list, error,
                            "merge its directory instead of the list");
  }
}

void ScriptRecording::append(uint32_t stream, const Record* record, uint64_t time) {
  const uint64_t sequence = next_sequence(stream);
  if (sequence >= UINT32_MAX) throw std::runtime_error("a row has room for no more records; run init");
  format::ChunkHeader first{};
  first.version = format::kVersion;
  first.slot_kib = format::kSmallSlotSize / 1024;
  first.stream = stream;
  first.sequence = static_cast<uint32_t>(sequence);
  first.os_thread = header_.pid;
  first.base_ticks = time;
  if (stream != format::kDefinitionStream) first.context.row = stream - format::kFirstThreadStream;

  std::array<format::ChunkHeader, format::kSmallSlotSize / sizeof first> slot{};
  format::ChunkBuilder builder;
  builder.start(slot.data(), first);
  if (record != nullptr) builder.add(time, record->tag, record->operand, record->fields, record->text);
  slot[0].checksum = format::chunk_checksum(slot[0], format::published_records(slot[0]));
  const auto chunk = std::as_bytes(std::span(slot)).first(sizeof first + slot[0].length);
  try {
    raw_file_->write(state_.size, chunk);
    state_ = {state_.size + chunk.size(), state_.chunks + 1, stream, sequence + 1, state_.path_size};
    store_state();
  } catch (const std::exception&) {
    load_state();
    raw_file_->truncate(state_.size);
    ++header_.status.lost;
    end_at(time);
    throw;
  }
  end_at(time);
}

void ScriptRecording::end_at(uint64_t ticks) {
  format::FileStatus& status = header_.status;
  status.chunks = state_.chunks;
  status.end_ticks = std::max(status.end_ticks, ticks);
  status.end_wall_ns = platform::wall_ns();
  status.checksum = format::status_checksum(status);
  raw_file_->write(offsetof(format::FileHeader, status), format::bytes_of(status));
}

}  // namespace extrae::shell
