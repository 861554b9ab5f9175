#include "offline/read/nextflow/file_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "offline/io/findings.h"
#include "offline/io/gzip_reader.h"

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

void append_utf8(uint32_t code, std::string& text) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  int rest = code < 0x800 ? 1 : 2;
  if (code >= 0x10000) rest = 3;
  text += static_cast<char>((0xFF80U >> rest) | (code >> (6 * rest)));
  while (rest-- > 0) text += static_cast<char>(0x80 | ((code >> (6 * rest)) & 0x3F));
}

// Not iconv, whose UTF-16 is a plug-in that small containers lack.
std::string from_utf16(std::string_view bytes) {
  const size_t high = bytes.front() == '\xFE' ? 0 : 1;
  const auto unit = [&](size_t at) {
    return uint32_t{static_cast<uint8_t>(bytes[at + high])} << 8 | static_cast<uint8_t>(bytes[at + 1 - high]);
  };
  std::string text;
  for (size_t at = 2; at + 1 < bytes.size(); at += 2) {
    uint32_t code = unit(at);
    if ((code & 0xFC00) == 0xD800 && at + 3 < bytes.size()) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(code, text);
  }
  return text;
}

FileText decoded(FileText file) {
  std::string& text = file.text;
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = from_utf16(text);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  size_t size = 0;
  char previous = 0;
  for (const char letter : text) {
    if (letter != '\n' || previous != '\r') text[size++] = letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  text.resize(size);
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
