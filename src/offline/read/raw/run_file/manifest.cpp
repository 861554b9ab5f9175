#include "offline/read/raw/run_file/manifest.h"

#include "offline/io/text.h"
#include "offline/read/raw/run_file/columns.h"

namespace extrae::raw::run_file {
namespace {

// A field that is added to one of these must be coded below, in a new version of the format.
[[maybe_unused]] void count_fields(const FileIndex& index) {
  [[maybe_unused]] const auto& [file, definitions, threads, totals, was_running, kept, lost] = index;
  [[maybe_unused]] const auto& [complete_from, from, until, max_age_ns, is_restated] = kept;
  [[maybe_unused]] const auto& [path, size, status, has_damaged_status, file_id, run_id, process_key,
                                family_key, clock_domain, outputs_key, descent_id, overlap_id, is_founder,
                                ancestor_keys, start, tick_source, pid, parent_pid, fork_depth, host, program,
                                live_directory, is_profile, is_bounded, is_in_run_file] = file;
}

template <typename Coder>
class ManifestCoder {
 public:
  explicit ManifestCoder(Coder& coder) : coder_(coder) {}

  void code(Manifest& manifest) {
    all(manifest.applications, manifest.findings, manifest.attachments, manifest.definition_blocks,
        manifest.blocks);
  }

 private:
  void all(auto&... fields) { (code(fields), ...); }

  template <typename Number>
    requires std::is_scalar_v<Number>
  void code(Number& value) {
    value = static_cast<Number>(coder_.number(0, static_cast<uint64_t>(value)));
  }

  // A list grows only as its items are read, so a false count asks for nothing.
  template <typename Item>
  void code(std::vector<Item>& items) {
    const uint64_t count = coder_.number(0, items.size());
    for (size_t index = 0; index < count; ++index)
      code(index < items.size() ? items[index] : items.emplace_back());
  }

  void code(std::string& text) { coder_.text(0, text); }
  void code(io::Finding& finding) { all(finding.severity, finding.text, finding.is_explanation); }
  void code(AttachmentFacts& attachment) { all(attachment.name, attachment.size); }
  void code(BlockFacts& block) { all(block.file, block.first_ticks, block.last_ticks, block.records); }
  void code(StreamIndex& stream) { all(stream.id, stream.os_thread, stream.first_ticks); }
  void code(TotalsIndex& table) { all(table.parts, table.is_whole); }
  void code(Kept& kept) { all(kept.complete_from, kept.from, kept.until, kept.max_age_ns, kept.is_restated); }
  void code(LostStretch& lost) { all(lost.from, lost.until); }
  void code(format::ClockAnchor& anchor) { all(anchor.ticks, anchor.monotonic_ns, anchor.wall_ns); }

  void code(format::FileStatus& status) {
    all(status.task, status.task_count, status.lost, status.refused, status.chunks, status.end_ticks,
        status.end_wall_ns, status.checksum);
  }

  void code(RawFile& file) {
    all(file.path, file.size, file.status, file.has_damaged_status, file.file_id, file.run_id,
        file.process_key, file.family_key, file.clock_domain, file.outputs_key, file.descent_id,
        file.overlap_id, file.is_founder, file.ancestor_keys, file.start, file.tick_source, file.pid,
        file.parent_pid, file.fork_depth, file.host, file.program, file.live_directory, file.is_profile,
        file.is_bounded);
  }

  void code(FileIndex& index) {
    all(index.file, index.definitions, index.threads, index.totals, index.was_running, index.kept,
        index.lost);
  }

  Coder& coder_;
};

// Holds it to what the reader of raw files guarantees.
void check_file(FileIndex& index) {
  RawFile& file = index.file;
  require(file.ancestor_keys.size() <= format::kMaxAncestors);
  file.host = io::as_one_line(file.host);
  file.program = io::as_one_line(file.program);
  file.is_in_run_file = true;
  require(file.is_profile || index.totals.empty());
}

}  // namespace

std::string encode_manifest(Manifest manifest) {
  ColumnWriter columns(1);
  ManifestCoder(columns).code(manifest);
  const std::vector<std::string> pieces = std::move(columns).finish();
  return pieces.front() + pieces.back();
}

Manifest decode_manifest(std::string_view content) {
  ColumnReader columns(1, content);
  Manifest manifest;
  ManifestCoder(columns).code(manifest);
  size_t files = 0;
  for (std::vector<FileIndex>& application : manifest.applications) {
    require(!application.empty());
    for (FileIndex& index : application) check_file(index);
    files += application.size();
  }
  for (const BlockFacts& block : manifest.blocks) require(block.file < files);
  for (io::Finding& finding : manifest.findings) {
    finding.severity = std::min(finding.severity, io::Severity::kDamage);
    finding.text = io::as_one_line(finding.text);
  }
  return manifest;
}

}  // namespace extrae::raw::run_file
