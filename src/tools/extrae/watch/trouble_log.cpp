#include "tools/extrae/watch/trouble_log.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <array>
#include <bit>
#include <ctime>

#include "offline/io/file.h"
#include "offline/io/findings.h"
#include "offline/io/text.h"
#include "shared/platform/text.h"

namespace extrae::cli {

void TroubleLog::add(std::string_view kind, std::string_view details) {
  const uint64_t count = ++counts_[std::string(kind)];
  if (!std::has_single_bit(count)) return;
  const std::string line = fmt::format("{}: {}", kind, io::as_one_line(platform::cut_to(details, 600)));
  if (count == 1) untold_ += fmt::format("extrae: {}\n", line);
  const time_t now = time(nullptr);
  tm parts{};
  std::array<char, 32> when{};
  static_cast<void>(strftime(when.data(), when.size(), "%FT%TZ", gmtime_r(&now, &parts)));
  unwritten_ +=
      fmt::format("{} {}{}\n", when.data(), line, count > 1 ? fmt::format(" ({} times so far)", count) : "");
  write_what_is_left();
}

void TroubleLog::write_what_is_left() {
  constexpr uint64_t kLargest = uint64_t{256} * 1024;
  if (unwritten_.empty()) return;
  try {
    const io::File file = io::File::open_locked(path_, O_CREAT | O_NOFOLLOW);
    if (file.size() > kLargest) file.truncate(0);
    file.write(file.size(), std::as_bytes(std::span(unwritten_)));
    unwritten_.clear();
  } catch (const io::Error&) {
    return;  // it is tried again
  }
}

}  // namespace extrae::cli
