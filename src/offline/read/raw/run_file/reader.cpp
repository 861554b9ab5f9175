#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "offline/io/input_file.h"
#include "offline/io/ordered_jobs.h"
#include "offline/io/text.h"
#include "offline/read/raw/run_file/columns.h"
#include "offline/read/raw/run_file/manifest.h"
#include "offline/read/raw/run_file/run_file.h"
#include "offline/read/raw/run_file/stream_assembly.h"

namespace extrae::raw {
namespace run_file {
namespace {

// What came of reading the copies of one part.
template <typename Value>
struct Outcome {
  std::optional<Value> value;
  std::optional<uint64_t> bad_offset;  // of a copy that is damaged or missing
};

size_t count_of_copies(Kind kind) {
  if (kind == Kind::kOutline) return 0;  // not every block has one
  return kind == Kind::kRecords ? 1 : 2;
}

class Reader {
 public:
  explicit Reader(const std::filesystem::path& path) : file_(io::File::open(path)), name_(path.string()) {
    const PartScan scan = find_parts(file_);
    if (scan.parts.empty())
      throw io::Error(name_ +
                      (file_.size() == 0 ? " is empty" : " is not a run file, or nothing is left of it"));
    bad_offset_ = scan.first_bad_offset;
    for (const Part& part : scan.parts) copies_[{part.header.kind, part.header.number}].push_back(part);
  }

  IndexedRun read(const BlockChoice& needs, io::Progress& progress, io::Findings& findings) {
    progress.begin("unpacking", file_.size());
    Manifest manifest = read_manifest();
    run_.applications = std::move(manifest.applications);
    for (std::vector<FileIndex>& application : run_.applications) {
      for (FileIndex& index : application) files_.push_back(&index);
    }
    read_attachments(manifest.attachments);
    read_definitions(manifest.definition_blocks);
    read_records(manifest.blocks, needs, progress);
    assemble_streams(std::move(chunks_), files_, run_.store);
    for (io::Finding& finding : manifest.findings) findings.add(std::move(finding));
    report(findings);
    return std::move(run_);
  }

 private:
  std::span<const Part> copies_of(Kind kind, uint32_t number) const {
    const auto found = copies_.find({kind, number});
    return found != copies_.end() ? found->second : std::span<const Part>();
  }

  // Decodes the first good copy, and verifies the others. Any thread may call it.
  template <typename Decode>
  auto read_part(Kind kind, uint32_t number, Decode decode) const {
    Outcome<std::invoke_result_t<Decode, std::string, size_t>> outcome;
    const std::span<const Part> copies = copies_of(kind, number);
    for (const Part& part : copies) {
      try {
        if (outcome.value) require(read_stored(file_, part).has_value());
        if (!outcome.value) outcome.value = decode(read_content(file_, part), part.allowance());
      } catch (const Malformed&) {
        outcome.bad_offset = outcome.bad_offset.value_or(part.offset);
      }
    }
    if (!outcome.bad_offset && copies.size() < count_of_copies(kind)) outcome.bad_offset = file_.size();
    return outcome;
  }

  template <typename Value>
  std::optional<Value> take(Outcome<Value> outcome) {
    if (outcome.bad_offset) bad_offset_ = std::min(*outcome.bad_offset, bad_offset_.value_or(UINT64_MAX));
    return std::move(outcome.value);
  }

  // A text whose parts have numbers from `first`, and below `end`.
  std::optional<std::string> read_text(Kind kind, uint32_t first, uint32_t end, size_t weight_of_a_byte) {
    std::string text;
    for (uint32_t number = first; number < end; ++number) {
      const auto segment = take(read_part(kind, number, [&](std::string content, size_t allowance) {
        require(content.size() <= kSegmentSize && content.size() * weight_of_a_byte <= allowance);
        return content;
      }));
      if (!segment) return std::nullopt;
      text += *segment;
      if (segment->size() < kSegmentSize) return text;
    }
    return std::nullopt;
  }

  Manifest read_manifest() {
    const std::optional<std::string> text = read_text(Kind::kManifest, 0, UINT32_MAX, kManifestWeight);
    if (!text)
      throw io::Error(name_ + " is damaged or cut short: both copies of its list of processes are lost");
    try {
      return decode_manifest(*text);
    } catch (const Malformed&) {
      throw io::Error(name_ + " has a malformed list of processes");
    }
  }

  void read_attachments(const std::vector<AttachmentFacts>& attachments) {
    uint32_t first = 0;
    for (const auto& [name, size] : attachments) {
      const auto end = static_cast<uint32_t>(std::min<uint64_t>(first + size / kSegmentSize + 1, UINT32_MAX));
      std::optional<std::string> text = read_text(Kind::kAttachment, std::exchange(first, end), end, 1);
      if (text && text->size() == size) {
        run_.attachments[name] = std::move(*text);
      } else {
        losses_.push_back("its attachment " + io::as_one_line(name));
      }
    }
  }

  Outcome<Block> read_block(Kind kind, uint32_t number) const {
    return read_part(kind, number, [this](const std::string& content, size_t allowance) {
      Block block = decode_block(content, allowance);
      require(std::ranges::all_of(block.entries, [this](const Entry& entry) { return fits(entry, files_); }));
      return block;
    });
  }

  // The outline serves for a block that is not needed, and is otherwise only verified.
  Outcome<Block> read_block_or_outline(uint32_t number, bool is_needed) const {
    Outcome<Block> outline;
    if (!is_needed) outline = read_block(Kind::kOutline, number);
    if (outline.value) return outline;
    Outcome<Block> block = read_block(Kind::kRecords, number);
    for (const Part& part : copies_of(Kind::kOutline, number)) {
      if (!block.bad_offset && (outline.bad_offset || !read_stored(file_, part)))
        block.bad_offset = part.offset;
    }
    return block;
  }

  void add_chunks(const Block& block) {
    if (block.entries.empty()) return;
    run_.events_left_out += block.events_left_out;
    ChunkRef ref = run_.store.add_decoded(std::as_bytes(std::span(block.words)), name_);
    for (const Entry& entry : block.entries) {
      ref.length = entry.length;
      chunks_.push_back({entry, ref});
      ref.offset += words_of(entry) * format::kWordSize;
    }
  }

  void read_definitions(uint32_t count) {
    uint32_t found = 0;
    for (const auto& [key, copies] : copies_) {
      if (key.first != Kind::kDefinitions) continue;
      if (const std::optional<Block> block = take(read_block(key.first, key.second))) {
        add_chunks(*block);
        ++found;
      }
    }
    if (found < count) losses_.push_back(io::counted(count - found, "block") + " of names and totals");
  }

  void read_records(const std::vector<BlockFacts>& blocks, const BlockChoice& needs, io::Progress& progress) {
    uint64_t lost_blocks = 0;
    uint64_t lost_records = 0;
    const auto take_block = [&](std::pair<uint32_t, Outcome<Block>> read) {
      if (const std::optional<Block> block = take(std::move(read.second))) {
        add_chunks(*block);
        return;
      }
      const BlockFacts& facts = blocks[read.first];
      files_[facts.file]->lost.push_back({facts.first_ticks, facts.last_ticks});
      ++lost_blocks;
      lost_records += facts.records;
    };
    io::OrderedJobs<std::pair<uint32_t, Outcome<Block>>> jobs(take_block);
    for (uint32_t number = 0; number < blocks.size(); ++number) {
      const BlockFacts& facts = blocks[number];
      const bool is_needed = !needs || needs(*files_[facts.file], facts.first_ticks, facts.last_ticks);
      const auto job = [=, this] { return std::pair(number, read_block_or_outline(number, is_needed)); };
      if (const std::span<const Part> copies = copies_of(Kind::kRecords, number); copies.empty()) {
        take_block(job());
      } else {
        jobs.add(job);
        progress.advance(copies.front().header.stored_size);
      }
    }
    jobs.finish();
    if (lost_blocks > 0)
      losses_.push_back(io::counted(lost_records, "record") + " in " + io::counted(lost_blocks, "block"));
  }

  void report(io::Findings& findings) const {
    if (!bad_offset_ && losses_.empty()) return;
    findings.damage(fmt::format(
        "{} is damaged or cut short at offset {}{}", name_, bad_offset_.value_or(file_.size()),
        losses_.empty() ? kNothingLost
                        : fmt::format(": it has lost {}; the rest is used", fmt::join(losses_, " and "))));
  }

  io::File file_;
  std::string name_;
  std::map<std::pair<Kind, uint32_t>, std::vector<Part>> copies_;
  std::optional<uint64_t> bad_offset_;
  std::vector<std::string> losses_;
  IndexedRun run_;
  std::vector<FileIndex*> files_;
  std::vector<DecodedChunk> chunks_;
};

}  // namespace
}  // namespace run_file

bool is_run_file(const std::filesystem::path& path) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) return false;
  return path.extension() == kRunFileExtension || begins_as_run_file(path);
}

bool begins_as_run_file(const std::filesystem::path& path) {
  std::array<char, run_file::kMagic.size()> magic{};
  try {
    io::File::open(path).read_some(0, io::writable_bytes_of(magic));
  } catch (const io::Error&) {
    return false;  // whoever opens it next says why
  }
  return magic == run_file::kMagic;
}

bool is_gzipped_run_file(const std::filesystem::path& path) {
  std::string start;
  try {
    io::InputFile file(path);
    if (file.is_packed()) file.append_to(start, run_file::kMagic.size());
  } catch (const io::Error&) {
    return false;
  }
  return std::ranges::equal(start, run_file::kMagic);
}

IndexedRun read_run_file(const std::filesystem::path& path, io::Progress& progress, io::Findings& findings,
                         const BlockChoice& needs) {
  return run_file::Reader(path).read(needs, progress, findings);
}

}  // namespace extrae::raw
