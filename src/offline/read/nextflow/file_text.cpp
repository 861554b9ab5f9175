#include "offline/read/nextflow/file_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include <memory>
#include "offline/io/findings.h"
#include "offline/io/gzip_reader.h"
#include "shared/platform/unicode.h"

namespace extrae::readers::nextflow {
namespace {

constexpr size_t kBlockSize = size_t{64} * 1024;

// Stops once it has `enough`.
FileText read_bytes(const io::File& file, size_t enough) {
  std::optional<io::GzipReader> gzip;
  if (io::GzipReader::recognises(file)) gzip.emplace(file);
  std::string bytes;
  bytes.reserve(std::min<uint64_t>(file.size(), enough) + kBlockSize);
  for (size_t count = kBlockSize; count == kBlockSize && bytes.size() < enough;) {
    const size_t kept = bytes.size();
    bytes.resize(kept + kBlockSize);
    const std::span<std::byte> room = std::as_writable_bytes(std::span(bytes).subspan(kept));
    count = gzip ? gzip->read_some(room) : file.read_some(kept, room);
    bytes.resize(kept + count);
  }
  return {std::move(bytes), gzip ? gzip->damage() : ""};
}

FileText decoded(FileText file) {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): UTF-8 leaves it untouched, so it takes no memory
  const auto room = std::make_unique_for_overwrite<char[]>(2 * file.text.size());
  file.text = platform::decode_file(file.text, room.get());
  return file;
}

}  // namespace

FileText read_beginning(const std::filesystem::path& path) {
  return decoded(read_bytes(io::File::open(path), kBlockSize));
}

FileText read_whole(const std::filesystem::path& path) {
  constexpr size_t kMostMebibytes = 1024;
  constexpr size_t kMostBytes = kMostMebibytes * 1024 * 1024;
  const io::File file = io::File::open(path);
  if (file.size() <= kMostBytes) {
    FileText bytes = read_bytes(file, kMostBytes);
    if (bytes.text.size() < kMostBytes) return decoded(std::move(bytes));
  }
  throw io::Error(
      fmt::format("{} holds more than the limit of {} MiB of text", path.string(), kMostMebibytes));
}

}  // namespace extrae::readers::nextflow
