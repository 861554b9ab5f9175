#include "offline/read/raw/run_file/outline.h"

#include <cstring>
#include <utility>

#include "offline/read/raw/run_file/columns.h"
#include "offline/read/raw/run_file/record_choice.h"

namespace extrae::raw::run_file {
namespace {

using format::Tag;

// An outline is stored only if its block is at least this many times as large.
constexpr size_t kLeastOutlineSaving = 3;

// Calls visit(words, record) for each record of the chunk, as a Cursor decodes it, and for each advance.
void for_each_record(uint64_t base_ticks, std::span<const uint64_t> words, auto visit) {
  format::TypeTable types{};
  while (!words.empty()) {
    const uint64_t head = words.front();
    const unsigned tag = format::tag_of(head);
    const size_t size = format::record_size(head) / format::kWordSize;
    require(tag != 0 && size <= words.size());
    Record record{
        static_cast<Tag>(tag), format::operand_of(head), base_ticks + format::offset_of(head), 0, {}};
    if (tag >= format::kFirstShortEventTag) {
      record = {Tag::kEvent, types[tag - format::kFirstShortEventTag], record.ticks, record.operand, {}};
    } else if (tag >= format::kFirstPayloadTag) {
      record.rest = std::as_bytes(words.subspan(1)).first(record.operand);
    } else if (tag >= format::kFirstTwoWordTag) {
      record.value = words[1];
      if (record.tag == Tag::kEvent) types[format::type_entry(record.operand)] = record.operand;
    } else if (record.tag == Tag::kAdvance) {
      base_ticks += format::advance_of(head);
    }
    visit(words.first(size), record);
    words = words.subspan(size);
  }
}

void add_chunk(Entry entry, std::span<const uint64_t> chunk, RecordChoice& choice, Block& outline) {
  format::ChunkHeader header{};
  std::memcpy(static_cast<void*>(&header), chunk.data(), sizeof header);
  const std::span<const uint64_t> records = chunk.subspan(kHeaderWords);
  std::vector<RecordChoice::Group> groups;
  groups.reserve(records.size());
  choice.begin_chunk(header);
  for_each_record(header.base_ticks, records, [&](std::span<const uint64_t> /*words*/, const Record& record) {
    groups.push_back(record.tag == Tag::kAdvance ? RecordChoice::kKept : choice.add(record));
  });
  choice.end_chunk();

  std::vector<uint64_t>& output = outline.words;
  const size_t start = output.size();
  output.resize(start + kHeaderWords);
  auto group = groups.begin();
  format::TypeTable types{};
  for_each_record(header.base_ticks, records, [&](std::span<const uint64_t> words, const Record& record) {
    if (!choice.is_kept(*group++)) {
      outline.events_left_out += events_in(record);
    } else if (record.tag == Tag::kEvent &&
               std::exchange(types[format::type_entry(record.operand)], record.operand) != record.operand) {
      // The event that put its type into the table has been left out.
      output.push_back(format::head_word(Tag::kEvent, format::offset_of(words.front()), record.operand));
      output.push_back(record.value);
    } else {
      output.insert(output.end(), words.begin(), words.end());
    }
  });
  header.length = entry.length =
      static_cast<uint32_t>((output.size() - start - kHeaderWords) * format::kWordSize);
  header.checksum = 0;
  std::memcpy(&output[start], &header, sizeof header);
  outline.entries.push_back(entry);
}

}  // namespace

Outliner::Outliner(IndexedRun& run) {
  try {
    for (const std::vector<FileIndex>& application : run.applications) {
      for (const FileIndex& index : application) {
        Source& source = sources_.emplace_back();
        source.index = {.file = index.file, .definitions = index.definitions, .threads = {}};
        source.number = source.task = static_cast<uint32_t>(sources_.size() - 1);
        read_definitions(run.store, source, definitions_);
      }
    }
  } catch (const io::Error&) {
    sources_.clear();  // the run is stored as it is, and whoever merges it is told
  }
}

std::optional<Block> Outliner::outline_of(const Block& block) {
  const uint32_t file = block.entries.front().stream.file;
  if (file >= sources_.size() || sources_[file].index.file.is_profile) return std::nullopt;
  RecordChoice choice(definitions_, sources_[file]);
  Block outline;
  std::span<const uint64_t> words = block.words;
  try {
    for (const Entry& entry : block.entries) {
      add_chunk(entry, words.first(words_of(entry)), choice, outline);
      words = words.subspan(words_of(entry));
      if (outline.words.size() > block.words.size() / kLeastOutlineSaving) return std::nullopt;
    }
  } catch (const Malformed&) {
    return std::nullopt;
  }
  return outline;
}

}  // namespace extrae::raw::run_file
