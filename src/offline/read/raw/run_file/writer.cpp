#include "offline/io/ordered_jobs.h"
#include "offline/io/output_file.h"
#include "offline/read/raw/run_file/block_plan.h"
#include "offline/read/raw/run_file/outline.h"
#include "offline/read/raw/run_file/run_file.h"
#include "shared/format/checksum.h"

namespace extrae::raw {
namespace run_file {
namespace {

uint64_t bytes_of_chunks(const IndexedRun& run) {
  uint64_t bytes = 0;
  const auto add = [&bytes](const StreamIndex& stream) {
    for (const ChunkRef& chunk : stream.chunks) bytes += chunk.length;
  };
  for (const std::vector<FileIndex>& application : run.applications) {
    for (const FileIndex& index : application) {
      add(index.definitions);
      for (const StreamIndex& thread : index.threads) add(thread);
      for (const TotalsIndex& table : index.totals) add(table.parts);
    }
  }
  return bytes;
}

Manifest manifest_of(const IndexedRun& run, const io::Findings& findings, const BlockPlan& plan) {
  Manifest manifest{.applications = run.applications,
                    .findings = findings.all(),
                    .attachments = {},
                    .definition_blocks = static_cast<uint32_t>(plan.definitions.size()),
                    .blocks = {}};
  for (std::vector<FileIndex>& application : manifest.applications) {
    for (FileIndex& index : application)
      std::erase_if(index.threads, [](const StreamIndex& thread) { return !thread.chunks.empty(); });
  }
  for (const auto& [name, text] : run.attachments) manifest.attachments.push_back({name, text.size()});
  for (const PlannedBlock& block : plan.records) manifest.blocks.push_back(facts_of(block));
  return manifest;
}

class PartWriter {
 public:
  PartWriter(const std::filesystem::path& path, uint64_t file_id, io::Progress& progress)
      : output_(path), file_id_(file_id), progress_(progress) {}

  void add_text(Kind kind, std::string_view text, size_t weight_of_a_byte) {
    for (size_t offset = 0; offset <= text.size(); offset += kSegmentSize) {
      jobs_.add([header = next_header(kind), segment = text.substr(offset, kSegmentSize), weight_of_a_byte] {
        return pack_part(header, {{std::string(segment)}, segment.size() * weight_of_a_byte});
      });
    }
  }

  void add_block(Kind kind, Block block, std::optional<Block> outline = std::nullopt) {
    for (const Entry& entry : block.entries) progress_.advance(entry.length);
    jobs_.add([header = next_header(kind), block = std::move(block), outline = std::move(outline)]() mutable {
      std::string parts = pack_part(header, encode_block(std::move(block)));
      if (!outline) return parts;
      header.kind = Kind::kOutline;
      return parts + pack_part(header, encode_block(std::move(*outline)));
    });
  }

  // The parts so far will be written again at the end, as far as can be from their first copies.
  void end_repeated_parts() {
    jobs_.finish();
    is_repeated_ = false;
  }

  void finish() {
    jobs_.finish();
    output_.write(repeated_);
    io::PendingPath::commit({output_.finish()});
  }

 private:
  PartHeader next_header(Kind kind) { return {.kind = kind, .number = counts_[kind]++, .file_id = file_id_}; }

  io::OutputFile output_;
  uint64_t file_id_;
  io::Progress& progress_;
  std::map<Kind, uint32_t> counts_;
  bool is_repeated_ = true;
  std::string repeated_;
  io::OrderedJobs<std::string> jobs_{[this](const std::string& part) {
    output_.write(part);
    if (is_repeated_) repeated_ += part;
  }};
};

}  // namespace
}  // namespace run_file

void write_run_file(IndexedRun& run, const io::Findings& of_indexing, const std::filesystem::path& path,
                    io::Progress& progress, size_t block_weight) {
  using run_file::Kind;
  progress.begin("packing", 2 * run_file::bytes_of_chunks(run));
  const run_file::BlockPlan plan = run_file::plan_blocks(run, block_weight, progress);
  const std::string manifest = encode_manifest(run_file::manifest_of(run, of_indexing, plan));
  run_file::PartWriter parts(path, format::hash(manifest), progress);
  parts.add_text(Kind::kManifest, manifest, run_file::kManifestWeight);
  for (const auto& block : plan.definitions)
    parts.add_block(Kind::kDefinitions, load_block(run.store, block));
  for (const auto& [name, text] : run.attachments) parts.add_text(Kind::kAttachment, text, 1);
  parts.end_repeated_parts();
  run_file::Outliner outliner(run);
  for (const run_file::PlannedBlock& planned : plan.records) {
    run_file::Block block = load_block(run.store, planned);
    std::optional<run_file::Block> outline;
    if (plan.records.size() > 1) outline = outliner.outline_of(block);
    parts.add_block(Kind::kRecords, std::move(block), std::move(outline));
  }
  parts.finish();
}

}  // namespace extrae::raw
