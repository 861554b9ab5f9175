#include "offline/read/raw/run_file/window.h"

#include <map>
#include <memory>

#include "offline/read/raw/cut/cut.h"
#include "offline/read/raw/definitions/address_names.h"
#include "offline/read/raw/files/attachments.h"
#include "offline/read/raw/merged_trace.h"
#include "offline/read/raw/run_file/part.h"
#include "offline/read/raw/source.h"

namespace extrae::raw {
namespace {

// Blocks without an outline are decoded twice, so they must be the smaller part.
bool has_useful_outlines(const std::filesystem::path& path) {
  std::map<uint32_t, uint64_t> sizes;  // by block, of what stands for it
  uint64_t whole = 0;
  for (const run_file::Part& part : run_file::find_parts(io::File::open(path)).parts) {
    const run_file::PartHeader& header = part.header;
    if (header.kind == run_file::Kind::kOutline) sizes[header.number] = header.size;
    if (header.kind != run_file::Kind::kRecords) continue;
    sizes.try_emplace(header.number, header.size);
    whole += header.size;
  }
  uint64_t outlined = 0;
  for (const auto& [number, size] : sizes) outlined += size;
  return outlined < whole / 2;
}

// An outline cannot tell which of its events are in the stretch that a process has kept.
bool is_at_a_cut(const Kept& kept, uint64_t first_ticks, uint64_t last_ticks) {
  return first_ticks < kept.from || last_ticks >= kept.until;
}

// A process's place on the trace's time axis.
struct Placement {
  std::shared_ptr<const TickMap> tick_map;
  int64_t offset_ns;
  uint64_t start;
  Kept kept;

  uint64_t time_of(uint64_t ticks) const {
    return StreamClock(*tick_map, offset_ns, start).advance_to(ticks);
  }
};

}  // namespace

BlockChoice blocks_for_window(const std::filesystem::path& path, const Options& options,
                              const WindowOf& window_of, io::Progress& progress) {
  // An outline takes each type's shape from the definitions.
  if (!options.overrides.shapes.empty() || !has_useful_outlines(path)) return {};
  io::Findings repeated;
  IndexedRun run =
      read_run_file(path, progress, repeated, [](const FileIndex& index, uint64_t first, uint64_t last) {
        return is_at_a_cut(index.kept, first, last);
      });
  // A workflow places its tasks' times itself.
  if (run.applications.empty() || run.attachments.contains(kJournalAttachment)) return {};
  cut(run);
  Options for_times = options;
  for_times.takes_profiles = true;
  for_times.names = AddressNames::decode("", repeated);
  for_times.translates_addresses = false;
  MergedTrace outlines(std::move(run), for_times, progress, repeated);
  const model::Header& header = outlines.trace({}).header();
  if (header.is_profile) return {};
  const model::Window window = window_of(header);

  std::multimap<uint64_t, Placement> placements;  // by file id
  for (const Source& source : outlines.sources()) {
    placements.emplace(source.index.file.file_id,
                       Placement{source.tick_map, source.offset_ns, source.start, source.index.kept});
  }
  return [window, placements = std::move(placements)](const FileIndex& index, uint64_t first, uint64_t last) {
    const auto [begin, end] = placements.equal_range(index.file.file_id);
    return begin == end || std::any_of(begin, end, [&](const auto& entry) {
             const Placement& process = entry.second;
             if (is_at_a_cut(process.kept, first, last)) return true;
             return process.time_of(first) <= window.to && process.time_of(last) >= window.from;
           });
  };
}

}  // namespace extrae::raw
