#include "fuzz/raw_input.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "fuzz/targets.h"
#include "shared/format/block.h"
#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"

namespace fuzz {
namespace {

namespace format = extrae::format;

template <typename T>
T read_as(std::string_view bytes) {
  T value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

template <typename T>
std::string text_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

struct Chunk {
  format::ChunkHeader header;
  bool is_live;
  std::string records;
  std::optional<format::BlockHeader> block;  // that begins with it
};

struct File {
  std::string_view header;
  std::vector<Chunk> chunks;
};

format::FileHeader sealed_header(std::string_view payload) {
  constexpr size_t kKept = offsetof(format::FileHeader, program);
  auto header = read_as<format::FileHeader>(payload.substr(0, kKept));
  header.mode = read_as<format::Mode>(payload.substr(std::min(kKept, payload.size())));
  header.program = {"fuzzed"};
  header.status.checksum += format::status_checksum(header.status);
  header.checksum += format::file_header_checksum(format::bytes_of(header));
  return header;
}

// `length` is that of the chunks in the latest numbered block.
void begin_block(format::BlockHeader block, size_t& length, std::string& data) {
  constexpr size_t kMostPadding = 1 << 16;
  const size_t size = std::clamp<size_t>(block.size, 1, kMostPadding);
  data.append((size - (data.size() - sizeof(format::FileHeader)) % size) % size, '\0');
  if (block.number != format::kLastingBlock)
    block.previous_length += static_cast<uint32_t>(std::exchange(length, 0));
  block.checksum += format::block_checksum(block);
  data += text_of(block);
}

void save_file(const std::string& stem, File& file) {
  const format::FileHeader header = sealed_header(file.header);
  std::string data = text_of(header);
  std::string live = text_of(format::LiveHeader{format::kLiveMagic, header.file_id, 0});
  size_t next_slot = format::kSmallSlotSize;
  uint64_t block_number = format::kLastingBlock;
  size_t block_length = 0;
  for (auto& [chunk, is_live, records, block] : file.chunks) {
    if (block) begin_block(*block, block_length, data);
    if (block) block_number = block->number;
    if (!is_live && block_number != format::kLastingBlock) block_length += sizeof chunk + records.size();
    chunk.length += static_cast<uint32_t>(records.size());
    chunk.checksum += format::checksum_in_block(
        format::chunk_checksum(chunk, std::as_bytes(std::span(records))), block_number);
    if (is_live) {
      live.resize(next_slot);
      next_slot += std::clamp(size_t{chunk.slot_kib} * 1024, format::kSmallSlotSize, format::kLargeSlotSize);
    }
    (is_live ? live : data) += text_of(chunk) + records;
  }
  save(stem + ".mpit", data);
  if (live.size() > sizeof(format::LiveHeader)) save(stem + ".live", live);
}

}  // namespace

std::vector<std::string_view> split_records(std::string_view input) {
  std::vector<std::string_view> records;
  while (!input.empty()) {
    records.push_back(input.substr(0, format::record_size(read_as<uint64_t>(input))));
    input.remove_prefix(records.back().size());
  }
  return records;
}

void save_raw_files(std::string_view input) {
  std::vector<File> files;
  std::optional<format::BlockHeader> block;
  for (const std::string_view record : split_records(input)) {
    const unsigned tag = format::tag_of(read_as<uint64_t>(record));
    const std::string_view payload = record.substr(std::min(format::kWordSize, record.size()));
    if (tag == kFileTag) files.push_back({payload, {}});
    if (tag == kFileTag || files.empty()) continue;
    std::vector<Chunk>& chunks = files.back().chunks;
    if (tag == kBlockTag) {
      block = read_as<format::BlockHeader>(payload);
    } else if (tag == kChunkTag || tag == kLiveChunkTag) {
      chunks.push_back(
          {read_as<format::ChunkHeader>(payload), tag == kLiveChunkTag, "", std::exchange(block, {})});
    } else if (!chunks.empty()) {
      chunks.back().records += record;
    }
  }
  for (size_t index = 0; index < files.size(); ++index) save_file(std::to_string(index), files[index]);
}

}  // namespace fuzz
