#include "offline/read/otf2/otf2.h"

#include <fmt/format.h>

#include "offline/model/event_counter.h"
#include "offline/read/otf2/location.h"
#include "offline/read/otf2/tau.h"
#include "offline/read/otf2/threads.h"

namespace extrae::readers {
namespace otf2 {
namespace {

class ArchiveTrace final : public model::Trace {
 public:
  ArchiveTrace(const std::filesystem::path& anchor, io::Progress& progress, io::Findings& findings)
      : progress_(progress) {
    header_.origin = anchor;
    read(findings);
    if (const uint64_t unmatched = records_.finish())
      findings.warn(fmt::format("{}: left out {} whose other end is not in the archive", anchor.string(),
                                io::counted(unmatched, "message")));
    header_.duration = records_.latest - records_.earliest;
    header_.message_count = records_.message_count();
    header_.is_workflow = types_.has_workflow();
    definitions_ = &types_.finish();
    header_.has_reals = std::ranges::any_of(definitions_->types().known,
                                            [](const auto& entry) { return entry.second.is_real; });
    model::EventCounter counter;
    records_.replay(header_, *definitions_, counter, io::unwatched(), 0);
    header_.event_count = counter.count();
  }

  const model::Header& header() const override { return header_; }

  model::Repairs replay(model::Sink& sink) override {
    return records_.replay(header_, *definitions_, sink, progress_, bytes_);
  }

 private:
  void read(io::Findings& findings) {
    constexpr uint64_t kMostFlawsShown = 5;
    const std::string name = header_.origin.string();
    Archive archive(header_.origin);
    Definitions definitions(archive);
    header_.complete_from = archive.complete_from();
    if (definitions.creator == Creator::kTau) tau::complete_regions(definitions);
    const std::map<uint64_t, uint32_t> threads = add_threads(definitions, header_.topology);
    Communicators communicators(definitions, threads, header_);
    Mapping mapping(definitions, header_, types_);
    Reading reading{definitions, header_, types_, communicators, records_};

    for (const auto& [location, thread] : threads) bytes_ += archive.size_of_events(location);
    progress_.begin("reading " + header_.origin.filename().string(), bytes_);
    uint64_t flaws = 0;
    for (const auto& [location, thread] : threads) {
      try {
        read_location(archive, reading, mapping, location, thread);
      } catch (const Flaw& flaw) {
        if (++flaws <= kMostFlawsShown) findings.damage(flaw.what());
      }
      progress_.advance(archive.size_of_events(location));
    }
    if (flaws > kMostFlawsShown)
      findings.damage(fmt::format("{}: there is damage in {} too", name,
                                  io::counted(flaws - kMostFlawsShown, "other location")));
    if (mapping.undefined > 0)
      findings.damage(fmt::format("{}: its events use {} that it lacks", name,
                                  io::counted(mapping.undefined, "definition")));
    if (reading.misplaced > 0)
      findings.warn(
          fmt::format("{}: left out {} of communication with an unknown communicator or rank, or after the "
                      "first transfer of a call",
                      name, io::counted(reading.misplaced, "event")));
    if (reading.bare_collectives > 0)
      findings.note(fmt::format(
          "{}: it lacks the communicator and bytes of {}, so the tables assume all tasks and 0 bytes", name,
          io::counted(reading.bare_collectives, "collective call")));
    if (reading.ungrouped_collectives > 0)
      findings.note(
          fmt::format("{}: it has the size but not the communicator of {}, so the tables assume all tasks",
                      name, io::counted(reading.ungrouped_collectives, "collective call")));
    reading.repairs.report(name, findings);
    if (records_.latest == 0) throw io::Error(name + " has no event that can be used");

    // Other tools' traces begin with their first event.
    if (definitions.is_ours()) {
      records_.next_position(kStartOfClock);
      records_.next_position(kStartOfClock + std::min(definitions.ticks, kStartOfClock - 1));
    }
    if (definitions.start_wall_ns != 0)
      header_.start_wall_ns = definitions.start_wall_ns + records_.earliest - kStartOfClock;
  }

  io::Progress& progress_;
  uint64_t bytes_ = 0;
  model::Header header_;
  classic::ImportedTypes types_;
  classic::Definitions* definitions_ = nullptr;
  Records records_;
};

}  // namespace
}  // namespace otf2

std::unique_ptr<model::Trace> read_otf2(const std::filesystem::path& anchor, io::Progress& progress,
                                        io::Findings& findings) {
  return std::make_unique<otf2::ArchiveTrace>(anchor, progress, findings);
}

}  // namespace extrae::readers
