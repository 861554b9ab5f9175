#include "offline/read/raw/run_file/part.h"

#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "offline/read/raw/run_file/columns.h"
#include "shared/format/checksum.h"

namespace extrae::raw::run_file {
namespace {

size_t checked(size_t result) {
  if (ZSTD_isError(result) != 0) throw io::Error(std::string("zstd failed: ") + ZSTD_getErrorName(result));
  return result;
}

// One frame. A large column ends a block of the frame, so that it gets an entropy code of its own.
std::string compress(const std::vector<std::string>& columns, size_t size) {
  constexpr int kLevel = 3;
  constexpr size_t kLargeColumn = 256;
  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (context == nullptr) throw std::bad_alloc();
  checked(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kLevel));
  checked(ZSTD_CCtx_setPledgedSrcSize(context.get(), size));
  std::string frame(ZSTD_compressBound(size) + columns.size() * kLargeColumn, '\0');
  ZSTD_outBuffer output{frame.data(), frame.size(), 0};
  const auto add = [&](std::string_view bytes, ZSTD_EndDirective directive) {
    ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
    checked(ZSTD_compressStream2(context.get(), &output, &input, directive));
  };
  for (const std::string& column : columns)
    add(column, column.size() >= kLargeColumn ? ZSTD_e_flush : ZSTD_e_continue);
  add({}, ZSTD_e_end);
  frame.resize(output.pos);
  return frame;
}

std::optional<PartHeader> header_in(std::string_view bytes) {
  PartHeader header;
  if (bytes.size() < sizeof header) return std::nullopt;
  std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
  if (header.magic != kMagic || header.checksum != header_checksum(header)) return std::nullopt;
  return header;
}

std::string read_up_to(const io::File& file, uint64_t offset, size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(file.read_some(offset, std::as_writable_bytes(std::span(bytes))));
  return bytes;
}

// The first part at or after `offset`. Each read is twice the last, so that a near part costs little.
std::optional<Part> search(const io::File& file, uint64_t offset) {
  constexpr size_t kLargestRead = size_t{1024} * 1024;
  const std::string_view magic(kMagic.data(), kMagic.size());
  for (size_t size = 2 * sizeof(PartHeader);; size = std::min(2 * size, kLargestRead)) {
    const std::string bytes = read_up_to(file, offset, size);
    for (size_t at = bytes.find(magic); at != std::string::npos; at = bytes.find(magic, at + 1)) {
      if (const auto header = header_in(std::string_view(bytes).substr(at)))
        return Part{*header, offset + at};
    }
    if (bytes.size() < size) return std::nullopt;
    offset += size - sizeof(PartHeader);
  }
}

}  // namespace

uint64_t header_checksum(const PartHeader& header) {
  return format::hash(std::as_bytes(std::span(&header, 1)).first(offsetof(PartHeader, checksum)));
}

std::string pack_part(PartHeader header, const Content& content) {
  size_t size = 0;
  for (const std::string& column : content.columns) size += column.size();
  std::string stored = compress(content.columns, size);
  // Content that is all but constant is padded, so that readers can hold every file to the limit.
  stored.resize(std::max(stored.size(), std::max(size, content.weight) / kMostExpansion + 1));
  header.size = static_cast<uint32_t>(size);
  header.stored_size = static_cast<uint32_t>(stored.size());
  header.stored_checksum = format::hash(stored);
  header.checksum = header_checksum(header);
  return stored.insert(0, reinterpret_cast<const char*>(&header), sizeof header);
}

size_t Part::allowance() const { return std::min(header.stored_size * kMostExpansion, kMostPartSize); }

PartScan find_parts(const io::File& file) {
  PartScan scan;
  const uint64_t file_size = file.size();
  const auto note_bad = [&scan](uint64_t offset) {
    if (!scan.first_bad_offset) scan.first_bad_offset = offset;
  };
  uint64_t expected = 0;
  std::optional<Part> part = search(file, 0);
  if (part && part->header.version > kVersion) {
    throw io::Error(fmt::format(
        "{} is a run file of version {}, but this release reads up to version {}; use a newer release",
        file.name().string(), part->header.version, kVersion));
  }
  const PartHeader first = part ? part->header : PartHeader();
  while (part) {
    if (part->offset != expected) note_bad(std::min(part->offset, expected));
    const uint64_t stored_at = part->offset + sizeof(PartHeader);
    expected = stored_at + part->header.stored_size;
    std::optional<Part> next;
    if (const auto header = header_in(read_up_to(file, expected, sizeof(PartHeader)))) {
      next = Part{*header, expected};
    } else if (expected != file_size) {
      next = search(file, stored_at);  // bytes may be missing, so the next part may be nearer
    }
    part->is_cut_short = expected > (next ? next->offset : file_size);
    if (part->header.file_id == first.file_id && part->header.version == kVersion) {
      scan.parts.push_back(*part);
    } else {
      note_bad(part->offset);
    }
    part = next;
  }
  if (expected != file_size) note_bad(std::min(expected, file_size));
  return scan;
}

std::optional<std::string> read_stored(const io::File& file, const Part& part) {
  const PartHeader& header = part.header;
  if (part.is_cut_short || header.stored_size > kMostPartSize || header.size > part.allowance())
    return std::nullopt;
  std::string stored = read_up_to(file, part.offset + sizeof header, header.stored_size);
  if (format::hash(stored) != header.stored_checksum) return std::nullopt;
  return stored;
}

std::string read_content(const io::File& file, const Part& part) {
  const std::optional<std::string> stored = read_stored(file, part);
  if (!stored) throw Malformed();
  const size_t frame_size = ZSTD_findFrameCompressedSize(stored->data(), stored->size());
  require(ZSTD_isError(frame_size) == 0);
  std::string content(part.header.size, '\0');
  require(ZSTD_decompress(content.data(), content.size(), stored->data(), frame_size) == content.size());
  return content;
}

}  // namespace extrae::raw::run_file
