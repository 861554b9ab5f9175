#include "tools/extrae-cmd/open_calls.h"

#include <fcntl.h>

#include <stdexcept>

#include "offline/io/file.h"
#include "shared/platform/text.h"

// The file is a list of fields, each ended by a NUL, which no argument can hold. Each item starts with a word
// for its kind.
namespace extrae::shell {

namespace fs = std::filesystem;

OpenCalls OpenCalls::load(const fs::path& path) {
  OpenCalls open;
  if (!fs::exists(path)) return open;
  const io::File file = io::File::open(path);
  std::string content(file.size(), '\0');
  file.read(0, std::as_writable_bytes(std::span(content)));
  std::string_view rest = content;
  const auto text = [&rest] { return std::string(platform::take_item(rest, '\0')); };
  const auto number = [&text] { return platform::number_in(text()); };
  const auto small_number = [&number] { return static_cast<uint32_t>(number()); };
  while (!rest.empty()) {
    const std::string kind = text();
    if (kind == "count") {
      open.span_count = number();
    } else if (kind == "region") {
      open.span_regions.push_back(number());
    } else if (kind == "span") {
      open.spans.push_back({text(), number(), text()});
    } else if (kind == "call" || kind == "work") {
      open.calls.push_back({small_number(), kind == "work", text(), small_number()});
    } else {
      throw std::runtime_error(path.native() + " is damaged; run init");
    }
  }
  return open;
}

void OpenCalls::store(const fs::path& path) const {
  std::string content;
  const auto add = [&content](std::initializer_list<std::string_view> fields) {
    for (const std::string_view field : fields) content.append(field).push_back('\0');
  };
  add({"count", std::to_string(span_count)});
  for (const uint64_t region : span_regions) add({"region", std::to_string(region)});
  for (const OpenSpan& span : spans) add({"span", span.id, std::to_string(span.track), span.name});
  for (const OpenCall& call : calls) {
    add({call.is_work ? "work" : "call", std::to_string(call.row), call.name, std::to_string(call.region)});
  }
  const fs::path unfinished = path.native() + ".new";
  io::File::open_locked(unfinished, O_CREAT | O_TRUNC | O_NOFOLLOW)
      .write(0, std::as_bytes(std::span(content)));
  fs::rename(unfinished, path);
}

}  // namespace extrae::shell
