// The inputs that become a trace.
#include <cstdlib>

#include "fuzz/consumers.h"
#include "fuzz/raw_input.h"
#include "fuzz/run_file_input.h"
#include "fuzz/targets.h"
#include "offline/io/text.h"
#include "offline/open/inputs.h"
#include "offline/read/chrome/chrome.h"
#include "offline/read/nextflow/joined_trace.h"
#include "offline/read/nextflow/nextflow.h"
#include "offline/read/paraver/paraver.h"
#include "offline/read/raw/files/cursor.h"
#include "offline/read/raw/files/file_list.h"
#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/files/record_text.h"
#include "offline/read/raw/follow/follower.h"
#include "shared/format/checksum.h"

namespace fuzz {
namespace {

using namespace extrae;  // NOLINT(google-build-using-namespace)

// Each output costs many times what the reading does, so an input goes to one, and its mutants to others.
int choice_for(std::string_view input) {
  return secure_getenv("FUZZ_EVERY_OUTPUT") != nullptr ? -1 : static_cast<int>(format::hash(input) % 6000);
}

void dump(const raw::RawFile& file) {
  raw::ChunkStore store;
  io::Findings findings;
  raw::FileIndex index = raw::index_file(file, store, findings);
  index.threads.push_back(index.definitions);
  for (const raw::StreamIndex& stream : index.threads) {
    for (raw::Cursor cursor(store, stream); cursor.next();) {
      const std::string text = raw::record_text(cursor.record());
      require(text == io::as_utf8(text) && text.find_first_of("\n\r\x1b") == std::string::npos,
              "a dumped record is one line of UTF-8");
    }
  }
}

struct AnyCalls : raw::CallListener {
  bool follows(const raw::RawFile& /*file*/) override { return true; }
  std::optional<uint32_t> number_of(std::string_view name) override { return name.size(); }
  void finished(const raw::RawFile& /*file*/, const raw::FollowedCall& call) override {
    require(call.self_ns <= call.duration_ns, "a call's own time is a part of it");
  }
  void lost(const raw::RawFile& /*file*/, raw::Loss /*loss*/) override {}
  void ended(const raw::RawFile& /*file*/, std::span<const raw::FollowedCall> /*open*/) override {}
};

// In small blocks, so that there are outlines.
void store_and_read(const std::vector<raw::Run>& applications) {
  io::Findings findings;
  raw::IndexedRun run = raw::index_run(applications, io::unwatched(), findings);
  raw::write_run_file(run, {}, "out.extrae", io::unwatched(), 4096);
  io::Findings of_file;
  raw::read_run_file("out.extrae", io::unwatched(), of_file);
  require(of_file.all().empty(), "a run file of ours reads back whole");
}

}  // namespace

void raw(std::string_view input) {
  save_raw_files(input);
  AnyCalls calls;
  raw::Follower(".", calls, {UINT32_MAX, UINT32_MAX}).poll();
  io::Findings findings;
  const std::vector<raw::Run> applications = raw::find_applications({"."}, findings);
  raw::MergedTrace opened(applications, {.takes_profiles = true}, io::unwatched(), findings);
  const int choice = choice_for(input);
  for (int view = 0; view < 3; ++view) {
    if (choice >= 0 && choice / 6 % 3 != view) continue;
    consume(opened.trace({static_cast<model::Rows>(view), 65535}), choice);
  }
  if (choice < 0 || choice / 18 % 8 == 0) dump(applications.front().front());
  if (choice < 0 || choice / 18 % 8 == 1) store_and_read(applications);
}

void run_file(std::string_view input) {
  save("in.extrae", run_file_of(input));
  const int choice = choice_for(input);
  raw::WindowRequest last_half{
      [](const model::Header& whole) { return model::Window{whole.duration / 2, whole.duration}; }};
  io::Findings findings;
  const readers::Options options{.window = choice / 6 % 2 == 1 ? &last_half : nullptr};
  consume(readers::open_input({"in.extrae"}, options, io::unwatched(), findings)->trace({}), choice);
}

void list(std::string_view input) {
  save("TRACE.mpits", input);
  io::Findings findings;
  raw::read_list("TRACE.mpits", findings);
  raw::strike_from_list("TRACE.mpits", {"a.mpit"});
  raw::find_applications({"TRACE.mpits"}, findings);
}

// The .prv, the .pcf and the .row.
void paraver(std::string_view input) {
  const int choice = choice_for(input);
  for (const char* name : {"in.prv", "in.pcf", "in.row"}) {
    if (!input.empty()) save(name, take_file(input));
  }
  io::Findings findings;
  consume(readers::read_paraver("in.prv", {}, io::unwatched(), findings)->trace({}), choice);
}

void nextflow(std::string_view input) {
  save("trace.txt", input);
  if (!readers::is_nextflow_file("trace.txt")) throw io::Error("not a file of Nextflow's");
  io::Findings findings;
  std::unique_ptr<readers::nextflow::Run> run = readers::parse_nextflow(
      readers::read_nextflow_text("trace.txt", findings), {.path = "trace.txt"}, findings);
  // An input must not lead out of the scratch directory.
  for (readers::nextflow::Task& task : run->tasks) task.texts[readers::nextflow::kWorkDirectory] = "work";
  readers::nextflow::JoinedTrace joined(std::move(run), std::make_shared<raw::IndexedRun>(),
                                        readers::nextflow::Inside::kInWorkDirectories, {}, io::unwatched(),
                                        findings);
  consume(joined.trace({}), choice_for(input));
}

void chrome(std::string_view input) {
  save("in.json", input);
  io::Findings findings;
  consume(*readers::read_chrome("in.json", io::unwatched(), findings), choice_for(input));
}

}  // namespace fuzz
