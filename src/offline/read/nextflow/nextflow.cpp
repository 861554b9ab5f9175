#include "offline/read/nextflow/nextflow.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "offline/io/gzip_reader.h"
#include "shared/platform/unicode.h"

namespace extrae::readers {
namespace {

// A text file in memory, however it was saved: packed with gzip or not, as UTF-8 or UTF-16, with any line
// ending.
struct FileText {
  std::string text;    // with LF, and no byte order mark
  std::string damage;  // why a gzip file ended early
};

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

}  // namespace

std::unique_ptr<nextflow::Run> read_nextflow(const std::filesystem::path& path, io::Findings& findings) {
  auto run = std::make_unique<nextflow::Run>(nextflow::Run{.path = path.string()});
  FileText file = read_whole(path);
  if (!file.damage.empty()) {
    findings.damage(run->path + ": " + file.damage);
    file.text.resize(file.text.rfind('\n') + 1);
  }
  if (!platform::is_utf8(file.text))
    findings.warn(run->path +
                  " is neither UTF-8 nor UTF-16, so some letters show as bytes; save it as UTF-8");
  if (nextflow::is_journal(file.text)) {
    nextflow::read_journal(file.text, *run, findings);
  } else {
    nextflow::read_trace_file(file.text, *run, findings);
  }
  return run;
}

bool is_nextflow_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  try {
    const std::string text = decoded(read_bytes(io::File::open(path), kBlockSize)).text;
    return nextflow::is_journal(text) || nextflow::is_trace_file(text);
  } catch (const io::Error&) {
    return false;
  }
}

}  // namespace extrae::readers
