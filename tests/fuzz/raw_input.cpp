#include "fuzz/raw_input.h"

#include <algorithm>
#include <string>

#include "fuzz/targets.h"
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

void save_file(const std::string& stem, File& file) {
  const format::FileHeader header = sealed_header(file.header);
  std::string data = text_of(header);
  std::string live = text_of(format::LiveHeader{format::kLiveMagic, header.file_id, 0});
  size_t next_slot = format::kSmallSlotSize;
  for (auto& [chunk, is_live, records] : file.chunks) {
    chunk.length += static_cast<uint32_t>(records.size());
    chunk.checksum += format::chunk_checksum(chunk, std::as_bytes(std::span(records)));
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
  for (const std::string_view record : split_records(input)) {
    const unsigned tag = format::tag_of(read_as<uint64_t>(record));
    const std::string_view payload = record.substr(std::min(format::kWordSize, record.size()));
    if (tag == kFileTag) files.push_back({payload, {}});
    if (tag == kFileTag || files.empty()) continue;
    std::vector<Chunk>& chunks = files.back().chunks;
    if (tag == kChunkTag || tag == kLiveChunkTag) {
      chunks.push_back({read_as<format::ChunkHeader>(payload), tag == kLiveChunkTag, ""});
    } else if (!chunks.empty()) {
      chunks.back().records += record;
    }
  }
  for (size_t index = 0; index < files.size(); ++index) save_file(std::to_string(index), files[index]);
}

}  // namespace fuzz
