#include "offline/read/raw/files/chunk_store.h"

#include <algorithm>

namespace extrae::raw {

uint32_t ChunkStore::add_file(std::string path) {
  paths_.push_back(std::move(path));
  return static_cast<uint32_t>(paths_.size() - 1);
}

ChunkRef ChunkStore::add_copy(const format::ChunkHeader& header, std::span<const std::byte> records) {
  const uint64_t offset = copies_.append(std::as_bytes(std::span(&header, 1)));
  copies_.append(records);
  return {.offset = offset, .source = kCopies, .length = static_cast<uint32_t>(records.size())};
}

ChunkRef ChunkStore::add_decoded(std::span<const std::byte> chunks, const std::string& origin) {
  origin_of_decoded_ = origin;
  return {.offset = copies_.append(chunks), .source = kDecoded, .length = 0};
}

void ChunkStore::read(const ChunkRef& chunk, uint64_t position, std::span<std::byte> buffer) {
  if (is_copy(chunk) || chunk.source == kDecoded) {
    copies_.read(chunk.offset + position, buffer);
    return;
  }
  auto found = std::ranges::find(open_files_, chunk.source, &std::pair<uint32_t, io::File>::first);
  if (found == open_files_.end()) {
    if (open_files_.size() == kMostOpenFiles) open_files_.pop_back();
    open_files_.emplace_back(chunk.source, io::File::open(paths_[chunk.source]));
    found = open_files_.end() - 1;
  }
  std::rotate(open_files_.begin(), found, found + 1);
  open_files_.front().second.read(chunk.offset + position, buffer);
}

std::string ChunkStore::describe(const ChunkRef& chunk) const {
  if (is_copy(chunk)) return "a live file";
  if (chunk.source == kDecoded) return origin_of_decoded_;
  return paths_[chunk.source] + " at offset " + std::to_string(chunk.offset);
}

}  // namespace extrae::raw
