#include "offline/read/chrome/chrome.h"

#include "offline/io/text.h"
#include "offline/model/event_counter.h"
#include "offline/read/chrome/player.h"

namespace extrae::readers {
namespace chrome {
namespace {

// 0 if it is not known. Without a base, only a clock that is past the year 2001 is taken for the time of day.
uint64_t time_of_day(const Contents& contents) {
  constexpr int64_t kYear2001 = 1'000'000'000'000'000'000;
  int64_t time = 0;
  const bool overflows = __builtin_add_overflow(contents.clock_base.value_or(0), contents.first_time, &time);
  return overflows || time < kYear2001 ? 0 : static_cast<uint64_t>(time);
}

class ChromeTrace final : public model::Trace {
 public:
  ChromeTrace(const std::filesystem::path& path, io::Progress& progress, io::Findings& findings)
      : progress_(progress) {
    read(path, findings);
    model::EventCounter counter;
    Player player(contents_, nullptr, counter);
    progress.begin("sorting", contents_.file_size);
    player.play(progress);
    player.report(findings);
    places_ = contents_.threads.arrange(player.further_rows(), header_.topology);
    if (!counter.has_any() && player.arrows() == 0)
      throw io::Error(contents_.path + " has no slice, instant, counter or flow that can be used");
    header_.start_wall_ns = time_of_day(contents_);
    header_.duration = static_cast<uint64_t>(contents_.last_time - contents_.first_time);
    header_.event_count = counter.count();
    header_.message_count = player.arrows();
    header_.origin = path;
    header_.states = model::standard_states();
    header_.has_reals = contents_.definitions.has_reals();
  }

  const model::Header& header() const override { return header_; }

  model::Repairs replay(model::Sink& sink) override {
    progress_.begin_replay(contents_.file_size);
    return Player(contents_, &places_, sink).play(progress_);
  }

 private:
  void read(const std::filesystem::path& path, io::Findings& findings) {
    Source source(path, progress_);
    contents_.path = source.path();
    contents_.file_size = source.file_size();
    Edges edges(kSorterBytes);
    collect(source, contents_, edges, findings);
    pair_edges(edges, contents_, findings);
    contents_.items.finish();
  }

  io::Progress& progress_;
  Contents contents_;
  Threads::Places places_;
  model::Header header_;
};

}  // namespace
}  // namespace chrome

bool begins_as_chrome_trace(const std::filesystem::path& path) {
  try {
    const chrome::Source source(path, io::unwatched());
    const std::string_view start = io::trimmed(source.block());
    return start.starts_with('{') && start.find(R"("traceEvents")") != std::string_view::npos;
  } catch (const io::Error&) {
    return false;
  }
}

std::unique_ptr<model::Trace> read_chrome(const std::filesystem::path& path, io::Progress& progress,
                                          io::Findings& findings) {
  return std::make_unique<chrome::ChromeTrace>(path, progress, findings);
}

}  // namespace extrae::readers
