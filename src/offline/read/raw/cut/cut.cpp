#include "offline/read/raw/cut/cut.h"

#include <memory>
#include <ranges>

#include "offline/read/raw/cut/kept_definitions.h"
#include "offline/read/raw/cut/openings.h"
#include "offline/read/raw/cut/run_times.h"

namespace extrae::raw {

void cut(IndexedRun& run) {
  apply_max_ages(run);
  const auto needs_cut = [](const FileIndex& index) { return is_cut(index) && !index.file.is_profile; };
  const auto files = run.applications | std::views::join;
  if (std::ranges::none_of(files, needs_cut)) return;

  // The whole files are read too, since the other end of a message may be there.
  ChunkWriter writer(run.store);
  UsedMessageKeys used_keys;
  std::vector<std::pair<FileIndex*, std::unique_ptr<FileScan>>> scans;
  for (FileIndex& index : files) {
    if (index.file.is_profile) continue;
    auto scan = std::make_unique<FileScan>(run.store, index, used_keys);
    scan->scan(run.store, index, writer);
    if (needs_cut(index)) scans.emplace_back(&index, std::move(scan));
  }
  for (auto& [index, scan] : scans) {
    index->threads = streams_with_openings(*scan, *index, writer);
    index->definitions = kept_definitions(run.store, *index, *scan, writer);
    std::erase_if(index->lost, [&](const LostStretch& lost) { return lost.from >= index->kept.until; });
    index->kept.is_restated = true;
    scan = nullptr;
  }
}

}  // namespace extrae::raw
