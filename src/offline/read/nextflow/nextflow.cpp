#include "offline/read/nextflow/nextflow.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "offline/io/input_file.h"
#include "shared/platform/unicode.h"

namespace extrae::readers {
namespace {

constexpr size_t kBlockSize = size_t{64} * 1024;

// However it was saved, the result is UTF-8 with LF and no byte order mark.
std::string decoded(std::string bytes) {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): UTF-8 leaves it untouched, so it takes no memory
  const auto room = std::make_unique_for_overwrite<char[]>(2 * bytes.size());
  bytes = platform::decode_file(bytes, room.get());
  return bytes;
}

}  // namespace

std::string read_nextflow_text(const std::filesystem::path& path, io::Findings& findings) {
  constexpr size_t kMostBytes = size_t{1} << 30;
  io::InputFile input(path);
  std::string text;
  if (input.file().size() < kMostBytes) text.reserve(input.file().size() + 2 * kBlockSize);
  do {
    if (std::max(input.file().size(), text.size()) >= kMostBytes)
      throw io::Error(
          fmt::format("{} holds more than the limit of {} MiB of text", path.string(), kMostBytes >> 20));
  } while (input.append_to(text, kBlockSize));
  text = decoded(std::move(text));
  if (input.damage().empty()) return text;
  findings.damage(path.string() + ": " + input.damage());
  text.resize(text.rfind('\n') + 1);
  return text;
}

std::unique_ptr<nextflow::Run> parse_nextflow(std::string_view text, nextflow::Run start,
                                              io::Findings& findings) {
  auto run = std::make_unique<nextflow::Run>(std::move(start));
  if (!platform::is_utf8(text))
    findings.warn(run->path +
                  " is neither UTF-8 nor UTF-16, so some letters show as bytes; save it as UTF-8");
  if (nextflow::is_journal(text)) {
    nextflow::read_journal(text, *run, findings);
  } else {
    nextflow::read_trace_file(text, *run, findings);
  }
  if (run->has_times) nextflow::undo_clock_changes(*run, findings);
  return run;
}

bool is_nextflow_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  try {
    std::string text;
    io::InputFile(path).append_to(text, kBlockSize);
    text = decoded(std::move(text));
    return nextflow::is_journal(text) || nextflow::is_trace_file(text);
  } catch (const io::Error&) {
    return false;
  }
}

}  // namespace extrae::readers
